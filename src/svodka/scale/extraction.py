"""Extracting a large input of pages, with the rows kept on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, cast

from svodka.codec import unpack
from svodka.pages import Teaser
from svodka.pipeline.extraction import ExtractedPage, PageFunction, as_article, check_found
from svodka.readers.ids import ArticleIds
from svodka.readers.saved_pages import SavedPage
from svodka.results import StoredRows
from svodka.scale.inputs import LargeRun
from svodka.scale.pages import page_batches, sharded_pages


def sharded_extract(
    site: LargeRun, pages: Iterator[tuple[str, SavedPage]], function: PageFunction[ExtractedPage]
) -> StoredRows[ExtractedPage]:
    def row_of(record: bytes) -> ExtractedPage:
        row = ExtractedPage(**unpack(record))
        teasers = tuple(Teaser(**teaser) for teaser in cast(Any, row.teasers))
        return replace(row, authors=tuple(row.authors), links=tuple(row.links), teasers=teasers)

    reading, folder, batches = site.reading, site.folder(), page_batches(pages)
    first = next(batches)
    with site.runner(folder, function, reading.zone, first[0]) as runner:
        batches, path = chain([first], batches), folder.scratch / "pages"
        origins, records = sharded_pages(runner, batches, function, path, reading)
    check_found(len(records), reading)
    identities = ArticleIds()
    for origin, record in zip(origins, records, strict=True):
        identities.add(origin, as_article(row_of(record)))
    ids = identities.settle(lambda at: as_article(row_of(*records.take([at]))), reading)
    kept = [at for at, key in enumerate(ids) if key]

    def fetch(positions: Sequence[int]) -> Iterator[ExtractedPage]:
        numbers = [kept[position] for position in positions]
        for at, record in zip(numbers, records.take(numbers), strict=True):
            yield replace(row_of(record), id=ids[at])

    return StoredRows(len(kept), fetch, folder.unfinished, reading.workers)
