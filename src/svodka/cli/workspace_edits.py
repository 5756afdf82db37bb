"""The commands that show a workspace's draft and edit it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import svodka
from svodka.cli.app import app
from svodka.cli.common import effort_options, writes_rows
from svodka.cli.language import say
from svodka.cli.workspace import list_rows, opened, workspace_option
from svodka.messages import Message

if TYPE_CHECKING:
    from svodka.workspace.views import Edit

story_argument = click.argument("story")
off_option = click.option("--off", is_flag=True)


@app.command()
@click.option("--section", metavar="RUBRIC")
@click.option(
    "--view",
    type=click.Choice(["shown", "rest", "hidden", "all"], case_sensitive=False),
    default="shown",
    show_default=True,
)
@click.option("--story", metavar="ID")
@click.option("--doubts", is_flag=True)
@workspace_option
@effort_options
@writes_rows
def draft(
    workspace: Path | None, output: Path | None, story: str | None, doubts: bool, **choices: Any
) -> None:
    opened_workspace = opened(workspace)
    if story:
        list_rows(svodka.Rows(opened_workspace.story(story).members), output)
        return
    page = opened_workspace.draft(**choices)
    list_rows(opened_workspace.doubts() if doubts else svodka.Rows(page.stories), output)
    if page.stale:
        say(Message("cli.stale_draft"))


@app.group()
def edit() -> None:
    pass


@edit.command()
@story_argument
@off_option
@workspace_option
def hide(story: str, off: bool, workspace: Path | None) -> None:
    _print_edit(opened(workspace).hide(story, not off))


@edit.command()
@story_argument
@off_option
@workspace_option
def pin(story: str, off: bool, workspace: Path | None) -> None:
    _print_edit(opened(workspace).pin(story, not off))


@edit.command()
@story_argument
@click.argument("place", type=click.IntRange(1), default=1)
@off_option
@workspace_option
def top(story: str, place: int, off: bool, workspace: Path | None) -> None:
    _print_edit(opened(workspace).top(story, None if off else place))


@edit.command()
@story_argument
@click.argument("title", required=False)
@workspace_option
def retitle(story: str, title: str | None, workspace: Path | None) -> None:
    _print_edit(opened(workspace).retitle(story, title))


@edit.command()
@story_argument
@click.argument("text", required=False)
@workspace_option
def annotate(story: str, text: str | None, workspace: Path | None) -> None:
    _print_edit(opened(workspace).annotate(story, text))


@edit.command()
@story_argument
@click.argument("rubric")
@workspace_option
def move(story: str, rubric: str, workspace: Path | None) -> None:
    _print_edit(opened(workspace).move(story, rubric))


@edit.command()
@story_argument
@click.option("--before", metavar="STORY")
@click.option("--after", metavar="STORY")
@workspace_option
def reorder(story: str, workspace: Path | None, **place: str | None) -> None:
    _print_edit(opened(workspace).reorder(story, **place))


@edit.command()
@story_argument
@click.argument("others", nargs=-1, required=True)
@workspace_option
def merge(story: str, others: tuple[str, ...], workspace: Path | None) -> None:
    _print_edit(opened(workspace).merge(story, *others))


@edit.command()
@story_argument
@click.argument("articles", nargs=-1, required=True)
@workspace_option
def split(story: str, articles: tuple[str, ...], workspace: Path | None) -> None:
    _print_edit(opened(workspace).split(story, articles))


@edit.command("merge-storylines")
@click.argument("storyline")
@click.argument("others", nargs=-1, required=True)
@workspace_option
def merge_storylines(storyline: str, others: tuple[str, ...], workspace: Path | None) -> None:
    _print_edit(opened(workspace).merge_storylines(storyline, *others))


@edit.command("split-storyline")
@click.argument("storyline")
@click.argument("stories", nargs=-1, required=True)
@workspace_option
def split_storyline(storyline: str, stories: tuple[str, ...], workspace: Path | None) -> None:
    _print_edit(opened(workspace).split_storyline(storyline, stories))


@edit.command()
@story_argument
@click.argument("storyline")
@workspace_option
def link(story: str, storyline: str, workspace: Path | None) -> None:
    _print_edit(opened(workspace).link(story, storyline))


@edit.command()
@story_argument
@off_option
@workspace_option
def keep(story: str, off: bool, workspace: Path | None) -> None:
    _print_edit(opened(workspace).keep(story, not off))


@edit.command()
@story_argument
@workspace_option
def confirm(story: str, workspace: Path | None) -> None:
    _print_edit(opened(workspace).confirm(story))


@edit.command()
@click.argument("number", type=click.IntRange(1), required=False)
@workspace_option
def undo(number: int | None, workspace: Path | None) -> None:
    _print_edit(opened(workspace).undo(number), "cli.undone")


@edit.command("list")
@click.option("--past", is_flag=True)
@workspace_option
@writes_rows
def list_edits(past: bool, workspace: Path | None, output: Path | None) -> None:
    list_rows(opened(workspace).edits(past=past), output)


def _print_edit(made: "Edit", code: str = "cli.edit") -> None:
    kind = f"{made.kind} off" if made.value in (False, None) else made.kind
    target = Message(
        "cli.storyline" if made.story == made.storyline else "cli.story", id=made.story
    )
    say(Message(code, number=made.number, kind=kind, target=target))
