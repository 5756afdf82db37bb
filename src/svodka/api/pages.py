"""The verb `extract`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TypeVar, Unpack

from svodka.api.options import Inputs, Options
from svodka.api.reading import reading_for
from svodka.api.rows import Rows
from svodka.errors import InputError, UsageError
from svodka.model import Article
from svodka.pages import Method, PageModel, Teaser, read_page
from svodka.pages.page import Kind, Notice
from svodka.pages.reading import check_method
from svodka.readers.arguments import is_url
from svodka.readers.context import Reading
from svodka.readers.identity import with_unique_ids
from svodka.readers.inputs import GIVEN, each_input
from svodka.readers.saved_pages import PageQueue, SavedPage, pages_in
from svodka.readers.sources import walk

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
    **options: Unpack[Options],
) -> Rows[ExtractedPage]:
    """Tell the kind of each page, and extract its text and metadata.

    The pages are HTML files, folders, archives or WARC files, or strings or bytes of markup.
    """
    check_method(method, whole_page)
    reading = reading_for(options)
    function = partial(_extract_one, method, whole_page, load_page_model(model))
    found = list(each_page(inputs, reading, function))
    # Ids are settled as those of articles are, so that `extract` and `read` agree on them.
    articles = [Article(row.id, row.title, row.text, extra={"row": row}) for _, row in found]
    articles = with_unique_ids(articles, [origin for origin, _ in found], reading)
    rows = [replace(article.extra["row"], id=article.id) for article in articles]
    reading.report.read = len(rows)
    reading.close()
    return Rows(rows, reading.report)


def load_page_model(model: ModelFile) -> PageModel | None:
    return model if model is None or isinstance(model, PageModel) else PageModel.load(model)


def each_page(
    inputs: Inputs, reading: Reading, function: Callable[[SavedPage, tzinfo], Result]
) -> Iterator[tuple[str, Result]]:
    """Apply the function to every page, on all cores; each result comes with its file's name."""
    queue, count = PageQueue(reading, function), 0
    batches = (queue.add(origin, page) for origin, page in _saved_pages(inputs, reading))
    for origin, _, result in chain(chain.from_iterable(batches), queue.drain()):
        count += 1
        yield origin, result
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
            elif is_url(item):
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
