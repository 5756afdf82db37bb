"""The words that tie an article to its partner."""

from itertools import pairwise

import numpy as np

from svodka.arrays import Ints, owners, starts_of
from svodka.similarity.vectors import count_matrix, shared_entries, smooth_idf
from svodka.stages.stories.model import shipped_model
from svodka.stages.stories.reading import Reading
from svodka.text import Corpus, Token

_WORDS_SHOWN = 5
_WORDS_READ = 60


def explain(corpus: Corpus, articles: Ints, partners: Ints) -> list[list[str]]:
    """For each article, the most telling words and names that its partner has too, as lemmas."""
    reading = Reading.of(corpus, _WORDS_READ)
    width = len(reading.root_hashes)
    earliness = 1 / (10 + reading.places)
    counts = count_matrix(reading.articles, reading.roots, (len(corpus), width), earliness)
    rarity = smooth_idf(counts) + shipped_model().rarities.of(reading.root_hashes)

    starts, ours, theirs = shared_entries(counts, articles, partners)
    roots, pairs = counts.indices[ours], owners(starts)
    weights = np.sqrt(counts.data[ours] * counts.data[theirs]) * rarity[roots] ** 2
    order = np.argsort(pairs + 1 / (2 + weights.astype(float)), kind="stable")
    shown = order[np.arange(len(order)) - starts[pairs] < _WORDS_SHOWN]

    # Entries stand in the order of these keys, so each finds the first token that made it.
    _, firsts = np.unique(reading.articles * np.int64(width) + reading.roots, return_index=True)
    words = _spelled(corpus, reading.tokens[firsts[ours[shown]]])
    bounds = starts_of(np.minimum(np.diff(starts), _WORDS_SHOWN)).tolist()
    return [words[begin:end] for begin, end in pairwise(bounds)]


def _spelled(corpus: Corpus, tokens: Ints) -> list[str]:
    vocabulary = corpus.vocabulary
    numbers = vocabulary.lemma_of_form[corpus.forms[tokens]].tolist()
    flags = corpus.flags[tokens]
    cases = (flags & Token.NAME != 0) * (1 + (flags & Token.ALL_CAPS != 0))
    spell = (str.lower, str.capitalize, str.upper)
    return [
        spell[case](vocabulary.lemmas[n]) for n, case in zip(numbers, cases.tolist(), strict=True)
    ]
