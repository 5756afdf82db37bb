"""Cutting a long job's writes into batches, so that an edit never waits long for its turn."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from svodka.arrays import Ints, batches, first_equal, run_starts
from svodka.workers import Workers

Item = TypeVar("Item")

# The articles or stories of one transaction, which then takes some tens of milliseconds.
BATCH = 2_000


def in_batches(items: Sequence[Item], size: int | None = None) -> Iterator[Sequence[Item]]:
    size = size or BATCH
    return (items[begin : begin + size] for begin in range(0, len(items), size))


def whole_groups(*labellings: Ints) -> list[Ints]:
    """Batches of ascending positions, in which all that share a label of any kind are together."""
    size = len(labellings[0])
    roots, before = np.arange(size), np.zeros(0, np.int64)
    if size <= BATCH:
        return [roots]
    firsts = list(map(first_equal, labellings))
    while not np.array_equal(roots, before):
        before = roots
        for labels in firsts:
            least = roots.copy()
            np.minimum.at(least, labels, roots)
            roots = roots[least[labels]]
    order = np.argsort(roots, kind="stable")
    starts = run_starts(roots[order])
    return [
        np.sort(order[starts[b.start] : starts[b.stop]]) for b in batches(np.diff(starts), BATCH)
    ]


def one_ahead(items: Iterator[Item], workers: Workers) -> Iterator[Item]:
    """The items, each made in another thread while the one before is being used."""
    if workers.count == 1:
        yield from items
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
