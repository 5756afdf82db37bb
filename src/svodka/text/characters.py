"""A text as arrays of folded characters and their classes."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Ints, code_points, owners
from svodka.text.flags import Char

Codes = NDArray[np.uint16]

# Emoji and rare scripts lie beyond it; all of them count as one sign.
_LAST_CODE = 0xFFFD
_BREVE = 0x306


@dataclass(frozen=True)
class Characters:
    """The visible characters of a text, in lower case and with ё as е."""

    codes: Codes
    classes: Codes
    # Where each invisible character was dropped, counted in visible ones.
    dropped: Ints

    def find(self, classes: int) -> Ints:
        """The positions of the characters of any of these classes."""
        # numpy searches booleans several times quicker than integers.
        return np.flatnonzero((self.classes & classes) != 0)

    def original(self, positions: Ints) -> Ints:
        """The offsets in the text of the characters at `positions`."""
        return positions + self._dropped_before.take(positions)

    @cached_property
    def _dropped_before(self) -> Ints:
        return owners(np.concatenate([[0], self.dropped, [len(self.codes) + 1]]))


def characters(text: str) -> Characters:
    folding, classing = _tables()
    points = code_points(text).astype(np.intp)
    codes, classes = folding.take(points, mode="clip"), classing.take(points, mode="clip")
    invisible = np.flatnonzero(classes == Char.INVISIBLE)
    if len(invisible):
        # Other marks are stress or decoration, but и with a breve is another letter.
        based = invisible[codes[invisible] == _BREVE] - 1
        codes[based[codes[based] == ord("и")]] = ord("й")
        visible = classes != Char.INVISIBLE
        codes, classes = codes[visible], classes[visible]
    return Characters(codes, classes, invisible - np.arange(len(invisible)))


@cache
def _tables() -> tuple[Codes, Codes]:
    points = np.arange(_LAST_CODE + 1, dtype=np.uint32)
    everything = points.tobytes().decode("utf-32-le", "surrogatepass")
    # İ is the one letter that lower-cases to two.
    folded = everything.replace("İ", "I").lower().replace("ё", "е").replace("ς", "σ")
    folding = code_points(folded).astype(np.uint16)

    letters = np.strings.isalpha(points.view("U1"))
    # The vowel signs of Indic and other scripts belong to their words.
    letters[[p for p in range(0x590, 0x1100) if unicodedata.category(chr(p))[0] == "M"]] = True
    russian = (folding >= ord("а")) & (folding <= ord("я"))
    english = (folding >= ord("a")) & (folding <= ord("z"))

    classes = np.full(len(points), Char.SIGN, np.uint16)
    classes[np.strings.isspace(points.view("U1"))] = Char.SPACE
    classes[letters] = Char.LOWER
    classes[letters & np.strings.isupper(points.view("U1"))] = Char.UPPER
    classes[letters & ~russian & ~english] |= Char.FOREIGN
    classes[letters & (points >= 0x400) & (points < 0x530)] |= Char.CYRILLIC
    classes[letters & (points >= 0x3040) & (points < 0xA000)] |= Char.IDEOGRAPH
    classes[0x300:0x370] = Char.INVISIBLE
    for members, flags in (
        ("0123456789", Char.DIGIT),
        ("\n\v\f\x85\u2028\u2029", Char.SPACE | Char.NEWLINE),
        (".", Char.DOT | Char.CLOSER),
        ("!?…。！？", Char.EXCLAMATION | Char.CLOSER),
        ('"«»“”„', Char.QUOTE | Char.CLOSER),
        ("-‐‑ʼ", Char.HYPHEN),
        ("'’", Char.HYPHEN | Char.CLOSER),
        (":", Char.COLON | Char.CLOSER),
        (")];%*+°$€£₽", Char.SIGN | Char.CLOSER),
        ("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", Char.INVISIBLE),
    ):
        classes[code_points(members)] = flags
    return folding, classes
