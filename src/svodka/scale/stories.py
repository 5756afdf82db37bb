"""Stories in a sharded input: each shard is grouped as a window, and the windows are joined."""

from functools import partial

import numpy as np

from svodka.arrays import Ints
from svodka.compose.grouping import DEFAULT_METHOD, GroupingSettings, Linked, group, linked
from svodka.errors import InputError
from svodka.messages import Message
from svodka.pipeline.rows import StoryRow, story_columns
from svodka.results import Rows
from svodka.scale.inputs import Spooled
from svodka.scale.records import Records
from svodka.scale.reprints import distant_copies, originals_of, with_keys
from svodka.scale.runner import Arrays, Done, as_notes
from svodka.scale.shards import Shard, ShardedRun, Stage
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import Doubts, Grouping, join_windows
from svodka.stages.stories.explanation import shared_words
from svodka.stages.storylines import join_profiles, link_stories, profile_stories
from svodka.stages.storylines.explanation import shared_keys, spell_keys
from svodka.text import Corpus


def sharded_stories(given: Spooled, settings: GroupingSettings) -> Rows[StoryRow]:
    """The rows of `stories` for an input on disk."""
    if settings.method != DEFAULT_METHOD:
        raise InputError(Message("scale.too_large_for_method", method=settings.method))
    with given.run("stories", settings) as run:
        found, words, shards = _find_stories(run, settings)
        storylines = _link(run, shards, found.labels, settings)
    return given.rows(
        StoryRow,
        lambda numbers: story_columns(
            found, storylines, given.spool.ids, numbers, map(bytes.decode, words.take(numbers))
        ),
    )


def _find_stories(
    run: ShardedRun, settings: GroupingSettings
) -> tuple[Grouping, Records, list[Shard]]:
    """The stories, the words that each article shares with its partner, and the shards."""
    shards = run.overlapping(Stage(Message("scale.finding_stories"), partial(_group, settings)))
    distant = distant_copies(run, shards, Stage(Message("scale.distant_copies"), _fold_and_explain))
    found = join_windows(
        originals_of(len(run.spool), shards + distant),
        [articles[done["window"]] for articles, done in shards],
        [_grouping(done) for _, done in shards],
    )
    return found, _explanations(run, shards + distant, found.partners), shards


def _link(
    run: ShardedRun, shards: list[Shard], stories: Ints, settings: GroupingSettings
) -> Linked:
    """The storylines, from the profiles of the stories' parts in each shard."""
    parts = []
    for articles, done in shards:
        parts.append(part := done["profiles"])
        part["story"] = stories[articles[part["story"]]]
    profiles = join_profiles(parts)
    del parts
    # Shards overlap, so they count some articles twice.
    profiles["size"] = np.bincount(stories)[profiles["story"]]
    found = link_stories(profiles, model=settings.storyline_model, workers=run.runner.workers)

    rows, keys = shared_keys(found)
    spellings: dict[int, str] = {}
    for _, done in shards:
        own, words = done["word_keys"], done["words"].tobytes().decode().split("\n")
        spellings |= {int(own[at]): words[at] for at in np.flatnonzero(np.isin(own, keys)).tolist()}
    shared: list[list[str]] = [[] for _ in range(len(profiles))]
    for row, key in zip(rows.tolist(), keys.tolist(), strict=True):
        shared[row].append(spellings[key])
    return linked(found, stories, run.spool.ids, shared)


def _group(settings: GroupingSettings, corpus: Corpus) -> Arrays:
    originals, found = group(corpus, settings, one_window=True)
    window = np.flatnonzero(originals == np.arange(len(corpus)))
    keys, words = spell_keys(corpus)
    grouped = {
        "profiles": profile_stories(corpus, found.labels),
        "word_keys": keys,
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "window": window,
        "labels": np.searchsorted(window, found.labels[window]),
        "confidence": found.confidence[window],
        "partners": np.searchsorted(window, found.partners[window]),
    }
    return with_keys(corpus, originals) | grouped | _explained(corpus, found.partners)


def _fold_and_explain(corpus: Corpus) -> Arrays:
    originals = find_reprints(corpus)
    return with_keys(corpus, originals) | _explained(corpus, originals)


def _explained(corpus: Corpus, partners: Ints) -> Arrays:
    notes = as_notes([words.encode() for words in shared_words(corpus, partners)])
    return notes | {"explained": partners}


def _grouping(done: Done) -> Grouping:
    none = np.zeros(0, np.intp)
    doubts = Doubts(none, none, np.zeros(0))
    return Grouping(done["labels"], done["confidence"], done["partners"], doubts)


def _explanations(run: ShardedRun, shards: list[Shard], partners: Ints) -> Records:
    """Each article's note from the last shard that gave it the partner that it ends up with."""
    notes, first = run.notes(shards), 0
    begins, ends = np.zeros((2, len(partners)), np.int64)
    for articles, done in shards:
        fitting = np.flatnonzero(articles[done["explained"]] == partners[articles])
        begins[articles[fitting]] = notes.begins[first + fitting]
        ends[articles[fitting]] = notes.ends[first + fitting]
        first += len(articles)
    return Records(notes.path, begins, ends)
