"""Keeping stories steady from one update to the next, as a window is grouped anew each time."""

import numpy as np

from svodka.arrays import Bools, Ints, best_in_groups, first_equal
from svodka.stages.stories import NEW, Grouping, Joined, join_window

# The confidence that it takes to join a stored story; and to merge two, or leave one for another.
# Borderline cases flip as the window changes, and each flip would cost an article its story id.
_TO_JOIN, _TO_CHANGE = 0.5, 0.8


def join_steadily(
    known: Ints, held: Bools, originals: Ints, found: Grouping, unused: int
) -> Joined:
    """Like `join_window`. New stories get numbers from `unused` on; `held` ones are edited."""
    own, old = np.arange(len(known)), known != NEW
    labels = _around_held(found, known, held)
    unsure = ~old & (found.confidence < _TO_JOIN) & np.isin(labels, labels[old])
    # Articles that are unsure of a story but closest to each other start a new one together.
    starters = np.where(unsure[found.partners], np.minimum(own, found.partners), own)
    labels = first_equal(np.where(unsure, len(own) + starters, labels))

    # Of two stories that merge, the edited one lives on, or else the larger, or else the older.
    stories, places, sizes = np.unique(known[old], return_inverse=True, return_counts=True)
    order = np.lexsort((-sizes, ~np.isin(stories, known[held])))
    ranks = np.full(len(own), NEW)
    ranks[old] = np.argsort(order)[places]
    joined = join_window(ranks, labels, len(stories) + own)
    numbers = np.concatenate([stories[order], unused + own])

    sureness = np.bincount(ranks[old], found.confidence[old], len(stories)) / sizes[order]
    merging = sureness[joined.absorbed] >= _TO_CHANGE
    homes = np.arange(len(numbers))
    homes[joined.absorbed[merging]] = joined.absorbers[merging]
    kept_apart = np.isin(ranks, joined.absorbed[~merging])
    stays = old & (kept_apart | (found.confidence < _TO_CHANGE))
    chosen = np.where(stays, homes[ranks], joined.stories)
    # A new copy of a stored text goes where that is, whatever has become of its group.
    twins = own.copy()
    twins[originals[old][::-1]] = own[old][::-1]
    return Joined(
        numbers[chosen[np.where(old, own, twins[originals])]],
        numbers[joined.absorbed[merging]],
        numbers[joined.absorbers[merging]],
    )


def _around_held(found: Grouping, known: Ints, held: Bools) -> Ints:
    """Regroup so that an edited story only grows: it loses no article, and joins no other such."""
    size = len(known)
    if not held.any():
        return found.labels
    # An article follows its closest partner, or else the edited story with most of its group.
    homes = np.where(held, known, NEW)
    while (follows := (homes == NEW) & (homes[found.partners] != NEW)).any():
        homes[follows] = homes[found.partners[follows]]
    pairs, counts = np.unique([found.labels[held], known[held]], axis=1, return_counts=True)
    groups, largest = pairs[:, best_in_groups(pairs[0], counts.astype(float))]
    of_group = np.full(size, NEW)
    of_group[groups] = largest
    homes = np.where(homes == NEW, of_group[found.labels], homes)
    return first_equal(np.where(homes == NEW, found.labels, size + homes))
