"""Merging linked stories into storylines, round by round.

A merge is judged on the two whole groups. One strong pair is therefore not enough to join them,
which keeps storylines from chaining through a person or a theme.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Ints, best_in_groups, owners
from svodka.learning.network import Network, sigmoid
from svodka.similarity.vectors import count_matrix, shared_entries
from svodka.stages.storylines.pairs import (
    HOUR,
    LEARNED_PAUSE_HOURS,
    StoryPairs,
    Words,
    distinct_pairs,
    log_hours,
    low_and_high,
    pause_hours,
    rarity,
)
from svodka.stages.storylines.story_profiles import StoryProfiles

# The label of a story whose storyline is not known.
UNKNOWN = -1

LEAST_PROBABILITY = 0.5
# The surest merges come first, so that doubtful ones are judged on larger groups.
_EARLY_ROUNDS = (0.85, 0.7)
_LATE_ROUNDS = 10
# Pairs of stories below this probability are left out, and with them most stories.
_WEAKEST_LINK = 0.1
# The longest labelled set is this long.
LEARNED_SPAN_HOURS = 120


@dataclass(frozen=True)
class Links:
    """The pairs of stories that may well be of one storyline."""

    left: Ints
    right: Ints
    probabilities: Floats


@dataclass(frozen=True)
class GroupPairs:
    """The pairs of groups that have a link between them."""

    # For each story, its group.
    groups: Ints
    left: Ints
    right: Ints
    features: Floats
    # The hours from the first article of both groups to the last; NaN if they are undated.
    spans: Floats


def score_links(words: Words, pairs: StoryPairs, network: Network) -> Links:
    if not len(pairs.left):
        return Links(pairs.left, pairs.right, np.zeros(0))
    pauses = pause_hours(words.profiles["first"], words.profiles["last"], pairs.left, pairs.right)
    probabilities = sigmoid(network.logits(pairs.features) - _excess(pauses, LEARNED_PAUSE_HOURS))
    kept = probabilities > _WEAKEST_LINK
    return Links(pairs.left[kept], pairs.right[kept], probabilities[kept])


def score_groups(network: Network, pairs: GroupPairs) -> Floats:
    return sigmoid(network.logits(pairs.features) - _excess(pairs.spans, LEARNED_SPAN_HOURS))


def _excess(hours: Floats, learned: float) -> Floats:
    """What a logit loses: past the times seen in training, odds fall in proportion to the time."""
    return np.log(np.fmax(hours / learned, 1))


def merge_groups(
    words: Words,
    links: Links,
    known: Ints,
    judge: Callable[[GroupPairs], Floats],
    least: float = LEAST_PROBABILITY,
) -> tuple[Ints, Floats]:
    """Each story's group, as the row of one of its stories, and the confidence in that.

    Stories with the same `known` label start as one group, and no two such groups merge.
    """
    size, fixed = len(known), known != UNKNOWN
    own = np.arange(size)
    groups = own.copy()
    _, firsts, numbers = np.unique(known[fixed], return_index=True, return_inverse=True)
    groups[fixed] = own[fixed][firsts][numbers]
    joined, refused = np.zeros((2, size))
    changed = np.ones(size, bool)
    left, right, scores = own[:0], own[:0], np.zeros(0)

    for threshold in [max(least, early) for early in _EARLY_ROUNDS] + [least] * _LATE_ROUNDS:
        # Only the pairs of groups that have changed need judging again.
        ones, others = groups[links.left], groups[links.right]
        asked = (ones != others) & (changed[ones] | changed[others])
        asked &= ~(fixed[ones] & fixed[others])
        same = ~changed[left] & ~changed[right]
        left, right, scores = left[same], right[same], scores[same]
        if asked.any():
            pairs = _group_pairs(words, links, groups, asked)
            left, right = np.append(left, pairs.left), np.append(right, pairs.right)
            scores = np.append(scores, judge(pairs))

        ends, partners, doubled = np.append(left, right), np.append(right, left), np.tile(scores, 2)
        best = best_in_groups(ends, doubled)
        refused[:] = 0
        refused[ends[best]] = doubled[best]
        best = best[doubled[best] > threshold]
        movers, targets, certainty = ends[best], partners[best], doubled[best]
        moving = may_move(movers, targets, np.bincount(groups, minlength=size), fixed)
        movers, targets, certainty = movers[moving], targets[moving], certainty[moving]
        if threshold == least and not len(movers):
            break
        # A story's confidence is that of the first merge that it took part in.
        for side in (movers, targets):
            np.maximum.at(joined, side, np.where(joined[side] == 0, certainty, 0))
        changed[:] = False
        changed[movers] = changed[targets] = True
        renamed = own.copy()
        renamed[movers] = targets
        groups = renamed[groups]
    return groups, np.where(joined > 0, joined, 1 - refused)


def may_move(movers: Ints, targets: Ints, counts: Ints, fixed: Bools) -> Bools:
    """A group moves only to a known or larger one that itself stays, so no chain forms."""
    size = len(counts)
    ranks = (fixed * size + counts) * size - np.arange(size)
    upward = ranks[targets] > ranks[movers]
    leaving = np.zeros(size, bool)
    leaving[movers[upward]] = True
    return upward & ~leaving[targets]


def time_spans(profiles: StoryProfiles, groups: Ints) -> tuple[Floats, Floats]:
    """The times of each group's first and last article; NaN if it is undated."""
    first, last = np.full((2, len(groups)), np.nan)
    np.fmin.at(first, groups, profiles["first"])
    np.fmax.at(last, groups, profiles["last"])
    return first, last


def _group_pairs(words: Words, links: Links, groups: Ints, asked: Bools) -> GroupPairs:
    """The pairs of groups that the `asked` links join. Feature 1 is their mean link's logit."""
    size, profiles = len(groups), words.profiles
    ones, others = groups[links.left], groups[links.right]
    counts = np.maximum(np.bincount(groups, minlength=size), 1)
    # The larger group goes on the left, where its many words are read once for all its pairs.
    by_size = np.argsort(-counts, kind="stable")
    ranks = np.argsort(by_size)
    left, right, places = distinct_pairs(ranks[ones[asked]], ranks[others[asked]], size)
    left, right = by_size[left], by_size[right]
    strengths = links.probabilities[asked]
    total, strongest = np.bincount(places, strengths), np.zeros(len(left))
    np.maximum.at(strongest, places, strengths)
    mean = total / np.bincount(places)

    articles = np.log(np.maximum(np.bincount(groups, profiles["size"], size), 1))
    degrees = np.bincount(np.append(ones, others), np.tile(links.probabilities, 2), size) + 0.3
    first, last = time_spans(profiles, groups)
    columns = [
        *(np.log(value / (1.001 - value)) for value in (strongest, mean)),
        np.log(total),
        *low_and_high(np.log(counts[left]), np.log(counts[right])),
        *low_and_high(articles[left], articles[right]),
        *low_and_high(total / degrees[left], total / degrees[right]),
        log_hours(pause_hours(first, last, left, right)),
        *_centroid_features(words, groups, counts, left, right),
    ]
    spans = (np.fmax(last[left], last[right]) - np.fmin(first[left], first[right])) / HOUR
    return GroupPairs(groups, left, right, np.column_stack(columns).astype(np.float32), spans)


def _centroid_features(
    words: Words, groups: Ints, counts: Ints, left: Ints, right: Ints
) -> list[Floats]:
    """How alike two groups are as wholes, and whether a word runs through both and little else."""
    size = len(groups)
    involved = np.zeros(size, bool)
    involved[left] = involved[right] = True
    rows = np.flatnonzero(involved[groups])
    # One product adds up each word's weights, as real parts, and its uses, as imaginary ones.
    sums = count_matrix(groups[rows], rows, (size, size)) @ words.counted_vectors
    owner, uses = owners(sums.indptr), sums.data.imag
    divisors = counts.astype(np.float32)[owner]
    weights = sums.data.real / divisors
    norms = np.sqrt(np.bincount(owner, weights**2, size))
    heaviest = np.zeros(size, np.float32)
    np.maximum.at(heaviest, owner, weights)

    # Linked groups always share a word, so no segment is empty.
    starts, ours, theirs = shared_entries(sums, left, right)
    begins = starts[:-1]
    products = weights[ours] * weights[theirs]
    mean_cosine = np.add.reduceat(products, begins)
    cosine = mean_cosine / (norms[left] * norms[right])
    inside, everywhere = uses[ours] + uses[theirs], words.frequencies[sums.indices[ours]]
    concentration = inside / (everywhere + 1)
    shares = [uses[side] / (divisors[side] + 0.5) for side in (ours, theirs)]
    relative = [weights[side] / heaviest[owner[side]] for side in (ours, theirs)]
    key_word = (
        np.sqrt(shares[0] * shares[1]) * concentration,
        np.sqrt(products) * rarity(everywhere - inside + 2, size),
        np.minimum(*relative),
    )
    return [
        cosine,
        np.log(cosine + 0.02),
        mean_cosine,
        *low_and_high(norms[left], norms[right]),
        *(np.maximum.reduceat(values, begins) for values in key_word),
        np.sqrt(np.add.reduceat(products * concentration**2, begins)),
    ]
