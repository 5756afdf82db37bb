"""The features of a block that come from the scores of the blocks around it."""

import numpy as np

from svodka.arrays import Floats
from svodka.pages.body.relations import Relations
from svodka.pages.hints import hints
from svodka.pages.parsing.layout import Layout
from svodka.text.flags import Char

_WINDOW = 6
_NEIGHBOURS = np.array([[-2], [-1], [1], [2]])
# What a block of signs alone weighs, so that nothing divides by zero.
_NO_WORDS = 0.1
_END_MARKERS = ("comments", "related", "share", "byline")


class Surroundings:
    """Makes the features for each round's scores. What no score changes is worked out once.

    A block's mass is its expected number of body words.
    """

    def __init__(self, layout: Layout, relations: Relations) -> None:
        blocks, elements, count = layout.blocks, layout.blocks.elements, len(layout)
        self._layout, self._relations, self._elements = layout, relations, elements
        self._places, self._words = np.arange(count), layout.words + _NO_WORDS
        self._element_words = elements.sums(self._words) + _NO_WORDS

        ancestors, styles = relations.ancestors, relations.styles
        self._ancestor_words = self._element_words[ancestors]
        links = elements.sums(blocks.linked * self._words)[ancestors] / self._ancestor_words
        self._ancestors = np.empty((len(ancestors), 4, count), np.float32)
        self._ancestors[:, 2], self._ancestors[:, 3] = links, np.log(elements.sizes[ancestors])

        alike = styles[blocks.holders], styles[ancestors[0]], relations.levels
        groups = np.array([relations.siblings, relations.lookalikes, *alike])
        # With numbers of their own for each row, all the groups are summed in one go.
        self._groups = groups * len(groups) + np.arange(len(groups))[:, None]
        self._group_words = self._group_sums(self._words)
        self._group_sizes = np.log(np.bincount(self._groups[:2].ravel())[self._groups[:2]])

        self._near = self._places + _NEIGHBOURS + _WINDOW
        padded = np.zeros((4, count + 2 * _WINDOW), np.float32)
        padded[1:, _WINDOW:-_WINDOW] = np.log1p(layout.words), blocks.linked, blocks.headings
        self._neighbours = padded.take(self._near, axis=1).transpose(1, 0, 2).copy()
        self._colons = (layout.edges.last & Char.COLON) != 0
        markers = [hints("words").column[name] for name in _END_MARKERS]
        self._markers = layout.word_hints.T[markers] & (layout.words < 8)

    def features(self, scores: Floats) -> Floats:
        """A row for each feature."""
        mass = scores * self._words
        running = mass.cumsum()
        before, total = running - mass, running[-1] + 1
        element_mass, group_mass = self._elements.sums(mass), self._group_sums(mass)
        overall = [
            scores,
            before / total,
            np.log1p(before),
            np.log(total - running),
            np.full(len(mass), np.log(total)),
            self._layout.recurrence(scores),
            *self._in_container(mass, element_mass / (self._element_words + total)),
        ]
        tables = [
            np.array(overall),
            self._in_ancestors(element_mass, total),
            self._in_groups(group_mass[:2], total),
            *self._from_opening(scores, int(running.searchsorted(min(70, running[-1] / 3)))),
            *self._from_neighbours(scores),
            self._foreign_styles(element_mass / total),
            self._in_styles(group_mass[2:] - mass, total),
        ]
        return np.concatenate([t.reshape(-1, len(mass)) for t in tables], dtype=np.float32)

    def _group_sums(self, values: Floats) -> Floats:
        repeated = np.concatenate([values] * len(self._groups))
        return np.bincount(self._groups.ravel(), repeated)[self._groups]

    def _in_container(self, mass: Floats, fitness: Floats) -> list[Floats]:
        """Where each block stands to the element whose text would be the best extract."""
        best, places, depths = int(fitness.argmax()), self._places, self._relations.depths
        begin, end = int(self._elements.begins[best]), int(self._elements.ends[best])
        usual_depth = depths[begin:end] @ mass[begin:end] / (mass[begin:end].sum() + 1e-9)
        rows = np.zeros((5, len(mass)))
        rows[0, begin:end] = 1
        rows[1, :begin] = np.log1p(begin - places[:begin])
        rows[2, end:] = np.log1p(places[end:] - (end - 1))
        rows[3] = fitness[best]
        rows[4, begin:end] = np.minimum(np.maximum(depths[begin:end] - usual_depth, -3), 3)
        return list(rows)

    def _in_ancestors(self, element_mass: Floats, total: float) -> Floats:
        """For each ancestor: its share of the mass, its density, its links and its size."""
        rows, mass = self._ancestors.copy(), element_mass[self._relations.ancestors]
        rows[:, 0], rows[:, 1] = mass / total, mass / self._ancestor_words
        return rows

    def _in_groups(self, mass: Floats, total: float) -> Floats:
        """For siblings, then lookalikes: their share of the mass, their density and number."""
        to_best = mass / mass.max(axis=1, initial=1, keepdims=True)
        rows = [mass / total, to_best, mass / self._group_words[:2], self._group_sizes]
        return np.concatenate(rows, axis=1)

    def _from_opening(self, scores: Floats, first: int) -> list[Floats]:
        """What lies between the body's opening and each block; comments come after much else."""
        later = self._places > first
        sizes = self._elements.sizes[self._elements.common_with(first)]
        rest = (later * (1 - scores)).cumsum()
        # The longest run of other blocks so far.
        longest = np.maximum.accumulate(rest - np.maximum.accumulate(rest * (scores > 0.5)))
        return [
            np.log1p(rest),
            np.log1p(longest),
            np.log(sizes / sizes[min(first + 1, len(sizes) - 1)]),
            np.log1p((self._markers & later).cumsum(axis=1, dtype=np.float32)),
        ]

    def _from_neighbours(self, scores: Floats) -> list[Floats]:
        count = len(scores)
        padded = np.zeros(count + 2 * _WINDOW + 1)
        padded[_WINDOW + 1 : -_WINDOW] = scores
        running, rows = padded.cumsum(), self._neighbours.copy()
        rows[:, 0] = padded[1:][self._near]
        # A list that a sentence of the body introduces with a colon belongs to the body.
        introduces = padded[_WINDOW:-_WINDOW]
        introduces[1:] *= self._colons
        return [
            rows,
            running[_WINDOW : -_WINDOW - 1] - running[:count],
            running[2 * _WINDOW + 1 :] - running[_WINDOW + 1 : -_WINDOW],
            introduces[:-1],
            introduces[self._elements.begins[self._relations.ancestors[0]]],
        ]

    def _foreign_styles(self, shares: Floats) -> Floats:
        """How many elements around a block, bare and named, are unlike those around the body."""
        styles, named = self._relations.styles, self._relations.named
        foreign = np.maximum(1 - 2 * np.bincount(styles, shares), 0)[styles] ** 2
        return np.log1p([self._elements.inherit(foreign * kind) for kind in (~named, named)])

    def _in_styles(self, others: Floats, total: float) -> Floats:
        """The mass of the other blocks that are set alike, in whichever container they lie."""
        density = others / (self._group_words[2:] - self._words + 5)
        return np.concatenate([others / total, density], axis=1)
