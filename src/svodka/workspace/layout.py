"""Laying the analyst's edits over an outline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from svodka.stages.rubrics.rubric import name_key
from svodka.workspace.outline import Outline
from svodka.workspace.views import Edit, Kind, View


@dataclass(eq=False)
class Shelf:
    # With the titles of its parents.
    name: str
    title: str
    level: int
    stories: list[str]


class Layout:
    """Edits for stories that the outline lacks have no effect, and wait for them to return."""

    def __init__(self, outline: Outline, edits: Iterable[Edit]) -> None:
        self.shelves = list(_shelves(outline))
        self.shown = dict(outline.shown)
        # For each story, the latest value of each kind of edit.
        self.values: dict[str, dict[Kind, Any]] = defaultdict(dict)
        self._homes: dict[str, Shelf] = {}
        for shelf in self.shelves:
            self._homes.update(dict.fromkeys(shelf.stories, shelf))
        for edit in edits:
            if edit.story in self._homes:
                self._apply(edit)
        self.hidden = {story for story, values in self.values.items() if values.get("hide")}
        self.pinned = [story for story, values in self.values.items() if values.get("pin")]
        for story in reversed(self.pinned):
            self._put(story, self._homes[story], None)
        for story, values in self.values.items():
            # What the analyst took trouble over is not cut for length.
            if any(values.get(kind) for kind in ("retitle", "annotate", "merge", "split")):
                self.shown.setdefault(story, None)
        for story in self.hidden:
            self.shown.pop(story, None)
        heirs = (outline.absent.get(story) or story for story in outline.top)
        self.top = [
            s for s in dict.fromkeys([*self.pinned, *heirs]) if s in self.shown and s in self
        ]

    def __contains__(self, story: str) -> bool:
        return story in self._homes

    def home(self, story: str) -> Shelf:
        return self._homes[story]

    def find(self, name: str) -> Shelf | None:
        """The section with this full name or, failing that, with this title."""
        key = name_key(name)
        named = [shelf for shelf in self.shelves if name_key(shelf.name) == key]
        return next(iter(named or [s for s in self.shelves if name_key(s.title) == key]), None)

    def stories(self, shelf: Shelf, view: View) -> list[str]:
        if view == "all":
            return shelf.stories
        if view == "rest":
            return [s for s in shelf.stories if s not in self.shown and s not in self.hidden]
        chosen = self.shown if view == "shown" else self.hidden
        return list(filter(chosen.__contains__, shelf.stories)) if chosen else []

    def subheadings(self, shelf: Shelf) -> dict[str, str]:
        """The stories that open a run, with its name."""
        openers, current = {}, None
        for story in self.stories(shelf, "shown"):
            if (subheading := self.shown[story]) and subheading != current:
                openers[story] = current = subheading
        return openers

    def _apply(self, edit: Edit) -> None:
        story, value = edit.story, edit.value
        self.values[story][edit.kind] = value
        if edit.kind not in ("move", "reorder"):
            return
        shelf = self._shelf(value["section"]) if edit.kind == "move" else self._homes[story]
        beside = value["beside"]
        if beside != story and self._homes.get(beside) is shelf:
            self._put(story, shelf, beside, after=value["after"])
        elif edit.kind == "move":
            self._put(story, shelf, None)

    def _shelf(self, name: str) -> Shelf:
        """A section that has since been renamed or removed comes back for the analyst's story."""
        if (shelf := self.find(name)) is None:
            self.shelves.append(shelf := Shelf(name, name, 1, []))
        return shelf

    def _put(self, story: str, shelf: Shelf, beside: str | None, *, after: bool = False) -> None:
        """Next to a story, and under its sub-heading; or else first, above all sub-headings."""
        self._homes[story].stories.remove(story)
        self._homes[story] = shelf
        shelf.stories.insert(shelf.stories.index(beside) + after if beside else 0, story)
        self.shown[story] = self.shown.get(beside) if beside else None


def _shelves(outline: Outline) -> Iterator[Shelf]:
    path: list[str] = []
    absent = outline.absent
    for title, level, stories in outline.sections:
        path[level - 1 :] = [title]
        yield Shelf(
            " / ".join(path),
            title,
            level,
            [s for s in stories if s not in absent] if absent else list(stories),
        )
