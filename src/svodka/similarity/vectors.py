"""Sparse vectors of articles: a row for each article, a column for each term or hash."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, ranges, run_starts, starts_of
from svodka.text import Corpus

_SPREAD_CELLS = 1 << 21


def count_matrix(
    rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None
) -> csr_array:
    """The number, or the total weight, of the occurrences of each (row, column)."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    # Going through columns sorts each row's entries in linear time.
    by_column = csr_array((values, (columns.astype(np.int32), rows.astype(np.int32))), shape[::-1])
    return by_column.T.tocsr()


def group_sums(groups: Ints, matrix: csr_array) -> csr_array:
    """The sum of each group's rows; `groups` numbers each row's group, from 0."""
    shape = int(groups.max(initial=-1)) + 1, len(groups)
    return count_matrix(groups, np.arange(len(groups)), shape) @ matrix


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


def shared_entries(matrix: csr_array, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """The columns that each pair of rows has in common, as a segmented array.

    Returns its starts, and the places in `matrix.data` of the left and the right rows' entries.
    It is quickest when equal values of `left` stand together.
    """
    indptr, columns, width = matrix.indptr, matrix.indices, matrix.shape[1]
    runs = run_starts(left)
    # A few left rows at a time are spread out densely, and the right rows' columns looked up.
    step = max(1, min(_SPREAD_CELLS // max(width, 1), len(runs)))
    spread = np.zeros(step * width, np.int32)
    counts, ours, theirs = ([np.zeros(0, np.intp)] for _ in range(3))
    for first in range(0, len(runs) - 1, step):
        bounds = runs[first : first + step + 1]
        rows, partners = left[bounds[:-1]], right[bounds[0] : bounds[-1]]
        offsets = np.arange(len(rows)) * width
        own = ranges(indptr[rows], indptr[rows + 1])
        cells = np.repeat(offsets, indptr[rows + 1] - indptr[rows]) + columns[own]
        spread[cells] = own + 1
        lengths = indptr[partners + 1] - indptr[partners]
        asked = ranges(indptr[partners], indptr[partners + 1])
        found = spread[np.repeat(np.repeat(offsets, np.diff(bounds)), lengths) + columns[asked]]
        spread[cells] = 0
        hits = np.flatnonzero(found > 0)
        counts.append(np.diff(np.searchsorted(hits, starts_of(lengths))))
        ours.append(found[hits] - 1)
        theirs.append(asked[hits])
    return starts_of(np.concatenate(counts)), np.concatenate(ours), np.concatenate(theirs)
