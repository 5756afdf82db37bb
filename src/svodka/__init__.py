"""Svodka turns a flood of news into a digest worth reading."""

import importlib
from typing import TYPE_CHECKING, Any

from svodka.errors import InputError, OutputError, SvodkaError, UsageError
from svodka.model import Article, Digest, Section, Story, Storyline
from svodka.run_report import SvodkaWarning

if TYPE_CHECKING:
    from svodka import collect as collect
    from svodka import messages as messages
    from svodka import pages as pages
    from svodka import similarity as similarity
    from svodka import text as text
    from svodka.api.digest import digest, map
    from svodka.api.evaluation import evaluate, train
    from svodka.api.mentions import correct_tone, mentions, report
    from svodka.api.names import names
    from svodka.api.ordering import order
    from svodka.api.pages import extract
    from svodka.api.reprints import repeats, reprints
    from svodka.api.rubrics import classify
    from svodka.api.stories import stories
    from svodka.api.tone import tone
    from svodka.api.workspace import (
        add,
        backup,
        draft,
        editions,
        export,
        init,
        prune,
        remove,
        search,
        send,
        sources,
        update,
    )
    from svodka.pipeline.reading import read
    from svodka.results import Rows
    from svodka.workspace.workspace import Workspace

    __version__: str

# Loaded on first use, so that `import svodka` and `svodka --help` need no numeric library.
_MODULES = {
    "api.digest": "digest map",
    "api.evaluation": "evaluate train",
    "api.mentions": "correct_tone mentions report",
    "api.names": "names",
    "api.tone": "tone",
    "api.ordering": "order",
    "api.pages": "extract",
    "api.reprints": "repeats reprints",
    "api.rubrics": "classify",
    "api.stories": "stories",
    "api.workspace": "add backup draft editions export init prune remove search send sources"
    " update",
    "pipeline.reading": "read",
    "results": "Rows",
    "workspace.workspace": "Workspace",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = [
    "Article",
    "Digest",
    "InputError",
    "OutputError",
    "Rows",
    "Section",
    "Story",
    "Storyline",
    "SvodkaError",
    "SvodkaWarning",
    "UsageError",
    "Workspace",
    "add",
    "backup",
    "classify",
    "correct_tone",
    "digest",
    "draft",
    "editions",
    "evaluate",
    "export",
    "extract",
    "init",
    "map",
    "mentions",
    "names",
    "order",
    "prune",
    "read",
    "remove",
    "repeats",
    "report",
    "reprints",
    "search",
    "send",
    "sources",
    "stories",
    "tone",
    "train",
    "update",
]


def _load(name: str) -> Any:
    if name in _HOMES:
        found = getattr(importlib.import_module(f"svodka.{_HOMES[name]}"), name)
        if not isinstance(found, type):
            found = importlib.import_module("svodka.pipeline.calls").public(found)
        return globals().setdefault(name, found)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("svodka")
    if name in ("collect", "messages", "pages", "similarity", "text"):
        return importlib.import_module(f"svodka.{name}")
    raise AttributeError(f"module 'svodka' has no attribute {name!r}")


# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
