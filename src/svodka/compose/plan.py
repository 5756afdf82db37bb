"""The plan of a digest: where each storyline stands, and which of its stories are shown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svodka.arrays import Bools, Ints, ranges, starts_of
from svodka.compose.choice import Evidence, choose_storylines
from svodka.compose.chronology import Lines, judge_lines
from svodka.compose.ranking import Ranking
from svodka.compose.sections import SectionPlan, SectionPlanner
from svodka.compose.selection import Selection
from svodka.compose.settings import Settings
from svodka.compose.stories import StoryComposer
from svodka.compose.storylines import find_repeated_events
from svodka.model import Language
from svodka.stages.rubrics import Filing, RubricSet, file_articles, general_rubrics
from svodka.workers import Workers

OTHER: dict[Language, str] = {"ru": "Прочее", "en": "Other news"}


@dataclass(frozen=True)
class DigestPlan:
    """All that is decided before the texts are written. Arrays have an entry for each story."""

    sections: list[SectionPlan]
    ranking: Ranking
    storylines: Ints
    # False for a story that only retells what an edition has carried; it is in no section.
    has_news: Bools
    lines: Lines
    shown: Bools
    routine: Bools
    # The leads that may be among the top stories, the most important first.
    contenders: Ints
    subheadings: dict[int, str]
    # The story's rubric or -1, and the filing if the rubrics are the user's own.
    rubrics: Ints
    own_filing: Filing | None

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """The stories with news by storyline, each one's lead first, and the `starts`."""
        stories = np.flatnonzero(self.has_news)
        storylines, leads = self.storylines[stories], self.ranking.leads
        order = np.lexsort((stories != leads[storylines], storylines))
        return stories[order], starts_of(np.bincount(storylines, minlength=len(leads)))

    def members(self, storylines: Ints) -> Iterator[list[int]]:
        """The stories of each of the storylines, its lead first."""
        stories, starts = self._members
        bounds = zip(starts[storylines].tolist(), starts[storylines + 1].tolist(), strict=True)
        return (stories[begin:end].tolist() for begin, end in bounds)

    def reading_order(self) -> Ints:
        """The stories of all sections, in the order that decides which prints shared background.

        That is where the reader first meets it: in a lead that is shown.
        """
        (stories, starts), leads = self._members, self.ranking.leads
        storylines = np.concatenate([stories[:0], *(one.storylines for one in self.sections)])
        placed = stories[ranges(starts[storylines], starts[storylines + 1])]
        lead = leads[self.storylines[placed]]
        return placed[np.lexsort((placed != lead, ~self.shown[placed], ~self.shown[lead]))]


def plan_digest(
    selection: Selection,
    composer: StoryComposer,
    settings: Settings,
    language: Language,
    workers: Workers,
) -> DigestPlan:
    """File, weigh, choose and order the storylines of a selection."""
    corpus, groups = selection.corpus, selection.groups
    storylines, of_article = groups.storylines, groups.storylines[groups.stories]
    headlines = composer.roles.headline_choice.printed[composer.best]
    earlier, later = find_repeated_events(corpus, groups, headlines)
    has_news = composer.has_news
    # A late retelling that was not grouped with the story that an edition carried.
    has_news[later[groups.continued[earlier] & ~groups.continued[later]]] = False

    rubric_set = rubrics_for(settings, language)
    filing = file_articles(corpus, selection.articles, rubric_set, workers)
    scores = None if settings.rubrics == "auto" else filing
    choice = choose_storylines(Evidence.of(selection), has_news, rubric_set, scores, settings)
    ranking, may_show = Ranking.of(selection, choice, has_news), choice.may_show
    planner = SectionPlanner(selection, composer.best[ranking.leads], ranking.storylines, workers)
    filed = filing.best(of_article) if scores is None else choice.filed
    sections, subheadings = plan_sections(
        planner, choice.placed, choice.shown, filed, settings, language
    )

    # Of two stories about one event, the more important one keeps its line.
    both = may_show[earlier] & may_show[later]
    lesser = np.where(ranking.stories[later] > ranking.stories[earlier], earlier, later)[both]
    lines = judge_lines(groups, composer.roles, composer.best, ranking.stories, may_show)
    lines.retells[lesser] = ~lines.denies[lesser]
    return DigestPlan(
        sections,
        ranking,
        storylines,
        has_news,
        lines,
        shown=choice.shown[storylines] & may_show,
        routine=choice.routine[storylines],
        contenders=ranking.leads[choice.contenders],
        subheadings={int(ranking.leads[at]): title for at, title in subheadings.items()},
        rubrics=choice.filed[storylines],
        own_filing=None if rubric_set.built_in else filing,
    )


def rubrics_for(settings: Settings, language: Language) -> RubricSet:
    """The user's own rubrics, or else the general ones."""
    own = settings.rubrics
    return own if isinstance(own, RubricSet) else general_rubrics(language)


def plan_sections(
    planner: SectionPlanner,
    placed: Ints,
    shown: Bools,
    filed: Ints,
    settings: Settings,
    language: Language,
) -> tuple[list[SectionPlan], dict[int, str]]:
    """The sections with their storylines in order, and the sub-headings by storyline."""
    if settings.rubrics == "auto":
        sections, rest = planner.themes(placed, shown, language)
        # What shares no topic or name goes under the general rubrics.
        sections += [s for s in by_rubric(filed, rest, settings, language) if len(s.storylines)]
    else:
        sections = by_rubric(filed, placed, settings, language)
    return _arranged(sections, planner, shown, settings, language)


def by_rubric(
    filed: Ints, placed: Ints, settings: Settings, language: Language
) -> list[SectionPlan]:
    """A section for each rubric, and one for the storylines that have none."""
    sections = [
        SectionPlan(rubric.name, placed[filed[placed] == number], rubric.level)
        for number, rubric in enumerate(rubrics_for(settings, language).rubrics)
    ]
    unmatched = placed[filed[placed] < 0]
    return [*sections, SectionPlan(OTHER[language], unmatched)] if len(unmatched) else sections


def _arranged(
    sections: list[SectionPlan],
    planner: SectionPlanner,
    shown: Bools,
    settings: Settings,
    language: Language,
) -> tuple[list[SectionPlan], dict[int, str]]:
    arranged = []
    subheadings: dict[int, str] = {}
    for section in sections:
        if settings.order == "theme":
            is_shown = shown[section.storylines]
            blocks = planner.by_theme(section.storylines[is_shown])
            blocks, titles = planner.with_subheadings(section.title, blocks, language)
            subheadings |= titles
            rest = planner.in_order(section.storylines[~is_shown], "importance")
            storylines = np.concatenate([blocks, rest])
        else:
            storylines = planner.in_order(section.storylines, settings.order)
        arranged.append(replace(section, storylines=storylines))
    return arranged, subheadings
