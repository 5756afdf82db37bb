"""The rows of `stories` and `reprints`, for inputs in memory and on disk alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from math import isnan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.model import Article
from svodka.results.frames import LazyColumns

if TYPE_CHECKING:
    from svodka.compose.copying import Copying
    from svodka.compose.grouping import Link, Linked
    from svodka.stages.stories import Grouping
    from svodka.stages.storylines import StoryProfiles

OPENING_CHARACTERS = 300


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

    # Tables have these properties too.
    derived = ("opening",)

    @property
    def opening(self) -> str | None:
        """The start of a text that has no title, by which `previous=` recognises its story."""
        return None if self.article.title else self.article.text[:OPENING_CHARACTERS]


class KeptProfiles(NamedTuple):
    """The profiles that a result of `stories` keeps for the next day, and their stories' ids."""

    profiles: "StoryProfiles"
    stories: list[str]

    @classmethod
    def of(cls, profiles: "StoryProfiles", ids: list[str]) -> "KeptProfiles":
        return cls(profiles, list(_named(ids, profiles["story"])))

    def updated(self, later: "KeptProfiles") -> "KeptProfiles":
        """These profiles and the `later` ones, which replace any of the same stories."""
        replaced = set(later.stories)
        stays = [story not in replaced for story in self.stories]
        return KeptProfiles(
            np.concatenate([self.profiles.compress(stays), later.profiles]),
            [*compress(self.stories, stays), *later.stories],
        )


def reprint_columns(found: "Copying", ids: list[str], numbers: Ints) -> LazyColumns:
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
) -> LazyColumns:
    """The fields of `StoryRow` for the articles at these places of `found` and `ids`."""
    stories, storylines = found.labels[numbers], linked.labels[numbers]
    return {
        **article_columns(found, ids, numbers, words),
        **storyline_columns(linked.links, ids, stories, storylines),
    }


def article_columns(
    found: "Grouping", ids: list[str], numbers: Ints, words: Iterable[str]
) -> LazyColumns:
    """The first of those fields: an article's story, and why it is there."""
    partners = np.where(found.partners[numbers] == numbers, -1, found.partners[numbers])
    return {
        "id": _named(ids, numbers),
        "story": _named(ids, found.labels[numbers]),
        "confidence": found.confidence[numbers].round(3).tolist(),
        "partner": (ids[at] if at >= 0 else None for at in partners.tolist()),
        "why": words,
    }


def storyline_columns(
    links: Mapping[int, "Link"], ids: list[str], stories: Ints, storylines: Ints
) -> LazyColumns:
    """The others, from the labels of each article's story and storyline."""
    own = partial(map, links.get, stories.tolist())
    return {
        "storyline": _named(ids, storylines),
        "storyline_partner": (link.story if link else None for link in own()),
        "storyline_why": (", ".join(link.words) if link else "" for link in own()),
    }


def _named(ids: list[str], numbers: Ints) -> Iterable[str]:
    return map(ids.__getitem__, numbers.tolist())
