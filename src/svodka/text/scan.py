"""The pass over raw text, which finds words, sentences and languages without any dictionary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    among,
    code_points,
    numbered,
    owners,
    segment_sums,
    starts_of,
)
from svodka.text.characters import Characters, Codes, characters
from svodka.text.flags import Char, Lang, Mark, Token
from svodka.text.markup import blank_links, mask_markup
from svodka.text.sentences import endings, join_wrapped_lines, openings, sentence_spans
from svodka.text.wordlists import word_hashes
from svodka.text.words import MARGIN, Words, find_words, lines_of

_BETWEEN_FIELDS = "\n" * MARGIN
# Ukrainian, German or French have two to four times this share of foreign words.
_FOREIGN_SHARE = 0.1
# Russian posts about technology can be mostly product names and code.
_CYRILLIC_SHARE = 0.2
_QUOTED_WORDS = 3


@dataclass(frozen=True)
class Scan:
    """The words and sentences of a batch of articles.

    A field is a title or a text; article `i` has the fields `2 * i` and `2 * i + 1`.
    """

    # Only the fields that had markup, by their numbers; a worker need not send back the rest.
    masked_fields: dict[int, str]
    languages: Ints
    field_lengths: Ints
    # The batch's distinct spellings, one a line; those of other languages stand apart as `plain`.
    spellings: Codes
    spelling_hashes: Hashes
    plain: Bools
    token_spellings: Ints
    token_flags: NDArray[np.uint8]
    token_marks: NDArray[np.uint8]
    token_spans: Ints
    sentence_lengths: Ints
    sentence_spans: Ints
    sentence_endings: Codes


def scan(fields: Sequence[str]) -> Scan:
    masked = [mask_markup(field) for field in fields]
    # A line break in a title would end its one sentence.
    masked[::2] = [t if t.isprintable() else re.sub(r"\s", " ", t) for t in masked[::2]]
    text = characters(_BETWEEN_FIELDS.join(["", *map(blank_links, masked), ""]))
    offsets = starts_of([len(field) + MARGIN for field in masked]) + MARGIN
    visible_offsets = offsets - np.searchsorted(
        text.dropped + np.arange(len(text.dropped)), offsets
    )
    join_wrapped_lines(text, visible_offsets)
    words = find_words(text)
    field_starts = np.searchsorted(words.begins, visible_offsets)
    field = owners(field_starts)

    def spans(begins: Ints, ends: Ints, fields: Ints) -> Ints:
        found, offset = np.empty((len(begins), 2), np.int32), offsets.take(fields)
        found[:, 0] = text.original(begins) - offset
        found[:, 1] = text.original(ends - 1) + 1 - offset
        return found

    examples, forms = numbered(words.hashes)
    hashes = words.hashes[examples]
    language = _languages(words, hashes, forms, field_starts[::2])
    plain = np.repeat(language == Lang.OTHER, np.diff(field_starts[::2]))
    if plain.any():
        apart = np.where(plain, ~words.hashes, words.hashes)
        examples, forms = numbered(apart)
        hashes = apart[examples]

    opens = openings(text, words)
    firsts, begins, ends = sentence_spans(text, words, opens, in_title=field & 1 == 0)
    return Scan(
        {at: field for at, field in enumerate(masked) if field is not fields[at]},
        language,
        np.diff(field_starts),
        lines_of(text.codes, words.begins[examples], words.ends[examples]),
        hashes,
        plain[examples],
        forms.astype(np.int32),
        _flags(words, opens),
        _marks(text, words),
        spans(words.begins, words.ends, field),
        np.diff(firsts, append=len(forms)),
        spans(begins, ends, field[firsts]),
        endings(text, ends),
    )


def _flags(words: Words, opens: Bools) -> NDArray[np.uint8]:
    before = words.before
    hyphenated = (before | Char.CLOSER) == (Char.HYPHEN | Char.CLOSER)
    flags = np.zeros(len(before), np.uint8)
    for flag, holds in (
        (Token.CAPITALISED, words.capitalised),
        (Token.ALL_CAPS, (words.inside & Char.LETTER) == Char.UPPER),
        (Token.OPENING, opens | ((before & Char.COLON) != 0)),
        (Token.AFTER_PUNCTUATION, (before != Char.SPACE) & ~hyphenated),
        (Token.HYPHENATED, hyphenated),
        (Token.PARAGRAPH_START, (before & Char.NEWLINE) != 0),
    ):
        flags |= holds * np.uint8(flag)
    return flags


def _marks(text: Characters, words: Words) -> NDArray[np.uint8]:
    """The `Mark` before each word in the upper four bits, and the one after it in the lower."""
    touching, apart = _mark_tables()
    before = touching.take(text.codes.take(words.begins - 1))
    before = np.where(before == Mark.SPACE, apart.take(text.codes.take(words.begins - 2)), before)
    return before << 4 | touching.take(text.codes.take(words.ends))


@cache
def _mark_tables() -> NDArray[np.uint8]:
    """The mark that each character makes when it touches a word, and across a space."""
    tables = np.full((2, 1 << 16), Mark.SIGN, np.uint8)
    tables[1] = Mark.SPACE
    for signs, touching, apart in (
        (" \t\u00a0\u2009\u202f", Mark.SPACE, Mark.SPACE),
        ("\n\r", Mark.SPACE, Mark.NONE),
        ('"«»“”„', Mark.QUOTE, Mark.QUOTE_APART),
        ("()[]", Mark.BRACKET, Mark.BRACKET_APART),
        ("-‐‑", Mark.HYPHEN, Mark.DASH),
        ("'’‘ʼ", Mark.APOSTROPHE, Mark.QUOTE_APART),
        (".", Mark.DOT, Mark.DOT_APART),
        (",;", Mark.COMMA, Mark.COMMA),
        ("—–", Mark.DASH, Mark.DASH),
        (":!?…•·", Mark.COLON, Mark.COLON),
        ("&/|+*%>", Mark.SIGN, Mark.SIGN_APART),
    ):
        tables[:, code_points(signs)] = [[touching], [apart]]
    return tables


def _languages(words: Words, hashes: Hashes, forms: Ints, article_starts: Ints) -> Ints:
    """The language of each article, from its letters and its function words.

    `hashes` are those of the distinct forms, and `forms` gives each word's place among them.
    """

    def count(matches: Bools) -> Ints:
        return segment_sums(matches, article_starts)

    is_foreign = ((words.inside & Char.FOREIGN) != 0) | among(hashes, word_hashes("foreign_words"))[
        forms
    ]
    # Names keep their own spelling in any language.
    foreign = count(is_foreign & ~words.capitalised)
    is_stop = among(hashes, word_hashes("stop_words"))[forms]
    native = count(is_stop)
    total = count((words.inside & Char.LETTER) != 0)
    is_cyrillic = (words.inside & Char.CYRILLIC) != 0
    # Real English, unlike code, is full of function words.
    enough = np.minimum(_CYRILLIC_SHARE * total, count(is_stop & ~is_cyrillic) + _QUOTED_WORDS)
    russian = count(is_cyrillic) > enough
    other = (foreign >= _FOREIGN_SHARE * total) & (foreign * 2 > native + 1) | (total == 0)
    return np.select([other, russian], [Lang.OTHER, Lang.RUSSIAN], Lang.ENGLISH).astype(np.int8)
