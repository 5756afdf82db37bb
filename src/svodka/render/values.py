"""Turning whatever an input's columns hold into values that any format can store."""

import dataclasses
import math
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

import orjson

from svodka.readers.values import well_formed

_INT64 = range(-(2**63), 2**63)


def plain(value: Any) -> Any:
    """Reduce a value to None, bool, int, float, str, date, datetime, time, list and dict."""
    if isinstance(value, str):
        return well_formed(str(value))
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if int(value) in _INT64 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if type(value) in (datetime, date, time):
        return value
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return _plain_object(value)


def _plain_object(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    # pandas and numpy are told by their methods, so that neither has to be imported.
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "to_pydatetime"):
        return value.to_pydatetime(warn=False)
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        if value.dtype == "float32" and value.shape == ():
            return plain(float(str(value)))  # 0.9 rather than 0.8999999761581421
        is_time = value.dtype.kind == "M"
        return plain((value.astype("datetime64[us]") if is_time else value).tolist())
    return plain(str(value))


def with_carried(results: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Add an input's other columns to a row; one named like a result gets a prefix."""
    for name, value in extra.items():
        while name in results or name.strip().casefold() in results:
            name = f"input_{name}"
        results[name] = value
    return results


def to_json(value: Any, option: int = 0) -> bytes:
    try:
        return orjson.dumps(value, default=plain, option=option)
    except orjson.JSONEncodeError:
        # orjson never offers a huge integer, a lone surrogate or an odd key to `default`.
        return orjson.dumps(plain(value), option=option)


def to_text(value: Any) -> str:
    """A plain value as the text of a cell: dates in ISO 8601, structures in JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, date | time):
        return value.isoformat()
    return orjson.dumps(value).decode()
