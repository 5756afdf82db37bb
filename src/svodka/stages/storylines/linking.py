"""Linking a whole input's stories, window by window."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svodka.arrays import Bools, Floats, Ints, best_in_groups, first_equal
from svodka.messages import Message
from svodka.stages.storylines.centroids import merge_by_centroids
from svodka.stages.storylines.merging import (
    LEAST_PROBABILITY,
    UNKNOWN,
    Links,
    merge_groups,
    score_groups,
    score_links,
)
from svodka.stages.storylines.networks import StorylineModel, shipped_model
from svodka.stages.storylines.pairs import HOUR, LONGEST_PAUSE_SECONDS, Words, find_pairs
from svodka.stages.storylines.story_profiles import StoryProfiles, profile_stories
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

# A window links this long a run of stories, within these limits on their number.
_WINDOW_SECONDS = 28 * 24 * HOUR
_WINDOW_STORIES = 3_000, 100_000
# The most stories, already linked, that a window looks back on.
_CONTEXT_STORIES = 50_000
# Each may take 400 MiB.
_WINDOWS_AT_ONCE = 2


@dataclass(frozen=True)
class Storylines:
    """The result of the storyline stage. Each array has a row for each of `profiles`."""

    profiles: StoryProfiles
    # The storyline: a known label, or else the number of its earliest story.
    labels: Ints
    # The number of the closest story of the storyline; its own if it is alone or was known.
    partners: Ints
    # From 0 to 1: that the story belongs to its storyline or, if alone, to no other.
    confidence: Floats

    @property
    def stories(self) -> Ints:
        return self.profiles["story"]

    def rows(self, stories: Ints) -> Ints:
        """The row of each story number: `labels[rows(stories)]` gives each article's storyline."""
        order = np.argsort(self.stories)
        return order[np.searchsorted(self.stories[order], stories)]


def find_storylines(
    corpus: Corpus,
    stories: Ints,
    model: StorylineModel | None = None,
    workers: Workers = SERIAL,
) -> Storylines:
    """Link the stories of a corpus. `stories` has the number of each article's story."""
    return link_stories(profile_stories(corpus, stories), model=model, workers=workers)


def link_stories(
    profiles: StoryProfiles,
    known: Ints | None = None,
    model: StorylineModel | None = None,
    workers: Workers = SERIAL,
) -> Storylines:
    """Link stories by their profiles, one for each story, in any order.

    `known` has a storyline's label or `UNKNOWN` for each profile. Known labels are kept: other
    stories may join them, but no two are merged. None may be the number of an unlabelled story.
    """
    model = model or shipped_model()
    labels = np.full(len(profiles), UNKNOWN) if known is None else known.astype(np.int64)
    partners, confidence = profiles["story"].copy(), np.ones(len(profiles))

    def compare(window: Ints) -> tuple[Words, Links]:
        words = Words.of(profiles[window])
        return words, score_links(words, find_pairs(words, inner), model.stories)

    # Only merging depends on the windows before, so a few are compared side by side.
    windows = list(cut_windows(profiles, labels == UNKNOWN))
    inner = workers if len(windows) == 1 else replace(workers, progress=None)
    for first in range(0, len(windows), _WINDOWS_AT_ONCE):
        own = windows[first : first + _WINDOWS_AT_ONCE]
        for window, compared in zip(own, workers.threads(compare, own), strict=True):
            new, found = labels[window] == UNKNOWN, _merge_window(*compared, labels[window], model)
            labels[window], rows = found.labels, window[new]
            partners[rows], confidence[rows] = found.partners[new], found.confidence[new]
        if len(windows) > 1:
            workers.report_progress(Message("storylines.linking"), first + len(own), len(windows))
    return Storylines(profiles, labels, partners, confidence)


def cut_windows(profiles: StoryProfiles, new: Bools) -> Iterator[Ints]:
    """Rows in order of time: a run of the new stories, with the settled ones around it."""
    order = np.lexsort((profiles["story"], profiles["first"]))
    first, last, waiting = profiles["first"][order], profiles["last"][order], new[order]
    # Undated stories count as the latest.
    latest = np.fmax.reduce(first, initial=0)
    first, last = np.nan_to_num(first, nan=latest), np.nan_to_num(last, nan=latest)
    while len(own := np.flatnonzero(waiting)):
        count = np.searchsorted(first[own], first[own[0]] + _WINDOW_SECONDS)
        own = own[: np.clip(count, *_WINDOW_STORIES)]
        near = last >= first[own[0]] - LONGEST_PAUSE_SECONDS
        near &= first <= last[own].max() + LONGEST_PAUSE_SECONDS
        yield order[np.union1d(own, np.flatnonzero(near & ~waiting)[-_CONTEXT_STORIES:])]
        waiting[own] = False


def _merge_window(words: Words, links: Links, known: Ints, model: StorylineModel) -> Storylines:
    profiles = words.profiles
    groups, confidence = merge_groups(words, links, known, partial(score_groups, model.groups))
    groups, merges = merge_by_centroids(words, groups, known != UNKNOWN)
    stories = profiles["story"]
    labels = np.where(known[groups] == UNKNOWN, stories[first_equal(groups)], known[groups])

    inner = groups[links.left] == groups[links.right]
    left, right = links.left[inner], links.right[inner]
    ends, others = np.append(left, right), np.append(right, left)
    best = best_in_groups(ends, np.tile(links.probabilities[inner], 2))
    partners = stories.copy()
    # A story that was alone until the last check has no link, and only just belongs.
    partners[merges] = stories[merges[::-1]]
    confidence[np.setdiff1d(merges, ends)] = LEAST_PROBABILITY
    partners[ends[best]] = stories[others[best]]
    return Storylines(profiles, labels, partners, confidence)
