"""A page's language: its text decides between Russian and English, its markup names the rest."""

import re

import numpy as np

from svodka.pages.tokens import read_wording
from svodka.text.flags import Lang
from svodka.text.language import languages

_SAMPLE = 1500
_CODE = re.compile(r"\s*([a-z]{2,3})(?![a-z])")


def language_of(text: str, declared: str = "") -> str | None:
    words = read_wording([text[:_SAMPLE].replace("\n", " ")]).words
    count = len(words.hashes)
    found = languages(words, words.hashes, np.arange(count), np.array([0, count]))[0]
    code = match[1] if (match := _CODE.match(declared.lower())) else None
    if found == Lang.RUSSIAN:
        return "ru"
    # Templates come with lang="en" or "ru" and keep it, whatever is then written in them.
    if code not in (None, "en", "ru"):
        return code
    return "en" if found == Lang.ENGLISH else None
