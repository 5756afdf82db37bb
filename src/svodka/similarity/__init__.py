"""Fingerprints of texts and measures of their likeness; see docs/similarity.md."""

import importlib
from typing import TYPE_CHECKING, Any

from svodka.similarity.characters import winnowing
from svodka.similarity.measures import containment, cosine, hamming, jaccard
from svodka.similarity.passages import sentence_blocks, sentence_hashes, sentence_runs, text_hashes
from svodka.similarity.sets import Fingerprints, likely_pairs
from svodka.similarity.shingling import (
    megashingles,
    minhash,
    minimum_shingles,
    modulus_shingles,
    shingles,
    supershingles,
)
from svodka.similarity.texts import as_corpus

if TYPE_CHECKING:
    from svodka.similarity.lexical import imatch, simhash, tfidf

__all__ = [
    "Fingerprints",
    "as_corpus",
    "containment",
    "cosine",
    "hamming",
    "imatch",
    "jaccard",
    "likely_pairs",
    "megashingles",
    "minhash",
    "minimum_shingles",
    "modulus_shingles",
    "sentence_blocks",
    "sentence_hashes",
    "sentence_runs",
    "shingles",
    "simhash",
    "supershingles",
    "text_hashes",
    "tfidf",
    "winnowing",
]


def __getattr__(name: str) -> Any:
    # Only the lexical models need SciPy, which is slow to load.
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.lexical"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
