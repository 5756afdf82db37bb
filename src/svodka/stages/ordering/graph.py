"""The sparse graph that ties each text to its nearest neighbours."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, owners, starts_of
from svodka.similarity.neighbours import keep_entries, nearest_neighbours, strongest
from svodka.similarity.vectors import with_values
from svodka.stages.ordering.likeness import Likeness
from svodka.workers import Workers

_MOST_NEIGHBOURS = 50
_TEXTS_PER_WORD = 300
# A text that resembles everything (a round-up, a long article) would tie all themes together, so
# its likeness is divided by this power of its total.
_HUB_POWER = 0.85


@dataclass(frozen=True)
class Graph:
    # Each text's neighbours, with the likeness of each.
    nearest: csr_array
    # Symmetric; how strongly two texts speak for a common theme.
    ties: csr_array


def neighbour_graph(likeness: Likeness, workers: Workers) -> Graph:
    count = min(_MOST_NEIGHBOURS, int(2 * math.sqrt(len(likeness))), len(likeness) - 1)
    if isinstance(likeness.values, np.ndarray):
        found = nearest = _dense_neighbours(likeness, count, workers)
    else:
        found, nearest = _sparse_neighbours(likeness.values, likeness.is_matrix, count, workers)
    # The last neighbour of a full list shows how alike any two texts are by chance.
    lengths = np.diff(found.indptr)
    chance = np.zeros(len(lengths), np.float32)
    chance[lengths > 0] = np.minimum.reduceat(found.data, found.indptr[:-1][lengths > 0])
    ties = with_values(found, found.data - np.repeat(chance * (lengths == count) / 2, lengths))
    return Graph(nearest, csr_array(ties + ties.T))


def _sparse_neighbours(
    values: csr_array, is_matrix: bool, count: int, workers: Workers
) -> tuple[csr_array, csr_array]:
    """The same neighbours twice: with hubs scaled down, and with their true likeness."""
    rows = owners(values.indptr)
    if is_matrix:
        others = keep_entries(values, (values.data > 0) & (values.indices != rows))
        scales = _hub_scales(others.sum(axis=1))
        weights = others.data * scales[owners(others.indptr)] * scales[others.indices]
        found = strongest(with_values(others, weights), count)
    else:
        elsewhere = np.bincount(values.indices, values.data)[values.indices] - values.data
        scales = _hub_scales(with_values(values, values.data * elsewhere).sum(axis=1))
        scaled = with_values(values, values.data * scales[rows])
        found = nearest_neighbours(scaled, count, workers, rows_per_column=_TEXTS_PER_WORD)
    true = found.data / (scales[owners(found.indptr)] * scales[found.indices])
    return found, with_values(found, true)


def _hub_scales(totals: Floats) -> Floats:
    totals = np.maximum(totals, 0) + 1e-9
    return (totals / totals.mean() + 0.1) ** -_HUB_POWER


def _dense_neighbours(likeness: Likeness, count: int, workers: Workers) -> csr_array:
    """Dense likeness has no natural zero, so each value is taken over its two texts' means."""
    size = len(likeness)
    means = likeness.times(np.full(size, 1 / size, np.float32))
    offsets = means - means.mean() / 2

    def search(block: slice) -> tuple[np.ndarray, np.ndarray]:
        excess = likeness.rows(block) - offsets - offsets[block, None]
        np.fill_diagonal(excess[:, block], -np.inf)
        best = np.argpartition(excess, -count, axis=1)[:, -count:].copy()
        return np.take_along_axis(excess, best, axis=1), best

    parts = workers.threads(search, likeness.blocks(), "Finding neighbours")
    weights, columns = (np.concatenate(part).ravel() for part in zip(*parts, strict=True))
    found = csr_array((weights, columns, starts_of([count] * size)), (size, size))
    return keep_entries(found, found.data > 0)
