"""Reading pages while others are still being fetched."""

import asyncio
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from svodka.collect.addresses import Failure
from svodka.errors import InputError
from svodka.model import Article
from svodka.workers import Workers

# Starting interpreters is repaid only when one thread falls this many pages behind.
_BACKLOG = 6
_FEWEST_PAGES = 50


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    is_article: bool
    # The best guess, whatever the page's kind.
    article: Article
    teasers: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()


class Extractor:
    """Works in one thread and, once that cannot keep up with the network, on all cores."""

    def __init__(self, workers: Workers, zone: tzinfo, resources: ExitStack) -> None:
        self._workers = workers
        self._zone = zone
        self._resources = resources
        self._pool: Executor = resources.enter_context(ThreadPoolExecutor(1))
        self._may_grow = workers.count > 1
        self._given = self._unfinished = 0

    async def read(self, data: bytes, url: str, now: datetime, *, with_links: bool = False) -> Page:
        """An article comes without its links, unless they are asked for."""
        self._given += 1
        self._unfinished += 1
        if self._may_grow and self._given > _FEWEST_PAGES and self._unfinished > _BACKLOG:
            self._pool = self._resources.enter_context(self._workers.process_pool())
            self._may_grow = False
        try:
            reading = self._pool.submit(_read, data, url, self._zone, now, with_links)
            return await asyncio.wrap_future(reading)
        except InputError as error:
            raise Failure(str(error), lasting=True) from error
        finally:
            self._unfinished -= 1


def _read(data: bytes, url: str, zone: tzinfo, now: datetime, with_links: bool) -> Page:
    from svodka.pages import read_page

    page = read_page(data, url=url, zone=zone, fetched=now)
    # Under the address that served it: many sites give one canonical address to every page.
    article = replace(page.to_article(), url=url)
    is_article = page.kind == "article"
    if is_article and not with_links:
        return Page(url, is_article, article)
    teasers = tuple(teaser.link for teaser in page.teasers)
    return Page(url, is_article, article, teasers, tuple(page.links), tuple(page.feeds))
