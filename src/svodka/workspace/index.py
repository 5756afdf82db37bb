"""Keeping the full-text index."""

import zlib
from collections.abc import Iterable

from svodka.workspace.articles import LISTED
from svodka.workspace.database import Connection, Database, dumps

_AT_ONCE = 2_000
# For texts this short, setting up a full window takes half of the time.
_WINDOW_BITS = 12


def index(database: Database, entries: Iterable[tuple[int, str]]) -> None:
    """Store the words of each article, by its number, in place of any earlier ones."""
    # FTS5 flushes its buffer whenever a rowid is not above the one before.
    ascending = sorted(entries)
    for begin in range(0, len(ascending), _AT_ONCE):
        batch = ascending[begin : begin + _AT_ONCE]
        packed = [
            (number, zlib.compress(words.encode(), 1, _WINDOW_BITS)) for number, words in batch
        ]
        with database.writing() as db:
            unindex(db, [number for number, _ in batch])
            db.executemany("INSERT INTO words (rowid, lemmas) VALUES (?, ?)", batch)
            db.executemany("INSERT INTO indexed_words VALUES (?, ?)", packed)


def unindex(db: Connection, articles: list[int]) -> None:
    chosen, listed = f"FROM indexed_words WHERE article IN {LISTED}", [dumps(articles)]
    entries = db.execute(f"SELECT article, lemmas {chosen} ORDER BY article", listed).fetchall()
    db.executemany(
        "INSERT INTO words (words, rowid, lemmas) VALUES ('delete', ?, ?)",
        [(number, zlib.decompress(packed).decode()) for number, packed in entries],
    )
    db.execute(f"DELETE {chosen}", listed)
