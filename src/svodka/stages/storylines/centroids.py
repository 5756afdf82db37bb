"""A last check of the merged groups, which joins those that say the same as wholes.

One matter may come out as several groups that no link joins, since each story's neighbours are in
its own group. The reports of each new record of a price are such groups.
"""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, best_in_groups, distinct, owners
from svodka.similarity.neighbours import keep_entries, nearest_neighbours, strongest
from svodka.similarity.vectors import count_matrix, shared_entries, unit_rows, with_values
from svodka.stages.storylines.merging import LEARNED_SPAN_HOURS, may_move, time_spans
from svodka.stages.storylines.pairs import HOUR, Words, rarity
from svodka.stages.storylines.profile_words import Role

_LEAST_ARTICLES = 2
_LEAST_COSINE = 0.33
# The most that the names which one group has and the other lacks may weigh in its unit centroid.
# Forecasts for two cities are much alike, and differ in this.
_MOST_OWN_NAMES = 0.25
_NEIGHBOURS, _SEARCH_WORDS, _GROUPS_PER_WORD = 4, 16, 100
_ROUNDS = 4


def merge_by_centroids(words: Words, groups: Ints, fixed: Bools) -> tuple[Ints, Ints]:
    """Each story's group, as the row of one of its stories, and the merges as two rows of those.

    No two `fixed` groups merge.
    """
    size, profiles, merges = len(groups), words.profiles, np.zeros((2, 0), np.int64)
    sums = _word_sums(words, groups)
    is_name, is_person = (
        np.bincount(words.matrix.indices, words.roles & role != 0) > words.frequencies / 2
        for role in (Role.NAME, Role.PERSON)
    )
    for _ in range(_ROUNDS):
        centroids = unit_rows(sums.sorted_indices())
        near = nearest_neighbours(
            strongest(centroids, _SEARCH_WORDS),
            _NEIGHBOURS,
            floor=_LEAST_COSINE / 2,
            rows_per_column=_GROUPS_PER_WORD,
        )
        left, right = owners(near.indptr), near.indices
        if not len(left):
            break
        cosines, own_names = _compare(centroids, is_name, is_person, left, right)
        first, last = time_spans(profiles, groups)
        seconds = np.fmax(last[left], last[right]) - np.fmin(first[left], first[right])
        same = (cosines > _LEAST_COSINE) & (own_names < _MOST_OWN_NAMES)
        same &= ~(seconds > LEARNED_SPAN_HOURS * HOUR) & ~(fixed[left] & fixed[right])
        best = np.flatnonzero(same)[best_in_groups(left[same], cosines[same])]
        best = best[may_move(left[best], right[best], np.bincount(groups, minlength=size), fixed)]
        if not len(best):
            break
        renamed = np.arange(size)
        renamed[left[best]] = right[best]
        groups, merges = renamed[groups], np.hstack([merges, [left[best], right[best]]])
        sums = count_matrix(renamed, np.arange(size), (size, size)) @ sums
    return groups, merges


def _word_sums(words: Words, groups: Ints) -> csr_array:
    """The summed words, without numbers, of each group of several articles; other rows are empty.

    A word's rarity is counted in groups, or a large matter would make its own words common.
    """
    matrix, sizes, size = words.matrix, words.profiles["size"], len(groups)
    shares = np.sqrt(sizes) / np.bincount(groups, np.sqrt(sizes))[groups]
    uses = np.bincount(matrix.indices, shares[words.stories], len(words.keys))
    factors = rarity(uses + 1, len(distinct(groups))) / words.rarities
    is_large = (np.bincount(groups, sizes) >= _LEAST_ARTICLES)[groups]
    kept = keep_entries(matrix, is_large[words.stories] & (words.roles & Role.NUMBER == 0))
    vectors = unit_rows(with_values(kept, kept.data * factors[kept.indices]))
    return count_matrix(groups, np.arange(size), (size, size), np.sqrt(sizes)) @ vectors


def _compare(
    centroids: csr_array, is_name: Bools, is_person: Bools, left: Ints, right: Ints
) -> tuple[Floats, Floats]:
    """For each pair: its cosine apart from persons, and the most that a side's own names weigh."""
    starts, ours, theirs = shared_entries(centroids, left, right)
    pairs, weights = owners(starts), centroids.data
    products = weights[ours] * weights[theirs] * ~is_person[centroids.indices[ours]]
    cosines = np.bincount(pairs, products, len(left)).astype(float)
    names = weights**2 * is_name[centroids.indices]
    totals = np.bincount(owners(centroids.indptr), names, centroids.shape[0])
    own = [
        totals[side] - np.bincount(pairs, names[shared], len(left))
        for side, shared in ((left, ours), (right, theirs))
    ]
    return cosines, np.sqrt(np.maximum(np.maximum(*own), 0))
