"""Linking the stories that have changed into the stored storylines.

An update reads the profiles of the stories of the weeks around the changed ones. Those that an
edition has shown or the analyst has edited stay in their storylines; the others are linked afresh.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svodka.arrays import Bools, Ints, first_equal
from svodka.compose.lasting_ids import keep_ids, link_again
from svodka.messages import Message
from svodka.model import Article
from svodka.stages.storylines import (
    LONGEST_PAUSE_SECONDS,
    PROFILE,
    UNKNOWN,
    StorylineModel,
    Storylines,
    StoryProfiles,
    explain_links,
    profile_stories,
)
from svodka.text import Corpus, analyse
from svodka.workers import Workers
from svodka.workspace.store.articles import in_time_order, select
from svodka.workspace.store.batches import in_batches, whole_groups
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    Database,
    column,
    dumps,
    load_state,
    lookup,
    note_change,
    save_state,
    single,
    with_rows,
)
from svodka.workspace.store.edits import edited_stories
from svodka.workspace.store.storylines import assign, new_storylines, storylines_of

# Changed stories that one step takes, and the articles whose stories it looks at beside them.
_STEP = 40_000
_MOST_NEAR = 60_000
# A story further than this from any change stays as it is: it would lack its own neighbours.
_REGROUPED_SECONDS = LONGEST_PAUSE_SECONDS / 2
_SIZE = "(SELECT count(*) FROM articles WHERE story = stories.number)"
# Stored profiles are dropped when that of this fictional text changes.
_PROBE = Article(
    title="Губернатор Иван Петров открыл 12 школ в Заречье после ремонта",
    text="Ранее занятия шли в Москве. The schools in London were reopened on Monday.",
)


class Analysed(NamedTuple):
    """Articles that are already analysed, with the story of each."""

    corpus: Corpus
    stories: Ints


def link_changed(
    database: Database,
    model: StorylineModel | None,
    workers: Workers,
    at_hand: Analysed | None = None,
) -> None:
    """Link the changed stories, in steps that are committed one by one."""
    with database.reading() as db:
        total = single(db, "SELECT count(*) FROM unlinked")
    if total:
        _drop_outdated_profiles(database)
    for done in range(0, total, _STEP):
        workers.report_progress(Message("workspace.linking"), done, total)
        with database.reading() as db:
            changed = column(db, "SELECT story FROM unlinked LIMIT ?", _STEP)
            near, free = _window(db, changed)
            profiles, fresh, texts = _profiles(db, near, at_hand, workers)
            stories = profiles["story"].tolist()
            previous, fixed = _previous(db, stories), ~np.isin(stories, list(free))
        found = link_again(profiles, previous, fixed, model, workers)
        explained = [explain_links(found, *analysed) for analysed in texts]
        words = [max(spellings, key=len) for spellings in zip(*explained, strict=True)]
        with database.for_batches() as db:
            for batch in in_batches(range(len(fresh))):
                with database.batch(db):
                    _store_profiles(db, fresh[batch])
            for part in whole_groups(found.labels, previous):
                if not fixed[part].all():
                    with database.batch(db):
                        _store(db, found, part, ~fixed[part], words)
            for linked in in_batches(changed):
                with database.batch(db):
                    db.execute(f"DELETE FROM unlinked WHERE story IN {LISTED}", [dumps(linked)])
                    note_change(db)


def _drop_outdated_profiles(database: Database) -> None:
    probe = profile_stories(analyse([_PROBE]), np.zeros(1, np.int64))
    version = hashlib.blake2b(probe.tobytes(), digest_size=8).hexdigest()
    with database.for_batches() as db:
        if load_state(db, "profile_version") != version:
            for batch in in_batches(column(db, "SELECT story FROM profiles")):
                with database.batch(db):
                    db.execute(f"DELETE FROM profiles WHERE story IN {LISTED}", [dumps(batch)])
            with database.batch(db):
                save_state(db, "profile_version", version)


def _window(db: Connection, changed: list[int]) -> tuple[set[int], set[int]]:
    """The stories that the changed ones are linked among, and those of them that may move."""
    ends = dict(
        db.execute(
            f"SELECT story, max(time) FROM articles WHERE story IN {LISTED} GROUP BY story",
            [dumps(changed)],
        )
    )
    times = np.sort(list(ends.values()))
    waiting = set(column(db, "SELECT story FROM unlinked"))
    near, free, room = set(ends), set(ends), _MOST_NEAR
    gaps = np.flatnonzero(np.diff(times) > 2 * _REGROUPED_SECONDS) + 1
    for run in reversed(np.split(times, gaps) if ends else []):
        first, last = float(run[0]), float(run[-1])
        rows = db.execute(
            "SELECT story, time BETWEEN ? AND ? FROM articles WHERE time BETWEEN ? AND ? AND story"
            " ORDER BY time DESC LIMIT ?",
            (
                *(first - _REGROUPED_SECONDS, last + _REGROUPED_SECONDS),
                *(first - LONGEST_PAUSE_SECONDS, last + LONGEST_PAUSE_SECONDS, room),
            ),
        ).fetchall()
        room -= len(rows)
        near.update(story for story, _ in rows if story not in waiting)
        free.update(story for story, is_close in rows if is_close and story not in waiting)
    published = column(
        db,
        f"SELECT number FROM stories WHERE number IN {LISTED} AND linked_by IS NOT NULL"
        " AND EXISTS (SELECT 1 FROM articles WHERE story = stories.number AND shown = 1)",
        dumps(list(free)),
    )
    return near, free - set(published) - edited_stories(db)


def _profiles(
    db: Connection, stories: set[int], at_hand: Analysed | None, workers: Workers
) -> tuple[StoryProfiles, StoryProfiles, list[Analysed]]:
    """The stories' profiles, those that were not stored, and the articles that were read."""
    listed = dumps(list(stories))
    stored = b"".join(column(db, f"SELECT profile FROM profiles WHERE story IN {LISTED}", listed))
    cached = np.frombuffer(stored, PROFILE)
    missing = stories - set(cached["story"].tolist())
    fresh, texts = np.zeros(0, PROFILE), []
    if at_hand:
        # The words of a link are spelled from these texts, which must all be of the window.
        inside = np.flatnonzero(np.isin(at_hand.stories, list(stories)))
        if len(inside) < len(at_hand.stories):
            at_hand = Analysed(at_hand.corpus.take(inside), at_hand.stories[inside])
        fresh = profile_stories(*at_hand)
        fresh = _whole(db, fresh[np.isin(fresh["story"], list(missing))])
        texts.append(at_hand)
    if rest := missing - set(fresh["story"].tolist()):
        rows = in_time_order(select(db, f"story IN {LISTED}", dumps(list(rest))))
        corpus = analyse([row.article for row in rows], workers)
        texts.append(Analysed(corpus, np.array([row.story for row in rows], np.int64)))
        fresh = np.concatenate([fresh, profile_stories(*texts[-1])])
    profiles = np.concatenate([cached, fresh])
    return profiles[np.argsort(profiles["story"])], fresh, texts


def _whole(db: Connection, profiles: StoryProfiles) -> StoryProfiles:
    """The profiles that were made from as many articles as their stories have now."""
    stories = profiles["story"].tolist()
    sizes = lookup(db, _SIZE, "stories", stories)
    whole: StoryProfiles = profiles[profiles["size"] == [sizes.get(s, 0) for s in stories]]
    return whole


def _store_profiles(db: Connection, profiles: StoryProfiles) -> None:
    # The analyst may have merged or split a story meanwhile.
    whole = _whole(db, profiles)
    rows = zip(whole["story"].tolist(), whole.view(f"V{PROFILE.itemsize}").tolist(), strict=True)
    with_rows(db, "REPLACE INTO profiles VALUES {}", list(rows))


def _previous(db: Connection, stories: Sequence[int]) -> Ints:
    storylines = storylines_of(db, stories)
    return np.array([storylines[story] for story in stories], np.int64)


def _store(
    db: Connection, found: Storylines, part: Ints, free: Bools, words: Sequence[list[str]]
) -> None:
    """Store the links of some whole storylines, in which the `free` stories may move.

    The stored storylines are read afresh, as the analyst may have edited meanwhile.
    """
    numbers, labels = found.stories[part], found.labels[part]
    stories, previous = numbers.tolist(), _previous(db, numbers.tolist())
    moving = free & ~np.isin(numbers, list(edited_stories(db)))
    # Nobody has seen the id that a new story began with.
    is_linked = lookup(db, "linked_by IS NOT NULL", "stories", stories)
    weights = found.profiles["size"][part] * [is_linked[story] for story in stories]
    ids = keep_ids(labels, previous, weights, ~moving)
    started = np.flatnonzero(ids == UNKNOWN)
    firsts, places = np.unique(first_equal(labels[started]), return_inverse=True)
    ids[started] = np.array(new_storylines(db, numbers[started[firsts]].tolist()), np.int64)[places]
    assign(db, {stories[at]: int(ids[at]) for at in np.flatnonzero(ids != previous).tolist()})
    columns = (values[moving].tolist() for values in (numbers, found.partners[part], part))
    # A story whose articles were not read keeps its words while its partner is the same.
    with_rows(
        db,
        "UPDATE stories SET linked_to = column2, linked_by = column3 FROM (VALUES {})"
        " WHERE number = column1"
        " AND (linked_to IS NOT column2 OR linked_by IS NULL OR column3 NOT IN ('[]', linked_by))",
        [
            (story, None if partner == story else partner, dumps(words[at] if words else []))
            for story, partner, at in zip(*columns, strict=True)
        ],
    )
