"""Rubrics by example: ridge regression on a few examples, helped by the unlabelled articles.

An article is seen four ways: by its terms, by their shipped meanings, by the general rubrics, and
by its place among the main themes of all the texts at hand. Neighbours then correct each other.
"""

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from svodka.arrays import Bools, Floats, Hashes, Ints, unit
from svodka.similarity.neighbours import keep_entries, nearest_neighbours
from svodka.similarity.vectors import document_frequencies, smooth_idf, tfidf_vectors
from svodka.stages.rubrics.algebra import main_directions, ridge
from svodka.stages.rubrics.general import classify_generally
from svodka.stages.rubrics.meanings import Meanings
from svodka.stages.rubrics.rubric import Examples
from svodka.stages.rubrics.terms import subject_counts
from svodka.stages.rubrics.verdict import Verdict, softmax
from svodka.text import Corpus
from svodka.workers import Workers

_THEMES = 30
# The lengths of two of the views; that of the other two is 1.
MEANING_WEIGHT, GENERAL_WEIGHT = 0.85, 0.8
_PENALTY = 0.7
# Turns the regression's outputs, which lie between about 0 and 1, into probabilities.
_SHARPNESS = 8
# How far a rubric's share of the input sways each article: 1 would be Bayes' rule.
_SHARE_POWER = 0.3
# Added to each rubric's count, so that a small input says little about the shares.
_ASSUMED_ARTICLES = 5
_NEIGHBOURS, _NEIGHBOURS_SAY, _ROUNDS = 10, 0.7, 5
# An article's own similarity, so that a few faint neighbours cannot outvote it.
_SELF_SIMILARITY = 0.1
# In choosing the words to show, a word's meaning counts this much beside the examples' own words.
_MEANING_SHOWN = 0.1
# An article is foreign to a rubric below both these shares of its examples' usual likeness to it.
_FOREIGN_BY_TERMS, _FOREIGN_BY_MEANING = 0.5, 0.95


def classify_by_example(
    corpus: Corpus, words: Bools, examples: Examples, workers: Workers
) -> Verdict:
    rubrics, labels = np.unique(examples.rubrics, return_inverse=True)
    known, targets = len(labels), np.eye(len(rubrics), dtype=np.float32)[labels]
    hashes = np.union1d(examples.corpus.vocabulary.term_hashes, corpus.vocabulary.term_hashes)
    parts = [(examples.corpus, examples.corpus.content), (corpus, words)]
    counts = vstack([_counts(*part, hashes) for part in parts], format="csr")
    idf = smooth_idf(counts)
    every_term = tfidf_vectors(counts, idf)
    # A term of one text alone links it to nothing, and only makes its other terms weigh less.
    linking = document_frequencies(counts)[counts.indices] > 1
    terms = tfidf_vectors(keep_entries(counts, linking), idf)
    term_meanings = Meanings.shipped().of(hashes)
    meanings = unit(every_term @ term_meanings)
    general = np.vstack([classify_generally(*part).probabilities for part in parts])

    outputs, of_terms, of_meanings = _regress(terms, meanings, general, targets)
    likely = _agree_with_neighbours(terms, _probabilities(outputs, targets), workers)[known:]
    chosen = likely.argmax(axis=1)
    foreign = _likeness(every_term, targets, chosen) < _FOREIGN_BY_TERMS
    foreign &= _likeness(meanings, targets, chosen) < _FOREIGN_BY_MEANING

    typical = every_term[:known].T @ (targets / targets.sum(axis=0))
    telling = (typical + of_terms + _MEANING_SHOWN * term_meanings @ of_meanings) * idf[:, None]
    own_terms = np.searchsorted(hashes, corpus.vocabulary.term_hashes)
    return Verdict(rubrics.tolist(), likely, telling[own_terms], foreign)


def _regress(
    terms: csr_array, meanings: Floats, general: Floats, targets: Floats
) -> tuple[Floats, Floats, Floats]:
    """The outputs for all rows, the examples first; the weights of terms; those of meanings."""
    themes = unit(terms @ main_directions(terms, _THEMES))
    dense = np.hstack(
        [MEANING_WEIGHT * _centred(meanings), GENERAL_WEIGHT * np.sqrt(general), themes],
        dtype=np.float32,
    )
    known, sizes = len(targets), targets.sum(axis=0)
    # Every rubric counts alike, however many examples it has.
    importance = targets @ (sizes.mean() / sizes)
    features = hstack([terms[:known], csr_array(dense[:known])], format="csr")
    weights = ridge(features, targets - 1 / len(sizes), importance, _PENALTY)
    of_terms, of_dense = np.split(weights, [terms.shape[1]])
    return terms @ of_terms + dense @ of_dense, of_terms, of_dense[: meanings.shape[1]]


def _probabilities(outputs: Floats, targets: Floats) -> Floats:
    """The examples keep their labels; the rest lean towards the input's commoner rubrics."""
    likely = softmax(_SHARPNESS * outputs[len(targets) :])
    likely *= (likely.sum(axis=0) + _ASSUMED_ARTICLES) ** _SHARE_POWER
    return np.vstack([targets, likely / likely.sum(axis=1, keepdims=True)])


def _counts(corpus: Corpus, words: Bools, hashes: Hashes) -> csr_array:
    """Term counts whose columns are the places in `hashes`. Both tables are sorted alike."""
    counts = subject_counts(corpus, words)
    columns = np.searchsorted(hashes, corpus.vocabulary.term_hashes).astype(counts.indices.dtype)
    return csr_array(
        (counts.data, columns[counts.indices], counts.indptr), (len(corpus), len(hashes))
    )


def _centred(meanings: Floats) -> Floats:
    """What all the texts have in common tells no rubric from another."""
    return unit(meanings - meanings.mean(axis=0)) * meanings.any(axis=1, keepdims=True)


def _agree_with_neighbours(terms: csr_array, own: Floats, workers: Workers) -> Floats:
    graph = nearest_neighbours(terms, _NEIGHBOURS, workers, rows_per_column=300)
    graph = graph + graph.T
    degrees = graph.sum(axis=1)[:, None] + _SELF_SIMILARITY
    likely = own
    for _ in range(_ROUNDS):
        around = (graph @ likely + _SELF_SIMILARITY * likely) / degrees
        likely = own + _NEIGHBOURS_SAY * (around - own)
    return likely


def _likeness(vectors: csr_array | Floats, targets: Floats, chosen: Ints) -> Floats:
    """Each input row's similarity to its rubric's examples, as a share of theirs to each other."""
    known, sizes, labels = len(targets), targets.sum(axis=0), targets.argmax(axis=1)
    totals = vectors @ (vectors[:known].T @ targets)
    totals = totals[np.arange(len(totals)), np.append(labels, chosen)]
    to_others = totals[:known] - (vectors[:known] ** 2).sum(axis=1)
    usual = np.bincount(labels, to_others) / np.maximum(sizes - 1, 1)
    return totals[known:] / np.maximum(usual[chosen], 1e-4)
