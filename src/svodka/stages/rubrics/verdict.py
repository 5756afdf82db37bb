"""What a learned model, built in or by example, says of a corpus."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats


@dataclass(frozen=True)
class Verdict:
    # The positions in the rubric set that the columns below stand for.
    rubrics: list[int]
    # Articles by rubrics.
    probabilities: Floats
    # The corpus's terms by rubrics: how much a term speaks for a rubric.
    term_weights: Floats
    # The articles that belong to none of the rubrics, whichever is the likeliest.
    foreign: Bools


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
