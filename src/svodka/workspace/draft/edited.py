"""The draft with the edits applied, as a digest. Its stories can be read a batch at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, Self

import orjson

from svodka.codec import decode
from svodka.compose.digest import with_failed_sources
from svodka.compose.recount import ChartLabels, recount
from svodka.compose.settings import Settings
from svodka.model import Article, Digest, Section, Story
from svodka.workspace.draft.layout import Layout
from svodka.workspace.draft.outline import Outline
from svodka.workspace.draft.pages import placed, reworded, stored_stories
from svodka.workspace.store.database import Connection, column, load_state


class Parts(NamedTuple):
    """What a digest has besides its outline."""

    # Gives at least the stories with these ids.
    stories: Callable[[Sequence[str]], Mapping[str, Story]]
    # By article id.
    notices: Mapping[str, tuple[str, ...]]
    labels: ChartLabels

    @classmethod
    def stored(cls, db: Connection) -> Self:
        """Those of the stored draft, which last as long as the transaction."""
        marked = "SELECT notices FROM draft WHERE notices != '{}' ORDER BY patch"
        stored = map(orjson.loads, column(db, marked))
        notices = {id_: tuple(texts) for by_id in stored for id_, texts in by_id.items()}
        labels = decode(ChartLabels, load_state(db, "chart_labels", {}))
        return cls(partial(stored_stories, db), notices, labels)

    @classmethod
    def of(cls, digest: Digest, labels: ChartLabels) -> Self:
        stories = {story.id: story for story in digest.stories}
        return cls(lambda _: stories, digest.notices, labels)


@dataclass(frozen=True)
class EditedDraft:
    outline: Outline
    layout: Layout
    parts: Parts
    settings: Settings
    failed_sources: Sequence[tuple[str, str]]

    @cached_property
    def sections(self) -> list[list[list[str]]]:
        """For each storyline of each section, the ids of the stories that are not hidden."""
        layout = self.layout

        def left_in(storyline: str) -> list[str]:
            return [story for story in layout.block(storyline) if story not in layout.hidden]

        return [list(filter(None, map(left_in, own.storylines))) for own in layout.sections]

    def stories(self, storylines: Sequence[list[str]]) -> list[Story]:
        """The stories of some of the storylines that `sections` lists."""
        found = self.parts.stories(list(chain.from_iterable(storylines)))
        return [self._edited(found[id_], block[0]) for block in storylines for id_ in block]

    def without_stories(self, held: Iterable[Article]) -> Digest:
        """The digest with empty sections. `held` are its stories' articles, texts or no texts."""
        layout, hidden = self.layout, list(self.layout.hidden)
        stories = self.parts.stories(hidden)
        left = {article.id for id_ in hidden for article in stories[id_].articles}
        digest = replace(
            with_failed_sources(self.outline.empty_digest(), self.failed_sources),
            sections=tuple(
                Section(section.title, (), section.level) for section in layout.sections
            ),
            notices={id_: texts for id_, texts in self.parts.notices.items() if id_ not in left},
        )
        if not hidden:
            return digest
        # The charts must not show the names of what was hidden.
        return replace(
            recount(digest, list(held), self.parts.labels, self.settings.outlets),
            about_us=digest.about_us and digest.about_us.without(left),
            left_out={**digest.left_out, "hidden": len(left)},
        )

    def digest(self) -> Digest:
        by_section = [tuple(self.stories(storylines)) for storylines in self.sections]
        by_id = {story.id: story for story in chain.from_iterable(by_section)}
        digest = self.without_stories(a for story in by_id.values() for a in story.articles)
        pairs = zip(digest.sections, by_section, strict=True)
        return replace(
            digest,
            sections=tuple(replace(section, stories=stories) for section, stories in pairs),
            top=tuple(by_id[id_] for id_ in self.layout.top),
        )

    @cached_property
    def _openers(self) -> dict[str, str]:
        found = (self.layout.subheadings(section).items() for section in self.layout.sections)
        return dict(chain.from_iterable(found))

    def _edited(self, story: Story, lead: str) -> Story:
        layout = self.layout
        story = reworded(
            placed(story, layout, lead, self._openers), layout.values.get(story.id, {})
        )
        if story.linked_to in layout.hidden:
            story = replace(story, linked_to=None, linked_by=())
        importance = layout.importance(story.id)
        return story if importance == story.importance else replace(story, importance=importance)
