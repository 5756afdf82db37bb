"""The commands `digest` and `repeats`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import svodka
from svodka.cli.app import app
from svodka.cli.common import (
    FILE,
    period_options,
    reading_options,
    reads_input,
    say_report,
    scale_options,
    show,
    together,
    writes_rows,
)
from svodka.cli.language import say, worded
from svodka.cli.stages import story_options, storyline_option
from svodka.cli.workspace import workspace_option
from svodka.messages import Message
from svodka.readers.arguments import as_argument

if TYPE_CHECKING:
    from svodka.pipeline.documents import Document

_REASONS = {
    "period": "cli.period",
    "query": "cli.query",
    "blocked": "cli.blocked",
    "no_rubric": "cli.no_rubric",
    "nothing_new": "cli.nothing_new",
    "hidden": "cli.hidden",
}


def _top(context: click.Context, _: click.Parameter, value: str | None) -> int | str | None:
    if value is None or value.lower() == "all":
        return value and "all"
    if not value.isdecimal():
        raise click.BadParameter(worded(Message("cli.bad_top", value=value)))
    return int(value)


def _one_of(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


# The options of `svodka.pipeline.digest_options.Choices`.
digest_options = together(
    click.option("--title"),
    click.option("--rubrics", metavar="FILE|auto"),
    click.option("--examples", type=click.Path(path_type=Path)),
    click.option("--objects", type=FILE),
    click.option("--query"),
    period_options,
    click.option("--top", metavar="N|all", callback=_top),
    click.option("--detail", type=_one_of("headlines", "brief", "full")),
    click.option("--order", type=_one_of("theme", "importance", "time")),
    click.option("--junk", is_flag=True, default=None),
    story_options,
    storyline_option,
    click.option("--language", type=_one_of("ru", "en")),
    click.option("--outlets", type=FILE),
    click.option("--block", metavar="SOURCE", multiple=True),
)


@app.command()
@click.option("-o", "--output", type=FILE, multiple=True)
@click.option("--template", type=FILE)
@click.option("--story-column", metavar="COLUMN")
@digest_options
@workspace_option
@click.option("--publish", is_flag=True)
@click.option("--send", is_flag=True)
@click.option("--edition", metavar="N|last")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=as_argument)
@reading_options
@scale_options
def digest(inputs: tuple[str, ...], output: tuple[Path, ...], **options: Any) -> None:
    if not (output or options["publish"] or options["send"]):
        raise click.MissingParameter(param_hint=["-o", "--output"], param_type="option")
    _summarise(svodka.digest(inputs or None, output, **options), output, options["send"])


@app.command()
@click.option("--min-words", type=click.IntRange(1), default=6, show_default=True)
@reads_input
@writes_rows
def repeats(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.repeats(inputs, **options), output)


def _summarise(document: "Document", outputs: tuple[Path, ...], sent: bool) -> None:
    from svodka.render.digest_json import count_digest

    say_report(document.report)
    for reason, count in document.left_out.items():
        say(Message("cli.left_out", reason=Message(_REASONS[reason]), count=count))
    counts = count_digest(document)
    storylines, shown = counts["storylines"], counts["shown_storylines"]
    cut = Message("cli.shown", count=shown) if shown < storylines else ""
    done = [Message("cli.stories", stories=counts["stories"], storylines=storylines, cut=cut)]
    if outputs:
        done.append(Message("cli.wrote", paths=outputs))
    if document.edition:
        done.append(Message("cli.sent_edition" if sent else "cli.edition", number=document.edition))
    say(" ".join(map(worded, done)))
