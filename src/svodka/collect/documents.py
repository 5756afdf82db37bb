"""From an answer's bytes to what it holds. These functions may run in worker processes."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal

from yarl import URL

from svodka.collect.addresses import Failure
from svodka.collect.sitemaps import Sitemap, parse_sitemap
from svodka.errors import InputError
from svodka.model import Article
from svodka.readers.context import Reading
from svodka.readers.entries import Feed
from svodka.readers.feeds import parse_feed
from svodka.readers.limits import Unreadable
from svodka.report import Report

# What led to a page: the user, a feed's entry, or a bare link in a page or a sitemap.
Role = Literal["typed", "entry", "link"]
# Nothing vouches for a bare link, so a doubtful page behind one is followed rather than kept.
_SURE = 0.7


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    is_article: bool
    # The best guess, whatever the page's kind.
    article: Article
    teasers: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()


def parse_listing(data: bytes, url: str, zone: tzinfo) -> tuple[Feed | Sitemap | None, Report]:
    """None if the answer is neither a feed nor a sitemap."""
    reading = Reading(zone)
    try:
        parsed = parse_sitemap(data, URL(url), zone) or parse_feed(data, url, reading, "feed")
    except Unreadable as error:
        raise Failure(f"the answer is broken: {error}") from error
    if isinstance(parsed, Feed) and not parsed.entries and reading.report.warnings:
        raise Failure("the feed is broken, and no entry of it can be read")
    return parsed, reading.report


def parse_page(data: bytes, url: str, zone: tzinfo, now: datetime, role: Role) -> Page:
    """An article comes without its links, unless it was typed and may be a site's front page."""
    # Imported here, since feeds with full texts need no numeric library.
    from svodka.pages import read_page

    try:
        page = read_page(data, url=url, zone=zone, fetched=now)
    except InputError as error:
        raise Failure(str(error), lasting=True) from error
    # Under the address that served it: some sites give one canonical address to many pages.
    article = replace(page.to_article(), url=url)
    is_article = page.kind == "article" and (role != "link" or page.probability >= _SURE)
    if is_article and role != "typed":
        return Page(url, is_article, article)
    teasers = tuple(teaser.link for teaser in page.teasers)
    return Page(url, is_article, article, teasers, tuple(page.links), page.feeds)
