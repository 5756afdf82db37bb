"""Fingerprints of texts and measures of their similarity; see docs/reference/library.md."""

import importlib
from typing import TYPE_CHECKING, Any

from svodka.similarity.fingerprints import (
    Fingerprints,
    likely_pairs,
    megashingles,
    minhash,
    minimum_shingles,
    modulus_shingles,
    sentence_blocks,
    sentence_hashes,
    sentence_runs,
    shingles,
    supershingles,
    text_hashes,
    winnowing,
)
from svodka.similarity.measures import containment, cosine, hamming, jaccard
from svodka.similarity.texts import as_corpus

if TYPE_CHECKING:
    from svodka.similarity.vectors import imatch, simhash, tfidf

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
        return getattr(importlib.import_module(f"{__name__}.vectors"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
