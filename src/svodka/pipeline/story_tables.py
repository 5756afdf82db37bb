"""The stories and storylines of a digest as the rows of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Any, Literal, get_args

from svodka.compose.outlets import identify_outlets, outlet_sign
from svodka.errors import check_choice
from svodka.model import Article, Digest, Kind, Section, Story, group_storylines
from svodka.results import Rows

Level = Literal["stories", "storylines"]


@dataclass(frozen=True, slots=True)
class StorySummary:
    """A story of a digest."""

    story: str
    storyline: str
    headline: str
    rubric: str
    # The numbers of articles and of outlets.
    size: int
    outlets: int
    first_outlet: str | None
    # The times of the earliest and the latest article, and the hours between them.
    first: datetime | None
    last: datetime | None
    span_hours: float | None
    importance: float
    kind: Kind
    shown: bool


@dataclass(frozen=True, slots=True)
class StorylineSummary:
    """A storyline of a digest. From `headline` on it is as a story's row, its lead's in part."""

    storyline: str
    lead: str
    stories: int
    headline: str
    rubric: str
    size: int
    outlets: int
    first_outlet: str | None
    first: datetime | None
    last: datetime | None
    span_hours: float | None
    importance: float
    kind: Kind
    shown: bool


def summary_rows(digest: Digest, level: Level) -> Rows[Any]:
    """A row for each story or each storyline, in the order of the document.

    A large digest reads its stories from disk, so they are gone over once, and none is kept.
    """
    check_choice("level", level, get_args(Level))
    # An article for each way in which outlets are named, and the way of each row's first article.
    samples: dict[Any, Article] = {}
    rows, firsts = [], []
    for section in digest.sections:
        for head, lead, stories, outlets in _groups(section, level):
            own = [article for story in stories for article in story.articles]
            samples.update(zip(map(outlet_sign, own), own, strict=True))
            firsts.append(outlet_sign(min(own, key=lambda a: (a.timestamp or inf, a.id))))
            tail = *_span(own, digest), lead.importance, lead.kind, lead.shown
            rows.append(((*head, lead.title, section.title, len(own), outlets), tail))
    named = dict(zip(samples, identify_outlets(list(samples.values())), strict=True))
    row_type: Any = StorySummary if level == "stories" else StorylineSummary
    summaries = [
        row_type(*start, named[first].name or None, *end)
        for (start, end), first in zip(rows, firsts, strict=True)
    ]
    return Rows(summaries, row_type=row_type)


def _groups(
    section: Section, level: Level
) -> Iterator[tuple[tuple[Any, ...], Story, Sequence[Story], int]]:
    """For each row: its first fields, its lead, its stories and the number of their outlets."""
    for run in section.runs():
        if level == "stories":
            yield from (((s.id, s.storyline or s.id), s, [s], s.outlets) for s in run)
        else:
            (whole,) = group_storylines(run)
            yield (whole.id, whole.lead.id, len(run)), whole.lead, run, whole.outlets


def _span(articles: list[Article], digest: Digest) -> tuple[Any, Any, float | None]:
    times = [article.published for article in articles if article.published]
    if not times:
        return None, None, None
    first, last = min(times), max(times)
    hours = round((last.timestamp() - first.timestamp()) / 3600, 2)
    return first.astimezone(digest.timezone), last.astimezone(digest.timezone), hours
