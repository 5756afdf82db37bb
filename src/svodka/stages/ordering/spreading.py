"""Spreading many texts along the order of a sample of them."""

import numpy as np
from scipy.sparse import csr_array, vstack

from svodka.arrays import Floats, Ints, batches, numbered, unit
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import group_sums, unit_rows, with_values
from svodka.stages.ordering.clusters import centres_of
from svodka.workers import Workers

# A run of so many of the sample's texts starts a cluster.
_RUN = 20
_ROUNDS = 3
# A cluster's centre keeps so many words.
_CENTRE_WORDS = 300
_BLOCK_CELLS = 4_000_000


def clusters_along(vectors: csr_array | Floats, sample: Ints, workers: Workers) -> Ints:
    """Each row's cluster, by k-means. They are numbered in the order of the rows in `sample`."""
    labels, members = np.arange(len(sample)) // _RUN, vectors[sample]
    for _ in range(_ROUNDS):
        if isinstance(vectors, np.ndarray):
            nearest = _nearest_dense(vectors, unit(centres_of(members, labels)))
        else:
            nearest = _nearest_sparse(vectors, group_sums(labels, members), workers)
        labels, members = numbered(nearest)[1], vectors
    return labels


def _nearest_sparse(vectors: csr_array, sums: csr_array, workers: Workers) -> Ints:
    size, count = vectors.shape[0], sums.shape[0]
    centres = strongest(sums, _CENTRE_WORDS)
    # Roots keep a few common words from outweighing the many that mark a theme.
    centres = unit_rows(with_values(centres, np.sqrt(np.abs(centres.data)) * np.sign(centres.data)))
    both = csr_array(vstack([centres, vectors], format="csr"))
    found = nearest_neighbours(both, 1, workers, rows=count + np.arange(size), among=count)
    # Texts that share no word with any centre are dealt out evenly.
    nearest = np.arange(size) * count // size
    nearest[np.diff(found.indptr) > 0] = found.indices
    return nearest


def _nearest_dense(vectors: Floats, centres: Floats) -> Ints:
    blocks = batches(np.full(len(vectors), len(centres)), _BLOCK_CELLS)
    return np.concatenate([(vectors[block] @ centres.T).argmax(axis=1) for block in blocks])
