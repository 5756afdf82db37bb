"""Training of the model that tells a fact from a teaser, a sequel or a quip."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from svodka.compose.sentence_model import COLUMNS, Features, Kinds, SentenceModel
from svodka.compose.sentences import SentenceRoles, classify_sentences
from svodka.stages.rubrics.by_example import WordVectors
from svodka.text import analyse
from training.term_models import LABELS, read_labels, with_texts

INVERSE_PENALTY = 0.3
# A feature of fewer sentences is mostly noise.
LEAST_COUNT = 2
# Word vectors are shorter than one, so the penalty would hold them back too much.
VECTOR_SCALE = 3


@dataclass(frozen=True)
class Examples:
    """The labelled sentences, with their rows of `sentences.csv`."""

    rows: list[dict]
    roles: SentenceRoles
    sentences: np.ndarray
    kinds: np.ndarray


def examples(data: Path) -> Examples:
    """A label is dropped if no sentence starts at its offset any more."""
    rows = with_texts(data, read_labels(LABELS / "sentences.csv"))
    articles = {(row["set"], row["id"]): row["article"] for row in rows}
    corpus, keys = analyse(list(articles.values())), list(articles)
    places = zip(
        corpus.sentence_articles, corpus.sentence_in_title, corpus.sentence_spans[:, 0], strict=True
    )
    numbers = {
        (*keys[article], "" if in_title else str(start)): sentence
        for sentence, (article, in_title, start) in enumerate(places)
    }
    found = [(row, numbers.get((row["set"], row["id"], row["start"]))) for row in rows]
    found = [(row, sentence) for row, sentence in found if sentence is not None]
    return Examples(
        [row for row, _ in found],
        classify_sentences(corpus, np.zeros(len(corpus.sentence_spans), bool)),
        np.array([sentence for _, sentence in found]),
        np.array([Kinds._fields.index(row["kind"]) for row, _ in found]),
    )


def fit(features: Features, kinds: np.ndarray) -> SentenceModel:
    vectors = WordVectors.shipped()
    hashed = features.words + features.whole
    used = np.flatnonzero(np.bincount(hashed.indices) >= LEAST_COUNT)
    meanings = features.terms @ vectors.of(features.term_hashes) * VECTOR_SCALE
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=300, tol=1e-3)
    model.fit(hstack([hashed[:, used], csr_array(meanings)], format="csr"), kinds)
    weights = np.zeros((COLUMNS, len(Kinds._fields)), np.float32)
    weights[used], by_meaning = np.split(model.coef_.T, [len(used)])
    # Only the keys of the shipped vectors are known, and a key is a hash's upper half.
    keys = np.unique(np.concatenate([keys for keys, _ in vectors.tables]))
    term_weights = vectors.of(keys.astype(np.uint64) << np.uint64(32)) @ by_meaning * VECTOR_SCALE
    return SentenceModel(weights, keys, term_weights.astype(np.float32))


def rebuild(data: Path) -> None:
    found = examples(data)
    fit(found.roles.features(found.sentences), found.kinds).ship()
