"""The word lists in `lists/`: words apart by spaces, comments after #."""

from functools import cache
from pathlib import Path

from svodka.arrays import Hashes, hash_strings


@cache
def word_list(name: str) -> frozenset[str]:
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(word for line in text.splitlines() for word in line.partition("#")[0].split())


def word_pairs(name: str) -> dict[str, str]:
    """A list whose entries are `word=meaning`."""
    return dict(pair.split("=") for pair in word_list(name))


@cache
def word_hashes(name: str) -> Hashes:
    return hash_strings(list(word_list(name)))
