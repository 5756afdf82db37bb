"""The parts of a digest that are composed only if someone reads past what documents show."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import eq
from typing import Any, cast, get_args, overload

import numpy as np

from svodka.arrays import Bools, Ints, distinct, starts_of
from svodka.compose.sections import SectionPlan
from svodka.model import Kind, LazyStories, Omitted, Section, Story
from svodka.stages.junk import NEWS

# The stories of a storyline, its lead first.
Stories = tuple[Story, ...]
NoticesById = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class LazyStorylines:
    """The storylines of a digest, with what it takes to count those that are not composed."""

    # Gives the stories of some storylines, and composes them if it has to.
    read: Callable[[Ints], Iterable[Stories]]
    # For each storyline.
    shown: Bools
    # For each story: its storyline, its number of articles, and an index into `KINDS`.
    storylines: Ints
    sizes: Ints
    kinds: Ints

    def section(self, plan: SectionPlan) -> Section:
        own, is_shown = plan.storylines, self.shown[plan.storylines]
        shown = tuple(chain.from_iterable(self.read(own[is_shown])))
        if is_shown.all():
            return Section(plan.title, shown, plan.level)
        starts = starts_of(np.bincount(self.storylines, minlength=len(self.shown))[own])
        stories = _SectionStories(shown, self._omitted(own[~is_shown]), self.read, own, starts)
        return Section(plan.title, cast(Stories, stories), plan.level)

    def _omitted(self, storylines: Ints) -> Omitted:
        own = np.flatnonzero(np.isin(self.storylines, storylines, kind="table"))
        kinds, sizes, names = self.kinds[own], self.sizes[own], get_args(Kind)
        return Omitted(
            len(storylines),
            len(distinct(self.storylines[own[kinds == NEWS]])),
            {name: int((kinds == kind).sum()) for kind, name in enumerate(names)},
            {name: int(sizes[kinds == kind].sum()) for kind, name in enumerate(names)},
        )


@dataclass(frozen=True, eq=False, repr=False)
class _SectionStories(LazyStories):
    """It stands in for a tuple, and compares and pickles as one."""

    shown: Stories
    omitted: Omitted
    read: Callable[[Ints], Iterable[Stories]]
    storylines: Ints
    # Of the storylines among the stories.
    starts: Ints

    def __len__(self) -> int:
        return int(self.starts[-1])

    def __iter__(self) -> Iterator[Story]:
        return chain.from_iterable(self.read(self.storylines))

    @overload
    def __getitem__(self, index: int) -> Story: ...
    @overload
    def __getitem__(self, index: slice) -> Stories: ...
    def __getitem__(self, index: int | slice) -> Story | Stories:
        if not isinstance(index, slice):
            position = range(len(self))[index]
            return self[position : position + 1][0]
        positions = np.arange(*index.indices(len(self)))
        places = np.searchsorted(self.starts, positions, "right") - 1
        needed = distinct(places)
        read = dict(zip(needed.tolist(), self.read(self.storylines[needed]), strict=True))
        pairs = zip(places.tolist(), (positions - self.starts[places]).tolist(), strict=True)
        return tuple(read[place][offset] for place, offset in pairs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple | LazyStories):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> Any:
        return tuple, (list(self),)

    def __repr__(self) -> str:
        return f"<Stories: {len(self):,}>"


class LazyNotices(NoticesById):
    """The legal notices of all articles, which are found on first use. It pickles as a dict."""

    def __init__(self, find: Callable[[], NoticesById]) -> None:
        self._find = find

    @cached_property
    def _found(self) -> NoticesById:
        return self._find()

    def __getitem__(self, id_: str) -> tuple[str, ...]:
        return self._found[id_]

    def get(self, id_: str, default: Any = None) -> Any:
        return self._found.get(id_, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)

    def __reduce__(self) -> Any:
        return dict, (dict(self._found),)
