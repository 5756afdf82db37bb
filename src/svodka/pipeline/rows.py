"""The rows of `stories` and `reprints`, for inputs in memory and on disk alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.model import Article
from svodka.results.frames import Columns

if TYPE_CHECKING:
    from svodka.compose.copying import Copying
    from svodka.compose.grouping import Linked
    from svodka.stages.stories import Grouping


@dataclass(frozen=True, slots=True)
class ReprintRow:
    """An article with the text that it repeats."""

    id: str
    # The id of the earliest article with this text, or of the one from an outlet that the earliest
    # credits; the article's own if it is no reprint, and then the next three are None.
    original: str
    # The share of this article's four-word runs that the original has too.
    overlap: float | None
    # From the original to this article; None unless both have a time of day.
    lag_hours: float | None
    # Whether the times or a credit show that this article copies the original.
    direction_known: bool | None
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class StoryRow:
    """An article with the story that it is in."""

    id: str
    # The id of the story's earliest article.
    story: str
    confidence: float
    # The id of the closest article in the story, and the words that the two share.
    partner: str | None
    why: str
    # The id of the storyline's earliest story, its closest other story, and what those two share.
    storyline: str
    storyline_partner: str | None
    storyline_why: str
    article: Article = field(repr=False)


def reprint_columns(found: "Copying", ids: list[str], numbers: Ints) -> Columns:
    """The fields of `ReprintRow` for the articles at these places of `found` and `ids`."""

    def given(values: Floats, kind: type = float) -> list[Any]:
        return [
            None if isnan(value) else kind(value) for value in values[numbers].round(3).tolist()
        ]

    return {
        "id": _named(ids, numbers),
        "original": _named(ids, found.originals[numbers]),
        "overlap": given(found.overlap),
        "lag_hours": given(found.lag_hours),
        "direction_known": given(found.direction_known, bool),
    }


def story_columns(
    found: "Grouping", linked: "Linked", ids: list[str], numbers: Ints, words: Iterable[str]
) -> Columns:
    """The fields of `StoryRow` for the articles at these places of `found` and `ids`."""
    partners = found.partners[numbers]
    links = [linked.links.get(label) for label in found.labels[numbers].tolist()]
    return {
        "id": _named(ids, numbers),
        "story": _named(ids, found.labels[numbers]),
        "confidence": found.confidence[numbers].round(3).tolist(),
        "partner": [
            ids[at] if at >= 0 else None
            for at in np.where(partners == numbers, -1, partners).tolist()
        ],
        "why": list(words),
        "storyline": _named(ids, linked.labels[numbers]),
        "storyline_partner": [link.story if link else None for link in links],
        "storyline_why": [", ".join(link.words) if link else "" for link in links],
    }


def _named(ids: list[str], numbers: Ints) -> list[str]:
    return list(map(ids.__getitem__, numbers.tolist()))
