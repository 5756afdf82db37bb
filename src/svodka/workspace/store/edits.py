"""The analyst's edits. They are stored as a list, to which any number of editors may add."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.workspace.errors import NotFound
from svodka.workspace.store.articles import absorb, follow, new_stories
from svodka.workspace.store.database import LISTED, Connection, column, dumps, single
from svodka.workspace.store.newcomers import divide_newcomers
from svodka.workspace.store.storylines import (
    assign,
    members_of,
    names_storyline,
    number_in,
    storyline_id,
    storyline_number,
    storylines_of,
)
from svodka.workspace.views import Edit, Kind

# The edits that move articles between stories, and those that move stories between storylines.
REGROUPINGS = ("merge", "split")
RELINKINGS = ("merge_storylines", "split_storyline", "link")

_LASTING = (
    "(kind IN ('hide', 'move', 'keep') OR kind = 'split'"
    " AND (json_extract(seen, '$.hidden') OR json_extract(seen, '$.section') IS NOT NULL)"
    " OR kind = 'split_storyline'"
    " AND (json_extract(value, '$.hidden') OR json_extract(value, '$.section') IS NOT NULL))"
)
_IS_DUE = "EXISTS (SELECT 1 FROM articles WHERE story = {} AND edition IS NULL)"


class InForce(NamedTuple):
    """An edit with what the analyst had in view, which is empty for an edit of format 1."""

    edit: Edit
    seen: dict[str, Any]


def next_edition(db: Connection) -> int:
    return int(single(db, "SELECT coalesce(max(number), 0) + 1 FROM editions"))


def record(
    db: Connection, now: float, kind: Kind, story: int, value: Any, storyline: int | None = None
) -> Edit:
    """Store an edit of a story, of its whole `storyline`, or with `story` 0 of that alone."""
    members = storyline and dumps(members_of(db, storyline))
    inserted = db.execute(
        "INSERT INTO edits (time, edition, kind, story, value, storyline, members)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (now, next_edition(db), kind, story, dumps(value), storyline, members),
    )
    return active(db, "number = ?", inserted.lastrowid)[0]


def note_seen(db: Connection, edit: Edit, **seen: Any) -> Edit:
    """Store with an edit what the analyst had in view, and return the edit."""
    db.execute("UPDATE edits SET seen = ? WHERE number = ?", (dumps(seen), edit.number))
    return edit


def active(db: Connection, condition: str = "1", *values: Any) -> list[Edit]:
    """The edits that are not undone, from the first to the last."""
    rows = db.execute(
        "SELECT number, time, edition, kind, story, value, storyline FROM edits"
        f" WHERE NOT undone AND ({condition}) ORDER BY number",
        values,
    )
    return [
        Edit(
            number,
            datetime.fromtimestamp(int(time), UTC),
            edition,
            kind,
            str(story) if story else storyline_id(storyline),
            orjson.loads(value),
            storyline and storyline_id(storyline),
        )
        for number, time, edition, kind, story, value, storyline in rows
    ]


def in_force(db: Connection, *, of_past_editions: bool = False) -> list[InForce]:
    """The edits that shape the next edition, each under the ids that hold now.

    Hiding, moving and keeping last as long as their story or storyline. Other edits end with their
    edition, but what is split off stays hidden or moved if its origin was.
    """
    edition = next_edition(db)
    edits = active(
        db,
        f"edition >= ? OR {_LASTING} AND ({_IS_DUE.format('edits.story')}"
        " OR (SELECT merged_into FROM stories WHERE number = edits.story)"
        " OR EXISTS (SELECT 1 FROM stories s WHERE s.storyline = edits.storyline"
        f"  AND {_IS_DUE.format('s.number')}))",
        0 if of_past_editions else edition,
    )
    merged = set(
        column(
            db,
            f"SELECT CAST(number AS TEXT) FROM stories WHERE number IN {LISTED} AND merged_into",
            dumps([int(edit.story) for edit in edits if not names_storyline(edit.story)]),
        )
    )
    inherited, own, all_seen = [], [], _seen(db, edits)
    for edit in edits:
        # The order of a rubric and the top stories were seen among the news of one edition.
        is_past = edit.edition < edition
        if is_past and edit.kind == "top":
            continue
        seen = {} if is_past and edit.kind != "split" else all_seen[edit.number]
        if edit.kind in ("move", "reorder") and edit.value["beside"]:
            edit.value["beside"] = _current_storyline(db, edit.value["beside"])
        if edit.story not in merged:
            own.append(InForce(edit, seen))
        elif edit.kind != "hide":
            if edit.storyline and members_of(db, number_in(edit.storyline)):
                own.append(InForce(edit, seen))
            else:
                story = str(follow(db, int(edit.story)))
                storyline = edit.storyline and _current_storyline(db, story)
                seen = {} if edit.kind == "split" else seen
                inherited.append(InForce(replace(edit, story=story, storyline=storyline), seen))
    # A merged story's own edits prevail over those of the stories that it took in.
    return inherited + own


def merge(db: Connection, now: float, story: int, others: list[int]) -> Edit:
    """Move the articles of the other stories into `story`."""
    moved = {
        str(other): column(db, "SELECT id FROM articles WHERE story = ?", other) for other in others
    }
    for other in others:
        absorb(db, other, story)
    last = single(db, "SELECT number FROM articles WHERE story ORDER BY number DESC LIMIT 1")
    return note_seen(db, record(db, now, "merge", story, {"articles": moved}), last_article=last)


def split(db: Connection, now: float, story: int, articles: list[str]) -> Edit:
    """Move the articles, with their reprints, into a new story."""
    members = dict(db.execute("SELECT id, original FROM articles WHERE story = ?", (story,)))
    if unknown := [id_ for id_ in articles if id_ not in members]:
        raise UsageError(Message("workspace.not_in_story", story=story, article=unknown[0]))
    named = set(column(db, f"SELECT number FROM articles WHERE id IN {LISTED}", dumps(articles)))
    leaving = [id_ for id_, original in members.items() if original in named or id_ in articles]
    # If the story has nothing but those articles and their reprints, the reprints stay.
    leaving = leaving if len(leaving) < len(members) else list(dict.fromkeys(articles))
    if not 0 < len(leaving) < len(members):
        raise UsageError(Message("workspace.split_all_or_none", story=story))
    (new,) = new_stories(db, 1)
    _reassign(db, leaving, new)
    return record(db, now, "split", new, {"articles": {str(story): leaving}})


def relink(
    db: Connection, now: float, kind: Kind, stories: list[int], storyline: int, **more: Any
) -> Edit:
    """Move stories into a storyline. The stories that they leave behind stay where they are."""
    before = storylines_of(db, stories)
    seen = [story for one in {storyline, *before.values()} for story in members_of(db, one)]
    assign(db, dict.fromkeys(stories, storyline))
    value = {"stories": {str(story): storyline_id(before[story]) for story in stories}, **more}
    edit = record(db, now, kind, stories[0] if kind == "link" else 0, value, storyline)
    db.execute("UPDATE edits SET members = ? WHERE number = ?", (dumps(seen), edit.number))
    return edit


def undo(db: Connection, number: int | None) -> Edit:
    """Take back the edit with this number or, by default, the latest since the last edition."""
    if number is None:
        edits = active(db, "edition = ?", next_edition(db))[-1:]
    else:
        edits = active(db, "number = ?", str(number))
    if not edits and number is None:
        raise NotFound(Message("workspace.nothing_to_undo"))
    if not edits:
        raise NotFound(Message("workspace.no_edit", number=number))
    edit = edits[0]
    db.execute("UPDATE edits SET undone = 1 WHERE number = ?", (edit.number,))
    moved = _with_newcomers(db, edit) if edit.kind == "merge" else origins(edit)
    for origin, articles in moved.items():
        if edit.kind == "merge":
            db.execute("UPDATE stories SET merged_into = NULL WHERE number = ?", (origin,))
        home, story = follow(db, origin), int(edit.story)
        returning = _release(db, edit, articles, origin)
        _reassign(db, returning, home)
        _add_to_merges(db, returning, origin)
        if edit.kind == "split" and story == follow(db, story) != home:
            absorb(db, story, home)
    if edit.kind in RELINKINGS:
        _unlink(db, edit)
    return edit


def rename_sections(db: Connection, names: Mapping[str, str]) -> None:
    """Have the edits that name a section by an old name, a key of `names`, use its new one."""
    from svodka.stages.rubrics.rubric import name_key

    by_key = {name_key(old): new for old, new in names.items()}
    for part in ("value", "seen"):
        named = f"SELECT number, json_extract({part}, '$.section') AS s FROM edits WHERE s NOT NULL"
        db.executemany(
            f"UPDATE edits SET {part} = json_set({part}, '$.section', ?) WHERE number = ?",
            [
                (by_key[name_key(name)], number)
                for number, name in db.execute(named).fetchall()
                if name_key(name) in by_key
            ],
        )


def origins(edit: Edit) -> dict[int, list[str]]:
    """The articles that an edit moved, by the story that they were in."""
    moved = edit.value["articles"] if edit.kind in REGROUPINGS else {}
    return {int(story): articles for story, articles in moved.items()}


def stories_of(edit: Edit) -> list[int]:
    """The stories that an edit names or moves, as they were then; the one that stays put first."""
    if edit.kind in RELINKINGS:
        return list(map(int, edit.value["stories"]))
    if edit.kind == "confirm" and edit.value is not True and "apart" in edit.value:
        return [int(edit.story), int(edit.value["apart"])]
    stories = [] if names_storyline(edit.story) else [int(edit.story), *origins(edit)]
    return stories[::-1] if edit.kind == "split" else stories


def stories_seen(db: Connection, edit: Edit) -> list[int]:
    """The stories that an edit is about, with the others that their storylines had then."""
    members = single(db, "SELECT members FROM edits WHERE number = ?", edit.number)
    return orjson.loads(members) if members else stories_of(edit)


def edited_stories(db: Connection) -> set[int]:
    """The stories that the analyst has edited, alone or with their storyline.

    Updates only add to them and leave them in their storylines; `prune` keeps them.
    """
    stories = column(
        db,
        "SELECT story FROM edits WHERE NOT undone AND story UNION SELECT CAST(key AS INTEGER)"
        " FROM edits, json_each(edits.value, '$.articles') WHERE NOT undone AND kind = 'split'"
        " UNION SELECT CAST(json_extract(value, '$.apart') AS INTEGER) FROM edits"
        " WHERE NOT undone AND kind = 'confirm' AND json_extract(value, '$.apart')"
        " UNION SELECT atom FROM edits, json_each(members) WHERE NOT undone",
    )
    return {follow(db, story) for story in stories}


def _seen(db: Connection, edits: list[Edit]) -> dict[int, dict[str, Any]]:
    numbers = dumps([edit.number for edit in edits])
    rows = db.execute(f"SELECT number, seen FROM edits WHERE number IN {LISTED}", [numbers])
    return {number: orjson.loads(seen or "{}") for number, seen in rows}


def _with_newcomers(db: Connection, merge: Edit) -> dict[int, list[str]]:
    """The articles of the stories that a merge took in, with those that have come for them."""
    story = int(merge.story)
    last = _seen(db, [merge])[merge.number].get("last_article") or single(
        db, "SELECT max(number) FROM articles WHERE arrived < ?", merge.time.timestamp() + 1
    )
    articles = set(column(db, "SELECT id FROM articles WHERE story = ?", story))
    for later in active(db, "number > ? AND kind = 'merge'", merge.number)[::-1]:
        articles.update(origins(later).get(story, ()))
        if later.story == merge.story:
            articles.difference_update(*origins(later).values())
    return divide_newcomers(db, articles, origins(merge), last or 0)


def _release(db: Connection, edit: Edit, articles: list[str], origin: int) -> list[str]:
    """The articles that return to `origin` as an edit is undone: all but those split off later.

    Later edits are rewritten as if the articles had never left, so that they can be undone too.
    """
    returning = set(articles)
    for later in active(db, f"number > ? AND kind IN {REGROUPINGS}", edit.number):
        moved = later.value["articles"]
        common = [id_ for ids in moved.values() for id_ in ids if id_ in returning]
        if not common:
            continue
        moved.update({key: [i for i in ids if i not in returning] for key, ids in moved.items()})
        if later.kind == "split":
            moved.setdefault(str(origin), []).extend(common)
            later.value["articles"] = {key: ids for key, ids in moved.items() if ids}
            returning.difference_update(common)
        _rewrite(db, later)
    return list(returning)


def _add_to_merges(db: Connection, articles: list[str], story: int) -> None:
    """Count articles that return to a story among those that merges have since moved with it."""
    for merge in active(db, "kind = 'merge'"):
        if story in origins(merge):
            merge.value["articles"][str(story)] += articles
            _rewrite(db, merge)
            story = int(merge.story)


def _rewrite(db: Connection, edit: Edit) -> None:
    db.execute("UPDATE edits SET value = ? WHERE number = ?", (dumps(edit.value), edit.number))


def _reassign(db: Connection, articles: list[str], story: int) -> None:
    db.execute(f"UPDATE articles SET story = ? WHERE id IN {LISTED}", (story, dumps(articles)))


def _unlink(db: Connection, edit: Edit) -> None:
    """Put back the stories that an edit moved. One that a later edit has moved on stays there."""
    returning = dict(edit.value["stories"])
    for later in active(db, f"number > ? AND kind IN {RELINKINGS}", edit.number):
        # Undoing the later edit must then lead to where the story was before both.
        for story in returning.keys() & later.value["stories"].keys():
            later.value["stories"][story] = returning.pop(story)
            _rewrite(db, later)
    assign(db, {int(story): number_in(storyline) for story, storyline in returning.items()})


def _current_storyline(db: Connection, id_: str) -> str | None:
    try:
        return storyline_id(storyline_number(db, id_))
    except NotFound:
        return None
