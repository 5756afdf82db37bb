"""The draft of a workspace, and the analyst's edits to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

from svodka.api.rows import Rows
from svodka.api.workspace_base import UPDATE, Effort, WorkspaceBase
from svodka.errors import UsageError
from svodka.render.safety import printable
from svodka.workers import Workers
from svodka.workspace import edits
from svodka.workspace.articles import story_number
from svodka.workspace.database import Connection, single
from svodka.workspace.desk import draft_page, find_section
from svodka.workspace.drafting import Basis, retell, version_of
from svodka.workspace.layout import Layout
from svodka.workspace.outline import Outline
from svodka.workspace.review import find_doubts, story_details
from svodka.workspace.sources import failed_sources
from svodka.workspace.views import Doubt, Draft, Edit, Kind, StoryDetails, View

StoryId = str | int

LONGEST_TITLE = 1_000
LONGEST_ANNOTATION = 20_000


class Desk(WorkspaceBase):
    """A story's id stays, and after a merge it leads to the story that took it in."""

    def draft(
        self,
        section: str | None = None,
        *,
        view: View = "shown",
        offset: int = 0,
        limit: int | None = None,
        refresh: bool = True,
        **effort: Unpack[Effort],
    ) -> Draft:
        """The next edition, with a page of its stories. It never waits for a running update.

        A draft that is out of date is computed again, unless an update runs or `refresh` is off;
        then the stored one comes, marked `stale`.
        """
        if offset < 0 or (limit or 0) < 0:
            raise UsageError("offset and limit cannot be negative")
        page = slice(offset, None if limit is None else offset + limit)
        with self._database.reading() as db:
            outline = Outline.load(db)
            stale = self._is_stale(db, outline)
            if not (stale and refresh):
                draft = draft_page(db, outline or self._no_outline(), section, view, page)
                return replace(draft, failed_sources=failed_sources(db, self.config), stale=stale)
        self._refresh_if_free(Workers(**effort))
        return self.draft(section, view=view, offset=offset, limit=limit, refresh=False)

    def revision(self) -> str:
        """Changes with every edit, update or setting. It is cheap enough to be polled."""
        with self._database.reading() as db:
            last, undone = db.execute("SELECT max(number), total(undone) FROM edits").fetchone()
            drafted = single(
                db, "SELECT json_extract(value, '$.version') FROM state WHERE name = 'outline'"
            )
            return f"{version_of(db, self._recipe())}.{drafted}.{last}.{undone:.0f}"

    def story(self, story: StoryId) -> StoryDetails:
        """Any story of the archive, with why each of its articles is there."""
        with self._database.reading() as db:
            return story_details(db, story_number(db, story), self._layout(db), self._settings())

    def story_id(self, story: StoryId) -> str:
        """The id that an earlier one leads to."""
        with self._database.reading() as db:
            return str(story_number(db, story))

    def doubts(self, limit: int = 20) -> Rows[Doubt]:
        """Merges and splits to consider in the stored draft, the likeliest first."""
        with self._database.reading() as db:
            return Rows(find_doubts(db, self._layout(db), limit))

    def edits(self, *, past: bool = False) -> Rows[Edit]:
        """The edits since the last edition or, with `past`, all; the latest first."""
        with self._database.reading() as db:
            first = 0 if past else edits.next_edition(db)
            return Rows(edits.standing(db, "edition >= ?", first)[::-1])

    def hide(self, story: StoryId, hidden: bool = True) -> Edit:
        """Leave a story out of this edition and later ones."""
        return self._edit("hide", story, bool(hidden))

    def pin(self, story: StoryId, pinned: bool = True) -> Edit:
        """Put a story first in its section and among the top stories."""
        return self._edit("pin", story, bool(pinned))

    def retitle(self, story: StoryId, title: str | None) -> Edit:
        """None, or an empty title, gives the automatic one back."""
        return self._edit("retitle", story, _typed(title or "", LONGEST_TITLE) or None)

    def annotate(self, story: StoryId, text: str | None) -> Edit:
        """Rewrite the annotation. None gives the automatic one back."""
        return self._edit("annotate", story, text and _typed(text, LONGEST_ANNOTATION))

    def confirm(self, story: StoryId) -> Edit:
        """Say that a story is grouped rightly, which settles the doubts about it."""
        return self._edit("confirm", story, True)

    def move(self, story: StoryId, rubric: str) -> Edit:
        """Put a story at the head of another section, in this edition and later ones."""
        self._refresh_if_free(Workers())
        with self._database.writing() as db:
            section = find_section(self._layout(db), rubric).name
            value = {"section": section, "beside": None, "after": False}
            return edits.record(db, self._now(), "move", story_number(db, story), value)

    def reorder(
        self, story: StoryId, *, before: StoryId | None = None, after: StoryId | None = None
    ) -> Edit:
        """Put a story next to another. If that is in another section, this is also a move."""
        neighbour = after if before is None else before
        if neighbour is None or (before is not None and after is not None):
            raise UsageError("give one story, either as before or as after")
        self._refresh_if_free(Workers())
        with self._database.writing() as db:
            layout = self._layout(db)
            one, beside = (str(story_number(db, given)) for given in (story, neighbour))
            if one == beside or one not in layout or beside not in layout:
                raise UsageError("reordering takes two different stories of the draft")
            home = layout.home(beside)
            value = {"section": home.name, "beside": beside, "after": after is not None}
            kind: Kind = "reorder" if layout.home(one) is home else "move"
            return edits.record(db, self._now(), kind, int(one), value)

    def merge(self, story: StoryId, *others: StoryId) -> Edit:
        """The others become a part of `story`, and their ids lead to it."""
        with self._regrouping() as (db, made):
            target, *rest = dict.fromkeys(story_number(db, given) for given in (story, *others))
            if not rest:
                raise UsageError("merging takes two different stories")
            made.append(edits.merge(db, self._now(), target, rest))
        return made[0]

    def split(self, story: StoryId, articles: str | Sequence[str]) -> Edit:
        """Make a new story of some articles, given by id, and their reprints."""
        ids = [articles] if isinstance(articles, str) else list(map(str, articles))
        with self._regrouping() as (db, made):
            made.append(edits.split(db, self._now(), story_number(db, story), ids))
        return made[0]

    def undo(self, edit: int | None = None) -> Edit:
        """Take back the edit with this number or else the latest, and return it."""
        with self._regrouping() as (db, made):
            made.append(edits.undo(db, edit))
        return made[0]

    def _edit(self, kind: Kind, story: StoryId, value: Any) -> Edit:
        with self._database.writing() as db:
            return edits.record(db, self._now(), kind, story_number(db, story), value)

    @contextmanager
    def _regrouping(self) -> Iterator[tuple[Connection, list[Edit]]]:
        """A transaction that ends by retelling the stories of the edit that the block appends."""
        settings, made = self._settings(), list[Edit]()
        with self._database.writing() as db:
            yield db, made
            if made[0].kind in edits.REGROUPINGS:
                retell(db, edits.stories_of(made[0]), settings)

    def _refresh_if_free(self, workers: Workers) -> None:
        with self._database.alone(UPDATE, wait=False) as free:
            if free:
                self._refresh(workers)

    def _layout(self, db: Connection) -> Layout:
        return Layout(Outline.load(db) or self._no_outline(), edits.in_force(db))

    def _no_outline(self) -> Outline:
        """Stands in until the first draft is stored."""
        return Outline.of(Basis.whole([]).compose(self._settings()))


def _typed(text: str, limit: int) -> str:
    if len(text) > limit:
        raise UsageError(f"the text has {len(text):,} characters, and may have {limit:,}")
    return " ".join(printable(" ".join(text.split())).split())
