"""The candidate pairs of groups, and the features by which the second network scores them."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Ints, owners
from svodka.similarity.vectors import unit_rows
from svodka.stages.stories.article_pairs import (
    ArticlePairs,
    hours_apart,
    min_max,
    nearest,
    pair_features,
)
from svodka.stages.stories.graph import Pairs, membership
from svodka.stages.stories.profiles import Channel, Profiles
from svodka.workers import Workers

# Groups are compared only if some two of their articles are at least this likely to be one story.
LEAST_PROMISING = 0.04
# The size from which a group looks for its nearest groups, their number, and the least cosine.
_LARGE_GROUP, _GROUP_NEIGHBOURS, _GROUP_FLOOR = 6, 4, 0.2
# The gist, the whole text by general rarity, and the head.
_MAIN_CHANNELS = 3
# Groups of this size are indistinct above this cosine, and within this many hours.
_HUGE_GROUP, _SAME_WORDS, _SAME_HOURS = 50, 0.9, 12


@dataclass(frozen=True)
class GroupPairs:
    """The candidate pairs of groups in one round of merging."""

    # The groups' labels; `profiles` and `pairs` number the groups by their places here.
    groups: Ints
    profiles: Profiles
    pairs: Pairs
    context: Floats
    paired_share: float

    def features(self, chosen: slice = slice(None)) -> Floats:
        """The features of the mean profiles, and how alike members are across and within."""
        pairs = self.pairs.take(chosen)
        of_words, of_facts = pair_features(self.profiles, pairs)
        cohesion = self.profiles.words.cohesion[:, :_MAIN_CHANNELS]
        left, right = cohesion[pairs.left], cohesion[pairs.right]
        across = of_words[:, :_MAIN_CHANNELS] * np.sqrt(left * right)
        paired = np.full((len(pairs), 1), self.paired_share, np.float32)
        parts = [of_words, across, *min_max(left, right), self.context[chosen], of_facts, paired]
        return np.hstack(parts)

    def indistinct(self, sizes: Ints) -> Ints:
        """The places of the pairs of very large groups that agree in words, facts and time.

        These are pieces of one story. The network has learned from no groups of such a size.
        """
        is_huge = sizes[self.groups] >= _HUGE_GROUP
        chosen = np.flatnonzero(is_huge[self.pairs.left] & is_huge[self.pairs.right])
        pairs = self.pairs.take(chosen)
        cosines = self.profiles.words.overlap(pairs.left, pairs.right).cosines[:, Channel.GENERAL]
        facts = self.profiles.facts.overlap(pairs.left, pairs.right)
        same_facts = (facts.cosines[:, -1] > _SAME_WORDS) | (facts.conflicts[:, -1] == 0)
        agree = (cosines > _SAME_WORDS) & same_facts
        return chosen[agree & ~(hours_apart(self.profiles, pairs) > _SAME_HOURS)]


@dataclass(frozen=True)
class _Links:
    """Pairs of groups, each with the number and the scores of the article pairs between them."""

    pairs: Pairs
    count: Ints
    total: Floats
    best: Floats
    mean_cosine: Floats
    promising: Bools


def group_pairs(
    candidates: ArticlePairs, scores: Floats, labels: Ints, unsettled: Bools, workers: Workers
) -> GroupPairs:
    """The promising pairs of groups of which at least one is `unsettled`."""
    links = _links(candidates, scores, labels, workers)
    left, right = links.pairs.left, links.pairs.right
    chosen = np.flatnonzero(links.promising & (unsettled[left] | unsettled[right]))
    groups, ends = np.unique(np.append(left[chosen], right[chosen]), return_inverse=True)
    context = [column[chosen] for column in _context(links, candidates, scores, labels)]
    return GroupPairs(
        groups,
        candidates.profiles.centroids(membership(labels, groups)),
        Pairs(ends[: len(chosen)], ends[len(chosen) :], len(groups)),
        np.column_stack(context).astype(np.float32),
        candidates.paired_share,
    )


def _links(candidates: ArticlePairs, scores: Floats, labels: Ints, workers: Workers) -> _Links:
    left, right = labels[candidates.pairs.left], labels[candidates.pairs.right]
    apart = left != right
    ones, others = _large_neighbours(candidates.profiles, labels, workers)
    pairs, places = Pairs.distinct(
        np.append(ones, left[apart]), np.append(others, right[apart]), len(labels)
    )
    large, places = places[: len(ones)], places[len(ones) :]
    count = np.bincount(places, minlength=len(pairs))
    total = np.bincount(places, scores[apart], len(pairs)).astype(float)
    cosine = np.bincount(places, candidates.cosines[apart], len(pairs)) / np.maximum(count, 1)
    best = np.zeros(len(pairs), scores.dtype)
    np.maximum.at(best, places, scores[apart])
    promising = best > LEAST_PROMISING
    promising[large] = True
    return _Links(pairs, count, total, best, cosine, promising)


def _context(
    links: _Links, candidates: ArticlePairs, scores: Floats, labels: Ints
) -> list[np.ndarray]:
    """Features: the groups' sizes, their links, and how these compare with their other links."""
    size, articles = len(labels), candidates.pairs
    inside = labels[articles.left] == labels[articles.right]
    groups = labels[articles.left[inside]]
    inner_count = np.maximum(np.bincount(groups, minlength=size), 1)
    inner_score = np.bincount(groups, scores[inside], size) / inner_count
    inner_cosine = np.bincount(groups, candidates.cosines[inside], size) / inner_count

    pairs, count, total = links.pairs, links.count, links.total
    left, right, sizes = pairs.left, pairs.right, np.bincount(labels, minlength=size)
    possible = sizes[left] * sizes[right]
    mean, outer = total / np.maximum(count, 1), pairs.totals(total) + 0.1
    return [
        *min_max(np.log(np.minimum(sizes[left], 30)), np.log(np.minimum(sizes[right], 30))),
        np.minimum(sizes[left], sizes[right]) == 1,
        possible == 1,
        count == 0,
        count / possible,
        total / possible,
        mean,
        np.log((mean + 0.01) / (1.01 - mean)),
        links.best,
        np.sqrt(links.mean_cosine),
        *min_max(inner_score[left], inner_score[right]),
        *min_max(np.sqrt(inner_cosine[left]), np.sqrt(inner_cosine[right])),
        *min_max(*pairs.rivals(mean)),
        *min_max(*np.sqrt(pairs.rivals(links.mean_cosine))),
        *min_max(total / outer[left], total / outer[right]),
        # How large this window's stories tend to be.
        np.full(len(pairs), np.log1p(articles.totals(scores)).sum() / (size + 20)),
    ]


def _large_neighbours(profiles: Profiles, labels: Ints, workers: Workers) -> tuple[Ints, Ints]:
    """The pairs of similar large groups, which their members' own neighbours may not link."""
    large = np.flatnonzero(np.bincount(labels) >= _LARGE_GROUP)
    if len(large) < 2:
        return large[:0], large[:0]
    centroids = unit_rows(membership(labels, large) @ profiles.words.channel(Channel.GIST))
    found = nearest(centroids, _GROUP_NEIGHBOURS, _GROUP_FLOOR, workers)
    return large[owners(found.indptr)], large[found.indices]
