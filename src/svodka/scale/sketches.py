"""A few weighty terms of each article: enough to find its neighbours in other shards."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from svodka.arrays import Ints, owners
from svodka.scale.runner import Arrays, Done
from svodka.similarity.neighbours import keep_entries, nearest_neighbours, strongest
from svodka.similarity.vectors import count_matrix, term_counts, tfidf_vectors, unit_rows
from svodka.text import Corpus
from svodka.workers import Workers

_TERMS = 24
_COLUMN_BITS = 22
# A word this far into an article counts half as much as the first.
_HALF_WEIGHT_AT = 60
_NEIGHBOURS, _FLOOR, _TEXTS_PER_TERM = 8, 0.05, 100


def sketch(corpus: Corpus) -> Arrays:
    places = np.arange(len(corpus.forms)) - corpus.article_starts[corpus.token_articles]
    counts = term_counts(corpus, weights=2 / (1 + places / _HALF_WEIGHT_AT))
    vectors = unit_rows(strongest(tfidf_vectors(counts), _TERMS))
    columns = corpus.vocabulary.term_hashes[vectors.indices] >> (64 - _COLUMN_BITS)
    return {
        "sketch_weights": vectors.data.astype(np.float16),
        "sketch_columns": columns.astype(np.int32),
        "sketch_starts": vectors.indptr.astype(np.int32),
    }


def neighbour_links(
    asking: Sequence[tuple[Ints, Done]], others: Iterable[tuple[Ints, Done]], workers: Workers
) -> tuple[Ints, csr_array]:
    """The asking articles with their neighbours, ascending, and the similarities among them.

    Each argument lists sketched shards, as their articles and their results.
    """
    members, vectors = [part for part, _ in asking], [_vectors(done) for _, done in asking]
    rows = np.arange(sum(map(len, members)))
    asked = np.zeros(2**_COLUMN_BITS, bool)
    for part in vectors:
        asked[part.indices] = True
    for articles, done in others:
        part = _vectors(done)
        members.append(articles)
        vectors.append(keep_entries(part, asked[part.indices]))
    found = nearest_neighbours(
        vstack(vectors, format="csr"),
        _NEIGHBOURS,
        workers,
        rows=rows,
        floor=_FLOOR,
        rows_per_column=_TEXTS_PER_TERM,
    )
    articles = np.concatenate(members)
    linked = np.union1d(articles[rows], articles[found.indices])
    left, right = np.searchsorted(linked, articles[np.stack([owners(found.indptr), found.indices])])
    return linked, count_matrix(left, right, (len(linked), len(linked)), found.data)


def _vectors(done: Done) -> csr_array:
    starts, weights = done["sketch_starts"], done["sketch_weights"].astype(np.float32)
    return csr_array((weights, done["sketch_columns"], starts), (len(starts) - 1, 2**_COLUMN_BITS))
