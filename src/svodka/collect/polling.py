"""Polling many sources at once."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import tzinfo

from svodka.collect.addresses import Failure, typed_address
from svodka.collect.bridge import Caller
from svodka.collect.extraction import Extractor
from svodka.collect.fetcher import Fetcher, Network
from svodka.collect.harvest import Harvest
from svodka.collect.memory import Memory
from svodka.collect.settings import Limits, World
from svodka.collect.sources import Polled, Source
from svodka.collect.visit import Visit
from svodka.workers import Workers


@dataclass
class Poll:
    sources: Sequence[Source]
    is_stored: Callable[[str], bool]
    zone: tzinfo
    workers: Workers
    limits: Limits
    world: World
    _sources_done: int = 0
    _pages_done: int = 0

    def run(self) -> list[Polled]:
        self._caller = Caller()
        with ExitStack() as resources:
            self._extractor = Extractor(self.workers, resources)
            return self._caller.serve(self._visit_all())

    async def _visit_all(self) -> list[Polled]:
        network = Network(self.limits, self.world)
        try:
            return await asyncio.gather(*(self._visit(each, network) for each in self.sources))
        finally:
            await network.client.close()

    async def _visit(self, source: Source, network: Network) -> Polled:
        try:
            url = typed_address(source.url)
            trusted = typed_address(source.via) if source.via else url
            memory = Memory.recall(source.state)
            harvest = Harvest(
                Fetcher(network, trusted, memory.pauses),
                self._extractor,
                memory,
                self.zone,
                self.limits,
                self.world.clock().astimezone(self.zone),
                stored=lambda keys: self._caller.ask(self._stored_among, keys),
                on_page=lambda: self._advance(pages=1),
            )
            return await Visit(source, url, harvest).run()
        except BrokenExecutor:
            raise
        except Exception as error:
            # Whatever one source sends, the others must still be collected.
            cause = str(error) if isinstance(error, Failure) else f"could not be read: {error!r}"
            return Polled(source, source.state, title=source.title, error=cause)
        finally:
            self._advance(sources=1)

    def _stored_among(self, keys: list[str]) -> set[str]:
        return set(filter(self.is_stored, keys))

    def _advance(self, *, sources: int = 0, pages: int = 0) -> None:
        self._sources_done += sources
        self._pages_done += pages
        if self.workers.progress and self._sources_done < len(self.sources):
            done = self._sources_done + self._pages_done
            self._caller.submit(self.workers.tell, "Collecting", done)
