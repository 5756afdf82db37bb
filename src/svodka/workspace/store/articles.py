"""Stored articles with their earlier versions, their stories and their full-text index."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import orjson

from svodka.codec import decode, encode
from svodka.messages import Message
from svodka.model import Article
from svodka.text import chronological
from svodka.workspace.errors import NotFound
from svodka.workspace.store.batches import in_batches
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    Database,
    column,
    dumps,
    single,
    unused_numbers,
    with_rows,
)

# The `edition` of an article that was never due, and is only searched.
ARCHIVE = 0

# Indexed words are kept in a byte a letter, after this byte. Those that do not fit are kept
# compressed by zlib, as all were before format 4; that takes ten times as long.
_ONE_BYTE, _ONE_BYTE_ENCODING = b"\0", "cp1251"


class Stored(NamedTuple):
    """An article with its row of the table `articles`, which the migrations describe."""

    article: Article
    number: int
    key: str
    story: int
    original: int
    partner: int
    confidence: float
    edition: int | None
    corrects: int | None
    revised: float | None


def select(db: Connection, condition: str, *values: Any) -> Iterator[Stored]:
    """The articles that meet a condition: SQL of our own, with a `?` for each of `values`."""
    rows = db.execute(
        "SELECT id, title, text, url, source, published, extra, other_fields,"
        f" {', '.join(Stored._fields[1:])}"
        f" FROM articles CROSS JOIN texts ON article = number WHERE {condition}",
        values,
    )
    for id_, title, text, url, source, published, extra, others, *rest in rows:
        fields = orjson.loads(others) if others else {}
        fields.update(id=id_, title=title, text=text, url=url, source=source, published=published)
        fields["extra"] = orjson.loads(extra)
        yield Stored(decode(Article, fields), *rest)


def numbered(db: Connection, numbers: Iterable[int]) -> list[Stored]:
    """The articles with these numbers, from the earliest to the latest."""
    return in_time_order(select(db, f"number IN {LISTED}", dumps(list(numbers))))


def in_time_order(rows: Iterable[Stored]) -> list[Stored]:
    stored = list(rows)
    return [stored[at] for at in chronological([row.article for row in stored])]


def text_columns(article: Article) -> tuple[Any, ...]:
    """The article's row of the table `texts`, less its number."""
    fields = encode(article)
    del fields["id"]
    columns = [fields.pop(name) for name in ("title", "url", "source", "published")]
    return (
        *columns,
        dumps(fields.pop("extra")),
        fields.pop("text"),
        dumps(fields) if fields else None,
    )


def write_text(db: Connection, number: int, article: Article) -> None:
    """Store the article's fields, in place of any that the number has."""
    with_rows(db, "REPLACE INTO texts VALUES {}", [(number, *text_columns(article))])


def keep_version(db: Connection, number: int, version: Article) -> None:
    db.execute("INSERT INTO versions VALUES (NULL, ?, ?)", (number, dumps(encode(version))))


def other_versions(db: Connection, number: int) -> list[Article]:
    """The versions that are kept beside an article's current one, in the order of keeping."""
    kept = column(db, "SELECT fields FROM versions WHERE article = ? ORDER BY number", number)
    return [decode(Article, orjson.loads(fields)) for fields in kept]


def with_corrections(db: Connection, row: Stored) -> list[Stored]:
    """The article, then its correction, then that one's, and so on."""
    rows = [row]
    while correction := next(select(db, "corrects = ?", rows[-1].number), None):
        rows.append(correction)
    return rows


def all_versions(db: Connection, id_: str) -> list[Article]:
    """Every version of an article, of what it corrects and of its corrections; the current last."""
    row = next(select(db, "id = ?", id_), None)
    if row is None:
        raise NotFound(Message("workspace.no_article", article=id_))
    while earlier := next(select(db, "number = ?", row.corrects), None):
        row = earlier
    rows = with_corrections(db, row)
    return [version for r in rows for version in (*other_versions(db, r.number), r.article)]


def story_number(db: Connection, story: str | int) -> int:
    """The story that an id, as the user gave it, leads to."""
    text = str(story).strip()
    known = text.isdecimal() and len(text) < 18
    number = follow(db, int(text)) if known else None
    if not single(db, "SELECT 1 FROM articles WHERE story = ?", number):
        raise NotFound(Message("workspace.no_story", story=text))
    assert number is not None
    return number


def follow(db: Connection, story: int) -> int:
    """The number that a story has now, after any merges."""
    while later := single(db, "SELECT merged_into FROM stories WHERE number = ?", story):
        story = later
    return story


def new_stories(db: Connection, count: int) -> range:
    """The numbers of new stories, each of which begins a storyline of its own."""
    numbers = unused_numbers(db, "stories", count)
    with_rows(db, "INSERT INTO stories (number, storyline) VALUES {}", [(n, n) for n in numbers])
    return numbers


def absorb(db: Connection, story: int, into: int) -> None:
    """Merge a story into another, to which its number leads from now on."""
    db.execute("UPDATE articles SET story = ? WHERE story = ?", (into, story))
    db.execute("UPDATE stories SET merged_into = ? WHERE number = ?", (into, story))


def forget_settled_doubts(db: Connection) -> None:
    """Delete the doubts but those between two due articles: only they can be asked."""
    db.execute(
        "DELETE FROM doubts WHERE 2 > (SELECT count(*) FROM articles"
        " WHERE number IN (one, other) AND +edition IS NULL)"
    )


def index(database: Database, entries: Iterable[tuple[int, str]]) -> None:
    """Store the words of each article, by its number, in place of any earlier ones."""
    # FTS5 flushes its buffer whenever a rowid is not above the one before.
    ascending = sorted(entries)
    with database.for_batches() as db:
        for batch in in_batches(ascending):
            packed = [(number, _pack_words(words)) for number, words in batch]
            earlier = indexed_words(db, [number for number, _ in batch])
            with database.batch(db):
                unindex(db, earlier)
                with_rows(db, "INSERT INTO words (rowid, lemmas) VALUES {}", batch)
                with_rows(db, "INSERT INTO indexed_words VALUES {}", packed)


def indexed_words(db: Connection, articles: list[int]) -> dict[int, str]:
    """The words that the index has for the articles with these numbers, by ascending number."""
    chosen = f"SELECT article, lemmas FROM indexed_words WHERE article IN {LISTED} ORDER BY article"
    return {
        number: unpack_words(packed) for number, packed in db.execute(chosen, [dumps(articles)])
    }


def unindex(db: Connection, entries: Mapping[int, str]) -> None:
    """Delete entries of the index, as `indexed_words` gave them."""
    commands = [("delete", *entry) for entry in entries.items()]
    with_rows(db, "INSERT INTO words (words, rowid, lemmas) VALUES {}", commands)
    db.execute(f"DELETE FROM indexed_words WHERE article IN {LISTED}", [dumps(list(entries))])


def _pack_words(words: str) -> bytes:
    try:
        return _ONE_BYTE + words.encode(_ONE_BYTE_ENCODING)
    except UnicodeEncodeError:
        return zlib.compress(words.encode(), 1)


def unpack_words(packed: bytes) -> str:
    if packed.startswith(_ONE_BYTE):
        return packed[1:].decode(_ONE_BYTE_ENCODING)
    return zlib.decompress(packed).decode()
