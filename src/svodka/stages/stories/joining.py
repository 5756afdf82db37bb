"""Joining a window's groups to the stories known so far, by the articles that they share."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Ints, best_in_groups

NEW = -1


@dataclass(frozen=True)
class Joined:
    # The story of each of the window's articles.
    stories: Ints
    # Each of these known stories, also outside the window, is now part of an older one.
    absorbed: Ints
    absorbers: Ints


def join_window(known: Ints, labels: Ints, fresh: Ints) -> Joined:
    """Number the groups that `group_window` found, so that stories keep their numbers.

    For each article, `known` is its story so far, or NEW, and `fresh` is an unused number for a
    story that it may start. Of two stories that merge, the one with the lower number lives on.
    """
    size = len(labels)
    old = np.flatnonzero(known != NEW)
    stories, story_of = np.unique(known[old], return_inverse=True)
    # A story goes on in the group that has the most of its articles; among equals, the earliest.
    keys, counts = np.unique(story_of * size + labels[old], return_counts=True)
    owners, groups = np.divmod(keys, max(size, 1))
    heirs = groups[best_in_groups(owners, counts)]

    numbers = np.array(fresh, np.int64)
    continued, oldest = np.unique(heirs, return_index=True)
    numbers[continued] = stories[oldest]
    result = numbers[labels]
    # Old articles that come apart with no new one stay, as their partners may lie further back.
    stays = ~np.isin(labels[old], np.append(continued, labels[known == NEW]))
    result[old[stays]] = numbers[heirs][story_of[stays]]
    merged = numbers[heirs] != stories
    return Joined(result, stories[merged], numbers[heirs][merged])
