"""Naming groups of articles by the key phrases that set them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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

    headings = [_Heading() for _ in groups]
    taken = set()
    # A phrase goes to the group that has the best claim to it.
    for use in sorted(np.concatenate(shortlists).tolist(), key=lambda use: -scores[use]):
        heading = headings[uses.groups[use]]
        if len(heading.phrases) == most or scores[use] <= heading.least_score:
            continue
        fuller = uses.in_full(use)
        roots, articles = uses.roots(fuller), uses.articles_of(use)
        if roots in taken or not heading.gains_from(roots, articles):
            continue
        text = uses.text(fuller)
        if text and len(", ".join([*heading.phrases, text])) <= _LONGEST_HEADING:
            heading.add(text, roots, articles, scores[use])
            taken.add(roots)
    return [_capitalised(", ".join(heading.phrases)) for heading in headings]


@dataclass
class _Heading:
    phrases: list[str] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)
    articles: set[int] = field(default_factory=set)
    least_score: float = 0.0

    def gains_from(self, roots: frozenset[str], articles: set[int]) -> bool:
        """A second phrase may narrow the first; a third must speak for other articles."""
        others = len(articles - self.articles) > len(articles) / 2
        return not roots & self.roots and (len(self.phrases) < 2 or others)

    def add(self, phrase: str, roots: frozenset[str], articles: set[int], score: float) -> None:
        self.phrases.append(phrase)
        self.roots |= roots
        self.articles |= articles
        self.least_score = self.least_score or _WORTH_ADDING * score


def _capitalised(heading: str) -> str:
    """«iPhone» keeps its spelling."""
    return heading[:1].upper() + heading[1:] if heading.partition(" ")[0].islower() else heading
