"""The default order."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Ints
from svodka.similarity.neighbours import nearest_neighbours
from svodka.workers import SERIAL, Workers


def thematic_order(vectors: csr_array, workers: Workers = SERIAL) -> Ints:
    """The numbers of the unit rows of `vectors`, in an order that keeps themes together."""
    size = vectors.shape[0]
    if size < 3:
        return np.arange(size)
    graph = nearest_neighbours(vectors, 10, workers)
    graph = graph + graph.T
    degrees = graph.sum(axis=1) + 1e-9
    places = np.arange(size)
    for _ in range(100):
        order = np.argsort(graph @ places / degrees + places, kind="stable")
        places[order] = np.arange(size)
    return order
