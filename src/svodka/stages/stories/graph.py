"""Scored pairs, and the ways of merging along them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, mix, numbered, owners, starts_of

# A group this many times larger than another may take it in without choosing it.
_MUCH_LARGER = 3
# A group with this many likely partners lies inside a large story, where any order of merging does.
_MANY_PARTNERS = 6


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs of nodes with `left < right`, in ascending order."""

    left: Ints
    right: Ints
    size: int

    def __len__(self) -> int:
        return len(self.left)

    @classmethod
    def distinct(cls, ones: Ints, others: Ints, size: int) -> tuple[Self, Ints]:
        """The pairs, and the place among them of each given one."""
        keys = np.minimum(ones, others).astype(np.int64) * size + np.maximum(ones, others)
        firsts, places = numbered(keys)
        left, right = np.divmod(keys.take(firsts), max(size, 1))
        return cls(left, right, size), places

    def take(self, chosen: Ints | Bools | slice) -> Self:
        return type(self)(self.left[chosen], self.right[chosen], self.size)

    def greatest(self, values: Floats) -> Floats:
        """Each node's greatest value, or 0."""
        greatest = np.zeros(self.size, values.dtype)
        np.maximum.at(greatest, self.left, values)
        np.maximum.at(greatest, self.right, values)
        return greatest

    def totals(self, values: Floats | None = None) -> Floats:
        """Each node's sum of values or, without them, its number of pairs."""
        ends = (np.bincount(end, values, self.size) for end in (self.left, self.right))
        return np.add(*ends, dtype=float)

    def best_partners(self, values: Floats) -> Ints:
        """Each node's partner in its pair of greatest value, or the node itself."""
        # Ties are broken at random but alike at both ends, so that many choices are mutual.
        noise = (mix(self.left * self.size + self.right) >> 40) * 2.0**-60
        values = np.maximum(values, 0) + noise
        greatest, partners = self.greatest(values), np.arange(self.size)
        for ones, others in ((self.left, self.right), (self.right, self.left)):
            best = np.flatnonzero(values == greatest.take(ones))
            partners[ones[best]] = others[best]
        return partners

    def rivals(self, values: Floats) -> tuple[Floats, Floats]:
        """For each pair, the greatest value that its left and its right node have elsewhere."""
        partners, greatest = self.best_partners(values), self.greatest(values)
        second = np.zeros_like(greatest)
        ends = [(self.left, self.right), (self.right, self.left)]
        for ones, others in ends:
            np.maximum.at(second, ones, values * (partners[ones] != others))
        left, right = (np.where(partners[a] == b, second[a], greatest[a]) for a, b in ends)
        return left, right


def average_linkage(pairs: Pairs, scores: Floats, threshold: float) -> Ints:
    """Cluster by average linkage; returns each node's group as its lowest node.

    A pair that is not listed scores 0. Groups that are each other's best merge all at once, which
    gives the same tree as one by one.
    """
    labels, totals = np.arange(pairs.size), scores.astype(float)
    while True:
        sizes = np.bincount(labels, minlength=pairs.size)
        means = totals / (sizes[pairs.left] * sizes[pairs.right])
        # A mean never rises above the greatest that it is made of, so the others are finished.
        open_ = pairs.greatest(means) > threshold
        kept = open_[pairs.left] & open_[pairs.right]
        if not kept.any():
            return labels
        pairs, totals = pairs.take(kept), totals[kept]
        partners, nodes = pairs.best_partners(means[kept]), np.arange(pairs.size)
        targets = np.where(partners[partners] == nodes, np.minimum(nodes, partners), nodes)
        labels = targets[labels]
        left, right = targets[pairs.left], targets[pairs.right]
        apart = left != right
        pairs, places = Pairs.distinct(left[apart], right[apart], pairs.size)
        totals = np.bincount(places, totals[apart], len(pairs))


def merge_best(pairs: Pairs, scores: Floats, sizes: Ints) -> Ints:
    """The node that each node merges into in one round, given the likely pairs.

    Two that are each other's best merge. So does a node with a best partner much larger than
    itself, if that one goes nowhere else. A node with many partners always follows its best one,
    so that the pieces of a large story at least halve in each round.
    """
    partners, nodes = pairs.best_partners(scores), np.arange(pairs.size)
    mutual = partners[partners] == nodes
    follows = mutual[partners] & (sizes[partners] >= _MUCH_LARGER * sizes)
    follows |= pairs.totals() >= _MANY_PARTNERS
    targets = np.where(mutual, np.minimum(nodes, partners), np.where(follows, partners, nodes))
    # Each pass doubles the length of the paths followed.
    for _ in range(pairs.size.bit_length()):
        targets = targets[targets]
    return targets


def membership(labels: Ints, groups: Ints) -> csr_array:
    """A matrix of the ascending `groups` by nodes, whose rows average over the members."""
    members = np.flatnonzero(np.isin(labels, groups))
    members = members[np.argsort(labels[members], kind="stable")]
    starts = starts_of(np.bincount(labels[members], minlength=len(labels))[groups])
    shares = (1 / np.diff(starts)).astype(np.float32)[owners(starts)]
    return csr_array((shares, members, starts), (len(groups), len(labels)))
