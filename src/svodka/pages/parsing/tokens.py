"""The words of a page's blocks and of its elements' labels, as stems packed in integers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, owners, ranges
from svodka.text.characters import Characters, Codes, characters
from svodka.text.flags import Char

# A crude stem that serves any language, and finds "comment" in "commentlist".
_STEM_LETTERS = 6
_MASKS = np.array([256**length - 1 for length in range(_STEM_LETTERS + 1)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
# Room to look behind the first word, and to read eight characters from the last.
_MARGIN = " " * 8
# Stems are counted in so many buckets: far more than a page has stems.
BUCKETS = 2**16
# A block's role shows in how it begins.
_OPENING_WORDS = 14


@dataclass(frozen=True)
class Stems:
    """Stems, each with the element or the block that it belongs to."""

    stems: Hashes
    owners: Ints

    def with_pairs(self) -> "Stems":
        """These stems, and one for each pair of neighbours with the same owner."""
        stems, joined = self.stems, self.owners[1:] == self.owners[:-1]
        pairs = pair_stems(stems[:-1], stems[1:])[joined]
        return Stems(
            np.concatenate([stems, pairs]), np.concatenate([self.owners, self.owners[1:][joined]])
        )


class Edges(NamedTuple):
    """For each text: the classes of its first and last characters, and if it ends in dots."""

    first: Codes
    last: Codes
    trails_off: Bools


@dataclass(frozen=True)
class Tokens:
    """The words of several texts; those of text `i` are `starts[i]:starts[i + 1]`."""

    text: Characters
    # Among the characters: where each word begins and ends, and where each text ends.
    begins: Ints
    ends: Ints
    text_ends: Ints
    stems: Hashes
    starts: Ints

    @cached_property
    def owners(self) -> Ints:
        return owners(self.starts).astype(np.intp)

    @cached_property
    def buckets(self) -> Ints:
        return bucket_of(self.stems)

    def counts(self, values: Bools) -> Ints:
        """From rows with a value for each word, to rows with a count for each text."""
        padded = np.zeros((len(values), len(self.stems) + 1), np.int32)
        padded[:, :-1] = values
        # For an empty range, reduceat gives the element at its start.
        firsts = self.starts[:-1]
        return np.add.reduceat(padded, firsts, axis=1) * (self.starts[1:] > firsts)

    def traits(self) -> dict[str, Bools]:
        """The traits of each word that need no dictionary."""
        codes, classes = self.text.codes, self.text.classes
        first, last = classes[self.begins], classes[self.ends - 1]
        after, before = codes[self.ends], codes[self.begins - 1]
        return {
            "capitalised": (first & Char.UPPER) != 0,
            "capitals": (last & Char.UPPER) != 0,
            "figure": ((first | last) & Char.DIGIT) != 0,
            "before_comma": after == ord(","),
            "before_stop": after == ord("."),
            "before_colon": after == ord(":"),
            "after_separator": _is_any(codes[self.begins - 2], "|/©·•"),
            "in_address": _is_any(before, "/@#"),
            "price": _is_any(before, "$£€"),
        }

    def edges(self, texts: int) -> Edges:
        codes, classes, last = self.text.codes, self.text.classes, self.text_ends[:texts] - 1
        first = np.concatenate([[len(_MARGIN)], last[:-1] + 2])
        dots = (codes[last] == ord(".")) & (codes[last - 1] == ord("."))
        ellipsis = dots | (codes[last] == ord("…")) | (codes[last - 1] == ord("…"))
        return Edges(classes[first], classes[last], ellipsis)

    def openings(self) -> Stems:
        """The first words of each text, and each pair of neighbours among them."""
        firsts = self.starts[:-1]
        early = ranges(firsts, np.minimum(firsts + _OPENING_WORDS, self.starts[1:]))
        return Stems(self.stems[early], self.owners[early]).with_pairs()


def tokenise(texts: list[str]) -> Tokens:
    """Split texts, which must hold no line feed, into words."""
    text = characters(_MARGIN + "\n".join(texts) + "\n" + _MARGIN)
    # Ideographs are written without spaces, so each is a word.
    begins, ends = _words((text.classes & Char.WORD) != 0, (text.classes[1:] & Char.IDEOGRAPH) != 0)
    text_ends = (text.codes == ord("\n")).nonzero()[0]
    starts = begins.searchsorted(np.concatenate([[0], text_ends]))
    return Tokens(text, begins, ends, text_ends, _stems(text, begins, ends), starts)


def label_stems(labels: list[str]) -> Stems:
    """The stems of elements' labels, split at everything but letters and inside camelCase."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    text = characters("\0" + "\0".join(numbers) + "\0" + _MARGIN)
    upper = (text.classes & Char.UPPER) != 0
    begins, ends = _words((text.classes & Char.LETTER) != 0, upper[1:] > upper[:-1])
    starts = begins.searchsorted((text.codes == 0).nonzero()[0])
    chosen = np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
    firsts, lasts = starts[chosen], starts[chosen + 1]
    stems = _stems(text, begins, ends)[ranges(firsts, lasts)]
    return Stems(stems, np.arange(len(labels)).repeat(lasts - firsts))


def pair_stems(first: Hashes, second: Hashes) -> Hashes:
    return first * _SCATTER + second


def bucket_of(stems: Hashes) -> Ints:
    return ((stems * _SCATTER) >> np.uint64(48)).astype(np.intp)


def _words(inside: Bools, parted: Bools) -> tuple[Ints, Ints]:
    """The runs of `inside`, which are also cut after each character that is `parted`."""
    tied = inside[1:] & inside[:-1] & ~parted
    return (inside[1:] > tied).nonzero()[0] + 1, (inside[:-1] > tied).nonzero()[0] + 1


def _stems(text: Characters, begins: Ints, ends: Ints) -> Hashes:
    """A byte a letter: Cyrillic ones land above ASCII. One read then takes a whole stem."""
    letters = (text.codes + (text.codes >> 8) * 35).astype(np.uint8)
    eights = np.ndarray(len(letters) - 7, "<u8", letters.data, strides=(1,))
    return eights[begins] & _MASKS[np.minimum(ends - begins, _STEM_LETTERS)]


def _is_any(codes: Codes, signs: str) -> Bools:
    found = codes == ord(signs[0])
    for sign in signs[1:]:
        found |= codes == ord(sign)
    return found
