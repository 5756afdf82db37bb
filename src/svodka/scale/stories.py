"""Stories in a sharded input: each shard is grouped as a window, and the windows are joined."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svodka.arrays import Ints, first_equal
from svodka.compose.grouping import (
    DEFAULT_METHOD,
    GroupingSettings,
    Groups,
    Linked,
    group,
    linked,
    own_labels,
)
from svodka.errors import InputError
from svodka.messages import Message
from svodka.model import Article
from svodka.pipeline.rows import KeptProfiles, StoryRow, story_columns
from svodka.results import Rows
from svodka.scale.inputs import Spooled
from svodka.scale.records import Records
from svodka.scale.reprints import distant_copies, fold, originals_of, with_keys
from svodka.scale.runner import Arrays, Done, as_notes
from svodka.scale.shards import Shard, ShardedRun, Stage
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import Doubts, Grouping, join_windows
from svodka.stages.stories.explanation import shared_words
from svodka.stages.storylines import join_profiles, link_stories, profile_stories
from svodka.stages.storylines.explanation import shared_keys, spell_keys
from svodka.text import Corpus

# Further work on a shard that is being grouped, while it is analysed.
Besides = Callable[[Corpus, list[Article]], Arrays]


def sharded_stories(given: Spooled, settings: GroupingSettings) -> Rows[StoryRow]:
    """The rows of `stories` for an input on disk."""
    check_method(settings)
    with given.run("stories", settings) as run:
        stage = Stage(Message("scale.finding_stories"), partial(_group_and_explain, settings))
        shards = run.overlapping(stage)
        label = Message("scale.distant_copies")
        distant = distant_copies(run, shards, Stage(label, _fold_and_explain))
        found = _join(originals_of(len(run.spool), shards + distant), shards)
        words = _explanations(run, shards + distant, found.partners)
        storylines = _link(run, shards, found.labels, settings)
    rows = given.rows(
        StoryRow,
        lambda numbers: story_columns(
            found, storylines, given.spool.ids, numbers, map(bytes.decode, words.take(numbers))
        ),
    )
    return replace(rows, profiles=KeptProfiles.of(storylines.profiles, given.spool.ids))


def check_method(settings: GroupingSettings) -> None:
    if settings.method != DEFAULT_METHOD:
        raise InputError(Message("scale.too_large_for_method", method=settings.method))


def find_groups(
    run: ShardedRun, settings: GroupingSettings, besides: Besides | None = None
) -> tuple[Groups, list[Shard]]:
    """The reprints, stories and storylines, and the shards with what `besides` found in each."""
    check_method(settings)
    own, ids = settings.stories, run.spool.ids
    label = Message("scale.finding_stories")
    if own is None:
        stage = Stage(label, partial(_group_besides, settings, besides), reads_articles=True)
    else:
        stage = Stage(label, partial(_profile_given, besides), reads_articles=True)
        labels = own_labels(own, ids)
        stage = replace(stage, further=lambda shard: (first_equal(labels[shard]),))
    shards = run.overlapping(stage)
    distant = Stage(Message("scale.distant_copies"), fold, morphology=False)
    originals = originals_of(len(ids), shards + distant_copies(run, shards, distant))
    found = _join(originals, shards) if own is None else Grouping.of_labels(labels)
    storylines, links, _ = _link(run, shards, found.labels, settings)
    in_edition = np.zeros(len(ids), bool)
    groups = Groups(
        originals, found.labels, found.confidence, in_edition, {}, storylines, links=links
    )
    return groups, shards


def _join(originals: Ints, shards: list[Shard]) -> Grouping:
    windows = [articles[done["window"]] for articles, done in shards]
    return join_windows(originals, windows, [_grouping(done) for _, done in shards])


def _link(
    run: ShardedRun, shards: list[Shard], stories: Ints, settings: GroupingSettings
) -> Linked:
    """The storylines, from the profiles of the stories' parts in each shard."""
    run.runner.rest()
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


def _group_and_explain(settings: GroupingSettings, corpus: Corpus) -> Arrays:
    originals, found = group(corpus, settings, one_window=True)
    return _grouped(corpus, originals, found) | _explained(corpus, found.partners)


def _group_besides(
    settings: GroupingSettings, besides: Besides | None, corpus: Corpus, articles: list[Article]
) -> Arrays:
    grouped = _grouped(corpus, *group(corpus, settings, one_window=True))
    return grouped | (besides(corpus, articles) if besides else {})


def _profile_given(
    besides: Besides | None, corpus: Corpus, articles: list[Article], labels: Ints
) -> Arrays:
    profiled = _profiled(corpus, find_reprints(corpus), labels)
    return profiled | (besides(corpus, articles) if besides else {})


def _grouped(corpus: Corpus, originals: Ints, found: Grouping) -> Arrays:
    window = np.flatnonzero(originals == np.arange(len(corpus)))
    return _profiled(corpus, originals, found.labels) | {
        "window": window,
        "labels": np.searchsorted(window, found.labels[window]),
        "confidence": found.confidence[window],
        "partners": np.searchsorted(window, found.partners[window]),
    }


def _profiled(corpus: Corpus, originals: Ints, labels: Ints) -> Arrays:
    keys, words = spell_keys(corpus)
    return with_keys(corpus, originals) | {
        "profiles": profile_stories(corpus, labels),
        "word_keys": keys,
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
    }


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
