"""Results as pandas and Polars frames, whose columns keep their types with nulls or no rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import is_dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import chain
from operator import attrgetter, itemgetter
from types import GenericAlias, NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import orjson

from svodka.arrays import owners, starts_of
from svodka.codec import plain

# A cell that is a list may be given as JSON bytes, which Polars reads without Python's objects.
Columns = dict[str, list[Any]]
# Each column is read once, or not at all.
LazyColumns = Mapping[str, Iterable[Any]]
# The type of each column's values: str, int, float, bool, datetime, a dataclass, a list of one of
# these or, if unknown, object.
Types = Mapping[str, Any]

_PANDAS_NULLABLE: dict[type, str] = {int: "Int64", bool: "boolean"}


@cache
def field_types(row_type: Any) -> Types:
    """The type of the column that each field of a dataclass makes."""
    return {name: _column_type(hint) for name, hint in get_type_hints(row_type).items()}


def list_of(kind: Any) -> Any:
    return GenericAlias(list, kind)


def _column_type(hint: Any) -> Any:
    origin = get_origin(hint) or hint
    if origin in (Union, UnionType):
        types = {_column_type(option) for option in get_args(hint) if option is not NoneType}
        return types.pop() if len(types) == 1 else object
    if origin is Literal:
        return type(get_args(hint)[0])
    if origin in (list, tuple):
        items = {_column_type(item) for item in get_args(hint) if item is not ...}
        return list_of(items.pop() if len(items) == 1 else object)
    is_known = origin in (str, int, float, bool, datetime) or is_dataclass(origin)
    return origin if is_known else object


def as_columns(records: Iterable[Mapping[str, Any]], names: Iterable[str]) -> Columns:
    """Records as columns: first those of `names`, then any others that a record has."""
    records = list(records)
    every = dict.fromkeys(names) | {name: None for record in records for name in record}
    return {name: [record.get(name) for record in records] for name in every}


def pandas_frame(columns: Columns, types: Types, index: Any = None) -> Any:
    import pandas

    def array(values: list[Any], kind: Any) -> Any:
        if _holds_times(values, kind):
            # A column has one zone, so the rarer offsets are converted to the commonest.
            zones = Counter(value.tzinfo for value in values if value).most_common(1)
            times = pandas.array(_in_utc(values), dtype="datetime64[us, UTC]")
            return times.tz_convert(zones[0][0] if zones else UTC)
        if get_origin(kind) is list:
            cells = (orjson.loads(v) if type(v) is bytes else v for v in values)
            return np.fromiter(cells, object, len(values))
        if kind is str:
            # Before pandas 3 there is no such dtype, and None would become "None".
            return pandas.array(values, "str") if has_strings else np.array(values, object)
        if kind in _PANDAS_NULLABLE and None in values:
            return pandas.array(values, _PANDAS_NULLABLE[kind])
        return np.array(values, kind) if kind in (int, float, bool) else pandas.Series(values).array

    has_strings = not isinstance(pandas.api.types.pandas_dtype("str"), np.dtype)
    arrays = {name: array(values, types.get(name, object)) for name, values in columns.items()}
    return pandas.DataFrame(arrays, index, copy=False)


def polars_frame(columns: Columns, types: Types) -> Any:
    import polars

    return polars.DataFrame(
        {n: _polars_series(v, types.get(n, object)) for n, v in columns.items()}
    )


def _polars_series(values: list[Any], kind: Any) -> Any:
    """Lists and records are built from flat columns, which is many times quicker for Polars."""
    import polars

    if _holds_times(values, kind):
        times = polars.Series(_in_utc(values), dtype=polars.Datetime("us", "UTC"))
        zones = {getattr(value.tzinfo, "key", None) for value in values if value}
        # Polars knows named zones only, and no bare offsets.
        is_named = len(zones) == 1 and zones.isdisjoint({None, "local"})
        return times.dt.convert_time_zone(str(*zones)) if is_named else times
    known = {str: polars.String, int: polars.Int64, float: polars.Float64, bool: polars.Boolean}
    if kind in known:
        return polars.Series(values, dtype=known[kind])
    if get_origin(kind) is list:
        return _polars_lists(values, *get_args(kind))
    if is_dataclass(kind) and all(values):
        get = itemgetter if values and isinstance(values[0], dict) else attrgetter
        fields = field_types(cast(Hashable, kind))
        return polars_frame({n: list(map(get(n), values)) for n in fields}, fields).to_struct()
    # Unlike a series, a frame looks at all the values before it settles on their type.
    cells: Any = [{"cell": value} for value in plain(values)] or {"cell": []}
    return polars.DataFrame(cells, infer_schema_length=None, strict=False).to_series()


def _polars_lists(values: list[Any], kind: Any) -> Any:
    import polars

    filled = list(filter(None, values))
    if filled and type(filled[0]) is bytes:
        texts = polars.Series(values, dtype=polars.Binary).cast(polars.String)
        return texts.str.json_decode(_polars_lists([], kind).dtype)
    items = _polars_series(list(chain.from_iterable(filled)), kind).to_frame("item")
    owner = polars.Series(owners(starts_of(list(map(len, filled))))).set_sorted()
    lists = items.group_by(owner, maintain_order=True).agg("item")["item"]
    if len(filled) == len(values):
        return lists
    is_filled = np.array(list(map(bool, values)))
    places = np.where(is_filled, np.cumsum(is_filled) + 1, [v is not None for v in values])
    return polars.concat([polars.Series("item", [None, []], lists.dtype), lists]).gather(places)


def _holds_times(values: list[Any], kind: type) -> bool:
    """Whether the column is one of times with offsets, as a field or a carried column may be."""
    if kind is not object:
        return kind is datetime
    are_times = all(v is None or (isinstance(v, datetime) and v.tzinfo) for v in values)
    return are_times and any(values)


def _in_utc(times: list[datetime | None]) -> list[datetime | None]:
    return [time and time.astimezone(UTC) for time in times]
