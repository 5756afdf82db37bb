"""The importance of each storyline, and the reasons for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.messages import Message
from svodka.similarity.vectors import count_matrix, tfidf_vectors, unit_rows
from svodka.stages.importance.consequence import ImportanceModel, Leads
from svodka.stages.importance.spread import Carriers, Spread
from svodka.text import Corpus

# The oldest storyline keeps this share of its importance, in a period at least this long.
_OLDEST_SHARE, _FADING_SECONDS = 0.7, 3 * 86_400
# A storyline is routine weather if this share of its articles is, and none reports a death.
_WEATHER_SHARE = 0.5
# Somebody writes a full report on a weighty matter, however few carry it.
_FULL_REPORT_WORDS, _LEAST_DEPTH = 200, 0.05
_HIGH_GRADE, _LOW_GRADE = 1.6, 0.6
# A single word may have another sense, so a reason names a topic only if articles average more.
_TOPICS_SHOWN, _LEAST_TOPIC_WORDS = 2, 1.3
# A storyline is compared with this many of the most important. Above this cosine with a more
# important one it loses quickly, down to this share.
_LEADERS, _ALIKE_COSINE, _ALIKE_SLOPE, _LEAST_NOVELTY = 200, 0.12, 12, 0.1
# Only this many of the most important are compared; the rest are far from any top place.
_COMPARED = 5_000


@dataclass(frozen=True)
class Importance:
    """The result of the importance stage. Each array has an entry for each storyline."""

    # Above zero, and comparable within one input; zero if no article of the storyline counts.
    scores: Floats
    # The consequence of the news, from about 0 for a trifle to 4 for the news of the day.
    grades: Floats
    # Whether it is only weather that has harmed nobody.
    routine_weather: Bools
    spread: Spread
    # Below 1 if it resembles a more important storyline.
    novelty: Floats
    # How many words of each topic its articles open with, on average.
    topics: dict[str, Floats]
    # For each article that counts, as `spread.articles` lists them.
    article_grades: Floats

    @property
    def trifles(self) -> Bools:
        """The storylines of low consequence."""
        return self.grades < _LOW_GRADE

    def reasons(self, storyline: int) -> list[Message]:
        """A few short phrases that say why the storyline weighs what it does."""
        spread = self.spread
        outlets, independent = int(spread.outlets[storyline]), int(spread.independent[storyline])
        if not outlets:
            return [Message("importance.nothing_counts")]
        reasons = [self._consequence(storyline)]
        if independent < outlets:
            reasons.append(Message("importance.some_independent", count=outlets, own=independent))
        else:
            reasons.append(Message("importance.outlets", count=outlets))
        if (stories := int(spread.stories[storyline])) > 1:
            reasons.append(Message("importance.developments", count=stories))
        if reach := int(spread.reach[storyline]):
            reasons.append(Message("importance.reach", count=reach))
        if spread.retold[storyline] > 0.5:
            reasons.append(Message("importance.retold"))
        if self.novelty[storyline] < 0.5:
            reasons.append(Message("importance.alike"))
        return reasons

    def _consequence(self, storyline: int) -> Message:
        grade = self.grades[storyline]
        if self.routine_weather[storyline]:
            return Message("importance.routine_weather")
        if grade < _LOW_GRADE:
            level = Message("importance.low")
            names = {"sport": Message("importance.sport"), "show": Message("importance.show")}
        else:
            level = (
                Message("importance.high") if grade >= _HIGH_GRADE else Message("importance.middle")
            )
            names = {
                "war": Message("importance.war"),
                "state": Message("importance.state"),
                "diplomacy": Message("importance.diplomacy"),
                "unrest": Message("importance.unrest"),
                "economy": Message("importance.economy"),
                "harm": Message("importance.harm"),
                "crime": Message("importance.crime"),
            }
        words = {name: self.topics[name][storyline] for name in names}
        likeliest = sorted(words, key=words.__getitem__, reverse=True)[:_TOPICS_SHOWN]
        topics = [names[name] for name in likeliest if words[name] >= _LEAST_TOPIC_WORDS]
        return (
            Message("importance.level_and_topics", level=level, topics=topics) if topics else level
        )


@dataclass(frozen=True)
class Graded:
    """All that ranking reads of the articles' texts. A large input gathers it from its shards."""

    # A record for each article.
    figures: NDArray[np.void]
    # Gives the vectors of the openings of some ascending articles.
    openings: Callable[[Ints], csr_array]


def grade_articles(corpus: Corpus, model: ImportanceModel | None = None) -> Graded:
    """Judge each article by itself."""
    model = model or ImportanceModel.shipped()
    leads = Leads.of(corpus, np.arange(len(corpus)), model.topics)
    columns = {
        "grade": model.grades(leads),
        "words": np.diff(corpus.article_starts).astype(np.int32),
        "time": corpus.times,
        "routine_weather": leads.routine_weather,
        **{name: words.astype(np.uint8) for name, words in leads.topics.items()},
    }
    figures = np.zeros(len(corpus), [(name, values.dtype) for name, values in columns.items()])
    for name, values in columns.items():
        figures[name] = values
    return Graded(figures, tfidf_vectors(leads.counts).__getitem__)


def weigh_storylines(
    corpus: Corpus, carriers: Carriers, model: ImportanceModel | None = None
) -> Importance:
    """Weigh the storylines of a corpus by the articles that count."""
    return weigh_graded(grade_articles(corpus, model), carriers, model)


def weigh_graded(
    graded: Graded, carriers: Carriers, model: ImportanceModel | None = None
) -> Importance:
    """Weigh storylines by the articles that count, which have already been graded."""
    model = model or ImportanceModel.shipped()
    spread = Spread.of(carriers)
    figures = graded.figures[spread.articles]
    storylines, count = carriers.storylines[spread.articles], len(spread.outlets)
    sizes = np.maximum(np.bincount(storylines, minlength=count), 1)

    def mean(name: str) -> Floats:
        return np.bincount(storylines, figures[name], count) / sizes

    grades = figures["grade"]
    features = ranking_features(figures["words"], spread, storylines, grades)
    recency = _recency(figures["time"], storylines, count)
    scores = np.where(spread.volume > 0, np.exp(features @ model.ranking) * recency, 0)
    topics = {name: mean(name) for name in model.topics}
    weather = (mean("routine_weather") >= _WEATHER_SHARE) & (topics["deaths"] == 0)
    compared = np.flatnonzero(np.isin(storylines, np.argsort(-scores, kind="stable")[:_COMPARED]))
    texts = count_matrix(storylines[compared], np.arange(len(compared)), (count, len(compared)))
    likeness = _likeness(unit_rows(texts @ graded.openings(spread.articles[compared])), scores)
    novelty = np.clip(np.exp(_ALIKE_SLOPE * (_ALIKE_COSINE - likeness)), _LEAST_NOVELTY, 1)
    return Importance(scores * novelty, features[:, 0], weather, spread, novelty, topics, grades)


def ranking_features(words: Ints, spread: Spread, storylines: Ints, grades: Floats) -> Floats:
    """What a storyline is ranked by. The arrays are for the articles that count."""
    count = len(spread.outlets)
    sizes = np.maximum(np.bincount(storylines, minlength=count), 1)
    mean = np.bincount(storylines, grades, count) / sizes
    logs = np.log(np.maximum([spread.breadth, spread.volume], 1e-9))
    longest = np.zeros(count)
    np.maximum.at(longest, storylines, words)
    depth = np.log(np.minimum(longest, _FULL_REPORT_WORDS) / _FULL_REPORT_WORDS + _LEAST_DEPTH)
    return np.column_stack([mean, *logs, depth])


def _likeness(vectors: csr_array, scores: Floats) -> Floats:
    """Each storyline's greatest cosine with a more important one."""
    leaders = np.argsort(-scores, kind="stable")[:_LEADERS]
    cosines = (vectors @ vectors[leaders].T).tocoo()
    rows, places = cosines.coords
    likeness = np.zeros(len(scores), cosines.dtype)
    np.maximum.at(likeness, rows, cosines.data * (scores[leaders[places]] > scores[rows]))
    return likeness


def _recency(times: Floats, storylines: Ints, count: int) -> Floats:
    """1 for the latest and for undated storylines, and less for those that ended earlier."""
    latest = np.full(count, np.nan)
    np.fmax.at(latest, storylines, times)
    ages = np.nan_to_num(np.fmax.reduce(latest, initial=-np.inf) - latest)
    return 1 - (1 - _OLDEST_SHARE) * ages / ages.max(initial=_FADING_SECONDS)
