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


@dataclass(frozen=True)
class _Links:
    """Pairs of groups, each with the number and the scores of the article pairs between them."""

    pairs: Pairs
    count: Ints
    total: Floats
    best: Floats
    mean_cosine: Floats
    hopeful: Bools


def group_pairs(
    candidates: ArticlePairs, scores: Floats, labels: Ints, unsettled: Bools, workers: Workers
) -> GroupPairs:
    """The hopeful pairs of groups of which at least one is `unsettled`."""
    links = _links(candidates, scores, labels, workers)
    left, right = links.pairs.left, links.pairs.right
    chosen = np.flatnonzero(links.hopeful & (unsettled[left] | unsettled[right]))
    groups, ends = np.unique(np.append(left[chosen], right[chosen]), return_inverse=True)
    context = [column[chosen] for column in _context(links, candidates, scores, labels)]
    return GroupPairs(
        groups,
        candidates.profiles.centroids(membership(labels, groups)),
        Pairs(ends[: len(chosen)], ends[len(chosen) :], len(groups)),
        np.column_stack(context).astype(np.float32),
    )


def _links(candidates: ArticlePairs, scores: Floats, labels: Ints, workers: Workers) -> _Links:
    left, right = labels[candidates.pairs.left], labels[candidates.pairs.right]
    apart = left != right
    ones, others = large_neighbours(candidates.profiles, labels, workers)
    pairs, places = Pairs.distinct(
        np.append(ones, left[apart]), np.append(others, right[apart]), len(labels)
    )
    large, places = places[: len(ones)], places[len(ones) :]
    count = np.bincount(places, minlength=len(pairs))
    total = np.bincount(places, scores[apart], len(pairs)).astype(float)
    cosine = np.bincount(places, candidates.cosines[apart], len(pairs)) / np.maximum(count, 1)
    best = np.zeros(len(pairs), scores.dtype)
    np.maximum.at(best, places, scores[apart])
    hopeful = best > _HOPELESS
    hopeful[large] = True
    return _Links(pairs, count, total, best, cosine, hopeful)


def _context(
    links: _Links, candidates: ArticlePairs, scores: Floats, labels: Ints
) -> list[np.ndarray]:
    """Features: the groups' sizes, their links, and how these compare with their other links."""
    size, articles = len(labels), candidates.pairs
    inside = labels[articles.left] == labels[articles.right]
    owners = labels[articles.left[inside]]
    inner_count = np.maximum(np.bincount(owners, minlength=size), 1)
    inner_score = np.bincount(owners, scores[inside], size) / inner_count
    inner_cosine = np.bincount(owners, candidates.cosines[inside], size) / inner_count

    pairs, count, total = links.pairs, links.count, links.total
    left, right, sizes = pairs.left, pairs.right, np.bincount(labels, minlength=size)
    possible = sizes[left] * sizes[right]
    mean, outer = total / np.maximum(count, 1), pairs.totals(total) + 0.1
    return [
        *both(np.log(np.minimum(sizes[left], 30)), np.log(np.minimum(sizes[right], 30))),
        np.minimum(sizes[left], sizes[right]) == 1,
        possible == 1,
        count == 0,
        count / possible,
        total / possible,
        mean,
        np.log((mean + 0.01) / (1.01 - mean)),
        links.best,
        np.sqrt(links.mean_cosine),
        *both(inner_score[left], inner_score[right]),
        *both(np.sqrt(inner_cosine[left]), np.sqrt(inner_cosine[right])),
        *both(*pairs.rivals(mean)),
        *both(*np.sqrt(pairs.rivals(links.mean_cosine))),
        *both(total / outer[left], total / outer[right]),
        # How large this window's stories tend to be.
        np.full(len(pairs), np.log1p(articles.totals(scores)).sum() / (size + 20)),
    ]
