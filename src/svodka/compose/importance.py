"""How much a story matters, and which stories a document of limited length shows."""

from collections.abc import Sequence

import numpy as np

from svodka.arrays import Bools, Floats, Ints, best_in_groups
from svodka.compose.groups import Groups
from svodka.compose.outlets import Outlet

# An outlet that only reprinted the news is no independent witness, though it did choose it.
_REPRINT_CREDIT = 0.3
_FURTHER_ARTICLE_CREDIT = 0.2
# The oldest story of the period keeps this share of its importance.
_OLDEST_SHARE = 0.7
_STORIES_PER_SECTION = 5


def weigh_stories(groups: Groups, outlets: Sequence[Outlet], times: Floats) -> tuple[Floats, Ints]:
    """Each story's importance, and the number of outlets that carried it."""
    untold = np.flatnonzero(~groups.told)
    stories = groups.stories[untold]
    numbers: dict[str, int] = {}
    voices = np.array([numbers.setdefault(o.name, len(numbers)) for o in outlets], np.int64)[untold]
    credit = np.array([outlet.weight for outlet in outlets])[untold]
    credit *= np.where(groups.originals[untold] == untold, 1, _REPRINT_CREDIT)

    heard = best_in_groups(stories * len(numbers) + voices, credit)
    witnesses = np.bincount(stories[heard], credit[heard], groups.count)
    further = np.bincount(stories, credit, groups.count) - witnesses
    coverage = witnesses + _FURTHER_ARTICLE_CREDIT * np.log1p(np.maximum(further, 0))

    recency = np.full(groups.count, _OLDEST_SHARE)
    dated = ~np.isnan(times[untold])
    if dated.any():
        moments = times[untold][dated]
        freshness = (moments - moments.min()) / max(np.ptp(moments), 1)
        np.maximum.at(recency, stories[dated], _OLDEST_SHARE + (1 - _OLDEST_SHARE) * freshness)
    return coverage * recency, np.bincount(stories[heard], minlength=groups.count)


def choose_shown(
    sections: list[Ints], importance: Floats, limit: int, unfiled: Bools, wanted: Bools
) -> Bools:
    """The `limit` stories to show: a few from every section, then the most important.

    `unfiled` stories have no claim to those few, and all but the `wanted` get only the room left.
    """
    quota = min(_STORIES_PER_SECTION, limit // (2 * max(len(sections), 1)))
    tiers = np.full(len(importance), 3)
    for stories in sections:
        tiers[stories] = np.where(wanted[stories], 1, 2)
        leaders = stories[np.argsort(-importance[stories], kind="stable")[:quota]]
        tiers[leaders[~unfiled[leaders]]] = 0
    shown = np.zeros(len(importance), bool)
    shown[np.lexsort((-importance, tiers))[:limit]] = True
    return shown & (tiers < 3)
