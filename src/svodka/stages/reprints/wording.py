"""The words by which articles are compared, and how much of one article stands in another."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Hashes, Ints, ranges, segment_sums, starts_of
from svodka.similarity.sets import Fingerprints
from svodka.similarity.shingling import windows
from svodka.text import Corpus, Form, Token

SHINGLE = 4
# A body shorter than this says too little without its title.
SHORT_BODY = 12
# One shingle in this many is sampled, and all of those that open a body.
_MODULUS = 4
_OPENING_SHINGLES = 12


@dataclass(frozen=True)
class Wording:
    corpus: Corpus
    # For each token: the shingle that begins there.
    shingles: Hashes
    # For each token: it is the article's own text, and so neither title nor boilerplate.
    own: Bools
    # For each token: it is a figure, a date or a part of a name.
    facts: Bools
    # For each article: the number of its own tokens.
    sizes: Ints
    sample: Fingerprints

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        starts = corpus.article_starts
        shingles, whole = windows(corpus.vocabulary.form_hashes[corpus.forms], starts, SHINGLE)
        own = ~corpus.in_title & ~np.repeat(corpus.boilerplate, np.diff(corpus.sentence_starts))
        short = segment_sums(own, starts) < SHORT_BODY
        own[ranges(starts[:-1][short], corpus.body_starts[short])] = True
        facts = corpus.form_has(Form.NUMBER | Form.CALENDAR) | corpus.has(Token.NAME)

        # Shingles of facts set apart the reports that follow one template.
        sampled = (shingles % _MODULUS == 0) | facts
        opening_ends = np.minimum(corpus.body_starts + _OPENING_SHINGLES, starts[1:])
        sampled[ranges(corpus.body_starts, opening_ends)] = True
        at = np.flatnonzero(sampled & whole & own)
        sample = Fingerprints.collect(corpus.token_articles[at], shingles[at], len(corpus))
        return cls(corpus, shingles, own, facts, segment_sums(own, starts), sample)


@dataclass(frozen=True)
class Overlap:
    """For each pair, the own words of one article that lie in shingles of the other."""

    words: Ints
    share: Floats
    # The places of the first such word and past the last, counted in own words.
    begin: Ints
    end: Ints


def tokens_of(corpus: Corpus, articles: Ints) -> tuple[Ints, Ints]:
    """The tokens of the given articles end to end, and their `starts`."""
    begins, ends = corpus.article_starts[articles], corpus.article_starts[articles + 1]
    return ranges(begins, ends), starts_of(ends - begins)


def overlap(wording: Wording, articles: Ints, others: Ints) -> Overlap:
    corpus = wording.corpus
    held, _ = tokens_of(corpus, np.unique(others))
    sets = Fingerprints.collect(corpus.token_articles[held], wording.shingles[held], len(corpus))

    tokens, starts = tokens_of(corpus, articles)
    found = sets.has(np.repeat(others, np.diff(starts)), wording.shingles[tokens])
    # The cut shingles at an article's end would spill into the next one.
    found[ranges(np.maximum(starts[1:] - SHINGLE + 1, starts[:-1]), starts[1:])] = False
    covered = found.copy()
    for shift in range(1, SHINGLE):
        covered[shift:] |= found[:-shift]

    own_starts = starts_of(wording.sizes[articles])
    places = np.flatnonzero(covered[wording.own[tokens]])
    bounds = np.searchsorted(places, own_starts)
    words, padded = np.diff(bounds), np.append(places, 0)
    return Overlap(
        words,
        words / np.maximum(wording.sizes[articles], 1),
        begin=np.where(words, padded[bounds[:-1]] - own_starts[:-1], wording.sizes[articles]),
        end=np.where(words, padded[bounds[1:] - 1] + 1 - own_starts[:-1], 0),
    )


def title_share(corpus: Corpus, articles: Ints, others: Ints, *, in_title: bool) -> Floats:
    """The share of each title's terms that the other article, or its title, has; NaN if none."""
    holders = np.unique(others)
    ends = corpus.body_starts[holders] if in_title else corpus.article_starts[holders + 1]
    held = ranges(corpus.article_starts[holders], ends)
    term_hashes = corpus.vocabulary.term_hashes
    sets = Fingerprints.collect(
        corpus.token_articles[held], term_hashes[corpus.terms[held]], len(corpus)
    )
    lengths = corpus.title_lengths[articles]
    tokens = ranges(corpus.article_starts[articles], corpus.body_starts[articles])
    telling = ~corpus.vocabulary.has(Form.STOP)[corpus.forms[tokens]]
    found = sets.has(np.repeat(others, lengths), term_hashes[corpus.terms[tokens]]) & telling
    total = segment_sums(telling, starts_of(lengths))
    return segment_sums(found, starts_of(lengths)) / np.where(total, total, np.nan)
