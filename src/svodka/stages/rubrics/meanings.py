"""Short vectors of common terms, which let an example about «хоккей» speak for «футбол»."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from svodka.arrays import Floats, Hashes, Keys, find_sorted, short_keys
from svodka.learning.store import SHIPPED, Arrays, load_model, save_model

_FILE = SHIPPED / "rubrics_terms.npz", "term vectors", 1
_LANGUAGES = ("ru", "en")
# Coordinates are stored as whole numbers of this step, which compress to three bits each.
_STEP = 0.06


@dataclass(frozen=True)
class Meanings:
    # For each language, the sorted keys of its terms and their vectors.
    tables: tuple[tuple[Keys, Floats], ...]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_FILE)
        return cls(
            tuple(
                (arrays[f"{name}.keys"], arrays[f"{name}.steps"].T * np.float32(_STEP))
                for name in _LANGUAGES
            )
        )

    def ship(self) -> None:
        arrays: Arrays = {}
        for name, (keys, vectors) in zip(_LANGUAGES, self.tables, strict=True):
            arrays[f"{name}.keys"] = keys
            arrays[f"{name}.steps"] = np.rint(vectors.T / _STEP).astype(np.int8, order="C")
        save_model(*_FILE, arrays)

    def of(self, term_hashes: Hashes) -> Floats:
        """A row for each term, zero if it is unknown. Each language has columns of its own."""
        blocks = []
        for keys, vectors in self.tables:
            rows, known = find_sorted(keys, short_keys(term_hashes))
            blocks.append(vectors[rows] * known[:, None])
        return np.hstack(blocks)
