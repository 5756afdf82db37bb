"""Web pages on disk: articles are extracted, and navigation pages counted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from svodka.model import Article
from svodka.readers.context import Reading
from svodka.readers.limits import MIB
from svodka.readers.source import Source

if TYPE_CHECKING:
    from svodka.readers.entries import Entry

_BATCH_BYTES = 128 * MIB


@dataclass(frozen=True, slots=True)
class SavedPage:
    # A file's name without its suffix, or the address in a web archive.
    id: str
    # For messages.
    place: str
    data: bytes
    url: str | None = None
    fetched: datetime | None = None


def read(source: Source, reading: Reading) -> Iterator["SavedPage | Entry"]:
    from svodka.readers.telegram import is_preview, parse_preview

    data = source.read()
    if is_preview(data):
        yield from parse_preview(data, source.name, reading).entries
    else:
        yield SavedPage(source.stem, source.name, data)


def pages_in(source: Source, reading: Reading) -> Iterator[SavedPage]:
    """The pages of an HTML file or a web archive. Any other file is counted as skipped."""
    from svodka.readers.formats import reader_of

    with reading.guarding(source.name, named=source.named):
        reader = reader_of(source, reading)
        if reader == "warc":
            from svodka.readers import warc

            yield from warc.read(source, reading)
        elif reader in ("saved_pages", "plain") and source.suffix != ".txt":
            yield SavedPage(source.stem, source.name, source.read())
        else:
            reading.skip("not a web page", source.name)


class PageQueue:
    """Gathers pages into batches, so that many can be spread over cores."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._waiting: list[tuple[str, SavedPage]] = []
        self._size = 0

    def add(self, origin: str, page: SavedPage) -> Iterator[tuple[str, Article]]:
        self._waiting.append((origin, page))
        self._size += len(page.data)
        if self._size > _BATCH_BYTES:
            yield from self.drain()

    def drain(self) -> Iterator[tuple[str, Article]]:
        waiting, self._waiting, self._size = self._waiting, [], 0
        for _, page in waiting:
            self._reading.skip("navigation page", page.place)
        return iter(())
