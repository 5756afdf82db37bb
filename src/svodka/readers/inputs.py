"""Inputs given in Python: paths, texts, dicts, articles, and pandas, Polars or Arrow tables."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any

from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.readers.arguments import path_or_text
from svodka.readers.columns import (
    HEADER_DEPTH,
    OWN_COLUMNS,
    Row,
    find_fields,
    find_header,
    holds_articles,
)
from svodka.readers.context import ReadContext
from svodka.readers.formats.json_files import rows_in
from svodka.readers.limits import PastLimit
from svodka.readers.records import Table
from svodka.readers.values import clean_records

GIVEN = "input"

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def each_input(inputs: Any) -> Iterator[Any]:
    """The inputs one by one, with every string that means a file turned into a `Path`."""
    if isinstance(inputs, str):
        yield path_or_text(inputs)
    elif isinstance(inputs, os.PathLike):
        yield Path(inputs)
    elif isinstance(inputs, Article | Mapping) or is_frame(inputs):
        yield inputs
    elif isinstance(inputs, Iterable) and not isinstance(inputs, bytes | bytearray | io.IOBase):
        # In a column of a frame, a post that is only a link or a file's name is still a text.
        is_column = hasattr(inputs, "dtype")
        for item in inputs:
            if is_column and isinstance(item, str) and item.strip():
                yield {"text": item}
            else:
                yield from (None,) if _is_missing(item) else each_input(item)
    else:
        raise UsageError(Message("readers.input_type", kind=type(inputs).__name__))


def is_frame(item: Any) -> bool:
    return hasattr(type(item), "columns")


def given_articles(
    items: Iterable[tuple[int, Any]], context: ReadContext, name: str = GIVEN
) -> Iterator[Article]:
    """Articles from numbered texts, dicts and `Article`s, checked as a file's rows would be."""
    table = Table(name, context, "item")

    def rows() -> Iterator[Row]:
        for number, item in items:
            if context.report.input_rows:
                context.report.input_rows.size = number
            try:
                if isinstance(item, Article):
                    record = {name: getattr(item, name) for name in OWN_COLUMNS}
                    yield table.article_row(
                        number, clean_records(record), clean_records(item.extra)
                    )
                elif not item or (isinstance(item, str) and item.isspace()):
                    context.reject(Message("readers.no_text"), table.place(number))
                else:
                    yield from rows_in(clean_records(item), number, table)
            except PastLimit as error:
                context.reject_row(table.place(number), *error.args)

    return table.articles(table.checked(rows()))


def _is_missing(item: Any) -> bool:
    return not isinstance(item, str | Mapping | list) and clean_records(item) is None


def frame_columns(frame: Any) -> tuple[list[Any], list[Any]]:
    """The names and the series of a library's table, read by its own methods, with no import."""
    if hasattr(frame, "column_names"):
        return frame.column_names, frame.columns
    if not hasattr(frame, "iloc"):
        frame = frame.lazy().collect()
        return frame.columns, frame.get_columns()
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return clean_records(list(frame.columns)), [series for _, series in frame.items()]


def cells_of(series: Any) -> list[Any]:
    """The values of a pandas, Polars or Arrow column, with None for the missing ones."""
    if isinstance(series, list):
        return series
    if hasattr(series, "to_pylist"):
        import pyarrow

        return _times(series) if pyarrow.types.is_timestamp(series.type) else series.to_pylist()
    if not hasattr(series, "iloc"):
        return series.to_list()
    # Integers, and strings that Arrow holds, need no cleaning.
    dtype = series.dtype
    if dtype.kind in "iu" or (dtype.type is str and getattr(dtype, "storage", "") == "pyarrow"):
        return series.to_numpy(object, na_value=None).tolist()
    return clean_records(series.to_list())


def read_frame(frame: Any, name: str, context: ReadContext) -> Iterator[Article]:
    names, series = frame_columns(frame)
    columns = list(map(cells_of, series))
    if columns and columns[0]:
        # A frame made from a sheet with title rows has its real header among the values.
        position, _ = find_header([names, *_first_rows(columns)], context.columns)
        if given := context.report.input_rows:
            fields = {} if position or context.plain_rows else find_fields(names, context.columns)
            given.size, given.above = len(columns[0]), position
            used = [at for found in fields.values() for at in found]
            # A pandas column may change in place. Its copy shares the strings.
            given.key_columns = {
                names[at]: series[at].copy() if hasattr(frame, "iloc") else series[at]
                for at in (used if holds_articles(fields) else range(len(names)))
            }
        if position:
            names = [column[position - 1] for column in columns]
            columns = [column[position:] for column in columns]
        yield from read_columns(name, names, [columns], context)


def read_columns(
    name: str, names: Sequence[Any], batches: Iterable[list[list[Any]]], context: ReadContext
) -> Iterator[Article]:
    table, rest = Table(name, context), iter(batches)
    first = next(rest, [])
    header = table.header(names, _first_rows(first))
    cells = chain.from_iterable(zip(*columns, repeat("")) for columns in chain([first], rest))
    return table.articles(zip(count(1), repeat(header), cells if first else ()))


def _first_rows(columns: list[list[Any]]) -> list[tuple[Any, ...]]:
    return list(zip(*(column[:HEADER_DEPTH] for column in columns), strict=True))


def arrow_columns(batch: Any) -> list[list[Any]]:
    return list(map(cells_of, batch.columns))


def _times(column: Any) -> list[datetime | None]:
    """A column of timestamps as datetimes. Arrow's own conversion is slow and imports pandas."""
    zone = resolve_zone(column.type.tz) if column.type.tz else None
    per_second = _PER_SECOND[column.type.unit]

    def moment(ticks: int) -> datetime | None:
        try:
            found = _EPOCH + timedelta(microseconds=ticks * 10**6 // per_second)
            return found.astimezone(zone) if zone else found.replace(tzinfo=None)
        except OverflowError:
            return None

    arrays = getattr(column, "chunks", [column])
    return [
        None if t is None else moment(t)
        for array in arrays
        for t in array.view("int64").to_pylist()
    ]
