"""Choosing the shards of a spooled input, and running a stage on each."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from svodka.arrays import Ints
from svodka.messages import Message
from svodka.model import Article
from svodka.scale.blocks import content_blocks, even_pieces, neighbour_links, sketch
from svodka.scale.records import Records
from svodka.scale.runner import Arrays, Done, Runner
from svodka.scale.sizes import piece_weight, window_weight
from svodka.scale.spool import Spool, load_articles
from svodka.stages.stories.timeline import credible_times, cut_windows
from svodka.text import analyse

Further = Callable[[Ints], tuple[object, ...]]
# The articles with their ids, and the further arguments of the function.
_Task = tuple[Records, list[str], tuple[object, ...]]


class Shard(NamedTuple):
    # Ascending numbers in the spool. The result's arrays index into this one.
    articles: Ints
    done: Done


@dataclass(frozen=True)
class Stage:
    """What a worker does with a shard: `function(corpus)`, or `function(corpus, articles)`."""

    label: str
    function: Callable[..., Arrays]
    morphology: bool = True
    reads_articles: bool = False
    # Gives the function's further arguments for a shard. It is called in the starting process.
    further: Further | None = None


@dataclass(frozen=True)
class ShardedRun:
    """Runs stages on the shards of a spool."""

    spool: Spool
    runner: Runner
    scratch: Path

    def take(self, articles: Ints) -> Self:
        """The run over some ascending articles, numbered anew."""
        return (
            self
            if len(articles) == len(self.spool)
            else replace(self, spool=self.spool.take(articles))
        )

    def pieces(self, articles: Ints) -> list[Ints]:
        """Shards that do not overlap, for work that compares no articles."""
        return even_pieces(articles, self.spool.weights, piece_weight())

    def map(
        self,
        label: str,
        function: Callable[..., Arrays],
        shards: list[Ints],
        further: Further | None = None,
    ) -> list[Shard]:
        """Have workers call `function(articles, *further(shard))` for each shard."""
        if not shards:
            return []

        def tasks() -> Iterator[tuple[str, _Task]]:
            for shard in shards:
                records, more = self.spool.records.take(shard), further(shard) if further else ()
                # The pickle is only hashed, never stored.
                name = hashlib.sha256(pickle.dumps((str(label), records.begins.tobytes(), more)))
                ids = [self.spool.ids[number] for number in shard.tolist()]
                yield name.hexdigest()[:32], (records, ids, more)

        done = list(self.runner.run(partial(_load, function), tasks(), label, len(shards)))
        return list(map(Shard, shards, done))

    def each(self, stage: Stage, shards: list[Ints], *, sketched: bool = False) -> list[Shard]:
        function = partial(_examine, replace(stage, further=None), sketched)
        return self.map(stage.label, function, shards, stage.further)

    def in_pieces(self, stage: Stage, articles: Ints) -> list[Shard]:
        return self.each(stage, self.pieces(articles))

    def overlapping(self, stage: Stage) -> list[Shard]:
        """Shards in the order in which they join: windows of time, then the undated articles.

        A window too heavy for one worker is blocked by content. So are the undated articles,
        together with their nearest dated ones.
        """
        times, weights = credible_times(self.spool.times), self.spool.weights
        undated, limit = np.flatnonzero(np.isnan(times)), window_weight()
        windows = cut_windows(times, weights / limit)
        if len(windows) <= 1 and weights.sum() <= limit:
            return self.each(stage, [np.arange(len(times))])
        sketching = Stage(Message("scale.sketching"), sketch, stage.morphology)

        def blocks(articles: Ints, others: Iterable[Shard] = ()) -> list[Ints]:
            asking = self.in_pieces(sketching, articles)
            linked, links = neighbour_links(asking, others, self.runner.workers)
            return content_blocks(linked, links, weights, piece_weight())

        dated = [
            articles
            for window in windows
            for articles in (blocks(window) if weights[window].sum() > limit else [window])
        ]
        shards = self.each(stage, dated, sketched=len(undated) > 0)
        return shards + self.each(stage, blocks(undated, shards)) if len(undated) else shards

    def notes(self, shards: list[Shard]) -> Records:
        """The notes of all the shards, end to end."""
        path = self.scratch / f"notes-{shards[0].done.path.stem if shards else ''}"
        return Records.write(path, (done.notes() for _, done in shards))


def _load(function: Callable[..., Arrays], task: _Task) -> Arrays:
    records, ids, further = task
    return function(load_articles(records, ids), *further)


def _examine(stage: Stage, sketched: bool, articles: list[Article], *further: object) -> Arrays:
    corpus = analyse(articles, morphology=stage.morphology)
    given = (corpus, articles) if stage.reads_articles else (corpus,)
    arrays = stage.function(*given, *further)
    return arrays | (sketch(corpus) if sketched else {})
