"""Telling a copy from another report on the same template: another day, city or figure."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, combine, mix, ranges, run_starts
from svodka.similarity.sets import Fingerprints
from svodka.stages.reprints.wording import Wording, tokens_of
from svodka.text import Form, Token

# A report says what it is about in its title and in this many first words.
_OPENING_WORDS = 25
# Deeper in a text, one changed fact in this many words is a correction.
_WORDS_PER_CORRECTION = 60


@dataclass(frozen=True)
class _Slots:
    """The facts of some articles; a frame is a fact's kind and the plain words on its two sides."""

    tokens: Ints
    articles: Ints
    # The same for the adjacent words of one fact.
    facts: Ints
    frames: Hashes
    fillings: Hashes

    @classmethod
    def of(cls, wording: Wording, articles: Ints) -> Self:
        corpus = wording.corpus
        tokens, _ = tokens_of(corpus, articles)
        tokens = tokens[wording.own[tokens] | corpus.in_title[tokens]]
        terms = corpus.vocabulary.term_hashes[corpus.terms[tokens]]
        sentences = corpus.token_sentences[tokens]
        runs = run_starts(sentences * 2 + wording.facts[tokens])
        at = np.flatnonzero(wording.facts[tokens])
        run = np.searchsorted(runs, at, side="right")

        def word(places: Ints) -> Hashes:
            inside = (places >= 0) & (places < len(tokens))
            inside &= sentences.take(places, mode="clip") == sentences[at]
            return terms.take(places, mode="clip") * inside

        is_name = (corpus.flags[tokens[at]] & Token.NAME) != 0
        # A title often goes on in other words after its date: «Погода на 5 мая: дождь».
        following = word(runs[run]) * (is_name | ~corpus.in_title[tokens[at]])
        frames = combine(word(runs[run - 1] - 1), following + is_name)
        owners = corpus.token_articles[tokens[at]]
        return cls(tokens[at], owners, run, frames, combine(frames, terms[at]))

    def missing(self, articles: Ints, others: Ints, count: int) -> tuple[Ints, Ints]:
        """The pair and the slot of each fact that the other article lacks in the same frame."""
        begins, ends = np.searchsorted(self.articles, [articles, articles + 1])
        slots, pairs = ranges(begins, ends), np.repeat(np.arange(len(articles)), ends - begins)
        filled = Fingerprints.collect(self.articles, self.fillings, count)
        lacking = ~filled.has(others[pairs], self.fillings[slots])
        return pairs[lacking], slots[lacking]


def facts_differ(wording: Wording, first: Ints, second: Ints) -> Bools:
    """The pairs that state different facts in the same words. Dropping a fact is no difference."""
    corpus, count = wording.corpus, len(first)
    slots = _Slots.of(wording, np.union1d(first, second))
    pairs, mine = slots.missing(first, second, len(corpus))
    their_pairs, theirs = slots.missing(second, first, len(corpus))
    replacements = Fingerprints.collect(their_pairs, slots.frames[theirs], count)
    replaced = replacements.has(pairs, slots.frames[mine])
    pairs, mine = pairs[replaced], mine[replaced]

    tokens = slots.tokens[mine]
    opening = tokens < corpus.body_starts[first[pairs]] + _OPENING_WORDS
    # Outlets swap the name of the agency that they cite, but not a place or a person.
    flags = corpus.vocabulary.flags[corpus.forms[tokens]]
    telling = (flags & (Form.NUMBER | Form.CALENDAR | Form.PROPER)) != 0
    decisive = corpus.in_title[tokens] | (opening & telling)
    changes = Fingerprints.collect(pairs, mix(slots.facts[mine]), count).sizes
    size = np.minimum(wording.sizes[first], wording.sizes[second])
    return (np.bincount(pairs[decisive], minlength=count) > 0) | (
        changes * _WORDS_PER_CORRECTION > size
    )
