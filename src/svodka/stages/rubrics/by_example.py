"""Rubrics by example."""

import numpy as np

from svodka.arrays import Bools
from svodka.similarity.vectors import term_counts, tfidf_vectors
from svodka.stages.rubrics.rubric import RubricSet
from svodka.stages.rubrics.verdict import Verdict, softmax
from svodka.text import Corpus
from svodka.workers import Workers


def classify_by_example(
    corpus: Corpus, words: Bools, rubric_set: RubricSet, workers: Workers
) -> Verdict:
    examples = rubric_set.examples
    assert examples
    rubrics, labels = np.unique(examples.rubrics, return_inverse=True)
    sums = tfidf_vectors(term_counts(examples.corpus)).T @ np.eye(len(rubrics))[labels]
    centres = sums / np.linalg.norm(sums, axis=0)
    hashes = corpus.vocabulary.term_hashes
    _, own, known = np.intersect1d(
        hashes, examples.corpus.vocabulary.term_hashes, return_indices=True
    )
    weights = np.zeros((len(hashes), len(rubrics)))
    weights[own] = centres[known]
    likely = softmax(30 * (tfidf_vectors(term_counts(corpus, words)) @ weights))
    return Verdict(rubrics.tolist(), likely, weights)
