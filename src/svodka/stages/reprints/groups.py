"""From pairs of copies to groups that cannot chain."""

import numpy as np

from svodka.arrays import Ints, first_equal


def stars(first: Ints, second: Ints, count: int) -> Ints:
    """The earliest article of each one's group. A group is a centre and its direct copies.

    The articles with the most copies become centres first: a full text rather than an excerpt.
    """
    ends, others = np.concatenate([first, second]), np.concatenate([second, first])
    ranks = np.argsort(np.argsort(-np.bincount(ends, minlength=count), kind="stable"))
    order = np.argsort(ranks[ends], kind="stable")
    centres: dict[int, int] = {}
    for end, other in zip(ends[order].tolist(), others[order].tolist(), strict=True):
        if other not in centres and centres.setdefault(end, end) == end:
            centres[other] = end
    groups = np.arange(count)
    groups[list(centres)] = list(centres.values())
    return first_equal(groups)
