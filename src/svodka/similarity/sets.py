"""Texts as sets of hashes, and the pairs of them that are worth comparing."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    batches,
    find_sorted,
    owners,
    ranges,
    run_starts,
    segment_sums,
    starts_of,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BATCH_HASHES = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Fingerprints:
    """A set of 64-bit hashes for each text; `fingerprints[i]` is that of text `i`, sorted."""

    starts: Ints
    hashes: Hashes

    @classmethod
    def collect(cls, texts: Ints, hashes: Hashes, count: int) -> Self:
        """The sets of `count` texts, from hashes that each belong to one of them."""
        keys = _keys(texts, hashes)
        order = np.argsort(keys)
        order = order[run_starts(keys[order])[:-1]]
        return cls(np.searchsorted(texts[order], np.arange(count + 1)), hashes[order])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, text: int) -> Hashes:
        text = range(len(self))[text]
        return self.hashes[self.starts[text] : self.starts[text + 1]]

    def __repr__(self) -> str:
        return f"Fingerprints: {len(self):,} texts, {len(self.hashes):,} hashes"

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def texts(self) -> Ints:
        """The text that each of `hashes` belongs to."""
        return owners(self.starts)

    def keep(self, kept: Bools) -> Self:
        """The same texts with only some of `hashes`."""
        return type(self)(np.searchsorted(np.flatnonzero(kept), self.starts), self.hashes[kept])

    def has(self, texts: Ints, hashes: Hashes) -> Bools:
        """Whether each text's set holds the hash beside it."""
        if not len(self.hashes):
            return np.zeros(len(texts), bool)
        return find_sorted(self._sorted_keys, _keys(texts, hashes))[1]

    def shared(self, first: Ints, second: Ints) -> Ints:
        """The size of the intersection for each pair of texts."""
        swap = self.sizes[first] > self.sizes[second]
        small, large = np.where(swap, second, first), np.where(swap, first, second)
        counts = []
        for batch in batches(self.sizes[small], _BATCH_HASHES):
            sizes, begins = self.sizes[small[batch]], self.starts[small[batch]]
            hashes = self.hashes[ranges(begins, begins + sizes)]
            found = self.has(np.repeat(large[batch], sizes), hashes)
            counts.append(segment_sums(found, starts_of(sizes)))
        return np.concatenate(counts)

    def matrix(self) -> "csr_array":
        """Texts by distinct hashes, with a one where a text has the hash."""
        from scipy.sparse import csr_array

        distinct, columns = np.unique(self.hashes, return_inverse=True)
        ones = np.ones(len(columns), np.float32)
        return csr_array((ones, columns, self.starts), (len(self), len(distinct)))

    @cached_property
    def _sorted_keys(self) -> Hashes:
        return _keys(self.texts, self.hashes)


def _keys(texts: Ints, hashes: Hashes) -> Hashes:
    # Within one text, half of a hash tells it from the others.
    keys = texts.astype(np.uint64) << np.uint64(32)
    keys |= hashes >> 32
    return keys


def likely_pairs(sets: Fingerprints, count: int = 6) -> Ints:
    """Rows (earlier, later) of texts that share hashes; `count` at most for each later text.

    A hash votes only for the first text that has it and for the previous one, so that any number
    of texts may share it in linear time.
    """
    bits = len(sets).bit_length()
    packed = np.sort((sets.hashes >> bits << bits) | sets.texts.astype(np.uint64))
    texts = (packed & ((1 << bits) - 1)).astype(np.int64)
    buckets = run_starts(packed >> bits)
    firsts = np.repeat(texts[buckets[:-1]], np.diff(buckets))
    at = np.flatnonzero(texts != firsts)
    votes = np.sort(np.tile(texts[at] << bits, 2) | np.concatenate([firsts[at], texts[at - 1]]))
    tallies = run_starts(votes)
    later, earlier = np.divmod(votes[tallies[:-1]], 1 << bits)
    order = np.lexsort((-np.diff(tallies), later))
    best = order[np.arange(len(order)) - np.searchsorted(later, later) < count]
    best = best[earlier[best] != later[best]]
    return np.stack([earlier[best], later[best]], axis=1)
