"""Turning the tagger's scores for tokens into mentions of names."""

import re
from typing import NamedTuple, Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, distinct, range_sums, ranges, run_starts, starts_of
from svodka.text import tagger
from svodka.text.corpus import Corpus
from svodka.text.flags import Form, Mark, Token

PERSON, ORGANISATION, PLACE, OTHER = range(4)
# How far the layer of the longest names, which has learned from less text, leans on the other.
# A person's name holds no other name, so for people the layers should agree.
_SHORT_LAYER_SHARE = 0.1
_SHORT_LAYER_SHARE_FOR_PEOPLE = 0.7
# In words. A longer quotation that opens with a name is somebody's speech.
_LONGEST_QUOTED_NAME = 4
_ADJECTIVES_IN_A_ROW = 2
_NAME_ADJECTIVE = re.compile("[сц]к(?:ая|ую|ое|ого|ому|ой|и[йехм]|ими)$")
# A word is an ordinary one if the input has it this many times as often without a capital.
_LOWER_CASE_RATIO = 2
# So it is if it has no capital now and then, and opens sentences this many times as often as not.
_OPENING_RATIO = 5
# How often, and in what share of its mentions, a name has 's if that is a part of it.
_POSSESSIVES, _POSSESSIVE_SHARE = 5, 0.85


class Mentions(NamedTuple):
    """Ranges of tokens that are names, in the order of their beginnings."""

    begins: Ints
    ends: Ints
    # A row for each mention: the probabilities of the four kinds, and scores of the six cases.
    kinds: Floats
    cases: Floats

    def take(self, chosen: Ints) -> Self:
        kinds, cases = self.kinds.take(chosen, axis=0), self.cases.take(chosen, axis=0)
        return type(self)(self.begins[chosen], self.ends[chosen], kinds, cases)


def find_mentions(corpus: Corpus) -> Mentions:
    """The longest names, and the names inside those of organisations and places."""
    tokens, scores = tagger.tag(corpus)
    short, long = softmax(scores[:, tagger.SHORT]), softmax(scores[:, tagger.LONG])
    short_starts, long_starts = scores[:, tagger.SHORT_START], scores[:, tagger.LONG_START]
    share = np.maximum(_SHORT_LAYER_SHARE, _SHORT_LAYER_SHARE_FOR_PEOPLE * long[:, 1 + PERSON])
    long += share[:, None] * (short - long)
    long_starts = long_starts + share * (short_starts - long_starts)
    cases = np.ascontiguousarray(scores[:, tagger.CASES])
    outer = _spans(corpus, tokens, long, long_starts > 0, cases)
    outer = _with_described_kinds(corpus, _with_possessives(corpus, outer))

    # Only the tokens of long names are read again for the names inside them.
    kinds = outer.kinds.argmax(axis=1)
    holders = np.flatnonzero((outer.ends - outer.begins > 1) & (kinds != PERSON) & (kinds != OTHER))
    at = tokens.searchsorted(ranges(outer.begins[holders], outer.ends[holders]))
    at = at[run_starts(at)[:-1]].clip(max=len(tokens) - 1)
    inner = _spans(corpus, tokens[at], short[at], short_starts[at] > 0, cases[at])
    around, inner_kinds = (
        outer.begins.searchsorted(inner.begins, "right") - 1,
        inner.kinds.argmax(1),
    )
    is_nested = (outer.begins[around] < inner.begins) & (inner.ends <= outer.ends[around])
    is_nested &= np.where(kinds[around] == PLACE, inner_kinds == PLACE, inner_kinds != OTHER)

    nested = inner.take(np.flatnonzero(is_nested))
    both = Mentions._make(map(np.concatenate, zip(outer, nested, strict=True)))
    kept = np.flatnonzero(~_are_ordinary_words(corpus, both))
    return both.take(kept[np.argsort(both.begins[kept], kind="stable")])


def softmax(scores: Floats) -> Floats:
    return _shares(np.exp(np.clip(scores, -60, 60)))


def _shares(rows: Floats) -> Floats:
    # A product sums short rows several times quicker than `sum` does.
    return rows / (rows @ np.ones(rows.shape[1], np.float32))[:, None]


def _spans(corpus: Corpus, tokens: Ints, kinds: Floats, starts: Bools, cases: Floats) -> Mentions:
    """The mentions of one layer, from each token's probabilities and whether it starts a name."""
    named = np.flatnonzero(kinds[:, 0] < 0.5)
    tokens, kinds, starts = tokens[named], kinds.take(named, axis=0)[:, 1:], starts[named]
    flags, marks, forms = corpus.flags[tokens], corpus.marks[tokens], corpus.forms[tokens]
    form_flags = corpus.vocabulary.flags.take(forms)
    capitalised = flags & Token.CAPITALISED != 0
    is_person = _shares(kinds)[:, PERSON] > 0.5
    is_legal_form = corpus.vocabulary.listed("company_forms").take(forms) & ~is_person

    starts |= ~is_person & np.roll(is_person, 1)
    starts &= flags & Token.HYPHENATED == 0
    starts |= ~tagger.JOINS.take(marks)
    starts &= ~is_legal_form & ~((marks >> 4 == Mark.DOT) & (flags & Token.ALL_CAPS != 0))
    starts |= np.diff(tokens, prepend=-2) > 1
    starts |= corpus.token_sentences[tokens] != corpus.token_sentences[tokens - 1]
    firsts = np.flatnonzero(starts)
    ends = np.append(firsts, len(tokens))[1:]
    kinds = _shares(np.add.reduceat(kinds, firsts))

    # A name has a capital, or is a new word such as «iPhone». Function words do not end it.
    is_stop, is_proper = form_flags & Form.STOP != 0, form_flags & (Form.UNKNOWN | Form.PROPER) != 0
    makes_name = (capitalised | (is_proper & ~is_stop)) & ~is_legal_form
    spans = np.flatnonzero(range_sums(makes_name, firsts, ends))
    is_solid = capitalised | ~is_stop
    solid, solid_before = np.flatnonzero(is_solid), starts_of(is_solid)
    firsts, lasts = solid[solid_before[firsts[spans]]], solid[solid_before[ends[spans]] - 1]
    found = Mentions(
        tokens[firsts],
        tokens[lasts] + 1,
        kinds.take(spans, axis=0),
        cases.take(named[firsts], axis=0),
    )
    return _with_whole_quotations(corpus, _with_numbers(corpus, _with_nouns(corpus, found)))


def _with_nouns(corpus: Corpus, mentions: Mentions) -> Mentions:
    """Extend a name that breaks off at an adjective to its noun: «Комиссия по речной торговле»."""
    begins, ends, vocabulary = mentions.begins, mentions.ends, corpus.vocabulary
    flags, is_thing = vocabulary.flags.copy(), mentions.kinds[:, PERSON] < 0.5
    # A lone adjective begins a name only if it is made from one that the dictionary lacks.
    lasts = distinct(corpus.forms[ends[is_thing] - 1])
    unknown = lasts[flags[lasts] & Form.UNKNOWN != 0].tolist()
    flags[[f for f in unknown if _NAME_ADJECTIVE.search(vocabulary.forms[f])]] |= Form.ADJECTIVE
    is_unknown = flags[corpus.forms[begins]] & Form.UNKNOWN != 0
    at = np.flatnonzero(((ends - begins > 1) | is_unknown) & is_thing)
    for _ in range(_ADJECTIVES_IN_A_ROW):
        at = at[ends[at] < len(corpus.forms)]
        last, following = flags[corpus.forms[ends[at] - 1]], flags[corpus.forms[ends[at]]]
        runs_on = (last & Form.ADJECTIVE != 0) & (corpus.flags[ends[at]] == 0)
        at = at[runs_on & (following & (Form.NOUN | Form.ADJECTIVE) != 0)]
        ends[at] += 1
    return mentions


def _with_numbers(corpus: Corpus, mentions: Mentions) -> Mentions:
    """Extend each name over a number that a hyphen ties to it: «COVID-19», which is no person."""

    def is_tied_number(tokens: Ints) -> Bools:
        is_number = corpus.vocabulary.flags[corpus.forms[tokens]] & Form.NUMBER != 0
        return is_number & (corpus.flags[tokens] & Token.HYPHENATED != 0)

    following = np.minimum(mentions.ends, len(corpus.forms) - 1)
    ends = np.where(is_tied_number(following), following + 1, mentions.ends)
    numbered = np.flatnonzero(is_tied_number(ends - 1))
    mentions.kinds[numbered, OTHER] += mentions.kinds[numbered, PERSON]
    mentions.kinds[numbered, PERSON] = 0
    return mentions._replace(ends=ends)


def _with_possessives(corpus: Corpus, mentions: Mentions) -> Mentions:
    """A word that the input hardly ever has without 's, such as Moody's, is a company's name."""
    begins, ends, size = mentions.begins, mentions.ends, len(corpus.vocabulary.forms)
    following = np.minimum(ends, len(corpus.forms) - 1)
    has_s = (corpus.marks[ends - 1] & 15 == Mark.APOSTROPHE) & (
        np.diff(corpus.token_spans[following])[:, 0] == 1
    )
    has_s &= (corpus.flags[following] & Token.HYPHENATED != 0) & (
        ends < np.append(begins[1:], len(corpus.forms))
    )
    forms = corpus.forms[ends - 1]
    with_s = np.bincount(forms[has_s], minlength=size)
    always = with_s >= np.maximum(
        _POSSESSIVE_SHARE * np.bincount(forms, minlength=size), _POSSESSIVES
    )
    at = np.flatnonzero(has_s & always[forms])
    ends[at] += 1
    mentions.kinds[at] = np.eye(4)[ORGANISATION]
    return mentions


def _with_described_kinds(corpus: Corpus, mentions: Mentions) -> Mentions:
    """A quoted name after «компания» or «ООО» is an organisation's, and «ООО» itself is none."""
    vocabulary, marks = corpus.vocabulary, corpus.marks
    describes = vocabulary.lemma_listed("organisation_words") | vocabulary.listed(
        "organisation_words"
    )
    quoted = np.flatnonzero((marks[mentions.begins] >> 4 == Mark.QUOTE) & (mentions.begins > 0))
    before = mentions.begins[quoted] - 1
    adjoins = corpus.token_sentences[before] == corpus.token_sentences[before + 1]
    adjoins &= marks[before] & 15 == Mark.SPACE
    is_described = adjoins & describes[corpus.forms[before]]
    # In «РИА «Новости» the abbreviation is a part of the name.
    is_prefix = (mentions.begins[quoted - 1] == before) & (
        corpus.flags[before] & Token.ALL_CAPS != 0
    )
    is_prefix &= adjoins & ~is_described
    mentions.begins[quoted[is_prefix]] -= 1
    is_described |= is_prefix
    described = quoted[is_described]
    mentions.kinds[described] = np.eye(4)[ORGANISATION]
    kept = np.ones(len(mentions.begins), bool)
    kept[described - 1] = (described == 0) | (
        mentions.begins[described - 1] != before[is_described]
    )
    return mentions.take(np.flatnonzero(kept))


def _with_whole_quotations(corpus: Corpus, mentions: Mentions) -> Mentions:
    """Extend each name that opens a short quotation to its end: «Коллективное действие»."""
    begins, ends, marks = mentions.begins, mentions.ends, corpus.marks
    may_be_quoted = mentions.kinds[:, ORGANISATION] + mentions.kinds[:, OTHER] > 0.5
    may_be_quoted &= corpus.flags[begins] & Token.CAPITALISED != 0
    at = np.flatnonzero(may_be_quoted & (marks[begins] >> 4 == Mark.QUOTE))
    ahead = np.minimum(begins[at, None] + np.arange(_LONGEST_QUOTED_NAME), len(marks) - 1)
    after = marks[ahead] & 15
    stops = (after != Mark.SPACE) & (after != Mark.HYPHEN)
    stops |= corpus.vocabulary.flags[corpus.forms[ahead]] & Form.VERB != 0
    lasts = begins[at] + stops.argmax(axis=1)
    closed = marks[lasts] & 15 == Mark.QUOTE
    closed &= corpus.token_sentences[lasts] == corpus.token_sentences[begins[at]]
    ends[at[closed]] = np.maximum(ends[at], lasts + 1)[closed]
    return mentions.take(np.flatnonzero(begins >= np.append(0, np.maximum.accumulate(ends))[:-1]))


def _are_ordinary_words(corpus: Corpus, mentions: Mentions) -> Bools:
    """The lone words, not in quotes, that are no names although the tagger took them for some."""
    flags, forms = corpus.flags[mentions.begins], corpus.forms[mentions.begins]
    form_flags = corpus.vocabulary.flags[forms]
    placing = Token.NAME | Token.OPENING
    # «Российский» names no place, and «Суд» at the start of a sentence names no court.
    ordinary = (form_flags & Form.NOUN != 0) & (flags & placing == Token.OPENING)
    ordinary |= form_flags & Form.ADJECTIVE != 0
    # Nor is "West" a name in "West German".
    following = corpus.flags.take(mentions.ends, mode="clip") & (Token.NAME | Token.NAME_START)
    is_cut = (following == Token.NAME) & (np.append(mentions.begins[1:], 0) != mentions.ends)
    ordinary |= is_cut & (corpus.vocabulary.grammar[forms] == 0)
    ordinary &= (form_flags & (Form.PROPER | Form.UNKNOWN) == 0) & (
        mentions.kinds.argmax(1) != PERSON
    )
    ordinary |= (form_flags & Form.VERB != 0) & (flags & Token.NAME == 0)

    # Where its capital says nothing, the rest of the input shows how a word is written.
    size = len(corpus.vocabulary.forms)
    as_name = np.bincount(corpus.forms[corpus.flags & placing == Token.NAME], minlength=size)
    capitals = np.bincount(corpus.forms[corpus.has(Token.CAPITALISED)], minlength=size)
    lower = np.bincount(corpus.forms, minlength=size) - capitals
    ordinary |= (flags & placing != Token.NAME) & (lower > _LOWER_CASE_RATIO * as_name + 1)[forms]
    opening = np.bincount(corpus.forms[corpus.has(Token.OPENING)], minlength=size)
    ordinary |= ((opening > _OPENING_RATIO * (as_name + 1)) & (lower > 1))[forms]
    is_lone = mentions.ends - mentions.begins == 1
    return ordinary & is_lone & (corpus.marks[mentions.begins] >> 4 != Mark.QUOTE)
