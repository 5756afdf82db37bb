"""Putting stories into sections and into order."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.compose.material import Material
from svodka.compose.settings import Order
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import group_sums, unit_rows
from svodka.stages.ordering import cut_into_themes, key_phrases, thematic_order
from svodka.stages.ordering.likeness import theme_vectors
from svodka.workers import Workers

_TERMS_PER_STORY = 60
_MOST_THEMES = 12
# A section of two such runs or more gets sub-headings.
_STORIES_PER_SUBHEADING = 6
_CONTEXT_STORIES = 10
_UNSHOWN_NAMING = 60


@dataclass(frozen=True)
class Shelf:
    """A section, as the numbers of its stories in order."""

    title: str
    stories: Ints
    level: int = 1


@dataclass(frozen=True)
class Arranger:
    material: Material
    # For each story.
    best: Ints
    importance: Floats
    workers: Workers

    @cached_property
    def _vectors(self) -> csr_array:
        sums = group_sums(self.material.groups.stories, theme_vectors(self.material.corpus))
        return unit_rows(strongest(sums, _TERMS_PER_STORY))

    def in_order(self, stories: Ints, order: Order) -> Ints:
        """Stories are numbered by their earliest articles, so ascending numbers follow time."""
        if order == "time":
            return np.sort(stories)
        if order == "importance" or len(stories) < 3:
            return stories[np.argsort(-self.importance[stories], kind="stable")]
        return stories[thematic_order(self._vectors[stories], self.workers)]

    def bigger_end_first(self, stories: Ints, shown: Bools) -> Ints:
        ends = self.importance[stories[shown[stories]]]
        return stories[::-1] if len(ends) and ends[-1] > ends[0] else stories

    def themes(self, stories: Ints, shown_count: int) -> list[Shelf]:
        """Cut the thematic order of all the stories into sections, as yet without titles."""
        count = min(_MOST_THEMES, round(math.sqrt(min(shown_count, len(stories)))))
        ordered = self.in_order(stories, "theme")
        runs = _cut(ordered, self._vectors[ordered], count)
        if runs and self.importance[runs[-1]].max() > self.importance[runs[0]].max():
            runs.reverse()
        return [Shelf("", run) for run in runs]

    def named(self, shelves: list[Shelf], shown: Bools, fallback: str) -> list[Shelf]:
        """Name themes by the stories that the reader will find under them, and some of the rest.

        A few stories alone would give their own names in place of the theme's.
        """
        samples = []
        for shelf in shelves:
            rest = shelf.stories[~shown[shelf.stories]]
            rest = rest[np.argsort(-self.importance[rest], kind="stable")[:_UNSHOWN_NAMING]]
            samples.append(np.concatenate([shelf.stories[shown[shelf.stories]], rest]))
        titles = self._titles(samples)
        return [replace(s, title=t or fallback) for s, t in zip(shelves, titles, strict=True)]

    def subheadings(self, stories: Ints) -> dict[int, str]:
        """The stories of a long section in thematic order that open a new run, with its name."""
        count = min(len(stories) // _STORIES_PER_SUBHEADING, round(1.2 * math.sqrt(len(stories))))
        if count < 2:
            return {}
        # Two stories on one theme may share no word; their neighbours in all the news do.
        context = nearest_neighbours(self._vectors, _CONTEXT_STORIES, self.workers, rows=stories)
        vectors = unit_rows(self._vectors[stories] + unit_rows(context) @ self._vectors)
        runs = _cut(stories, vectors, count)
        named = zip(runs, self._titles(runs), strict=True)
        return {int(run[0]): title for run, title in named if title} if len(runs) > 1 else {}

    def _titles(self, runs: list[Ints]) -> list[str]:
        return key_phrases(self.material.corpus, [self.best[run] for run in runs])


def _cut(ordered: Ints, vectors: csr_array, count: int) -> list[Ints]:
    starts = cut_into_themes(vectors, count)
    return [ordered[begin:end] for begin, end in pairwise(starts.tolist())]
