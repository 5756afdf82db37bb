"""The organisations, persons and products that a user follows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from svodka.about_us import Tone
from svodka.query import And, Not, Or, Query
from svodka.query.parser import Term, terms_of

Alert = Literal["any", "negative", "surge"]
ALERTS: tuple[Alert, ...] = get_args(Alert)
# The user's own tones, by the article's id and the object's name.
Corrections = Mapping[tuple[str, str], Tone]

# Words that begin with the same this many letters are taken for one: «Сбер» and «Сбербанк».
_SHARED_LETTERS = 4


@dataclass(frozen=True, slots=True)
class Object:
    """An organisation, person or product, with the query that finds it."""

    name: str
    query: Query
    alerts: tuple[Alert, ...] = ()

    @property
    def naming(self) -> Query | None:
        """The part of the query that names the object; None if the query has no such words.

        In `Магнит И (магазин ИЛИ сеть)` that is `Магнит`, and the rest only narrows the search.
        """
        return _naming(self.query, _openings(self.name))


@dataclass(frozen=True)
class Watchlist:
    """The objects that a user follows, the user's own first, with the tones that they corrected."""

    objects: tuple[Object, ...]
    corrections: Corrections = field(default_factory=dict, hash=False)
    # The roles that they corrected, by the same keys: whether the object is a main subject.
    is_main: Mapping[tuple[str, str], bool] = field(default_factory=dict, hash=False)
    # The model's guesses so far, by sentence and span. A workspace keeps them from call to call.
    guesses: dict[tuple[str, int, int], tuple[Tone, float]] = field(
        default_factory=dict, compare=False, repr=False
    )


def _naming(query: Query, name: set[str]) -> Query | None:
    if isinstance(query, Not):
        return None
    if isinstance(query, Term):
        return None if query.field == "source" else query
    parts = [found for part in query.parts if (found := _naming(part, name))]
    if isinstance(query, And):
        like_name = [p for p in parts if any(_openings(t.text) & name for t in terms_of(p))]
        parts = like_name or parts[:1]
    return Or(tuple(parts)) if parts else None


def _openings(text: str) -> set[str]:
    return {word[:_SHARED_LETTERS] for word in re.findall(r"\w+", text.lower().replace("ё", "е"))}
