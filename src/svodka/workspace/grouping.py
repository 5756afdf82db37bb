"""Putting new articles into stories and into the index, with only their window in view."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.compose.groups import best_in_groups
from svodka.query import index_words
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import (
    DEFAULT_GRANULARITY,
    NEW,
    OVERLAP_SECONDS,
    Grouping,
    StoryModel,
    find_stories,
    join_window,
)
from svodka.stages.stories.graph import first_members
from svodka.text import analyse
from svodka.workers import Workers
from svodka.workspace.articles import LISTED, Stored, absorb, new_story, numbered
from svodka.workspace.database import Connection, Database, column, dumps, note_change, single
from svodka.workspace.edits import held_stories

# New articles that one step takes, and the stored ones that it looks at beside them.
_STEP = 20_000
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 300, 30_000
_INDEXED_AT_ONCE = 1_000
# Above any story's number.
_RANK = 2**40


@dataclass(frozen=True)
class _Window:
    rows: list[Stored]
    numbers: Ints
    is_new: Bools
    originals: Ints
    found: Grouping


def group_new(
    database: Database, granularity: float | None, model: Path | None, workers: Workers
) -> None:
    """Each step is committed on its own, so that the next run goes on where this one was killed."""
    with database.reading() as db:
        total = single(db, "SELECT count(*) FROM articles WHERE grouped = 0")
    for done in range(0, total, _STEP):
        workers.tell("Grouping new articles", done, total)
        with database.reading() as db:
            new = dict(
                db.execute(
                    "SELECT number, time FROM articles WHERE grouped = 0 ORDER BY time LIMIT ?",
                    (_STEP,),
                )
            )
            rows = numbered(db, [*new, *_neighbours(db, list(new.values()))])
        numbers = np.array([row.number for row in rows])
        is_new = np.isin(numbers, list(new))
        corpus = analyse([row.article for row in rows], workers)
        originals = find_reprints(corpus, workers=workers)
        found = find_stories(
            corpus,
            reprints=originals,
            granularity=DEFAULT_GRANULARITY if granularity is None else granularity,
            model=model and StoryModel.load(model),
            workers=workers,
        )
        fresh = np.flatnonzero(is_new)
        words = index_words(corpus.take(fresh), [rows[at].article for at in fresh])
        _index(database, list(zip(numbers[fresh].tolist(), words, strict=True)))
        with database.writing() as db:
            _store(db, _Window(rows, numbers, is_new, originals, found))
    if total:
        workers.tell("Grouping new articles", total, total)


def _neighbours(db: Connection, times: list[float]) -> list[int]:
    """The grouped articles near any of the ascending times, the latest first."""
    before = "SELECT number FROM articles WHERE time <= ? AND grouped = 1"
    latest = " ORDER BY time DESC LIMIT ?"
    # A quiet workspace looks further back, as term weights need a few hundred texts.
    near = dict.fromkeys(column(db, before + latest, times[-1], _FEWEST_NEIGHBOURS))
    gaps = np.flatnonzero(np.diff(times) > 2 * OVERLAP_SECONDS) + 1
    for run in reversed(np.split(np.array(times), gaps)):
        bounds = float(run[-1]) + OVERLAP_SECONDS, float(run[0]) - OVERLAP_SECONDS
        room = max(_MOST_NEIGHBOURS - len(near), 0)
        near.update(dict.fromkeys(column(db, f"{before} AND time >= ?{latest}", *bounds, room)))
    return list(near)


def _index(database: Database, entries: list[tuple[int, str]]) -> None:
    # FTS5 flushes its buffer whenever a rowid is not above the one before.
    entries.sort()
    for begin in range(0, len(entries), _INDEXED_AT_ONCE):
        with database.writing() as db:
            batch = entries[begin : begin + _INDEXED_AT_ONCE]
            db.executemany("REPLACE INTO words (rowid, lemmas) VALUES (?, ?)", batch)


def _store(db: Connection, window: _Window) -> None:
    numbers, found = window.numbers, window.found
    listed = dumps(numbers.tolist())
    stories = _join(db, window)
    columns = (stories, numbers[window.originals], numbers[found.partners], found.confidence)
    changes = []
    for row, is_new, story, original, partner, confidence in zip(
        window.rows, window.is_new.tolist(), *(values.tolist() for values in columns), strict=True
    ):
        # The window's far edge cuts old articles off from their originals and partners.
        if not is_new and original == row.number:
            original = row.original
        if not is_new and partner == row.number and row.partner != row.number:
            partner, confidence = row.partner, row.confidence
        changes.append((story, original, partner, round(confidence, 2), row.number))
    db.executemany(
        "UPDATE articles SET story = ?1, original = ?2, partner = ?3, confidence = ?4, grouped = 1"
        " WHERE number = ?5 AND (story, original, partner, confidence, grouped)"
        " IS NOT (?1, ?2, ?3, ?4, 1)",
        changes,
    )
    db.execute(f"DELETE FROM doubts WHERE one IN {LISTED} AND +other IN {LISTED}", (listed, listed))
    doubts = numbers[found.doubts.left], numbers[found.doubts.right], found.doubts.probabilities
    rows = zip(*(values.tolist() for values in doubts), strict=True)
    db.executemany("REPLACE INTO doubts VALUES (?, ?, ?)", rows)
    note_change(db)


def _join(db: Connection, window: _Window) -> Ints:
    """Each article's story. It is read afresh, as the analyst may have edited meanwhile."""
    listed = dumps(window.numbers.tolist())
    now = dict(db.execute(f"SELECT number, story FROM articles WHERE number IN {LISTED}", [listed]))
    known = np.array([now[number] or NEW for number in window.numbers.tolist()])
    held = np.isin(known, list(held_stories(db)))
    # Of two stories that merge the lower number lives on, and that must be the edited one.
    ranks = np.where(held | (known == NEW), known, known + _RANK)
    labels = _around_held(window.found, known, held)
    joined = join_window(ranks, labels, 2 * _RANK + np.arange(len(known)))
    for story, into in zip(joined.absorbed % _RANK, joined.absorbers % _RANK, strict=True):
        absorb(db, int(story), int(into))
    stories = joined.stories % _RANK
    started = joined.stories >= 2 * _RANK
    distinct, places = np.unique(joined.stories[started], return_inverse=True)
    stories[started] = np.array([new_story(db) for _ in distinct], np.int64)[places]
    return stories


def _around_held(found: Grouping, known: Ints, held: Bools) -> Ints:
    """Regroup so that an edited story only grows: it loses no article, and joins no other such."""
    size = len(known)
    if not held.any():
        return found.labels
    # An article follows its closest partner, or else the edited story with most of its group.
    homes = np.where(held, known, NEW)
    while (follows := (homes == NEW) & (homes[found.partners] != NEW)).any():
        homes[follows] = homes[found.partners[follows]]
    pairs, counts = np.unique([found.labels[held], known[held]], axis=1, return_counts=True)
    groups, largest = pairs[:, best_in_groups(pairs[0], counts.astype(float))]
    of_group = np.full(size, NEW)
    of_group[groups] = largest
    homes = np.where(homes == NEW, of_group[found.labels], homes)
    return first_members(np.where(homes == NEW, found.labels, size + homes))
