"""How far an article's words agree with those of the others in its story, which vote."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.compose.grouping import Groups
from svodka.similarity.vectors import group_sums


def beside_best(values: Floats, groups: Groups, margin: float) -> Floats:
    """Each article's value as a share of its story's greatest, with a margin added to both."""
    most = np.zeros(groups.count)
    np.maximum.at(most, groups.stories, values)
    return (values + margin) / (most[groups.stories] + margin)


def overlap(present: csr_array, groups: Groups, voters: Bools) -> Floats:
    """The Dice overlap of each row's terms with those of its story's other voters, on average."""
    shared = np.bincount(*_other_holders(present, present, groups), len(voters))
    lengths = np.diff(present.indptr)
    sizes = np.bincount(groups.stories, voters)[groups.stories]
    mean_lengths = np.bincount(groups.stories, lengths)[groups.stories] / sizes
    return 2 * shared / np.maximum(sizes - 1, 1) / np.maximum(lengths + mean_lengths, 1)


def agreed_words(
    headlines: csr_array, openings: csr_array, groups: Groups, voters: Bools
) -> Floats:
    """How many words each headline has that other voters open with; each counts by their share."""
    rows, holders = _other_holders(headlines, openings, groups)
    sizes = np.bincount(groups.stories, voters)[groups.stories[rows]]
    # Squares keep many words of a few articles from adding up to one word of all.
    return np.bincount(rows, (holders / sizes) ** 2, len(voters)).astype(float)


def _other_holders(terms: csr_array, held: csr_array, groups: Groups) -> tuple[Ints, Floats]:
    """For each entry of `terms`, its row, and how many other rows of that story have it `held`."""
    totals = group_sums(groups.stories, held)
    totals.sort_indices()
    rows, columns = terms.nonzero()
    holders = totals[groups.stories[rows], columns] if len(rows) else np.zeros(0)
    return rows, np.maximum(holders - 1, 0)
