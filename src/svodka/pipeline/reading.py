"""Reading the input into articles: the first step of every verb."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

from svodka.dates import resolve_zone
from svodka.errors import InputError, UsageError
from svodka.messages import Message, join_lines
from svodka.model import Article
from svodka.options import READING_HELP, Inputs, Options, with_help, workers_for
from svodka.readers.columns import chosen_columns
from svodka.readers.context import ReadContext
from svodka.readers.ids import with_unique_ids
from svodka.readers.stream import Found, stream
from svodka.results import Rows
from svodka.run_report import Report
from svodka.startup import collector_slowed

_MOST_LINES = 50


@with_help(READING_HELP)
def read(inputs: Inputs, **options: Unpack[Options]) -> Rows[Article]:
    """Read files, folders, URLs, texts, dicts, articles or frames into articles with unique ids.

    Returns a row for each article, with a `report` of what was skipped and why.

    Args:
        inputs: One of those, or any iterable of them.
    """
    reading = reading_for(options)
    return held(stream_articles(inputs, reading), reading)


def held(found: Iterable[Found], reading: ReadContext) -> Rows[Article]:
    """All the articles of a stream, in memory."""
    with collector_slowed():
        articles = with_unique_ids(found, reading)
    reading.report.read = len(articles)
    if reading.inputs and not articles:
        raise InputError(_nothing_found(reading))
    reading.close()
    return Rows(articles, reading.report)


def reading_for(options: Options) -> ReadContext:
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise UsageError(
            Message("digest.unknown_option", name=unknown[0], known=list(Options.__annotations__))
        )
    zone, columns = resolve_zone(options.get("timezone")), chosen_columns(options.get("columns"))
    return ReadContext(
        zone=zone,
        columns=columns,
        report=Report(zone=zone, columns=columns),
        strict=options.get("strict", False),
        workers=workers_for(options),
    )


def stream_articles(inputs: Inputs, reading: ReadContext) -> Iterator[Found]:
    """Each article with its file's name, as it is read; ids may still be missing or repeated."""

    def fetch(addresses: list[str | Path]) -> list[Article]:
        from svodka.collect import Source, collect_articles, read_opml

        sources: list[Source] = []
        for address in addresses:
            is_list = isinstance(address, Path)
            sources += read_opml(Path(address)) if is_list else [Source(str(address))]
            reading.inputs.append(str(address) if is_list else sources[-1].label)

        return collect_articles(
            sources, zone=reading.zone, report=reading.report, workers=reading.workers
        )

    if isinstance(inputs, Rows):
        reading.report.paths += inputs.report.paths
    return stream(inputs, reading, fetch)


def _nothing_found(reading: ReadContext) -> str:
    report = reading.report
    faults = report.places.get("unreadable file", [])
    if len(faults) == report.skipped.total() == len(reading.inputs) == 1:
        return faults[0]
    names: object = reading.inputs[:3]
    if reading.inputs[3:]:
        names = Message("digest.and_others", names=names)
    return join_lines(
        [Message("digest.no_articles", inputs=names), *report.details()[:_MOST_LINES]]
    )
