"""The verb `extract`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, Unpack, cast

from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows, StoredRows
from svodka.api.sharded import Folder, Site
from svodka.errors import InputError, UsageError
from svodka.model import Article
from svodka.pages import Method, PageModel, Teaser, read_page
from svodka.pages.page import Kind, Notice
from svodka.pages.reading import check_method
from svodka.readers.arguments import is_url
from svodka.readers.context import Reading
from svodka.readers.identity import Identities, with_unique_ids
from svodka.readers.inputs import GIVEN, each_input
from svodka.readers.saved_pages import PageQueue, SavedPage, pages_in
from svodka.readers.sources import walk
from svodka.scale.sizes import page_weight

Result = TypeVar("Result")
ModelFile = str | PathLike[str] | PageModel | None


@dataclass(frozen=True, slots=True)
class ExtractedPage:
    """The fields are those of `svodka.pages.Page`, but `links` are only the teasers' links."""

    id: str
    kind: Kind
    probability: float
    title: str
    lead: str
    text: str
    published: datetime | None
    authors: tuple[str, ...]
    source: str | None
    url: str | None
    language: str | None
    incomplete: bool
    notice: Notice | None
    links: tuple[str, ...]
    teasers: tuple[Teaser, ...]


def extract(
    inputs: Inputs,
    *,
    method: Method = "learned",
    whole_page: bool = False,
    model: ModelFile = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[Options],
) -> Rows[ExtractedPage]:
    """Tell the kind of each page, and extract its text and metadata.

    The pages are HTML files, folders, archives or WARC files, or strings or bytes of markup.
    """
    check_method(method, whole_page)
    site = Site(options, cluster, work_dir)
    reading = site.reading
    function = partial(_extract_one, method, whole_page, load_page_model(model))
    pages, is_large = site.size_up(
        _saved_pages(inputs, reading), lambda found: page_weight(found[1].data)
    )
    rows: Sequence[ExtractedPage]
    if is_large:
        rows = _sharded(site, pages, function)
    else:
        found = ((origin, _as_article(row)) for origin, row in _results(pages, reading, function))
        rows = [replace(a.extra["row"], id=a.id) for a in with_unique_ids(found, reading)]
    reading.report.read, reading.report.unit = len(rows), "page"
    reading.close()
    return Rows(rows, reading.report)


def _sharded(
    site: Site,
    pages: Iterator[tuple[str, SavedPage]],
    function: Callable[[SavedPage, tzinfo], ExtractedPage],
) -> StoredRows[ExtractedPage]:
    from svodka.scale.pages import page_batches, sharded_pages
    from svodka.scale.records import unpack

    def row_of(record: bytes) -> ExtractedPage:
        row = ExtractedPage(**unpack(record))
        teasers = tuple(Teaser(**teaser) for teaser in cast(Any, row.teasers))
        return replace(row, authors=tuple(row.authors), links=tuple(row.links), teasers=teasers)

    reading, folder, batches = site.reading, site.folder(), page_batches(pages)
    first = next(batches)
    with site.runner(folder, function, reading.zone, first[0]) as runner:
        batches, path = chain([first], batches), folder.scratch / "pages"
        origins, records = sharded_pages(runner, batches, function, path, reading)
    _check_found(len(records), reading)
    identities = Identities()
    for origin, record in zip(origins, records, strict=True):
        identities.add(origin, _as_article(row_of(record)))
    ids = identities.settle(lambda at: _as_article(row_of(*records.take([at]))), reading)
    kept = [at for at, key in enumerate(ids) if key]

    def fetch(positions: range) -> Iterator[ExtractedPage]:
        numbers = [kept[position] for position in positions]
        for at, record in zip(numbers, records.take(numbers), strict=True):
            yield replace(row_of(record), id=ids[at])

    return StoredRows(len(kept), fetch, folder.unfinished, reading.workers)


def _as_article(row: ExtractedPage) -> Article:
    """Ids are settled as those of articles are, so that `extract` and `read` agree on them."""
    return Article(row.id, row.title, row.text, extra={"row": row})


def load_page_model(model: ModelFile) -> PageModel | None:
    return model if model is None or isinstance(model, PageModel) else PageModel.load(model)


def each_page(
    inputs: Inputs, reading: Reading, function: Callable[[SavedPage, tzinfo], Result]
) -> Iterator[tuple[str, Result]]:
    """Apply the function to every page, on all cores; each result comes with its file's name."""
    return _results(_saved_pages(inputs, reading), reading, function)


def _results(
    pages: Iterable[tuple[str, SavedPage]],
    reading: Reading,
    function: Callable[[SavedPage, tzinfo], Result],
) -> Iterator[tuple[str, Result]]:
    queue, count = PageQueue(reading, function), 0
    batches = (queue.add(origin, page) for origin, page in pages)
    for origin, _, result in chain(chain.from_iterable(batches), queue.drain()):
        count += 1
        yield origin, result
    _check_found(count, reading)


def _check_found(count: int, reading: Reading) -> None:
    if not count and reading.report.skipped:
        raise InputError("\n".join(["no readable pages", *str(reading.report).splitlines()[1:]]))
    if not count and reading.inputs:
        raise InputError(f"no pages in {', '.join(reading.inputs[:3])}")


def _saved_pages(inputs: Inputs, reading: Reading) -> Iterator[tuple[str, SavedPage]]:
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes | Mapping)
    for number, given in enumerate(inputs if several else [inputs], 1):
        for item in [given] if isinstance(given, bytes) else each_input(given):
            if isinstance(item, Path) or item == "-":
                reading.inputs.append(str(item))
                for source in walk(item, reading):
                    yield from ((source.name, page) for page in pages_in(source, reading))
            elif isinstance(item, str) and is_url(item):
                raise UsageError(
                    "extract takes saved pages; to fetch an address and get its articles, use read"
                )
            elif isinstance(item, str | bytes):
                data = item.encode(errors="replace") if isinstance(item, str) else item
                yield GIVEN, SavedPage("", f"{GIVEN}, item {number}", data)
            else:
                raise UsageError(f"a page is a path or HTML markup, not {type(item).__name__}")


def _extract_one(
    method: Method, whole_page: bool, model: PageModel | None, saved: SavedPage, zone: tzinfo
) -> ExtractedPage:
    page = read_page(
        saved.data,
        url=saved.url,
        zone=zone,
        fetched=saved.fetched,
        method=method,
        whole_page=whole_page,
        model=model,
    )
    return ExtractedPage(
        id=saved.id,
        kind=page.kind,
        probability=page.probability,
        title=page.title,
        lead=page.lead,
        text=page.text,
        published=page.published,
        authors=page.authors,
        source=page.outlet,
        url=page.url,
        language=page.language,
        incomplete=page.incomplete,
        notice=page.notice,
        links=tuple(teaser.link for teaser in page.teasers),
        teasers=page.teasers,
    )
