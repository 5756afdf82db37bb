"""Going on from an earlier result of `stories`, as a workspace goes on from its store.

The new articles are grouped together with the earlier ones that they may continue. Those earlier
ones count as edited and published do in a workspace: they never move.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svodka.arrays import Ints, first_equal
from svodka.compose.grouping import GroupingSettings, Link, Linked, group, linked
from svodka.compose.lasting_ids import keep_ids, link_again, match_to_known
from svodka.errors import InputError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.previous import RESULT_COLUMNS, Previous
from svodka.pipeline.reading import read
from svodka.pipeline.related import Related, find_related
from svodka.pipeline.rows import KeptProfiles, StoryRow, article_columns, storyline_columns
from svodka.results import Rows, as_rows
from svodka.results.matching import take
from svodka.stages.stories import NEW, Grouping
from svodka.stages.stories.explanation import shared_words
from svodka.stages.storylines import (
    UNKNOWN,
    explain_links,
    join_profiles,
    profile_stories,
)
from svodka.startup import collector_slowed
from svodka.text import Corpus, analyse, chronological
from svodka.workers import Workers

# The repeated articles that are compared with the earlier ones of the same ids.
_IDS_CHECKED = 200


def continue_stories(
    inputs: Inputs, previous: Inputs, settings: GroupingSettings, options: Options
) -> Rows[StoryRow]:
    """The rows of `stories` for the input, in which the `previous` articles keep their ids."""
    given, workers = read(inputs, **options), workers_for(options)
    with collector_slowed():
        earlier = Previous(previous, options, given.report)
        repeated = [article for article in given if article.id in earlier.places]
        _check_same_articles(repeated, earlier)
        earlier.updated |= {earlier.places[article.id]: article for article in repeated}
        rows = _known_rows(given, earlier)
        numbers = [earlier.first_rows[story] for story in {row.story for row in rows.values()}]
        profiles = earlier.profiles.compress(np.isin(earlier.profiles["story"], numbers))
        kept = KeptProfiles.of(profiles, earlier.stories)
        if new := [article for article in given if article.id not in rows]:
            found = _new_rows(take(new, chronological(new)), earlier, settings, workers)
            rows |= {row.id: row for row in found}
            kept = kept.updated(found.profiles)
        return Rows([rows[article.id] for article in given], given.report, profiles=kept)


def _check_same_articles(repeated: list[Article], earlier: Previous) -> None:
    """Refuse ids that start afresh each day. A few articles may well have been edited."""

    def differs(new: Article, old: Article) -> bool:
        if new.url and new.url == old.url:
            return False
        # A saved table has only the opening of a text.
        return bool(old.title or old.text) and (
            old.title != new.title or not (old.title or new.text.startswith(old.text))
        )

    sample = repeated[:: len(repeated) // _IDS_CHECKED + 1]
    olds = earlier.articles([earlier.places[article.id] for article in sample])
    others = [new for new, old in zip(sample, olds, strict=True) if differs(new, old)]
    if len(others) > max(len(sample) / 2, 1):
        raise InputError(Message("library.reused_ids", id=others[0].id))


def _known_rows(given: Sequence[Article], earlier: Previous) -> dict[str, StoryRow]:
    """The rows of those articles that the earlier result has, or has named a story after."""
    known = [a for a in given if a.id in earlier.places or a.id in earlier.first_rows]
    if not known:
        return {}
    places = [earlier.places.get(a.id, earlier.first_rows.get(a.id, 0)) for a in known]
    columns = {name: earlier.values(name, places) for name in RESULT_COLUMNS}
    rows = {}
    for article, row in zip(known, as_rows(StoryRow, columns, known), strict=True):
        is_own = row.id == article.id
        rows[article.id] = row if is_own else replace(row, id=article.id, partner=row.id, why="")
    return rows


def _new_rows(
    new: list[Article], earlier: Previous, settings: GroupingSettings, workers: Workers
) -> Rows[StoryRow]:
    """The rows of new articles, which are in the order of time, with their stories' profiles."""
    related = find_related(earlier, new, workers)
    every = [*new, *related.articles]
    order = chronological(every)
    articles, before = take(every, order), np.append([NEW] * len(new), related.stories)[order]
    own, count = np.flatnonzero(before == NEW), len(related.rows)
    corpus = analyse(articles, workers)
    found = _group(corpus, before, settings, workers)

    # The earlier stories are numbered first. A new one's number follows from its first article.
    ids = [article.id for article in articles]
    story_ids = take(earlier.stories, related.rows) + ids
    storyline_ids = earlier.values("storyline", related.rows) + ids
    stories = np.where(before == NEW, count + np.arange(len(ids)), before)[found.labels[own]]
    with workers.beside(lambda: shared_words(corpus, found.partners)) as words:
        storylines = _link(
            corpus.take(own), stories, related, story_ids, storyline_ids, settings, workers
        )
    grown = {story: related.rows[story] for story in stories[stories < count].tolist()}
    storylines.links.update(_earlier_links(earlier, grown))

    columns = {
        **article_columns(found, ids, own, take(words.result(), own.tolist())),
        "story": take(story_ids, stories.tolist()),
        **storyline_columns(storylines.links, storyline_ids, stories, storylines.labels),
    }
    profiles = storylines.profiles.compress(np.isin(storylines.profiles["story"], stories))
    return Rows(as_rows(StoryRow, columns, new), profiles=KeptProfiles.of(profiles, story_ids))


def _earlier_links(earlier: Previous, rows: dict[int, int]) -> dict[int, Link]:
    """Why stories were in their storylines. `rows` gives each story's row in the earlier result."""
    partners, whys = (
        earlier.values(name, list(rows.values())) for name in ("storyline_partner", "storyline_why")
    )
    links = zip(rows, partners, whys, strict=True)
    return {story: Link(partner, (why,)) for story, partner, why in links if partner}


def _group(corpus: Corpus, before: Ints, settings: GroupingSettings, workers: Workers) -> Grouping:
    """Group the articles, of which those that were in a story `before` stay there.

    A story that has earlier articles is labelled by one of them, even if a new one is older.
    """
    originals, found = group(corpus, settings, workers)
    own, is_old = np.arange(len(before)), before != NEW
    matched = match_to_known(before, is_old, originals, found).stories
    labels = first_equal(np.where(is_old, before, matched))
    homes = own.copy()
    homes[labels[is_old]] = own[is_old]
    labels = homes[labels]
    # A link that was too weak to join an earlier story leaves the article without a partner.
    is_kept = labels[found.partners] == labels
    partners = np.where(is_old, own, np.where(is_kept, found.partners, labels))
    is_alone = np.bincount(labels)[labels] == 1
    confidence = np.where(is_alone & ~is_kept, 1 - found.confidence, found.confidence)
    return replace(found, labels=labels, partners=partners, confidence=confidence)


def _link(
    corpus: Corpus,
    stories: Ints,
    related: Related,
    story_ids: list[str],
    storyline_ids: list[str],
    settings: GroupingSettings,
    workers: Workers,
) -> Linked:
    """The storylines of the new articles. One that was known is labelled by a story of it."""
    count, fresh = len(related.rows), profile_stories(corpus, stories)
    grown = fresh["story"][fresh["story"] < count]
    profiles = np.concatenate([related.profiles, fresh[len(grown) :]])
    profiles[grown] = join_profiles([related.profiles[grown], fresh[: len(grown)]])
    firsts: dict[str, int] = {}
    before = np.full(len(profiles), UNKNOWN)
    before[:count] = [firsts.setdefault(id_, at) for at, id_ in enumerate(storyline_ids[:count])]
    fixed = before != UNKNOWN
    found = link_again(profiles, before, fixed, settings.storyline_model, workers)
    kept = keep_ids(found.labels, before, profiles["size"], fixed)
    words = explain_links(found, corpus, stories)
    found = replace(found, labels=np.where(kept == UNKNOWN, found.labels, kept))
    return linked(found, stories, story_ids, words)
