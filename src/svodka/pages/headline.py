"""Finding the headline: the block that looks like one and repeats what the page calls itself."""

import re
from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats
from svodka.pages.blocks import TAG
from svodka.pages.layout import Layout

_TITLE_SEPARATOR = re.compile(r"\s+(?:[|/»«•·—–-]|::|//)\s+|\s*\|\s*")
_LONGEST_HEADLINE = 40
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
    tags = blocks.elements.tags
    in_h1 = blocks.share_inside(tags == TAG["h1"])
    in_heading = blocks.share_inside((tags == TAG["h2"]) | (tags == TAG["h3"]))
    named = layout.labelled("title")
    prose = np.concatenate([[0], np.cumsum(layout.prose * words)])
    following = prose[np.minimum(np.arange(len(words)) + _REACH, len(words))] - prose[1:]
    scores = (
        2.0 * likeness**2
        + 0.9 * in_h1 * np.minimum(words / 4, 1)
        + 0.35 * in_heading
        + 0.2 * (named[blocks.leaves] | named[blocks.holders])
        + 0.4 * np.minimum(following / 120, 1)
        - 0.3 * blocks.linked
        - 0.4 * layout.inside("menu", "footer", "invisible", "popup", "share")
        - 0.2 * layout.inside("caption", "related", "comment", "side")
        - 0.5 * prose[:-1] / (prose[-1] + 1)
        - 3.0 * ((words > _LONGEST_HEADLINE) | (words == 0))
    )
    best = int(scores.argmax())
    if scores[best] < _ENOUGH:
        return Headline(_declared_headline(layout), -1, float(scores[best]), likeness)
    return Headline(blocks.texts[best], best, float(scores[best]), likeness)


def _likeness(layout: Layout) -> Floats:
    likeness = np.zeros(len(layout))
    lengths = np.diff(layout.wording.starts[len(layout) + 1 :]).tolist()
    for number, length in enumerate(lengths, 1):
        shared = np.minimum(layout.shared_with(number), length)
        # A title often adds the site's name, so what it has in excess costs less.
        np.maximum(likeness, shared / (0.6 * layout.words + 0.4 * length + 0.3), out=likeness)
    return likeness


def _declared_headline(layout: Layout) -> str:
    titles = layout.declared.titles
    return max(title_parts(titles[0]), key=len) if titles else ""


def title_parts(title: str) -> list[str]:
    """A title often joins the headline, the rubric and the site's name."""
    return _TITLE_SEPARATOR.split(title)
