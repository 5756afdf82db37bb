"""Models of a text that ignore the order of its words. A term is the stem of a word's lemma."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Hashes, hash_ranges, owners, starts_of
from svodka.errors import UsageError
from svodka.similarity.sets import Fingerprints
from svodka.similarity.texts import Texts, as_corpus
from svodka.similarity.vectors import document_frequencies, term_counts, tfidf_vectors, with_values


def tfidf(texts: Texts, *, classic: bool = False) -> csr_array:
    """Texts by terms: unit rows of (1 + log f) × smoothed IDF or, if `classic`, f × log(n / nⱼ)."""
    counts = term_counts(as_corpus(texts))
    if not classic:
        return tfidf_vectors(counts)
    holders = document_frequencies(counts)[counts.indices]
    return with_values(counts, counts.data * np.log(counts.shape[0] / holders))


def simhash(texts: Texts) -> Hashes:
    """64 bits for each text; the closer two TF-IDF vectors are, the fewer bits differ."""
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
        raise UsageError("max_share and keep are shares: above 0 and at most 1")
    corpus = as_corpus(texts)
    counts = term_counts(corpus)
    holders = document_frequencies(counts)[counts.indices]
    middling = (holders >= min_texts) & (holders <= max(max_share * len(corpus), min_texts))
    rows, terms = owners(counts.indptr)[middling], counts.indices[middling]
    terms = terms[np.lexsort((terms, holders[middling], rows))]
    sizes = np.bincount(rows, minlength=len(corpus))
    filled = np.flatnonzero(sizes)
    begins = starts_of(sizes)[filled]
    ends = begins + np.ceil(keep * sizes[filled]).astype(np.int64)
    hashes = hash_ranges(corpus.vocabulary.term_hashes[terms], begins, ends)
    return Fingerprints.collect(filled, hashes, len(corpus))
