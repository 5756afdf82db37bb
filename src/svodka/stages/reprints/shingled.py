"""The words by which articles are compared, and how much of one article stands in another."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    among,
    distinct,
    ranges,
    segment_sums,
    starts_of,
)
from svodka.similarity.fingerprints import Fingerprints, windows
from svodka.stages.reprints.lexicon import numbers
from svodka.text import Corpus, Token

SHINGLE = 4
# A body shorter than this says too little without its title.
SHORT_BODY = 12
# One shingle in this many (a power of two) is sampled, and all of those that open a body.
_MODULUS = 4
_OPENING_SHINGLES = 12
_ECHO_SHARE = 0.5


@dataclass(frozen=True)
class ShingledCorpus:
    """A corpus with its shingles, and a sample of them for each article."""

    corpus: Corpus
    # For each token: the shingle that begins there.
    shingles: Hashes
    # For each token: it is the article's own text, and so neither title nor boilerplate.
    own: Bools
    # For each article: the number of its own tokens.
    sizes: Ints
    sample: Fingerprints

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        starts = corpus.article_starts
        shingles, whole = windows(corpus.vocabulary.form_hashes.take(corpus.forms), starts, SHINGLE)
        own = ~corpus.in_title & ~_boilerplate(corpus)
        short = segment_sums(own, starts) < SHORT_BODY
        own[ranges(starts[:-1][short], corpus.body_starts[short])] = True

        # Shingles that begin at a figure or a name set apart the reports of one template.
        facts = numbers(corpus.vocabulary.forms).take(corpus.forms) | corpus.has(Token.CAPITALISED)
        sampled = (shingles & (_MODULUS - 1) == 0) | facts
        opening_ends = np.minimum(corpus.body_starts + _OPENING_SHINGLES, starts[1:])
        sampled[ranges(corpus.body_starts, opening_ends)] = True
        at = np.flatnonzero(sampled & whole & own)
        sample = Fingerprints.collect(corpus.token_articles[at], shingles[at], len(corpus))
        return cls(corpus, shingles, own, segment_sums(own, starts), sample)


def _boilerplate(corpus: Corpus) -> Bools:
    """The tokens of boilerplate, except in articles that have no other text of their own.

    Many edited copies of a short text make its sentences look like boilerplate. What is left of
    such a copy are its edited sentences, and those echo the word pairs of the unedited ones.
    """
    repeated = np.repeat(corpus.boilerplate, np.diff(corpus.sentence_starts))
    holders = distinct(corpus.sentence_articles[corpus.boilerplate])
    tokens, starts = corpus.tokens_of(holders)
    word_pairs, _ = windows(corpus.vocabulary.form_hashes[corpus.forms[tokens]], starts, 2)
    rest = ~repeated[tokens] & ~corpus.in_title[tokens]
    echoes = rest & among(word_pairs, word_pairs[repeated[tokens]])
    copies = segment_sums(echoes, starts) >= _ECHO_SHARE * segment_sums(rest, starts)
    repeated[tokens[np.repeat(copies, np.diff(starts))]] = False
    return repeated


@dataclass(frozen=True)
class Overlap:
    """For each pair, the own words of one article that lie in shingles of the other."""

    words: Ints
    share: Floats
    # The places of the first such word and past the last, counted in own words.
    begin: Ints
    end: Ints
    # Rows of the first and the last such word, as tokens of the corpus.
    spans: Ints


def overlap(shingled: ShingledCorpus, articles: Ints, others: Ints) -> Overlap:
    corpus = shingled.corpus
    held, _ = corpus.tokens_of(distinct(others))
    sets = Fingerprints.collect(corpus.token_articles[held], shingled.shingles[held], len(corpus))

    tokens, starts = corpus.tokens_of(articles)
    found = sets.has(np.repeat(others, np.diff(starts)), shingled.shingles[tokens])
    # The cut shingles at an article's end would spill into the next one.
    found[ranges(np.maximum(starts[1:] - SHINGLE + 1, starts[:-1]), starts[1:])] = False
    covered = found.copy()
    for shift in range(1, SHINGLE):
        covered[shift:] |= found[:-shift]

    own, sizes = shingled.own[tokens], shingled.sizes[articles]
    own_starts = starts_of(sizes)
    places = np.flatnonzero(covered[own])
    bounds = np.searchsorted(places, own_starts)
    words = np.diff(bounds)
    # The padding stands in for a pair that shares nothing.
    extremes = np.stack([bounds[:-1], bounds[1:] - 1])
    first, last = np.append(places, 0)[extremes] - own_starts[:-1]
    return Overlap(
        words,
        words / np.maximum(sizes, 1),
        begin=np.where(words, first, sizes),
        end=np.where(words, last + 1, 0),
        spans=np.append(tokens[own & covered], 0)[extremes].T,
    )
