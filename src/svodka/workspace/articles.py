"""Stored articles, and the stories that they are in."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from svodka.model import Article
from svodka.text import chronological
from svodka.workspace.database import Connection, dumps, single
from svodka.workspace.errors import NotFound

# For a condition with a list, given as `dumps(values)`.
LISTED = "(SELECT value FROM json_each(?))"


class Stored(NamedTuple):
    article: Article
    number: int
    story: int
    original: int
    partner: int
    confidence: float
    edition: int | None
    told: bool


def select(db: Connection, condition: str, *values: Any) -> Iterator[Stored]:
    """`condition` is SQL of our own, with a `?` for each of `values`."""
    rows = db.execute(
        "SELECT id, title, text, url, source, published, extra,"
        " number, story, original, partner, confidence, edition, told"
        f" FROM articles CROSS JOIN texts ON article = number WHERE {condition}",
        values,
    )
    for id_, title, text, url, source, published, extra, *rest in rows:
        moment = published and datetime.fromisoformat(published)
        yield Stored(Article(id_, title, text, url, source, moment, orjson.loads(extra)), *rest)


def numbered(db: Connection, numbers: Iterable[int]) -> list[Stored]:
    """The articles with these numbers, from the earliest to the latest."""
    return in_time_order(select(db, f"number IN {LISTED}", dumps(list(numbers))))


def in_time_order(rows: Iterable[Stored]) -> list[Stored]:
    stored = list(rows)
    return [stored[at] for at in chronological([row.article for row in stored])]


def write_text(db: Connection, number: int, article: Article) -> None:
    a = article
    db.execute(
        "REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            number,
            a.title,
            a.url,
            a.source,
            a.published and a.published.isoformat(),
            dumps(dict(a.extra)),
            a.text,
        ),
    )


def story_number(db: Connection, story: str | int) -> int:
    """The story that an id, as the user gave it, leads to."""
    text = str(story).strip()
    known = text.isdecimal() and len(text) < 18
    number = follow(db, int(text)) if known else None
    if not single(db, "SELECT 1 FROM articles WHERE story = ?", number):
        raise NotFound(f"there is no story {text!r}; `svodka draft` lists the stories' ids")
    assert number is not None
    return number


def follow(db: Connection, story: int) -> int:
    """What a story has become through merges."""
    while later := single(db, "SELECT merged_into FROM stories WHERE number = ?", story):
        story = later
    return story


def new_story(db: Connection) -> int:
    return int(db.execute("INSERT INTO stories DEFAULT VALUES").lastrowid or 0)


def absorb(db: Connection, story: int, into: int) -> None:
    db.execute("UPDATE articles SET story = ? WHERE story = ?", (into, story))
    db.execute("UPDATE stories SET merged_into = ? WHERE number = ?", (into, story))


def forget_settled_doubts(db: Connection) -> None:
    """Only a doubt between two articles that are due can be put to the analyst."""
    db.execute(
        "DELETE FROM doubts WHERE 2 > (SELECT count(*) FROM articles"
        " WHERE number IN (one, other) AND +edition IS NULL)"
    )
