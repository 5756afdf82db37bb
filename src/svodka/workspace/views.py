"""The values that the methods of a workspace return. Each is plain enough to become JSON."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from svodka.model import Article, Corrected, Language, Reason, Recap, Story
from svodka.model import Kind as StoryKind
from svodka.run_report import Report

# Ranges of characters in a text.
Highlights = tuple[tuple[int, int], ...]
# The stories that a document shows, those past its `top` or left out as ads and junk, and those
# that the analyst hid.
View = Literal["shown", "rest", "hidden", "all"]
Kind = Literal[
    "hide",
    "pin",
    "top",
    "keep",
    "retitle",
    "annotate",
    "move",
    "reorder",
    "merge",
    "split",
    "confirm",
    "merge_storylines",
    "split_storyline",
    "link",
]


@dataclass(frozen=True, slots=True)
class Update:
    """What an update stored. Sources that failed, went stale or overflowed are in `report`."""

    # A correction counts as new.
    new: int = 0
    revised: int = 0
    # Of the new ones: too old for an edition, so they are only searched.
    archived: int = 0
    sources_added: int = 0
    report: Report = field(default_factory=Report, compare=False)
    # Those that this update raised. One that could not be sent is in `report`.
    alerts: int = 0


@dataclass(frozen=True, slots=True)
class SourceHealth:
    # Without passwords and tokens.
    url: str
    title: str
    status: Literal["new", "ok", "failing", "stale", "overflowed"]
    last_success: datetime | None
    last_error: str | None
    last_error_time: datetime | None
    articles_a_day: float


@dataclass(frozen=True, slots=True)
class Reasons:
    """Why a story is an ad or junk, and why it matters, as the fields of `Card` give them."""

    language: Language
    kind_reason: str
    importance_reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Card:
    """A story of the draft, as a list shows it."""

    id: str
    title: str
    annotation: str
    highlights: Highlights
    # Of the best article.
    url: str | None
    published: datetime | None
    # The first few, and how many there are.
    outlet_names: tuple[str, ...]
    outlets: int
    # Reprints are counted among the articles too.
    articles: int
    reprints: int
    continued: bool
    section: str = ""
    # Set on the story that opens a run.
    subheading: str | None = None
    shown: bool = True
    hidden: bool = False
    pinned: bool = False
    # Among the top stories.
    top: bool = False
    # The kinds of edit that are in force.
    edited: tuple[Kind, ...] = ()
    corrects: Corrected | None = None
    # The id of its storyline, the number of its stories in the draft, and whether this leads.
    storyline: str = ""
    storyline_stories: int = 1
    leads: bool = True
    # The words that it shares with the closest story of the storyline.
    linked_by: tuple[str, ...] = ()
    # It is about the same event as another story of the storyline, so it gets no line of its own.
    repeats: bool = False
    # It gets no line either, as it may be of another matter or has no factual headline.
    marginal: bool = False
    recap: Recap | None = None
    # An ad or junk is left out, until an edit keeps it and makes it news.
    kind: StoryKind = "news"
    kind_reason: str = ""
    importance_reasons: tuple[str, ...] = ()
    # Those two are in the document's language. These are the same in the other one.
    translated_reasons: Reasons | None = None


@dataclass(frozen=True, slots=True)
class DraftSection:
    # The titles of its parents and its own, as in «Газпром / Суды»: what `move` takes.
    name: str
    title: str
    level: int
    # Stories in each view.
    shown: int
    rest: int
    hidden: int
    # Storylines that are shown.
    storylines: int


@dataclass(frozen=True, slots=True)
class Draft:
    """The next edition, and one page of its stories."""

    edition: int
    title: str
    language: Language
    period: tuple[datetime, datetime] | None
    articles: int
    sections: tuple[DraftSection, ...]
    stories: tuple[Card, ...]
    # Stories on all pages of this section and view.
    total: int
    left_out: dict[Reason, int]
    failed_sources: tuple[tuple[str, str], ...]
    # Changes whenever the draft is computed from other articles or settings.
    version: str
    # Articles or settings have changed since it was computed.
    stale: bool
    # The top stories, in their order.
    top: tuple[Card, ...] = ()


@dataclass(frozen=True, slots=True)
class Member:
    """An article of a story, and why it is there."""

    id: str
    headline: str
    # The id of the article that it reprints.
    original: str | None
    confidence: float
    # The id of the closest article in the story, and the words that the two share.
    partner: str | None
    why: tuple[str, ...]
    # A merge or a split put it here.
    by_analyst: bool
    # None while it is due; 0 if it went straight to the archive.
    edition: int | None
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class StoryDetails:
    # With the edits. In the draft, it has only what is new.
    story: Story
    # None if the story is not in the draft.
    card: Card | None
    # From the earliest to the latest, those of past editions included.
    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two stories that may be one, or an article that may not belong in its story."""

    kind: Literal["merge", "split"]
    # That the suggestion is right.
    probability: float
    story: str
    title: str
    # The id and headline of the other story, or of the article.
    other: str
    other_title: str
    # Of both stories, or of the one.
    cards: tuple[Card, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Edit:
    number: int
    time: datetime
    edition: int
    kind: Kind
    # The story or storyline that was named; for a split, the new one.
    story: str
    value: Any
    # Set if the edit acts on a whole storyline.
    storyline: str | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    story: str
    headline: str
    headline_highlights: Highlights
    snippet: str
    snippet_highlights: Highlights
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class SearchPage:
    """Articles from the latest to the earliest."""

    hits: tuple[Hit, ...]
    # Matches from this page on, in all and on each day that has any; estimates unless `exact`.
    total: int
    days: tuple[tuple[date, int], ...]
    exact: bool
    # The `cursor` of the next page; None on the last.
    next: str | None


@dataclass(frozen=True, slots=True)
class Edition:
    number: int
    published: datetime
    title: str
    # Those that its document shows.
    stories: int
    articles: int
    sent_to: tuple[str, ...]
    unsent_to: tuple[str, ...]
    # Its text is gone, so it cannot be written again.
    pruned: bool
    # Each recipient whom the last try did not reach, with the cause.
    failures: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Delivery:
    edition: int
    recipient: str


@dataclass(frozen=True, slots=True)
class Counts:
    articles: int
    # Waiting for the next edition.
    due: int
    sources: int
    editions: int
