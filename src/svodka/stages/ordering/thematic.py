"""The default order: themes from walks on the neighbour graph, then chains of alike texts."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, owners, run_starts
from svodka.similarity.vectors import with_values
from svodka.stages.ordering.chains import chain_neighbours
from svodka.stages.ordering.graph import neighbour_graph
from svodka.stages.ordering.likeness import Likeness
from svodka.stages.ordering.tree import clusters_in_order
from svodka.stages.ordering.walks import walk_coordinates
from svodka.workers import SERIAL, Workers

# A larger cluster has themes of its own.
_LARGEST_CLUSTER = 400
_SETTLING_ROUNDS = 4
_STEP = "Ordering by theme"


def thematic_order(vectors: csr_array | Likeness, workers: Workers = SERIAL) -> Ints:
    """The numbers of the unit rows of `vectors`, in an order that keeps themes together."""
    likeness = vectors if isinstance(vectors, Likeness) else Likeness(vectors)
    if len(likeness) < 3:
        return np.arange(len(likeness))
    graph = neighbour_graph(likeness, workers)
    is_tied = np.diff(graph.ties.indptr) > 0
    tied, loose = np.flatnonzero(is_tied), np.flatnonzero(~is_tied)
    if not len(tied):
        return loose
    ties, nearest = graph.ties, graph.nearest
    if len(loose):
        ties, nearest = _among(ties, tied), _among(nearest, tied)
    workers.tell(_STEP, 0, 2)
    order = _lay_out(ties)
    workers.tell(_STEP, 1, 2)
    order = chain_neighbours(order, nearest, _reach(len(likeness)))
    workers.tell(_STEP, 2, 2)
    return np.insert(tied[order], _widest_gap(order, ties), loose)


def _reach(size: int) -> int:
    """How far a chain may move a text; a longer reach likens neighbours but blurs the themes."""
    return max(3, int(min(0.08 * size, 5 * size**0.5)))


def _lay_out(ties: csr_array) -> Ints:
    """An order that is right about themes, but not yet about which texts should be adjacent."""
    clusters = clusters_in_order(walk_coordinates(ties), ties)
    pulls = _pulls(clusters, ties)
    order = np.lexsort((pulls, clusters))
    for part in np.split(order, run_starts(clusters[order])[1:-1]):
        if _LARGEST_CLUSTER < len(part) < len(order) / 2:
            inner = part[_lay_out(_among(ties, part))]
            faces_right = pulls[inner] @ np.linspace(-1, 1, len(part)) >= 0
            part[:] = inner if faces_right else inner[::-1]
    for _ in range(_SETTLING_ROUNDS):
        order = _settle(order, ties)
    return order


def _settle(order: Ints, ties: csr_array) -> Ints:
    """Move every text to the weighted median of its neighbours, where its ties are shortest."""
    # A column of this lists one text's neighbours by their places.
    neighbours = ties[order].tocsc()
    totals = np.concatenate([[0], np.cumsum(neighbours.data, dtype=np.float64)])
    bounds = totals[neighbours.indptr]
    halves = np.searchsorted(totals, (bounds[:-1] + bounds[1:]) / 2) - 1
    tied = np.diff(bounds) > 0
    medians = np.argsort(order)
    medians[tied] = neighbours.indices[halves[tied]]
    return order[np.argsort(medians[order], kind="stable")]


def _pulls(places: Ints, ties: csr_array) -> Floats:
    """The weight of each text's ties to the right less that of its ties to the left."""
    sides = np.sign(places[ties.indices] - places[owners(ties.indptr)])
    return with_values(ties, ties.data * sides).sum(axis=1)


def _widest_gap(order: Ints, ties: csr_array) -> int:
    """The place near the middle that fewest ties cross: there, unrelated texts split no theme."""
    crossing = np.cumsum(_pulls(np.argsort(order), ties)[order])
    margin = len(order) // 4
    return margin + 1 + int(crossing[margin : len(order) - margin].argmin())


def _among(graph: csr_array, texts: Ints) -> csr_array:
    return graph[texts][:, texts]
