"""Cutting articles into blocks by content, so that similar ones share a block."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from svodka.arrays import Ints, batches, mix, owners
from svodka.similarity.neighbours import keep_entries, strongest
from svodka.similarity.vectors import count_matrix, with_values

# Groups less close than this are dealt to blocks at random: in a block of one theme, the theme's
# words would look common and weigh too little.
_LEAST_CLOSENESS = 0.17
# A block also takes in similar articles of earlier blocks, through which stories are joined.
_GUEST_SIMILARITY, _GUEST_SHARE = 0.2, 0.25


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
    families = levels[0]
    seen, blocks = np.zeros(len(articles), bool), []
    for own in even_pieces(np.lexsort([*levels, mix(levels[-1])]), weights, limit):
        # A guest comes with its family: alone, it would cling to whatever is nearest here.
        outward, pull = links[own], np.zeros(len(articles))
        np.maximum.at(pull, families[outward.indices], outward.data)
        guests = np.flatnonzero(seen & (pull[families] > _GUEST_SIMILARITY))
        guests = guests[np.lexsort([families[guests], -pull[families[guests]]])]
        guests = guests[np.cumsum(weights[guests]) <= _GUEST_SHARE * limit]
        blocks.append(articles[np.union1d(own, guests)])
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
