"""HTML fragments, as feeds, mail and spreadsheets hold them, to plain text."""

import html
import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svodka.readers.layout import Row

_BLOCKS = (
    "address|article|aside|blockquote|br|center|dd|details|div|dl|dt|figure|footer|h[1-6]|header|"
    "hr|li|main|ol|p|pre|section|summary|table|tr|ul"
)
_INLINE = "a|b|big|code|em|font|i|img|mark|nobr|s|small|span|strike|strong|sub|sup|u"
_UNSEEN = "script|style|head|title|template|noscript|svg|iframe|form|button|menu|figcaption"
_ATTRIBUTES = r"""(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?/?>"""
_KNOWN_TAG = re.compile(rf"</(?:{_BLOCKS}|{_INLINE})>|<(?:br|p|img|hr){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}|(br|p|div)){_ATTRIBUTES}", re.IGNORECASE)
_ANY_TAG = re.compile(rf"<(?:/?([a-zA-Z][\w:-]*+){_ATTRIBUTES}|(?:[!?]|/ )[^<>]*+>)")
_UNSEEN_PART = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)"
    rf"|<({_UNSEEN})(?=[\s>])(?:[^<]++|<(?!/?\2[\s>]))*+</\2\s*>",
    re.DOTALL | re.IGNORECASE,
)
_BLOCK_NAME = re.compile(_BLOCKS, re.IGNORECASE)
_HAS_BREAKS = re.compile(r"<(?:p|br|div|li|tr)\b", re.IGNORECASE)
# Without the semicolon, "&copy=1" in an address would be an entity.
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z\d]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_CELL_ESCAPE = re.compile(r"_x(00[01][\da-fA-F])_")


def plain_text(markup: str) -> str:
    """The text of an HTML fragment, a paragraph to a line. Plain text keeps its lines."""
    if "&lt;" in markup and "<" not in markup and _KNOWN_TAG.search(once := unescape(markup)):
        markup = once  # escaped twice
    if "<" in markup:
        markup = _UNSEEN_PART.sub(" ", markup)
        if _HAS_BREAKS.search(markup) and "<pre" not in markup:
            markup = markup.replace("\r", " ").replace("\n", " ")
        markup = _ANY_TAG.sub(_spacing, markup)
    return paragraphs(unescape(markup))


def plain_title(markup: str) -> str:
    """One line without formatting tags. Anything else in angle brackets is a part of the title."""
    if _KNOWN_TAG.search(markup):
        markup = _INLINE_TAG.sub(lambda tag: " " if tag[1] else "", markup)
    return " ".join(unescape(markup).split())


def paragraphs(text: str) -> str:
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines))


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def tidy_cells(row: "Row") -> "Row":
    """Clear a monitoring service's row of the markup that it copied from pages."""
    _, layout, cells = row
    for field in ("title", "text", "source"):
        for column in layout.fields.get(field, ()):
            if type(cell := cells[column]) is str:
                if "_" in cell and "_x00" in cell:
                    cell = _CELL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), cell)
                if "<" in cell and _KNOWN_TAG.search(cell):
                    if field == "text":
                        cell = plain_text(cell)
                    elif not layout.is_from_program:
                        cell = plain_title(cell)  # search words are often marked in bold
                elif "&" in cell:
                    cell = unescape(cell)
                cells[column] = cell
    return row


def _spacing(tag: re.Match[str]) -> str:
    name = tag[1] or ""
    return "\n" if _BLOCK_NAME.fullmatch(name) else " " if name.lower() in ("td", "th") else ""
