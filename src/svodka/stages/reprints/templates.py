"""Distinguishing a copy from another report on the same template: another day, city or figure.

Dropping or adding a fact is editing. Only a fact that gives way to another makes a new report.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, among, combine, distinct, mix, ranges, run_starts
from svodka.similarity.fingerprints import Fingerprints
from svodka.stages.reprints.lexicon import Lexicon, listed_stems
from svodka.stages.reprints.shingled import SHINGLE, Overlap, ShingledCorpus
from svodka.text import Form

# A report says what it is about in its title and in this many first words.
_OPENING_WORDS = 25
# Deeper in a text, one changed fact in this many words is a correction.
_WORDS_PER_CORRECTION = 60
# Nobody corrects a report this late: other figures anywhere in it make it the next in a series.
_RECURRING_SECONDS = 6 * 86_400


@dataclass(frozen=True)
class _Slots:
    """The words that may be facts; a frame is a fact's kind and the plain words on its sides."""

    tokens: Ints
    articles: Ints
    # The same for the adjacent words of one fact.
    facts: Ints
    frames: Hashes
    fillings: Hashes
    # It may be an outlet: it follows «сообщает» or the like, or opens a line as a dateline does.
    may_be_credit: Bools

    @classmethod
    def of(cls, shingled: ShingledCorpus, lexicon: Lexicon, articles: Ints) -> Self:
        corpus = shingled.corpus
        tokens, _ = corpus.tokens_of(articles)
        tokens = tokens[shingled.own[tokens] | corpus.in_title[tokens]]
        stems, sentences = lexicon.stems(tokens), corpus.token_sentences[tokens]
        may_be_fact = lexicon.may_be_fact(tokens)
        runs, at = run_starts(sentences * 2 + may_be_fact), np.flatnonzero(may_be_fact)
        facts = np.searchsorted(runs, at, side="right")

        def word(places: Ints) -> Hashes:
            inside = (places >= 0) & (places < len(tokens))
            inside &= sentences.take(places, mode="clip") == sentences[at]
            return stems.take(places, mode="clip") * inside

        is_name, in_title = ~lexicon.is_figure(tokens[at]), corpus.in_title[tokens[at]]
        # A title often goes on in other words after its date: «Погода на 5 мая: дождь».
        preceding, following = word(runs[facts - 1] - 1), word(runs[facts]) * (is_name | ~in_title)
        frames = combine(combine(preceding, following + is_name), in_title.astype(np.uint64))
        # A line of nothing but names and figures, such as a dateline, has no frame.
        framed = in_title | (preceding != 0) | (following != 0)
        citing = np.append(listed_stems("citing_before"), listed_stems("outlet_words"))
        citing = citing[~among(citing, listed_stems("stop_words"))]
        may_be_credit = (preceding == 0) | among(preceding, citing)
        may_be_credit |= among(word(runs[facts - 1] - 2), listed_stems("citing_before"))
        may_be_credit |= among(following, listed_stems("citing_after"))
        at, facts, frames = at[framed], facts[framed], frames[framed]
        owners = corpus.token_articles[tokens[at]]
        return cls(
            tokens[at], owners, facts, frames, combine(frames, stems[at]), may_be_credit[framed]
        )

    def missing(self, articles: Ints, others: Ints, filled: Fingerprints) -> Ints:
        """The pairs, over the slots, whose word the other article lacks in the same frame."""
        begins, ends = np.searchsorted(self.articles, [articles, articles + 1])
        slots, pairs = ranges(begins, ends), np.repeat(np.arange(len(articles)), ends - begins)
        return np.stack([pairs, slots])[:, ~filled.has(others[pairs], self.fillings[slots])]

    def answered(self, ours: Ints, theirs: Ints, count: int) -> Ints:
        """Those of our missing words in whose frame the other article has one of its own."""
        frames = Fingerprints.collect(theirs[0], self.frames[theirs[1]], count)
        return ours[:, frames.has(ours[0], self.frames[ours[1]])]


def facts_replaced(shingled: ShingledCorpus, lexicon: Lexicon, first: Ints, second: Ints) -> Bools:
    """The pairs that state different facts between the same words."""
    corpus, count = shingled.corpus, len(first)
    slots = _Slots.of(shingled, lexicon, distinct(np.append(first, second)))
    filled = Fingerprints.collect(slots.articles, slots.fillings, len(corpus))
    ours, theirs = slots.missing(first, second, filled), slots.missing(second, first, filled)
    ours, theirs = (
        side[:, lexicon.is_fact(slots.tokens[side[1]]) | _recurs(lexicon, slots, side)]
        for side in (slots.answered(ours, theirs, count), slots.answered(theirs, ours, count))
    )
    pairs, replaced = slots.answered(ours, theirs, count)

    tokens = slots.tokens[replaced]
    opening = tokens < corpus.body_starts[first[pairs]] + _OPENING_WORDS
    # Outlets swap the name of the agency that they cite, but no other name.
    informative = lexicon.is_figure(tokens) | lexicon.is_listed_as(tokens, Form.PROPER)
    informative |= ~slots.may_be_credit[replaced]
    decisive = np.bincount(
        pairs[corpus.in_title[tokens] | (opening & informative)], minlength=count
    )
    changes = Fingerprints.collect(pairs, mix(slots.facts[replaced]), count).sizes
    size = np.minimum(shingled.sizes[first], shingled.sizes[second])
    return (decisive > 0) | (changes * _WORDS_PER_CORRECTION > size)


def _recurs(lexicon: Lexicon, slots: _Slots, replaced: Ints) -> Bools:
    """The words that a pair replaces twice, as a firm that opens both the title and the text."""
    keys = combine(replaced[0].astype(np.uint64), lexicon.stems(slots.tokens[replaced[1]]))
    _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[numbers] > 1


def facts_exchanged(
    lexicon: Lexicon, pairs: Ints, overlaps: tuple[Overlap, Overlap], stems: Fingerprints
) -> Bools:
    """The pairs in which each side has facts that the other never states, in whatever words.

    Names and figures count in the titles, and figures amid the shared text too.
    """
    corpus, count = lexicon.corpus, pairs.shape[1]

    def unstated(begins: Ints, ends: Ints, others: Ints, kind: Callable[[Ints], Bools]) -> Ints:
        found = np.stack([np.repeat(np.arange(count), ends - begins), ranges(begins, ends)])
        at, tokens = found[:, kind(found[1])]
        lacking = ~stems.has(others[at], lexicon.stems(tokens))
        return np.bincount(at[lacking][lexicon.is_fact(tokens[lacking])], minlength=count)

    recurring = np.abs(corpus.times[pairs[0]] - corpus.times[pairs[1]]) > _RECURRING_SECONDS
    reach = np.where(recurring, len(corpus.forms), SHINGLE)[:, None] * [-1, 1]
    in_titles, in_texts = [], []
    for (articles, others), shared in zip((pairs, pairs[::-1]), overlaps, strict=True):
        titles, bodies = corpus.article_starts[articles], corpus.body_starts[articles]
        in_titles.append(unstated(titles, bodies, others, lexicon.may_be_fact))
        limits = corpus.article_starts[articles + 1]
        begins, ends = np.clip((shared.spans + reach).T, bodies, limits)
        in_texts.append(unstated(begins, np.maximum(begins, ends), others, lexicon.is_figure))
    corrections = np.where(recurring, 0, overlaps[0].words / _WORDS_PER_CORRECTION)
    return (np.minimum(*in_titles) > 0) | (np.minimum(*in_texts) > corrections)
