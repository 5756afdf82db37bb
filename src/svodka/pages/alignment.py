"""Which blocks of a page a reference text was taken from."""

from collections import Counter

import numpy as np

from svodka.arrays import Floats
from svodka.pages.scoring import SHINGLE, shingles, words_of

_NEIGHBOURS = np.ones(7)


def align(texts: list[str], reference: str) -> Floats:
    """For each block, the share of it that is in the reference."""
    words = [words_of(text.lower()) for text in texts]
    wanted = words_of(reference.lower())
    unclaimed = Counter(shingles(wanted))
    runs = [shingles(block) if len(block) >= SHINGLE else [] for block in words]
    matched = np.array([sum(run in unclaimed for run in block) for block in runs])
    nearby = np.convolve(matched, _NEIGHBOURS)[3:-3]

    # Of two copies, such as a sentence and its pull quote, the one amid the body counts.
    shares = np.zeros(len(texts))
    for block in sorted(np.flatnonzero(matched), key=lambda n: -(nearby[n] + 4 * matched[n])):
        claimed = Counter(runs[block]) & unclaimed
        unclaimed.subtract(claimed)
        shares[block] = claimed.total() / len(runs[block])

    # A block too short for a 4-gram counts if the reference has it next to the same neighbour.
    joined = f" {' '.join(wanted)} "
    for step in (1, -1):
        for block in range(len(texts))[::step][1:]:
            if 0 < len(words[block]) < SHINGLE and shares[block - step] > 0.5:
                first, second = sorted([block, block - step])
                if f" {' '.join(words[first][-3:] + words[second][:3])} " in joined:
                    shares[block] = 1
    return shares
