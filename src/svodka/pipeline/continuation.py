"""Going on from an earlier result of `stories`, as a workspace goes on from its store.

The new articles are grouped together with the earlier ones that are nearest in time and words.
Those earlier ones count as edited and published do in a workspace: they never move.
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
from svodka.pipeline.previous import previous_rows
from svodka.pipeline.reading import read
from svodka.pipeline.rows import StoryRow, story_columns
from svodka.results import Rows, as_rows
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import term_counts, tfidf_vectors
from svodka.stages.stories import NEW
from svodka.stages.stories.explanation import shared_words
from svodka.stages.storylines import (
    LONGEST_PAUSE_SECONDS,
    UNKNOWN,
    explain_links,
    profile_stories,
)
from svodka.text import Corpus, analyse, chronological
from svodka.workers import Workers

# The earlier articles that are grouped with the new ones: so many, or this share of the new.
_FEWEST_RELATED, _RELATED_SHARE = 300, 0.5
# They are chosen among so many of the nearest in time, by the words of their openings.
_MOST_CANDIDATES = 30_000
_OPENING_CHARACTERS, _OPENING_WORDS, _NEIGHBOURS = 200, 15, 3


def continue_stories(
    inputs: Inputs, previous: Inputs, settings: GroupingSettings, options: Options
) -> Rows[StoryRow]:
    """The rows of `stories` for the input, in which the `previous` articles keep their ids."""
    given, workers = read(inputs, **options), workers_for(options)
    known = previous_rows(previous, options, given.report)
    repeated = [article for article in given if article.id in known]
    _check_same_articles(repeated, known)
    # A story is named after its first article, which may have left the previous result since.
    namesakes = {row.story: row for row in known.values() if row.story not in known}
    for article in given:
        if row := known.get(article.id):
            known[article.id] = replace(row, article=article)
        elif row := namesakes.get(article.id):
            known[article.id] = replace(row, id=article.id, partner=row.id, why="", article=article)
    if new := [article for article in given if article.id not in known]:
        articles = new + _related([row.article for row in known.values()], new, workers)
        articles = [articles[at] for at in chronological(articles)]
        known |= {row.id: row for row in _new_rows(articles, known, settings, workers)}
    return Rows([known[article.id] for article in given], given.report)


def _check_same_articles(repeated: list[Article], known: dict[str, StoryRow]) -> None:
    """Refuse ids that start afresh each day. A few articles may well have been edited."""

    def differs(new: Article, old: Article) -> bool:
        if new.url and new.url == old.url:
            return False
        return bool(old.title or old.text) and (
            old.title != new.title or (not old.title and old.text != new.text)
        )

    others = [article for article in repeated if differs(article, known[article.id].article)]
    if len(others) > max(len(repeated) / 2, 1):
        raise InputError(Message("library.reused_ids", id=others[0].id))


def _related(earlier: list[Article], new: list[Article], workers: Workers) -> list[Article]:
    """The earlier articles that the new ones are likeliest to continue."""
    room = max(_FEWEST_RELATED, int(_RELATED_SHARE * len(new)))
    earlier = _nearest_in_time([a for a in earlier if a.title or a.text], new, room)
    if len(earlier) <= room:
        return earlier
    earlier = [earlier[at] for at in chronological(earlier)]
    every = [*earlier, *(new[at] for at in chronological(new))]
    openings = [Article(title=a.title, text=a.text[:_OPENING_CHARACTERS]) for a in every]
    vectors = strongest(tfidf_vectors(term_counts(analyse(openings, workers))), _OPENING_WORDS)
    asking = np.arange(len(earlier), len(every))
    found = nearest_neighbours(vectors, _NEIGHBOURS, workers, rows=asking)
    closeness = np.zeros(len(every))
    np.maximum.at(closeness, found.indices, found.data)
    return [earlier[at] for at in np.argsort(-closeness[: len(earlier)], kind="stable")[:room]]


def _nearest_in_time(earlier: list[Article], new: list[Article], fewest: int) -> list[Article]:
    """The earlier articles within a storyline's longest pause of a new one, or `fewest` nearest."""
    if len(earlier) <= fewest:
        return earlier
    earlier = sorted(earlier, key=lambda article: article.id)
    times = np.array([article.timestamp for article in earlier], float)
    own = np.sort([time for article in new if (time := article.timestamp) is not None])
    # An undated article may be of any time, and undated new ones are likely the latest.
    own = own if len(own) else np.array([np.fmax.reduce(times, initial=0)])
    places = np.searchsorted(own, times)
    around = own[np.clip([places - 1, places], 0, len(own) - 1)]
    gaps = np.nan_to_num(np.abs(around - times).min(axis=0))
    count = np.clip((gaps <= LONGEST_PAUSE_SECONDS).sum(), fewest, max(fewest, _MOST_CANDIDATES))
    return [earlier[at] for at in np.argsort(gaps, kind="stable")[:count].tolist()]


def _new_rows(
    articles: list[Article],
    known: dict[str, StoryRow],
    settings: GroupingSettings,
    workers: Workers,
) -> list[StoryRow]:
    """The rows of those of the chronological articles that are not `known`."""
    corpus, old = analyse(articles, workers), [known.get(article.id) for article in articles]
    originals, found = group(corpus, settings, workers)
    before = _first_places([row.story if row else None for row in old])
    is_old = before != NEW
    matched = match_to_known(before, is_old, originals, found).stories
    labels = first_equal(np.where(is_old, before, matched))
    # A story that has earlier articles is labelled by one of them, even if a new one is older.
    homes = np.arange(len(labels))
    homes[labels[is_old]] = before[is_old]
    labels = homes[labels]
    story_ids = [
        row.story if row else article.id for row, article in zip(old, articles, strict=True)
    ]

    own = np.arange(len(labels))
    # A link that was too weak to join an earlier story leaves the article without a partner.
    is_kept = labels[found.partners] == labels
    partners = np.where(is_old, own, np.where(is_kept, found.partners, labels))
    is_alone = np.bincount(labels)[labels] == 1
    confidence = np.where(is_alone & ~is_kept, 1 - found.confidence, found.confidence)
    found = replace(found, labels=labels, partners=partners, confidence=confidence)
    storylines = _link(corpus, labels, old, story_ids, settings, workers)
    ids, words = [article.id for article in articles], shared_words(corpus, partners)
    rows = as_rows(StoryRow, story_columns(found, storylines, ids, own, words), articles)
    return [
        replace(
            row,
            story=story_ids[label],
            storyline=(first.storyline if (first := old[line]) else row.storyline),
        )
        for row, label, line, was in zip(
            rows, labels.tolist(), storylines.labels.tolist(), old, strict=True
        )
        if was is None
    ]


def _link(
    corpus: Corpus,
    labels: Ints,
    old: list[StoryRow | None],
    story_ids: list[str],
    settings: GroupingSettings,
    workers: Workers,
) -> Linked:
    """The storylines. One that was known is labelled by an earlier article of it."""
    profiles = profile_stories(corpus, labels)
    before = _first_places([row.storyline if row else None for row in old])[profiles["story"]]
    fixed = before != NEW
    before = np.where(fixed, before, UNKNOWN)
    found = link_again(profiles, before, fixed, settings.storyline_model, workers)
    kept = keep_ids(found.labels, before, profiles["size"], fixed)
    words = explain_links(found, corpus, labels)
    found = replace(found, labels=np.where(kept == UNKNOWN, found.labels, kept))
    storylines = linked(found, labels, story_ids, words)
    for story in profiles["story"][fixed].tolist():
        if (row := old[story]) and row.storyline_partner:
            storylines.links[story] = Link(row.storyline_partner, (row.storyline_why,))
    return storylines


def _first_places(ids: Sequence[str | None]) -> Ints:
    """The position at which each id first stands, and `NEW` for None."""
    places: dict[str | None, int] = {None: NEW}
    return np.array([places.setdefault(id_, at) for at, id_ in enumerate(ids)], np.int64)
