"""Parsing a page within limits that keep any input quick and small in memory."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from svodka.arrays import Bools, Hashes, Ints
from svodka.decoding import decode
from svodka.errors import InputError
from svodka.messages import Message

MAX_SIZE = 32 * 2**20
MAX_TAGS = 1_000_000
MAX_NESTING = 2_000

# The parser's time grows with the square of the nesting; with fewer tags it stays small anyway.
_HARMLESS_TAGS = 12_000
# Void tags, and those that the next of their kind closes.
_NEVER_NESTED = (
    b"a area br col dd dt embed hr img input li link meta option p param source td th tr track wbr"
)
# The parser copies each of these that is left open into every later paragraph.
_STYLES = b"b big code em font i nobr s small strike strong tt u"
_STYLE_TAG = re.compile(rb"<(/?)(?:%s)(?=[\s/>])" % _STYLES.replace(b" ", b"|"), re.IGNORECASE)
# In bytes: what the copies may take, and what one takes besides its attributes.
_MOST_COPIED, _COPY_SIZE = 64 * 2**20, 500
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HEAD = 2_000
_LOWER_CASE = np.uint64(0x2020202020202020)
_ENDS_NAME = np.array([byte in b" \t\n\r\f/<>" for byte in range(256)])


class UnreadablePage(InputError):
    """The content is no page, or is past a limit. The caller knows its name."""


def parse(content: bytes | str) -> LexborHTMLParser:
    if len(content) > MAX_SIZE:
        raise UnreadablePage(Message("pages.too_large", limit=MAX_SIZE // 2**20))
    text = content if isinstance(content, str) else decode(content)
    if not text or text.isspace():
        raise UnreadablePage(Message("pages.empty"))
    if len(_CONTROLS.findall(text, 0, _HEAD)) > min(len(text), _HEAD) / 25:
        raise UnreadablePage(Message("pages.binary"))
    markup = text.encode(errors="ignore")
    tags = _Tags.of(markup)
    if tags.copied_size() > _MOST_COPIED:
        # As void tags they cost nothing, and the page loses only its bold and italics.
        markup = _STYLE_TAG.sub(rb"<\1wbr", markup)
        tags = _Tags.of(markup)
    if tags.is_too_deep():
        raise UnreadablePage(Message("pages.too_deep", limit=MAX_NESTING))
    return LexborHTMLParser(markup, scripting=True, options=LexborDocumentOptions.WO_EVENTS)


def _packed(names: bytes) -> Hashes:
    return np.sort(np.array(names.split(), "S8").view("<u8"))


_STYLE_NAMES, _NEVER_NESTED_NAMES = _packed(_STYLES), _packed(_NEVER_NESTED)


@dataclass(frozen=True)
class _Tags:
    """A rough reading of markup before it is parsed: all that begins with «<»."""

    markup: NDArray[np.uint8]
    places: Ints
    closing: Bools
    # The first eight letters of each name, in lower case.
    names: Hashes

    @classmethod
    def of(cls, markup: bytes) -> Self:
        data = np.frombuffer(markup + b">" * 10, np.uint8)
        marks = data == ord("<")
        if np.count_nonzero(marks) > MAX_TAGS:
            raise UnreadablePage(Message("pages.many_tags", limit=MAX_TAGS))
        places = marks.nonzero()[0]
        closing = data[places + 1] == ord("/")
        eights = np.ndarray(len(data) - 7, "<u8", data.data, strides=(1,))[places + 1 + closing]
        stops = _ENDS_NAME.take(eights.view(np.uint8)).view("<u8")
        before_first_stop = (stops - np.uint64(1)) & ~stops
        return cls(data, places, closing, (eights | _LOWER_CASE) & before_first_stop)

    def copied_size(self) -> float:
        """At most so many bytes go to copies of the style tags that are left open."""
        styles = self._among(_STYLE_NAMES).nonzero()[0]
        if not len(styles):
            return 0
        later = len(self.places) - styles
        longest = np.diff(self.places, append=len(self.markup))[styles].max()
        return float(self._steps(styles) @ later) * float(_COPY_SIZE + longest)

    def is_too_deep(self) -> bool:
        count = len(self.places)
        if count <= _HARMLESS_TAGS and count - 2 * np.count_nonzero(self.closing) <= MAX_NESTING:
            return False
        ends = (self.markup == ord(">")).nonzero()[0]
        closes_itself = self.markup[ends[ends.searchsorted(self.places)] - 1] == ord("/")
        initials = self.names.astype(np.uint8)
        is_tag = (initials >= ord("a")) & (initials <= ord("z"))
        nesting = (is_tag & ~closes_itself & ~self._among(_NEVER_NESTED_NAMES)).nonzero()[0]
        return bool(self._steps(nesting).cumsum().max(initial=0) > MAX_NESTING)

    def _among(self, names: Hashes) -> Bools:
        return names[names[:-1].searchsorted(self.names)] == self.names

    def _steps(self, chosen: Ints) -> Ints:
        """For each chosen tag: 1 if it opens, -1 if it closes an open one of its name, else 0."""
        steps = 1 - 2 * self.closing[chosen]
        order = self.names[chosen].argsort(kind="stable")
        names, ordered = self.names[chosen[order]], steps[order]
        # Each name's count of open tags starts below all the counts of the names before it.
        open_before = ordered.cumsum() - ordered - 2 * names.searchsorted(names)
        none_open = open_before == np.minimum.accumulate(open_before)
        steps[order[none_open & (ordered < 0)]] = 0
        return steps
