"""Finding the headline: the block that looks like one and repeats what the page calls itself."""

import re
from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats
from svodka.pages.parsing.blocks import TAG, tidy
from svodka.pages.parsing.layout import Layout

_TITLE_SEPARATOR = re.compile(r"\s+(?:[|/»«•·—–-]|::|//)\s+|\s*\|\s*")
_LONGEST_HEADLINE = 40
# What each sign adds to a block's score. A headline scores at least _ENOUGH.
_WEIGHTS = {
    **{"repeats_title": 2.0, "h1": 0.9, "lower_heading": 0.35, "bold": 0.2, "labelled_title": 0.2},
    **{"prose_below": 0.4, "prose_above": -0.5, "whole_title": -0.5, "link": -0.3},
    **{"in_controls": -0.4, "in_side_matter": -0.2, "wrong_length": -3.0},
}
_ENOUGH = 1.0
# A body begins within so many blocks of its headline.
_REACH = 25


@dataclass(frozen=True)
class Headline:
    text: str
    # The headline's block; -1 if the text comes from the page's head.
    block: int
    score: float
    # How well each block repeats a declared title, from 0 to 1.
    likeness: Floats


def find_headline(layout: Layout) -> Headline:
    blocks, words = layout.blocks, layout.words
    likeness = _likeness(layout)
    named = layout.labelled("title")
    prose = np.concatenate([[0], np.cumsum(layout.prose * words)])
    following = prose[np.minimum(np.arange(len(words)) + _REACH, len(words))] - prose[1:]
    # A copy of a title with the site's name in it is a leftover or a logo, not the headline.
    whole_title = layout.declared.title if len(title_parts(layout.declared.title)) > 1 else None
    signs = {
        "repeats_title": likeness**2,
        "h1": blocks.tag_shares[TAG["h1"]] * np.minimum(words / 4, 1),
        "lower_heading": blocks.in_tags("h2", "h3"),
        "bold": blocks.in_tags("bold"),
        "labelled_title": named[blocks.leaves] | named[blocks.holders],
        "prose_below": np.minimum(following / 120, 1),
        "whole_title": np.array([text == whole_title for text in blocks.texts]),
        "link": blocks.linked,
        "in_controls": layout.inside("menu", "footer", "invisible", "popup", "share"),
        "in_side_matter": layout.inside("caption", "related", "comment", "side"),
        "prose_above": prose[:-1] / (prose[-1] + 1),
        "wrong_length": (words > _LONGEST_HEADLINE) | (words == 0),
    }
    scores = np.array([_WEIGHTS[name] for name in signs]) @ np.array([*signs.values()], float)
    best = int(scores.argmax())
    if scores[best] < _ENOUGH:
        titles = layout.declared.titles
        return Headline(_main_part(titles[0]) if titles else "", -1, float(scores[best]), likeness)
    return Headline(_trimmed(layout, best), best, float(scores[best]), likeness)


def _trimmed(layout: Layout, block: int) -> str:
    """The block without the date, rubric or site's name that may share it with the headline."""
    blocks = layout.blocks
    text, titles = blocks.texts[block], layout.declared.titles
    if text == layout.declared.title and not blocks.headings[block]:
        return _main_part(text)
    longest = max(map(tidy, blocks.pieces_in(block)), key=len)
    is_whole = any(text in title for title in titles)
    return longest if not is_whole and longest in map(_main_part, titles) else text


def _likeness(layout: Layout) -> Floats:
    starts = layout.tokens.starts[len(layout) + 1 :, None]
    lengths = starts[1:] - starts[:-1]
    # A title often adds the site's name, so what it has in excess costs less.
    sizes = 0.6 * layout.words + 0.4 * lengths + 0.3
    return (np.minimum(layout.shared[1:], lengths) / sizes).max(axis=0, initial=0)


def _main_part(title: str) -> str:
    return max(title_parts(title), key=len)


def title_parts(title: str) -> list[str]:
    """The parts of a title, which often joins the headline, the rubric and the site's name."""
    return _TITLE_SEPARATOR.split(title)
