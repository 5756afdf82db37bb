"""Searching all the forms of a vocabulary with one pattern."""

import re

from svodka.arrays import Bools, among, hash_strings
from svodka.text.vocabulary import Vocabulary


def forms_opening_with(vocabulary: Vocabulary, pattern: re.Pattern[str]) -> Bools:
    """The forms that match a pattern. It begins with a line break, as forms stand one to a line."""
    lines = "\n".join(["", *vocabulary.forms, ""])
    starts = (match.start() + 1 for match in pattern.finditer(lines))
    found = [lines[start : lines.index("\n", start)] for start in starts]
    return among(vocabulary.form_hashes, hash_strings(found))
