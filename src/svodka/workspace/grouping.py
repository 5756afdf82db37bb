"""Putting new articles into stories and into the index, with only their window in view."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.query import index_words
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import (
    DEFAULT_GRANULARITY,
    NEW,
    OVERLAP_SECONDS,
    Grouping,
    StoryModel,
    find_stories,
)
from svodka.text import analyse
from svodka.workers import Workers
from svodka.workspace.articles import (
    LISTED,
    Stored,
    absorb,
    forget_settled_doubts,
    new_story,
    numbered,
)
from svodka.workspace.database import Connection, Database, column, dumps, note_change, single
from svodka.workspace.edits import held_stories
from svodka.workspace.index import index
from svodka.workspace.steadiness import join_steadily

# New articles that one step takes, and the stored ones that it looks at beside them.
_STEP = 20_000
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 300, 30_000
# Above any story's number.
_UNNUMBERED = 2**40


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
    if not total:
        return
    group = partial(
        find_stories,
        granularity=DEFAULT_GRANULARITY if granularity is None else granularity,
        model=StoryModel.load(model) if model else None,
        workers=workers,
    )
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
        window = _group_and_index(database, rows, new.keys(), group, workers)
        with database.writing() as db:
            _store(db, window)
    workers.tell("Grouping new articles", total, total)


def _group_and_index(
    database: Database,
    rows: list[Stored],
    new: Collection[int],
    group: Callable[..., Grouping],
    workers: Workers,
) -> _Window:
    numbers = np.array([row.number for row in rows])
    is_new = np.isin(numbers, list(new))
    corpus, fresh = analyse([row.article for row in rows], workers), np.flatnonzero(is_new)
    words = index_words(corpus.take(fresh), [rows[at].article for at in fresh])
    with workers.beside(partial(index, database, zip(numbers[fresh].tolist(), words, strict=True))):
        originals = find_reprints(corpus, workers=workers)
        return _Window(rows, numbers, is_new, originals, group(corpus, reprints=originals))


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


def _store(db: Connection, window: _Window) -> None:
    numbers, found = window.numbers, window.found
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
    _store_doubts(db, window, stories)
    forget_settled_doubts(db)
    note_change(db)


def _join(db: Connection, window: _Window) -> Ints:
    """Each article's story. It is read afresh, as the analyst may have edited meanwhile."""
    listed = dumps(window.numbers.tolist())
    now = dict(db.execute(f"SELECT number, story FROM articles WHERE number IN {LISTED}", [listed]))
    known = np.array([now[number] or NEW for number in window.numbers.tolist()])
    held = np.isin(known, list(held_stories(db)))
    joined = join_steadily(known, held, window.originals, window.found, _UNNUMBERED)
    for story, into in zip(joined.absorbed.tolist(), joined.absorbers.tolist(), strict=True):
        absorb(db, story, into)
    stories = joined.stories
    started = stories >= _UNNUMBERED
    distinct, places = np.unique(stories[started], return_inverse=True)
    stories[started] = np.array([new_story(db) for _ in distinct], np.int64)[places]
    return stories


def _store_doubts(db: Connection, window: _Window, stories: Ints) -> None:
    numbers, found = window.numbers, window.found
    listed = dumps(numbers.tolist())
    db.execute(f"DELETE FROM doubts WHERE one IN {LISTED} AND +other IN {LISTED}", (listed, listed))
    # A link that was too weak to change the stored stories is left to the analyst.
    unheeded = np.flatnonzero(stories != stories[found.partners])
    ones = np.append(found.doubts.left, unheeded)
    others = np.append(found.doubts.right, found.partners[unheeded])
    chances = np.append(found.doubts.probabilities, found.confidence[unheeded])
    # A story's latest article stands for it, as that is the one that may be due.
    latest = {story: at for at, story in enumerate(stories.tolist())}
    ends = (numbers[[latest[s] for s in stories[end].tolist()]].tolist() for end in (ones, others))
    db.executemany(
        "REPLACE INTO doubts VALUES (?, ?, ?)", zip(*ends, chances.tolist(), strict=True)
    )
