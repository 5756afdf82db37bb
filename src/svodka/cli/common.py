"""The options and the output that commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from svodka.cli.progress import ProgressBars
from svodka.files import check_writable
from svodka.readers.arguments import as_argument
from svodka.workspace.folder import written_zone

if TYPE_CHECKING:
    from svodka.api.rows import Rows

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)


def effort_options(command: Command) -> Command:
    """Add the options `jobs` and `progress`."""
    for option in (
        click.option(
            "--progress/--no-progress",
            default=True,
            callback=lambda context, _, on: context.with_resource(ProgressBars()) if on else None,
            help="Show the progress of long work.",
        ),
        click.option("--jobs", type=click.IntRange(1), help="Cores to use.  [default: all]"),
    ):
        command = option(command)
    return command


def reading_options(command: Command) -> Command:
    """Add the options of `svodka.api.options.Options`; the command takes them as `**options`."""
    command = effort_options(command)
    for option in (
        click.option("--strict", is_flag=True, help="Fail on the first bad row."),
        click.option(
            "--columns",
            metavar="FIELD=NAME,…",
            callback=_parse_columns,
            help="Name a table's columns, as in title=Тема,text=Сообщение.",
        ),
        click.option(
            "--timezone",
            metavar="ZONE",
            callback=_zone_or_that_of_workspace,
            help="For times without a zone, as in Europe/Moscow."
            "  [default: the workspace's, else the machine's]",
        ),
    ):
        command = option(command)
    return command


def reads_input(command: Command) -> Command:
    """Add the argument `inputs` and the reading options."""
    inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=as_argument)
    return inputs(reading_options(command))


def writes_rows(command: Command) -> Command:
    """Add the option `output`, for `show`."""
    return click.option(
        "-o",
        "--output",
        type=FILE,
        callback=_check_table,
        help="Write a .jsonl, .csv, .xlsx or .parquet file in place of printing.",
    )(command)


def show(rows: "Rows[Any]", output: Path | None = None) -> None:
    """Print the rows as JSON Lines or write them to a file, then give the account of the run."""
    if output:
        rows.write(output)
    else:
        from svodka.render.tables import write_json_lines

        write_json_lines(rows.records(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    click.echo(rows.report, err=True)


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
            raise click.BadParameter(f"{pair!r} is not of the form FIELD=NAME")
        columns[field.strip()] = name.strip()
    return columns
