"""Grouping new articles into the stored stories, and indexing them for search.

An update groups a window: the new articles and the stored ones near them in time. The groups that
it finds are then matched to the stored stories, which change only on strong evidence.
"""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from math import ceil

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.compose.grouping import Grouped, GroupingSettings, group
from svodka.compose.lasting_ids import UNNUMBERED, match_to_known
from svodka.messages import Message
from svodka.query import index_words
from svodka.stages.stories import NEW, OVERLAP_SECONDS, Grouping
from svodka.text import Corpus, analyse
from svodka.workers import SERIAL, Workers
from svodka.workspace.config import Config
from svodka.workspace.store.articles import Stored, absorb, index, new_stories, numbered
from svodka.workspace.store.batches import whole_groups
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    Database,
    column,
    dumps,
    lookup,
    note_change,
    single,
    with_rows,
)
from svodka.workspace.store.edits import edited_stories
from svodka.workspace.store.linking import Analysed, link_changed
from svodka.workspace.store.storylines import assign, mark_unlinked, storyline_of

# One step holds so many articles in memory: new ones, and stored ones that it looks at beside them.
_WINDOW, _MOST_NEW = 40_000, 30_000
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 300, 30_000


@dataclass(frozen=True)
class _Window:
    rows: list[Stored]
    numbers: Ints
    is_new: Bools
    corpus: Corpus


def group_new(database: Database, config: Config, workers: Workers) -> None:
    """Group the articles that are new or revised, and link their stories, in committed steps."""
    with database.reading() as db:
        total = single(db, "SELECT count(*) FROM articles WHERE grouped = 0")
    settings = GroupingSettings.from_options(
        config.method, config.granularity, config.model, config.storyline_model
    )
    link = partial(link_changed, database, settings.storyline_model)
    label, grouped = Message("workspace.grouping"), None
    size = ceil(total / ceil(total / _MOST_NEW)) if total else 1
    for done in range(0, total, size):
        workers.report_progress(label, done, total)
        # Linking ends before the next grouping begins, as each takes much memory.
        with workers.beside(partial(link, SERIAL, grouped)) if grouped else nullcontext():
            grouped, window = None, _read_window(database, size, workers)
        with workers.beside(partial(_index_new, database, window)):
            found = group(window.corpus, settings, workers)
        # The copy lacks the arrays that grouping has cached.
        grouped = Analysed(replace(window.corpus), _store(database, window, found))
        del window
    # This also links what a migration, an undo or an interrupted update has left.
    link(workers, grouped)
    workers.report_progress(label, total, total)


def _read_window(database: Database, size: int, workers: Workers) -> _Window:
    """The earliest `size` of the new articles, with their neighbours."""
    with database.reading() as db:
        earliest = "SELECT number, time FROM articles WHERE grouped = 0 ORDER BY time, number"
        new = dict(db.execute(f"{earliest} LIMIT ?", (size,)))
        rows = numbered(db, [*new, *_neighbours(db, list(new.values()))])
    numbers = np.array([row.number for row in rows])
    corpus = analyse([row.article for row in rows], workers)
    return _Window(rows, numbers, np.isin(numbers, list(new)), corpus)


def _index_new(database: Database, window: _Window) -> None:
    fresh = np.flatnonzero(window.is_new)
    words = index_words(window.corpus.take(fresh), [window.rows[at].article for at in fresh])
    index(database, zip(window.numbers[fresh].tolist(), words, strict=True))


def _neighbours(db: Connection, times: list[float]) -> list[int]:
    """The grouped articles near any of the ascending times, the latest first."""
    before = "SELECT number FROM articles WHERE time <= ? AND grouped = 1"
    latest, most = " ORDER BY time DESC LIMIT ?", min(_MOST_NEIGHBOURS, _WINDOW - len(times))
    # A quiet workspace looks further back, as term weights need a few hundred texts.
    near = dict.fromkeys(column(db, before + latest, times[-1], _FEWEST_NEIGHBOURS))
    gaps = np.flatnonzero(np.diff(times) > 2 * OVERLAP_SECONDS) + 1
    for run in reversed(np.split(np.array(times), gaps)):
        bounds = float(run[-1]) + OVERLAP_SECONDS, float(run[0]) - OVERLAP_SECONDS
        room = max(most - len(near), 0)
        near.update(dict.fromkeys(column(db, f"{before} AND time >= ?{latest}", *bounds, room)))
    return list(near)


def _store(database: Database, window: _Window, found: Grouped) -> Ints:
    """Store the window's grouping in batches of whole stories, and return each article's story."""
    numbers, own = window.numbers, np.arange(len(window.numbers))
    with database.for_batches() as db:
        stories = _stored_stories(db, numbers)
        known = np.where(stories == NEW, -1 - own, stories)
        for part in whole_groups(found.stories.labels, known, found.originals, _versions(window)):
            with database.batch(db):
                stories[part] = _store_part(db, window, found, part)
        _store_doubts(database, db, window, found.stories, stories)
    return stories


def _versions(window: _Window) -> Ints:
    """Labels that are equal for an article and its corrections."""
    labels = {row.number: row.number for row in window.rows}
    for number, corrects in sorted((r.number, r.corrects) for r in window.rows if r.corrects):
        labels[number] = labels.get(corrects, corrects)
    return np.array(list(labels.values()))


def _store_part(db: Connection, window: _Window, grouped: Grouped, part: Ints) -> Ints:
    """Store the grouping of some whole groups and stories, and return each article's story."""
    numbers, (originals, found) = window.numbers, grouped
    rows, is_new = [window.rows[at] for at in part.tolist()], window.is_new[part]
    columns = (
        is_new,
        _join(db, numbers, grouped, part),
        numbers[originals[part]],
        numbers[found.partners[part]],
        found.confidence[part],
    )
    changes = []
    for row, new, story, original, partner, confidence in zip(
        rows, *(values.tolist() for values in columns), strict=True
    ):
        # The window's far edge cuts old articles off from their originals and partners.
        if not new and original == row.number:
            original = row.original
        if not new and partner == row.number and row.partner != row.number:
            partner, confidence = row.partner, row.confidence
        changes.append((row.number, story, original, partner, confidence))
    with_rows(
        db,
        "UPDATE articles SET story = column2, original = column3, partner = column4,"
        " confidence = column5, grouped = 1 FROM (VALUES {})"
        " WHERE number = column1 AND (story, original, partner, round(confidence, 2), grouped)"
        " IS NOT (column2, column3, column4, round(column5, 2), 1)",
        changes,
    )
    # A correction goes where the corrected article is, however long ago that was published.
    db.executemany(
        "UPDATE articles SET (story, original, partner, confidence) ="
        " (SELECT story, original, number, 1 FROM articles WHERE number = ?2)"
        " WHERE number = ?1 AND (SELECT story FROM articles WHERE number = ?2)",
        sorted((row.number, row.corrects) for row in compress(rows, is_new) if row.corrects),
    )
    note_change(db)
    stories = _stored_stories(db, numbers[part])
    changed = is_new | (stories != [row.story or NEW for row in rows])
    mark_unlinked(db, set(stories[changed].tolist()))
    return stories


def _stored_stories(db: Connection, articles: Ints) -> Ints:
    now = lookup(db, "story", "articles", articles.tolist())
    return np.array([now[number] or NEW for number in articles.tolist()])


def _join(db: Connection, numbers: Ints, grouped: Grouped, part: Ints) -> Ints:
    """Each article's story. It is read afresh, as the analyst may have edited meanwhile."""
    known, edited = _stored_stories(db, numbers[part]), edited_stories(db)
    whole, place = grouped.stories, part.searchsorted
    found = replace(
        whole,
        labels=place(whole.labels[part]),
        confidence=whole.confidence[part],
        partners=place(whole.partners[part]),
    )
    originals = place(grouped.originals[part])
    joined = match_to_known(known, np.isin(known, list(edited)), originals, found)
    shown = "SELECT 1 FROM articles WHERE story = ? AND shown = 1"
    for story, into in zip(joined.absorbed.tolist(), joined.absorbers.tolist(), strict=True):
        # The storyline that readers have met lives on.
        if single(db, shown, story) and not (into in edited or single(db, shown, into)):
            assign(db, {into: storyline_of(db, story)})
        absorb(db, story, into)
    stories = joined.stories
    started = stories >= UNNUMBERED
    distinct, places = np.unique(stories[started], return_inverse=True)
    stories[started] = np.array(new_stories(db, len(distinct)), np.int64)[places]
    return stories


def _store_doubts(
    database: Database, db: Connection, window: _Window, found: Grouping, stories: Ints
) -> None:
    numbers = window.numbers
    # A link that was too weak to change the stored stories is left to the analyst.
    weak = np.flatnonzero(stories != stories[found.partners])
    ones = np.append(found.doubts.left, weak)
    others = np.append(found.doubts.right, found.partners[weak])
    chances = np.append(found.doubts.probabilities, found.confidence[weak])
    # A story's latest article stands for it, as only doubts between due articles are asked.
    latest = {story: at for at, story in enumerate(stories.tolist())}
    ends = (numbers[[latest[s] for s in stories[end].tolist()]].tolist() for end in (ones, others))
    due = {row.number for row in window.rows if row.edition is None}
    doubts = [row for row in zip(*ends, chances.tolist(), strict=True) if due.issuperset(row[:2])]
    listed = dumps(list(due))
    with database.batch(db):
        db.execute(f"DELETE FROM doubts WHERE one IN {LISTED} AND +other IN {LISTED}", [listed] * 2)
        with_rows(db, "REPLACE INTO doubts VALUES {}", doubts)
