"""The default order: themes from walks on the neighbour graph, then chains of similar texts."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, batches, owners, run_starts, sorting_order, starts_of, unit
from svodka.messages import Message
from svodka.similarity.neighbours import strongest
from svodka.similarity.vectors import with_values
from svodka.stages.ordering.clusters import clusters_in_order
from svodka.stages.ordering.similarities import Similarities, neighbour_graph
from svodka.stages.ordering.spreading import clusters_along
from svodka.workers import SERIAL, Workers

# The neighbour graph of more texts costs more for each, so they are ordered in parts of this size.
_MOST_AT_ONCE, _PART = 8_000, 2_500
_SMALLEST_SAMPLE, _TEXTS_PER_SAMPLED = 4_000, 25

# A larger cluster has themes of its own.
_LARGEST_CLUSTER = 400
_SETTLING_ROUNDS = 4
# A chain may move a text by this share of the order, and by this many times the root of its length.
_REACH_SHARE, _REACH_FACTOR = 0.08, 5

_DIMENSIONS = 48
# Steps that turn random directions into the graph's broadest ones, and steps of the walk itself.
_POWER_STEPS = 5
_WALK_STEPS = 5
# Without a chance to stay, two texts tied only to each other would swap places at every step.
_STAY = 0.3

_CANDIDATES = 12
# The share of its worth that a link loses over the whole reach.
_DECAY = 0.3


def thematic_order(vectors: csr_array | Similarities, workers: Workers = SERIAL) -> Ints:
    """The numbers of the unit rows of `vectors`, in an order that keeps themes together."""
    similarity = vectors if isinstance(vectors, Similarities) else Similarities(vectors)
    if len(similarity) < 3:
        return np.arange(len(similarity))
    if len(similarity) > _MOST_AT_ONCE and not similarity.is_matrix:
        return _order_in_parts(similarity.values, workers)
    return _order_at_once(similarity, workers)


def _order_in_parts(vectors: csr_array | Floats, workers: Workers) -> Ints:
    """Order a sample, spread all the texts along it, and order each stretch by itself."""
    size = vectors.shape[0]
    count = max(_SMALLEST_SAMPLE, size // _TEXTS_PER_SAMPLED)
    sample = np.sort(np.random.default_rng(0).choice(size, count, replace=False))
    sample = sample[thematic_order(Similarities(vectors[sample]), workers)]
    clusters = clusters_along(vectors, sample, workers)
    order, sizes = sorting_order(clusters), np.bincount(clusters)
    starts = starts_of(sizes)

    def ordered(run: slice) -> Ints:
        part = order[starts[run.start] : starts[run.stop]]
        # Texts that are all alike make one cluster, and cutting them again would never end.
        method = thematic_order if len(part) < size / 2 else _order_at_once
        part = part[method(Similarities(vectors[part]), SERIAL)]
        return part if clusters[part] @ np.linspace(-1, 1, len(part)) >= 0 else part[::-1]

    step = Message("query.ordering_by_theme")
    return np.concatenate(workers.threads(ordered, batches(sizes, _PART), step))


def _order_at_once(similarity: Similarities, workers: Workers) -> Ints:
    graph = neighbour_graph(similarity, workers)
    is_tied = np.diff(graph.ties.indptr) > 0
    tied, loose = np.flatnonzero(is_tied), np.flatnonzero(~is_tied)
    if not len(tied):
        return loose
    ties, nearest = graph.ties, graph.nearest
    if len(loose):
        ties, nearest = _among(ties, tied), _among(nearest, tied)
    step = Message("query.ordering_by_theme")
    workers.report_progress(step, 0, 2)
    order = _lay_out(ties)
    workers.report_progress(step, 1, 2)
    order = _chain_neighbours(order, nearest, _reach(len(similarity)))
    workers.report_progress(step, 2, 2)
    return np.insert(tied[order], _widest_gap(order, ties), loose)


def _reach(size: int) -> int:
    """How far a chain may move a text; a longer reach finds better neighbours but blurs themes."""
    return max(3, int(min(_REACH_SHARE * size, _REACH_FACTOR * size**0.5)))


def _lay_out(ties: csr_array) -> Ints:
    """An order that is right about themes, but not yet about which texts should be adjacent."""
    clusters = clusters_in_order(_walk_coordinates(ties), ties)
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


def _walk_coordinates(ties: csr_array) -> Floats:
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
    basis = np.linalg.qr(walk(directions, _POWER_STEPS))[0]
    return unit(walk(basis, _WALK_STEPS))


def _chain_neighbours(order: Ints, nearest: csr_array, reach: int) -> Ints:
    """Link the most similar texts into chains, and put each chain where its texts stood.

    It is the greedy tour of the travelling salesman, but no chain takes in texts that stood more
    than `reach` places apart.
    """
    places = np.argsort(order)
    links = _links(_candidates(places, nearest, reach), len(order), reach)
    chains, finished = [], set()
    for place, linked in enumerate(links):
        if len(linked) < 2 and place not in finished:
            chain = [place, *linked]
            while len(onward := links[chain[-1]]) == 2:
                chain.append(onward[onward[0] == chain[-2]])
            finished.add(chain[-1])
            chains.append(chain)
    chains.sort(key=lambda chain: sum(chain) / len(chain))
    return order[[place for chain in chains for place in chain]]


def _candidates(places: Ints, nearest: csr_array, reach: int) -> Ints:
    """Two rows of places: the pairs worth linking, best first."""
    ours, theirs = places[owners(nearest.indptr)], places[nearest.indices]
    apart = np.abs(ours - theirs) / reach
    worth = np.where(apart <= 1, nearest.data * (1 - apart * _DECAY), 0)
    best = strongest(csr_array((worth, theirs, nearest.indptr), nearest.shape), _CANDIDATES)
    ranked = np.argsort(-best.data, kind="stable")[: np.count_nonzero(best.data)]
    return np.stack([places[owners(best.indptr)], best.indices])[:, ranked]


def _links(candidates: Ints, size: int, reach: int) -> list[list[int]]:
    """The places, two at most, that each place is linked with."""
    links: list[list[int]] = [[] for _ in range(size)]
    # For each end of a chain: its other end, and the chain's lowest and highest place.
    ends = [(place, place, place) for place in range(size)]
    for a, b in zip(*candidates.tolist(), strict=True):
        if len(links[a]) == 2 or len(links[b]) == 2:
            continue
        (far_a, low_a, high_a), (far_b, low_b, high_b) = ends[a], ends[b]
        low, high = min(low_a, low_b), max(high_a, high_b)
        if far_a != b and high - low <= reach:
            ends[far_a], ends[far_b] = (far_b, low, high), (far_a, low, high)
            links[a].append(b)
            links[b].append(a)
    return links
