"""Stored storylines: their ids, their stories, and what editions have said of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import orjson

from svodka.messages import Message
from svodka.model import Digest, Recap
from svodka.workspace.errors import NotFound
from svodka.workspace.store.articles import follow, story_number
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    column,
    dumps,
    lookup,
    single,
    unused_numbers,
    with_rows,
)

if TYPE_CHECKING:
    from svodka.compose.grouping import Link

# Stories and storylines are both numbered, so a storyline's id has a letter before its number.
_PREFIX = "L"
_HAS_ARTICLES = "EXISTS (SELECT 1 FROM articles WHERE story = stories.number)"


def storyline_id(number: int) -> str:
    return f"{_PREFIX}{number}"


def number_in(id_: str) -> int:
    """The number in the id of a storyline or a story."""
    return int(id_.removeprefix(_PREFIX))


def names_storyline(id_: str | int) -> bool:
    return str(id_).strip().upper().startswith(_PREFIX)


def storyline_number(db: Connection, given: str | int) -> int:
    """The storyline that an id leads to, as the user gave it: its own, or one of its stories'."""
    if not names_storyline(given):
        return storyline_of(db, story_number(db, given))
    digits = str(given).strip()[len(_PREFIX) :]
    if digits.isdecimal() and len(digits) < 18:
        if members_of(db, int(digits)):
            return int(digits)
        ended = "SELECT max(number) FROM stories WHERE storyline = ? AND merged_into"
        story = follow(db, single(db, ended, int(digits)) or int(digits))
        if single(db, "SELECT 1 FROM articles WHERE story = ?", story):
            return storyline_of(db, story)
    raise NotFound(Message("workspace.no_storyline", storyline=str(given).strip()))


def storyline_of(db: Connection, story: int) -> int:
    return int(single(db, "SELECT storyline FROM stories WHERE number = ?", story))


def storylines_of(db: Connection, stories: Iterable[int]) -> dict[int, int]:
    return lookup(db, "storyline", "stories", stories)


def members_of(db: Connection, storyline: int) -> list[int]:
    """The stories of a storyline, in the order in which they began."""
    return column(
        db,
        f"SELECT number FROM stories WHERE storyline = ? AND {_HAS_ARTICLES} ORDER BY number",
        storyline,
    )


def new_storylines(db: Connection, stories: Sequence[int]) -> range:
    """Numbers for the storylines that these stories are about to begin, one each."""
    numbers = unused_numbers(db, "stories", len(stories))
    rows = list(zip(numbers, numbers, stories, strict=True))
    with_rows(db, "INSERT INTO stories (number, storyline, merged_into) VALUES {}", rows)
    return numbers


def assign(db: Connection, storylines: Mapping[int, int]) -> None:
    """Put stories into storylines. The id of one that is left empty leads after its first story."""
    before = storylines_of(db, storylines)
    moving = "UPDATE stories SET storyline = column2 FROM (VALUES {}) WHERE number = column1"
    with_rows(db, moving, list(storylines.items()))
    first_to_leave = {before[story]: story for story in sorted(storylines, reverse=True)}
    with_rows(
        db,
        "INSERT INTO stories (storyline, merged_into) SELECT * FROM (VALUES {}) WHERE NOT EXISTS"
        f" (SELECT 1 FROM stories WHERE storyline = column1 AND {_HAS_ARTICLES})",
        [(storyline, story) for storyline, story in first_to_leave.items() if story != storyline],
    )


def mark_unlinked(db: Connection, stories: Iterable[int]) -> None:
    """Have these stories, and those near them in time, linked again."""
    with_rows(db, "INSERT OR IGNORE INTO unlinked VALUES {}", [(story,) for story in stories])


def links_of(db: Connection, stories: Iterable[int]) -> "dict[int, Link]":
    """Why the stories are in their storylines. A link that an edit has cut is left out."""
    from svodka.compose.grouping import Link

    rows = db.execute(
        "SELECT one.number, other.number, one.linked_by FROM stories one"
        " CROSS JOIN stories other ON other.number = one.linked_to"
        f" WHERE one.number IN {LISTED} AND other.storyline = one.storyline"
        " AND other.merged_into IS NULL",
        [dumps(list(stories))],
    )
    return {story: Link(str(other), tuple(orjson.loads(words))) for story, other, words in rows}


def record_headlines(db: Connection, edition: int, digest: Digest) -> None:
    """Store the headlines that an edition shows, for the recaps of later ones."""
    leads = {storyline.lead.id for storyline in digest.storylines}
    db.executemany(
        "REPLACE INTO headlines SELECT number, ?, ?, ?, ? FROM articles WHERE id = ?",
        [
            (edition, story.importance, story.title, dumps(best.notices), best.article.id)
            for story in digest.stories
            if story.shown and (story.id in leads or not story.repeats)
            for best in story.coverage[:1]
        ],
    )


def recaps_of(db: Connection, storylines: Iterable[int]) -> dict[int, Recap]:
    """For each storyline that editions have shown, the leading headline in the last of them."""
    rows = db.execute(
        "SELECT storyline, h.edition, title, notices FROM stories"
        " CROSS JOIN articles ON story = stories.number"
        " CROSS JOIN headlines h ON article = articles.number"
        f" WHERE storyline IN {LISTED} AND shown = 1 ORDER BY h.edition, importance",
        [dumps(list(storylines))],
    )
    return {
        storyline: Recap(edition, title, tuple(orjson.loads(notices)))
        for storyline, edition, title, notices in rows
    }
