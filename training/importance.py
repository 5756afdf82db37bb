"""Training of the model that weighs storylines.

A ridge regression learns an article's grade of consequence. Its out-of-fold grades then teach the
ranking, which learns from whole days how much consequence counts beside spread.
"""

import tomllib
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import Ridge

from svodka.arrays import short_keys
from svodka.compose.grouping import GroupingSettings, group
from svodka.model import Article
from svodka.stages.importance import Carriers, ImportanceModel
from svodka.stages.importance.consequence import Leads
from svodka.stages.importance.spread import Spread
from svodka.stages.importance.weighing import ranking_features
from svodka.text import Corpus, Token, analyse, chronological
from training.term_models import (
    LABELS,
    SIZE_DISCOUNT,
    Design,
    labelled_days,
    read_labels,
    read_openings,
    read_set,
    with_texts,
)

# A name counts only if it is also found in these sets, which are of other months and years.
OTHER_TIMES = ("rubrics/ru_lenta_headlines", "rubrics/en_bbc")
LEAST_OTHER_ARTICLES = 25
LEAST_COUNT = 3
PENALTY, EVIDENCE_SCALE = 4.0, 0.5
FOLDS = 4
# What ranking a storyline first is worth: by its grade, and if it is one of the day's top five.
GAINS, TOP_GAIN = (0, 0.02, 0.15, 1, 3), 2
RANKING_PENALTY = 0.01
# A wholly labelled day counts as this many of those where only some matters were graded.
WHOLE_DAY_WEIGHT = 6
# The least weight of each ranking feature. Most labelled days have two dozen channels, too few
# to show what independent outlets are worth beside the number of articles.
LEAST_WEIGHTS = (0, 0.4, 0, 0)


def read_topics() -> dict[str, np.ndarray]:
    lists = tomllib.loads(Path(__file__).with_name("importance_topics.toml").read_text("utf-8"))
    return {
        name: np.unique(short_keys(analyse([Article(text=words)]).vocabulary.term_hashes))
        for name, words in lists.items()
    }


def lasting_terms(data: Path) -> np.ndarray:
    """The hashes of the terms that are common at other times too."""
    articles = [row["article"] for name in OTHER_TIMES for row in read_set(data, name).values()]
    corpus = analyse([replace(article, text=article.text[:400]) for article in articles])
    return corpus.vocabulary.term_hashes[np.bincount(corpus.terms) >= LEAST_OTHER_ARTICLES]


def graded_articles(data: Path) -> list[dict]:
    """Two readings, which overlap: one graded whole matters, and the other single stories."""
    stories = [
        row | {"matter": f"story {row['story']}", "grade": row["grade"] or 0, "ranked": ""}
        for row in read_openings()
        if row["kind"] != "filler"
    ]
    return with_texts(data, read_labels(LABELS / "grades.csv") + stories)


def fit_grades(
    corpus: Corpus, rows: list[dict], topics: dict, lasting: np.ndarray
) -> ImportanceModel:
    """A model without its ranking."""
    leads, hashes = Leads.of(corpus, np.arange(len(corpus)), topics), corpus.vocabulary.term_hashes
    named = np.bincount(corpus.terms, corpus.has(Token.NAME), len(hashes))
    is_name = named > np.bincount(corpus.terms, minlength=len(hashes)) / 2
    design = Design.of(leads.counts, hashes, LEAST_COUNT, ~is_name | np.isin(hashes, lasting))
    sizes = Counter(row["matter"] for row in rows)
    weights = np.array([sizes[row["matter"]] for row in rows]) ** -SIZE_DISCOUNT
    grades = np.array([int(row["grade"]) for row in rows])

    def regression(matrix):
        return Ridge(PENALTY, fit_intercept=False).fit(matrix, grades, weights).coef_[:, None]

    terms, evidence = design.fit(regression, EVIDENCE_SCALE * leads.evidence)
    return ImportanceModel(topics, terms, EVIDENCE_SCALE * evidence, np.zeros(0))


def numbered(values: list) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def by_day(rows: list[dict]) -> list[list[dict]]:
    """The dated rows of each set and day, in order of time."""
    days = defaultdict(list)
    for row in rows:
        days[row["set"], row["day"]].append(row)
    return [
        [own[at] for at in chronological([row["article"] for row in own])]
        for (_, day), own in sorted(days.items())
        if day
    ]


def top_ranks(row: dict) -> list[str]:
    """The ranks of those of its day's top matters that the article belongs to."""
    labels = row.get("top") or []
    labels = labels.split() if isinstance(labels, str) else labels
    return [label[-1] for label in labels if label.partition("/")[0][-5:] == row["day"][-5:]]


def fit_ranking(days: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """The weights whose softmax over each day's storylines follows their gains."""

    def loss(weights):
        value, slope = RANKING_PENALTY * weights @ weights, 2 * RANKING_PENALTY * weights
        for features, gains in days:
            logs, shares = log_softmax(features @ weights), gains / gains.sum()
            value -= shares @ logs / len(days)
            slope += (np.exp(logs) - shares) @ features / len(days)
        return value, slope

    bounds = [(least, None) for least in LEAST_WEIGHTS]
    return minimize(loss, np.array(LEAST_WEIGHTS), jac=True, bounds=bounds).x


def fit(graded: list[dict], labelled: list[dict], lasting: np.ndarray) -> ImportanceModel:
    """Fit to graded matters, and to wholly labelled days with their top five."""
    topics, corpus = read_topics(), analyse([row["article"] for row in graded])
    folds = np.array([_fold(row) for row in graded])
    models = [
        fit_grades(corpus.take(kept), [graded[at] for at in kept], topics, lasting)
        for kept in (np.flatnonzero(folds != fold) for fold in range(FOLDS + 1))
    ]
    with_top = {row["day"] for row in labelled if top_ranks(row)}
    ranked = [row | {"storyline": row["matter"]} for row in graded if row["ranked"]]
    days = []
    for rows in by_day([row for row in labelled if row["day"] in with_top] + ranked):
        storylines = numbered([row["storyline"] for row in rows])
        gains = np.zeros(storylines.max() + 1)
        own = [GAINS[int(row.get("grade", 0))] + TOP_GAIN * bool(top_ranks(row)) for row in rows]
        np.maximum.at(gains, storylines, own)
        if gains.any():
            day = _features(rows, storylines, models[_fold(rows[0])]), gains
            days += [day] * (WHOLE_DAY_WEIGHT if "part" in rows[0] else 1)
    return replace(models[FOLDS], ranking=fit_ranking(days))


def _fold(row: dict) -> int:
    return zlib.crc32((row["day"] or row["id"]).encode()) % FOLDS


def _features(rows: list[dict], storylines: np.ndarray, model: ImportanceModel) -> np.ndarray:
    corpus = analyse([row["article"] for row in rows])
    originals, stories = group(corpus, GroupingSettings())
    spread = Spread.of(Carriers(storylines, stories.labels, originals, numbered(corpus.sources)))
    grades = model.grades(Leads.of(corpus, spread.articles, model.topics))
    words = np.diff(corpus.article_starts)[spread.articles]
    return ranking_features(words, spread, storylines, grades)


def rebuild(data: Path) -> None:
    fit(graded_articles(data), labelled_days(data), lasting_terms(data)).ship()
