"""Putting storylines into sections and into order."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.compose.selection import Selection
from svodka.compose.subheadings import choose_subheadings, find_subjects
from svodka.model import Language
from svodka.similarity.neighbours import strongest
from svodka.similarity.vectors import group_sums, unit_rows
from svodka.stages.ordering import thematic_order
from svodka.stages.ordering.similarities import theme_vectors
from svodka.workers import Workers

_TERMS_PER_STORYLINE = 60
_MOST_THEMES = 12


@dataclass(frozen=True)
class SectionPlan:
    """A section, as the numbers of its storylines in order."""

    title: str
    storylines: Ints
    level: int = 1


@dataclass(frozen=True)
class SectionPlanner:
    """Orders the storylines of a selection, and cuts and names their themes."""

    selection: Selection
    # For each storyline: the best article of its lead, and its importance.
    best: Ints
    importance: Floats
    workers: Workers
    # Each article's storyline, if the selection is only a sample of the input.
    storylines: Ints | None = None

    @cached_property
    def _vectors(self) -> csr_array:
        groups = self.selection.groups
        storylines = (
            groups.storylines[groups.stories] if self.storylines is None else self.storylines
        )
        sums = group_sums(storylines, theme_vectors(self.selection.corpus))
        return unit_rows(strongest(sums, _TERMS_PER_STORYLINE))

    def in_order(self, storylines: Ints, order: Literal["importance", "time"]) -> Ints:
        """The storylines from the most important, or from the earliest."""
        if order == "time":
            # Storylines are numbered by their earliest articles.
            return np.sort(storylines)
        return storylines[np.argsort(-self.importance[storylines], kind="stable")]

    def by_theme(self, storylines: Ints) -> Ints:
        """The storylines with like beside like, beginning at the more important end."""
        if len(storylines) < 3:
            return self.in_order(storylines, "importance")
        ordered = storylines[thematic_order(self._vectors[storylines], self.workers)]
        first, last = self.importance[ordered[[0, -1]]]
        return ordered[::-1] if last > first else ordered

    def themes(
        self, storylines: Ints, shown: Bools, language: Language
    ) -> tuple[list[SectionPlan], Ints]:
        """Sections whose titles are true of each of their storylines, and the storylines left."""
        ranked = self.in_order(storylines[shown[storylines]], "importance")
        subjects = find_subjects(
            self.selection.corpus, self.best[ranked], language, most=_MOST_THEMES
        )
        plans = [SectionPlan(subject.title, ranked[subject.stories]) for subject in subjects]
        rest = np.setdiff1d(storylines, ranked[[at for s in subjects for at in s.stories]])
        return plans, rest

    def with_subheadings(
        self, title: str, blocks: Ints, language: Language
    ) -> tuple[Ints, dict[int, str]]:
        """A section's shown storylines grouped under sub-headings, and those by their first."""
        order, titles = choose_subheadings(
            self.selection.corpus, self.best[blocks], language, title
        )
        return blocks[order], {int(blocks[at]): heading for at, heading in titles.items()}
