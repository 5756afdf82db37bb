"""The features of a block itself: its words, tags and place."""

from typing import Any

import numpy as np

from svodka.arrays import Floats
from svodka.pages.body.headline import Headline
from svodka.pages.parsing.blocks import TAG
from svodka.pages.parsing.layout import Layout
from svodka.pages.parsing.tree import CELL, LINE
from svodka.text.flags import Char

_OWN_TAGS = np.array([TAG[name] for name in ("p", "h1", "h2", "h3", "item", "cell", "other")])
_OPENINGS = np.array([[Char.QUOTE], [Char.LOWER], [Char.DIGIT], [Char.SIGN]])
_ENDINGS = np.array([[Char.DOT], [Char.EXCLAMATION], [Char.QUOTE], [Char.COLON], [Char.WORD]])


def own_features(layout: Layout, headline: Headline) -> Floats:
    """The features of each block itself, a row for each. None reveals age or language."""
    blocks, elements = layout.blocks, layout.blocks.elements
    next_gaps = np.concatenate([blocks.gaps[1:], [0]])
    images = np.array(blocks.outline.images, int).searchsorted(blocks.piece_starts, "right")
    near = layout.label_hints[blocks.leaves] | layout.label_hints[blocks.holders]
    places = dict(zip(blocks.texts[::-1], range(len(blocks) - 1, -1, -1), strict=True))
    first_copies = np.fromiter(map(places.__getitem__, blocks.texts), np.intp)
    columns = [
        *_word_features(layout),
        blocks.linked > 0.9,
        blocks.linked > 0,
        blocks.gaps == LINE,
        blocks.gaps == CELL,
        next_gaps == LINE,
        blocks.leaves != blocks.holders,
        images[:-1] > np.concatenate([[0], images[:-2]]),
        images[1:] > images[:-1],
        np.bincount(first_copies)[first_copies] > 1,
        first_copies < np.arange(len(blocks)),
        headline.likeness,
        layout.shared[0] / (layout.words + 2),
        *_from_headline(layout, headline),
    ]
    tables = [
        np.array(columns, np.float32),
        elements.tags[blocks.holders] == _OWN_TAGS[:, None],
        blocks.tag_shares[1:],
        near.T,
        np.minimum(layout.inherited_hints.T, 1.5),
        layout.word_hints.T / np.sqrt(1 + layout.words / 10),
    ]
    return np.concatenate(tables, dtype=np.float32)


def _word_features(layout: Layout) -> list[Any]:
    opening, ending, trails_off = layout.edges
    return [
        np.log1p(layout.words),
        np.minimum(layout.words, 30),
        np.minimum(layout.words, 6),
        np.minimum(layout.blocks.lengths / (layout.words + 1), 12),
        *layout.traits.values(),
        *((opening & _OPENINGS) != 0),
        *((ending & _ENDINGS) != 0),
        trails_off,
    ]


def _from_headline(layout: Layout, headline: Headline) -> list[Floats]:
    elements, places = layout.blocks.elements, np.arange(len(layout))
    known = float(headline.block >= 0)
    anchor = max(headline.block, 0)
    prose = np.cumsum(layout.prose * layout.words)
    between = np.abs(prose - layout.prose * layout.words - prose[anchor])
    common = elements.common_with(anchor)
    h1 = np.cumsum(elements.tags[layout.blocks.holders] == TAG["h1"])
    return [
        np.full(len(layout), known),
        known * (places < anchor),
        known * (places == anchor),
        known * (places == anchor + 1),
        known * np.log1p(np.abs(places - anchor)),
        known * np.log1p(between),
        known * between / (prose[-1] + 1),
        known * layout.element_prose[common],
        known * elements.sizes[common] / len(layout),
        known * (h1 > h1[anchor]),
        places / len(layout),
    ]
