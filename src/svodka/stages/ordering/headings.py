"""Naming groups of articles by the key phrases that set them apart."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svodka.arrays import Ints
from svodka.stages.ordering.phrases import PhraseUses
from svodka.text import Corpus

_ARTICLES_READ = 400
_SHORTLIST = 30
# A further phrase must score this share of the first.
_WORTH_ADDING = 0.15
_LONGEST_HEADING = 56


def key_phrases(corpus: Corpus, groups: Sequence[Ints], *, most: int = 3) -> list[str]:
    """A heading of up to `most` phrases for each group of articles; empty if it has no noun.

    No phrase is in two headings.
    """
    if not len(groups):
        return []
    samples = [group[:: 1 + len(group) // _ARTICLES_READ] for group in groups]
    uses = PhraseUses(corpus, samples)
    scores = uses.scores()
    ranked = np.lexsort((-scores, uses.groups))
    bounds = np.searchsorted(uses.groups, np.arange(len(groups) + 1))
    shortlists = [ranked[begin:end][:_SHORTLIST] for begin, end in pairwise(bounds)]

    chosen: list[list[str]] = [[] for _ in groups]
    terms: list[set[int]] = [set() for _ in groups]
    floors = [0.0] * len(groups)
    taken = set()
    # A phrase goes to the group that has the best claim to it.
    for use in sorted(np.concatenate(shortlists).tolist(), key=lambda use: -scores[use]):
        group = uses.groups[use]
        if len(chosen[group]) == most or scores[use] <= floors[group]:
            continue
        fuller = uses.in_full(use)
        words = uses.terms(fuller)
        text = None if words in taken or words & terms[group] else uses.text(fuller)
        if text and len(", ".join([*chosen[group], text])) <= _LONGEST_HEADING:
            chosen[group].append(text)
            terms[group] |= words
            taken.add(words)
            floors[group] = floors[group] or _WORTH_ADDING * scores[use]
    return [_capitalised(", ".join(phrases)) for phrases in chosen]


def _capitalised(heading: str) -> str:
    """«iPhone» keeps its spelling."""
    return heading[:1].upper() + heading[1:] if heading.partition(" ")[0].islower() else heading
