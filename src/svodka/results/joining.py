"""Putting a result beside the rows of the user's frame."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from itertools import accumulate, groupby, pairwise, starmap
from typing import Any, NamedTuple

from svodka.codec import field_values
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.readers.columns import find_fields
from svodka.readers.context import ReadContext
from svodka.readers.ids import with_unique_ids
from svodka.readers.inputs import cells_of, frame_columns, is_frame
from svodka.readers.stream import stream
from svodka.readers.values import as_text
from svodka.results.frames import Columns, Types, list_of, pandas_frame, polars_frame
from svodka.results.matching import ABSENT, is_converted, places_among, tell_apart
from svodka.run_report import InputRows, Report

# Put before the name of a result's column, if the frame has one of that name.
PREFIX = "svodka_"
# The fields that hold the id of an article.
_ID_FIELDS = ("id", "original", "story", "partner", "storyline", "storyline_partner")
# What fits in 64 bits.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


class _Fates(NamedTuple):
    """What became of each row of a frame."""

    # Its article's id or, if the input held no articles, the position of its result.
    keys: list[Any]
    # For a row without a key, why it has none.
    reasons: list[str | None]


def join_columns(results: Columns, types: Types, report: Report, frame: Any) -> Any:
    """The frame with the columns of a result, whose fields have `types`, and with `skipped`."""
    is_pandas = hasattr(frame, "iloc")
    if not is_frame(frame) or not (is_pandas or hasattr(frame, "lazy")):
        raise UsageError(Message("library.join_needs_frame", kind=type(frame).__name__))
    frame = frame if is_pandas else frame.lazy().collect()
    if "id" not in results and "occurrences" not in results:
        raise UsageError(Message("library.nothing_to_join"))
    names, series = frame_columns(frame)
    fates = _fates(report, frame, dict(zip(names, series, strict=True)))

    by_position = isinstance(next((key for key in fates.keys if key is not None), None), int)
    # An article has any number of passages, and of rows that give a place in it.
    has_several = "occurrences" in types or {"start", "article"} <= types.keys()
    fields = {name: column for name, column in results.items() if name != "id"}
    columns: Columns = {} if by_position else {"id": fates.keys}
    if has_several:
        columns |= _several_for_each(fates.keys, results, fields)
    else:
        columns |= _one_for_each(fates.keys, None if by_position else results["id"], fields)
    columns["skipped"] = fates.reasons
    kinds = {name: list_of(kind) if has_several else kind for name, kind in types.items()}
    kinds |= {"id": str, "skipped": str}
    if not by_position and (found := find_fields(names, report.columns).get("id")):
        _follow_own_ids(columns, kinds, cells_of(series[found[0]]))

    taken = {*frame.columns, *(frame.index.names if is_pandas else ())}
    renamed = {name: _free_name(name, taken) for name in columns}
    if not is_pandas:
        return frame.hstack(polars_frame(columns, kinds).rename(renamed))
    added = pandas_frame(
        {name: _as_dicts(column) for name, column in columns.items()}, kinds, frame.index
    )
    # Arrays are assigned by position, so a repeated index does no harm.
    return frame.assign(**{renamed[name]: column.array for name, column in added.items()})


def _one_for_each(keys: list[Any], ids: list[str] | None, fields: Columns) -> Columns:
    """The fields of each key's row. Without the rows' `ids`, the keys are their positions."""
    if keys == ids:
        return fields
    size = len(next(iter(fields.values()), ()))
    rows = dict(zip(range(size) if ids is None else ids, range(size), strict=True))
    places = [rows.get(key, ABSENT) for key in keys]
    return {name: _picked(column, places) for name, column in fields.items()}


def _several_for_each(keys: list[Any], results: Columns, fields: Columns) -> Columns:
    """A list of each field's values in the rows of each key."""
    if "occurrences" in results:
        pairs = {(o.id, at) for at, found in enumerate(results["occurrences"]) for o in found}
        owners, order = ([pair[side] for pair in sorted(pairs)] for side in (0, 1))
        fields = {name: _picked(column, order) for name, column in fields.items()}
    else:
        owners = results["id"]
    counts = Counter(owners)
    # An article's rows usually stand together already.
    if sum(1 for _ in groupby(owners)) > len(counts):
        ranks = {owner: rank for rank, owner in enumerate(counts)}
        order = sorted(range(len(owners)), key=lambda at: ranks[owners[at]])
        fields = {name: _picked(column, order) for name, column in fields.items()}
    bounds = pairwise(accumulate(counts.values(), initial=0))
    runs = {None: None} | dict(zip(counts, starmap(slice, bounds), strict=True))
    cuts = [runs.get(key, slice(0)) for key in keys]
    return {name: [cut and column[cut] for cut in cuts] for name, column in fields.items()}


def _as_dicts(values: list[Any]) -> list[Any]:
    """Dataclasses in lists of any depth as dicts, which pandas can save and unnest."""
    first = next(filter(None, values), None)
    inner = first
    while isinstance(inner, list | tuple) and inner:
        inner = inner[0]
    if not is_dataclass(inner):
        return values
    if inner is first:
        return list(map(field_values, values))
    return [cell and _as_dicts(cell) for cell in values]


def _picked(values: list[Any], places: Iterable[int], absent: Any = None) -> list[Any]:
    return list(map([*values, absent].__getitem__, places))


def _fates(report: Report, frame: Any, columns: dict[Any, Any]) -> _Fates:
    given = report.input_rows
    if given is None or len(set(given.kept)) < len(given.kept):
        return _fates_by_id(report, frame)
    fates = _recorded_fates(given)
    if given.key_columns is None:
        if given.size != len(frame):
            raise UsageError(Message("library.other_length", rows=len(frame), given=given.size))
        return fates
    names = _usable_columns(given.key_columns, columns)
    places = places_among([given.key_columns[n] for n in names], [columns[n] for n in names])
    if isinstance(places, range):
        return fates
    if places and max(places) == ABSENT:
        raise UsageError(Message("library.other_frame"))
    absent = str(Message("library.not_in_input"))
    return _Fates(_picked(fates.keys, places), _picked(fates.reasons, places, absent))


def _usable_columns(read: dict[Any, Any], columns: dict[Any, Any]) -> list[Any]:
    """The columns that were read, less those dropped or turned into times, if the rest will do."""
    missing = [str(name) for name in read if name not in columns]
    left = [
        name for name in read if name in columns and not is_converted(read[name], columns[name])
    ]
    if len(left) == len(read) or tell_apart([read[name] for name in left], list(read.values())):
        return left
    if missing:
        raise UsageError(Message("library.join_needs_columns", columns=missing))
    return list(read)


def _recorded_fates(given: InputRows) -> _Fates:
    kept = [number for number in given.kept if number not in given.reasons]
    found: Sequence[str | int] = range(len(kept)) if given.ids is None else given.ids
    keys: list[Any] = [None] * given.size
    reasons: list[str | None] = [str(Message("readers.no_text"))] * given.size
    repeated, first = str(Message("readers.repeated_row")), given.above - 1
    for number, key in zip(kept, found, strict=True):
        if key == "":
            reasons[first + number] = repeated
        else:
            keys[first + number], reasons[first + number] = key, None
    for number, reason in given.reasons.items():
        reasons[first + number] = str(reason)
    return _Fates(keys, reasons)


def _fates_by_id(report: Report, frame: Any) -> _Fates:
    """For a result that came from files: the frame is read as they were, and ids are matched."""
    if report.ids is None:
        raise UsageError(Message("library.join_needs_input"))
    context = ReadContext(zone=resolve_zone(report.zone), columns=report.columns)
    with_unique_ids(stream(frame, context, lambda _: ()), context)
    assert context.report.input_rows
    (keys, reasons), known = _recorded_fates(context.report.input_rows), set(report.ids)
    if keys and known.isdisjoint(keys):
        raise UsageError(Message("library.other_frame"))
    absent = str(Message("library.not_in_input"))
    for at, key in enumerate(keys):
        if key is not None and key not in known:
            keys[at], reasons[at] = None, absent
    return _Fates(keys, reasons)


def _follow_own_ids(columns: Columns, types: dict[str, Any], own: list[Any]) -> None:
    """Leave out ids that the frame has already and, if those are integers, make the others so."""
    keys = columns["id"]
    if keys == own or all(
        key is None or key == as_text(cell) for key, cell in zip(keys, own, strict=True)
    ):
        del columns["id"]
    if not all(issubclass(kind, int | float | None) for kind in set(map(type, own))):
        return
    holding_ids = [name for name in _ID_FIELDS if name in columns]
    distinct = set().union(*(columns[name] for name in holding_ids)) - {None}
    if all(map(_is_integer, distinct)):
        for name in holding_ids:
            columns[name], types[name] = [key and int(key) for key in columns[name]], int


def _is_integer(text: str) -> bool:
    return bool(_INTEGER.fullmatch(text)) and abs(int(text)) < 2**63


def _free_name(name: str, taken: set[Any]) -> str:
    while name in taken:
        name = PREFIX + name
    return name
