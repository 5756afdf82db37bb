"""One source in one poll: learning what its address is, and collecting from it."""

from contextlib import suppress
from datetime import datetime, timedelta

from yarl import URL

from svodka.collect.addresses import Failure
from svodka.collect.channels import Channels
from svodka.collect.crawl import crawl
from svodka.collect.discovery import Discovery
from svodka.collect.documents import Page
from svodka.collect.harvest import Harvest
from svodka.collect.leads import Lead
from svodka.collect.opml import parse_opml
from svodka.collect.sources import Polled, Source, without_secrets

# The name of the channel that is the source itself. Its address may hold a password.
_ITSELF = "self"
_SEARCH_AGAIN = timedelta(days=7)


class Visit:
    def __init__(self, source: Source, url: URL, harvest: Harvest) -> None:
        self._source = source
        self._url = url
        self._harvest = harvest
        self._memory = harvest.memory
        self._channels = Channels(harvest)
        self._listed: list[Source] = []

    async def run(self) -> Polled:
        harvest, memory, error = self._harvest, self._memory, None
        try:
            await self._look()
        except Failure as failure:
            error = str(failure)
        await harvest.gather(self._channels.leads)
        await harvest.finish()
        found = harvest.results()
        if memory.waiting and not (found or memory.channels or memory.last_find):
            error = error or harvest.trouble
        elif memory.waiting:
            count = len(memory.waiting)
            harvest.report.warn(f"pages not fetched: {count:,} ({harvest.trouble})")
        if found and not memory.channels:
            memory.last_find = harvest.now.isoformat()
        return Polled(
            self._source,
            memory.state(),
            found,
            title=self._source.title or memory.title,
            error=error,
            stale=self._is_stale(),
            overflowed=self._channels.overflowed,
            waiting=len(memory.waiting),
            report=harvest.report,
            listed=tuple(self._listed),
            single=memory.single,
        )

    async def _look(self) -> None:
        memory = self._memory
        if memory.single:
            return
        if _ITSELF in memory.channels:
            await self._channels.refresh(_ITSELF, self._url)
        elif not memory.channels:
            await self._identify()
        elif not await self._refresh_feeds():
            # The site has moved its feeds, or has none any more.
            memory.channels.clear()
            memory.searched = None
            await self._identify()
        elif self._search_is_due():
            # The known feeds work, so a front page that does not is no error.
            with suppress(Failure):
                await self._identify()

    async def _identify(self) -> None:
        harvest = self._harvest
        answer = await harvest.fetcher.get(self._url)
        if (listed := parse_opml(answer.body, self._source.url)) is not None:
            if self._source.via:
                raise Failure("a list inside an online list is not read")
            if not listed:
                raise Failure("the list names no feeds")
            self._listed = listed
        elif listing := await self._channels.read(_ITSELF, answer):
            self._channels.accept(_ITSELF, listing)
        else:
            await self._collect_from(await harvest.read_page(answer, "typed"))

    async def _collect_from(self, page: Page) -> None:
        harvest, memory = self._harvest, self._memory
        # A home page is tried as a site first, whatever it looks like.
        is_site = memory.channels or memory.last_find or URL(page.url).path_qs == "/"
        if (is_site or not page.is_article) and await self._collect_site(page):
            memory.title = memory.title or page.article.source or ""
        elif page.is_article:
            memory.single = True
            memory.title = page.article.title
            harvest.keep(Lead.to(page.url), page.article)
        else:
            # Perhaps the site is down for repairs, and its feeds will be back with it.
            memory.searched = None
            raise Failure(harvest.trouble or "found no feed, sitemap or article at this address")

    async def _collect_site(self, front: Page) -> bool:
        """False if the site shows no sign of news."""
        harvest, memory = self._harvest, self._memory
        if self._search_is_due():
            discovery = Discovery(harvest, self._channels, front)
            await discovery.run()
            memory.searched = harvest.now.isoformat() if discovery.conclusive else None
        if memory.channels:
            return True
        return await crawl(harvest, front)

    async def _refresh_feeds(self) -> bool:
        """Read the channels found on the site. False if all are gone for good."""
        failures = {}
        for name in list(self._memory.channels):
            try:
                await self._channels.refresh(name, URL(name))
            except Failure as failure:
                failures[name] = failure
        if len(failures) == len(self._memory.channels):
            if passing := [failure for failure in failures.values() if not failure.lasting]:
                raise passing[0]
            return False
        for name, cause in failures.items():
            self._harvest.report.warn(f"{without_secrets(name)}: {cause}")
            if cause.lasting and self._search_is_due():
                del self._memory.channels[name]
        return True

    def _search_is_due(self) -> bool:
        searched = self._memory.searched
        return not searched or self._harvest.now - datetime.fromisoformat(searched) > _SEARCH_AGAIN

    def _is_stale(self) -> bool:
        times = [channel["newest"] for channel in self._memory.channels.values()]
        if not times and self._memory.last_find and not self._memory.single:
            times = [self._memory.last_find]
        oldest_fresh = self._harvest.now - timedelta(days=self._harvest.limits.stale_days)
        return bool(times) and max(map(datetime.fromisoformat, times)) < oldest_fresh
