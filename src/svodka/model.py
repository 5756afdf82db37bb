"""The values that pass between reading, composing and rendering."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

Language = Literal["ru", "en"]
Detail = Literal["headlines", "brief", "full"]
Reason = Literal["period", "query", "blocked", "no_rubric", "nothing_new", "hidden"]


@dataclass(frozen=True, slots=True)
class Article:
    """One news item. `text` may hold HTML or Markdown; analysis looks through both."""

    id: str = ""
    title: str = ""
    text: str = ""
    url: str | None = None
    source: str | None = None
    # Always with an offset. Midnight in its own offset stands for a date without a time.
    published: datetime | None = None
    # The input's other columns, carried through to the outputs.
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Passage:
    """Consecutive sentences of one article, as plain text."""

    text: str
    article: Article
    # Character ranges of `text` that matched the rubric's query.
    highlights: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Coverage:
    """One original article of a story, with its reprints."""

    article: Article
    # The article's title as plain text, or its first sentence if it has none.
    headline: str
    reprints: tuple[Article, ...] = ()
    confidence: float = 1.0
    # The legal notices that must stand wherever the headline does.
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Story:
    """All articles about one event; the best one is first in `coverage`."""

    id: str
    title: str
    coverage: tuple[Coverage, ...]
    annotation: tuple[Passage, ...] = ()
    # The merged text: the best article, then only what the others add.
    text: tuple[Passage, ...] = ()
    outlets: int = 1
    importance: float = 0.0
    # Set on the first story of each run of stories that a long section is cut into.
    subheading: str | None = None
    # False for a story that documents leave out and count; data formats hold it all the same.
    shown: bool = True
    # True if an earlier edition has already told a part of this story.
    continued: bool = False

    @property
    def articles(self) -> Iterator[Article]:
        """Every article of the story, reprints included."""
        for entry in self.coverage:
            yield entry.article
            yield from entry.reprints

    @property
    def size(self) -> int:
        """The number of `articles`."""
        return sum(1 + len(entry.reprints) for entry in self.coverage)


def count_articles(stories: Iterable[Story]) -> int:
    return sum(story.size for story in stories)


@dataclass(frozen=True, slots=True)
class Section:
    """A rubric or a theme. A nested rubric follows its parent, with a greater `level`."""

    title: str
    stories: tuple[Story, ...]
    level: int = 1


@dataclass(frozen=True, slots=True)
class Overview:
    """Article counts for the digest's charts; any of them may be empty."""

    # Consecutive equal steps of time, each given by its start.
    timeline: tuple[tuple[datetime, int], ...] = ()
    outlets: tuple[tuple[str, int], ...] = ()
    names: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Digest:
    title: str
    language: Language
    sections: tuple[Section, ...]
    # The most important stories, best first; each also stands in its section.
    top: tuple[Story, ...] = ()
    period: tuple[datetime, datetime] | None = None
    timezone: tzinfo = UTC
    detail: Detail = "brief"
    outlets: int = 0
    overview: Overview = Overview()
    # Articles that are in no section, counted by reason.
    left_out: Mapping[Reason, int] = field(default_factory=dict, hash=False)
    # Sources that could not be collected, each with the cause.
    failed_sources: tuple[tuple[str, str], ...] = ()

    @property
    def stories(self) -> Iterator[Story]:
        for section in self.sections:
            yield from section.stories
