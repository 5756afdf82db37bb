"""The words of a page's blocks and of its elements' labels, as hashes of their first letters."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    combine,
    hash_ranges,
    hash_strings,
    owners,
    ranges,
)
from svodka.text.characters import Characters, characters
from svodka.text.flags import Char
from svodka.text.words import MARGIN, Words, find_words

# A crude stem that serves any language, and finds "comment" in "commentlist".
STEM_LETTERS = 6
# A block's role shows in how it begins.
OPENING_WORDS = 14
_MARGIN = " " * MARGIN


@dataclass(frozen=True)
class Tokens:
    """Hashes, each with the element or the block that it belongs to."""

    hashes: Hashes
    owners: Ints


@dataclass(frozen=True)
class Wording:
    """The words of several texts; those of text `i` are `starts[i]:starts[i + 1]`."""

    characters: Characters
    words: Words
    stems: Hashes
    starts: Ints
    owners: Ints
    # Where each text ends among the characters.
    text_ends: Ints

    def count(self, chosen: Bools | Floats) -> Floats:
        """For each text, how many of its words are chosen."""
        return np.bincount(self.owners, chosen, len(self.starts) - 1).astype(float)

    def openings(self, texts: int) -> Tokens:
        """The first words of the first `texts` texts, and each pair of neighbours among them."""
        blocks = self.owners[: self.starts[texts]]
        places = np.arange(len(blocks)) - self.starts[blocks]
        early = np.flatnonzero(places < OPENING_WORDS)
        seconds = early[places[early] > 0]
        pairs = combine(self.stems[seconds - 1], self.stems[seconds])
        return Tokens(
            np.concatenate([self.stems[early], pairs]), blocks[np.concatenate([early, seconds])]
        )


def read_wording(texts: list[str]) -> Wording:
    """The texts must hold no line feed."""
    text = characters(_MARGIN + "\n".join(texts) + "\n" + _MARGIN)
    words = find_words(text)
    text_ends = np.flatnonzero(text.codes == ord("\n"))
    starts = words.begins.searchsorted(np.concatenate([[0], text_ends]))
    stems = _stems(text, words.begins, words.ends)
    return Wording(text, words, stems, starts, owners(starts), text_ends)


def label_tokens(labels: list[str]) -> Tokens:
    """Split at everything but letters, and inside camelCase."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    text = characters("\0" + "\0".join(numbers) + "\0")
    letter, upper = (text.classes & Char.LETTER) != 0, (text.classes & Char.UPPER) != 0
    hump = upper[1:] & letter[:-1] & ~upper[:-1]
    begins = np.flatnonzero(letter[1:] & ~letter[:-1] | hump) + 1
    ends = np.flatnonzero(letter[:-1] & ~letter[1:] | hump) + 1
    starts = begins.searchsorted(np.flatnonzero(text.codes == 0))
    chosen = np.array([numbers[label] for label in labels])
    firsts, lasts = starts[chosen], starts[chosen + 1]
    return Tokens(
        _stems(text, begins, ends)[ranges(firsts, lasts)],
        np.repeat(np.arange(len(labels)), lasts - firsts),
    )


def _stems(text: Characters, begins: Ints, ends: Ints) -> Hashes:
    return hash_ranges(text.codes, begins, np.minimum(ends, begins + STEM_LETTERS))


def look_up(keys: Hashes, hashes: Hashes) -> tuple[Ints, Ints]:
    """The positions of the `hashes` that are among the sorted `keys`, and those of their keys."""
    places = keys.searchsorted(hashes)
    inside = np.flatnonzero(places < len(keys))
    found = inside[keys[places[inside]] == hashes[inside]]
    return found, places[found]


@dataclass(frozen=True)
class Hints:
    """One table of hints.toml."""

    column: dict[str, int]
    keys: Hashes
    columns: Ints

    def find(self, tokens: Tokens, count: int) -> Bools:
        """For each of `count` owners, which groups of hints it has a word of."""
        found, keys = look_up(self.keys, tokens.hashes)
        marks = np.zeros((count, len(self.column)), bool)
        marks[tokens.owners[found], self.columns[keys]] = True
        return marks


@cache
def hints(table: str) -> Hints:
    groups = word_lists("hints")[table]
    entries = [(word, n) for n, words in enumerate(groups.values()) for word in words.split()]
    keys = np.concatenate([_key(word) for word, _ in entries])
    order = np.argsort(keys, kind="stable")
    columns = np.array([column for _, column in entries])
    return Hints({name: n for n, name in enumerate(groups)}, keys[order], columns[order])


def _key(entry: str) -> Hashes:
    stems = hash_strings([word[:STEM_LETTERS] for word in entry.split("_")])
    return stems if len(stems) == 1 else combine(stems[:1], stems[1:])


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(word_lists("fields")[table][name], re.IGNORECASE)
