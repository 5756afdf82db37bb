"""Stories in a sharded input: each shard is grouped as a window, and the windows are joined."""

from functools import partial

import numpy as np

from svodka.arrays import Ints
from svodka.scale.records import Records
from svodka.scale.reprints import DISTANT_LABEL, distant_copies, fold, originals_of
from svodka.scale.runner import Arrays, Done, as_notes
from svodka.scale.shards import Shard, ShardedRun, Stage
from svodka.stages.stories import Doubts, Grouping, StoryModel, group_window, join_windows
from svodka.stages.stories.run import shared_words
from svodka.text import Corpus


def sharded_stories(
    run: ShardedRun, granularity: float, model: StoryModel | None
) -> tuple[Grouping, Records]:
    """The stories, and for each article the words that it shares with its partner."""
    shards = run.overlapping(Stage("Finding stories", partial(_group, granularity, model)))
    distant = distant_copies(run, shards, Stage(DISTANT_LABEL, _fold_and_explain))
    found = join_windows(
        originals_of(len(run.spool), shards + distant),
        [articles[done["window"]] for articles, done in shards],
        [_grouping(done) for _, done in shards],
    )
    return found, _explanations(run, shards + distant, found.partners)


def _group(granularity: float, model: StoryModel | None, corpus: Corpus) -> Arrays:
    folded = fold(corpus)
    partners = folded["originals"].copy()
    window = np.flatnonzero(partners == np.arange(len(corpus)))
    found = group_window(corpus.take(window), granularity=granularity, model=model)
    partners[window] = window[found.partners]
    grouped = {"labels": found.labels, "confidence": found.confidence, "partners": found.partners}
    return folded | grouped | {"window": window} | _explained(corpus, partners)


def _fold_and_explain(corpus: Corpus) -> Arrays:
    folded = fold(corpus)
    return folded | _explained(corpus, folded["originals"])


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
