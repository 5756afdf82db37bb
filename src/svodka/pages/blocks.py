"""A page as text blocks, and the tree of elements above them as flat arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from svodka.arrays import Bools, Floats, Ints, starts_of
from svodka.pages.walk import CELL, GAPS, PARAGRAPH, Notes, walk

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
}
TAG = {name: code for code, name in enumerate(TAG_GROUPS)}
_TAG_CODES = {tag: TAG[name] for name, tags in TAG_GROUPS.items() for tag in tags.split()}


@dataclass(frozen=True)
class Elements:
    """The elements that hold text; a parent stands before its children, and the root is its own."""

    tags: Ints
    parents: Ints
    # The tag's name, then the class, id and like attributes.
    labels: list[str]
    # The blocks that lie wholly inside: none for a link in the middle of a sentence.
    begins: Ints
    ends: Ints
    first_pieces: Ints
    end_pieces: Ints

    def sums(self, values: Floats | Ints | Bools) -> Floats:
        """For each element, the sum of its blocks' values."""
        totals = np.zeros(len(values) + 1)
        np.cumsum(values, out=totals[1:])
        return totals[self.ends] - totals[self.begins]

    def common_with(self, block: int) -> Ints:
        """For each block, the smallest element that holds both it and `block`."""
        places = np.arange(self.ends[0])
        around = np.flatnonzero((self.begins <= block) & (block < self.ends))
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
    elements: Elements
    notes: Notes

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.texts), np.int64, len(self))

    @cached_property
    def linked(self) -> Floats:
        return self.share_inside(self.elements.tags == TAG["link"])

    @cached_property
    def _piece_lengths(self) -> Ints:
        return np.array([len(piece.strip()) or 1 for piece in self.notes.pieces])

    def share_inside(self, chosen: Bools) -> Floats:
        """The share of each block's text that is inside any of the chosen elements."""
        lengths, firsts = self._piece_lengths, self.piece_starts[:-1]
        opened = np.bincount(self.elements.first_pieces[chosen], minlength=len(lengths) + 1)
        closed = np.bincount(self.elements.end_pieces[chosen], minlength=len(lengths) + 1)
        inside = (opened - closed).cumsum()[:-1] > 0
        return np.add.reduceat(lengths * inside, firsts) / np.add.reduceat(lengths, firsts)

    def inherited(self, elements: Ints, values: Floats, columns: Ints, width: int) -> Floats:
        """A row a block: each element adds its value, in its column, to the blocks inside it."""
        begins, ends = self.elements.begins[elements], self.elements.ends[elements]
        return cover_sums(begins, ends, values, columns, (len(self), width))

    def block_of(self, pieces: Ints) -> Ints:
        return self.piece_starts[:-1].searchsorted(pieces, "right") - 1

    def pieces_of(self, element: int) -> list[str]:
        first, end = self.elements.first_pieces[element], self.elements.end_pieces[element]
        return self.notes.pieces[first:end]

    def in_tags(self, *groups: str) -> Bools:
        """The blocks that are mostly inside a tag of these groups."""
        chosen = np.zeros(len(TAG), bool)
        chosen[[TAG[group] for group in groups]] = True
        return self.share_inside(chosen[self.elements.tags]) > 0.5

    @cached_property
    def headings(self) -> Bools:
        return self.in_tags("h1", "h2", "h3")


def cover_sums(
    begins: Ints, ends: Ints, values: Floats, columns: Ints, shape: tuple[int, int]
) -> Floats:
    """A table in which each value is added to its column, in the rows from `begin` to `end`."""
    rows, width = shape
    opened = np.bincount(begins * width + columns, values, (rows + 1) * width)
    closed = np.bincount(ends * width + columns, values, (rows + 1) * width)
    return (opened - closed).reshape(-1, width).cumsum(axis=0, dtype=float)[:-1]


def tidy(text: str) -> str:
    for character in _UNSEEN:
        text = text.replace(character, "")
    return " ".join(text.split())


def split_blocks(tree: LexborHTMLParser) -> Blocks:
    """A page that shows no text has one empty block."""
    _drop_data_sheets(tree)
    notes = walk(tree.body) if tree.body else Notes()
    if not notes.pieces:
        notes = Notes([""], [PARAGRAPH], [0], [("body", 0, 0, 1, "")], links=notes.links)
    gaps = np.array(notes.gaps)
    firsts = np.flatnonzero(gaps >= CELL)
    piece_starts = starts_of(np.diff(firsts, append=len(gaps)))
    joined = "".join(
        [_JOINTS[gap] + piece for gap, piece in zip(notes.gaps, notes.pieces, strict=True)]
    )
    texts = [text.strip() for text in tidy(joined).split("\0")[1:]]

    names, parents, first_pieces, end_pieces, labels = zip(*notes.elements, strict=True)
    begins = piece_starts.searchsorted(first_pieces)
    elements = Elements(
        tags=np.array([_TAG_CODES.get(name, 0) for name in names]),
        parents=np.array(parents),
        labels=list(map(str.__add__, names, labels)),
        begins=begins,
        ends=np.maximum(begins, piece_starts.searchsorted(end_pieces, "right") - 1),
        first_pieces=np.array(first_pieces),
        end_pieces=np.array(end_pieces),
    )
    homes = np.array(notes.homes)[firsts]
    leaves = climb(elements.parents, elements.ends == elements.begins)[homes]
    inline = np.array([name not in GAPS for name in names])
    holders = climb(elements.parents, inline)[leaves]
    return Blocks(texts, gaps[firsts], leaves, holders, piece_starts, elements, notes)


def _drop_data_sheets(tree: LexborHTMLParser) -> None:
    """Some sites spell out their microdata as text, whole body included, and hide it by a style."""
    marker = tree.css_first('div[itemprop="mainEntityOfPage"]')
    if marker and (sheet := marker.parent):
        marked = ["itemprop" in child.attributes for child in sheet.iter() if child.is_element_node]
        if sum(marked) >= max(_SHEET_PROPERTIES, 0.9 * len(marked)) and sheet.tag == "div":
            sheet.decompose()


def climb(parents: Ints, passed: Bools) -> Ints:
    """For each element: itself or, if it is `passed`, its nearest ancestor that is not."""
    stops = np.where(passed, parents, np.arange(len(parents)))
    while not np.array_equal(further := stops[stops], stops):
        stops = further
    return stops
