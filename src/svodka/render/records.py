"""The rows of a table on their way to a file: their cells, their batches and their limits."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import orjson

from svodka.errors import OutputError
from svodka.messages import Message

Batch = TypeVar("Batch")
Item = TypeVar("Item")
Records = Iterable[Mapping[str, Any]]

# A table is sparse if it has more than this many cells for each one that was given.
_SPARSE = 100
_BATCH_ROWS = 10_000
_HELD_BYTES = 2**25


def with_carried(results: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Add an input's other columns to a row; one named like a result gets a prefix."""
    for name, value in extra.items():
        while name in results or name.strip().casefold() in results:
            name = f"input_{name}"
        results[name] = value
    return results


def to_text(value: Any) -> str:
    """A plain value as the text of a cell: dates in ISO 8601, structures in JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, date | time):
        return value.isoformat()
    return orjson.dumps(value).decode()


def limit_empty_cells(records: Records, format_name: str, most: int) -> Records:
    """The records, refused once they form a sparse table of more than `most` cells.

    A format that stores or visits every empty cell would cost rows times columns.
    """
    names: set[str] = set()
    given = 0
    for rows, record in enumerate(records, 1):
        names.update(record)
        given += len(record)
        if (cells := rows * len(names)) > most and cells > _SPARSE * given:
            raise OutputError(
                Message("render.too_sparse", format=format_name, most=most, columns=len(names))
            )
        yield record


def batched(items: Iterable[Item], size: int = _BATCH_ROWS) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


@contextmanager
def spooled(batches: Iterable[Batch], folder: Path) -> Iterator[Iterator[Batch]]:
    """The batches, given back once all are read, since only then are a table's columns known.

    Those that do not fit in memory wait in a temporary file in `folder`.
    """
    with tempfile.SpooledTemporaryFile(_HELD_BYTES, dir=str(folder)) as file:
        count = 0
        for batch in batches:
            pickle.dump(batch, file, pickle.HIGHEST_PROTOCOL)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))
