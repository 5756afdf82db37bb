"""Learned weights for the words of labels and of blocks' openings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svodka.arrays import Bools, Floats, Hashes, Ints, mix, ranges
from svodka.errors import import_extra
from svodka.pages.blocks import cover_sums
from svodka.pages.layout import Layout
from svodka.pages.tokens import look_up

# A word is learned only if this many sites use it, so that no site's own markup is.
_FEWEST_SITES = 6
# A label means one thing on a small element, and another on one with most of the page's prose.
_SIZES = (0.15, 0.6)
_FREEDOM = 0.1
_PARTS = len(_SIZES) + 2


@dataclass(frozen=True)
class Cues:
    """A page's tokens, each with the range of blocks that it speaks of."""

    hashes: Hashes
    begins: Ints
    ends: Ints
    strengths: Floats
    # The size class of a label's element; the last part is for the words of blocks.
    parts: Ints


def find_cues(layout: Layout) -> Cues:
    elements, labels, openings = layout.blocks.elements, layout.labels, layout.openings
    # Once an element: utility classes repeat their words.
    _, kept = np.unique(labels.hashes + labels.owners.astype(np.uint64), return_index=True)
    owners = labels.owners[kept]
    sizes = np.searchsorted(_SIZES, layout.element_prose)[owners]
    parts = np.concatenate([sizes, np.full(len(openings.owners), _PARTS - 1)])
    return Cues(
        np.concatenate([labels.hashes[kept], openings.hashes]) + mix(parts),
        np.concatenate([elements.begins[owners], openings.owners]),
        np.concatenate([elements.ends[owners], openings.owners + 1]),
        np.concatenate([np.bincount(o)[o] ** -0.5 for o in (owners, openings.owners)]),
        parts,
    )


@dataclass(frozen=True)
class Lexicon:
    keys: Hashes
    weights: Floats

    def scores(self, cues: Cues, blocks: int) -> Floats:
        """A row for each part of the cues, a column a block."""
        found, keys = look_up(self.keys, cues.hashes)
        values = self.weights[keys] * cues.strengths[found]
        return cover_sums(
            cues.begins[found], cues.ends[found], values, cues.parts[found], (blocks, _PARTS)
        ).T


def shared_keys(pages: Sequence[Cues], sites: Sequence[str]) -> Hashes:
    by_site = defaultdict(list)
    for cues, site in zip(pages, sites, strict=True):
        by_site[site].append(cues.hashes)
    used = np.concatenate([np.unique(np.concatenate(hashes)) for hashes in by_site.values()])
    keys, counts = np.unique(used, return_counts=True)
    return keys[counts >= _FEWEST_SITES]


def cue_table(keys: Hashes, cues: Cues, blocks: Ints) -> Any:
    """A sparse row for each of the sorted `blocks`, a column a key."""
    from scipy.sparse import csr_array

    found, columns = look_up(keys, cues.hashes)
    begins, ends = blocks.searchsorted(cues.begins[found]), blocks.searchsorted(cues.ends[found])
    counts = ends - begins
    places = ranges(begins, ends).astype(np.int32), columns.repeat(counts).astype(np.int32)
    values = cues.strengths[found].repeat(counts)
    return csr_array((values, places), (len(blocks), len(keys)), np.float32)


def fit_weights(table: Any, known: Floats, labels: Bools, weights: Floats) -> Floats:
    """The weight of each column of a `cue_table`, given what the `known` features already tell."""
    linear = import_extra("sklearn.linear_model", "train", "Training")
    from scipy.sparse import hstack

    fit = linear.LogisticRegression(C=_FREEDOM, solver="liblinear", tol=1e-2, random_state=0)
    fit.fit(hstack([table, known], format="csr"), labels, sample_weight=weights)
    return fit.coef_[0, : table.shape[1]].astype(np.float32)
