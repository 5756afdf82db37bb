"""What the junk model sees of an article: its words and its style. No other article matters."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from svodka.arrays import (
    Floats,
    Hashes,
    Integer,
    Ints,
    combine,
    hash_strings,
    mix,
    numbered,
    starts_of,
)
from svodka.learning.term_weights import Openings
from svodka.similarity.vectors import count_matrix
from svodka.text import Corpus, Form, Lang, Token

# What is appended to a long article lies beyond this many words.
_WORDS_READ = 110
# A last paragraph of up to this many words is taken for a footer.
_FOOTER_WORDS = 9
_ENDING_LETTERS = 3
_HEADLINE_WORDS = 20
_SHAPE_FLAGS = Form.NUMBER | Form.CALENDAR | Form.PLACE | Form.NOUN | Form.ADJECTIVE | Form.VERB
_SHORT_LENGTHS = (5, 10, 20, 40)


@dataclass(frozen=True)
class Features:
    """The features of passages, a row for each."""

    openings: Openings
    # The columns are the terms, forms and endings of all the words that are read, then the forms
    # of the headline, then its pairs of word shapes.
    counts: csr_array
    hashes: Hashes
    # For each token of the openings, the columns of its term and of its form.
    word_columns: tuple[Ints, Ints]
    style: Floats

    @classmethod
    def of_articles(cls, corpus: Corpus) -> Self:
        return cls.of(corpus, np.arange(len(corpus)), _ends_before_footers(corpus))

    @classmethod
    def of(cls, corpus: Corpus, articles: Ints, ends: Ints) -> Self:
        """The features of the given articles, each read up to a token."""
        begins, vocabulary = corpus.article_starts[articles], corpus.vocabulary
        openings = Openings.of(begins, ends, _WORDS_READ)
        used, forms = _columns(corpus.forms[openings.tokens])
        terms, term_of_form = _columns(vocabulary.term_of_form[used])
        # Endings carry the grammar: news reports in the past tense, and ads give orders.
        endings, ending_of_form = _columns(
            hash_strings([vocabulary.forms[form][-_ENDING_LETTERS:] for form in used.tolist()])
        )
        own, form_hashes = np.arange(len(used)), vocabulary.form_hashes[used]
        word_hashes = [vocabulary.term_hashes[terms], mix(form_hashes), mix(mix(endings))]
        columns = [term_of_form, len(terms) + own, len(terms) + len(used) + ending_of_form]
        spread = count_matrix(
            np.tile(own, 3), np.concatenate(columns), (len(used), sum(map(len, word_hashes)))
        )
        shape = len(articles), len(used)
        words = count_matrix(openings.articles, forms, shape, openings.prominence) @ spread
        headlines, headline_hashes = _headlines(corpus, articles, ends)
        return cls(
            openings,
            hstack([words, headlines], format="csr"),
            np.concatenate([*word_hashes, headline_hashes]),
            (term_of_form[forms], len(terms) + forms),
            _style(corpus, articles, openings),
        )


def _columns(values: NDArray[Integer]) -> tuple[NDArray[Integer], Ints]:
    """The distinct values, and the place of each value among them."""
    firsts, places = numbered(values)
    return values[firsts], places


def _headlines(corpus: Corpus, articles: Ints, ends: Ints) -> tuple[csr_array, Hashes]:
    """What the title or else the first sentence has, as counts and the hash of each column.

    A word's shape is its part of speech, or the word itself if it is a stop word. Pairs of shapes
    find "How to", "7 ways" and «Почему» at the start, whatever the subject.
    """
    begins, vocabulary = corpus.article_starts[articles], corpus.vocabulary
    first_ends = corpus.sentence_starts.take(corpus.article_sentences[articles] + 1, mode="clip")
    headlines = Openings.of(begins, np.minimum(ends, first_ends), _HEADLINE_WORDS)
    tokens, rows = headlines.tokens, headlines.articles
    forms = corpus.forms[tokens]
    flags, words = vocabulary.flags[forms], vocabulary.form_hashes[forms]
    is_name = corpus.flags[tokens] & Token.NAME != 0
    shapes = np.where(flags & Form.STOP, words, mix((flags & _SHAPE_FLAGS) * np.int64(2) + is_name))
    before = np.roll(shapes, 1) * (tokens != begins[rows])
    pairs = combine(combine(before, shapes), mix(corpus.marks[tokens] >> 4))
    hashes, columns = _columns(np.append(mix(mix(mix(words))), pairs))
    shape = len(articles), len(hashes)
    return count_matrix(np.tile(rows, 2), columns, shape, np.tile(headlines.prominence, 2)), hashes


def paragraph_starts(corpus: Corpus) -> Ints:
    """The first token of each paragraph and title, and then the number of tokens."""
    starts = np.append(corpus.has(Token.PARAGRAPH_START), True)
    starts[corpus.article_starts] = starts[corpus.body_starts] = True
    return np.flatnonzero(starts)


def _ends_before_footers(corpus: Corpus) -> Ints:
    starts, ends = paragraph_starts(corpus), corpus.article_starts[1:]
    last = starts[np.maximum(np.searchsorted(starts, ends) - 1, 0)]
    return np.where((last > corpus.body_starts) & (ends - last <= _FOOTER_WORDS), last, ends)


def _style(corpus: Corpus, articles: Ints, openings: Openings) -> Floats:
    tokens, count = openings.tokens, len(articles)
    lengths = np.bincount(openings.articles, minlength=count)
    flags, form_flags = corpus.flags[tokens], corpus.vocabulary.flags[corpus.forms[tokens]]
    endings = corpus.sentence_endings[corpus.token_sentences[tokens]]
    marks = [
        flags & Token.NAME,
        flags & Token.PARAGRAPH_START,
        form_flags & Form.PLACE,
        form_flags & Form.PERSON,
        form_flags & Form.NUMBER,
        form_flags & Form.VERB,
        form_flags & Form.STOP,
        *(endings == ord(sign) for sign in "?!:."),
    ]
    # Articles by tokens, so that one product sums a mark's prominence in each article.
    cells = openings.prominence, np.arange(len(tokens)), starts_of(lengths)
    weights = csr_array(cells, (count, len(tokens)))
    total = weights.sum(axis=1) + 1
    shares = [np.sqrt(weights @ (mark != 0).astype(np.float32) / total) for mark in marks]
    # Only a post is suspect for being short: a feed may give a headline alone.
    untitled = corpus.title_lengths[articles] == 0
    short = [untitled & (lengths <= most) for most in _SHORT_LENGTHS]
    english = corpus.languages[articles] == Lang.ENGLISH
    return np.column_stack([*shares, *short, untitled, english, np.ones(count)]).astype(np.float32)
