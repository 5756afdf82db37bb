"""The values that pass between reading, composing and rendering."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, tzinfo
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import Any, Literal

from svodka.about_us import AboutUs
from svodka.hosts import without_login
from svodka.messages import Language

Detail = Literal["headlines", "brief", "full"]
Reason = Literal["period", "query", "blocked", "no_rubric", "nothing_new", "hidden"]
# What a later version contradicts: another article of the digest, or what an edition has carried.
Corrected = Literal["article", "edition"]
Kind = Literal["news", "ad", "junk"]

_DAY_SECONDS = 86_400
# A remark such as "(МСК)", and whatever is not a letter or a digit.
_NOISE = re.compile(r"(?<=\w)\s*\(.*\)|[\W_]+")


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

    def __post_init__(self) -> None:
        # Done here, it holds for every reader and for what was stored long ago.
        if isinstance(self.url, str) and "@" in self.url:
            object.__setattr__(self, "url", without_login(self.url))

    @property
    def has_time(self) -> bool:
        """Whether the time of day is known, and not only the date."""
        return self.published is not None and self.published.time() != time.min

    @property
    def timestamp(self) -> float | None:
        """When the article is known to have been out, in seconds since 1970; articles sort by it.

        For a date without a time that is the day's last second, so it never passes for the first.
        """
        if self.published is None:
            return None
        return self.published.timestamp() + (0 if self.has_time else _DAY_SECONDS - 1)


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without its letter case, spaces, signs, and any remark in brackets."""
    return _NOISE.sub("", name.casefold().replace("ё", "е")) or name.strip()


@dataclass(frozen=True, slots=True)
class Passage:
    """Consecutive sentences of one article, as plain text."""

    text: str
    article: Article = field(repr=False)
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
    # Earlier versions of the text that say otherwise. Documents never quote them.
    superseded: tuple[Article, ...] = ()

    @property
    def articles(self) -> tuple[Article, ...]:
        """The article, its reprints and its earlier versions."""
        return self.article, *self.reprints, *self.superseded

    def __repr__(self) -> str:
        return f"<Coverage {self.article.id}: {self.headline} (reprints: {len(self.reprints)})>"


@dataclass(frozen=True, slots=True)
class Recap:
    """What the last edition that carried a storyline said of it."""

    edition: int
    title: str
    notices: tuple[str, ...] = ()
    # Articles that have come since then and only retell it. They are in no section.
    retellings: int = 0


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
    # The story that leads a storyline has the importance of the whole storyline.
    importance: float = 0.0
    # Set on the first story of each run of stories that a long section is cut into.
    subheading: str | None = None
    # False for a story that documents leave out and count; data formats hold it all the same.
    shown: bool = True
    # True if an earlier edition has already carried a part of this story.
    continued: bool = False
    # Set if the story is printed from a later version that says otherwise than an earlier one.
    corrects: Corrected | None = None
    # The id of its storyline; empty in an edition from before storylines.
    storyline: str = ""
    # The closest story of the storyline, and the names and words that the two share.
    linked_to: str | None = None
    linked_by: tuple[str, ...] = ()
    # It is about the same event as another story of its storyline, so it gets no line of its own.
    repeats: bool = False
    recap: Recap | None = None
    # One sentence that gives the main fact, then its legal notices; empty if the title says all.
    fact: tuple[Passage, ...] = ()
    # For each figure on which the sources differ, a passage for each value, the earliest first.
    discrepancies: tuple[tuple[Passage, ...], ...] = ()
    outlet_names: tuple[str, ...] = ()
    importance_reasons: tuple[str, ...] = ()
    # Documents leave out ads and junk unless the user asks for them.
    kind: Kind = "news"
    kind_reason: str = ""
    # A routine weather report; a section's are printed together as one line.
    routine: bool = False
    # It may be of another matter than its storyline, or has no factual headline: it gets no line.
    marginal: bool = False
    # It denies what the lead of its storyline reports.
    denies: bool = False

    @property
    def articles(self) -> Iterator[Article]:
        """Every article of the story, reprints included."""
        for entry in self.coverage:
            yield from entry.articles

    @property
    def size(self) -> int:
        """The number of `articles`."""
        return sum(len(entry.articles) for entry in self.coverage)

    @property
    def start(self) -> Article:
        """The earliest article, or an undated one if none has a date."""
        return min(self.articles, key=lambda article: article.timestamp or inf)

    def __repr__(self) -> str:
        return f"<Story {self.id}: {self.title} (articles: {self.size}, outlets: {self.outlets})>"


@dataclass(frozen=True, slots=True)
class Storyline:
    """The stories of one running matter, the earliest first. A document prints them as a block."""

    id: str
    stories: tuple[Story, ...]

    @property
    def lead(self) -> Story:
        """The story that heads the block: the most important of those shown."""
        return max(self.stories, key=lambda story: (story.shown, story.importance))

    @property
    def outlets(self) -> int:
        """The number of outlets that carried any of the stories."""
        names = {name for story in self.stories for name in story.outlet_names}
        return max(len(names), *(story.outlets for story in self.stories))

    @property
    def size(self) -> int:
        """The number of articles."""
        return count_articles(self.stories)

    def __repr__(self) -> str:
        return f"<Storyline {self.id}: {self.lead.title} (stories: {len(self.stories)})>"


def group_storylines(stories: Iterable[Story]) -> list[Storyline]:
    """The storylines of the stories, in the order in which they first appear."""
    groups: dict[str, list[Story]] = {}
    for story in stories:
        groups.setdefault(story.storyline or story.id, []).append(story)
    for members in groups.values():
        if len(members) > 1:
            members.sort(key=lambda story: story.start.timestamp or inf)
    return [Storyline(id_, tuple(members)) for id_, members in groups.items()]


def count_articles(stories: Iterable[Story]) -> int:
    return sum(story.size for story in stories)


@dataclass(frozen=True, slots=True)
class Omitted:
    """The counts of storylines that are not shown, in place of their stories."""

    storylines: int
    # Those of them that have a story of news.
    news_storylines: int
    stories: Mapping[Kind, int] = field(hash=False)
    articles: Mapping[Kind, int] = field(hash=False)


class LazyStories(Sequence[Story]):
    """The stories of a section, of which those that are not shown are composed on first use."""

    # Those of the storylines that are shown, and the counts of the others.
    shown: tuple[Story, ...]
    omitted: Omitted | None


@dataclass(frozen=True, slots=True)
class Section:
    """A rubric or a theme. A nested rubric follows its parent, with a greater `level`."""

    title: str
    stories: tuple[Story, ...]
    level: int = 1
    # What the section has besides `stories`; only in a digest that is `abridged`.
    omitted: Omitted | None = None

    @property
    def storylines(self) -> list[Storyline]:
        """The section's blocks. The stories of each stand together in `stories`, its lead first."""
        return group_storylines(self.stories)

    def runs(self) -> Iterator[list[Story]]:
        """The stories of each storyline in turn, of which no more than these need be in memory."""
        runs = groupby(self.stories, lambda story: story.storyline or story.id)
        return (list(run) for _, run in runs)

    def abridged(self) -> "Section":
        stories: Sequence[Story] = self.stories
        if isinstance(stories, LazyStories):
            return replace(self, stories=stories.shown, omitted=stories.omitted)
        return self

    def __repr__(self) -> str:
        return f"<Section {self.title} (stories: {len(self.stories)})>"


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
    # The leads of the most important storylines, best first; each also stands in its section.
    top: tuple[Story, ...] = ()
    period: tuple[datetime, datetime] | None = None
    timezone: tzinfo = UTC
    detail: Detail = "brief"
    outlets: int = 0
    overview: Overview = Overview()
    # Articles that are in no section, counted by reason.
    left_out: Mapping[Reason, int] = field(default_factory=dict, hash=False)
    # Every legal notice that an article's title or text calls for, by the article's id.
    notices: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # The notices for the names in a printed label, such as a sub-heading, by the label.
    name_notices: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # Sources that could not be collected, each with the cause.
    failed_sources: tuple[tuple[str, str], ...] = ()
    # None unless the user follows any objects.
    about_us: AboutUs | None = None

    @property
    def stories(self) -> Iterator[Story]:
        for section in self.sections:
            yield from section.stories

    @property
    def storylines(self) -> list[Storyline]:
        return group_storylines(self.stories)

    def abridged(self) -> "Digest":
        """The digest for a document, which only counts the stories that are not yet composed."""
        return replace(self, sections=tuple(section.abridged() for section in self.sections))
