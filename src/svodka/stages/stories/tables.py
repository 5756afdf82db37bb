"""Sparse rows whose entries carry several weights, so that a pair is intersected once for all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, owners, ranges, run_starts, starts_of
from svodka.similarity.vectors import shared_entries


@dataclass(frozen=True)
class Overlap:
    """For each pair and channel."""

    cosines: Floats
    # The share of one side's weight that falls on columns which the other side has too.
    left_covered: Floats
    right_covered: Floats


@dataclass(frozen=True)
class Table:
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

    @classmethod
    def build(cls, rows: Ints, columns: Ints, weights: Floats, size: int) -> Self:
        """From distinct entries in the order of their rows, with a line of weights for each."""
        starts = starts_of(np.bincount(rows, minlength=size))
        masses = segment_totals(np.square(weights), starts)
        common = np.bincount(columns) > 1
        kept = np.flatnonzero(common[columns])
        rows = rows[kept]
        starts = starts_of(np.bincount(rows, minlength=size))
        weights = weights.take(kept, axis=0)
        weights *= _inverse_root(masses).take(rows, axis=0)
        presence = csr_array(
            (np.ones(len(kept), np.float32), (np.cumsum(common) - 1)[columns[kept]], starts),
            (size, max(1, int(common.sum()))),
        )
        unshared = (masses > 0) - segment_totals(np.square(weights), starts)
        return cls(presence, weights, masses, np.maximum(unshared, 0))

    def channel(self, number: int) -> csr_array:
        entries = self.presence
        return csr_array((self.weights[:, number], entries.indices, entries.indptr), entries.shape)

    def centroids(self, members: csr_array) -> Self:
        """A row for each row of `members`, which holds the shares of this table's rows in it."""
        starts, width = self.presence.indptr, self.presence.shape[1]
        begins, ends = starts[members.indices], starts[members.indices + 1]
        entries = ranges(begins, ends)
        keys = np.repeat(owners(members.indptr).astype(np.int64) * width, ends - begins)
        keys += self.presence.indices[entries]
        order = np.argsort(keys)
        runs = run_starts(keys[order])
        shares = np.repeat(members.data, ends - begins)[order]
        mean = csr_array((shares, entries[order], runs), (len(runs) - 1, len(self.weights)))
        rows, columns = np.divmod(keys[order[runs[:-1]]], width)
        starts = starts_of(np.bincount(rows, minlength=members.shape[0]))

        weights, unshared = mean @ self.weights, members.power(2) @ self.unshared
        scale = _inverse_root(segment_totals(np.square(weights), starts) + unshared)
        weights *= scale.take(rows, axis=0)
        presence = csr_array((mean @ self.presence.data, columns, starts), (len(scale), width))
        return type(self)(presence, weights, members @ self.masses, unshared * scale**2)

    def overlap(self, left: Ints, right: Ints) -> Overlap:
        starts, ours, theirs = shared_entries(self.presence, left, right)
        first, second = self.weights.take(ours, axis=0), self.weights.take(theirs, axis=0)
        return Overlap(
            segment_totals(first * second, starts),
            segment_totals(np.square(first, out=first), starts, self.presence.data[theirs]),
            segment_totals(np.square(second, out=second), starts, self.presence.data[ours]),
        )


def segment_totals(values: Floats, starts: Ints, factors: Floats | None = None) -> Floats:
    """Sum the lines of each segment; unlike `reduceat`, this is quick and allows empty ones."""
    factors = np.ones(len(values), np.float32) if factors is None else factors
    adder = csr_array((factors, np.arange(len(values)), starts), (len(starts) - 1, len(values)))
    return adder @ values


def _inverse_root(squares: Floats) -> Floats:
    return 1 / np.sqrt(np.maximum(squares, 1e-12))
