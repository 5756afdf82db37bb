"""What the scores of article pairs say about pairs of whole groups."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.stages.stories.candidates import ArticlePairs, large_neighbours
from svodka.stages.stories.features import both, group_likeness
from svodka.stages.stories.graph import Pairs, membership
from svodka.stages.stories.profiles import Profiles
from svodka.workers import Workers

# Groups are compared only if some two of their articles are at least this likely to be one story.
_HOPELESS = 0.04


@dataclass(frozen=True)
class GroupPairs:
    # The groups' labels; `profiles` and `pairs` number the groups by their places here.
    groups: Ints
    profiles: Profiles
    pairs: Pairs
    context: Floats

    def features(self, chosen: slice = slice(None)) -> Floats:
        pairs = self.pairs.take(chosen)
        return np.hstack([group_likeness(self.profiles, pairs), self.context[chosen]])


def group_pairs(
    candidates: ArticlePairs,
    scores: Floats,
    labels: Ints,
    unsettled: Bools,
    workers: Workers,
) -> GroupPairs:
    """The hopeful pairs of groups of which at least one is `unsettled`."""
    profiles, size = candidates.profiles, len(labels)
    left, right = labels[candidates.pairs.left], labels[candidates.pairs.right]
    apart = left != right
    sizes = np.bincount(labels, minlength=size)
    inner_count = np.bincount(left[~apart], minlength=size)
    inner_score, inner_cosine = (
        np.bincount(left[~apart], values[~apart], size) / np.maximum(inner_count, 1)
        for values in (scores, candidates.cosines)
    )

    ones, others = large_neighbours(profiles, labels, workers)
    pairs, places = Pairs.distinct(
        np.append(ones, left[apart]), np.append(others, right[apart]), size
    )
    hopeful = np.zeros(len(pairs), bool)
    hopeful[places[: len(ones)]] = True
    places = places[len(ones) :]
    count = np.bincount(places, minlength=len(pairs))
    total = np.bincount(places, scores[apart], len(pairs))
    cosine = np.bincount(places, candidates.cosines[apart], len(pairs)) / np.maximum(count, 1)
    best = np.zeros(len(pairs), scores.dtype)
    np.maximum.at(best, places, scores[apart])
    left, right = pairs.left, pairs.right
    possible = sizes[left] * sizes[right]
    mean, outer = total / np.maximum(count, 1), pairs.totals(total) + 0.1
    context = [
        *both(np.log(np.minimum(sizes[left], 30)), np.log(np.minimum(sizes[right], 30))),
        np.minimum(sizes[left], sizes[right]) == 1,
        possible == 1,
        count == 0,
        count / possible,
        total / possible,
        mean,
        np.log((mean + 0.01) / (1.01 - mean)),
        best,
        np.sqrt(cosine),
        *both(inner_score[left], inner_score[right]),
        *both(np.sqrt(inner_cosine[left]), np.sqrt(inner_cosine[right])),
        *both(*pairs.rivals(mean)),
        *both(*np.sqrt(pairs.rivals(cosine))),
        *both(total / outer[left], total / outer[right]),
        # How large this window's stories tend to be.
        np.full(len(pairs), np.log1p(candidates.pairs.totals(scores)).sum() / (size + 20)),
    ]
    chosen = np.flatnonzero((hopeful | (best > _HOPELESS)) & (unsettled[left] | unsettled[right]))
    groups, ends = np.unique([left[chosen], right[chosen]], return_inverse=True)
    ends = ends.reshape(2, -1)
    return GroupPairs(
        groups,
        profiles.centroids(membership(labels, groups)),
        Pairs(ends[0], ends[1], len(groups)),
        np.column_stack([column[chosen] for column in context]).astype(np.float32),
    )
