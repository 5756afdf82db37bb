"""The commands that keep a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import svodka
from svodka.cli.app import app
from svodka.cli.common import (
    effort_options,
    period_options,
    print_records,
    put_rows,
    reads_input,
    say_report,
    writes_rows,
)
from svodka.cli.language import say, worded
from svodka.messages import Message
from svodka.workspace.folder import SETTINGS, is_workspace

if TYPE_CHECKING:
    from svodka.results import Rows
    from svodka.workspace.views import Update

# Eager, since the default of --timezone depends on it.
workspace_option = click.option(
    "--workspace", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", is_eager=True
)


def opened(workspace: Path | None) -> "svodka.Workspace":
    return svodka.Workspace(workspace or ".")


def list_rows(rows: "Rows[Any]", output: Path | None = None) -> None:
    """Like `show`, for rows that were not read from an input."""
    put_rows(rows, output)
    for warning in rows.report.warnings:
        say(Message("common.warning", text=warning))


@app.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--title")
@click.option("--timezone", metavar="ZONE")
@workspace_option
def init(folder: Path | None, workspace: Path | None, **options: Any) -> None:
    folder = folder or workspace or Path()
    existed = is_workspace(folder)
    made = svodka.init(folder, **options).folder
    if existed:
        say(Message("cli.workspace_exists", folder=made, file=SETTINGS))
    else:
        say(Message("cli.made_workspace", folder=made))


@app.command()
@click.option("--archive", is_flag=True)
@workspace_option
@reads_input
def add(inputs: tuple[str, ...], workspace: Path | None, **options: Any) -> None:
    _summarise(opened(workspace).add(inputs, **options))


@app.command()
@click.argument("source")
@workspace_option
def remove(source: str, workspace: Path | None) -> None:
    opened(workspace).remove(source)
    say(Message("cli.removed"))


@app.command()
@workspace_option
@writes_rows
def sources(workspace: Path | None, output: Path | None) -> None:
    list_rows(opened(workspace).sources(), output)


@app.command()
@workspace_option
@effort_options
def update(workspace: Path | None, **effort: Any) -> None:
    found = opened(workspace)
    _summarise(found.update(**effort))
    if {source.status for source in found.sources()} == {"failing"}:
        raise svodka.InputError(Message("collect.all_down"))


@app.command()
@click.argument("query", nargs=-1, required=True)
@period_options
@click.option("--limit", type=click.IntRange(0))
@workspace_option
@writes_rows
def search(
    query: tuple[str, ...], workspace: Path | None, output: Path | None, **choices: Any
) -> None:
    hits = opened(workspace).search(" ".join(query), **choices)
    list_rows(hits, output)
    say(Message("cli.found", count=len(hits)))


@app.command()
@period_options
@click.option("--labels", is_flag=True)
@click.option("--versions", is_flag=True)
@workspace_option
@writes_rows
def export(workspace: Path | None, output: Path | None, **choices: Any) -> None:
    from svodka.run_report import Report
    from svodka.workspace.methods.archive import records_of

    if output:
        report = opened(workspace).export_to(output, **choices)
    else:
        print_records(records_of(opened(workspace).export(**choices), report := Report()))
    say_report(report)


@app.command()
@click.argument("folder", type=click.Path(path_type=Path))
@workspace_option
def backup(folder: Path, workspace: Path | None) -> None:
    opened(workspace).backup(folder)
    say(Message("cli.copied", folder=folder))


@app.command()
@click.option("--before", metavar="WHEN", required=True)
@click.option("--editions", is_flag=True)
@workspace_option
@effort_options
def prune(workspace: Path | None, **choices: Any) -> None:
    say(Message("cli.deleted", count=opened(workspace).prune(**choices)))


@app.command()
@workspace_option
@writes_rows
def editions(workspace: Path | None, output: Path | None) -> None:
    list_rows(opened(workspace).editions(), output)


@app.command()
@click.argument("edition", required=False)
@click.option("--again", is_flag=True)
@workspace_option
def send(edition: str | None, again: bool, workspace: Path | None) -> None:
    sent = opened(workspace).send(edition, again=again)
    list_rows(sent)
    say(Message("cli.sent", count=len(sent)))


def _summarise(update: "Update") -> None:
    counts = [Message("cli.new_articles", count=update.new)]
    if update.archived:
        counts[0] = Message("cli.partly_archived", new=counts[0], count=update.archived)
    if update.revised:
        counts.append(Message("cli.revised", count=update.revised))
    if update.sources_added:
        counts.append(Message("cli.new_sources", count=update.sources_added))
    if update.alerts:
        counts.append(Message("cli.alerts", count=update.alerts))
    say_report(update.report)
    say("; ".join(map(worded, counts)) + ".")
