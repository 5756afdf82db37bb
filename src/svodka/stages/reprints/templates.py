"""Telling a copy from another report on the same template: another day, city or figure."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, combine, mix, ranges, run_starts
from svodka.similarity.sets import Fingerprints
from svodka.stages.reprints.wording import SHINGLE, Overlap, Wording, tokens_of
from svodka.text import Corpus, Form, Token

# A report says what it is about in its title and in this many first words.
_OPENING_WORDS = 25
# Deeper in a text, one changed fact in this many words is a correction.
_WORDS_PER_CORRECTION = 60
# Nobody corrects a report this late: other figures anywhere in it make it the next in a series.
_RECURRING_SECONDS = 6 * 86_400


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


def facts_replaced(wording: Wording, first: Ints, second: Ints) -> Bools:
    """The pairs that state different facts between the same words. Dropping a fact is no change."""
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


def facts_exchanged(
    wording: Wording, pairs: Ints, overlaps: tuple[Overlap, Overlap], terms: Fingerprints
) -> Bools:
    """The pairs in which each side has facts that the other never states, in whatever words.

    Names and figures count in the titles, and figures amid the shared text too.
    """
    corpus = wording.corpus
    recurring = np.abs(corpus.times[pairs[0]] - corpus.times[pairs[1]]) > _RECURRING_SECONDS
    reach = np.where(recurring, len(corpus.forms), SHINGLE)[:, None] * [-1, 1]
    in_titles, in_texts = [], []
    for (articles, others), shared in zip((pairs, pairs[::-1]), overlaps, strict=True):
        begins, bodies = corpus.article_starts[articles], corpus.body_starts[articles]
        in_titles.append(_unstated(corpus, wording.facts, begins, bodies, others, terms))
        limits = corpus.article_starts[articles + 1]
        begins, ends = np.clip((shared.spans + reach).T, bodies, limits)
        ends = np.maximum(begins, ends)
        in_texts.append(_unstated(corpus, wording.figures, begins, ends, others, terms))
    corrections = np.where(recurring, 0, overlaps[0].words / _WORDS_PER_CORRECTION)
    return (np.minimum(*in_titles) > 0) | (np.minimum(*in_texts) > corrections)


def _unstated(
    corpus: Corpus, facts: Bools, begins: Ints, ends: Ints, others: Ints, terms: Fingerprints
) -> Ints:
    """The number of facts in each range of tokens that are not among the other article's terms."""
    tokens, pairs = ranges(begins, ends), np.repeat(np.arange(len(others)), ends - begins)
    chosen = facts[tokens]
    tokens, pairs = tokens[chosen], pairs[chosen]
    stated = terms.has(others[pairs], corpus.vocabulary.term_hashes[corpus.terms[tokens]])
    return np.bincount(pairs[~stated], minlength=len(others))
