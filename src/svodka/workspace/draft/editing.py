"""Checking the analyst's edits and recording them."""

from collections.abc import Callable, Sequence
from typing import Any

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.render.sanitise import printable
from svodka.workers import Workers
from svodka.workspace.context import Context
from svodka.workspace.draft.outline import Outline
from svodka.workspace.store import edits
from svodka.workspace.store.articles import story_number
from svodka.workspace.store.database import Connection, note_change, single
from svodka.workspace.store.storylines import (
    mark_unlinked,
    members_of,
    names_storyline,
    new_storylines,
    storyline_id,
    storyline_number,
    storyline_of,
)
from svodka.workspace.views import Edit, Kind

StoryId = str | int

LONGEST_TITLE = 1_000
LONGEST_ANNOTATION = 20_000
_REGROUPING = edits.REGROUPINGS + edits.RELINKINGS


def record(context: Context, kind: Kind, story: StoryId, value: Any) -> Edit:
    with context.database.writing() as db:
        return edits.record(db, context.now(), kind, story_number(db, story), value)


def record_either(context: Context, kind: Kind, id_: StoryId, value: Any) -> Edit:
    """Record an edit of a story or, if `id_` is a storyline's, of that."""
    with context.database.writing() as db:
        return _record_either(db, context, kind, id_, value)


def _record_either(db: Connection, context: Context, kind: Kind, id_: StoryId, value: Any) -> Edit:
    if names_storyline(id_):
        return edits.record(db, context.now(), kind, 0, value, storyline_number(db, id_))
    return edits.record(db, context.now(), kind, story_number(db, id_), value)


def pin(context: Context, id_: StoryId, pinned: bool) -> Edit:
    with context.database.reading() as db:
        layout = context.layout(db)
    with context.database.writing() as db:
        edit = _record_either(db, context, "pin", id_, pinned)
        return edits.note_seen(db, edit, **layout.seen_when_pinning(edit.story))


def place_in_top(context: Context, id_: StoryId, place: int | None) -> Edit:
    if place is not None and place < 1:
        raise UsageError(Message("workspace.bad_place", place=place))
    context.refresh_if_free(Workers())
    with context.database.writing() as db:
        seen = context.layout(db).seen_when_changing_top()
        return edits.note_seen(db, _record_place(db, context, "top", id_, place), **seen)


def confirm(context: Context, story: StoryId, apart: StoryId | None, article: str | None) -> Edit:
    with context.database.writing() as db:
        number, value = story_number(db, story), {}
        if apart is not None:
            value["apart"] = str(story_number(db, apart))
            if value["apart"] == str(number):
                raise UsageError(Message("workspace.already_merged", story=number))
        if article is not None:
            if single(db, "SELECT story FROM articles WHERE id = ?", article) != number:
                raise UsageError(Message("workspace.not_in_story", story=number, article=article))
            value["article"] = article
        return edits.record(db, context.now(), "confirm", number, value or True)


def annotation(text: str) -> str | None:
    """A typed annotation with an empty line between its paragraphs; None if it is only spaces."""
    _check_length(text, LONGEST_ANNOTATION)
    lines = (one_line(line, LONGEST_ANNOTATION) for line in text.splitlines())
    return "\n\n".join(filter(None, lines)) or None


def one_line(text: str, limit: int) -> str:
    """A text that the analyst typed, as one line of printable characters."""
    _check_length(text, limit)
    return " ".join(printable(" ".join(text.split())).split())


def _check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise UsageError(Message("workspace.text_too_long", length=len(text), limit=limit))


def move(context: Context, story: StoryId, rubric: str) -> Edit:
    from svodka.workspace.draft.pages import find_section

    context.refresh_if_free(Workers())
    with context.database.writing() as db:
        section = find_section(context.layout(db), rubric).name
        value = {"section": section, "beside": None, "after": False}
        return _record_place(db, context, "move", story, value)


def reorder(
    context: Context, story: StoryId, before: StoryId | None, after: StoryId | None
) -> Edit:
    neighbour = after if before is None else before
    if neighbour is None or (before is not None and after is not None):
        raise UsageError(Message("workspace.before_or_after"))
    context.refresh_if_free(Workers())
    with context.database.writing() as db:
        layout = context.layout(db)
        one, beside = (storyline_id(storyline_number(db, given)) for given in (story, neighbour))
        if one == beside or not (layout.has_storyline(one) and layout.has_storyline(beside)):
            raise UsageError(Message("workspace.reorder_needs_two"))
        home = layout.home(beside)
        value = {"section": home.name, "beside": beside, "after": after is not None}
        kind: Kind = "reorder" if layout.home(one) is home else "move"
        seen = layout.seen_when_placing(one, beside, after is not None)
        return edits.note_seen(db, _record_place(db, context, kind, story, value), **seen)


def _record_place(db: Connection, context: Context, kind: Kind, id_: StoryId, value: Any) -> Edit:
    """Record a place for a storyline, which may be named by one of its stories."""
    story = 0 if names_storyline(id_) else story_number(db, id_)
    return edits.record(db, context.now(), kind, story, value, storyline_number(db, id_))


def merge(context: Context, stories: Sequence[StoryId]) -> Edit:
    def change(db: Connection) -> Edit:
        numbers = dict.fromkeys(story_number(db, story) for story in stories)
        # A story in view must not vanish into a hidden one.
        hidden = context.layout(db).hidden
        target, *others = sorted(numbers, key=lambda number: str(number) in hidden)
        if not others:
            raise UsageError(Message("workspace.merge_needs_two"))
        return edits.merge(db, context.now(), target, others)

    return _regroup(context, change)


def split(context: Context, story: StoryId, ids: list[str]) -> Edit:
    def change(db: Connection) -> Edit:
        number = story_number(db, story)
        seen = context.layout(db).seen_when_splitting(str(number))
        return edits.note_seen(db, edits.split(db, context.now(), number, ids), **seen)

    return _regroup(context, change)


def merge_storylines(context: Context, storylines: Sequence[StoryId]) -> Edit:
    def change(db: Connection) -> Edit:
        numbers = dict.fromkeys(storyline_number(db, given) for given in storylines)
        layout = context.layout(db)
        hidden = {id_ for id_, block in layout.blocks.items() if layout.hidden >= block.keys()}
        target, *others = sorted(numbers, key=lambda number: storyline_id(number) in hidden)
        if not others:
            raise UsageError(Message("workspace.merge_needs_two_storylines"))
        stories = [story for other in others for story in members_of(db, other)]
        return edits.relink(db, context.now(), "merge_storylines", stories, target)

    return _regroup(context, change)


def split_storyline(context: Context, storyline: StoryId, stories: Sequence[StoryId]) -> Edit:
    def change(db: Connection) -> Edit:
        number = storyline_number(db, storyline)
        origin, members = storyline_id(number), members_of(db, number)
        leaving = list(dict.fromkeys(story_number(db, story) for story in stories))
        if unknown := [story for story in leaving if story not in members]:
            raise UsageError(
                Message("workspace.not_in_storyline", storyline=origin, story=unknown[0])
            )
        if not 0 < len(leaving) < len(members):
            raise UsageError(Message("workspace.split_storyline_all_or_none", storyline=origin))
        hidden, section = False, None
        for edit in edits.active(db, "storyline = ?", number):
            if edit.kind == "hide":
                hidden = edit.value
            elif edit.kind in ("move", "split_storyline"):
                hidden, section = edit.value.get("hidden", hidden), edit.value["section"]
        (new,) = new_storylines(db, leaving[:1])
        taken_over = {"hidden": hidden, "section": section, "beside": origin}
        return edits.relink(db, context.now(), "split_storyline", leaving, new, **taken_over)

    return _regroup(context, change)


def link(context: Context, story: StoryId, storyline: StoryId) -> Edit:
    def change(db: Connection) -> Edit:
        number, target = story_number(db, story), storyline_number(db, storyline)
        if storyline_of(db, number) == target:
            raise UsageError(
                Message("workspace.already_linked", story=number, storyline=storyline_id(target))
            )
        return edits.relink(db, context.now(), "link", [number], target)

    return _regroup(context, change)


def undo(context: Context, number: int | None) -> Edit:
    def change(db: Connection) -> Edit:
        edit, outline = edits.undo(db, number), Outline.load(db)
        if edit.kind in _REGROUPING and (outline is None or edit.number <= outline.last_edit):
            # Later stories were linked, and the draft was composed, with the edit in force.
            mark_unlinked(db, edits.stories_of(edit))
            note_change(db)
        return edit

    return _regroup(context, change)


def _regroup(context: Context, change: Callable[[Connection], Edit]) -> Edit:
    """Make an edit and, in the same transaction, patch the storylines that it changes."""
    from svodka.workspace.draft.patching import change_and_patch

    return change_and_patch(context.database, context.settings(), lambda db: [change(db)])[0]
