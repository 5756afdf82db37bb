"""The one walk over a page's tree. It only takes notes: this loop runs for every node."""

import re
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborNode

# What stands between two pieces of text. From CELL on, a new block begins.
JOINED, SPACE, CELL, LINE, PARAGRAPH = range(5)

_BLOCK_TAGS = """
    address article aside blockquote button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol
    p pre section summary table tbody tfoot thead ul
"""
_UNREAD_TAGS = """
    -comment audio canvas datalist embed iframe map noembed noframes noscript object rp rt script
    select style svg template textarea title video
"""
GAPS = dict.fromkeys(_BLOCK_TAGS.split(), PARAGRAPH) | {"td": CELL, "th": CELL, "tr": LINE}
_UNREAD = frozenset(_UNREAD_TAGS.split())
_NAMING = frozenset(["class", "id", "itemprop", "role", "rel", "data-testid", "data-component"])
_DATING = frozenset(["datetime", "content", "title"])
_HIDING = re.compile("display: *none")
_MENU_TAGS = ("nav", "ul")
_MENU_CLASS = re.compile("menu|nav|dropdown", re.IGNORECASE)
# A list of so many links with so few words is a menu, whatever it is called.
_MENU_LINKS, _WORDS_A_LINK = 4, 2.5
# Each test for a menu looks through all below it, so nested ones must be few.
_DEEPEST_MENU = 25
STRIDE = 5


@dataclass
class Notes:
    """Pieces of text and the elements around them, both in the order of the document."""

    pieces: list[str] = field(default_factory=list)
    # For each piece: the gap before it, and where the element that holds it is in `elements`.
    gaps: list[int] = field(default_factory=list)
    homes: list[int] = field(default_factory=list)
    # Five values an element: its tag, label, parent, first piece and end piece. The label is the
    # tag's name, then the class, id and like attributes. Flat, since tuples slow the collector.
    elements: list[Any] = field(default_factory=list)
    # The piece that follows each picture.
    images: list[int] = field(default_factory=list)
    # Each link's address, first piece and end piece; -1 in a menu.
    links: list[tuple[str, int, int]] = field(default_factory=list)
    # The texts of plain menus. These hold a third of a page's elements, and are not walked.
    menus: list[str] = field(default_factory=list)
    # Each machine-readable time, with the first piece of its element.
    times: list[tuple[str, int]] = field(default_factory=list)


def walk(body: LexborNode) -> Notes:
    notes = Notes()
    pieces, gaps, homes, elements = notes.pieces, notes.gaps, notes.homes, notes.elements
    elements += "body", "body", 0, 0, 0
    opened: list[LexborNode] = []
    # `home` is where the values of the innermost open element begin.
    node, home, gap = body.first_child, 0, PARAGRAPH
    while True:
        while node is not None:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content
                if text and not text.isspace():
                    pieces.append(text)
                    gaps.append(gap)
                    homes.append(home)
                    gap = JOINED
                elif not gap:
                    gap = SPACE
            elif tag not in _UNREAD:
                if tag in GAPS and GAPS[tag] > gap:
                    gap = GAPS[tag]
                if (
                    tag in _MENU_TAGS
                    and len(opened) < _DEEPEST_MENU
                    and _noted_as_menu(node, notes)
                ):
                    node = node.next
                    continue
                child = node.first_child
                if child is not None or tag == "a":
                    opened.append(node)
                    elements += tag, tag, home, len(pieces), 0
                    node, home = child, len(elements) - STRIDE
                    continue
                if tag == "br":
                    gap = LINE if gap < LINE else PARAGRAPH
                elif tag == "img":
                    notes.images.append(len(pieces))
            node = node.next
        end = elements[home + 4] = len(pieces)
        if not opened:
            return notes
        node = opened.pop()
        tag, label, parent, first = elements[home : home + 4]
        if end > first or tag == "a":
            for name, value in node.attributes.items():
                if name in _NAMING:
                    label = f"{label} {value}"
                elif name == "href":
                    if tag == "a" and value:
                        notes.links.append((value, first, end))
                elif name in _DATING:
                    if value and value[4:5] == "-" == value[7:8]:
                        notes.times.append((value, first))
                elif name == "hidden" or (name == "style" and value and _HIDING.search(value)):
                    label += " invisible"
            elements[home + 1] = label
        if end == first:
            del elements[home:]
        if tag in GAPS and GAPS[tag] > gap:
            gap = GAPS[tag]
        node, home = node.next, parent


def _noted_as_menu(node: LexborNode, notes: Notes) -> bool:
    inside = list(node.traverse())
    tags = [element.tag for element in inside]
    links = tags.count("a")
    # A menu that was never closed swallows the page.
    if not links or "h1" in tags or "time" in tags or tags.count("p") + tags.count("br") > 2:
        return False
    text = node.text(separator=" ")
    if tags[0] != "nav" and not _MENU_CLASS.search(node.attrs.get("class") or ""):
        all_links = links >= max(_MENU_LINKS, tags.count("li"))
        if not all_links or len(text.split()) > _WORDS_A_LINK * links:
            return False
    for element, tag in zip(inside, tags, strict=True):
        if tag == "a" and (address := element.attrs.get("href")):
            notes.links.append((address, -1, -1))
    notes.menus.append(text)
    return True
