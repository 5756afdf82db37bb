"""Narrowing a search with SQLite's FTS5. The `Matcher` then decides among the candidates.

The table needs one column and no positions: `fts5(words, tokenize=ascii, detail=none)`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from svodka.arrays import distinct, numbered, ranges
from svodka.model import Article
from svodka.query.matcher import analyse_sources
from svodka.query.parser import And, Not, Query, Term, terms_of
from svodka.query.words import Word, look_up_terms
from svodka.text import Corpus

# FTS5's parser has a stack of 100 entries, and a level of parentheses takes up to three.
_DEEPEST = 20
# What the ascii tokenizer would take for a separator, such as the point in a number.
_SEPARATOR = re.compile(r"(?![0-9a-z])[\0-\x7f]")


def index_words(corpus: Corpus, articles: Sequence[Article]) -> list[str]:
    """The text to index for each article: its distinct forms and lemmas, and its source's."""
    names, row_of_article = analyse_sources(articles)
    of_source = list(_distinct_words(names))
    pairs = zip(_distinct_words(corpus), row_of_article.tolist(), strict=True)
    return [f"{words} {of_source[row]}" for words, row in pairs]


def fts_expression(query: Query) -> str | None:
    """An expression for MATCH that finds every true match; None if any article may be one."""
    return _narrow(query, look_up_terms(terms_of(query)), 0)


def _distinct_words(corpus: Corpus) -> Iterator[str]:
    vocabulary = corpus.vocabulary
    # A form and a lemma that are spelled alike are one word.
    firsts, numbers = numbered(np.append(vocabulary.form_hashes, vocabulary.lemma_hashes))
    spellings = np.array([*vocabulary.forms, *vocabulary.lemmas], object)[firsts].tolist()
    of_form, of_lemma = np.split(numbers, [len(vocabulary.forms)])

    uses = distinct(corpus.token_articles.astype(np.int64) << 32 | corpus.forms)
    articles, forms = uses >> 32 << 32, uses & 0xFFFFFFFF
    begins, ends = vocabulary.reading_starts[forms], vocabulary.reading_starts[forms + 1]
    lemmas = of_lemma[vocabulary.readings][ranges(begins, ends)]
    uses = distinct(
        np.append(articles | of_form[forms], np.repeat(articles, ends - begins) | lemmas)
    )
    words = np.array(list(map(_one_token, spellings)), object)[uses & 0xFFFFFFFF].tolist()
    starts = np.searchsorted(uses >> 32, np.arange(len(corpus) + 1)).tolist()
    return (" ".join(words[begin:end]) for begin, end in pairwise(starts))


def _one_token(word: str) -> str:
    return word if word.isalnum() else _SEPARATOR.sub("x", word)


def _narrow(query: Query, words: dict[Term, list[Word]], depth: int) -> str | None:
    # The index knows no positions or fields, so it cannot prove that a negated part is true.
    if isinstance(query, Not) or depth > _DEEPEST:
        return None
    if isinstance(query, Term):
        return _joined("AND", [_alternatives(word) for word in words[query]])
    parts = [_narrow(part, words, depth + 1) for part in query.parts]
    if isinstance(query, And):
        return _joined("AND", parts)
    return None if None in parts else _joined("OR", parts)


def _alternatives(word: Word) -> str | None:
    spellings = dict.fromkeys([word.spelling, *word.lemmas, *word.guesses])
    return _joined("OR", [f'"{_one_token(s)}"{"*" * word.is_prefix}' for s in spellings])


def _joined(operator: str, parts: Sequence[str | None]) -> str | None:
    joined = f" {operator} ".join(filter(None, parts))
    return f"({joined})" if joined else None
