"""What the other blocks of a page say about each block: its neighbours, siblings and container."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats, Ints, mix
from svodka.pages.hints import hints
from svodka.pages.parsing.blocks import climb
from svodka.pages.parsing.layout import Layout
from svodka.text.flags import Char

_ANCESTORS = 3
_WINDOW = 6
# What a block of signs alone weighs, so that nothing divides by zero.
_NO_WORDS = 0.1
_END_MARKERS = ("comments", "related", "share", "byline")


@dataclass(frozen=True)
class Kin:
    """How a page's blocks are related, whatever their scores."""

    # For each block, the elements around it that hold ever more blocks.
    ancestors: list[Ints]
    # Numbers shared by blocks in like elements: in one parent, and anywhere on the page.
    siblings: Ints
    lookalikes: Ints
    depths: Floats


def find_kin(layout: Layout) -> Kin:
    blocks, elements = layout.blocks, layout.blocks.elements
    sizes, parents = elements.ends - elements.begins, elements.parents
    wider = parents[climb(parents, sizes == sizes[parents])]
    ancestors = [climb(parents, sizes < 2)[blocks.holders]]
    while len(ancestors) < _ANCESTORS:
        ancestors.append(wider[ancestors[-1]])
    # Ids differ from one paragraph or comment to the next in their digits, which tokens lack.
    looks = np.zeros(len(sizes), np.uint64)
    np.add.at(looks, layout.labels.owners, layout.labels.stems)
    own = looks[blocks.holders]
    parent = parents[blocks.holders]
    keys = [own + mix(ancestors[0]), own + mix(looks[parent] + mix(looks[parents[parent]]))]
    everything = np.arange(len(sizes))
    depths = blocks.inherited(everything, sizes != sizes[parents], everything * 0, 1)[:, 0]
    siblings, lookalikes = (np.unique(key, return_inverse=True)[1] for key in keys)
    return Kin(ancestors, siblings, lookalikes, depths)


def surroundings(layout: Layout, kin: Kin, scores: Floats) -> Floats:
    """A row a feature: what the `scores` of the other blocks say about each block."""
    mass = scores * (layout.words + _NO_WORDS)
    total = mass.sum() + 1
    before = mass.cumsum() - mass
    columns = [
        scores,
        before / total,
        np.log1p(before),
        np.log(total - before - mass),
        np.full(len(layout), np.log(total)),
        layout.echoes(scores),
        *_relatives(layout, kin, mass),
        *_from_opening(layout, scores, mass),
        *_neighbours(layout, kin, scores),
    ]
    return np.array(columns, np.float32)


def _relatives(layout: Layout, kin: Kin, mass: Floats) -> list[Floats]:
    """`mass` is the expected number of body words in each block."""
    elements, words, total = layout.blocks.elements, layout.words + _NO_WORDS, mass.sum() + 1
    element_mass, element_words = elements.sums(mass), elements.sums(words) + _NO_WORDS
    element_links = elements.sums(layout.blocks.linked * words)
    columns = _in_container(layout, kin, mass, element_mass / (element_words + total))
    for ancestor in kin.ancestors:
        columns += [
            element_mass[ancestor] / total,
            element_mass[ancestor] / element_words[ancestor],
            element_links[ancestor] / element_words[ancestor],
            np.log(elements.ends[ancestor] - elements.begins[ancestor]),
        ]
    for group in (kin.siblings, kin.lookalikes):
        group_mass = np.bincount(group, mass)
        columns += [
            group_mass[group] / total,
            group_mass[group] / group_mass.max(initial=1),
            (group_mass / np.bincount(group, words))[group],
            np.log(np.bincount(group))[group],
        ]
    return columns


def _neighbours(layout: Layout, kin: Kin, scores: Floats) -> list[Floats]:
    blocks, count = layout.blocks, len(layout)
    padded = np.zeros((4, count + 2 * _WINDOW))
    padded[:, _WINDOW:-_WINDOW] = scores, np.log1p(layout.words), blocks.linked, blocks.headings
    running = padded[0].cumsum()
    # A list that a sentence of the body introduces with a colon belongs to the body.
    introduces = np.concatenate([[0], scores * ((layout.edges.last & Char.COLON) != 0)])
    return [
        *(row for shift in (-2, -1, 1, 2) for row in padded[:, _WINDOW + shift :][:, :count]),
        running[_WINDOW - 1 : -_WINDOW - 1] - np.concatenate([[0], running[: count - 1]]),
        running[2 * _WINDOW :] - running[_WINDOW:-_WINDOW],
        introduces[:-1],
        introduces[blocks.elements.begins[kin.ancestors[0]]],
    ]


def _in_container(layout: Layout, kin: Kin, mass: Floats, fitness: Floats) -> list[Floats]:
    """Where each block stands to the element whose text would be the best extract."""
    elements, places = layout.blocks.elements, np.arange(len(layout))
    best = int(fitness.argmax())
    begin, end = elements.begins[best], elements.ends[best]
    inside = (places >= begin) & (places < end)
    usual_depth = kin.depths[begin:end] @ mass[begin:end] / (mass[begin:end].sum() + 1e-9)
    return [
        inside,
        np.log1p(np.maximum(begin - places, 0)),
        np.log1p(np.maximum(places - end + 1, 0)),
        np.full(len(layout), fitness[best]),
        inside * np.clip(kin.depths - usual_depth, -3, 3),
    ]


def _from_opening(layout: Layout, scores: Floats, mass: Floats) -> list[Floats]:
    """What lies between the body's opening and each block; comments come after much else."""
    first = int(mass.cumsum().searchsorted(min(70, mass.sum() / 3)))
    later = np.arange(len(layout)) > first
    short = later & (layout.words < 8)
    common = layout.blocks.elements.common_with(first)
    sizes = layout.blocks.elements.ends - layout.blocks.elements.begins
    markers = layout.word_hints[:, [hints("words").column[name] for name in _END_MARKERS]]
    rest = np.cumsum(later * (1 - scores))
    # The longest run of other blocks so far.
    longest = np.maximum.accumulate(rest - np.maximum.accumulate(rest * (scores > 0.5)))
    return [
        np.log1p(rest),
        np.log1p(longest),
        np.log(sizes[common] / sizes[common[min(first + 1, len(layout) - 1)]]),
        *np.log1p(np.cumsum(markers.T & short, axis=1)),
    ]
