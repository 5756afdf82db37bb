"""What a learned model, built in or by example, says of a corpus."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats


@dataclass(frozen=True)
class Verdict:
    # The positions in the rubric set that the columns below stand for.
    rubrics: list[int]
    # Articles by rubrics. A row of zeros means that the model knows none of the article's words.
    probabilities: Floats
    # The corpus's terms by rubrics: how much a term speaks for a rubric.
    term_weights: Floats


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
