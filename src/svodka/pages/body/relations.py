"""How the blocks of a page are related by its markup, whatever their scores."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Hashes, Ints, mix
from svodka.pages.parsing.blocks import TAG, climb
from svodka.pages.parsing.layout import Layout

_ANCESTORS = 3


@dataclass(frozen=True)
class Relations:
    # A row for each of the elements around a block that hold ever more blocks.
    ancestors: Ints
    # Numbers shared by blocks in like elements: in one parent, and anywhere on the page.
    siblings: Ints
    lookalikes: Ints
    # Numbers shared by blocks in the same kind of tag at the same depth.
    levels: Ints
    depths: Floats
    # For each element: a number shared by those of one label, and whether it has a class or an id.
    styles: Ints
    named: Bools


def find_relations(layout: Layout) -> Relations:
    blocks, elements = layout.blocks, layout.blocks.elements
    sizes, parents = elements.sizes, elements.parents
    ancestors = [climb(parents, sizes < 2)[blocks.holders]]
    while len(ancestors) < _ANCESTORS:
        ancestors.append(elements.wider[ancestors[-1]])
    # Ids differ from one paragraph or comment to the next in their digits, which tokens lack.
    looks = np.zeros(len(sizes), np.uint64)
    np.add.at(looks, layout.labels.owners, layout.labels.stems)
    own, parent = looks[blocks.holders], parents[blocks.holders]
    nesting = elements.inherit(np.ones(len(sizes))).astype(np.intp)
    return Relations(
        np.array(ancestors),
        siblings=_numbered(own + mix(ancestors[0])),
        lookalikes=_numbered(own + mix(looks[parent] + mix(looks[parents[parent]]))),
        levels=nesting * len(TAG) + elements.tags[blocks.holders],
        depths=elements.inherit(sizes != sizes[parents]),
        styles=_numbered(looks),
        named=np.bincount(layout.labels.owners, minlength=len(sizes)) > 1,
    )


def _numbered(keys: Hashes | Ints) -> Ints:
    """A small number for each key, the same for equal ones."""
    return np.sort(keys).searchsorted(keys)
