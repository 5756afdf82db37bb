"""OPML lists of feeds."""

import re

from svodka.collect.sources import Source
from svodka.decoding import decode
from svodka.readers.markup import unescape

# Read by pattern, not as XML: published lists hold bare ampersands, quotes and tags in their
# attributes, and a recovering parser drops such outlines or cuts their addresses.
_OPML = re.compile(rb"<opml[\s>]", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<outline\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""(?<!\S)(xmlUrl|htmlUrl|url|title|text)\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE
)
_HEAD_BYTES = 2048


def parse_opml(data: bytes, via: str | None = None) -> list[Source] | None:
    """The sources that a list names, each once; None if `data` is no OPML."""
    if not _OPML.search(data[:_HEAD_BYTES].replace(b"\0", b"")):
        return None
    sources: dict[str, Source] = {}
    for outline in _OUTLINE.split(_COMMENT.sub("", decode(data)))[1:]:
        given: dict[str, str] = {}
        for name, double_quoted, single_quoted in _ATTRIBUTE.findall(outline):
            given.setdefault(name.lower(), unescape(double_quoted or single_quoted).strip())
        if url := given.get("xmlurl") or given.get("htmlurl") or given.get("url"):
            sources.setdefault(url, Source(url, given.get("title") or given.get("text", ""), via))
    return list(sources.values())
