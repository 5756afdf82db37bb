"""The shape of a computed digest, without its texts and without the analyst's edits."""

from dataclasses import dataclass, field
from typing import Any, Self

from svodka.model import Digest, Story
from svodka.workspace.codec import Json, encode_frame
from svodka.workspace.database import Connection, recall, remember


@dataclass
class Outline:
    """Stories are named by id. It is a few flat lists, so that loading it costs next to nothing."""

    # What it was computed from.
    version: str
    frame: Json
    # The title, the level and the stories of each section.
    sections: list[tuple[str, int, list[str]]]
    top: list[str]
    # The stories that a document shows, each with the sub-heading that it stands under.
    shown: dict[str, str | None] = field(default_factory=dict)
    articles: int = 0

    @classmethod
    def of(cls, digest: Digest, version: str = "") -> Self:
        sections = [(s.title, s.level, [story.id for story in s.stories]) for s in digest.sections]
        outline = cls(version, encode_frame(digest), sections, [story.id for story in digest.top])
        for section in digest.sections:
            subheading = None
            for story in section.stories:
                subheading = story.subheading or subheading
                outline.articles += size_of(story)
                if story.shown:
                    outline.shown[story.id] = subheading
        return outline

    @classmethod
    def load(cls, db: Connection) -> Self | None:
        stored: dict[str, Any] | None = recall(db, "outline")
        return cls(**stored) if stored else None

    def save(self, db: Connection) -> None:
        remember(db, "outline", vars(self))

    def replace(self, old: list[str], new: list[str]) -> None:
        """Put the `new` stories where the first of the `old` stands, and take the old ones out."""
        homes = [(ids, story) for story in old for *_, ids in self.sections if story in ids]
        if not homes:
            return
        shown = [self.shown.pop(story) for story in old if story in self.shown]
        if shown:
            self.shown.update(dict.fromkeys(new, shown[0]))
        for ids, story in homes[1:]:
            ids.remove(story)
        ids, story = homes[0]
        place = ids.index(story)
        ids[place : place + 1] = new
        heirs = [heir for story in self.top for heir in (new[:1] if story in old else [story])]
        self.top = list(dict.fromkeys(heirs))


def size_of(story: Story) -> int:
    return sum(1 + len(entry.reprints) for entry in story.coverage)
