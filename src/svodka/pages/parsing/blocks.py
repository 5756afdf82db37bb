"""A page as text blocks, and the tree of elements above them as flat arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import repeat
from operator import add

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from svodka.arrays import Bools, Floats, Ints
from svodka.pages.parsing.tree import CELL, GAPS, PARAGRAPH, STRIDE, Outline, walk

# The parser lets no NUL into a text, so it can mark where blocks begin.
_JOINTS = ("", " ", "\0", "\0", "\0")
# Soft hyphens and zero-width characters, which a reader never sees.
_UNSEEN = ("\xad", "\u200b", "\u2060", "\ufeff")
_SHEET_PROPERTIES = 10

TAG_GROUPS = {
    "other": "",
    "link": "a",
    "bold": "b strong",
    "italic": "i em",
    "small": "small cite sup",
    "time": "time",
    "p": "p",
    "h1": "h1",
    "h2": "h2",
    "h3": "h3 h4 h5 h6",
    "item": "li dd dt",
    "cell": "td th",
    "quote": "blockquote",
    "code": "pre",
    "figure": "figure figcaption caption",
    "control": "button form label dialog",
    "article": "article",
    "main": "main",
    "aside": "aside",
    "nav": "nav menu",
    "header": "header hgroup",
    "footer": "footer address",
    "list": "ul ol dl",
    "table": "table",
}
TAG = {name: code for code, name in enumerate(TAG_GROUPS)}
_TAG_CODES = {tag: TAG[name] for name, tags in TAG_GROUPS.items() for tag in tags.split()}


@dataclass(frozen=True)
class Elements:
    """The elements that hold text; a parent stands before its children, and the root is its own."""

    tags: Ints
    parents: Ints
    labels: list[str]
    # The blocks that lie wholly inside: none for a link in the middle of a sentence.
    begins: Ints
    ends: Ints
    first_pieces: Ints
    end_pieces: Ints

    @cached_property
    def sizes(self) -> Ints:
        """How many blocks each element holds."""
        return self.ends - self.begins

    @cached_property
    def wider(self) -> Ints:
        """For each element, the nearest one around it that holds more blocks."""
        return self.parents[climb(self.parents, self.sizes == self.sizes[self.parents])]

    def inherit(self, values: Floats | Bools) -> Floats:
        """For each block, the sum of the values of the elements around it."""
        size = self.ends[0] + 1
        steps = np.bincount(self.begins, values, size) - np.bincount(self.ends, values, size)
        return steps[:-1].cumsum(dtype=float)

    def sums(self, values: Floats | Ints | Bools) -> Floats:
        """For each element, the sum of its blocks' values."""
        totals = np.zeros(len(values) + 1)
        totals[1:] = values
        np.add.accumulate(totals, out=totals)
        return totals[self.ends] - totals[self.begins]

    def common_with(self, block: int) -> Ints:
        """For each block, the smallest element that holds both it and `block`."""
        places = np.arange(self.ends[0])
        around = ((self.begins <= block) & (block < self.ends)).nonzero()[0]
        holding = np.minimum(
            self.begins[around].searchsorted(places, "right"),
            (-self.ends[around]).searchsorted(-places, "left"),
        )
        return around[holding - 1]


@dataclass(frozen=True)
class Blocks:
    """Runs of text between block-level tags and line breaks."""

    texts: list[str]
    # The gap before each block: CELL, LINE or PARAGRAPH.
    gaps: Ints
    # The innermost element around the whole block, and the innermost block-level one.
    leaves: Ints
    holders: Ints
    piece_starts: Ints
    # The element that holds each piece.
    containers: Ints
    elements: Elements
    outline: Outline

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.texts), np.int64, len(self))

    @cached_property
    def tag_shares(self) -> Floats:
        """A row for each of TAG: the share of each block's text that is inside such a tag."""
        bits, parents = 1 << self.elements.tags, self.elements.parents
        while parents.any():
            bits, parents = bits | bits[parents], parents[parents]
        lengths = np.fromiter(map(len, map(str.strip, self.outline.pieces)), float) + 0.01
        inside = (bits[self.containers] >> np.arange(len(TAG))[:, None]) & 1
        firsts = self.piece_starts[:-1]
        return np.add.reduceat(inside * lengths, firsts, axis=1) / np.add.reduceat(lengths, firsts)

    @cached_property
    def linked(self) -> Floats:
        return self.tag_shares[TAG["link"]]

    def inherited(self, elements: Ints, values: Floats, columns: Ints, width: int) -> Floats:
        """A row a block: each element adds its value, in its column, to the blocks inside it."""
        size = (len(self) + 1) * width
        opened = np.bincount(self.elements.begins[elements] * width + columns, values, size)
        closed = np.bincount(self.elements.ends[elements] * width + columns, values, size)
        return (opened - closed).reshape(-1, width).cumsum(axis=0, dtype=float)[:-1]

    def block_of(self, pieces: Ints) -> Ints:
        return self.piece_starts[:-1].searchsorted(pieces, "right") - 1

    def pieces_in(self, block: int) -> list[str]:
        return self.outline.pieces[self.piece_starts[block] : self.piece_starts[block + 1]]

    def pieces_of(self, element: int) -> list[str]:
        first, end = self.elements.first_pieces[element], self.elements.end_pieces[element]
        return self.outline.pieces[first:end]

    def in_tags(self, *groups: str) -> Bools:
        """The blocks that are mostly inside a tag of these groups."""
        return reduce(add, [self.tag_shares[TAG[group]] for group in groups]) > 0.5

    @cached_property
    def headings(self) -> Bools:
        return self.in_tags("h1", "h2", "h3")


def tidy(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    for character in _UNSEEN:
        text = text.replace(character, "")
    return " ".join(text.split())


def split_blocks(tree: LexborHTMLParser) -> Blocks:
    """Split a parsed page into blocks. A page that shows no text has one empty block."""
    outline = walk(tree.body) if tree.body else Outline()
    if (
        "div mainEntityOfPage" in outline.elements[1::STRIDE]
        and _drop_data_sheet(tree)
        and tree.body
    ):
        outline = walk(tree.body)
    if not outline.pieces:
        outline = Outline([""], [PARAGRAPH], [0], ["body", "body", 0, 0, 1], links=outline.links)
    gaps = _small_numbers([*outline.gaps, PARAGRAPH])
    piece_starts = (gaps >= CELL).nonzero()[0]
    firsts = piece_starts[:-1]
    joined = "".join(map(add, map(_JOINTS.__getitem__, outline.gaps), outline.pieces))
    texts = list(map(tidy, map(str.strip, joined.split("\0")[1:])))

    names, labels, *numbers = (outline.elements[field::STRIDE] for field in range(STRIDE))
    parents, first_pieces, end_pieces = (np.fromiter(row, np.intp, len(row)) for row in numbers)
    begins: Ints = piece_starts.searchsorted(first_pieces)
    elements = Elements(
        tags=_small_numbers(map(_TAG_CODES.get, names, repeat(0))),
        parents=parents // STRIDE,
        labels=labels,
        begins=begins,
        ends=np.maximum(begins, piece_starts.searchsorted(end_pieces, "right") - 1),
        first_pieces=first_pieces,
        end_pieces=end_pieces,
    )
    containers = np.array(outline.containers) // STRIDE
    leaves = climb(elements.parents, elements.ends == elements.begins)[containers[firsts]]
    holders = climb(elements.parents, _small_numbers(map(GAPS.__contains__, names)) == 0)[leaves]
    return Blocks(texts, gaps[firsts], leaves, holders, piece_starts, containers, elements, outline)


def _small_numbers(numbers: Iterable[int]) -> Ints:
    # Through bytes, which is several times quicker than numpy's own reading of a list.
    return np.frombuffer(bytes(numbers), np.uint8).astype(np.intp)


def _drop_data_sheet(tree: LexborHTMLParser) -> bool:
    """Remove microdata that a site spells out as hidden text, body included; True if found."""
    marker = tree.css_first('div[itemprop="mainEntityOfPage"]')
    if not marker or not (sheet := marker.parent) or sheet.tag != "div":
        return False
    marked = ["itemprop" in child.attributes for child in sheet.iter() if child.is_element_node]
    if sum(marked) < max(_SHEET_PROPERTIES, 0.9 * len(marked)):
        return False
    sheet.decompose()
    return True


def climb(parents: Ints, passed: Bools) -> Ints:
    """For each element: itself or, if it is `passed`, its nearest ancestor that is not."""
    stops = np.where(passed, parents, np.arange(len(parents)))
    while (further := stops[stops]).tobytes() != stops.tobytes():
        stops = further
    return stops
