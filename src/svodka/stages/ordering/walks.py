"""Coordinates in which texts are close if short walks on the graph lead them to the same places."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, owners, unit
from svodka.similarity.vectors import with_values

_DIMENSIONS = 48
# Steps that turn random directions into the graph's broadest ones, and steps of the walk itself.
_SETTLING_STEPS = 5
_WALK_STEPS = 5
# Without a chance to stay, two texts tied only to each other would swap places at every step.
_STAY = 0.3


def walk_coordinates(ties: csr_array) -> Floats:
    """A unit row for each text: where a walk from it ends, in the leading eigenvectors' span."""
    size = ties.shape[0]
    degrees = ties.sum(axis=1)
    # The addend keeps a few weakly tied texts from passing for a theme.
    scales = (degrees + degrees.mean() / 2 + 1e-30) ** -0.5
    step = with_values(ties, ties.data * scales[owners(ties.indptr)] * scales[ties.indices])

    def walk(points: Floats, steps: int) -> Floats:
        for _ in range(steps):
            points = step @ points + _STAY * points
        return points

    directions = np.random.default_rng(0).standard_normal((size, _DIMENSIONS), np.float32)
    basis = np.linalg.qr(walk(directions, _SETTLING_STEPS))[0]
    return unit(walk(basis, _WALK_STEPS))
