"""The outline of a draft, which says where each storyline stands before any edit."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from svodka.codec import Json, decode, encode
from svodka.model import Article, Digest, Story
from svodka.workspace.store.database import Connection, load_state, save_state

if TYPE_CHECKING:
    from svodka.compose.settings import Settings

# Stories in the order of their block, each with its importance.
Block = dict[str, float]


@dataclass
class Patch:
    """A storyline as it has been composed again after an edit. It may have no story left."""

    block: Block
    junk: list[str]
    # Its articles, less those that it had in the outline.
    gained: int
    # The storyline of the outline whose place it takes or follows.
    place: str


@dataclass
class Outline:
    """A computed digest without its texts and without the edits: a few lists of ids."""

    # What it was computed from.
    version: str
    # The digest's fields but for its stories and notices.
    header: Json
    # The title, the level and the storylines of each section.
    sections: list[tuple[str, int, list[str]]]
    blocks: dict[str, Block]
    top: list[str]
    # For each of the user's own rubrics, the most storylines that it shows; None without any.
    limits: list[int | None] | None
    # The storylines that a document shows, each with the sub-heading that it stands under.
    shown: dict[str, str | None] = field(default_factory=dict)
    # The storylines that are routine weather reports.
    routine: list[str] = field(default_factory=list)
    # The stories that are left out as ads or junk.
    junk: list[str] = field(default_factory=list)
    articles: int = 0
    # The number of the latest edit when it was computed.
    last_edit: int = 0
    # They lie over the rest, which an undo therefore finds as it was.
    patches: dict[str, Patch] = field(default_factory=dict)

    @classmethod
    def of(cls, digest: Digest, settings: "Settings") -> Self:
        from svodka.stages.rubrics import RubricSet

        own = settings.rubrics if isinstance(settings.rubrics, RubricSet) else None
        outline = cls(
            version="",
            header=encode(replace(digest, sections=(), top=(), notices={})),
            sections=[
                (s.title, s.level, list(dict.fromkeys(story.storyline for story in s.stories)))
                for s in digest.sections
            ],
            blocks=blocks_of(digest.stories),
            top=[story.storyline for story in digest.top],
            limits=[rubric.most for rubric in own.rubrics] if own and not own.built_in else None,
            routine=[story.storyline for story in digest.stories if story.routine],
            junk=junk_among(digest.stories, settings),
        )
        for section in digest.sections:
            subheading = None
            for story in section.stories:
                subheading = story.subheading or subheading
                outline.articles += story.size
                if story.shown:
                    outline.shown[story.storyline] = subheading
        return outline

    @classmethod
    def load(cls, db: Connection) -> Self | None:
        stored: dict[str, Any] | None = load_state(db, "outline")
        if not stored:
            return None
        patches = {id_: Patch(**fields) for id_, fields in stored.pop("patches").items()}
        return cls(**stored, patches=patches)

    def save(self, db: Connection) -> None:
        save_state(db, "outline", vars(self))

    def empty_digest(self) -> Digest:
        """The digest's own fields, with the counts as the patches leave them."""
        digest, gained = decode_digest(self.header), self.gained
        left_out = dict(digest.left_out)
        # Articles that now add nothing to their story are left out, and left-out ones may return.
        for reason in ("nothing_new", "no_rubric"):
            taken = min(gained, left_out.get(reason, 0))
            left_out[reason], gained = left_out.get(reason, 0) - taken, gained - taken
        return replace(digest, left_out={reason: n for reason, n in left_out.items() if n})

    @property
    def gained(self) -> int:
        return sum(patch.gained for patch in self.patches.values())

    def place_of(self, storyline: str) -> str | None:
        """The storyline of the outline at which this one stands, if it is in the draft."""
        if storyline in self.blocks:
            return storyline
        return self.patches[storyline].place if storyline in self.patches else None


def blocks_of(stories: Iterable[Story]) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    for story in stories:
        blocks.setdefault(story.storyline, {})[story.id] = story.importance
    return blocks


def junk_among(stories: Iterable[Story], settings: "Settings") -> list[str]:
    """The ads and junk that the settings leave out."""
    return [] if settings.junk else [story.id for story in stories if story.kind != "news"]


def decode_digest(stored: Json, articles: dict[str, Article] | None = None) -> Digest:
    """A stored digest, with the steps of its timeline in its time zone again."""
    digest = decode(Digest, stored, articles)
    steps = tuple((t.astimezone(digest.timezone), n) for t, n in digest.overview.timeline)
    return replace(digest, overview=replace(digest.overview, timeline=steps))
