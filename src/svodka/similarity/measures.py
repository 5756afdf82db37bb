"""The four measures. Each gives the matrix over all texts, or a value for each of some `pairs`.

A measure that would divide by zero, as with an empty text, is 0.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from svodka.arrays import Floats, Hashes, Ints, batches
from svodka.errors import InputError, UsageError
from svodka.similarity.sets import Fingerprints
from svodka.similarity.shingling import shingles
from svodka.similarity.texts import Texts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The matrix of this many texts takes 0.4 GB.
MOST_TEXTS = 10_000
_BATCH_ENTRIES = 2_000_000


def jaccard(sets: Fingerprints | Texts, pairs: ArrayLike | None = None) -> Floats:
    """|x ∩ y| / |x ∪ y|. Plain texts are compared by their `shingles`."""
    shared, first, second = _intersections(sets, pairs)
    return shared / np.maximum(first + second - shared, 1)


def containment(sets: Fingerprints | Texts, pairs: ArrayLike | None = None) -> Floats:
    """|x ∩ y| / |x|: how much of the row's text, or the pair's first, stands in the other."""
    shared, first, _ = _intersections(sets, pairs)
    return shared / np.maximum(first, 1)


def cosine(
    vectors: "csr_array | np.ndarray | Fingerprints | Texts", pairs: ArrayLike | None = None
) -> Floats:
    """xᵀy / (‖x‖ ‖y‖) between rows. Plain texts are compared by their `tfidf`."""
    from scipy.sparse import csr_array, issparse

    from svodka.similarity.lexical import tfidf
    from svodka.similarity.vectors import unit_rows

    if isinstance(vectors, Fingerprints):
        matrix = vectors.matrix()
    elif issparse(vectors) or (isinstance(vectors, np.ndarray) and vectors.ndim == 2):
        matrix = csr_array(vectors, dtype=np.float32)
    else:
        matrix = tfidf(vectors)
    rows = unit_rows(matrix)
    first, second = _sides(rows.shape[0], pairs)
    if pairs is None:
        return (rows @ rows.T).toarray()
    sizes = np.diff(rows.indptr)
    parts = batches(sizes[first] + sizes[second], _BATCH_ENTRIES)
    return np.concatenate([(rows[first[part]] * rows[second[part]]).sum(axis=1) for part in parts])


def hamming(bits: Hashes | Texts, pairs: ArrayLike | None = None) -> np.ndarray:
    """The number of differing bits. Plain texts are compared by their `simhash`."""
    if isinstance(bits, np.ndarray) and bits.dtype.kind in "iu":
        values = bits.astype(np.uint64)
    else:
        from svodka.similarity.lexical import simhash

        values = simhash(bits)
    first, second = _sides(len(values), pairs)
    return np.bitwise_count(values[first] ^ values[second]).astype(np.int16)


def _intersections(
    texts: Fingerprints | Texts, pairs: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """The sizes of x ∩ y, x and y."""
    sets = texts if isinstance(texts, Fingerprints) else shingles(texts)
    first, second = _sides(len(sets), pairs)
    if pairs is None:
        matrix = sets.matrix()
        shared = (matrix @ matrix.T).toarray()
    else:
        shared = sets.shared(first, second).astype(np.float32)
    sizes = sets.sizes.astype(np.float32)
    return shared, sizes[first], sizes[second]


def _sides(count: int, pairs: ArrayLike | None) -> tuple[Ints, Ints]:
    """The two texts of each value, as arrays that broadcast to the result's shape."""
    if pairs is None:
        if count > MOST_TEXTS:
            raise InputError(
                f"a full matrix is for {MOST_TEXTS:,} texts at most, not {count:,}; "
                "name the pairs that you need, for example those of likely_pairs"
            )
        return np.arange(count)[:, None], np.arange(count)[None, :]
    sides = np.asarray(pairs)
    if not sides.size:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    well_formed = sides.ndim == 2 and sides.shape[1] == 2 and sides.dtype.kind in "iu"
    if not (well_formed and sides.min() >= 0 and sides.max() < count):
        raise UsageError(
            f"pairs are rows of two positions, each from 0 to {count - 1}; "
            "the texts to compare all go in one list, as in jaccard([a, b])[0, 1]"
        )
    return sides[:, 0], sides[:, 1]
