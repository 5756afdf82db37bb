"""The words that tie an article to its partner."""

from itertools import pairwise

import numpy as np

from svodka.arrays import Ints, numbered, owners, starts_of
from svodka.similarity.vectors import count_matrix, shared_entries, smooth_idf
from svodka.stages.stories.story_model import shipped_model
from svodka.stages.stories.words import ContentWords
from svodka.text import Corpus
from svodka.text.roots import spell_words

_WORDS_SHOWN = 5
_WORDS_READ = 60
# A word at this position counts half as much as the first.
_HALF_WEIGHT_PLACE = 10


def explain(corpus: Corpus, articles: Ints, partners: Ints) -> list[list[str]]:
    """For each article, the lemmas of the weightiest words that its partner has too."""
    words = ContentWords.of(corpus, _WORDS_READ)
    width = len(words.root_hashes)
    earliness = 1 / (_HALF_WEIGHT_PLACE + words.places)
    counts = count_matrix(words.articles, words.roots, (len(corpus), width), earliness)
    rarity = smooth_idf(counts) + shipped_model().rarities.of(words.root_hashes)

    starts, ours, theirs = shared_entries(counts, articles, partners)
    roots, pairs = counts.indices[ours], owners(starts)
    weights = np.sqrt(counts.data[ours] * counts.data[theirs]) * rarity[roots] ** 2
    order = np.argsort(pairs + 1 / (2 + weights.astype(float)), kind="stable")
    shown = order[np.arange(len(order)) - starts[pairs] < _WORDS_SHOWN]

    # Entries stand in the order of these keys, so each finds the first token that made it.
    firsts, _ = numbered(words.articles * np.int64(width) + words.roots)
    lemmas = spell_words(corpus, words.tokens[firsts[ours[shown]]])
    bounds = starts_of(np.minimum(np.diff(starts), _WORDS_SHOWN)).tolist()
    return [lemmas[begin:end] for begin, end in pairwise(bounds)]


def shared_words(corpus: Corpus, partners: Ints) -> list[str]:
    """The `why` of each article: its words from `explain`, or "" if it is alone."""
    paired = np.flatnonzero(partners != np.arange(len(corpus)))
    words = dict(zip(paired.tolist(), explain(corpus, paired, partners[paired]), strict=True))
    return [", ".join(words.get(article, ())) for article in range(len(corpus))]
