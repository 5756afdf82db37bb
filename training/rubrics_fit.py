"""Fitting one language's half of the general rubrics' model."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack

from svodka import Article
from svodka.arrays import find_sorted, short_keys
from svodka.query.asides import find_asides
from svodka.similarity.vectors import count_matrix, document_frequencies, tfidf_vectors
from svodka.stages.rubrics.general import (
    HOME_AFFAIRS,
    NAMES,
    WORLD,
    rubric_probabilities,
    subject_counts,
    subjects_and_abroad,
)
from svodka.text import Corpus, analyse
from training.rubrics_labels import LabelledArticle, read_list
from training.rubrics_vectors import TermVectors

COLUMNS = [*NAMES["en"], "none"]

# What an article weighs, by the origin of its label.
MODEL_LABELLED, SEED, GUESSED = 4.0, 1.0, 0.2
SECTION = {"rubrics/ru_lenta_headlines": 0.25, "bulk/ru_posts": 0.08}
OTHER_SECTION = 0.3
# A seed word's weight before any learning.
SEED_PRIOR = 3.0
# Penalties on a term's own weights, and on those that it shares through its vector.
OWN_PENALTY, SHARED_PENALTY = 0.4, 1.5
# A term that is not among the commonest needs this many articles.
COMMONEST_TERMS, LEAST_ARTICLES = 30_000, 4
SURE_GUESS = 0.7


@dataclass(frozen=True)
class Fitted:
    keys: np.ndarray
    idf: np.ndarray
    weights: np.ndarray
    bias: np.ndarray


def fit(
    labelled: list[LabelledArticle], corpus: Corpus, vectors: TermVectors, language: str
) -> Fitted:
    """Learn from the labels and the seed words, then again with sure guesses for the rest."""
    seed_words = [
        (word, name)
        for name, words in read_list("seeds")[language].items()
        for word in words.split()
    ]
    seeds = analyse([Article(title=word) for word, _ in seed_words])
    words = corpus.content & ~find_asides(corpus)
    counts = subject_counts(corpus, words)
    keys = _choose_terms(corpus, counts, seeds, vectors, language)
    counts = _in_table(counts, corpus, keys)
    # Most articles are headlines, so even the commonest terms are in few of them.
    frequencies = document_frequencies(counts)
    idf = np.log(np.float32(2) * frequencies.max() / (frequencies + 3), dtype=np.float32) + 1
    articles = tfidf_vectors(counts, idf)
    seed_rows = tfidf_vectors(_in_table(subject_counts(seeds, seeds.content), seeds, keys), idf)

    features = vstack([articles, seed_rows], format="csr")
    names = [item.allowed for item in labelled] + [_seed_allows(name) for _, name in seed_words]
    allowed = np.array([[column in row for column in COLUMNS] for row in names])
    weights = np.array([*map(_weight, labelled), *[SEED] * len(seed_words)], np.float32)
    pointing = np.array([[name == column for column in COLUMNS] for _, name in seed_words], float)
    prior = SEED_PRIOR * np.minimum(seed_rows.T @ pointing, 1).astype(np.float32)
    shared = np.zeros((len(keys), vectors.vectors.shape[1]), np.float32)
    _, ours, theirs = np.intersect1d(keys, vectors.keys, return_indices=True)
    shared[ours] = vectors.vectors[theirs]

    unknown = ~allowed.any(axis=1)
    table, bias = _regress(features[~unknown], allowed[~unknown], weights[~unknown], prior, shared)
    likely = rubric_probabilities(*subjects_and_abroad(features @ table + bias))
    guessed = unknown & (likely.max(axis=1) > SURE_GUESS)
    allowed[guessed, likely[guessed].argmax(axis=1)] = True
    used = guessed | ~unknown
    return Fitted(keys, idf, *_regress(features[used], allowed[used], weights[used], prior, shared))


def _choose_terms(
    corpus: Corpus, counts: csr_array, seeds: Corpus, vectors: TermVectors, language: str
) -> np.ndarray:
    vocabulary = corpus.vocabulary
    is_own_alphabet = [form.isascii() == (language == "en") for form in vocabulary.forms]
    own = np.bincount(vocabulary.term_of_form, is_own_alphabet) > 0
    frequent = document_frequencies(counts) >= LEAST_ARTICLES
    hashes = np.concatenate([vocabulary.term_hashes[frequent & own], seeds.vocabulary.term_hashes])
    return np.union1d(short_keys(hashes), vectors.keys[:COMMONEST_TERMS])


def _in_table(counts: csr_array, corpus: Corpus, keys: np.ndarray) -> csr_array:
    rows, known = find_sorted(keys, short_keys(corpus.vocabulary.term_hashes))
    return counts @ count_matrix(np.flatnonzero(known), rows[known], (len(known), len(keys)))


def _seed_allows(name: str) -> list[str]:
    home_affairs = [COLUMNS[column] for column in HOME_AFFAIRS]
    if name == "home":
        return home_affairs
    return [name, "World"] if name in home_affairs else [name]


def _weight(item: LabelledArticle) -> float:
    if item.share:
        return MODEL_LABELLED * item.share
    return SECTION.get(item.dataset, OTHER_SECTION) if item.allowed else GUESSED


def _regress(
    features: csr_array,
    allowed: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
    shared: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise the probability that each article has one of its allowed rubrics.

    A term's weights are the prior, plus its own part, plus a linear function of its vector.
    """
    transposed, terms = features.T.tocsr(), len(prior)
    is_home_affair = np.isin(np.arange(len(COLUMNS)), HOME_AFFAIRS)
    # The dense parameters have far steeper gradients; scaling them lets one step size suit all.
    shared_scale, bias_scale = 0.3, 0.1

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        parts = flat.astype(np.float32).reshape(-1, len(COLUMNS))
        return parts[:terms], parts[terms:-1] * shared_scale, parts[-1] * bias_scale

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        own, common, bias = unpack(flat)
        subjects, abroad = subjects_and_abroad(features @ (prior + own + shared @ common) + bias)
        if_abroad = (
            subjects * np.where(is_home_affair, allowed[:, [WORLD]], allowed) * abroad[:, None]
        )
        if_home = subjects * allowed * (1 - abroad[:, None])
        likelihood = (if_abroad + if_home).sum(axis=1) + 1e-12
        errors = subjects - (if_abroad + if_home) / likelihood[:, None]
        errors[:, WORLD] = abroad - if_abroad.sum(axis=1) / likelihood
        errors *= weights[:, None]
        by_term = transposed @ errors
        gradient = [
            by_term + OWN_PENALTY * own,
            (shared.T @ by_term + SHARED_PENALTY * common) * shared_scale,
            errors.sum(axis=0) * bias_scale,
        ]
        penalty = (OWN_PENALTY * (own**2).sum() + SHARED_PENALTY * (common**2).sum()) / 2
        return float(penalty - weights @ np.log(likelihood)), np.vstack(gradient).ravel().astype(
            float
        )

    start = np.zeros((terms + shared.shape[1] + 1) * len(COLUMNS))
    result = minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80, "maxcor": 5}
    )
    own, common, bias = unpack(result.x)
    return prior + own + shared @ common, bias
