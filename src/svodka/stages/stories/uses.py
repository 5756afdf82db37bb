"""Which articles use each word or phrase, and how much it means that two of them do."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Floats, Ints, run_starts
from svodka.errors import InputError
from svodka.stages.stories.reading import LONGEST_TEXT
from svodka.text import Corpus

# An item, an article and a place share one integer, so that a plain sort orders them all.
_ARTICLE_BITS, _PLACE_BITS = 21, LONGEST_TEXT.bit_length()
ITEM_BITS = 63 - _ARTICLE_BITS - _PLACE_BITS
_MOST_ARTICLES = 2_000_000


@dataclass(frozen=True)
class Sources:
    numbers: Ints
    # From 0 to 1: to share a source says nothing if it is unknown, or if all articles do.
    telling: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        _, numbers, counts = np.unique(corpus.sources, return_inverse=True, return_counts=True)
        telling = (corpus.sources != 0) * (1 - (counts[numbers] / len(corpus)) ** 4)
        return cls(numbers, telling.astype(np.float32))


@dataclass(frozen=True)
class Uses:
    """An entry for each distinct item of each article, in the order of the articles."""

    articles: Ints
    # The item's rank among all items.
    columns: Ints
    # Of the first use, among the article's content words.
    places: Ints
    counts: Ints
    # How many articles use the item.
    spread: Floats
    # From 0 to 1: low for what no other article has, and for a habit of the article's source.
    worth: Floats

    @classmethod
    def count(cls, articles: Ints, items: Ints, places: Ints, sources: Sources) -> Self:
        size = len(sources.numbers)
        if size > _MOST_ARTICLES:
            raise InputError(
                f"{size:,} articles without dates are too many to group at once; "
                f"the limit is {_MOST_ARTICLES:,}"
            )
        by_source = np.argsort(sources.numbers, kind="stable").astype(np.int32)
        keys = items.astype(np.int64) << _ARTICLE_BITS | np.argsort(by_source)[articles]
        keys = np.sort(keys << _PLACE_BITS | places)
        runs = run_starts(keys >> _PLACE_BITS)
        keys, counts = keys[runs[:-1]], np.diff(runs).astype(np.int16)
        places = (keys & (1 << _PLACE_BITS) - 1).astype(np.int16)
        keys >>= _PLACE_BITS
        items, articles = keys >> _ARTICLE_BITS, by_source[keys & (1 << _ARTICLE_BITS) - 1]

        starts = run_starts(items)
        spread = _run_lengths(starts)
        in_source = _run_lengths(run_starts(items << _ARTICLE_BITS | sources.numbers[articles]))
        habit = (in_source - 1) / spread * sources.telling[articles]
        worth = (1 - 0.9 / spread) * np.exp(-1.2 * habit)

        entries = np.arange(len(items), dtype=np.int32)
        by_article = csr_array((entries, articles, starts), (len(starts) - 1, size)).tocsc()
        order, columns = by_article.data, by_article.indices.astype(np.int32)
        return cls(
            articles[order], columns, places[order], counts[order], spread[order], worth[order]
        )


def _run_lengths(starts: Ints) -> Floats:
    """For each element, the length of its run."""
    lengths = np.diff(starts)
    return np.repeat(lengths.astype(np.float32), lengths)
