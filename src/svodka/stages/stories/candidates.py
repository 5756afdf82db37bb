"""The pairs worth a closer look, and what each pair's surroundings say about it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, owners
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import shared_entries, unit_rows
from svodka.stages.stories.features import both, likeness
from svodka.stages.stories.graph import Pairs, membership
from svodka.stages.stories.profiles import Channel, Profiles
from svodka.stages.stories.tables import segment_totals
from svodka.workers import Workers

_NEIGHBOURS = 14
_SEARCH_WORDS = 50
_TEXTS_PER_WORD = 200
_FLOOR = 0.04
# A neighbour this far behind the best one is reached through the best one, if at all.
_SHARE_OF_BEST = 0.25

# The members of a smaller group have neighbours to spare for the groups around it.
_LARGE_GROUP = 6
_GROUP_NEIGHBOURS = 4
_GROUP_FLOOR = 0.2


@dataclass(frozen=True)
class ArticlePairs:
    profiles: Profiles
    pairs: Pairs
    cosines: Floats
    # Features: how the pair stands among its articles' other pairs.
    context: Floats

    def features(self, chosen: slice = slice(None)) -> Floats:
        return np.hstack([likeness(self.profiles, self.pairs.take(chosen)), self.context[chosen]])


def article_pairs(profiles: Profiles, workers: Workers) -> ArticlePairs:
    found = _nearest(profiles.words.channel(Channel.GIST), _NEIGHBOURS, _FLOOR, workers)
    pairs, places = Pairs.distinct(owners(found.indptr), found.indices, found.shape[0])
    cosines = np.zeros(len(pairs), np.float32)
    np.maximum.at(cosines, places, found.data)
    best = pairs.greatest(cosines)
    hopeful = cosines >= _SHARE_OF_BEST * np.minimum(best[pairs.left], best[pairs.right])
    hopeful &= ~(profiles.round_ups[pairs.left] | profiles.round_ups[pairs.right])
    mutual = np.bincount(places, minlength=len(pairs))[hopeful] == 2
    rivals = [rival[hopeful] for rival in pairs.rivals(cosines)]
    pairs, cosines = pairs.take(hopeful), cosines[hopeful]
    left, right = pairs.left, pairs.right

    crowd = segment_totals(found.data, found.indptr)
    starts, ours, theirs = shared_entries(found, left, right)
    common = segment_totals(np.minimum(found.data[ours], found.data[theirs]), starts) + cosines
    bridge = segment_totals(found.data[ours] * found.data[theirs], starts)
    context = [
        np.sqrt(cosines),
        mutual,
        *both(*np.sqrt(rivals)),
        *both(cosines / best[left], cosines / best[right]),
        *both(np.sqrt(crowd[left]), np.sqrt(crowd[right])),
        *both(common / (crowd[left] + 0.1), common / (crowd[right] + 0.1)),
        np.sqrt(bridge),
    ]
    return ArticlePairs(profiles, pairs, cosines, np.column_stack(context).astype(np.float32))


def large_neighbours(profiles: Profiles, labels: Ints, workers: Workers) -> tuple[Ints, Ints]:
    """Similar large groups, whose members may have found neighbours only among themselves."""
    large = np.flatnonzero(np.bincount(labels) >= _LARGE_GROUP)
    if len(large) < 2:
        return large[:0], large[:0]
    centroids = unit_rows(membership(labels, large) @ profiles.words.channel(Channel.GIST))
    found = _nearest(centroids, _GROUP_NEIGHBOURS, _GROUP_FLOOR, workers)
    return large[owners(found.indptr)], large[found.indices]


def _nearest(vectors: csr_array, count: int, floor: float, workers: Workers) -> csr_array:
    return nearest_neighbours(
        strongest(vectors, _SEARCH_WORDS),
        count,
        workers,
        floor=floor,
        rows_per_column=_TEXTS_PER_WORD,
    )
