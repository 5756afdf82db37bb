"""Weighing the stories within each storyline, and choosing its lead."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, best_in_groups
from svodka.compose.choice import Choice
from svodka.compose.selection import Selection
from svodka.compose.storylines import centrality, choose_leads, opens_with_statement
from svodka.stages.importance import Importance
from svodka.stages.importance.spread import REPRINT_CREDIT
from svodka.stages.junk import NEWS

_FURTHER_ARTICLE_CREDIT = 0.2
# Keeps every other story of a storyline below its lead.
_FOLLOWER_SHARE = 0.99
# Within a storyline, one grade of consequence is worth a third more coverage.
_GRADE_POWER, _LEAST_CENTRALITY, _LEAST_TRUST = 0.3, 0.3, 0.05
_NO_STATEMENT_SHARE = 0.5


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
        own = _coverage(selection, groups.stories, choice.counted & ~groups.in_edition)
        own *= _fitness_to_lead(selection, importance)
        leads = choose_leads(groups, own, has_news * (1 + (kinds == NEWS)))
        shares = np.minimum(own / np.maximum(own[leads], 1e-9)[groups.storylines], 1)
        shares *= _FOLLOWER_SHARE
        shares[leads] = 1
        return cls(leads, whole, importance, whole[groups.storylines] * shares, kinds)


def _fitness_to_lead(selection: Selection, importance: Importance) -> Floats:
    """For each story, a factor that prefers its storyline's main event to a remark or a joke."""
    groups, articles = selection.groups, importance.spread.articles
    stories = groups.stories[articles]
    sizes = np.maximum(np.bincount(stories, minlength=groups.count), 1)
    trust = (1 - selection.junk.probabilities) * np.where(
        opens_with_statement(selection.corpus), 1, _NO_STATEMENT_SHARE
    )
    grades, trust = (
        np.bincount(stories, values, groups.count) / sizes
        for values in (importance.article_grades, trust[articles])
    )
    central = _LEAST_CENTRALITY + centrality(selection.corpus, groups)
    return central * np.exp(_GRADE_POWER * grades) * np.maximum(trust, _LEAST_TRUST)


def _coverage(selection: Selection, labels: Ints, counted: Bools) -> Floats:
    """For each label, the weights of the outlets whose counted articles have it."""
    count, at = int(labels.max(initial=-1)) + 1, np.flatnonzero(counted)
    credit = np.array([outlet.weight for outlet in selection.outlets])[at]
    credit *= np.where(selection.groups.originals[at] == at, 1, REPRINT_CREDIT)
    labels = labels[at]
    firsts = best_in_groups(labels << 32 | selection.outlet_numbers[at], credit)
    independent = np.bincount(labels[firsts], credit[firsts], count)
    further = np.bincount(labels, credit, count) - independent
    return independent + _FURTHER_ARTICLE_CREDIT * np.log1p(np.maximum(further, 0))
