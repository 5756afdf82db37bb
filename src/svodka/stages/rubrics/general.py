"""The built-in general rubrics.

A linear model judges an article's subject and, apart from that, whether it happens abroad.
Politics, society and incidents abroad make up "World".
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, Keys, find_sorted, short_keys
from svodka.learning.network import sigmoid, softmax
from svodka.learning.store import SHIPPED, load_model, save_model
from svodka.model import Language
from svodka.similarity.vectors import count_matrix, tfidf_vectors
from svodka.stages.rubrics.rubric import Rubric, RubricSet
from svodka.text import Corpus, Form, Lang

# News puts its subject first: a word counts this much in a title and at the start of a text,
# and falls towards one over about `_LEAD_WORDS`.
_HEAD_WEIGHT = 3
_LEAD_WORDS = 40

_NAME_PAIRS = (
    ("Политика", "Politics"),
    ("В мире", "World"),
    ("Экономика", "Economy"),
    ("Общество", "Society"),
    ("Происшествия", "Incidents"),
    ("Наука и технологии", "Science and technology"),
    ("Спорт", "Sport"),
    ("Культура", "Culture"),
)
NAMES: dict[Language, list[str]] = {
    "ru": [russian for russian, _ in _NAME_PAIRS],
    "en": [english for _, english in _NAME_PAIRS],
}
# The model's columns are the rubrics, then "no news at all": advertisements, jokes, greetings.
WORLD, NO_NEWS = 1, 8
HOME_AFFAIRS = [0, 3, 4]

_FILE = SHIPPED / "rubrics.npz", "general rubrics", 1
# A rubric that is less likely than this is a guess, even if it is the likeliest.
_LEAST_PROBABILITY = 0.25
_MOST_NO_NEWS = 0.5
# Weights are stored as whole numbers of this step.
_STEP = 0.25


@dataclass(frozen=True)
class Prediction:
    """What a learned model, built in or by example, says of a corpus."""

    # The positions in the rubric set that the columns below stand for.
    rubrics: list[int]
    # Articles by rubrics.
    probabilities: Floats
    # The corpus's terms by rubrics: how much a term speaks for a rubric.
    term_weights: Floats
    # The articles that belong to none of the rubrics, whichever is the likeliest.
    unmatched: Bools


def prominence(corpus: Corpus, tokens: Ints) -> Floats:
    depth = tokens - corpus.body_starts[corpus.token_articles[tokens]]
    fading = np.exp(np.maximum(depth, 0).astype(np.float32) / -_LEAD_WORDS)
    return 1 + (_HEAD_WEIGHT - 1) * fading


def subject_counts(corpus: Corpus, words: Bools) -> csr_array:
    """Weighted counts of the chosen `words` without numbers, as articles by terms."""
    tokens = np.flatnonzero(words & ~corpus.form_has(Form.NUMBER))
    shape = (len(corpus), len(corpus.vocabulary.term_hashes))
    terms, weights = corpus.terms[tokens], prominence(corpus, tokens)
    return count_matrix(corpus.token_articles[tokens], terms, shape, weights)


@dataclass(frozen=True)
class GeneralModel:
    """The weights of the built-in rubrics."""

    keys: Keys
    idf: Floats
    # Terms by columns. The column of "World" speaks for "abroad" and not for a subject.
    weights: Floats
    # For Russian and for English.
    biases: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_FILE)
        weights = arrays["weights"].T * np.float32(_STEP)
        return cls(arrays["keys"], arrays["idf"].astype(np.float32), weights, arrays["biases"])

    def ship(self) -> None:
        steps = np.rint(self.weights.T / _STEP).clip(-127, 127).astype(np.int8, order="C")
        idf = (np.rint(self.idf * 4) / 4).astype(np.float16)
        save_model(*_FILE, {"keys": self.keys, "idf": idf, "weights": steps, "biases": self.biases})


def general_rubrics(language: Language) -> RubricSet:
    return RubricSet(tuple(map(Rubric, NAMES[language])), built_in=True)


def subjects_and_abroad(logits: Floats) -> tuple[Floats, Floats]:
    """The probability of each subject, zero in the column of "World", and that of "abroad"."""
    is_world = np.arange(logits.shape[1]) == WORLD
    return softmax(np.where(is_world, -np.inf, logits)), sigmoid(logits[:, WORLD])


def rubric_probabilities(subjects: Floats, abroad: Floats) -> Floats:
    likely = subjects.copy()
    likely[:, WORLD] = subjects[:, HOME_AFFAIRS].sum(axis=1) * abroad
    likely[:, HOME_AFFAIRS] *= 1 - abroad[:, None]
    return likely


def classify_generally(corpus: Corpus, words: Bools) -> Prediction:
    model = GeneralModel.shipped()
    rows, known = find_sorted(model.keys, short_keys(corpus.vocabulary.term_hashes))
    idf, weights = model.idf[rows] * known, model.weights[rows]
    vectors = tfidf_vectors(subject_counts(corpus, words), idf)
    logits = vectors @ weights + model.biases[(corpus.languages == Lang.ENGLISH).astype(int)]
    likely = rubric_probabilities(*subjects_and_abroad(logits))
    readable = (vectors.sum(axis=1) > 0) & (corpus.languages != Lang.OTHER)
    is_news = readable & (likely[:, NO_NEWS] < _MOST_NO_NEWS)
    is_news &= likely[:, :NO_NEWS].max(axis=1) >= _LEAST_PROBABILITY
    term_weights = weights[:, :NO_NEWS] * idf[:, None]
    return Prediction(list(range(NO_NEWS)), likely[:, :NO_NEWS], term_weights, ~is_news)
