"""Nearest neighbours among sparse vectors, with nothing of size n × n."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix, vstack

from svodka.arrays import Bools, Ints, batches, owners, segment_sums, sorting_order, starts_of
from svodka.messages import Message
from svodka.workers import SERIAL, Workers

try:
    from sparse_dot_topn import sp_matmul_topn
except ImportError:  # it has no wheels for Linux and Windows on arm64
    sp_matmul_topn = None

# Multiplications in one task of a worker.
_TASK_PRODUCTS = 10_000_000


def nearest_neighbours(
    vectors: csr_array,
    count: int,
    workers: Workers = SERIAL,
    *,
    rows: Ints | None = None,
    among: int | None = None,
    floor: float = 0.0,
    rows_per_column: int = 1000,
) -> csr_array:
    """Each row's `count` greatest dot products above `floor` with other rows, greatest first.

    A column finds only the `rows_per_column` rows in which it weighs most, which keeps the work
    linear. Products through commoner columns are therefore underestimates. With `rows`, the
    result has a row for each of those only; with `among`, only the first so many rows are found.
    """
    size = vectors.shape[0] if among is None else among
    index = strongest((vectors if among is None else vectors[:among]).T.tocsr(), rows_per_column)
    asking, rows = (vectors, np.arange(size)) if rows is None else (vectors[rows], rows)
    if not asking.nnz:
        return csr_array((len(rows), size), dtype=np.float32)
    products = segment_sums(np.diff(index.indptr)[asking.indices], asking.indptr)
    postings = csr_matrix(index)

    def search(batch: slice) -> csr_array:
        if sp_matmul_topn is None:
            return _greatest_first(asking[batch] @ index, count + 1, floor)
        queries = csr_matrix(asking[batch])
        return sp_matmul_topn(queries, postings, count + 1, threshold=floor, sort=True)

    parts = workers.threads(
        search, batches(products, _TASK_PRODUCTS), Message("stages.finding_neighbours")
    )
    found = csr_array(vstack(parts, format="csr"))
    others = keep_entries(found, found.indices != rows[owners(found.indptr)])
    return keep_entries(
        others, np.arange(others.nnz) - others.indptr[owners(others.indptr)] < count
    )


def _greatest_first(products: csr_array, count: int, floor: float) -> csr_array:
    """Each row's `count` greatest entries above `floor`, greatest first."""
    top = strongest(keep_entries(products, products.data > floor), count)
    order = np.lexsort((-top.data, owners(top.indptr)))
    return csr_array((top.data[order], top.indices[order], top.indptr), top.shape)


def strongest(matrix: csr_array, count: int) -> csr_array:
    """Keep the `count` greatest entries of each row; among equals, the first."""
    lengths = np.diff(matrix.indptr)
    crowded = np.flatnonzero(np.repeat(lengths > count, lengths))
    if not len(crowded):
        return matrix
    # The bits of a positive float sort as the float does, so one integer holds row and value.
    values = np.abs(matrix.data[crowded]).astype(np.float32).view(np.int32)
    keys = (owners(matrix.indptr)[crowded].astype(np.int64) << 32) - values
    starts = starts_of(lengths[lengths > count])
    ranks = np.arange(len(crowded)) - starts[owners(starts)]
    kept = np.ones(matrix.nnz, bool)
    kept[crowded[sorting_order(keys).compress(ranks >= count)]] = False
    return keep_entries(matrix, kept)


def keep_entries(matrix: csr_array, kept: Bools) -> csr_array:
    places = np.flatnonzero(kept)
    indptr = starts_of(kept).take(matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data.take(places), matrix.indices.take(places), indptr), matrix.shape)
