"""Sparse rows whose entries have a weight in each of several channels.

A pair of rows is then intersected once for all the channels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import (
    Floats,
    Ints,
    batches,
    owners,
    ranges,
    run_starts,
    sorting_order,
    starts_of,
)
from svodka.similarity.vectors import shared_entries

_BATCH_ENTRIES = 30_000


@dataclass(frozen=True)
class Overlap:
    """What pairs of rows have in common. The arrays are of pairs by channels."""

    cosines: Floats
    # The share of one side's weight that falls on columns which the other side has too.
    left_covered: Floats
    right_covered: Floats
    left_masses: Floats
    right_masses: Floats
    # For each pair, the number of columns in common.
    shared: Ints

    @property
    def products(self) -> Floats:
        """The dot products before scaling, in which long texts with much in common stand out."""
        return self.cosines * np.sqrt(self.left_masses * self.right_masses)

    @property
    def conflicts(self) -> Floats:
        """The lesser of the two sides' weights that the other side lacks, such as another place."""
        left = self.left_masses * (1 - self.left_covered)
        return np.maximum(np.minimum(left, self.right_masses * (1 - self.right_covered)), 0)


@dataclass(frozen=True)
class ChannelMatrix:
    """A row for each text or group of texts; in each channel the row is a unit vector.

    Columns that only one text has count in the vectors' lengths, but are not stored.
    """

    # The share of the row's texts that have the column.
    presence: csr_array
    # Entries by channels.
    weights: Floats
    # Rows by channels: the squared length before scaling, and the share of it that is not stored.
    masses: Floats
    unshared: Floats
    # Rows by channels: the length of the mean of the row's texts' vectors; 1 for one text.
    cohesion: Floats

    @classmethod
    def build(cls, rows: Ints, columns: Ints, channels: Sequence[Floats], size: int) -> Self:
        """Build it from distinct entries, sorted by row, with a weight in each channel."""
        every = np.searchsorted(rows, np.arange(size + 1))
        common = np.bincount(columns) > 1
        is_kept = common.take(columns)
        starts = starts_of(is_kept).take(every).astype(np.int32)
        weights = np.empty((starts[-1], len(channels)), np.float32)
        masses, stored = np.empty((2, size, len(channels)), np.float32)
        # Whole copies of the weights would be the peak of a window's memory.
        for batch in batches(np.diff(every), _BATCH_ENTRIES):
            given, kept = (bounds[batch.start : batch.stop + 1] for bounds in (every, starts))
            entries, part = slice(given[0], given[-1]), weights[kept[0] : kept[-1]]
            values = np.stack([c[entries] for c in channels], axis=1, dtype=np.float32)
            masses[batch] = segment_totals(np.square(values), given - given[0])
            values.compress(is_kept[entries], axis=0, out=part)
            part *= np.repeat(_inverse_root(masses[batch]), np.diff(kept), axis=0)
            stored[batch] = segment_totals(np.square(part), kept - kept[0])

        columns = (np.cumsum(common, dtype=np.int32) - 1).take(columns.compress(is_kept))
        shape = (size, max(1, int(common.sum())))
        presence = csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
        unshared = np.maximum((masses > 0) - stored, 0)
        return cls(presence, weights, masses, unshared, np.ones_like(masses))

    def channel(self, number: int) -> csr_array:
        entries = self.presence
        return csr_array((self.weights[:, number], entries.indices, entries.indptr), entries.shape)

    def centroids(self, members: csr_array) -> Self:
        """A row for each row of `members`, which holds the shares of this matrix's rows in it."""
        starts, width = self.presence.indptr, self.presence.shape[1]
        begins, ends = starts[members.indices], starts[members.indices + 1]
        entries = ranges(begins, ends)
        keys = np.repeat(owners(members.indptr).astype(np.int64) * width, ends - begins)
        keys += self.presence.indices[entries]
        order = sorting_order(keys)
        runs = run_starts(keys[order])
        shares = np.repeat(members.data, ends - begins)[order]
        mean = csr_array((shares, entries[order], runs), (len(runs) - 1, len(self.weights)))
        rows, columns = np.divmod(keys[order[runs[:-1]]], width)
        starts = starts_of(np.bincount(rows, minlength=members.shape[0]))

        weights, unshared = mean @ self.weights, members.power(2) @ self.unshared
        scale = _inverse_root(segment_totals(np.square(weights), starts) + unshared)
        weights *= scale.take(rows, axis=0)
        presence = csr_array((mean @ self.presence.data, columns, starts), (len(scale), width))
        return type(self)(presence, weights, members @ self.masses, unshared * scale**2, 1 / scale)

    def overlap(self, left: Ints, right: Ints) -> Overlap:
        starts, ours, theirs = shared_entries(self.presence, left, right)
        first, second = self.weights.take(ours, axis=0), self.weights.take(theirs, axis=0)
        cosines = segment_totals(first * second, starts)
        return Overlap(
            cosines,
            _adder(starts, self.presence.data.take(theirs)) @ np.square(first, out=first),
            _adder(starts, self.presence.data.take(ours)) @ np.square(second, out=second),
            self.masses.take(left, axis=0),
            self.masses.take(right, axis=0),
            np.diff(starts),
        )


def segment_totals(values: Floats, starts: Ints) -> Floats:
    """Sum the rows of each segment; unlike `reduceat`, this is quick and allows empty ones."""
    return _adder(starts, np.ones(len(values), np.float32)) @ values


def _adder(starts: Ints, factors: Floats) -> csr_array:
    """The matrix whose product with an array sums each segment, weighted by `factors`."""
    columns = np.arange(len(factors), dtype=np.int32)
    return csr_array((factors, columns, starts.astype(np.int32)), (len(starts) - 1, len(factors)))


def _inverse_root(squares: Floats) -> Floats:
    return 1 / np.sqrt(np.maximum(squares, 1e-12))
