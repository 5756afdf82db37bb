"""The methods that Vasilyev leaves to future work: a Kohonen map and a projection on a plane."""

import numpy as np

from svodka.arrays import Floats, Ints, unit
from svodka.stages.ordering.likeness import Likeness
from svodka.stages.ordering.tree import centres_of

_DIMENSIONS = 32
_POWER_STEPS = 6
_NODES = 64
_EPOCHS = 30


def principal_coordinates(likeness: Likeness) -> Floats:
    """A row for each text, widest component first: classical scaling, by subspace iteration."""

    def centred_times(columns: Floats) -> Floats:
        product = likeness.times(columns - columns.mean(axis=0))
        return product - product.mean(axis=0)

    basis = np.random.default_rng(0).standard_normal((len(likeness), _DIMENSIONS), np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(centred_times(basis))[0]
    variances, axes = np.linalg.eigh(basis.T @ centred_times(basis))
    return (basis @ axes * np.sqrt(np.maximum(variances, 0)))[:, ::-1]


def projection(likeness: Likeness) -> Ints:
    """Go round the plane of the first two components, from the widest empty sector on."""
    x, y = principal_coordinates(likeness)[:, :2].T
    angles = np.arctan2(y, x)
    order = np.argsort(angles, kind="stable")
    gaps = np.diff(angles[order], prepend=angles[order[-1]] - 2 * np.pi)
    return np.roll(order, -gaps.argmax())


def kohonen(likeness: Likeness) -> Ints:
    """Fit a chain of nodes to the texts, with a shrinking neighbourhood, and read along it."""
    points = unit(principal_coordinates(likeness))
    count = min(_NODES, len(points))
    chain = np.arange(count)
    nodes = np.argsort(np.argsort(points[:, 0], kind="stable")) * count // len(points)
    for radius in np.geomspace(count / 4, 0.7, _EPOCHS):
        won, labels, sizes = np.unique(nodes, return_inverse=True, return_counts=True)
        influence = np.exp(-(((chain[:, None] - won) / radius) ** 2) / 2) * sizes
        weights = unit(influence @ centres_of(points, labels))
        nodes = (points @ weights.T).argmax(axis=1)
    onward = np.gradient(weights, axis=0)[nodes]
    return np.lexsort(((points * onward).sum(axis=1), nodes))
