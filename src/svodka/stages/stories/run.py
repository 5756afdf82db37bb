"""Grouping a whole input, window by window."""

import numpy as np

from svodka.arrays import Bools, Ints, first_equal
from svodka.errors import UsageError
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import term_counts, tfidf_vectors
from svodka.stages.stories.explanation import explain
from svodka.stages.stories.grouping import Doubts, Grouping
from svodka.stages.stories.joining import NEW, join_window
from svodka.stages.stories.model import StoryModel
from svodka.stages.stories.timeline import credible_times, cut_windows
from svodka.stages.stories.window import DEFAULT_GRANULARITY, group_window
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers


def check_granularity(granularity: float) -> None:
    if not (isinstance(granularity, int | float) and 0 <= granularity <= 1):
        raise UsageError(f"granularity is a number from 0 to 1, not {granularity!r}")


def find_stories(
    corpus: Corpus,
    *,
    reprints: Ints | None = None,
    granularity: float = DEFAULT_GRANULARITY,
    model: StoryModel | None = None,
    workers: Workers = SERIAL,
) -> Grouping:
    """Group a chronological corpus. `reprints` gives each article's original, or its own index.

    `granularity` runs from 0, for the narrowest events, to 1, for running stories.
    """
    check_granularity(granularity)
    own = np.arange(len(corpus))
    reprints = own if reprints is None else reprints
    originals = np.flatnonzero(reprints == own)
    windows = windows_of(corpus, originals, workers)
    inner = workers if len(windows) == 1 else SERIAL

    def group(window: Ints) -> Grouping:
        return group_window(
            corpus.take(window), granularity=granularity, model=model, workers=inner
        )

    return join_windows(reprints, windows, workers.threads(group, windows, "Finding stories"))


def join_windows(reprints: Ints, windows: list[Ints], groupings: list[Grouping]) -> Grouping:
    """One grouping of all articles from those of their windows, taken in order."""
    own = np.arange(len(reprints))
    labels = first_equal(_join_all(len(reprints), windows, groupings)[reprints])
    confidence, partners = np.zeros(len(reprints)), own.copy()
    doubts = []
    for window, found in zip(windows, groupings, strict=True):
        # An article in two windows is explained by the last one that gave it a partner.
        paired = window[found.partners] != window
        valid = paired & (labels[window[found.partners]] == labels[window])
        told = valid | (partners[window] == window)
        confidence[window[told]] = found.confidence[told]
        partners[window[valid]] = window[found.partners[valid]]
        near = found.doubts
        doubts.append(Doubts(window[near.left], window[near.right], near.probabilities))
    return Grouping(
        labels,
        confidence[reprints],
        np.where(reprints == own, partners, reprints),
        Doubts.latest(doubts, labels),
    )


def shared_words(corpus: Corpus, partners: Ints) -> list[str]:
    """Why each article is with its partner; empty for one that is alone."""
    paired = np.flatnonzero(partners != np.arange(len(corpus)))
    words = dict(zip(paired.tolist(), explain(corpus, paired, partners[paired]), strict=True))
    return [", ".join(words.get(article, ())) for article in range(len(corpus))]


def windows_of(corpus: Corpus, articles: Ints, workers: Workers) -> list[Ints]:
    """Cut the given articles into overlapping windows."""
    times = credible_times(corpus.times)[articles]
    windows = [articles[window] for window in cut_windows(times)]
    if len(windows) <= 1:
        return [articles]
    if np.isnan(times).any():
        windows.append(articles[_around(corpus, articles, np.isnan(times), workers)])
    return windows


def _around(corpus: Corpus, articles: Ints, undated: Bools, workers: Workers) -> Ints:
    """The undated articles and their nearest dated ones, through which they join dated stories."""
    vectors = strongest(tfidf_vectors(term_counts(corpus)[articles]), 30)
    rows = np.flatnonzero(undated)
    return np.union1d(rows, nearest_neighbours(vectors, 10, workers, rows=rows, floor=0.1).indices)


def _join_all(size: int, windows: list[Ints], groupings: list[Grouping]) -> Ints:
    stories = np.full(size, NEW)
    # What each story number has become; there is a number for each place in each window.
    current = np.arange(sum(map(len, windows)))
    used = 0
    for window, found in zip(windows, groupings, strict=True):
        known = stories[window]
        known[known != NEW] = _follow(current, known[known != NEW])
        joined = join_window(known, found.labels, used + np.arange(len(window)))
        stories[window], current[joined.absorbed] = joined.stories, joined.absorbers
        used += len(window)
    stories[stories != NEW] = _follow(current, stories[stories != NEW])
    return stories


def _follow(current: Ints, stories: Ints) -> Ints:
    while (current[stories] != stories).any():
        stories = current[stories]
    return stories
