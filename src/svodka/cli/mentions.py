"""The commands `mentions`, `report` and `correct-tone`."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app
from svodka.cli.common import (
    FILE,
    period_options,
    reading_options,
    say_report,
    scale_options,
    show,
    together,
    writes_rows,
)
from svodka.cli.language import say
from svodka.cli.workspace import workspace_option
from svodka.messages import Message
from svodka.readers.arguments import as_argument

_mention_options = together(
    click.option("--objects", type=FILE),
    period_options,
    click.option("--corrections", type=FILE),
    click.option("--outlets", type=FILE),
    click.option("--block", metavar="SOURCE", multiple=True),
    workspace_option,
    click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=as_argument),
    reading_options,
    scale_options,
)


@app.command()
@writes_rows
@click.option("--ads", is_flag=True)
@click.option("--labels", is_flag=True)
@_mention_options
def mentions(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.mentions(inputs or None, **options), output)


@app.command()
@click.option("-o", "--output", type=FILE, multiple=True, required=True)
@click.option("--template", type=FILE)
@click.option("--title")
@click.option("--language", type=click.Choice(["ru", "en"], case_sensitive=False))
@click.option("--releases", type=click.Path(path_type=Path))
@_mention_options
def report(inputs: tuple[str, ...], output: tuple[Path, ...], **options: Any) -> None:
    made = svodka.report(inputs or None, output, **options)
    since, until = made.period
    counts = [f"{one.name} {one.counts.articles:,}" for one in made.objects]
    say_report(made.report)
    say(Message("cli.mentions", since=since, until=until, counts=counts))
    if not made.has_previous:
        say(Message("cli.no_period_before"))
    say(Message("cli.wrote", paths=output))


@app.command("correct-tone")
@click.argument("id_", metavar="ID")
@click.argument("name", metavar="OBJECT")
@click.argument("tone", metavar="negative|neutral|positive|auto")
@workspace_option
def correct_tone(id_: str, name: str, tone: str, workspace: Path | None) -> None:
    given = None if tone.lower() == "auto" else tone
    svodka.correct_tone(id_, name, given, workspace=workspace or ".")
    say(Message("cli.tone_reset") if given is None else Message("cli.tone_set"))
