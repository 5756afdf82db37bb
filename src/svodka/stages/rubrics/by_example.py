"""Rubrics by example: ridge regression on a few examples, helped by the unlabelled articles.

An article is seen four ways: by its terms, by their word vectors, by the general rubrics, and
by its place among the main themes of all the texts at hand. Neighbours then correct each other.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from svodka.arrays import Bools, Floats, Hashes, Ints, Keys, find_sorted, short_keys, unit
from svodka.learning.network import softmax
from svodka.learning.store import SHIPPED, Arrays, load_model, save_model
from svodka.similarity.neighbours import keep_entries, nearest_neighbours, strongest
from svodka.similarity.vectors import document_frequencies, smooth_idf, tfidf_vectors
from svodka.stages.rubrics.general import Prediction, classify_generally, subject_counts
from svodka.stages.rubrics.rubric import Examples
from svodka.text import Corpus
from svodka.workers import Workers

_THEMES = 30
# The lengths of two of the views; that of the other two is 1.
_EMBEDDING_WEIGHT, GENERAL_WEIGHT = 0.85, 0.8
_PENALTY = 0.7
# Turns the regression's outputs, which lie between about 0 and 1, into probabilities.
_SHARPNESS = 8
# How far a rubric's share of the input sways each article: 1 would be Bayes' rule.
_SHARE_POWER = 0.3
# Added to each rubric's count, so that a small input says little about the shares.
_ASSUMED_ARTICLES = 5
_NEIGHBOURS, _NEIGHBOUR_WEIGHT, _ROUNDS = 10, 0.7, 5
# Neighbours are found by this many of an article's heaviest terms.
_SEARCH_WORDS = 60
# An article's own similarity, so that a few faint neighbours cannot outvote it.
_SELF_SIMILARITY = 0.1
# In choosing the words to show, a word's vector counts this much beside the examples' own words.
_VECTOR_SHOWN = 0.1
# An article is unmatched below both these shares of its rubric's examples' usual similarity.
_UNMATCHED_BY_TERMS, _UNMATCHED_BY_EMBEDDING = 0.5, 0.95
# Where most news fits no learned rubric, an article must lie this far along the way from the
# input's mean to that of the examples. Blank articles keep a small input from being its own mean.
_LEAST_LIKENESS, _BLANK_ARTICLES = 0.25, 5

_VECTORS_FILE = SHIPPED / "rubrics_terms.npz", "term vectors", 1
_LANGUAGES = ("ru", "en")
# Coordinates are stored as whole numbers of this step, which compress to three bits each.
_STEP = 0.06

_POWER_STEPS, _SPARE_DIRECTIONS = 3, 20
_GRADIENT_STEPS = 30
_TINY = 1e-20


def classify_by_example(
    corpus: Corpus, words: Bools, examples: Examples, workers: Workers, *, selective: bool = False
) -> Prediction:
    """With `selective`, the examples' rubrics are taken to cover only a small part of the input."""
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
    term_vectors = WordVectors.shipped().of(hashes)
    embeddings = unit(every_term @ term_vectors)
    general = np.vstack([classify_generally(*part).probabilities for part in parts])

    dense = _dense_views(terms, embeddings, general)
    outputs, of_terms, of_dense = _regress(terms, dense, targets)
    of_embeddings = of_dense[: embeddings.shape[1]]
    likely = _agree_with_neighbours(terms, _probabilities(outputs, targets), workers)[known:]
    chosen = likely.argmax(axis=1)
    unmatched = _similarity(every_term, targets, chosen) < _UNMATCHED_BY_TERMS
    unmatched &= _similarity(embeddings, targets, chosen) < _UNMATCHED_BY_EMBEDDING
    if selective:
        unmatched |= _likeness(terms, dense, targets, chosen) < _LEAST_LIKENESS

    typical = every_term[:known].T @ (targets / targets.sum(axis=0))
    term_weights = (typical + of_terms + _VECTOR_SHOWN * term_vectors @ of_embeddings) * idf[
        :, None
    ]
    own_terms = np.searchsorted(hashes, corpus.vocabulary.term_hashes)
    return Prediction(rubrics.tolist(), likely, term_weights[own_terms], unmatched)


def _dense_views(terms: csr_array, embeddings: Floats, general: Floats) -> Floats:
    themes = unit(terms @ _main_directions(terms, _THEMES))
    return np.hstack(
        [_EMBEDDING_WEIGHT * _centred(embeddings), GENERAL_WEIGHT * np.sqrt(general), themes],
        dtype=np.float32,
    )


def _regress(terms: csr_array, dense: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """The outputs for all rows, the examples first; the weights of terms; those of `dense`."""
    known, sizes = len(targets), targets.sum(axis=0)
    # Every rubric counts alike, however many examples it has.
    importance = targets @ (sizes.mean() / sizes)
    features = hstack([terms[:known], csr_array(dense[:known])], format="csr")
    weights = _ridge(features, targets - 1 / len(sizes), importance, _PENALTY)
    of_terms, of_dense = np.split(weights, [terms.shape[1]])
    return terms @ of_terms + dense @ of_dense, of_terms, of_dense


def _probabilities(outputs: Floats, targets: Floats) -> Floats:
    """Probabilities for all rows: the examples' labels, then a bias to the commoner rubrics."""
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


def _centred(embeddings: Floats) -> Floats:
    """The rows less their mean, since what all texts share distinguishes no rubrics."""
    return unit(embeddings - embeddings.mean(axis=0)) * embeddings.any(axis=1, keepdims=True)


def _agree_with_neighbours(terms: csr_array, own: Floats, workers: Workers) -> Floats:
    graph = nearest_neighbours(
        strongest(terms, _SEARCH_WORDS), _NEIGHBOURS, workers, rows_per_column=300
    )
    graph = graph + graph.T
    degrees = graph.sum(axis=1)[:, None] + _SELF_SIMILARITY
    likely = own
    for _ in range(_ROUNDS):
        around = (graph @ likely + _SELF_SIMILARITY * likely) / degrees
        likely = own + _NEIGHBOUR_WEIGHT * (around - own)
    return likely


def _similarity(vectors: csr_array | Floats, targets: Floats, chosen: Ints) -> Floats:
    """Each input row's similarity to its rubric's examples, as a share of theirs to each other."""
    known, sizes, labels = len(targets), targets.sum(axis=0), targets.argmax(axis=1)
    totals = vectors @ (vectors[:known].T @ targets)
    totals = totals[np.arange(len(totals)), np.append(labels, chosen)]
    to_others = totals[:known] - (vectors[:known] ** 2).sum(axis=1)
    usual = np.bincount(labels, to_others) / np.maximum(sizes - 1, 1)
    return totals[known:] / np.maximum(usual[chosen], 1e-4)


def _likeness(terms: csr_array, dense: Floats, targets: Floats, chosen: Ints) -> Floats:
    """Each input row's place on the line from the input's mean, 0, to its examples' mean, 1."""
    known, along, length = len(targets), 0.0, _TINY
    for view in (terms, dense):
        usual = view[known:].sum(axis=0) / (len(chosen) + _BLANK_ARTICLES)
        ways = view[:known].T @ (targets / targets.sum(axis=0)) - usual[:, None]
        along, length = along + view[known:] @ ways - usual @ ways, length + (ways**2).sum(axis=0)
    return np.take_along_axis(np.asarray(along / length), chosen[:, None], axis=1)[:, 0]


@dataclass(frozen=True)
class WordVectors:
    """Short vectors of common terms, by which an example about «хоккей» counts for «футбол»."""

    # For each language, the sorted keys of its terms and their vectors.
    tables: tuple[tuple[Keys, Floats], ...]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_VECTORS_FILE)
        return cls(
            tuple(
                (arrays[f"{name}.keys"], arrays[f"{name}.steps"].T * np.float32(_STEP))
                for name in _LANGUAGES
            )
        )

    def ship(self) -> None:
        arrays: Arrays = {}
        for name, (keys, vectors) in zip(_LANGUAGES, self.tables, strict=True):
            arrays[f"{name}.keys"] = keys
            arrays[f"{name}.steps"] = np.rint(vectors.T / _STEP).astype(np.int8, order="C")
        save_model(*_VECTORS_FILE, arrays)

    def of(self, term_hashes: Hashes) -> Floats:
        """A row for each term, zero if it is unknown. Each language has columns of its own."""
        blocks = []
        for keys, vectors in self.tables:
            rows, known = find_sorted(keys, short_keys(term_hashes))
            blocks.append(vectors[rows] * known[:, None])
        return np.hstack(blocks)


def _main_directions(matrix: csr_array, count: int) -> Floats:
    """At most `count` leading right singular vectors, as columns, by subspace iteration."""
    shape = (matrix.shape[0], count + _SPARE_DIRECTIONS)
    basis = matrix.T @ np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        basis = matrix.T @ (matrix @ _orthonormal(basis))
    basis = _orthonormal(basis)
    images = matrix @ basis
    return basis @ np.linalg.eigh(images.T @ images)[1][:, -count:]


def _orthonormal(basis: Floats) -> Floats:
    """An orthonormal basis of the same span; for a tall matrix far quicker than QR."""
    squares, turns = np.linalg.eigh((basis.T @ basis).astype(np.float64))
    real = squares > 1e-6 * squares.max(initial=_TINY)
    return basis @ (turns[:, real] / np.sqrt(squares[real])).astype(np.float32)


def _ridge(features: csr_array, targets: Floats, importance: Floats, penalty: float) -> Floats:
    """The weights of a weighted ridge regression, by conjugate gradients on its dual."""
    slack = (penalty / importance)[:, None].astype(np.float32)
    used = features[:, np.unique(features.indices)]
    solution, residual, direction = np.zeros_like(targets), targets, targets
    for _ in range(_GRADIENT_STEPS):
        image = used @ (used.T @ direction) + slack * direction
        error = (residual**2).sum(axis=0)
        step = error / ((direction * image).sum(axis=0) + _TINY)
        solution, residual = solution + step * direction, residual - step * image
        direction = residual + (residual**2).sum(axis=0) / (error + _TINY) * direction
    return features.T @ solution
