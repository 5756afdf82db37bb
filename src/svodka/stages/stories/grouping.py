"""The result of the story stage."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints


@dataclass(frozen=True)
class Doubts:
    """Pairs of stories that were nearly merged, as their labels, the likeliest first."""

    left: Ints
    right: Ints
    probabilities: Floats

    @classmethod
    def among(cls, ones: Ints, others: Ints, probabilities: Floats) -> Self:
        """Each pair of different stories once, with the last probability given for it."""
        apart = np.flatnonzero(ones != others)[::-1]
        ends = np.sort([ones[apart], others[apart]], axis=0)
        ends, lasts = np.unique(ends, axis=1, return_index=True)
        probabilities = probabilities[apart[lasts]]
        order = np.argsort(-probabilities, kind="stable")
        return cls(ends[0, order], ends[1, order], probabilities[order])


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
