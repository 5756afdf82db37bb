"""Turning one source's leads into articles, and keeping those that have to wait."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from rapidfuzz import fuzz

from svodka.collect.addresses import Failure, web_address
from svodka.collect.client import Answer
from svodka.collect.documents import Page, Role, parse_listing, parse_page
from svodka.collect.extraction import Extractor
from svodka.collect.fetcher import Fetcher
from svodka.collect.identity import Found, numbered_marks
from svodka.collect.leads import Lead
from svodka.collect.memory import Memory
from svodka.collect.settings import Limits
from svodka.collect.sitemaps import Sitemap
from svodka.collect.sources import without_secrets
from svodka.model import Article
from svodka.readers.entries import Entry, Feed
from svodka.report import Report

_LONGEST_WAIT = timedelta(days=7)
_MOST_WAITING = 5000
_SAME_HEADLINE = 90


@dataclass
class Harvest:
    """One poll of one source."""

    fetcher: Fetcher
    extractor: Extractor
    memory: Memory
    zone: tzinfo
    limits: Limits
    now: datetime
    # From keys to those of them that are stored.
    stored: Callable[[list[str]], Awaitable[set[str]]]
    on_page: Callable[[], None]

    report: Report = field(default_factory=Report)
    kept: list[Found] = field(default_factory=list)
    # The tags of the links that a crawl has met.
    linked: set[str] = field(default_factory=set)
    # Why the first page that has to wait was missed.
    trouble: str | None = None
    # Some lead was passed over because its article is stored already.
    met_stored: bool = False
    _taken: set[str] = field(default_factory=set)
    _missed: list[Lead] = field(default_factory=list)
    _pages: int = 0

    def __post_init__(self) -> None:
        # Twice the requests, so that some pages are fetched while others are read.
        self._room = asyncio.Semaphore(2 * self.limits.per_source)

    @property
    def pages_left(self) -> int:
        return self.limits.pages - self._pages

    async def read_page(self, answer: Answer, role: Role) -> Page:
        url = str(answer.url)
        return await self.extractor.run(parse_page, answer.body, url, self.zone, self.now, role)

    async def read_listing(self, answer: Answer) -> Feed | Sitemap | None:
        url = str(answer.url)
        listing, report = await self.extractor.run(parse_listing, answer.body, url, self.zone)
        self.report.add(report)
        return listing

    async def gather(self, leads: Iterable[Lead]) -> list[tuple[Lead, Page | Failure]]:
        """Collect the articles behind the leads; return what came of each page asked for."""
        fresh: dict[str, Lead] = {}
        for lead in sorted(leads, key=lambda lead: not (lead.entry and lead.entry.full_text)):
            if lead.key not in self._taken:
                fresh.setdefault(lead.key, lead)
        stored = await self.stored(list(fresh)) if fresh else set()
        self.met_stored |= bool(stored)
        wanted = []
        for lead in fresh.values():
            if lead.entry and lead.entry.full_text:
                self.keep(lead, lead.entry.article)
            elif lead.refetch or lead.key not in stored:
                wanted.append(lead)
        self._taken.update(lead.key for lead in wanted)
        outcomes = await asyncio.gather(*map(self._follow, wanted))
        return list(zip(wanted, outcomes, strict=True))

    async def finish(self) -> None:
        """Go back to the pages that earlier polls missed, and remember those still missing."""
        await self.gather(map(Lead.restored, self.memory.waiting))
        waiting: list[dict[str, Any]] = []
        # A page that stalls is missed before those stuck behind it, so next time it goes last.
        for lead in reversed(self._missed):
            overdue = lead.missed and self.now - lead.missed > _LONGEST_WAIT
            if overdue or len(waiting) == _MOST_WAITING:
                self.report.warn(f"gave up on some pages of {lead.key.split('/')[0]}")
            else:
                waiting.append(lead.saved(self.now))
        self.memory.waiting = waiting

    def keep(self, lead: Lead, article: Article, *, partial: bool = False) -> None:
        article = replace(article, id=lead.tag, url=lead.url or None)
        entry = replace(lead.entry, article=article) if lead.entry else Entry(article)
        # By its summary too, in case the page of an edited version cannot be read.
        marks = numbered_marks(entry) | numbered_marks(lead.entry or entry)
        self._taken.add(lead.key)
        self.kept.append(Found(article, lead.key, marks, partial))

    def results(self) -> tuple[Found, ...]:
        # Of a page with several addresses, such as one for printing, the shortest is kept.
        by_content: dict[tuple[object, ...], Found] = {}
        for found in sorted(self.kept, key=lambda found: (len(found.key), found.key)):
            article = found.article
            day = article.published and article.published.date()
            by_content.setdefault((article.title, article.text or found.key, day), found)
        finds = by_content.values()
        # A mark that different articles share comes from boilerplate, such as a paywall's.
        uses = Counter(mark for found in finds for mark in found.marks)
        shared = {mark for mark, count in uses.items() if count > 1}
        listed = frozenset(self.linked).union(
            *(channel["entries"] for channel in self.memory.channels.values())
        )
        return tuple(replace(found, marks=found.marks - shared, beside=listed) for found in finds)

    async def _follow(self, lead: Lead) -> Page | Failure:
        try:
            page = await self._page(lead)
        except Failure as failure:
            if not failure.lasting:
                self._missed.append(lead)
                self.trouble = self.trouble or str(failure)
            self._do_without_page(lead, "page not fetched" if failure.lasting else "", failure)
            return failure
        if article := _completed(lead.entry.article if lead.entry else None, page):
            self.keep(lead, article)
        else:
            self._do_without_page(lead, "navigation page")
        return page

    async def _page(self, lead: Lead) -> Page:
        url = web_address(lead.url)
        if url is None:
            raise Failure("not an http or https address", lasting=True)
        if not self.pages_left:
            raise Failure(f"one poll fetches at most {self.limits.pages:,} pages of a source")
        self._pages += 1
        async with self._room:
            answer = await self.fetcher.get(url)
            page = await self.read_page(answer, "entry" if lead.entry else "link")
        self.on_page()
        return page

    def _do_without_page(self, lead: Lead, reason: str, cause: Failure | None = None) -> None:
        if lead.entry and (lead.entry.article.title or lead.entry.article.text):
            # If it was missed before, its summary has been handed over already.
            if not lead.missed:
                self.keep(lead, lead.entry.article, partial=True)
        elif reason:
            place = without_secrets(lead.url)
            self.report.skip(reason, f"{place}: {cause}" if cause else place)


def _completed(entry: Article | None, page: Page) -> Article | None:
    """The page's text under the feed's headline and date, which are the more reliable."""
    read = page.article
    if entry is None:
        return read if page.is_article else None
    # A consent wall or the home page may stand where the article should be.
    if not page.is_article and fuzz.ratio(entry.title, read.title) < _SAME_HEADLINE:
        return None
    return replace(
        entry,
        title=entry.title or read.title,
        text=max(read.text, entry.text, key=len),
        source=entry.source or read.source,
        published=entry.published or read.published,
        extra={**read.extra, **entry.extra},
    )
