"""Running the stages and assembling the digest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.compose.groups import Groups
from svodka.compose.importance import choose_shown, weigh_stories
from svodka.compose.material import Material, gather_material
from svodka.compose.overview import make_overview
from svodka.compose.sections import Arranger, Shelf
from svodka.compose.settings import Settings
from svodka.compose.significance import find_significance
from svodka.compose.telling import Teller
from svodka.model import Article, Digest, Language, Reason, Section, Story
from svodka.stages.rubrics import RubricSet, file_articles, general_rubrics
from svodka.text import chronological, main_language
from svodka.workers import SERIAL, Workers

TITLES: dict[Language, str] = {"ru": "Сводка новостей", "en": "News digest"}
OTHER: dict[Language, str] = {"ru": "Прочее", "en": "Other news"}

_TOP_STORIES = 7
# A list of top stories is worth its room if it has at least this many, and is a third of all.
_FEWEST_TOP_STORIES = 3
_STEP = "Composing the digest"


def compose_digest(
    articles: Sequence[Article],
    settings: Settings,
    workers: Workers = SERIAL,
    groups: Groups | None = None,
) -> Digest:
    """Make a digest of chronological articles; with `groups`, their stories are taken as given."""
    material = gather_material(articles, settings, groups, workers)
    corpus, groups = material.corpus, material.groups
    language = settings.language or main_language(corpus)
    workers.tell(_STEP, 0, 4)
    teller = Teller.of(material, language)
    importance, outlets = weigh_stories(groups, material.outlets, material.times)
    arranger = Arranger(material, teller.best, importance, workers)
    limit = settings.top or groups.count
    has_news = teller.has_news
    workers.tell(_STEP, 1, 4)

    own_filing, rubrics = None, np.zeros(groups.count, np.int64)
    if settings.rubrics == "auto":
        shelves = arranger.themes(np.flatnonzero(has_news), limit)
    else:
        rubric_set = settings.rubrics or general_rubrics(language)
        filing = file_articles(corpus, material.articles, rubric_set, workers)
        rubrics = filing.best(groups.stories)
        shelves = _by_rubric(rubric_set, rubrics, has_news, OTHER[language])
        own_filing = None if rubric_set.built_in else filing
    workers.tell(_STEP, 2, 4)

    # Who defines rubrics wants what is in them, however big the other news is.
    wanted = (rubrics >= 0) | (own_filing is None)
    shown = choose_shown([s.stories for s in shelves], importance, limit, rubrics < 0, wanted)
    if settings.rubrics == "auto":
        shelves = arranger.named(shelves, shown, OTHER[language])
    if settings.rubrics != "auto" or settings.order != "theme":
        shelves = [
            replace(s, stories=arranger.in_order(s.stories, settings.order)) for s in shelves
        ]
    subheadings: dict[int, str] = {}
    if settings.order == "theme":
        shelves = [replace(s, stories=arranger.bigger_end_first(s.stories, shown)) for s in shelves]
        for shelf in shelves:
            subheadings |= arranger.subheadings(shelf.stories[shown[shelf.stories]])
    workers.tell(_STEP, 3, 4)

    placed = np.concatenate([np.zeros(0, np.int64), *(shelf.stories for shelf in shelves)])
    reading_order = placed[np.argsort(~shown[placed], kind="stable")]
    significance = find_significance(material, teller.best, own_filing, rubrics)
    ids = groups.story_ids(material.articles)
    stories = {
        number: Story(
            ids[number],
            *telling,
            outlets=int(outlets[number]),
            importance=float(importance[number]),
            subheading=subheadings.get(number),
            shown=bool(shown[number]),
            continued=bool(groups.continued[number]),
        )
        for number, telling in zip(
            reading_order.tolist(), teller.tell(reading_order, significance), strict=True
        )
    }
    sections = tuple(
        Section(
            shelf.title, tuple(stories[number] for number in shelf.stories.tolist()), shelf.level
        )
        for shelf in shelves
    )
    workers.tell(_STEP, 4, 4)
    digest = Digest(
        settings.title or TITLES[language],
        language,
        sections,
        top=top_stories(story for number, story in stories.items() if wanted[number]),
        timezone=settings.timezone,
        detail=settings.detail,
    )
    return _with_counts(digest, material, placed, has_news)


def recount(digest: Digest, settings: Settings, workers: Workers = SERIAL) -> Digest:
    """The digest with the period, counts and charts of the stories that are left in it."""
    held = [article for story in digest.stories for article in story.articles]
    own = np.arange(len(held))
    groups = Groups(own, own, np.ones(len(held)), np.zeros(len(held), bool))
    articles = [held[position] for position in chronological(held)]
    material = gather_material(articles, Settings(outlets=settings.outlets), groups, workers)
    counted = _with_counts(digest, material, own, np.ones(len(held), bool))
    return replace(counted, left_out=digest.left_out)


def top_stories(stories: Iterable[Story]) -> tuple[Story, ...]:
    shown = [story for story in stories if story.shown]
    count = min(_TOP_STORIES, len(shown) // 3)
    if count < _FEWEST_TOP_STORIES:
        return ()
    return tuple(sorted(shown, key=lambda story: -story.importance)[:count])


def _by_rubric(rubric_set: RubricSet, rubrics: Ints, has_news: Bools, other: str) -> list[Shelf]:
    shelves = [
        Shelf(rubric.name, np.flatnonzero(has_news & (rubrics == number)), rubric.level)
        for number, rubric in enumerate(rubric_set.rubrics)
    ]
    unmatched = np.flatnonzero(has_news & (rubrics < 0))
    if rubric_set.keep_unmatched and len(unmatched):
        shelves.append(Shelf(other, unmatched))
    return shelves


def _with_counts(digest: Digest, material: Material, placed: Ints, has_news: Bools) -> Digest:
    groups, zone = material.groups, digest.timezone
    held = ~groups.told & np.isin(groups.stories, placed)
    stale = ~groups.told & ~has_news[groups.stories]
    left_out: dict[Reason, int] = {
        **material.left_out,
        "nothing_new": int(stale.sum()),
        "no_rubric": int((~groups.told & ~held & ~stale).sum()),
    }
    dated = np.flatnonzero(held & ~np.isnan(material.times))
    outlets = [material.outlets[at].name for at in np.flatnonzero(held).tolist()]
    period = None
    if len(dated):
        first, last = (material.articles[at].published for at in dated[[0, -1]])
        assert isinstance(first, datetime) and isinstance(last, datetime)
        period = first, last
    return replace(
        digest,
        period=period,
        outlets=len(set(outlets) - {""}),
        overview=make_overview(material.times[dated], zone, outlets, material.names, held),
        left_out={reason: count for reason, count in left_out.items() if count},
    )
