"""Going over a table of any length twice: its columns are known only once all rows are seen."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from svodka.render.values import plain

Batch = TypeVar("Batch")
Records = Iterable[Mapping[str, Any]]
Columns = dict[str, list[Any]]

_BATCH_ROWS = 10_000
_HELD_BYTES = 2**25


def by_column(records: Records) -> Columns:
    """The values as they are, in order of the columns' first appearance; a missing one is None."""
    rows = list(records)
    names = dict.fromkeys(chain.from_iterable(rows))
    return {plain(str(name)): [row.get(name) for row in rows] for name in names}


def column_batches(records: Records) -> Iterator[Columns]:
    records = iter(records)
    while batch := by_column(islice(records, _BATCH_ROWS)):
        yield batch


@contextmanager
def set_aside(batches: Iterable[Batch], folder: Path) -> Iterator[Iterator[Batch]]:
    """Take in all the batches, then give them again. Many wait in a nameless file in `folder`."""
    with tempfile.SpooledTemporaryFile(_HELD_BYTES, dir=str(folder)) as file:
        count = 0
        for batch in batches:
            pickle.dump(batch, file, pickle.HIGHEST_PROTOCOL)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))
