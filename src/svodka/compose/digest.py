"""Running the stages and assembling the digest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import get_args

import numpy as np

from svodka.arrays import Bools, Ints, best_in_groups, first_equal
from svodka.compose.annotations import find_highlights
from svodka.compose.grouping import Groups
from svodka.compose.lazy import LazyStorylines, Stories
from svodka.compose.overview import make_overview
from svodka.compose.plan import DigestPlan, plan_digest
from svodka.compose.selection import Selection, select_articles
from svodka.compose.settings import Settings
from svodka.compose.stories import StoryComposer
from svodka.messages import Message, Translation, translate
from svodka.model import Article, Digest, Kind, Language, Reason, Story
from svodka.stages.junk import NEWS
from svodka.text import main_language
from svodka.workers import SERIAL, Workers

TITLES: dict[Language, str] = {"ru": "Сводка новостей", "en": "News digest"}

_TOP_STORIES = 7
# A list of top stories is worth its room if it has at least this many, and is a third of all.
_FEWEST_TOP_STORIES = 3


def compose_digest(
    articles: Sequence[Article],
    settings: Settings,
    workers: Workers = SERIAL,
    groups: Groups | None = None,
) -> Digest:
    """Make a digest of chronological articles; with `groups`, their stories are taken as given."""
    return assemble_digest(select_articles(articles, settings, groups, workers), settings, workers)


def assemble_digest(
    selection: Selection,
    settings: Settings,
    workers: Workers = SERIAL,
    *,
    lazy: bool = False,
    counted: bool = True,
) -> Digest:
    """The digest of articles that are already filtered and grouped.

    If `lazy`, the storylines that documents leave out are composed only when they are first read.
    Unless `counted`, it has no period, counts or charts.
    """
    language = settings.language or main_language(selection.corpus)
    step = Message("digest.composing")
    workers.report_progress(step, 0, 4)
    composer = StoryComposer.of(selection, language)
    workers.report_progress(step, 1, 4)
    plan = plan_digest(selection, composer, settings, language, workers)
    workers.report_progress(step, 3, 4)
    order = plan.reading_order()
    shown = plan.shown[plan.ranking.leads]
    first = order[shown[plan.storylines[order]]] if lazy else order
    stories = _stories(selection, composer, plan, first, language)
    everything = cache(lambda: _stories(selection, composer, plan, order, language))

    def read(storylines: Ints) -> Iterator[Stories]:
        for members in plan.members(storylines):
            composed = stories if members[0] in stories else everything()
            yield tuple(composed[story] for story in members)

    groups = selection.groups
    sizes = np.bincount(groups.stories[~groups.in_edition], minlength=groups.count)
    parts = LazyStorylines(
        read,
        shown | (not lazy),
        *(of_story[order] for of_story in (plan.storylines, sizes, plan.ranking.kinds)),
    )
    sections = tuple(map(parts.section, plan.sections))
    workers.report_progress(step, 4, 4)
    digest = Digest(
        settings.title or TITLES[language],
        language,
        sections,
        top=top_stories([stories[lead] for lead in plan.contenders.tolist()]),
        timezone=settings.timezone,
        detail=settings.detail,
    )
    if settings.watchlist:
        from svodka.compose.report.about_us import compose_about_us

        digest = replace(digest, about_us=compose_about_us(selection, settings.watchlist, workers))
    if counted:
        digest = _with_counts(digest, selection, order, plan.has_news)
    return _with_notices(digest, selection, order)


def _stories(
    selection: Selection, composer: StoryComposer, plan: DigestPlan, order: Ints, language: Language
) -> dict[int, Story]:
    """The stories that `order` lists, by their numbers."""
    groups, ranking = selection.groups, plan.ranking
    highlights = find_highlights(selection, composer.best, plan.own_filing, plan.rubrics)
    ids = groups.story_ids(selection.articles)
    first_stories = first_equal(groups.storylines).tolist()
    labels, storyline_labels = groups.labels[groups.earliest].tolist(), groups.storyline_of_story
    outlets: list[dict[str, None]] = [{} for _ in ids]
    due = np.flatnonzero(~groups.in_edition)
    for at, story in zip(due.tolist(), groups.stories[due].tolist(), strict=True):
        outlets[story][selection.outlets[at].name] = None
    retold = groups.stories[due[~plan.has_news[groups.stories[due]]]]
    retellings = Counter(storyline_labels[retold].tolist())
    junk = order[ranking.kinds[order] != NEWS]
    likeliest = best_in_groups(groups.stories, selection.junk.probabilities)
    kind_reasons = dict(zip(junk.tolist(), selection.junk.reasons(likeliest[junk]), strict=True))
    # Wording the reasons takes time, so only the storylines that are shown get theirs.
    reasons = {
        lead: tuple(Translation.of(one, language) for one in ranking.importance.reasons(at))
        for at, lead in enumerate(ranking.leads.tolist())
        if plan.shown[lead]
    }

    stories = {}
    for story, texts in zip(order.tolist(), composer.compose(order, highlights), strict=True):
        storyline = int(storyline_labels[story])
        link, recap = groups.links.get(labels[story]), groups.recaps.get(storyline)
        stories[story] = Story(
            ids[story],
            **texts,
            outlets=len(outlets[story]),
            outlet_names=tuple(filter(None, outlets[story])),
            importance=float(ranking.stories[story]),
            subheading=plan.subheadings.get(story),
            shown=bool(plan.shown[story]),
            continued=bool(groups.continued[story]),
            storyline=groups.storyline_ids.get(storyline, ids[first_stories[story]]),
            linked_to=link.story if link else None,
            linked_by=link.words if link else (),
            repeats=bool(plan.lines.retells[story]) and not texts["corrects"],
            marginal=bool(plan.lines.marginal[story]),
            denies=bool(plan.lines.denies[story]),
            recap=recap and replace(recap, retellings=retellings[storyline]),
            importance_reasons=reasons.get(story, ()),
            kind=get_args(Kind)[ranking.kinds[story]],
            kind_reason=Translation.of(why, language) if (why := kind_reasons.get(story)) else "",
            routine=bool(plan.routine[story]),
        )
    return stories


def with_failed_sources(digest: Digest, failures: Iterable[tuple[str, str]]) -> Digest:
    """The digest with the sources that could not be collected, and the causes in its language."""
    worded = tuple((source, translate(cause, digest.language)) for source, cause in failures)
    return replace(digest, failed_sources=worded)


def top_stories(leads: Sequence[Story]) -> tuple[Story, ...]:
    """The first of the leading stories; none if the digest is too short to need them."""
    count = min(_TOP_STORIES, len(leads) // 3)
    return tuple(leads[:count]) if count >= _FEWEST_TOP_STORIES else ()


def _with_notices(digest: Digest, selection: Selection, placed: Ints) -> Digest:
    """The digest with the legal notices of its articles, and of the names in its labels."""
    notices, articles = selection.notices, selection.articles
    labels = [section.title for section in digest.sections]
    labels += [story.subheading for story in digest.abridged().stories if story.subheading]
    labels += [name for name, _ in (*digest.overview.names, *digest.overview.outlets)]
    held = ~selection.groups.in_edition & np.isin(selection.groups.stories, placed)
    return replace(
        digest,
        notices={articles[at].id: texts for at, texts in notices.by_article().items() if held[at]},
        name_notices={label: texts for label in labels if (texts := notices.for_label(label))},
    )


def _with_counts(digest: Digest, selection: Selection, placed: Ints, has_news: Bools) -> Digest:
    groups, zone = selection.groups, digest.timezone
    held = ~groups.in_edition & np.isin(groups.stories, placed)
    stale = ~groups.in_edition & ~has_news[groups.stories]
    left_out: dict[Reason, int] = {
        **selection.left_out,
        "nothing_new": int(stale.sum()),
        "no_rubric": int((~groups.in_edition & ~held & ~stale).sum()),
    }
    dated = np.flatnonzero(held & ~np.isnan(selection.times))
    outlets = [selection.outlets[at].name for at in np.flatnonzero(held).tolist()]
    period = None
    if len(dated):
        first, last = (selection.articles[at].published for at in dated[[0, -1]])
        assert isinstance(first, datetime) and isinstance(last, datetime)
        period = first, last
    return replace(
        digest,
        period=period,
        outlets=len(set(outlets) - {""}),
        overview=make_overview(
            [selection.articles[at] for at in dated.tolist()], zone, outlets, selection.names, held
        ),
        left_out={reason: count for reason, count in left_out.items() if count},
    )
