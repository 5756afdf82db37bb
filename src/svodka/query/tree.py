"""A parsed query."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Field = Literal["anywhere", "title", "source"]


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a phrase as it was typed, with the `!` and `*` of its words."""

    text: str
    field: Field = "anywhere"
    # The other words allowed among these, in any order. None asks for the very phrase.
    slack: int | None = None
    exact: bool = False


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


Query = Term | And | Or | Not


def terms_of(query: Query) -> Iterator[Term]:
    if isinstance(query, Term):
        yield query
    elif isinstance(query, Not):
        yield from terms_of(query.part)
    else:
        for part in query.parts:
            yield from terms_of(part)
