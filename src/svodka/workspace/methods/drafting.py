"""Reading a workspace's draft, and the analyst's edits of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.options import workers_for
from svodka.pipeline.calls import public
from svodka.results import Rows
from svodka.workspace import sources
from svodka.workspace.draft import editing
from svodka.workspace.draft.editing import StoryId
from svodka.workspace.draft.outline import Outline
from svodka.workspace.methods.base import Base, Effort
from svodka.workspace.store import edits
from svodka.workspace.store.articles import story_number
from svodka.workspace.store.database import UPDATE
from svodka.workspace.store.storylines import storyline_id, storyline_number
from svodka.workspace.views import (
    Doubt,
    Draft,
    Edit,
    StoryDetails,
    View,
)


class Drafting(Base):
    @public
    def refresh(self, **effort: Unpack[Effort]) -> None:
        """Compute the draft now if it is out of date, so that it opens at once later."""
        workers = workers_for({**effort})
        with self._database.alone(UPDATE, workers):
            self._context.refresh(workers)

    @public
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
        """The next edition, with `limit` stories from `offset` on, of one `section` or of all.

        `view` is "shown", "rest", "hidden" or "all". A draft that is out of date is computed again,
        unless an update runs or `refresh` is off; then the stored one comes, marked `stale`.
        """
        from svodka.workspace.draft.pages import draft_page

        if offset < 0 or (limit or 0) < 0:
            raise UsageError(Message("workspace.negative_page"))
        context, page = self._context, slice(offset, None if limit is None else offset + limit)
        with self._database.reading() as db:
            outline = Outline.load(db)
            stale = context.is_stale(db, outline)
            if not (stale and refresh):
                draft = draft_page(db, outline or context.empty_outline(), section, view, page)
                failed = sources.failed_sources(db, self.config)
                return replace(draft, failed_sources=failed, stale=stale)
        context.refresh_if_free(workers_for({**effort}))
        return self.draft(section, view=view, offset=offset, limit=limit, refresh=False)

    def revision(self) -> str:
        """A text that changes with every edit, update, setting or sending. It is cheap to poll."""
        with self._database.reading() as db:
            return self._context.revision(db)

    def story(self, story: StoryId) -> StoryDetails:
        """Any story of the archive, with why each of its articles is there."""
        from svodka.workspace.draft.review import story_details

        with self._database.reading() as db:
            number, layout = story_number(db, story), self._context.layout(db)
            return story_details(db, number, layout, self._context.settings())

    def story_id(self, story: StoryId) -> str:
        """The id that an earlier one leads to."""
        with self._database.reading() as db:
            return str(story_number(db, story))

    def storyline_id(self, id_: StoryId) -> str:
        """The id of a story's storyline, or the one that a storyline's earlier id leads to."""
        with self._database.reading() as db:
            return storyline_id(storyline_number(db, id_))

    def doubts(self, limit: int = 20) -> Rows[Doubt]:
        """Up to `limit` merges and splits to consider in the stored draft, the likeliest first."""
        from svodka.workspace.draft.review import find_doubts

        with self._database.reading() as db:
            return Rows(find_doubts(db, self._context.layout(db), limit))

    def edits(self, *, past: bool = False) -> Rows[Edit]:
        """The edits since the last edition or, with `past`, all; the latest first."""
        with self._database.reading() as db:
            first = 0 if past else edits.next_edition(db)
            return Rows(edits.active(db, "edition >= ?", first)[::-1])

    def hide(self, story: StoryId, hidden: bool = True) -> Edit:
        """Leave a story, or a storyline with its later stories, out; or else bring it back."""
        return editing.record_either(self._context, "hide", story, bool(hidden))

    def pin(self, story: StoryId, pinned: bool = True) -> Edit:
        """Put a storyline first in its section and among the top stories, or unpin it.

        A story that is pinned takes its storyline there, and leads it.
        """
        return editing.pin(self._context, story, bool(pinned))

    def top(self, story: StoryId, place: int | None = 1) -> Edit:
        """Put a storyline at a `place` among the top stories, from 1 on; None takes it out.

        From then on, news adds no top story to this edition and takes none away.
        """
        return editing.place_in_top(self._context, story, place)

    def keep(self, story: StoryId, kept: bool = True) -> Edit:
        """Show a story that is left out as an ad or junk, now and later; or else stop that."""
        return editing.record(self._context, "keep", story, bool(kept))

    def retitle(self, story: StoryId, title: str | None) -> Edit:
        """Rewrite a story's headline. None, or an empty `title`, gives the automatic one back."""
        title = editing.one_line(title or "", editing.LONGEST_TITLE)
        return editing.record(self._context, "retitle", story, title or None)

    def annotate(self, story: StoryId, text: str | None) -> Edit:
        """Rewrite a story's annotation. None, or only spaces, gives the automatic one back."""
        text = text and editing.annotation(text)
        return editing.record(self._context, "annotate", story, text)

    def confirm(
        self, story: StoryId, *, apart: StoryId | None = None, article: str | None = None
    ) -> Edit:
        """Say that a story is grouped rightly, which settles the doubts about it.

        To settle one doubt alone, name the story that stays `apart` or the `article` that stays in.
        """
        return editing.confirm(self._context, story, apart, article)

    def move(self, story: StoryId, rubric: str) -> Edit:
        """Put a storyline, or that of a story, first in `rubric`, now and in later editions."""
        return editing.move(self._context, story, rubric)

    def reorder(
        self, story: StoryId, *, before: StoryId | None = None, after: StoryId | None = None
    ) -> Edit:
        """Put a storyline `before` or `after` another; a story stands for its storyline.

        In another section, this is also a move.
        """
        return editing.reorder(self._context, story, before, after)

    def merge(self, story: StoryId, *others: StoryId) -> Edit:
        """Make the `others` a part of `story`, to which their ids then lead."""
        return editing.merge(self._context, (story, *others))

    def split(self, story: StoryId, articles: str | Sequence[str]) -> Edit:
        """Make a new story and storyline of some `articles`, given by id, and their reprints."""
        ids = [articles] if isinstance(articles, str) else list(map(str, articles))
        return editing.split(self._context, story, ids)

    def merge_storylines(self, storyline: StoryId, *others: StoryId) -> Edit:
        """Move all stories of the `others` into `storyline`. A story stands for its storyline."""
        return editing.merge_storylines(self._context, (storyline, *others))

    def split_storyline(self, storyline: StoryId, stories: StoryId | Sequence[StoryId]) -> Edit:
        """Make a new storyline, which the edit names, of some `stories` of `storyline`."""
        leaving = [stories] if isinstance(stories, str | int) else stories
        return editing.split_storyline(self._context, storyline, leaving)

    def link(self, story: StoryId, storyline: StoryId) -> Edit:
        """Move a story into another storyline, given by its id or by one of its stories."""
        return editing.link(self._context, story, storyline)

    def undo(self, edit: int | None = None) -> Edit:
        """Take back the edit with this number or else the latest, and return it."""
        return editing.undo(self._context, edit)
