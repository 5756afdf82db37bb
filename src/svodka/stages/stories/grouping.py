"""The result of the story stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.stages.stories.graph import Pairs


@dataclass(frozen=True)
class Doubts:
    """Pairs of stories that were nearly merged, as their labels, the likeliest first."""

    left: Ints
    right: Ints
    probabilities: Floats

    @classmethod
    def latest(cls, parts: Sequence[Self], labels: Ints) -> Self:
        """From pairs of articles: each pair of their stories once, as it was judged last."""
        ones = labels[np.concatenate([part.left for part in parts])]
        others = labels[np.concatenate([part.right for part in parts])]
        apart = np.flatnonzero(ones != others)
        pairs, places = Pairs.distinct(ones[apart], others[apart], len(labels))
        lasts = np.zeros(len(pairs), np.intp)
        np.maximum.at(lasts, places, apart)
        probabilities = np.concatenate([part.probabilities for part in parts])[lasts]
        order = np.argsort(-probabilities, kind="stable")
        return cls(pairs.left[order], pairs.right[order], probabilities[order])

    def above(self, probability: float) -> Self:
        kept = self.probabilities > probability
        return type(self)(self.left[kept], self.right[kept], self.probabilities[kept])


@dataclass(frozen=True)
class Grouping:
    # For each article, the index of the earliest article of its story.
    labels: Ints
    # From 0 to 1: that the article belongs with the rest of its story or, if alone, with no other.
    confidence: Floats
    # The closest other article of the same story; an article that is alone has its own index.
    partners: Ints
    doubts: Doubts

    @classmethod
    def of_labels(cls, labels: Ints) -> Self:
        """For a method that has no probabilities, and so no doubts."""
        partners = labels.copy()
        later = np.flatnonzero(labels != np.arange(len(labels)))
        firsts, places = np.unique(labels[later], return_index=True)
        partners[firsts] = later[places]
        none = labels[:0]
        return cls(labels, np.ones(len(labels)), partners, Doubts(none, none, np.zeros(0)))
