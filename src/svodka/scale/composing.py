"""Composing the storylines of a large digest: the shown ones at once, the rest when asked for."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import get_args

import numpy as np

from svodka.arrays import Ints, distinct, ranges, sorting_order, starts_of
from svodka.codec import Json, decode, encode, pack, unpack
from svodka.compose.choice import Choice
from svodka.compose.digest import assemble_digest
from svodka.compose.lazy import NoticesById, Stories
from svodka.compose.ranking import FOLLOWER_SHARE
from svodka.compose.settings import Settings
from svodka.messages import Message, translate
from svodka.model import Article, Kind, Language, Story
from svodka.scale.batches import Batch, GroupedPart
from svodka.scale.records import Records
from svodka.scale.runner import Arrays, as_notes, as_value
from svodka.scale.shards import ShardedRun
from svodka.stages.junk import NEWS
from svodka.stages.rubrics import RubricSet
from svodka.text import analyse

# Starts a run over the articles of a digest.
Starting = Callable[[], AbstractContextManager[ShardedRun]]

_STORYLINES_READ = 200


@dataclass(frozen=True)
class Composed:
    """Storylines that workers have composed, as records in the order of their numbers."""

    storylines: Ints
    records: Records
    notices: NoticesById


@dataclass(frozen=True)
class Composer:
    """Has storylines composed, and reads them back with their standing in the whole input."""

    part: GroupedPart
    choice: Choice
    settings: Settings
    language: Language

    def compose(self, run: ShardedRun, storylines: Ints, label: str) -> Composed:
        """Compose ascending storylines. `run` is over the part's articles."""
        batches = self.part.cut(self.articles_of(storylines))
        function = partial(_compose, _for_batches(self.settings, self.language))
        shards = run.map(label, function, batches, lambda own: (self.part.batch(own),))
        found = (done.value("notices").items() for _, done in shards)
        notices = {id_: tuple(texts) for id_, texts in chain.from_iterable(found)}
        return Composed(storylines, run.notes(shards), notices)

    def articles_of(self, storylines: Ints) -> Ints:
        order, starts = self._members
        return order[ranges(starts[storylines], starts[storylines + 1])]

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        storylines = self.part.storylines
        return sorting_order(storylines), starts_of(np.bincount(storylines))

    def read(self, composed: Composed, storylines: Ints) -> Iterator[Stories]:
        members = self.articles_of(storylines)
        articles = {a.id: a for a in self.part.whole.spool.articles(self.part.numbers[members])}
        numbers = dict(zip(articles, self.part.groups.stories[members].tolist(), strict=True))
        records = composed.records.take(np.searchsorted(composed.storylines, storylines))
        for storyline, record in zip(storylines.tolist(), records, strict=True):
            stories, cited = unpack(record)
            articles |= {one["id"]: decode(Article, one) for one in cited}
            placed = self._place(storyline, [(numbers[story["id"]], story) for story in stories])
            yield tuple(decode(Story, story, articles) for story in placed)

    def _place(self, storyline: int, stories: list[tuple[int, Json]]) -> list[Json]:
        """The numbered stories, the lead first, with what depends on the other storylines."""
        choice = self.choice
        is_shown, score = bool(choice.shown[storyline]), float(choice.scores[storyline])
        # A batch does not know which stories are too doubtful to show.
        _, lead = max(stories, key=lambda pair: (choice.may_show[pair[0]], pair[1]["importance"]))
        whole = lead["importance"] or 1
        for number, story in stories:
            share = 1 if story is lead else min(story["importance"] / whole, FOLLOWER_SHARE)
            story["importance"], story["importance_reasons"] = score * share, []
            story["shown"] = is_shown and bool(choice.may_show[number])
            story["routine"] = bool(choice.routine[storyline])
            story["kind"] = get_args(Kind)[choice.kinds[number]]
            if choice.kinds[number] == NEWS:
                story["kind_reason"] = ""
        if lead["shown"]:
            reasons = choice.importance.reasons(storyline)
            lead["importance_reasons"] = [translate(reason, self.language) for reason in reasons]
        return [lead, *(story for _, story in stories if story is not lead)]


def _for_batches(settings: Settings, language: Language) -> Settings:
    """The settings with which a batch keeps every storyline, and spends nothing on their order."""
    rubrics = settings.rubrics if isinstance(settings.rubrics, RubricSet) else None
    if rubrics:
        plain = tuple(replace(rubric, weight=1.0, most=None) for rubric in rubrics.rubrics)
        rubrics = replace(rubrics, rubrics=plain, keep_unmatched=True)
    return replace(
        settings, language=language, rubrics=rubrics, order="importance", top=None, watchlist=None
    )


def _compose(settings: Settings, articles: list[Article], batch: Batch) -> Arrays:
    selection = batch.selection(analyse(articles), articles, settings.query)
    digest = assemble_digest(selection, settings, counted=False)
    runs = (run for section in digest.sections for run in section.runs())
    records = {stories[0].storyline: _record(stories) for stories in runs}
    in_order = [records[id_] for id_ in batch.groups.storyline_ids.values()]
    return as_notes(in_order) | as_value("notices", digest.notices)


def _record(stories: list[Story]) -> bytes:
    """A storyline's stories, and the articles of other storylines whose legal notices they cite."""
    cited: dict[str, Article] = {}
    encoded = [encode(story, cited) for story in stories]
    own = {article.id for story in stories for article in story.articles}
    return pack((encoded, [encode(article) for id_, article in cited.items() if id_ not in own]))


@dataclass(frozen=True)
class StoredStorylines:
    """All the storylines of a digest. Those that it does not show are composed on first use."""

    composer: Composer
    shown: dict[int, Stories]
    shown_notices: NoticesById
    run: Starting

    @cached_property
    def _rest(self) -> Composed:
        choice = self.composer.choice
        rest = distinct(choice.placed[~choice.shown[choice.placed]])
        with self.run() as run:
            return self.composer.compose(run, rest, Message("scale.composing_rest"))

    def notices(self) -> NoticesById:
        return {**self.shown_notices, **self._rest.notices}

    def read(self, storylines: Ints) -> Iterator[Stories]:
        for first in range(0, len(storylines), _STORYLINES_READ):
            own = storylines[first : first + _STORYLINES_READ]
            unshown = own[~self.composer.choice.shown[own]]
            stored = self.composer.read(self._rest, unshown) if len(unshown) else iter(())
            yield from (self.shown.get(number) or next(stored) for number in own.tolist())
