"""Cutting articles into blocks by content, so that similar ones share a block.

A sketch is a few weighty terms of an article: enough to find its neighbours in other shards.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from svodka.arrays import Ints, batches, mix, owners
from svodka.scale.runner import Arrays, Done, as_matrix
from svodka.similarity.neighbours import keep_entries, nearest_neighbours, strongest
from svodka.similarity.vectors import (
    count_matrix,
    term_counts,
    tfidf_vectors,
    unit_rows,
    with_values,
)
from svodka.text import Corpus
from svodka.workers import Workers

# Groups less close than this are dealt to blocks at random: in a block of one theme, the theme's
# words would look common and weigh too little.
_LEAST_CLOSENESS = 0.17
# A block also takes in similar articles of earlier blocks, through which stories are joined.
_OVERLAP_SIMILARITY, _OVERLAP_SHARE = 0.2, 0.25

_TERMS = 24
_COLUMN_BITS = 22
# A word this far into an article counts half as much as the first.
_HALF_WEIGHT_AT = 60
_NEIGHBOURS, _FLOOR, _TEXTS_PER_TERM = 8, 0.05, 100


def even_pieces(articles: Ints, weights: Ints, limit: int) -> list[Ints]:
    """Consecutive runs of about equal weight. `weights` is for all articles."""
    total = int(weights[articles].sum())
    if not total:
        return []
    size = total // -(-total // limit) + 1
    return [articles[batch] for batch in batches(weights[articles], size)]


def content_blocks(articles: Ints, links: csr_array, weights: Ints, limit: int) -> list[Ints]:
    """Ascending, slightly overlapping blocks. `links` holds similarities among `articles`."""
    links, weights = links.maximum(links.T).tocsr(), weights[articles]
    levels = _ever_larger_groups(links)
    clusters = levels[0]
    seen, blocks = np.zeros(len(articles), bool), []
    for own in even_pieces(np.lexsort([*levels, mix(levels[-1])]), weights, limit):
        # Articles from earlier blocks come with their closest group. One that came alone would
        # be joined to whichever story of this block is least unlike it.
        outward, closeness = links[own], np.zeros(len(articles))
        np.maximum.at(closeness, clusters[outward.indices], outward.data)
        overlap = np.flatnonzero(seen & (closeness[clusters] > _OVERLAP_SIMILARITY))
        overlap = overlap[np.lexsort([clusters[overlap], -closeness[clusters[overlap]]])]
        overlap = overlap[np.cumsum(weights[overlap]) <= _OVERLAP_SHARE * limit]
        blocks.append(articles[np.union1d(own, overlap)])
        seen[own] = True
    return blocks


def _ever_larger_groups(links: csr_array) -> list[Ints]:
    """Each article's group after each round, in which every group joins the one closest to it."""
    groups, levels = np.arange(links.shape[0]), []
    # Cubed, so that one close pair outweighs many faint ones.
    ties = links.power(3)
    while True:
        rows, sizes = owners(ties.indptr), np.sqrt(np.bincount(groups))
        closeness = with_values(ties, ties.data / sizes[rows] / sizes[ties.indices])
        closeness = keep_entries(closeness, closeness.data > _LEAST_CLOSENESS**3)
        count, merged = connected_components(strongest(closeness, 1), directed=False)
        groups = merged[groups]
        levels.append(groups)
        if not closeness.nnz:
            return levels
        left, right = merged[rows], merged[ties.indices]
        apart = left != right
        ties = count_matrix(left[apart], right[apart], (count, count), ties.data[apart])


def sketch(corpus: Corpus) -> Arrays:
    places = np.arange(len(corpus.forms)) - corpus.article_starts[corpus.token_articles]
    counts = term_counts(corpus, weights=2 / (1 + places / _HALF_WEIGHT_AT))
    vectors = unit_rows(strongest(tfidf_vectors(counts), _TERMS))
    return as_term_vectors("sketch", vectors, corpus)


def as_term_vectors(name: str, vectors: csr_array, corpus: Corpus) -> Arrays:
    """Vectors over a corpus's terms, in columns that mean the same in every shard."""
    columns = corpus.vocabulary.term_hashes[vectors.indices] >> (64 - _COLUMN_BITS)
    shape = vectors.shape[0], 2**_COLUMN_BITS
    hashed = csr_array((vectors.data, columns.astype(np.int32), vectors.indptr), shape)
    return as_matrix(name, hashed, np.float16)


def neighbour_links(
    asking: Sequence[tuple[Ints, Done]], others: Iterable[tuple[Ints, Done]], workers: Workers
) -> tuple[Ints, csr_array]:
    """The asking articles with their neighbours, ascending, and the similarities among them.

    Each argument lists sketched shards, as their articles and their results.
    """
    members = [part for part, _ in asking]
    vectors = [done.matrix("sketch") for _, done in asking]
    rows = np.arange(sum(map(len, members)))
    asked = np.zeros(2**_COLUMN_BITS, bool)
    for part in vectors:
        asked[part.indices] = True
    for articles, done in others:
        part = done.matrix("sketch")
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
