"""Sparse vectors of articles: a row for each article, a column for each term or hash."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.text import Corpus


def count_matrix(
    rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None
) -> csr_array:
    """The number, or the total weight, of the occurrences of each (row, column)."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    # Going through columns sorts each row's entries in linear time.
    by_column = csr_array((values, (columns.astype(np.int32), rows.astype(np.int32))), shape[::-1])
    return by_column.T.tocsr()


def term_counts(
    corpus: Corpus, tokens: Bools | None = None, weights: Floats | None = None
) -> csr_array:
    """Articles by terms, over the chosen `tokens` (by default `corpus.content`).

    `weights` has a value for every token of the corpus.
    """
    chosen = np.flatnonzero(corpus.content if tokens is None else tokens)
    return count_matrix(
        corpus.token_articles[chosen],
        corpus.terms[chosen],
        (len(corpus), len(corpus.vocabulary.term_hashes)),
        None if weights is None else weights[chosen],
    )


def document_frequencies(counts: csr_array) -> Ints:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def smooth_idf(counts: csr_array) -> Floats:
    """Stays above zero, so that two texts alone are still compared by their shared words."""
    return 1 + np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts)), dtype=np.float32)


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """The same entries with other values."""
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    """Scale each row to length one, so that dot products are cosines."""
    norms = np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32))
    norms[norms == 0] = 1
    return with_values(matrix, matrix.data / np.repeat(norms, np.diff(matrix.indptr)))


def tfidf_vectors(counts: csr_array, idf: Floats | None = None) -> csr_array:
    """Unit rows of sublinear term frequency times IDF, by default that of `counts` itself."""
    idf = smooth_idf(counts) if idf is None else idf
    frequencies = np.where(counts.data > 1, 1 + np.log(np.maximum(counts.data, 1)), counts.data)
    return unit_rows(with_values(counts, frequencies * idf[counts.indices]))
