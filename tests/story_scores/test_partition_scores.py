"""The scores of a grouping agree with scikit-learn and with their definitions."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from svodka.learning.partition_scores import bcubed, pair_scores, partition_scores

groupings = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 9)), min_size=1, max_size=60)


@given(groupings)
@example([(0, 0), (1, 1), (2, 2)])
@example([(0, 0), (0, 0)])
@example([(0, 0), (0, 1), (0, 2)])
def test_information_scores_are_those_of_scikit_learn(labels):
    true, found = np.array(labels).T
    scores = partition_scores(true, found)
    assert (scores.homogeneity, scores.completeness, scores.v_measure) == approx(
        metrics.homogeneity_completeness_v_measure(true, found), abs=1e-9
    )
    assert scores.ami == approx(metrics.adjusted_mutual_info_score(true, found), abs=1e-9)


@given(groupings)
def test_bcubed_follows_its_definition(labels):
    true, found = (column[:, None] == column for column in np.array(labels).T)
    both = (true & found).sum(axis=1)
    expected = ((both / found.sum(axis=1)).mean(), (both / true.sum(axis=1)).mean())
    assert bcubed(*np.array(labels).T)[:2] == approx(expected)


@given(groupings)
def test_pair_scores_are_those_of_scikit_learn(labels):
    true, found = np.array(labels).T
    (_, wrong), (missed, right) = metrics.cluster.pair_confusion_matrix(true, found)
    expected = 2 * right / (2 * right + wrong + missed) if right + wrong + missed else 1
    assert pair_scores(true, found).f1 == approx(expected)


def test_labels_may_be_strings():
    assert bcubed(["flood", "flood", "fire"], [7, 7, 2]).f1 == 1
