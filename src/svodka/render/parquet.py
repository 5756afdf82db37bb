"""Writing rows as Parquet, in which a column has one type: a mixed one becomes text."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from svodka.codec import plain
from svodka.render.records import Records, batched, limit_empty_cells, spooled, to_text

_MOST_SPARSE_CELLS = 10_000_000


def write_parquet(records: Records, path: Path, header: Iterable[str] = ()) -> None:
    types: dict[str, Any] = dict.fromkeys(header, pyarrow.null())

    def typed(rows: Records) -> Any:
        names = dict.fromkeys(chain.from_iterable(rows))
        arrays = {plain(str(name)): _array([row.get(name) for row in rows]) for name in names}
        for name, array in arrays.items():
            types[name] = _common_type(types.get(name, pyarrow.null()), array.type)
        return pyarrow.table(arrays)

    records = limit_empty_cells(records, "Parquet", _MOST_SPARSE_CELLS)
    with (
        spooled(map(typed, batched(records)), path.parent) as tables,
        path.open("wb") as stream,
        pyarrow.parquet.ParquetWriter(stream, pyarrow.schema(types), compression="zstd") as writer,
    ):
        for table in tables:
            columns = {name: _column(table, name, kind) for name, kind in types.items()}
            writer.write_table(pyarrow.table(columns))


def _array(values: list[Any]) -> Any:
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({str}, {datetime}):
        # The commonest columns are plain already, but for a rare lone surrogate.
        with suppress(UnicodeError, pyarrow.ArrowException):
            return pyarrow.array(values)
    values = list(map(plain, values))
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) < 2 or kinds == {int, float}:
        with suppress(pyarrow.ArrowException):
            array = pyarrow.array(values)
            if "struct<>" not in str(array.type):  # Parquet has no empty structure
                return array
    return _as_text(values)


def _as_text(values: list[Any]) -> Any:
    texts = [None if value is None else to_text(value) for value in values]
    return pyarrow.array(texts, pyarrow.string())


def _common_type(earlier: Any, later: Any) -> Any:
    if pyarrow.types.is_timestamp(earlier) and pyarrow.types.is_timestamp(later):
        # As within a batch, the first zone stands for all.
        return earlier
    schemas = [pyarrow.schema({"": earlier}), pyarrow.schema({"": later})]
    try:
        return pyarrow.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pyarrow.ArrowException:
        return pyarrow.string()


def _column(table: Any, name: str, kind: Any) -> Any:
    if name not in table.column_names:
        return pyarrow.nulls(len(table), kind)
    column = table[name]
    if column.type == kind:
        return column
    if kind == pyarrow.string():
        return _as_text(column.to_pylist())
    if pyarrow.types.is_nested(kind):
        # Older versions of Arrow cannot add a field to a structure by casting.
        return pyarrow.array(column.to_pylist(), kind)
    return column.cast(kind, safe=False)
