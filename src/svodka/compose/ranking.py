"""Weighing the stories within each storyline, and choosing its lead."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.compose.choice import Choice
from svodka.compose.headlines import LEAST_MERIT
from svodka.compose.selection import Selection
from svodka.compose.storylines import centrality, choose_leads
from svodka.stages.importance import Importance
from svodka.stages.junk import NEWS

_FURTHER_ARTICLE_CREDIT = 0.2
# Keeps every other story of a storyline below its lead.
FOLLOWER_SHARE = 0.99
# Within a storyline, one grade of consequence is worth a third more coverage.
_GRADE_POWER, _LEAST_CENTRALITY = 0.3, 0.3
# A story under a teaser counts this much beside one whose headline states a fact.
_TEASER_SHARE = 0.5


@dataclass(frozen=True)
class Ranking:
    """How much the stories and storylines of a selection matter, and which are no news at all."""

    # For each storyline: its leading story, its importance, and what that is made of.
    leads: Ints
    storylines: Floats
    importance: Importance
    # For each story. A lead has the importance of its storyline.
    stories: Floats
    # For each story, an index into `KINDS`.
    kinds: Ints

    @classmethod
    def of(cls, selection: Selection, choice: Choice, has_news: Bools) -> Self:
        groups, whole, kinds = selection.groups, choice.scores, choice.kinds
        importance = choice.importance
        breadth, volume = choice.spread.breadth, choice.spread.volume
        own = breadth + _FURTHER_ARTICLE_CREDIT * np.log1p(np.maximum(volume - breadth, 0))
        own *= _fitness_to_lead(selection, importance)
        leads = choose_leads(groups, own, has_news * (1 + choice.may_show + (kinds == NEWS)))
        shares = np.minimum(own / np.maximum(own[leads], 1e-9)[groups.storylines], 1)
        shares *= FOLLOWER_SHARE
        shares[leads] = 1
        return cls(leads, whole, importance, whole[groups.storylines] * shares, kinds)


def _fitness_to_lead(selection: Selection, importance: Importance) -> Floats:
    """For each story, a factor that prefers its storyline's main event to a remark or a joke."""
    groups, articles = selection.groups, importance.spread.articles
    stories = groups.stories[articles]
    sizes = np.maximum(np.bincount(stories, minlength=groups.count), 1)
    merits = selection.findings.roles.headline_choice.merits
    trust = np.where(merits >= LEAST_MERIT, 1, _TEASER_SHARE)
    grades, trust = (
        np.bincount(stories, values, groups.count) / sizes
        for values in (importance.article_grades, trust[articles])
    )
    central = _LEAST_CENTRALITY + centrality(selection.corpus, groups)
    return central * np.exp(_GRADE_POWER * grades) * trust
