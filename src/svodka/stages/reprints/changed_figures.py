"""Reading the figures on both sides of an edit, to see whether one gives way to another."""

import re
from functools import cache, lru_cache

from svodka.stages.reprints.changes import (
    Change,
    likeliest_reading,
    listed,
    pattern,
    rules,
    with_neighbours,
    words_of,
)
from svodka.text import Corpus
from svodka.text.wordlists import word_list, word_pairs

# «Почти 230» for «около 227» is the same figure.
_ROUNDING = 0.05
# A price that "has passed" a figure up to this share higher has moved on since.
_ADVANCE, _ADVANCE_REACH = 0.1, 30
_CONVERTED = re.compile(r"\w \([A-Z]{0,2}[$€£][A-Z]{0,2}$")
# As in India: 2,55,000.
_IN_LAKHS = re.compile(r"\d\d?(?:,\d\d)+,\d{3}")
_DIGITS = "0123456789.:"


def changed_figure(corpus: Corpus, before: range, after: range, others: list[str]) -> Change | None:
    """The kind of figure that gives way to another, if one does. `others` are the changed words."""
    dates = set(filter(_is_calendar, others))
    if dates and all(dates.intersection(words_of(corpus, side)) for side in (before, after)):
        return Change.DATE
    old, new = _amounts(corpus, before), _amounts(corpus, after)
    lost, gained = sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys())
    # With other words changed too, the two numbers need not count the same thing.
    if not lost or len(lost) != len(gained) or sum(_multiple(word) == 1 for word in others) > 1:
        return None
    token = new[gained[0]]
    previous, word, following = with_neighbours(corpus, token)
    old_previous, old_word, old_following = with_neighbours(corpus, old[lost[0]])
    # "137bn" for "137 billion", and "2019-2020" for "2019-20", are other spellings.
    if (
        word.lstrip(_DIGITS) != old_word.lstrip(_DIGITS)
        and word[0] in _DIGITS
        and old_word[0] in _DIGITS
    ):
        return None
    if previous.isdigit() and lost[0] % 100 == gained[0] % 100:
        return None
    field = corpus.sentence_field(corpus.token_sentences[token])
    begin, end = corpus.token_spans[token].tolist()
    if previous in listed("labels") or field[max(begin - 2, 0) : begin].strip() in ("№", "#"):
        return Change.NAME
    is_clock = re.search(r"\d:\d", field[max(begin - 2, 0) : end + 2])
    if is_clock or _is_calendar(previous) or _is_calendar(following):
        return Change.DATE
    if _CONVERTED.search(field, max(begin - _ADVANCE_REACH, 0), begin):
        return Change.CONVERSION
    is_passed = pattern("passing").search(field, max(begin - _ADVANCE_REACH, 0), begin)
    if is_passed and 0 < gained[0] - lost[0] <= _ADVANCE * lost[0]:
        return Change.ADVANCE
    is_restated = previous != old_previous or _multiple(following) != _multiple(old_following)
    is_rounded = is_restated and abs(gained[0] - lost[0]) <= _ROUNDING * lost[0]
    return None if is_rounded else Change.FIGURE


def is_regrouped(corpus: Corpus, before: range, after: range) -> bool:
    """Whether both sides are one number, with its digits in other groups."""
    old, new = ("".join(map(corpus.token_text, tokens)) for tokens in (before, after))
    is_same = old.replace(",", "") == new.replace(",", "")
    return is_same and bool(_IN_LAKHS.fullmatch(old) or _IN_LAKHS.fullmatch(new))


def _amounts(corpus: Corpus, tokens: range) -> dict[float, int]:
    """The value and token of each number among the tokens, or before a «млн» that opens them."""
    amounts = {}
    for token in range(max(tokens.start - 1, 0), tokens.stop):
        _, word, following = with_neighbours(corpus, token)
        digits, multiple = re.match(r"\d{1,15}(?:\.\d+)*", numeral(word)), _multiple(following)
        if digits and (token in tokens or multiple > 1):
            whole, _, fraction = digits[0].partition(".")
            amounts[round(float(f"{whole}.{fraction.replace('.', '')}") * multiple, 9)] = token
    return amounts


@lru_cache(maxsize=50_000)
def _multiple(word: str) -> float:
    multiples = rules()["multiples"]
    return next((value for start, value in multiples.items() if word.startswith(start)), 1)


@lru_cache(maxsize=50_000)
def numeral(word: str) -> str:
    """The digits of a number that is spelt out; any other word stays."""
    return _numerals().get(_lemma(word), word)


def _is_calendar(word: str) -> bool:
    return _lemma(word) in word_list("calendar")


def _lemma(word: str) -> str:
    """The lemma of a word that may be a numeral or a month; the rest are spared the analyser."""
    reading = likeliest_reading(word) if word.startswith(_figure_beginnings()) else None
    return reading.normal_form.replace("ё", "е") if reading else word


@cache
def _figure_beginnings() -> tuple[str, ...]:
    # «Двух», «трех», «ста» and «мая» begin otherwise than their lemmas.
    return (
        "дв",
        "тр",
        "ста",
        "сот",
        "ма",
        *{w[:3] for w in (*_numerals(), *word_list("calendar"))},
    )


@cache
def _numerals() -> dict[str, str]:
    return word_pairs("numerals")
