"""Deciding each article's language from its letters and its function words."""

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, among, segment_sums
from svodka.text.flags import Char, Lang
from svodka.text.wordlists import word_hashes
from svodka.text.words import Words

# Ukrainian, German or French have two to four times this share of tell-tale words.
_FOREIGN_SHARE = 0.1
# Russian posts about technology can be mostly product names and code.
_CYRILLIC_SHARE = 0.2
_QUOTED_WORDS = 3


def languages(words: Words, hashes: Hashes, forms: Ints, article_starts: Ints) -> Ints:
    """`hashes` are those of the distinct forms, and `forms` gives each word's place among them."""

    def count(matches: Bools) -> Ints:
        return segment_sums(matches, article_starts)

    spelled_abroad = ((words.inside & Char.FOREIGN) != 0) | among(
        hashes, word_hashes("foreign_words")
    )[forms]
    # Names keep their own spelling in any language.
    foreign = count(spelled_abroad & ~words.capitalised)
    is_stop = among(hashes, word_hashes("stop_words"))[forms]
    native = count(is_stop)
    total = count((words.inside & Char.LETTER) != 0)
    is_cyrillic = (words.inside & Char.CYRILLIC) != 0
    # Real English, unlike code, is full of function words.
    enough = np.minimum(_CYRILLIC_SHARE * total, count(is_stop & ~is_cyrillic) + _QUOTED_WORDS)
    russian = count(is_cyrillic) > enough
    other = (foreign >= _FOREIGN_SHARE * total) & (foreign * 2 > native + 1) | (total == 0)
    return np.select([other, russian], [Lang.OTHER, Lang.RUSSIAN], Lang.ENGLISH).astype(np.int8)
