"""Storing articles: each once, however often it is found or edited."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from svodka.collect import Found, link_key
from svodka.collect.identity import numbered_marks, short_hash
from svodka.model import Article
from svodka.readers.entries import Entry, names_a_page
from svodka.readers.identity import content_id
from svodka.workers import Workers
from svodka.workspace.articles import LISTED, select, write_text
from svodka.workspace.database import (
    Connection,
    Database,
    column,
    dumps,
    note_change,
    recall,
    remember,
    single,
)
from svodka.workspace.outline import Outline

ARCHIVE = 0
DAY = 86_400

# Few enough that an edit never waits long for the transaction.
_BATCH = 2_000
_YEAR = 365 * DAY
# Earlier dates are placeholders.
_EARLIEST = 5 * _YEAR


@dataclass
class Intake:
    """Stores what one command has found, and counts it."""

    database: Database
    now: float
    counts: Counter[str] = field(default_factory=Counter)
    # The date of the newest article has moved on by more than a month.
    _leapt: bool = False

    def date_of(self, article: Article) -> float | None:
        moment = article.published.timestamp() if article.published else 0
        return moment if _EARLIEST < moment < self.now + DAY else None

    def store_given(self, articles: Sequence[Article], archive: bool, workers: Workers) -> None:
        """The user chose these, so they are due whatever their age."""
        for batch in _identified(articles, workers):
            with self.database.writing() as db:
                self.store(db, batch, None if archive else 0, collected=False)

    def store(
        self, db: Connection, finds: Sequence[Found], since: float | None, *, collected: bool
    ) -> None:
        """A new article is due if it is undated or no older than `since`; with None, none is."""
        newest = before = recall(db, "newest", 0)
        for found in finds:
            date = self.date_of(found.article)
            newest = max(newest, date or 0)
            candidates = column(
                db,
                "SELECT key FROM articles WHERE key = ? OR number IN"
                f" (SELECT article FROM marks WHERE mark IN {LISTED})",
                found.key,
                dumps(list(found.marks)),
            )
            if key := found.earlier_key(candidates):
                number = self._revise(db, key, found)
            else:
                due = since is not None and (date or since) >= since
                number = self._insert(db, found, due and not _was_pruned(db, found.key), collected)
            marks = [(mark, number) for mark in found.marks]
            db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", marks)
        remember(db, "newest", newest)
        self._leapt |= 0 < before < newest - 30 * DAY

    def archive_the_ancient(self) -> int:
        """A dead feed's entries pass for news only until the workspace learns of later days."""
        if not self._leapt:
            return 0
        with self.database.writing() as db:
            count = db.execute(
                "UPDATE articles INDEXED BY articles_due SET edition = ?"
                " WHERE edition IS NULL AND collected AND time < min(arrived, ?) - ?",
                (ARCHIVE, recall(db, "newest", 0), _YEAR),
            ).rowcount
            if count:
                Outline.discard(db)
                note_change(db)
        return count

    def _insert(self, db: Connection, found: Found, due: bool, collected: bool) -> int:
        # SQLite's JSON functions, through which lists of ids go, end a string at a NUL.
        stem = found.article.id.replace("\0", "\ufffd") or content_id(found.article)
        ids = (stem if n == 1 else f"{stem}#{n}" for n in count(1))
        id_ = next(i for i in ids if not single(db, "SELECT 1 FROM articles WHERE id = ?", i))
        time = self.date_of(found.article) or self.now
        inserted = db.execute(
            "INSERT INTO articles (id, key, arrived, collected, time, edition)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (id_, found.key, self.now, collected, time, None if due else ARCHIVE),
        )
        number = int(inserted.lastrowid or 0)
        write_text(db, number, found.article)
        self.counts.update(new=1, archived=int(not due))
        return number

    def _revise(self, db: Connection, key: str, found: Found) -> int:
        stored = next(select(db, "key = ?", key))
        revised = found.revise(stored.article)
        # A column's dates come back from JSON as text, so the two are compared as JSON.
        if dumps(replace(revised, extra=dict(revised.extra))) != dumps(stored.article):
            write_text(db, stored.number, revised)
            db.execute(
                "UPDATE articles SET key = ?, grouped = 0, time = coalesce(?, time)"
                " WHERE number = ?",
                (found.key, self.date_of(revised), stored.number),
            )
            self.counts["revised"] += 1
        return stored.number


def is_stored(db: Connection, key: str) -> bool:
    return bool(single(db, "SELECT 1 FROM articles WHERE key = ?", key)) or _was_pruned(db, key)


def key_hash(key: str) -> int:
    return int(short_hash(key), 16)


def _was_pruned(db: Connection, key: str) -> bool:
    return bool(single(db, "SELECT 1 FROM pruned WHERE hash = ?", key_hash(key)))


def _identified(articles: Sequence[Article], workers: Workers) -> Iterator[list[Found]]:
    """Batches of the articles with their identities. No row is taken for another's edit."""
    links = [link_key(article.url or "") for article in articles]
    sharing = Counter(links)
    keys = [
        # A home page, or a link that several rows give, does not name an article.
        link
        if sharing[link] == 1 and names_a_page(link)
        else f"#{short_hash(article.id, content_id(article))}"
        for link, article in zip(links, articles, strict=True)
    ]
    beside = frozenset(map(short_hash, keys))
    for begin in range(0, len(articles), _BATCH):
        batch = slice(begin, begin + _BATCH)
        yield [
            Found(article, key, _marks(article, key), beside=beside)
            for article, key in zip(articles[batch], keys[batch], strict=True)
        ]
        workers.tell("Storing", min(batch.stop, len(articles)), len(articles))


def _marks(article: Article, key: str) -> frozenset[int]:
    """The user's id counts as a feed's GUID does: with another id, the same text is no edit."""
    named = article.id != content_id(article)
    guid = article.id if named else None
    return numbered_marks(Entry(article, guid, own_link=key[0] != "#", own_text=not named))
