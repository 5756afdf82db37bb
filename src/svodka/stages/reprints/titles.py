"""What the titles of two articles say about the pair."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, ranges, segment_sums, starts_of
from svodka.similarity.sets import Fingerprints
from svodka.stages.reprints.lexicon import Lexicon

# Shares of a title's words.
_SAME = 0.9
_SIMILAR = 0.45
_RELATED = 0.3


@dataclass(frozen=True)
class Titles:
    """An entry for each pair. Nothing holds of a missing title."""

    same: Bools
    different: Bools
    # This article's title has little to do with anything in the other article.
    shorter_unrelated: Bools
    longer_unrelated: Bools

    @classmethod
    def of(cls, lexicon: Lexicon, shorter: Ints, longer: Ints, stems: Fingerprints) -> Self:
        """`stems` are those of the whole articles."""
        corpus, articles = lexicon.corpus, np.union1d(shorter, longer)
        titles = lexicon.stem_sets(
            ranges(corpus.article_starts[articles], corpus.body_starts[articles])
        )
        shares = _share(lexicon, shorter, longer, titles), _share(lexicon, longer, shorter, titles)
        return cls(
            same=np.fmax(*shares) >= _SAME,
            different=np.maximum(*shares) < _SIMILAR,
            shorter_unrelated=_share(lexicon, shorter, longer, stems) < _RELATED,
            longer_unrelated=_share(lexicon, longer, shorter, stems) < _RELATED,
        )


def _share(lexicon: Lexicon, articles: Ints, others: Ints, stems: Fingerprints) -> Floats:
    """The share of each title's words that are among the other article's `stems`; NaN if none."""
    corpus = lexicon.corpus
    lengths = corpus.title_lengths[articles]
    tokens = ranges(corpus.article_starts[articles], corpus.body_starts[articles])
    telling = lexicon.is_telling(tokens)
    found = stems.has(np.repeat(others, lengths), lexicon.stems(tokens)) & telling
    total = segment_sums(telling, starts_of(lengths))
    return segment_sums(found, starts_of(lengths)) / np.where(total, total, np.nan)
