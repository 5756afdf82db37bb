"""What the readers refuse. Each limit is far above real news; see docs/reference/limits.md."""

from collections.abc import Iterable

from svodka.messages import Message

MIB = 2**20

# One line of JSON Lines, row of CSV, web page or document's text.
RECORD_BYTES = 32 * MIB
# One message with its attachments.
MAIL_BYTES = 128 * MIB
# A feed, or a table written as XML or HTML.
MARKUP_BYTES = 256 * MIB
# A file of a format that cannot be streamed, or the unpacked parts of an office document.
DOCUMENT_BYTES = 1024 * MIB
# Arrays and objects, one inside another, in the value of one field.
VALUE_DEPTH = 100
# Elements of XML, which is libxml2's own limit, and groups of RTF.
MARKUP_DEPTH = 256
# Archives and compressed files, one inside another.
ARCHIVE_DEPTH = 4
# News packs about 5 to 1, and a spreadsheet's markup up to 30 to 1.
UNPACKING_RATIO = 300
UNPACKED_FREELY = 32 * MIB
# The rectangle around the cells of a sheet that is mostly empty.
SPARSE_SHEET_CELLS = 20_000_000


class Unreadable(Exception):
    """A file is broken or of an unknown kind. Whoever catches this adds the file's name."""


class PastLimit(Unreadable):
    """A file is too large or too deeply nested to be read."""


def too_large(what: str, limit: int) -> str:
    return Message("readers.too_large", what=what, limit=limit // MIB)


def too_deep() -> str:
    return Message("readers.deep_values", limit=VALUE_DEPTH)


def check_nesting(steps: Iterable[bool]) -> int:
    """Refuse markup that is too deep, and return how much is left open. True opens a level."""
    depth = 0
    for opens in steps:
        depth = depth + 1 if opens else max(depth - 1, 0)
        if depth > MARKUP_DEPTH:
            raise PastLimit(Message("readers.deep_elements", limit=MARKUP_DEPTH))
    return depth


def check_unpacking(packed: int, unpacked: int) -> None:
    if unpacked > max(UNPACKED_FREELY, packed * UNPACKING_RATIO):
        raise PastLimit(Message("readers.unpacking_ratio", limit=UNPACKING_RATIO))
