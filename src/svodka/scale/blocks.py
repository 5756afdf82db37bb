"""Cutting articles into blocks by content, so that similar ones share a block."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from svodka.arrays import Ints, batches, owners
from svodka.similarity.neighbours import strongest

# A block also takes articles of earlier blocks, through which stories are joined across the cuts.
_GUEST_SHARE = 0.1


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
    seen, blocks = np.zeros(len(articles), bool), []
    for own in even_pieces(_kin_together(links), weights, limit):
        outward = links[own]
        outward = outward.indices[np.argsort(-outward.data, kind="stable")]
        outward = outward[seen[outward]]
        guests = outward[np.sort(np.unique(outward, return_index=True)[1])]
        guests = guests[np.cumsum(weights[guests]) <= _GUEST_SHARE * limit]
        blocks.append(articles[np.union1d(own, guests)])
        seen[own] = True
    return blocks


def _kin_together(links: csr_array) -> Ints:
    """An order in which linked articles are near: each group joins its closest, round by round."""
    groups = np.arange(links.shape[0])
    levels = [groups]
    # Cubed, so that one close pair outweighs many faint ones.
    ties = links.power(3)
    while ties.nnz:
        sizes = np.sqrt(np.bincount(groups))
        closeness = csr_array(
            (ties.data / sizes[ties.indices], ties.indices, ties.indptr), ties.shape
        )
        count, merged = connected_components(strongest(closeness, 1), directed=False)
        left, right = merged[owners(ties.indptr)], merged[ties.indices]
        apart = left != right
        ties = coo_array((ties.data[apart], (left[apart], right[apart])), (count, count)).tocsr()
        groups = merged[groups]
        levels.append(groups)
    return np.lexsort(levels)
