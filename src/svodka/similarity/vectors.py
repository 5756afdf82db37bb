"""Sparse vectors of texts, and the models that ignore the order of words.

A matrix has a row for each text and a column for each term, the stem of a word's lemma.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    hash_ranges,
    owners,
    ranges,
    run_starts,
    starts_of,
)
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.similarity.fingerprints import Fingerprints
from svodka.similarity.texts import Texts, as_corpus
from svodka.text import Corpus

_SPREAD_CELLS = 1 << 19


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
    """The counts of articles by terms, over the chosen `tokens` (by default `corpus.content`).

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
    """Each column's IDF, kept above zero so that two texts alone still share some weight."""
    return 1 + np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts)), dtype=np.float32)


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """The same entries with other values."""
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def presence(counts: csr_array) -> csr_array:
    """1 wherever there is a count."""
    return with_values(counts, np.ones(counts.nnz))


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
    indptr, width, runs = matrix.indptr, matrix.shape[1], run_starts(left)
    rows = left[runs[:-1]]
    own, lengths = ranges(indptr[rows], indptr[rows + 1]), indptr[rows + 1] - indptr[rows]
    # SciPy copies whole rows far quicker than numpy gathers their entries.
    asked = matrix[right]
    own_starts, asked_starts = starts_of(lengths), asked.indptr[runs]

    # A few left rows at a time are spread out densely, and the right rows' columns looked up.
    step = max(1, min(_SPREAD_CELLS // max(width, 1), len(rows)))
    offsets = np.arange(len(rows)) % step * width
    cells, asked_cells = np.repeat(offsets, lengths), np.repeat(offsets, np.diff(asked_starts))
    cells += matrix.indices.take(own)
    asked_cells += asked.indices
    spread, found = np.full(step * width, -1, np.int32), np.empty(asked.nnz, np.int32)
    bounds = [*range(0, len(rows), step), len(rows)]
    for (begin, end), (first, last) in zip(
        pairwise(own_starts[bounds].tolist()), pairwise(asked_starts[bounds].tolist()), strict=True
    ):
        spread[cells[begin:end]] = own[begin:end]
        spread.take(asked_cells[first:last], out=found[first:last], mode="clip")
        spread[cells[begin:end]] = -1
    hits = np.flatnonzero(found >= 0)
    starts = np.searchsorted(hits, asked.indptr)
    theirs = hits + np.repeat(indptr[right] - asked.indptr[:-1], np.diff(starts))
    return starts, found.take(hits), theirs


def tfidf(texts: Texts, *, classic: bool = False) -> csr_array:
    """The TF-IDF matrix of texts by terms.

    Its rows are (1 + log f) × smoothed IDF at length one or, if `classic`, f × log(n / nⱼ).
    """
    counts = term_counts(as_corpus(texts))
    if not classic:
        return tfidf_vectors(counts)
    frequencies = document_frequencies(counts)[counts.indices]
    return with_values(counts, counts.data * np.log(counts.shape[0] / frequencies))


def simhash(texts: Texts) -> Hashes:
    """A 64-bit signature for each text; closer TF-IDF vectors differ in fewer bits."""
    corpus = as_corpus(texts)
    places = np.arange(64, dtype=np.uint64)
    term_bits = (corpus.vocabulary.term_hashes[:, None] >> places) & 1
    sums = tfidf(corpus) @ (1 - 2 * term_bits.astype(np.float32))
    return np.bitwise_or.reduce((sums >= 0).astype(np.uint64) << places, axis=1)


def imatch(
    texts: Texts, *, min_texts: int = 2, max_share: float = 0.2, keep: float = 1.0
) -> Fingerprints:
    """One hash of a text's terms that are neither rare nor common; none if it has no such term.

    Such a term stands in `min_texts` texts or more, but in no more than `max_share` of them (or
    `min_texts`, if that is more). Of these a text uses the rarest: the share `keep`.
    """
    if not (0 < max_share <= 1 and 0 < keep <= 1):
        raise UsageError(Message("stages.not_shares"))
    corpus = as_corpus(texts)
    counts = term_counts(corpus)
    frequencies = document_frequencies(counts)[counts.indices]
    middling = (frequencies >= min_texts) & (frequencies <= max(max_share * len(corpus), min_texts))
    rows, terms = owners(counts.indptr)[middling], counts.indices[middling]
    terms = terms[np.lexsort((terms, frequencies[middling], rows))]
    sizes = np.bincount(rows, minlength=len(corpus))
    filled = np.flatnonzero(sizes)
    begins = starts_of(sizes)[filled]
    ends = begins + np.ceil(keep * sizes[filled]).astype(np.int64)
    hashes = hash_ranges(corpus.vocabulary.term_hashes[terms], begins, ends)
    return Fingerprints.collect(filled, hashes, len(corpus))
