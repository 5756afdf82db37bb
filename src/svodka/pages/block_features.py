"""What the body model sees of a block itself: its words, its tags and its place."""

import numpy as np

from svodka.arrays import Bools, Floats, code_points
from svodka.pages.blocks import TAG
from svodka.pages.headline import Headline
from svodka.pages.layout import Layout
from svodka.pages.walk import CELL, LINE
from svodka.text.characters import Codes
from svodka.text.flags import Char
from svodka.text.words import MARGIN

_OWN_TAGS = np.array([TAG[name] for name in ("p", "h1", "h2", "h3", "item", "cell", "other")])
_ENCLOSING_TAGS = "item cell quote code figure control article main aside nav header footer"
_ENCLOSING = np.array([TAG[name] for name in _ENCLOSING_TAGS.split()])
_STYLES = ("bold", "italic", "small", "time")


def own_features(layout: Layout, headline: Headline) -> Floats:
    """A row a feature. None tells the page's age or language: no scripts, dates or stop words."""
    blocks, elements = layout.blocks, layout.blocks.elements
    next_gaps = np.append(blocks.gaps[1:], 0)
    images = np.array(blocks.notes.images, int).searchsorted(blocks.piece_starts, "right")
    everything = np.arange(len(elements.tags))
    enclosing = blocks.inherited(everything, np.ones(len(everything)), elements.tags, len(TAG))
    near = layout.label_hints[blocks.leaves] | layout.label_hints[blocks.holders]
    texts = np.array([hash(text) for text in blocks.texts])
    _, firsts, numbers, counts = np.unique(
        texts, return_index=True, return_inverse=True, return_counts=True
    )
    columns = [
        *_wording(layout),
        blocks.linked,
        blocks.linked > 0.9,
        blocks.linked > 0,
        *(blocks.share_inside(elements.tags == TAG[style]) for style in _STYLES),
        blocks.gaps == LINE,
        blocks.gaps == CELL,
        next_gaps == LINE,
        blocks.leaves != blocks.holders,
        np.diff(images[:-1], prepend=0) > 0,
        np.diff(images) > 0,
        counts[numbers] > 1,
        firsts[numbers] < np.arange(len(blocks)),
        headline.likeness,
        layout.shared_with(0) / (layout.words + 2),
        *_from_headline(layout, headline),
    ]
    tables = [
        np.array(columns, np.float32),
        elements.tags[blocks.holders] == _OWN_TAGS[:, None],
        enclosing.T[_ENCLOSING] > 0,
        near.T,
        np.minimum(layout.inherited_hints.T, 1.5),
        layout.word_hints.T / np.sqrt(1 + layout.words / 10),
    ]
    return np.concatenate(tables, dtype=np.float32)


def _wording(layout: Layout) -> list[Floats]:
    wording, words = layout.wording, layout.wording.words
    last = wording.text_ends[: len(layout)] - 1
    ending, codes = wording.characters.classes[last], wording.characters.codes
    opening = wording.characters.classes[np.append(MARGIN, last[:-1] + 2)]
    return [
        np.log1p(layout.words),
        np.minimum(layout.words, 30),
        np.minimum(layout.words, 6),
        np.minimum(layout.blocks.lengths / (layout.words + 1), 12),
        layout.share_of_words(words.capitalised),
        layout.share_of_words((words.inside & Char.DIGIT) != 0),
        layout.share_of_words((words.inside & Char.WORD) == Char.UPPER),
        layout.share_of_words(codes[words.ends] == ord(",")),
        layout.share_of_words(codes[words.ends] == ord(".")),
        layout.share_of_words(codes[words.ends] == ord(":")),
        layout.share_of_words(is_any(codes[words.begins - 2], "|/©·•")),
        layout.share_of_words(is_any(codes[words.begins - 1], "/@#")),
        (ending & Char.DOT) != 0,
        (ending & Char.EXCLAMATION) != 0,
        (ending & Char.QUOTE) != 0,
        (ending & Char.COLON) != 0,
        (ending & Char.WORD) != 0,
        (codes[last] == ord("…")) | (codes[last - 1] == ord(".")) & (codes[last] == ord(".")),
        (opening & Char.QUOTE) != 0,
        (opening & Char.LOWER) != 0,
        (opening & Char.DIGIT) != 0,
        (opening & Char.SIGN) != 0,
    ]


def is_any(codes: Codes, signs: str) -> Bools:
    return (codes == code_points(signs)[:, None]).any(axis=0)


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
        known * (elements.ends - elements.begins)[common] / len(layout),
        known * (h1 > h1[anchor]),
        places / len(layout),
    ]
