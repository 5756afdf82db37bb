"""How alike every two texts are, without holding all the pairs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack, issparse

from svodka.arrays import Floats, Ints, batches
from svodka.similarity.shingling import shingles
from svodka.similarity.vectors import term_counts, tfidf_vectors, unit_rows
from svodka.text import Corpus, Form

_TITLE_WEIGHT = 3.0
_VERB_WEIGHT = 0.5
# Texts on one theme share pairs of words; longer runs are shared by copies only.
_KGRAM_WORDS = 2
_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Likeness:
    """The dot products of the rows of `values` or, if `is_matrix`, its symmetric entries."""

    values: csr_array | Floats
    is_matrix: bool = False

    def __len__(self) -> int:
        return self.values.shape[0]

    def times(self, columns: Floats) -> Floats:
        """The matrix of likeness times `columns`."""
        return self.values @ (columns if self.is_matrix else self.values.T @ columns)

    def blocks(self) -> list[slice]:
        """All the rows, in slices that are small enough for `rows`."""
        return batches(np.full(len(self), len(self)), _BLOCK_CELLS)

    def rows(self, block: slice) -> Floats:
        part = self.values[block] if self.is_matrix else self.values[block] @ self._transposed
        return part.toarray() if isinstance(part, csr_array) else np.array(part)

    def matrix(self) -> Floats:
        """All n × n values, raised so that none is negative, with zeros on the diagonal."""
        matrix = np.empty((len(self), len(self)), np.float32)
        for block in self.blocks():
            matrix[block] = self.rows(block)
        matrix -= matrix.min(initial=0)
        np.fill_diagonal(matrix, 0)
        return matrix

    def reordered(self, order: Ints) -> Self:
        rows = self.values[order]
        return type(self)(rows[:, order] if self.is_matrix else rows, self.is_matrix)

    @cached_property
    def _transposed(self) -> csr_array | Floats:
        return csr_array(self.values.T) if issparse(self.values) else self.values.T


def theme_vectors(corpus: Corpus) -> csr_array:
    """TF-IDF of the words that tell a theme; numbers and dates tell only the event."""
    words = corpus.content & ~corpus.form_has(Form.NUMBER | Form.CALENDAR)
    weights = np.where(corpus.in_title, np.float32(_TITLE_WEIGHT), np.float32(1))
    weights[corpus.form_has(Form.VERB)] *= _VERB_WEIGHT
    return tfidf_vectors(term_counts(corpus, words, weights))


def kgram_vectors(corpus: Corpus) -> csr_array:
    """Their dot product is the geometric mean of two texts' containments in each other."""
    return unit_rows(shingles(corpus, _KGRAM_WORDS).matrix())


def mixed_vectors(corpus: Corpus) -> csr_array:
    """Their dot product is the mean of the other two measures."""
    both = hstack([theme_vectors(corpus), kgram_vectors(corpus)], format="csr")
    return csr_array(both) * np.float32(np.sqrt(0.5))


SIMILARITIES = {"tfidf": theme_vectors, "kgram": kgram_vectors, "kgram+tfidf": mixed_vectors}
