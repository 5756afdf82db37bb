"""Reprints, stories and storylines: the one place where those stages are wired together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, first_equal
from svodka.errors import UsageError, check_choice
from svodka.messages import Message
from svodka.model import Article, Recap
from svodka.stages.reprints import find_reprints
from svodka.stages.reprints.corrections import Correction, find_corrections
from svodka.stages.stories import (
    DEFAULT_GRANULARITY,
    Grouping,
    StoryModel,
    check_granularity,
    find_stories,
    group_window,
    join_windows,
)
from svodka.stages.storylines import (
    StorylineModel,
    Storylines,
    StoryProfiles,
    explain_links,
    find_storylines,
)
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

DEFAULT_METHOD = "default"


@dataclass(frozen=True)
class GroupingSettings:
    """How articles are grouped. Only the default method takes a model or granularity."""

    method: str = DEFAULT_METHOD
    granularity: float = DEFAULT_GRANULARITY
    # None for the models that come with Svodka.
    model: StoryModel | None = None
    storyline_model: StorylineModel | None = None
    # The user's own stories, for `Groups.find`: a label by id. An article without one is alone.
    stories: Mapping[str, str] | None = None

    @classmethod
    def from_options(
        cls,
        method: str | None = None,
        granularity: float | None = None,
        model: str | PathLike[str] | None = None,
        storyline_model: str | PathLike[str] | None = None,
    ) -> Self:
        """Check the user's options and load the model files. None stands for the default."""
        method = DEFAULT_METHOD if method is None else method
        granularity = DEFAULT_GRANULARITY if granularity is None else granularity
        check_granularity(granularity)
        if method != DEFAULT_METHOD:
            from svodka.stages.stories.two_stage import METHODS

            check_choice("method", method, (DEFAULT_METHOD, *METHODS))
            if model is not None or granularity != DEFAULT_GRANULARITY:
                raise UsageError(Message("digest.method_takes_no_model", method=method))
        return cls(
            method,
            granularity,
            None if model is None else StoryModel.load(Path(model)),
            None if storyline_model is None else StorylineModel.load(Path(storyline_model)),
        )


class Grouped(NamedTuple):
    """The reprints and stories of a corpus."""

    # For each article, the index of the earliest article with the same text.
    originals: Ints
    stories: Grouping


def group(
    corpus: Corpus,
    settings: GroupingSettings,
    workers: Workers = SERIAL,
    *,
    one_window: bool = False,
) -> Grouped:
    """Fold the reprints of a chronological corpus, and group its articles into stories.

    `one_window` is for a shard, which has already been cut to the size of a window.
    """
    originals = find_reprints(corpus, workers=workers)
    if settings.method != DEFAULT_METHOD:
        from svodka.stages.stories.two_stage import two_stage

        return Grouped(originals, Grouping.of_labels(two_stage(corpus, settings.method, workers)))
    options: Any = {
        "granularity": settings.granularity,
        "model": settings.model,
        "workers": workers,
    }
    if one_window:
        window = np.flatnonzero(originals == np.arange(len(corpus)))
        stories = join_windows(originals, [window], [group_window(corpus.take(window), **options)])
    else:
        stories = find_stories(corpus, reprints=originals, **options)
    return Grouped(originals, stories)


def own_labels(stories: Mapping[str, str], ids: Sequence[str]) -> Ints:
    """For each id, the position of the first one in the same story of the user's own."""
    firsts: dict[str, int] = {}
    labels = [firsts.setdefault(stories[i], at) if i in stories else at for at, i in enumerate(ids)]
    return np.array(labels, np.int64)


class Link(NamedTuple):
    """Why a story is in its storyline."""

    # The id of the closest other story there, and the names and words that the two share.
    story: str
    words: tuple[str, ...]


class Linked(NamedTuple):
    """The storylines of a corpus."""

    # For each article, the label of its storyline's earliest story.
    labels: Ints
    # By the story's label. A story that is alone has none.
    links: dict[int, Link]
    # Of the stories, by ascending label.
    profiles: StoryProfiles


def link_storylines(
    corpus: Corpus,
    stories: Ints,
    ids: Sequence[str],
    settings: GroupingSettings,
    workers: Workers = SERIAL,
) -> Linked:
    """Link stories into storylines. A story's label is an index into the articles' `ids`."""
    found = find_storylines(corpus, stories, settings.storyline_model, workers)
    return linked(found, stories, ids, explain_links(found, corpus, stories))


def linked(found: Storylines, stories: Ints, ids: Sequence[str], words: list[list[str]]) -> Linked:
    """The result of the storyline stage by article, with `words` for each of its rows."""
    rows = zip(found.stories.tolist(), found.partners.tolist(), words, strict=True)
    links = {story: Link(ids[to], tuple(shared)) for story, to, shared in rows if to != story}
    return Linked(found.labels[found.rows(stories)], links, found.profiles)


@dataclass(frozen=True)
class Groups:
    """The reprints, stories and storylines of a digest, with an entry for each article."""

    # The index of the earliest article with the same text.
    originals: Ints
    # Any numbers that are equal within a story.
    labels: Ints
    confidence: Floats
    # Articles that an earlier edition has carried: neither they nor their facts are shown again.
    in_edition: Bools
    # Story ids by label, where they are not simply the id of the earliest article.
    ids: Mapping[int, str] = field(default_factory=dict)
    # Any numbers that are equal within a storyline; without them each story is its own.
    storyline_labels: Ints | None = None
    # By the storyline's label: its id, if not that of its earliest story, and its last edition.
    storyline_ids: Mapping[int, str] = field(default_factory=dict)
    recaps: Mapping[int, Recap] = field(default_factory=dict)
    # By the story's label.
    links: Mapping[int, Link] = field(default_factory=dict)
    corrections: Sequence[Correction] = ()

    @classmethod
    def find(
        cls, corpus: Corpus, ids: Sequence[str], settings: GroupingSettings, workers: Workers
    ) -> Self:
        """Group a chronological corpus at all three levels."""
        if (own := settings.stories) is None:
            originals, found = group(corpus, settings, workers)
        else:
            originals = find_reprints(corpus, workers=workers)
            found = Grouping.of_labels(own_labels(own, ids))
        storylines, links, _ = link_storylines(corpus, found.labels, ids, settings, workers)
        in_edition = np.zeros(len(corpus), bool)
        return cls(
            originals, found.labels, found.confidence, in_edition, {}, storylines, links=links
        )

    @cached_property
    def stories(self) -> Ints:
        """Each article's story, numbered from 0 in the order of their earliest articles."""
        return np.unique(first_equal(self.labels), return_inverse=True)[1]

    @cached_property
    def count(self) -> int:
        return int(self.stories.max(initial=-1)) + 1

    @cached_property
    def earliest(self) -> Ints:
        """Each story's earliest article."""
        return np.unique(self.stories, return_index=True)[1]

    @cached_property
    def storyline_of_story(self) -> Ints:
        """The label of each story's storyline."""
        labels = self.labels if self.storyline_labels is None else self.storyline_labels
        return labels[self.earliest]

    @cached_property
    def storylines(self) -> Ints:
        """Each story's storyline, numbered from 0 in the order of their earliest stories."""
        return np.unique(first_equal(self.storyline_of_story), return_inverse=True)[1]

    @cached_property
    def shown_originals(self) -> Ints:
        """The earliest article with the same story and text. Those in editions count apart."""
        texts = self.stories * len(self.labels) + self.originals
        return first_equal(2 * texts + self.in_edition)

    @cached_property
    def continued(self) -> Bools:
        """The stories that an earlier edition has carried a part of."""
        return np.bincount(self.stories, self.in_edition, self.count) > 0

    @cached_property
    def superseded(self) -> Bools:
        """The articles that a later version contradicts."""
        superseded = np.zeros(len(self.labels), bool)
        superseded[[at for found in self.corrections for at in chain(*found.superseded)]] = True
        return superseded

    def with_corrections(self, corpus: Corpus) -> "Groups":
        """The same stories, in which each version of a corrected text is a text of its own."""
        corrections = find_corrections(corpus, self.originals, self.stories)
        texts = self.originals.copy()
        for found in corrections:
            for version in (found.current, *found.superseded):
                texts[version] = len(texts) * (version[0] + 1) + self.originals[version]
        return replace(self, originals=first_equal(texts), corrections=corrections)

    def story_ids(self, articles: Sequence[Article]) -> list[str]:
        earliest = self.earliest.tolist()
        return [self.ids.get(int(self.labels[at]), articles[at].id) for at in earliest]

    def take(self, articles: Ints) -> "Groups":
        storylines = self.storyline_labels
        return replace(
            self,
            originals=first_equal(self.originals[articles]),
            labels=self.labels[articles],
            confidence=self.confidence[articles],
            in_edition=self.in_edition[articles],
            storyline_labels=None if storylines is None else storylines[articles],
            corrections=(),
        )
