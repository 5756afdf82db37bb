"""The shape of a computed digest, without its texts and without the analyst's edits."""

from dataclasses import dataclass, field
from typing import Any, Self

from svodka.model import Digest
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
    # Stories that have been merged away, each with its heir. They keep their places for an undo.
    absent: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def of(cls, digest: Digest, version: str = "") -> Self:
        sections = [(s.title, s.level, [story.id for story in s.stories]) for s in digest.sections]
        outline = cls(version, encode_frame(digest), sections, [story.id for story in digest.top])
        for section in digest.sections:
            subheading = None
            for story in section.stories:
                subheading = story.subheading or subheading
                outline.articles += story.size
                if story.shown:
                    outline.shown[story.id] = subheading
        return outline

    @classmethod
    def load(cls, db: Connection) -> Self | None:
        stored: dict[str, Any] | None = recall(db, "outline")
        return cls(**stored) if stored else None

    @staticmethod
    def discard(db: Connection) -> None:
        remember(db, "outline", None)
        db.execute("DELETE FROM draft")

    def save(self, db: Connection) -> None:
        remember(db, "outline", vars(self))

    def replace(self, old: list[str], new: list[str]) -> None:
        """The `old` stories have become the `new`. One that has no place goes after an old one."""
        places = {story: ids for *_, ids in self.sections for story in (*old, *new) if story in ids}
        anchor = next(story for story in old if story in places and story not in self.absent)
        for story in reversed(new):
            self.absent.pop(story, None)
            if story not in places:
                places[anchor].insert(places[anchor].index(anchor) + 1, story)
                if anchor in self.shown:
                    self.shown[story] = self.shown[anchor]
        for story in places.keys() - set(new):
            self.absent[story] = new[0] if new else None
