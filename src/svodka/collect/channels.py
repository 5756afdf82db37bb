"""Reading a feed or a sitemap, and telling what has changed in it since the last poll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from yarl import URL

from svodka.collect.addresses import Failure, web_address
from svodka.collect.client import Answer
from svodka.collect.harvest import Harvest
from svodka.collect.leads import Lead
from svodka.collect.memory import Channel
from svodka.collect.sitemaps import Location, Sitemap, is_for_news, newest_first
from svodka.collect.sources import without_secrets
from svodka.readers.entries import Entry, Feed, latest_versions

# RFC 9110, 13.1.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_MOST_OLDER_PAGES = 10
_FIRST_LOOK_BACK = timedelta(days=1)
_MOST_SITEMAPS = 20


@dataclass(frozen=True, slots=True)
class Listing:
    """A channel as it is now. Nothing is remembered of it until it is accepted."""

    leads: list[Lead]
    validators: dict[str, str]
    title: str = ""
    # A feed or a news sitemap, as against a sitemap of everything.
    of_news: bool = True


class Channels:
    def __init__(self, harvest: Harvest) -> None:
        self._harvest = harvest
        self._known = harvest.memory.channels
        # The entries that are new or edited.
        self.leads: list[Lead] = []
        self.overflowed = False

    async def refresh(self, name: str, url: URL) -> None:
        """Read a channel that is known from an earlier poll."""
        answer = await self._harvest.fetcher.get(url, self._known[name].get("validators"))
        if answer.status == 304:
            return
        listing = await self.read(name, answer)
        if listing is None:
            raise Failure("the answer is no longer a feed or a sitemap", lasting=True)
        self.accept(name, listing)

    async def read(self, name: str, answer: Answer) -> Listing | None:
        """None if the answer is neither a feed nor a sitemap."""
        validators = {
            condition: value
            for header, condition in _CONDITIONS.items()
            if (value := answer.headers.get(header)) and value.isascii() and value.isprintable()
        }
        parsed = await self._harvest.read_listing(answer)
        if isinstance(parsed, Sitemap):
            pages = await self._pages_of(parsed, answer.url)
            # An index may stay as it is while its parts change.
            validators = {} if parsed.sitemaps else validators
            of_news = any(page.entry for page in pages)
            return Listing([page.lead() for page in pages], validators, of_news=of_news)
        if isinstance(parsed, Feed):
            entries = await self._entries_of(parsed, answer.url, self._known.get(name, {}))
            return Listing(
                [Lead.of(entry) for entry in latest_versions(entries)], validators, parsed.title
            )
        return None

    def accept(self, name: str, listing: Listing) -> None:
        harvest, before = self._harvest, self._known.get(name, {})
        seen = before.get("entries", {})
        versions = {lead.tag: lead.version for lead in listing.leads}
        changed = [lead for lead in listing.leads if seen.get(lead.tag) != lead.version]
        self.leads += (replace(lead, refetch=lead.tag in seen) for lead in changed)
        harvest.memory.title = harvest.memory.title or listing.title

        dates = _dates(listing.leads)
        was_newest = datetime.fromisoformat(before["newest"]) if before else harvest.now
        if seen and versions and seen.keys().isdisjoint(versions):
            self.overflowed |= not dates or min(dates) > was_newest
        newest = max(dates, default=harvest.now if changed else was_newest)
        self._known[name] = Channel(
            validators=listing.validators,
            # A feed that is empty for a moment must not make all its entries new again.
            entries=versions or seen,
            newest=min(newest, harvest.now).isoformat(),
        )

    async def _entries_of(self, feed: Feed, url: URL, before: Channel) -> list[Entry]:
        """With its older pages, back to the last poll: a Telegram page holds only 20 posts."""
        entries = list(feed.entries)
        seen = before.get("entries", {})
        since = self._harvest.now - _FIRST_LOOK_BACK
        if before:
            since = datetime.fromisoformat(before["newest"])
        for _ in range(_MOST_OLDER_PAGES):
            leads = [Lead.of(entry) for entry in feed.entries]
            caught_up = min(_dates(leads), default=since) <= since
            older = web_address(feed.older) if feed.older else None
            if older is None or caught_up or any(lead.tag in seen for lead in leads):
                break
            try:
                page = await self._harvest.read_listing(
                    await self._harvest.fetcher.get(url.join(older.relative()))
                )
            except Failure as failure:
                self._harvest.report.warn(f"older entries were not read: {failure}")
                break
            if not isinstance(page, Feed):
                break
            feed = page
            entries += feed.entries
        return entries

    async def _pages_of(self, sitemap: Sitemap, url: URL) -> list[Location]:
        """The newest pages of a sitemap, or of the sitemaps under an index."""
        harvest, most = self._harvest, self._harvest.limits.pages
        pages, queue = list(sitemap.pages), _parts(sitemap)
        visited = {url}
        failures = []
        while queue and len(pages) < most and len(visited) <= _MOST_SITEMAPS:
            if (url := queue.pop(0)) in visited:
                continue
            visited.add(url)
            try:
                part = await harvest.read_listing(await harvest.fetcher.get(url))
            except Failure as failure:
                failures.append(f"{without_secrets(str(url))}: {failure}")
                continue
            if isinstance(part, Sitemap):
                pages += part.pages
                queue = _parts(part) + queue
        if failures and not pages:
            raise Failure(failures[0])
        for problem in failures:
            harvest.report.warn(problem)
        if len(pages) > most:
            harvest.report.warn(f"only the newest {most:,} pages of its sitemap are read")
        return newest_first(pages)[:most]


def _parts(index: Sitemap) -> list[URL]:
    parts = [part.url for part in newest_first(index.sitemaps)]
    return [URL(part) for part in list(filter(is_for_news, parts)) or parts]


def _dates(leads: Sequence[Lead]) -> list[datetime]:
    return [lead.published for lead in leads if lead.published]
