"""Vasilyev's methods that look beyond adjacent texts: placement, a hierarchy and a ranking."""

import numpy as np

from svodka.arrays import Floats, Ints

_LEAST_GAIN = 1e-6
_RANK_ALPHA = 0.9
# What the last step leaves of the start is 0.9 ** 100, three parts in 100,000.
_RANK_STEPS = 100


def adjacent_swaps(matrix: Floats) -> Ints:
    """In a random order, swap two adjacent texts for as long as that lowers C_PPP."""
    order = np.random.default_rng(0).permutation(len(matrix))
    places = np.argsort(order)
    # The paper's L − R: each text's likeness with those on its left less those on its right.
    leans = np.array([row @ np.sign(at - places) for row, at in zip(matrix, places, strict=True)])
    least_gain, improved = _LEAST_GAIN * matrix.max(), True
    while improved:
        improved = False
        # Swaps of pairs that share no text leave each other's gain as it is.
        for parity in (0, 1):
            left, right = order[parity:-1:2], order[parity + 1 :: 2]
            both = 2 * matrix[left, right]
            swap = leans[left] - leans[right] + both < -least_gain
            leans[left[swap]] += both[swap]
            leans[right[swap]] -= both[swap]
            left[swap], right[swap] = right[swap], left[swap]
            improved |= bool(swap.any())
    return order


def hierarchical(matrix: Floats) -> Ints:
    """At each merge of average linkage, turn the two rows so that their most alike ends meet."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    merges = linkage(matrix.max() - squareform(matrix, checks=False), "average")
    rows = {text: [text] for text in range(len(matrix))}
    for merged, (one, other) in enumerate(merges[:, :2].astype(int).tolist(), len(matrix)):
        left, right = rows.pop(one), rows.pop(other)
        turns = [(a, b) for a in (left, left[::-1]) for b in (right, right[::-1])]
        left, right = max(turns, key=lambda turn: matrix[turn[0][-1], turn[1][0]])
        rows[merged] = left + right
    return np.array(rows.popitem()[1])


def manifold_rank(matrix: Floats) -> Ints:
    """Spread weight from the first text over the graph, and sort by the weight that arrives."""
    scales = (matrix.sum(axis=1) + 1e-12) ** -0.5
    source = np.zeros(len(matrix), np.float32)
    source[0] = 1
    weights = source
    for _ in range(_RANK_STEPS):
        weights = _RANK_ALPHA * scales * (matrix @ (scales * weights)) + (1 - _RANK_ALPHA) * source
    return np.argsort(-weights, kind="stable")
