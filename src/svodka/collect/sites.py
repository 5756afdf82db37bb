"""Collecting from a site: finding its feeds and sitemaps or, if it has none, crawling it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from yarl import URL

from svodka.collect.addresses import FetchError, same_site, web_address
from svodka.collect.articles import ArticleCollector
from svodka.collect.listings import ListingReader
from svodka.collect.parsing import Page
from svodka.collect.sitemaps import is_for_news
from svodka.collect.state import Candidate

_MOST_OF_A_KIND = 5
_OF_COMMENTS = re.compile(r"\bcomments?\b", re.IGNORECASE)
_LIKE_A_FEED = re.compile(r"\b(?:rss2?|atom|feeds?)\b[^/]*(?:/[\w.]*)?$", re.IGNORECASE)
_USUAL_FEEDS = ("/rss", "/feed", "/rss.xml")
_MOST_CLASSIFIED = 10_000
_NO_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|json|xml|rss|mp[34]|avi|pdf|docx?|xlsx?|zip|rar|gz)$"
    r"|/(?:log-?(?:in|out)|sign-?(?:in|up|out)|register|auth|search|cart|wp-admin)(?:[/.]|$)",
    re.IGNORECASE,
)


class Discovery:
    """A search for the feeds and news sitemaps of a site."""

    def __init__(self, collector: ArticleCollector, listings: ListingReader, front: Page) -> None:
        self._collector = collector
        self._listings = listings
        self._front = front
        self._url = URL(front.url, encoded=True)
        self._tried = {self._url}
        # False if some address did not respond, so that the search should be made again.
        self.conclusive = True

    async def run(self) -> None:
        declared = [link for link in self._front.feeds if not _OF_COMMENTS.search(link)]
        has_feed = await self._try_all(declared)
        # What else can be found covers the whole site, and the user asked for a section.
        if self._url.path != "/":
            return
        sitemaps = (await self._collector.fetcher.robots(self._url)).sitemaps
        if await self._try_all(filter(is_for_news, sitemaps)) or has_feed:
            return
        inner = [url for url in self._addresses(self._front.links) if same_site(url, self._url)]
        linked = [str(url) for url in inner if _LIKE_A_FEED.search(url.path)]
        # A page that scripts draw has no links to crawl, so then any sitemap will do.
        any_sitemap = not set(inner) - {self._url}
        guesses = [*linked[:_MOST_OF_A_KIND], *_USUAL_FEEDS, *(sitemaps[:2] or ["/sitemap.xml"])]
        for url in self._addresses(guesses):
            if await self._try(url, any_sitemap=any_sitemap):
                return

    async def _try_all(self, links: Iterable[str]) -> bool:
        return any([await self._try(url) for url in self._addresses(links)[:_MOST_OF_A_KIND]])

    async def _try(self, url: URL, *, any_sitemap: bool = False) -> bool:
        if url in self._tried:
            return False
        self._tried.add(url)
        try:
            listing = await self._listings.read(str(url), await self._collector.fetcher.get(url))
        except FetchError as failure:
            self.conclusive &= failure.permanent
            return False
        if (
            listing
            and listing.candidates
            and (listing.of_news or any_sitemap or is_for_news(str(url)))
        ):
            self._listings.accept(str(url), listing)
            return True
        return False

    def _addresses(self, links: Iterable[str]) -> list[URL]:
        return list(dict.fromkeys(filter(None, (web_address(link, self._url) for link in links))))


async def crawl(collector: ArticleCollector, front: Page) -> bool:
    """Follow links from `front`, a level at a time; return whether any led to an article.

    The links of a page that is surely an article are not followed.
    """
    judged, depth = collector.state.judged, collector.limits.depth
    start = URL(front.url)
    collector.linked.add(Candidate.from_link(front.url).tag)
    level = [front]
    led_to_known = False
    for steps in range(1, depth + 1):
        teasers: list[Candidate] = []
        others: list[Candidate] = []
        for candidate, is_teaser in _candidates(level, start):
            if (tag := candidate.tag) in collector.linked:
                continue
            collector.linked.add(tag)
            if tag in judged:
                # To the end, so that pages still linked to are forgotten last.
                judged[tag] = is_navigation = judged.pop(tag)
                led_to_known |= not is_navigation
                if not is_navigation or steps == depth:
                    continue
            (teasers if is_teaser else others).append(candidate)
        # Teasers past the limit wait for the next poll. Other links will still be there.
        others = others[: max(collector.pages_left - len(teasers), 0)]
        level = []
        for candidate, outcome in await collector.gather(teasers + others):
            if isinstance(outcome, Page):
                judged[candidate.tag] = not outcome.is_article
                level.append(outcome)
            elif outcome.permanent:
                judged[candidate.tag] = False
    for tag in list(islice(judged, max(len(judged) - _MOST_CLASSIFIED, 0))):
        del judged[tag]
    return bool(
        collector.kept or collector.met_stored or (led_to_known and collector.state.last_find)
    )


def _candidates(pages: Sequence[Page], start: URL) -> Iterator[tuple[Candidate, bool]]:
    """Teasers anywhere on the site, then the other links that stay under the starting address."""
    section = start.path.rstrip("/") if not start.suffix else start.parent.path.rstrip("/")
    links = {link: True for page in pages for link in page.teasers}
    for page in sorted(pages, key=lambda page: page.is_article):
        for link in page.links:
            links.setdefault(link, False)
    for link, is_teaser in links.items():
        url = web_address(link)
        if not url or not same_site(url, start) or _NO_PAGE.search(url.path):
            continue
        if is_teaser or url.path.startswith(section):
            yield Candidate.from_link(str(url)), is_teaser
