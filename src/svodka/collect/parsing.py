"""Parsing responses into feeds, sitemaps and pages, in a thread or in worker processes."""

import asyncio
import json
import re
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal, ParamSpec, TypeVar

from yarl import URL

from svodka.collect.addresses import FetchError
from svodka.collect.sitemaps import Sitemap, parse_sitemap
from svodka.errors import InputError
from svodka.messages import Message
from svodka.model import Article
from svodka.readers.context import ReadContext
from svodka.readers.entries import Feed
from svodka.readers.formats.feeds import parse_feed
from svodka.readers.limits import Unreadable
from svodka.run_report import Report
from svodka.workers import Workers

# What led to a page: the user, a feed's entry, or a bare link in a page or a sitemap.
Role = Literal["typed", "entry", "link"]
# Behind a link that reads as an article's, this probability of being one is enough.
_LEAST_PROBABILITY = 0.15
# An article that is less sure may be a list of posts, so a crawl follows its links too.
_SURE_PROBABILITY = 0.97
_ROOT_TAG = re.compile(
    rb"(?>(?:[^<]++|<\?.*?\?>|<!--.*?-->|<![^>]*+>)*)"
    rb"<((?:\w+:)?(?:rss|rdf|feed|urlset|sitemapindex))(?:\s[^>]*+)?(?<!/)>",
    re.DOTALL | re.IGNORECASE,
)
_UP_TO_LAST_ENTRY = re.compile(rb".*</(?:\w+:)?(?:item|entry|url|sitemap)\s*>", re.DOTALL)
_TELEGRAM_LANDING = re.compile(rb"""class=["']tgme_page(?:_wrap|_title|_description)?["' ]""")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Starting interpreters is repaid only in a long poll in which one thread has fallen behind.
_FEWEST_TASKS = 50
_BACKLOG = 6


@dataclass(frozen=True, slots=True)
class Page:
    """A fetched page: its kind, its article and its links."""

    url: str
    is_article: bool
    # The best guess, whatever the page's kind.
    article: Article
    teasers: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()


def parse_listing(
    data: bytes, url: str, zone: tzinfo
) -> tuple[Feed | Sitemap | None, Report, bool]:
    """The feed or sitemap in a response, if any; its warnings; and whether it is cut off.

    Of one that is cut off, only the whole entries are read.
    """
    is_cut = _is_cut_xml(data)
    if is_cut:
        if not (whole := _UP_TO_LAST_ENTRY.match(data)):
            raise FetchError(Message("collect.cut_off"))
        data = whole[0]
    reading = ReadContext(zone)
    try:
        name = Message("collect.feed")
        parsed = parse_sitemap(data, URL(url, encoded=True), zone) or parse_feed(
            data, url, reading, name
        )
    except Unreadable as error:
        raise FetchError(Message("collect.broken", cause=error.args[0])) from error
    if parsed is None and _is_cut_json(data):
        raise FetchError(Message("collect.cut_off"))
    if isinstance(parsed, Feed) and not parsed.entries and reading.report.warnings:
        raise FetchError(Message("collect.cut_off") if is_cut else Message("collect.broken_feed"))
    return parsed, Report() if is_cut else reading.report, is_cut


def _is_cut_xml(data: bytes) -> bool:
    """Whether a feed or a sitemap lacks its closing tag."""
    # Without its zero bytes, the markup of UTF-16 reads as ASCII.
    data = data.replace(b"\0", b"")
    root = _ROOT_TAG.match(data)
    return root is not None and not re.search(rb"</(?i:%s)\s*>" % root[1], data)


def _is_cut_json(data: bytes) -> bool:
    if not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return False
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return True
    return False


def parse_page(data: bytes, url: str, zone: tzinfo, now: datetime, role: Role) -> Page:
    """Classify and extract a page. An article has links only if it may be a listing."""
    if _TELEGRAM_LANDING.search(data):
        raise FetchError(Message("collect.no_preview"), permanent=True)
    # Imported here, since feeds with full texts need no numeric library.
    from svodka.pages import read_page
    from svodka.pages.kinds.structure import names_one_article

    try:
        page = read_page(data, url=url, zone=zone, fetched=now)
    except InputError as error:
        raise FetchError(error.args[0], permanent=True) from error
    # Under the address that served it: some sites give one canonical address to many pages.
    article = replace(page.to_article(), url=url)
    is_article = page.kind == "article" or (
        role == "link" and page.probability >= _LEAST_PROBABILITY and names_one_article(url)
    )
    if page.probability >= _SURE_PROBABILITY and role != "typed":
        return Page(url, is_article, article)
    teasers = tuple(teaser.link for teaser in page.teasers)
    return Page(url, is_article, article, teasers, tuple(page.links), page.feeds)


class ParserPool:
    """Runs parsers in one thread and, once that falls behind the network, on all cores."""

    def __init__(self, workers: Workers, resources: ExitStack) -> None:
        self._workers = workers
        self._resources = resources
        self._pool: Executor = resources.enter_context(ThreadPoolExecutor(1))
        self._may_grow = workers.count > 1
        self._given = self._unfinished = 0

    async def run(
        self, parse: Callable[Arguments, Result], *args: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        self._given += 1
        self._unfinished += 1
        if self._may_grow and self._given > _FEWEST_TASKS and self._unfinished > _BACKLOG:
            self._pool = self._resources.enter_context(self._workers.process_pool())
            self._may_grow = False
        try:
            return await asyncio.wrap_future(self._pool.submit(parse, *args, **named))
        finally:
            self._unfinished -= 1
