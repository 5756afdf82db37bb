"""The default method: sampled shingles propose pairs, and the texts themselves decide."""

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.similarity.sets import likely_pairs
from svodka.stages.reprints.groups import stars
from svodka.stages.reprints.verdicts import Verdicts
from svodka.stages.reprints.wording import Wording
from svodka.text import Corpus
from svodka.workers import Workers

# Of the smaller sample. A copy with every tenth word changed keeps two thirds of its shingles.
_SAMPLE_SHARE = 0.25
# Also keeps the work linear when one huge text holds thousands of others.
_LENGTH_RATIO = 50
# Each round joins at least pairs of groups; real inputs need two or three.
_ROUNDS = 12


def group_by_overlap(corpus: Corpus, distinct: Bools, workers: Workers) -> Ints:
    """The original of each of the `distinct` articles. Every copy is akin to its original."""
    wording = Wording.of(corpus)
    count = len(corpus)
    articles = np.arange(count)
    originals, unsettled = articles, distinct
    for _ in range(_ROUNDS):
        earlier, later = _candidates(wording, unsettled)
        links = Verdicts.of(wording, earlier, later, workers).links(count)
        earlier, later = earlier[links], later[links]
        proposed = stars(earlier, later, count)[originals]

        unproven = proposed != originals
        unproven[later[proposed[later] == earlier]] = False
        at = np.flatnonzero(unproven)
        strangers = at[~Verdicts.of(wording, proposed[at], at, workers).akin]
        proposed[strangers] = strangers
        if np.array_equal(proposed, originals):
            break
        originals = proposed

        # Groups that are still linked meet again, each through its original.
        apart = originals[earlier] != originals[later]
        unsettled = np.zeros(count, bool)
        unsettled[originals[np.concatenate([earlier[apart], later[apart], strangers])]] = True
    return originals


def _candidates(wording: Wording, articles: Bools) -> tuple[Ints, Ints]:
    sample = wording.sample.keep(articles[wording.sample.texts])
    pairs = likely_pairs(sample).T
    sizes = wording.sizes[pairs]
    likely = sample.shared(*pairs) >= _SAMPLE_SHARE * sample.sizes[pairs].min(axis=0)
    likely &= sizes.max(axis=0) <= _LENGTH_RATIO * sizes.min(axis=0)
    return pairs[0, likely], pairs[1, likely]
