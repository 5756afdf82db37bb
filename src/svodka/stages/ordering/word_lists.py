"""The word lists in `lists/` that guide the choice of key phrases."""

from functools import cache
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, hash_strings
from svodka.text import Vocabulary


def listed(vocabulary: Vocabulary, forms: Ints, name: str) -> Bools:
    """Which of the forms are in the list, as written or by their lemma."""
    words = _hashes(name)
    found = np.zeros(len(forms), bool)
    for hashes in (
        vocabulary.form_hashes[forms],
        vocabulary.lemma_hashes[vocabulary.lemma_of_form[forms]],
    ):
        found |= words.take(words.searchsorted(hashes), mode="clip") == hashes
    return found


@cache
def words_of(name: str) -> frozenset[str]:
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(word for line in text.splitlines() for word in line.partition("#")[0].split())


@cache
def _hashes(name: str) -> Hashes:
    return np.sort(hash_strings(list(words_of(name))))
