"""A linear model of what a title or a sentence gives its reader: a fact, a detail or nothing."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    Keys,
    combine,
    find_sorted,
    hash_strings,
    mix,
    ranges,
    short_keys,
    starts_of,
)
from svodka.learning.store import SHIPPED, Arrays, load_model, save_model
from svodka.text import Corpus, Form, Token

_FILE = SHIPPED / "sentences.npz", "sentence kinds", 1
# Features are hashed to this many columns, so that a weight is found without a search.
_COLUMN_BITS = 18
COLUMNS = 1 << _COLUMN_BITS
# Odd, with evenly mixed bits.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORDS_READ, _OPENING_WORDS = 45, 3
_LENGTHS = (3, 5, 7, 9, 12, 16, 22, 30, 40)
_LAST_PLACE, _MOST_COUNTED = 3, 3
_WORD_CLASSES = Form.NUMBER | Form.CALENDAR | Form.NOUN | Form.ADJECTIVE | Form.VERB | Form.PLACE
# The value of a feature of one word, beside 1 for a feature of the whole sentence.
_WORD_VALUE = 0.5
# Weights are stored as whole numbers of this step.
_STEP = np.float32(0.02)


class Kinds(NamedTuple):
    """For each of some sentences, the probability of each kind."""

    # States who did what, and needs nothing before it: it could be a headline.
    fact: Floats
    # Says something definite that can be read right under a headline.
    detail: Floats
    # Says something definite, but only after the sentence before it.
    sequel: Floats
    # A teaser, a label, a truism or the setting of a scene.
    vague: Floats
    # A quip, an appeal to the reader or a scrap of the page.
    filler: Floats


class Features(NamedTuple):
    """What the model sees of some sentences, a row for each."""

    # The features of its words and those of the whole sentence, both hashed to `COLUMNS`.
    words: csr_array
    whole: csr_array
    # Its terms but for names, and the hash of each of these columns.
    terms: csr_array
    term_hashes: Hashes


@dataclass(frozen=True)
class SentenceModel:
    """Multinomial logistic regression on `Features`."""

    # Columns by kinds.
    weights: Floats
    # The weights that terms get from their word vectors, also those that no example has.
    term_keys: Keys
    term_weights: Floats

    def kinds(self, features: Features) -> Kinds:
        rows, known = find_sorted(self.term_keys, short_keys(features.term_hashes))
        logits = features.words @ self.weights + features.whole @ self.weights
        logits += features.terms @ (self.term_weights[rows] * known[:, None])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return Kinds(*(odds / odds.sum(axis=1, keepdims=True)).T)

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_FILE)
        weights = np.zeros((COLUMNS, len(Kinds._fields)), np.float32)
        weights[arrays["columns"]] = arrays["steps"] * _STEP
        return cls(weights, arrays["term_keys"], arrays["term_steps"] * _STEP)

    def ship(self) -> None:
        steps, term_steps = (
            np.rint(weights / _STEP).clip(-127, 127).astype(np.int8)
            for weights in (self.weights, self.term_weights)
        )
        columns = np.flatnonzero(steps.any(axis=1)).astype(np.int32)
        arrays: Arrays = {"columns": columns, "steps": steps[columns]}
        save_model(*_FILE, arrays | {"term_keys": self.term_keys, "term_steps": term_steps})


def features(
    corpus: Corpus, sentences: Ints, places: Ints, is_titled: Bools, signs: Bools
) -> Features:
    """The sentences' words, their shapes, and the `signs` that rules have found.

    `places` counts the sentences of news before each one, and `is_titled` says whether its article
    has a title. `signs` is sentences by signs.
    """
    begins = corpus.sentence_starts[sentences]
    lengths = corpus.sentence_starts[sentences + 1] - begins
    read = np.minimum(lengths, _WORDS_READ)
    tokens, starts = ranges(begins, begins + read), starts_of(read)
    forms, flags = corpus.forms[tokens], corpus.flags[tokens]
    classes = corpus.vocabulary.flags[forms]
    articles = corpus.sentence_articles[sentences]
    is_title = corpus.sentence_in_title[sentences]
    heads = is_title | ((places == 0) & ~is_titled)
    language = corpus.languages[articles].astype(np.uint64)

    numbers = corpus.vocabulary.term_of_form[forms]
    terms = corpus.vocabulary.term_hashes[numbers]
    shapes = _shapes(corpus, tokens)
    # Which name or figure it is does not carry over to another day.
    terms = np.where((flags & Token.NAME != 0) | (classes & Form.NUMBER != 0), shapes, terms)
    following = np.roll(shapes, -1)
    following[starts[1:] - 1] = 0
    is_opening = np.arange(len(tokens)) - np.repeat(starts[:-1], read) < _OPENING_WORDS
    role = np.repeat(heads, read).astype(np.uint64) * np.uint64(2) + is_opening
    of_words = [
        terms,
        shapes,
        terms + role,
        combine(terms, following),
        combine(shapes, following),
    ]

    def count(marked: Ints) -> Hashes:
        totals = np.add.reduceat(marked != 0, starts[:-1], dtype=np.int32)
        return np.minimum(totals, _MOST_COUNTED).astype(np.uint64)

    measures = np.column_stack(
        [
            np.searchsorted(_LENGTHS, lengths).astype(np.uint64),
            np.minimum(places, _LAST_PLACE).astype(np.uint64) * np.uint64(2) + is_title,
            _closing_sign(corpus.sentence_endings[sentences]),
            is_titled,
            count(flags & Token.NAME_START),
            count(flags & Token.OPENING),
            count(classes & Form.NUMBER),
            count(classes & Form.CALENDAR),
            count(classes & Form.VERB),
            shapes[starts[:-1]],
            following[starts[:-1]],
            shapes[starts[1:] - 1],
            signs,
        ]
    ).astype(np.uint64)
    setting = mix(language * np.uint64(2) + heads + np.uint64(1))
    of_sentences = np.hstack([measures, measures + setting[:, None]])
    is_used = np.bincount(numbers, minlength=len(corpus.vocabulary.term_hashes)) > 0
    shares = ((flags & Token.NAME == 0) / np.repeat(np.sqrt(read), read)).astype(np.float32)
    columns = (np.cumsum(is_used) - 1)[numbers]
    return Features(
        _hashed(np.column_stack(of_words), starts, _WORD_VALUE, 1),
        _hashed(of_sentences, np.arange(len(starts)), 1, 1 + len(of_words)),
        csr_array((shares, columns, starts), (len(sentences), is_used.sum())),
        corpus.vocabulary.term_hashes[is_used],
    )


def _shapes(corpus: Corpus, tokens: Ints) -> Hashes:
    """A stop word itself, and of any other its class and ending; each with the sign before it."""
    vocabulary, forms = corpus.vocabulary, corpus.forms[tokens]
    used = np.flatnonzero(np.bincount(forms, minlength=len(vocabulary.forms)))
    classes = vocabulary.flags[used]
    endings = hash_strings([vocabulary.forms[form][-2:] for form in used.tolist()])
    of_form = np.zeros(len(vocabulary.forms), np.uint64)
    of_form[used] = np.where(
        classes & Form.STOP,
        vocabulary.form_hashes[used],
        endings * (classes & Form.NUMBER == 0) + (classes & _WORD_CLASSES),
    )
    shapes = np.where(corpus.flags[tokens] & Token.NAME, np.uint64(1), of_form[forms])
    return combine(shapes, (corpus.marks[tokens] >> 4).astype(np.uint64))


def _closing_sign(endings: NDArray[np.uint16]) -> Hashes:
    return np.where(np.isin(endings, [ord(sign) for sign in ".!?:…"]), endings, 0).astype(np.uint64)


def _hashed(hashes: Hashes, starts: Ints, value: float, salt: int) -> csr_array:
    """Rows of features; each takes the rows of `hashes` from its start. A column is one kind."""
    width = hashes.shape[1]
    columns = hashes + mix(np.arange(width) + salt)
    columns *= _MULTIPLIER
    columns >>= np.uint64(64 - _COLUMN_BITS)
    values = np.full(columns.size, value, np.float32)
    entries = values, columns.astype(np.int32).ravel(), (starts * width).astype(np.int32)
    return csr_array(entries, (len(starts) - 1, COLUMNS))
