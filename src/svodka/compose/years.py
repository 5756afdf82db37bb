"""Telling years from other figures, since a sentence about an earlier year is background."""

import numpy as np

from svodka.arrays import Bools, Ints, distinct, owners, ranges, starts_of
from svodka.text import Corpus, Form, Token

_YEARS = range(1800, 2100)
_YEAR_SECONDS, _FIRST_YEAR = 365.25 * 86_400, 1970


def years_of(corpus: Corpus, tokens: Ints) -> Ints:
    """The year that each of the tokens may be, or 0."""
    vocabulary, forms = corpus.vocabulary, corpus.forms[tokens]
    years = np.zeros(len(vocabulary.forms), np.int16)
    for at in distinct(forms.compress(vocabulary.has(Form.NUMBER)[forms])).tolist():
        form = vocabulary.forms[at]
        if len(form) == 4 and form.isdecimal() and int(form) in _YEARS:
            years[at] = int(form)
    is_counted = vocabulary.has(Form.NOUN) & ~vocabulary.listed("uncounted")
    counts = is_counted[corpus.forms.take(tokens + 1, mode="clip")]
    counts &= corpus.flags.take(tokens + 1, mode="clip") & Token.AFTER_PUNCTUATION == 0
    return years[forms] * ~counts


def recall_past_year(corpus: Corpus, sentences: Ints, within: int | None = None) -> Bools:
    """Whether each sentence names a year before its article's, `within` so many first words."""
    begins, ends = corpus.sentence_starts[sentences], corpus.sentence_starts[sentences + 1]
    ends = ends if within is None else np.minimum(ends, begins + within)
    tokens, positions = ranges(begins, ends), owners(starts_of(ends - begins))
    numbers = np.flatnonzero(corpus.vocabulary.has(Form.NUMBER)[corpus.forms[tokens]])
    years, times = (
        years_of(corpus, tokens[numbers]),
        corpus.times[corpus.token_articles[tokens[numbers]]],
    )
    is_past = (years > 0) & (years < np.floor(times / _YEAR_SECONDS) + _FIRST_YEAR)
    return np.bincount(positions[numbers[is_past]], minlength=len(sentences)) > 0
