"""Finding a site's feeds and news sitemaps."""

import re
from collections.abc import Iterable

from yarl import URL

from svodka.collect.addresses import Failure, same_site, web_address
from svodka.collect.channels import Channels
from svodka.collect.documents import Page
from svodka.collect.harvest import Harvest
from svodka.collect.sitemaps import is_for_news

_MOST_OF_A_KIND = 5
_OF_COMMENTS = re.compile(r"\bcomments?\b", re.IGNORECASE)
_LIKE_A_FEED = re.compile(r"\b(?:rss2?|atom|feeds?)\b[^/]*(?:/[\w.]*)?$", re.IGNORECASE)
_USUAL_FEEDS = ("/rss", "/feed", "/rss.xml")


class Discovery:
    def __init__(self, harvest: Harvest, channels: Channels, front: Page) -> None:
        self._harvest = harvest
        self._channels = channels
        self._front = front
        self._url = URL(front.url)
        self._tried = {self._url}
        # False if a candidate gave no answer, so that the search should be made again.
        self.conclusive = True

    async def run(self) -> None:
        declared = [link for link in self._front.feeds if not _OF_COMMENTS.search(link)]
        has_feed = await self._try_all(declared)
        # What else can be found covers the whole site, and the user asked for a section.
        if self._url.path != "/":
            return
        sitemaps = (await self._harvest.fetcher.robots(self._url)).sitemaps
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
            listing = await self._channels.read(str(url), await self._harvest.fetcher.get(url))
        except Failure as failure:
            self.conclusive &= failure.lasting
            return False
        if listing and listing.leads and (listing.of_news or any_sitemap or is_for_news(str(url))):
            self._channels.accept(str(url), listing)
            return True
        return False

    def _addresses(self, links: Iterable[str]) -> list[URL]:
        return list(dict.fromkeys(filter(None, (web_address(link, self._url) for link in links))))
