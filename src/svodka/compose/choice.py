"""Which rubric each storyline is in, how much it matters, and whether a document shows it.

No text is read here, so an input that does not fit in memory is chosen from in the same way.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.compose.grouping import Groups
from svodka.compose.headlines import LEAST_MERIT
from svodka.compose.report.columns import supplied_reach
from svodka.compose.selection import Selection
from svodka.compose.settings import Settings
from svodka.stages.importance import (
    Carriers,
    Graded,
    Importance,
    Spread,
    grade_articles,
    weigh_graded,
)
from svodka.stages.junk import JUNK, NEWS, Verdicts, story_kinds
from svodka.stages.rubrics import Rubric, RubricScores, RubricSet

# Reports of routine weather share one line, which has room for this many.
_MOST_ROUTINE = 3
# A digest of more storylines than this gives no place to a doubtful story, unless it would then
# have fewer.
_FEW_STORYLINES = 50
# A story is doubtful if no more independent outlets than this wrote it, and it is this likely to be
# filler. The bar is stricter in a storyline that is as rare and of low consequence.
_FEW_OUTLETS = 2
_MOST_FILLER, _MOST_FILLER_IN_TRIFLE = 0.55, 0.3
# The share of that bar which is left if none of its headlines states a fact.
_TEASER_SHARE = 0.3
# A storyline with no such headline competes for the top with this share of its importance, and if
# few outlets have it, for any place.
_HEADLESS_SHARE = 0.6


@dataclass(frozen=True)
class Evidence:
    """What the choice rests on, with an entry for each article."""

    groups: Groups
    # A number from 0 that is the same within an outlet, and that outlet's weight.
    outlets: Ints
    outlet_weights: Floats
    # The size of the audience, or NaN.
    reach: Floats
    junk: Verdicts
    graded: Graded
    # Whether the article has a headline that states a fact, and is no teaser or label.
    states_fact: Bools

    @classmethod
    def of(cls, selection: Selection) -> Self:
        return cls(
            selection.groups,
            selection.outlet_numbers,
            np.array([outlet.weight for outlet in selection.outlets]),
            np.array([supplied_reach(a) if a.extra else None for a in selection.articles], float),
            selection.junk,
            grade_articles(selection.corpus),
            selection.findings.roles.headline_choice.merits >= LEAST_MERIT,
        )


@dataclass(frozen=True)
class Choice:
    """The standing of all storylines."""

    # For each storyline: its rubric or -1, its importance with the rubric's weight, and what that
    # is made of.
    filed: Ints
    scores: Floats
    importance: Importance
    shown: Bools
    routine: Bools
    # The storylines that are in some section.
    placed: Ints
    # The storylines that may be among the top stories, the most important first.
    contenders: Ints
    # For each story: an index into `KINDS`, whether it is shown if its storyline is, and its own
    # coverage.
    kinds: Ints
    may_show: Bools
    spread: Spread


def choose_storylines(
    evidence: Evidence,
    has_news: Bools,
    rubric_set: RubricSet,
    filing: RubricScores | None,
    settings: Settings,
) -> Choice:
    """File, weigh and choose the storylines. `filing` is None if sections are not rubrics."""
    groups = evidence.groups
    storylines, of_article = groups.storylines, groups.storylines[groups.stories]
    count = int(storylines.max(initial=-1)) + 1
    if filing is not None and rubric_set.built_in:
        filing = filing.with_outlets(evidence.outlets)
    filed = np.full(count, -1) if filing is None else filing.best(of_article)
    own_filing = None if rubric_set.built_in else filing
    counted = np.ones(len(of_article), bool)
    if own_filing is not None:
        counted = _matching(own_filing, filed[of_article])
    weights = _rubric_weights(rubric_set.rubrics, filed)
    carriers = _carriers(evidence, counted)
    importance = weigh_graded(evidence.graded, carriers)
    spread = Spread.of(replace(carriers, storylines=groups.stories))
    scores, kinds = importance.scores * weights, _kinds(evidence)

    # A user who defines rubrics wants what is in them, however big the other news is.
    wanted = (filed >= 0) | (own_filing is None)
    with_news = np.flatnonzero(np.bincount(storylines, has_news, count))
    placed = with_news if rubric_set.keep_unmatched else with_news[wanted[with_news]]
    best_first = placed[np.lexsort((-scores[placed], ~wanted[placed]))]
    may_show = has_news & ((kinds == NEWS) | settings.junk)
    # Weather that the user's own rubric or query has asked for is not routine.
    asked_for = (own_filing is not None) & (filed >= 0) | (settings.query is not None)
    routine = importance.routine_weather & ~asked_for

    def with_any(stories: Bools) -> Ints:
        """The storylines that have one of the stories and may take a place, the best first."""
        is_candidate = (weights > 0) & (np.bincount(storylines, stories, count) > 0)
        return best_first[is_candidate[best_first]]

    if settings.top and not settings.junk and len(with_any(may_show)) > _FEW_STORYLINES:
        sure = may_show & (~_doubtful(evidence, importance, spread) | asked_for[storylines])
        kept, offered = with_any(sure), with_any(may_show)
        spare = offered[~np.isin(offered, kept)][: max(_FEW_STORYLINES - len(kept), 0)]
        may_show = sure | may_show & np.isin(storylines, spare)
    is_headless = np.bincount(of_article, evidence.states_fact, count) == 0

    def with_headless_later(ranked: Ints, among: Bools | bool = True) -> Ints:
        claims = scores * np.where(is_headless & among, _HEADLESS_SHARE, 1)
        return ranked[np.lexsort((-claims[ranked], ~wanted[ranked]))]

    candidates = with_any(may_show)
    if settings.top:
        is_rare = importance.spread.independent <= _FEW_OUTLETS
        candidates = with_headless_later(candidates, is_rare & ~asked_for)
        is_routine = routine[candidates]
        candidates = candidates[~is_routine | (np.cumsum(is_routine) <= _MOST_ROUTINE)]
    shown = _choose_shown(candidates, settings.top or count, filed, rubric_set.rubrics)
    contenders = with_headless_later(best_first[(shown & wanted & ~routine)[best_first]])
    return Choice(
        filed, scores, importance, shown, routine, placed, contenders, kinds, may_show, spread
    )


def _doubtful(evidence: Evidence, importance: Importance, spread: Spread) -> Bools:
    """The stories of few outlets that may well be ads, junk or other filler."""
    stories, storylines = evidence.groups.stories, evidence.groups.storylines
    filler = np.bincount(stories, evidence.junk.filler) / np.bincount(stories)
    is_rare = importance.spread.independent <= _FEW_OUTLETS
    most = np.where(is_rare & importance.trifles, _MOST_FILLER_IN_TRIFLE, _MOST_FILLER)[storylines]
    most[np.bincount(stories, evidence.states_fact) == 0] *= _TEASER_SHARE
    return (spread.independent <= _FEW_OUTLETS) & (filler > most)


def _carriers(evidence: Evidence, counted: Bools) -> Carriers:
    groups = evidence.groups
    return Carriers(
        groups.storylines[groups.stories],
        groups.stories,
        groups.originals,
        evidence.outlets,
        weights=evidence.outlet_weights,
        reach=evidence.reach,
        junk=evidence.junk.filler,
        counted=counted,
        in_edition=groups.in_edition,
    )


def _kinds(evidence: Evidence) -> Ints:
    groups = evidence.groups
    kinds, around = (
        story_kinds(evidence.junk, labels, groups.originals, evidence.outlets)
        for labels in (groups.stories, groups.storylines[groups.stories])
    )
    # What reads like junk within a storyline of news is more likely a short report.
    kinds[(kinds == JUNK) & (around[groups.storylines] == NEWS)] = NEWS
    return kinds


def _matching(filing: RubricScores, rubrics: Ints) -> Bools:
    """The articles that match the rubric of their storyline, or whose storyline has none."""
    articles, columns = filing.scores.tocoo().coords
    matching = rubrics < 0
    matching[articles[columns == rubrics[articles]]] = True
    return matching


def _rubric_weights(rubrics: Sequence[Rubric], filed: Ints) -> Floats:
    """The weight of each storyline's rubric, times those of the rubrics around it."""
    weights: list[float] = []
    for rubric in rubrics:
        weights.append(rubric.weight * (weights[rubric.parent] if rubric.parent >= 0 else 1))
    return np.array([*weights, 1.0])[filed]


def _choose_shown(candidates: Ints, limit: int, filed: Ints, rubrics: Sequence[Rubric]) -> Bools:
    """The first `limit` of the storylines, best first, that their rubrics have room for."""
    shown = np.zeros(len(filed), bool)
    taken: Counter[int] = Counter()
    for storyline, rubric in zip(candidates.tolist(), filed[candidates].tolist(), strict=True):
        family = []
        while rubric >= 0:
            family.append(rubric)
            rubric = rubrics[rubric].parent
        if all(taken[at] != rubrics[at].most for at in family):
            shown[storyline], limit = True, limit - 1
            taken.update(family)
            if not limit:
                break
    return shown
