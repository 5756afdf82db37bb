"""The one walk over a parsed page."""

import re
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

# What stands between two pieces of text. From CELL on, a new block begins.
JOINED, SPACE, CELL, LINE, PARAGRAPH = range(5)

_BLOCK_TAGS = """
    address article aside blockquote button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol
    p pre section summary table tbody tfoot thead ul
"""
_UNREAD_TAGS = """
    audio canvas datalist embed iframe map noembed noframes noscript object rp rt script
    select style svg template textarea title video
"""
GAPS = dict.fromkeys(_BLOCK_TAGS.split(), PARAGRAPH) | {"td": CELL, "th": CELL, "tr": LINE}
_INLINE_TAGS = "a b br em i img span strong time"
# In place of a gap, for a tag whose content is not read.
_UNREAD = -1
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


def _tags_by_id() -> dict[int, tuple[str, int]]:
    """The name and gap of the usual tags, by the parser's numbers, which are quicker to read."""
    page = LexborHTMLParser("")
    gaps = dict.fromkeys(_INLINE_TAGS.split(), JOINED) | GAPS
    gaps |= dict.fromkeys(_UNREAD_TAGS.split(), _UNREAD)
    return {page.create_node(name).tag_id: (name, gap) for name, gap in gaps.items()}


_TAGS = _tags_by_id()
_TEXT = next(LexborHTMLParser("<p>text").tags("p")[0].iter(include_text=True)).tag_id
_LINK, _ITEM, _P, _BREAK, _H1, _TIME = (
    next(number for number, tag in _TAGS.items() if tag[0] == name)
    for name in ("a", "li", "p", "br", "h1", "time")
)


@dataclass
class Outline:
    """Pieces of text and the elements around them, both in the order of the document."""

    pieces: list[str] = field(default_factory=list)
    # For each piece: the gap before it, and where the element that holds it is in `elements`.
    gaps: list[int] = field(default_factory=list)
    containers: list[int] = field(default_factory=list)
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


def walk(body: LexborNode) -> Outline:
    """The outline of a page's body. The loop runs for every node, so it only records."""
    outline = Outline()
    pieces, gaps, containers, elements = (
        outline.pieces,
        outline.gaps,
        outline.containers,
        outline.elements,
    )
    elements += "body", "body", 0, 0, 0
    opened: list[tuple[LexborNode, str, int, int, int]] = []
    # `container` is where the values of the innermost open element begin.
    node, container, gap = body.first_child, 0, PARAGRAPH
    while True:
        while node is not None:
            number = node.tag_id
            if number == _TEXT:
                text = node.text_content
                if text and not text.isspace():
                    pieces.append(text)
                    gaps.append(gap)
                    containers.append(container)
                    gap = JOINED
                elif not gap:
                    gap = SPACE
                node = node.next
                continue
            tag, own_gap = _TAGS.get(number) or (node.tag or "", JOINED)
            if own_gap > gap:
                gap = own_gap
            if own_gap == _UNREAD or (
                tag in _MENU_TAGS
                and len(opened) < _DEEPEST_MENU
                and _recorded_as_menu(node, tag, outline)
            ):
                node = node.next
                continue
            child = node.first_child
            if child is not None or number == _LINK:
                opened.append((node, tag, own_gap, container, len(pieces)))
                elements += tag, tag, container, len(pieces), 0
                node, container = child, len(elements) - STRIDE
                continue
            if number == _BREAK:
                gap = LINE if gap < LINE else PARAGRAPH
            elif tag == "img":
                outline.images.append(len(pieces))
            node = node.next
        end = elements[container + 4] = len(pieces)
        if not opened:
            return outline
        node, tag, own_gap, parent, first = opened.pop()
        if end > first or tag == "a":
            label = tag
            for name, value in node.attributes.items():
                if name in _NAMING:
                    label = f"{label} {value}"
                elif name == "href":
                    if tag == "a" and value:
                        outline.links.append((value, first, end))
                elif name in _DATING:
                    if value and value[4:5] == "-" == value[7:8]:
                        outline.times.append((value, first))
                elif name == "hidden" or (name == "style" and value and _HIDING.search(value)):
                    label += " invisible"
            elements[container + 1] = label
        if end == first:
            del elements[container:]
        if own_gap > gap:
            gap = own_gap
        node, container = node.next, parent


def _recorded_as_menu(node: LexborNode, tag: str, outline: Outline) -> bool:
    inside = list(node.traverse())
    tags = [element.tag_id for element in inside]
    links = tags.count(_LINK)
    # A menu that was never closed swallows the page.
    if not links or _H1 in tags or _TIME in tags or tags.count(_P) + tags.count(_BREAK) > 2:
        return False
    is_named = tag == "nav" or _MENU_CLASS.search(node.attrs.get("class") or "")
    if not is_named and links < max(_MENU_LINKS, tags.count(_ITEM)):
        return False
    text = node.text(separator=" ")
    if not is_named and len(text.split()) > _WORDS_A_LINK * links:
        return False
    for element in compress(inside, map(_LINK.__eq__, tags)):
        if address := element.attrs.get("href"):
            outline.links.append((address, -1, -1))
    outline.menus.append(text)
    return True
