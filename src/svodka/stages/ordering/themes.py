"""Cutting an order into runs where the theme changes."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, owners

# No run is shorter than this, nor than this share of the average one.
_SHORTEST = 3
_SHORTEST_SHARE = 0.35


def cut_into_themes(vectors_in_order: csr_array, count: int) -> Ints:
    """The `starts` of up to `count` runs of the unit rows, each as close to its centre as can be.

    The run that gains most is cut in two, again and again; then each cut settles between the two
    beside it.
    """
    size = vectors_in_order.shape[0]
    if not size:
        return np.zeros(1, np.int64)
    shortest = max(_SHORTEST, round(_SHORTEST_SHARE * size / max(count, 1)))

    def best_cut(begin: int, end: int) -> tuple[float, int]:
        if end - begin < 2 * shortest:
            return -np.inf, begin
        gains = _gains(vectors_in_order[begin:end])[shortest - 1 : end - begin - shortest]
        return gains.max(), begin + shortest + int(gains.argmax())

    runs = {(0, size): best_cut(0, size)}
    while len(runs) < count:
        (begin, end), (gain, cut) = max(runs.items(), key=lambda run: run[1])
        if gain == -np.inf:
            break
        del runs[begin, end]
        runs |= {run: best_cut(*run) for run in ((begin, cut), (cut, end))}

    starts = [*sorted(begin for begin, _ in runs), size]
    for at in range(1, len(starts) - 1):
        starts[at] = best_cut(starts[at - 1], starts[at + 1])[1]
    return np.array(starts)


def _gains(vectors: csr_array) -> Floats:
    """How much a cut after each row but the last adds to the rows' cosines with their centres.

    The cosines of unit rows with their centre add up to the length of their sum.
    """
    heads, tails = (np.sqrt(np.abs(squares)) for squares in squared_sums(vectors))
    return heads[:-1] + tails[1:] - heads[-1]


def squared_sums(vectors: csr_array) -> tuple[Floats, Floats]:
    """For each row, the squared length of the sum of the rows up to it, and of those from it on."""
    columns = vectors.tocsc()
    values = columns.data.astype(np.float64)
    totals = np.concatenate([[0], np.cumsum(values)])
    column = owners(columns.indptr)
    above = totals[:-1] - totals[columns.indptr[column]]
    below = totals[columns.indptr[column + 1]] - totals[1:]

    def growth(others: Floats) -> Floats:
        added = values * (values + 2 * others)
        return np.bincount(columns.indices, added, vectors.shape[0]).astype(float)

    return np.cumsum(growth(above)), np.cumsum(growth(below)[::-1])[::-1]
