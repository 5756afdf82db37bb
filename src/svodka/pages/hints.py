"""The word lists and patterns in `lists/`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svodka.arrays import Bools, Hashes, Ints
from svodka.pages.parsing.wording import BUCKETS, Tokens, bucket_of, pair_stems, read_wording


@dataclass(frozen=True)
class Hints:
    """Named groups of words. A word that is in several belongs to the first."""

    column: dict[str, int]
    # Sorted, each with its group's column.
    stems: Hashes
    columns: Ints
    # Most words of a page are in no group, and their bucket tells so without a search.
    occupied: Bools

    @classmethod
    def of(cls, groups: dict[str, str]) -> "Hints":
        entries = [(word, n) for n, words in enumerate(groups.values()) for word in words.split()]
        wording = read_wording([word for word, _ in entries])
        first, last = wording.stems[wording.starts[:-1]], wording.stems[wording.starts[1:] - 1]
        stems = np.where(np.diff(wording.starts) > 1, pair_stems(first, last), first)
        occupied = np.zeros(BUCKETS, bool)
        occupied[bucket_of(stems)] = True
        order = np.argsort(stems, kind="stable")
        columns = np.array([column for _, column in entries])
        return cls(
            {name: n for n, name in enumerate(groups)}, stems[order], columns[order], occupied
        )

    def find(self, tokens: Tokens, count: int) -> Bools:
        """For each of `count` owners, which groups it has a word of."""
        likely = self.occupied[bucket_of(tokens.stems)].nonzero()[0]
        places = self.stems[:-1].searchsorted(tokens.stems[likely])
        found = self.stems[places] == tokens.stems[likely]
        marks = np.zeros((count, len(self.column)), bool)
        marks[tokens.owners[likely[found]], self.columns[places[found]]] = True
        return marks


@cache
def hints(table: str) -> Hints:
    return Hints.of(word_lists("hints")[table])


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(word_lists("fields")[table][name], re.IGNORECASE)


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(
        (Path(__file__).parent / "lists" / f"{name}.toml").read_text(encoding="utf-8")
    )
