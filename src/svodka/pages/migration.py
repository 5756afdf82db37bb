"""Opening the page models that users trained in an earlier format."""

import numpy as np

from svodka.learning.store import Arrays
from svodka.pages.parsing.tokens import BUCKETS

# For each first layer of version 1: before which of its rows version 2 has new features.
_BLOCK_FEATURES = [74] * 2 + [188] * 22
_PAGE_FEATURES = [67] * 5
_ADDED = {
    "body.round0.weights0": _BLOCK_FEATURES,
    "body.round1.weights0": _BLOCK_FEATURES,
    "kinds.learned.weights0": _PAGE_FEATURES,
    "kinds.structure.weights0": _PAGE_FEATURES,
}


def from_version_1(arrays: Arrays) -> Arrays:
    """The same model in version 2: it gives the new features no weight."""
    layers = {name: np.insert(arrays[name], rows, 0, axis=0) for name, rows in _ADDED.items()}
    return arrays | layers | {"body.words": np.zeros(BUCKETS), "body.labels": np.zeros(BUCKETS)}
