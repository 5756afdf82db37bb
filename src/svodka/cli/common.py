"""The options and the output that commands share."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from svodka.cli.language import say, worded
from svodka.files import check_writable
from svodka.messages import Message
from svodka.pipeline.progress import ProgressBars
from svodka.readers.arguments import as_argument
from svodka.workspace.folder import written_zone

if TYPE_CHECKING:
    from svodka.results import Rows
    from svodka.run_report import Report
    from svodka.workers import Progress

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator for several options, which the help lists in this order."""
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def _check_table(context: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from svodka.render.tables import check_table_format

        check_table_format(path)
        check_writable(path)
    return path


def _zone_or_that_of_workspace(
    context: click.Context, _: click.Parameter, zone: str | None
) -> str | None:
    return zone or written_zone(context.params.get("workspace") or Path())


def _parse_columns(
    context: click.Context, _: click.Parameter, value: str | None
) -> dict[str, str] | None:
    if value is None:
        return None
    columns = {}
    for pair in value.split(","):
        field, equals, name = pair.partition("=")
        if not equals:
            raise click.BadParameter(worded(Message("cli.not_a_column", pair=pair)))
        columns[field.strip()] = name.strip()
    return columns


def _progress(context: click.Context, _: click.Parameter, shown: bool) -> "Progress | None":
    if not shown:
        return None
    bars = context.with_resource(ProgressBars())
    return lambda label, done, total: bars(worded(label), done, total)


effort_options = together(
    click.option("--jobs", type=click.IntRange(1)),
    click.option("--progress/--no-progress", default=True, callback=_progress),
)


# The options of `svodka.options.Options`; the command takes them as `**options`.
reading_options = together(
    click.option("--timezone", metavar="ZONE", callback=_zone_or_that_of_workspace),
    click.option("--columns", metavar="FIELD=NAME,…", callback=_parse_columns),
    click.option("--strict", is_flag=True),
    effort_options,
)


reads_input = together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=as_argument),
    reading_options,
)
period_options = together(
    click.option("--since", metavar="WHEN"),
    click.option("--until", metavar="WHEN"),
)
writes_rows = click.option("-o", "--output", type=FILE, callback=_check_table)


def show(rows: "Rows[Any]", output: Path | None = None) -> None:
    """Print or write the rows, then give the account of the run."""
    put_rows(rows, output)
    say_report(rows.report)


def say_report(report: "Report") -> None:
    """Give the account of a run: what was read, and what was skipped and why."""
    nouns = {"article": "cli.articles", "page": "cli.pages", "row": "cli.rows"}
    noun = Message(nouns[report.unit], count=report.read)
    counts = Message("cli.read", count=report.read, noun=noun, skipped=report.skipped.total())
    say(counts, *report.details())


def put_rows(rows: "Rows[Any]", output: Path | None) -> None:
    if output:
        rows.write(output)
    else:
        print_records(rows.records())


def print_records(records: Iterable[Mapping[str, Any]]) -> None:
    from svodka.render.tables import write_json_lines

    write_json_lines(records, sys.stdout.buffer)
    sys.stdout.buffer.flush()


scale_options = together(
    click.option("--cluster", metavar="ADDRESS"),
    click.option("--work-dir", type=click.Path(file_okay=False, path_type=Path)),
)
