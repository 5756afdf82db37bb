"""Svodka turns a flood of news into a digest worth reading."""

import importlib
from typing import TYPE_CHECKING, Any

from svodka.errors import InputError, OutputError, SvodkaError, UsageError
from svodka.model import Article, Digest, Section, Story

if TYPE_CHECKING:
    from svodka.api.composing import digest
    from svodka.api.labelled import evaluate, train
    from svodka.api.mapping import map
    from svodka.api.ordering import order
    from svodka.api.pages import extract
    from svodka.api.reading import read
    from svodka.api.repeated import repeats
    from svodka.api.reprints import reprints
    from svodka.api.rows import Rows
    from svodka.api.rubrics import classify
    from svodka.api.stories import stories

# Loaded on first use, so that `import svodka` and `svodka --help` need no numeric library.
_HOMES = {
    "Rows": "api.rows",
    "classify": "api.rubrics",
    "digest": "api.composing",
    "evaluate": "api.labelled",
    "extract": "api.pages",
    "map": "api.mapping",
    "order": "api.ordering",
    "read": "api.reading",
    "repeats": "api.repeated",
    "reprints": "api.reprints",
    "stories": "api.stories",
    "train": "api.labelled",
}

__all__ = [
    "Article",
    "Digest",
    "InputError",
    "OutputError",
    "Rows",
    "Section",
    "Story",
    "SvodkaError",
    "UsageError",
    "classify",
    "digest",
    "evaluate",
    "extract",
    "map",
    "order",
    "read",
    "repeats",
    "reprints",
    "stories",
    "train",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"svodka.{_HOMES[name]}"), name)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("svodka")
    if name in ("pages", "similarity", "text"):
        return importlib.import_module(f"svodka.{name}")
    raise AttributeError(f"module 'svodka' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
