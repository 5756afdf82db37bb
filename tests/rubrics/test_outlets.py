"""How an outlet's usual subjects sway the rubrics of its articles."""

import numpy as np
from scipy.sparse import csr_array

from svodka.stages.rubrics import Rubric, RubricScores

RUBRICS = Rubric("Economy"), Rubric("Sport")


def best(scores, outlets):
    swayed = RubricScores(RUBRICS, csr_array(scores)).with_outlets(np.array(outlets))
    return swayed.best(np.arange(len(scores))).tolist()


def test_an_outlet_decides_a_close_call_but_not_a_clear_one():
    usual, outlets = [[0.9, 0]] * 10 + [[0, 0.9]] * 10, [0] * 10 + [1] * 10
    assert best([*usual, [0.55, 0.45], [0.9, 0]], [*outlets, 1, 1])[-2:] == [1, 0]
    assert best([*usual, [0.55, 0.45]], [*outlets, 2])[-1] == 0


def test_articles_of_one_outlet_keep_their_rubrics():
    assert best([[0.9, 0]] * 10 + [[0.45, 0.55], [0, 0]], [0] * 12)[-2:] == [1, -1]
