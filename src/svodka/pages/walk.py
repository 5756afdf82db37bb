"""The one walk over a page's tree. It only takes notes: this loop runs for every node."""

from dataclasses import dataclass, field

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
_TIME_ATTRIBUTES = {"time": "datetime", "relative-time": "datetime", "abbr": "title"}
_UNREAD = frozenset(_UNREAD_TAGS.split())


@dataclass
class Notes:
    """Pieces of text and the elements around them, both in the order of the document."""

    pieces: list[str] = field(default_factory=list)
    # For each piece: the gap before it, and the element that holds it.
    gaps: list[int] = field(default_factory=list)
    homes: list[int] = field(default_factory=list)
    # For each element: its tag, parent, first piece, end piece, and what its attributes call it.
    elements: list[tuple[str, int, int, int, str]] = field(default_factory=list)
    # The piece that follows each picture.
    images: list[int] = field(default_factory=list)
    # Each link's address, first piece and end piece.
    links: list[tuple[str, int, int]] = field(default_factory=list)
    # Each machine-readable time, with the first piece of its element.
    times: list[tuple[str, int]] = field(default_factory=list)


def walk(body: LexborNode) -> Notes:
    notes = Notes()
    pieces, gaps, homes, elements = notes.pieces, notes.gaps, notes.homes, notes.elements
    unfinished = ("body", 0, 0, 0, "")
    elements.append(unfinished)
    opened: list[tuple[LexborNode, str, int, int]] = []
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
                child = node.first_child
                if child is not None or tag == "a":
                    opened.append((node, tag, home, len(pieces)))
                    node, home = child, len(elements)
                    elements.append(unfinished)
                    continue
                if tag == "br":
                    gap = LINE if gap < LINE else PARAGRAPH
                elif tag == "img":
                    notes.images.append(len(pieces))
            node = node.next
        if not opened:
            elements[0] = ("body", 0, 0, len(pieces), "")
            return notes
        node, tag, parent, first = opened.pop()
        if len(pieces) > first:
            elements[home] = (tag, parent, first, len(pieces), _label(node.attributes))
        else:
            elements.pop()
        if tag == "a" and (address := node.attrs.get("href")):
            notes.links.append((address, first, len(pieces)))
        elif tag in _TIME_ATTRIBUTES and (moment := node.attrs.get(_TIME_ATTRIBUTES[tag])):
            notes.times.append((moment, first))
        if tag in GAPS and GAPS[tag] > gap:
            gap = GAPS[tag]
        node, home = node.next, parent


_NAMING = frozenset(["class", "id", "itemprop", "role", "rel", "data-testid", "data-component"])


def _label(attributes: dict[str, str | None]) -> str:
    label = ""
    for name, value in attributes.items():
        if name in _NAMING:
            label = f"{label} {value}"
        elif name == "hidden" or (name == "style" and value and _is_invisible(value)):
            label += " invisible"
    return label


def _is_invisible(style: str) -> bool:
    return "display:none" in style or "display: none" in style
