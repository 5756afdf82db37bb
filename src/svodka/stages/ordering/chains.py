"""Making neighbours in an order alike, without moving any text far."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Ints, owners
from svodka.similarity.neighbours import strongest

_CANDIDATES = 12
# The share of its worth that a link loses over the whole reach.
_DECAY = 0.3


def chain_neighbours(order: Ints, nearest: csr_array, reach: int) -> Ints:
    """Link the most alike texts into chains, and put each chain where its texts stood.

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
