"""Finding the footers and notices that a source attaches to many of its articles."""

from typing import TYPE_CHECKING

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, combine, segment_sums

if TYPE_CHECKING:
    from svodka.text.corpus import Corpus

# Two articles of a source often share background; three seldom do.
_ARTICLES = 3
# Without a source's name the repeats may be different outlets quoting one statement.
_ARTICLES_WITHOUT_SOURCE = 8
# If what an article repeats is most of it, and is more statements or words than a notice
# has, the article is a copy instead.
_STATEMENT_WORDS = 7
_LONGEST_NOTICE = 60


def find_boilerplate(corpus: "Corpus") -> Bools:
    """The sentences that one source repeats in articles that are otherwise different."""
    articles, starts = corpus.sentence_articles, corpus.article_sentences
    lengths = np.diff(corpus.sentence_starts)
    in_body = ~corpus.sentence_in_title
    _, passages = np.unique(
        combine(corpus.sources[articles], corpus.sentence_hashes), return_inverse=True
    )
    needed = np.where(corpus.sources[articles] == 0, _ARTICLES_WITHOUT_SOURCE, _ARTICLES)
    repeated = in_body & (np.bincount(passages)[passages] >= needed)

    # Articles differ if the sentences that they do not repeat differ.
    own_text = np.zeros(len(corpus), np.uint64)
    np.add.at(own_text, articles[~repeated], corpus.sentence_hashes[~repeated])
    repeated_words = segment_sums(lengths * repeated, starts)
    own_words = segment_sums(lengths * (in_body & ~repeated), starts)
    statements = segment_sums(repeated & (lengths >= _STATEMENT_WORDS), starts)
    is_long = (statements > np.where(corpus.sources == 0, 1, 2)) | (
        repeated_words > _LONGEST_NOTICE
    )
    is_copy = (own_words == 0) | (is_long & (repeated_words > own_words))
    witnesses = repeated & ~is_copy[articles]
    different = _count_distinct(passages[witnesses], own_text[articles[witnesses]], len(passages))
    return repeated & (different[passages] >= needed)


def _count_distinct(groups: Ints, values: Hashes, size: int) -> Ints:
    _, firsts = np.unique(combine(groups.astype(np.uint64), values), return_index=True)
    return np.bincount(groups[firsts], minlength=size)
