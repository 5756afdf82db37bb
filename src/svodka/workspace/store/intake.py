"""Storing the articles that arrive, as new ones or as versions of those that are stored.

No text is overwritten without being kept as a version.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from math import inf
from typing import Any, NamedTuple

from svodka.codec import encode
from svodka.collect import Found
from svodka.collect.identity import completed, same_wording
from svodka.messages import Message
from svodka.model import Article
from svodka.text import analyse, chronological
from svodka.text.correction_marks import is_marked
from svodka.text.roots import EARLIEST_SECONDS
from svodka.workers import Workers
from svodka.workspace.store import batches
from svodka.workspace.store.articles import (
    ARCHIVE,
    Stored,
    forget_settled_doubts,
    keep_version,
    other_versions,
    select,
    text_columns,
    with_corrections,
    write_text,
)
from svodka.workspace.store.database import (
    Connection,
    Database,
    discard_draft,
    dumps,
    load_state,
    save_state,
    single,
    unused_numbers,
    with_rows,
)
from svodka.workspace.store.recognition import (
    are_strangers,
    find_stored,
    free_key,
    identified,
    wanted_id,
    was_pruned,
)

DAY = 86_400

_YEAR = 365 * DAY
# The arrivals that one transaction compares with stored articles; each may need analysing.
_COMPARED_AT_ONCE = 10
_MARKING = "INSERT OR IGNORE INTO marks VALUES {}"


class Terms(NamedTuple):
    """How the articles of one source, or of one input, are stored."""

    # A new one is due if it is undated or no older than this; with None, none is.
    since: float | None
    # One from before this raises no alert.
    backlog_until: float
    collected: bool


class _Arrival(NamedTuple):
    """A find with what is worked out before a transaction begins."""

    found: Found
    date: float | None
    due: bool
    texts: tuple[Any, ...]


@dataclass
class Intake:
    """Stores what one command has found, and counts it. The command holds the lock on updates."""

    database: Database
    now: float
    counts: Counter[str] = field(default_factory=Counter)
    # The date of the newest article has moved on by more than a month.
    _leapt: bool = False

    def date_of(self, article: Article) -> float | None:
        """The article's timestamp, unless it is missing, a placeholder or in the future."""
        moment = article.timestamp or 0
        return moment if EARLIEST_SECONDS < moment < self.now + DAY else None

    def store_given(self, articles: Sequence[Article], archive: bool, workers: Workers) -> None:
        """Store the articles that the user gave. They are due whatever their age."""
        if not articles:
            return
        # Articles of one time are read together, so they should lie together in the file.
        finds = identified([articles[at] for at in chronological(articles)])
        with self.database.for_batches() as db:
            is_first = not single(db, "SELECT 1 FROM articles WHERE NOT collected")
            terms = Terms(None if archive else 0, inf if is_first else 0, collected=False)
            done = 0
            for batch in batches.one_ahead(self._arrivals(finds, terms), workers):
                self._store_batch(db, batch, terms)
                done += len(batch)
                workers.report_progress(Message("workspace.storing"), done, len(articles))

    def store(self, db: Connection, finds: Iterable[Found], terms: Terms) -> None:
        """Store finds, through a connection of `for_batches` that is in no transaction."""
        for batch in self._arrivals(iter(finds), terms):
            self._store_batch(db, batch, terms)

    def archive_outdated(self) -> int:
        """Archive the collected articles that are a year older than the newest, and count them.

        A dead feed's entries pass for news until the workspace learns of later days.
        """
        if not self._leapt:
            return 0
        with self.database.writing() as db:
            count = db.execute(
                "UPDATE articles INDEXED BY articles_due SET edition = ?"
                " WHERE edition IS NULL AND collected AND time < min(arrived, ?) - ?",
                (ARCHIVE, load_state(db, "newest", 0), _YEAR),
            ).rowcount
            if count:
                forget_settled_doubts(db)
                discard_draft(db)
        return count

    def _arrivals(self, finds: Iterator[Found], terms: Terms) -> Iterator[list[_Arrival]]:
        while batch := [self._arrival(found, terms) for found in islice(finds, batches.BATCH)]:
            yield batch

    def _arrival(self, found: Found, terms: Terms) -> _Arrival:
        date, since = self.date_of(found.article), terms.since
        due = since is not None and (date or since) >= since
        return _Arrival(found, date, due, text_columns(found.article))

    def _store_batch(self, db: Connection, batch: list[_Arrival], terms: Terms) -> None:
        """Store together all that are like nothing stored, and then the others one by one."""
        is_stranger = are_strangers(db, [arrival.found for arrival in batch])
        new = [arrival for arrival, is_new in zip(batch, is_stranger, strict=True) if is_new]
        others = [arrival for arrival, is_new in zip(batch, is_stranger, strict=True) if not is_new]
        with self.database.batch(db):
            self._insert(db, new, [wanted_id(arrival.found.article) for arrival in new], terms)
            before = load_state(db, "newest", 0)
            if (newest := max(arrival.date or 0 for arrival in batch)) > before:
                save_state(db, "newest", newest)
                self._leapt |= 0 < before < newest - 30 * DAY
        for few in batches.in_batches(others, _COMPARED_AT_ONCE):
            with self.database.batch(db):
                for arrival in few:
                    self._compare_and_store(db, arrival, terms)

    def _compare_and_store(self, db: Connection, arrival: _Arrival, terms: Terms) -> None:
        found = arrival.found
        if stored := find_stored(db, found):
            number = self._take_version(db, stored, found, arrival.due, terms)
            with_rows(db, _MARKING, [(mark, number) for mark in found.marks])
        else:
            due = arrival.due and not was_pruned(db, found)
            self._insert_one(db, arrival._replace(due=due), terms)

    def _insert_one(
        self, db: Connection, arrival: _Arrival, terms: Terms, corrects: int | None = None
    ) -> int:
        """Store a new article whose id or key another may have, and return its number."""
        stem = wanted_id(arrival.found.article)
        ids = (stem if n == 1 else f"{stem}#{n}" for n in count(1))
        id_ = next(i for i in ids if not single(db, "SELECT 1 FROM articles WHERE id = ?", i))
        free_key(db, arrival.found.key)
        return self._insert(db, [arrival], [id_], terms, corrects)[0]

    def _insert(
        self,
        db: Connection,
        arrivals: list[_Arrival],
        ids: list[str],
        terms: Terms,
        corrects: int | None = None,
    ) -> range:
        numbers = unused_numbers(db, "articles", len(arrivals))
        rows, texts, marks = [], [], []
        for number, id_, (found, date, due, columns) in zip(numbers, ids, arrivals, strict=True):
            time = date or self.now
            state = None if due else ARCHIVE, int(time < terms.backlog_until)
            rows.append((number, id_, found.key, time, *state, self.now, terms.collected, corrects))
            texts.append((number, *columns))
            marks += [(mark, number) for mark in found.marks]
        with_rows(
            db,
            "INSERT INTO articles (number, id, key, time, edition, backlog, arrived, collected,"
            " corrects) VALUES {}",
            rows,
        )
        with_rows(db, "INSERT INTO texts VALUES {}", texts)
        with_rows(db, _MARKING, marks)
        self.counts.update(new=len(rows), archived=sum(not arrival.due for arrival in arrivals))
        return numbers

    def _take_version(
        self, db: Connection, closest: Stored, found: Found, due: bool, terms: Terms
    ) -> int:
        """Store a version of an article, and return the number of the row that has it."""
        from svodka.stages.reprints.corrections import says_otherwise

        rows = with_corrections(db, closest)
        latest = rows[-1]
        current = latest.article
        arrival, revised = replace(found.article, id=current.id), found.revise(current)
        order = self._compare_dates(arrival, latest)
        is_changed = not same_wording(arrival, current)
        if order < 0 or (is_changed and not order and _is_replaced(db, arrival, rows)):
            if not latest.corrects:
                self._revise(db, latest, completed(current, arrival), latest.key)
            _keep_once(db, closest.number, replace(arrival, id=closest.article.id))
            return closest.number
        if not same_wording(current, revised) and says_otherwise(current, revised):
            # A missing or bare date sorts last, so the earlier text would pass for the later.
            self._revise(db, latest, replace(current, published=revised.published), latest.key)
            # It gets the earlier id with a suffix, and so sorts after it even at the same time.
            published = arrival.published if order else revised.published
            later = replace(revised, title=arrival.title, text=arrival.text, published=published)
            correction = self._arrival(replace(found, article=later), terms)
            due = due or latest.edition != ARCHIVE
            return self._insert_one(db, correction._replace(due=due), terms, latest.number)
        self._revise(db, latest, revised, found.key)
        if is_changed and not same_wording(arrival, revised):
            _keep_once(db, latest.number, arrival)
        elif is_changed and order and arrival.published:
            values = arrival.published.timestamp(), latest.number
            db.execute("UPDATE articles SET revised = ? WHERE number = ?", values)
        return latest.number

    def _compare_dates(self, arrival: Article, stored: Stored) -> int:
        """1 if the arrival is surely later than the stored version, -1 if earlier, or else 0."""
        new, old = arrival.published, stored.article.published
        if not (new and old and (latest := self.date_of(arrival)) and self.date_of(stored.article)):
            return 0
        # A bare date covers its whole day.
        known = stored.revised or old.timestamp()
        return (new.timestamp() > known) - (latest < known)

    def _revise(self, db: Connection, row: Stored, revised: Article, key: str) -> None:
        # As JSON, NaN in a column equals itself.
        if revised == row.article or dumps(encode(revised)) == dumps(encode(row.article)):
            return
        keep_version(db, row.number, row.article)
        write_text(db, row.number, revised)
        free_key(db, key)
        db.execute(
            "UPDATE articles SET key = ?, grouped = 0, time = coalesce(?, time) WHERE number = ?",
            (key, self.date_of(revised), row.number),
        )
        self.counts["revised"] += 1


def _is_replaced(db: Connection, arrival: Article, rows: list[Stored]) -> bool:
    """Whether an arrival whose date decides nothing is a version that a later one has replaced.

    `rows` are the stored article that is closest to it, and that one's corrections.
    """
    from svodka.stages.reprints.corrections import says_otherwise

    versions = (v for row in rows for v in (*other_versions(db, row.number), row.article))
    if any(same_wording(arrival, version) for version in versions):
        return True
    if len(rows) > 1 and not says_otherwise(rows[0].article, arrival):
        return True
    both = analyse([rows[-1].article, arrival], morphology=False)
    return is_marked(both, 0) and not is_marked(both, 1)


def _keep_once(db: Connection, number: int, version: Article) -> None:
    kept = (next(select(db, "number = ?", number)).article, *other_versions(db, number))
    if not any(same_wording(version, other) for other in kept):
        keep_version(db, number, version)
