"""Two solvers for sparse matrices. Both take time in proportion to the matrix's entries."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats

_POWER_STEPS, _SPARE_DIRECTIONS = 3, 20
_GRADIENT_STEPS = 30
_TINY = 1e-20


def main_directions(matrix: csr_array, count: int) -> Floats:
    """Columns by `count` or fewer: the leading right singular vectors, by subspace iteration."""
    shape = (matrix.shape[0], count + _SPARE_DIRECTIONS)
    basis = matrix.T @ np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        basis = matrix.T @ (matrix @ _orthonormal(basis))
    basis = _orthonormal(basis)
    images = matrix @ basis
    return basis @ np.linalg.eigh(images.T @ images)[1][:, -count:]


def _orthonormal(basis: Floats) -> Floats:
    """An orthonormal basis of the same span; for a tall matrix far quicker than QR."""
    squares, turns = np.linalg.eigh((basis.T @ basis).astype(np.float64))
    real = squares > 1e-6 * squares.max(initial=_TINY)
    return basis @ (turns[:, real] / np.sqrt(squares[real])).astype(np.float32)


def ridge(features: csr_array, targets: Floats, importance: Floats, penalty: float) -> Floats:
    """Features by targets: weighted ridge regression, by conjugate gradients on its dual."""
    slack = (penalty / importance)[:, None].astype(np.float32)
    used = features[:, np.unique(features.indices)]
    solution, residual, direction = np.zeros_like(targets), targets, targets
    for _ in range(_GRADIENT_STEPS):
        image = used @ (used.T @ direction) + slack * direction
        error = (residual**2).sum(axis=0)
        step = error / ((direction * image).sum(axis=0) + _TINY)
        solution, residual = solution + step * direction, residual - step * image
        direction = residual + (residual**2).sum(axis=0) / (error + _TINY) * direction
    return features.T @ solution
