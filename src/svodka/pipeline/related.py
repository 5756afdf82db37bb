"""Choosing the earlier stories and articles that new articles may continue.

Stories are found by their profiles, which a result keeps, so only the chosen articles are read.
"""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Ints, distinct, starts_of
from svodka.model import Article
from svodka.pipeline.previous import Previous
from svodka.results.matching import take
from svodka.similarity.neighbours import nearest_neighbours
from svodka.stages.storylines import LONGEST_PAUSE_SECONDS, PROFILE, StoryProfiles, profile_stories
from svodka.stages.storylines.pairs import Words
from svodka.text import analyse, chronological
from svodka.workers import Workers

# The search is among so many of the nearest in time, or as many as the new articles are: stories
# that have a profile, and articles of those that lack one.
_MOST_STORIES, _MOST_ARTICLES = 10_000, 5_000
# The characters read of a new article, and of an earlier one whose story has no profile.
_NEW_OPENING, _EARLIER_OPENING = 160, 300
_SEARCH_WORDS, _NEIGHBOURS, _STORIES_PER_WORD = 20, 2, 100
# A story with such a cosine to a new article is stood for by so many of its latest articles.
_COSINES, _ARTICLES = (0.25, 0.35, 0.5), np.array([0, 1, 3, 6])
# Term weights need so many texts, so a few new articles take more earlier ones along.
_FEWEST_TEXTS = 200
# From this cosine on, a story and so many of its storyline's latest take part in the linking.
_MAY_LINK, _STORIES_PER_STORYLINE = 0.15, 10


@dataclass(frozen=True)
class Related:
    """The earlier stories that matter, numbered from the earliest, and some of their articles."""

    profiles: StoryProfiles
    # Each story's first row in the previous result.
    rows: list[int]
    # The articles to group the new ones with, and the story of each.
    articles: list[Article]
    stories: Ints


def find_related(previous: Previous, new: list[Article], workers: Workers) -> Related:
    """What the `new` articles, which are in the order of time, may continue."""
    rows = np.fromiter(previous.places.values(), np.int64)
    stories = np.fromiter(map(previous.first_rows.get, previous.stories), np.int64)[rows]
    profiles = _candidates(previous, rows, stories, new, workers)
    closeness = _closeness(profiles, new, workers)
    counts = _articles_wanted(closeness, profiles["size"], _FEWEST_TEXTS - len(new))
    chosen = _with_storylines(previous, profiles, (counts > 0) | (closeness >= _MAY_LINK))
    profiles, counts = profiles[chosen], counts[chosen]
    first_rows = profiles["story"].tolist()
    profiles["story"] = np.arange(len(profiles))

    numbers = np.full(len(previous.stories), -1)
    numbers[first_rows] = np.where(counts > 0, profiles["story"], -1)
    members = np.flatnonzero(numbers[stories] >= 0)
    articles, own = previous.articles(rows[members].tolist()), numbers[stories[members]]
    latest = _latest(articles, own.tolist(), counts.tolist())
    return Related(profiles, first_rows, take(articles, latest), own[latest])


def _candidates(
    previous: Previous, rows: Ints, stories: Ints, new: list[Article], workers: Workers
) -> StoryProfiles:
    """The profiles of the stories that are near in time, from the earliest."""
    kept = previous.profiles
    lacking = np.flatnonzero(~np.isin(stories, kept["story"]))
    lacking = lacking[_nearest_in_time(previous.times(rows[lacking].tolist()), new, _MOST_ARTICLES)]
    articles = previous.articles(rows[lacking].tolist())
    made = _profile(articles, stories[lacking], _EARLIER_OPENING, workers)
    profiles = np.concatenate(
        [kept[_nearest_in_time(kept["last"], new, _MOST_STORIES)], made[made["length"] > 0]]
    )
    # The order decides ties, so it must not be that of the rows.
    ids = np.array(take(previous.stories, profiles["story"].tolist()), object)
    by_id = np.argsort(ids)
    return profiles[by_id[np.argsort(profiles["first"][by_id], kind="stable")]]


def _nearest_in_time(times: Floats, new: list[Article], most: int) -> Ints:
    """The places of the times within a storyline's longest pause of a new article's."""
    if len(times) <= _FEWEST_TEXTS:
        return np.arange(len(times))
    own = np.array([time for article in new if (time := article.timestamp) is not None])
    # An undated article may be of any time, and undated new ones are likely the latest.
    own = own if len(own) else np.array([np.fmax.reduce(times, initial=0)])
    places = np.searchsorted(own, times)
    around = own[np.clip([places - 1, places], 0, len(own) - 1)]
    gaps = np.nan_to_num(np.abs(around - times).min(axis=0))
    count = np.clip((gaps <= LONGEST_PAUSE_SECONDS).sum(), _FEWEST_TEXTS, max(most, len(new)))
    return np.flatnonzero(gaps <= np.partition(gaps, count - 1)[count - 1])


def _profile(
    articles: list[Article], stories: Ints, length: int, workers: Workers
) -> StoryProfiles:
    """The stories' profiles, from about `length` characters of each article."""
    if not articles:
        return np.zeros(0, PROFILE)
    openings = [
        Article("", a.title, a.text[: max(length - len(a.title), 0)], a.url, a.source, a.published)
        for a in articles
    ]
    return profile_stories(analyse(openings, workers), stories)


def _closeness(profiles: StoryProfiles, new: list[Article], workers: Workers) -> Floats:
    """Each story's greatest cosine with a new article that has it among its nearest."""
    closeness = np.zeros(len(profiles))
    if len(profiles):
        asking = _profile(new, np.arange(len(new)), _NEW_OPENING, workers)
        both = np.concatenate([profiles, asking])
        both["weights"][:, _SEARCH_WORDS:] = 0
        found = nearest_neighbours(
            Words.of(both).vectors,
            _NEIGHBOURS,
            workers,
            rows=len(profiles) + np.arange(len(new)),
            among=len(profiles),
            rows_per_column=_STORIES_PER_WORD,
        )
        np.maximum.at(closeness, found.indices, found.data)
    return closeness


def _articles_wanted(closeness: Floats, sizes: Ints, fewest: int) -> Ints:
    """How many articles stand for each story. The closest stories make up the `fewest`."""
    counts = _ARTICLES[np.digitize(closeness, _COSINES)]
    if np.minimum(counts, sizes).sum() < fewest:
        ranked = np.argsort(-closeness, kind="stable")
        before = starts_of(np.minimum(sizes[ranked], _ARTICLES[-1]))[:-1]
        counts[ranked[before < fewest]] = _ARTICLES[-1]
    return counts


def _with_storylines(previous: Previous, profiles: StoryProfiles, is_chosen: Bools) -> Ints:
    """The chosen stories, and the latest others of their storylines."""
    storylines = previous.values("storyline", profiles["story"].tolist())
    chosen = np.flatnonzero(is_chosen).tolist()
    room = dict.fromkeys(take(storylines, chosen), _STORIES_PER_STORYLINE)
    for at in reversed(range(len(storylines))):
        if room.get(storylines[at]):
            room[storylines[at]] -= 1
            chosen.append(at)
    return distinct(np.array(chosen, np.int64))


def _latest(articles: list[Article], stories: list[int], counts: list[int]) -> list[int]:
    """The places of each story's latest articles, as many as its count."""
    chosen = []
    for at in reversed(chronological(articles)):
        if counts[stories[at]] and (articles[at].title or articles[at].text):
            counts[stories[at]] -= 1
            chosen.append(at)
    return chosen
