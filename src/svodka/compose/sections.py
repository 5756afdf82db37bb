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
from svodka.similarity.neighbours import strongest
from svodka.similarity.vectors import count_matrix, term_counts, tfidf_vectors, unit_rows
from svodka.stages.ordering import cut_into_themes, key_phrases, thematic_order
from svodka.workers import Workers

_TERMS_PER_STORY = 60
_MOST_THEMES = 12
# A section of two such runs or more gets sub-headings.
_STORIES_PER_SUBHEADING = 7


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
        corpus, groups = self.material.corpus, self.material.groups
        members = count_matrix(groups.stories, np.arange(len(corpus)), (groups.count, len(corpus)))
        return unit_rows(strongest(members @ tfidf_vectors(term_counts(corpus)), _TERMS_PER_STORY))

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
        runs = self._cut(self.in_order(stories, "theme"), count)
        if runs and self.importance[runs[-1]].max() > self.importance[runs[0]].max():
            runs.reverse()
        return [Shelf("", run) for run in runs]

    def named(self, shelves: list[Shelf], shown: Bools, fallback: str) -> list[Shelf]:
        """Name themes by the stories that the reader will find under them."""
        titles = self._titles([shelf.stories[shown[shelf.stories]] for shelf in shelves])
        return [replace(s, title=t or fallback) for s, t in zip(shelves, titles, strict=True)]

    def subheadings(self, stories: Ints) -> dict[int, str]:
        """The stories of a long section in thematic order that open a new run, with its name."""
        count = min(len(stories) // _STORIES_PER_SUBHEADING, round(math.sqrt(len(stories))))
        if count < 2:
            return {}
        runs = self._cut(stories, count)
        named = zip(runs, self._titles(runs), strict=True)
        return {int(run[0]): title for run, title in named if title} if len(runs) > 1 else {}

    def _titles(self, runs: list[Ints]) -> list[str]:
        return key_phrases(self.material.corpus, [self.best[run] for run in runs])

    def _cut(self, ordered: Ints, count: int) -> list[Ints]:
        starts = cut_into_themes(self._vectors[ordered], count)
        return [ordered[begin:end] for begin, end in pairwise(starts.tolist())]
