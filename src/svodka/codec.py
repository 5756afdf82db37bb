"""The one serialiser: model values to JSON and back, driven by their dataclass fields.

A field that is added to a dataclass is stored with no change here, and data that was stored
before it existed gets the field's default.

msgspec does much of this, but it has no hook for a dataclass, so it cannot name an article by its
id, and it neither writes nor reads an offset with seconds, which Moscow dates before 1919 have.
"""

import dataclasses
import math
import re
from collections.abc import Callable, Hashable, Mapping
from datetime import date, datetime, time, tzinfo
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import orjson

from svodka.dates import resolve_zone
from svodka.model import Article

Json = dict[str, Any]
Value = TypeVar("Value")

_INT64 = range(-(2**63), 2**63)
_SURROGATE = re.compile("[\ud800-\udfff]")

# A value that JSON lacks is written as an object with one key: this prefix and its type.
_TAG = "\0svodka "
_UNTAGGERS: dict[str, Callable[[Any], Any]] = {
    f"{_TAG}datetime": datetime.fromisoformat,
    f"{_TAG}date": date.fromisoformat,
    f"{_TAG}time": time.fromisoformat,
    f"{_TAG}int": lambda digits: int(digits, 16),
    f"{_TAG}float": float,
    f"{_TAG}str": lambda digits: bytes.fromhex(digits).decode(errors="surrogatepass"),
    f"{_TAG}dict": lambda pairs: {_untagged(key): _untagged(item) for key, item in pairs},
}


def encode(value: Any, articles: dict[str, Article] | None = None) -> Json:
    """A dataclass as a JSON object. An article within it becomes its id and joins `articles`."""
    values: Json = _encoder(value.__class__)(value, {} if articles is None else articles)
    return values


def decode(
    kind: type[Value], stored: Mapping[str, Any], articles: Mapping[str, Article] | None = None
) -> Value:
    """The dataclass that `encode` was given. Keys that are not its fields are ignored."""
    value: Value = _decoder(cast(Hashable, kind))(stored, articles)
    return value


def field_values(value: Any, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """The fields of an article or another dataclass by name, with their values as they are."""
    return {name: getattr(value, name) for name in field_names(value.__class__, without)}


@cache
def field_names(kind: Any, without: tuple[str, ...] = ()) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if field.name not in without)


def pack_article(article: Article) -> bytes:
    """An article as bytes for a temporary file: a line of JSON, then the text."""
    values = encode(article)
    text = values.pop("text").encode(errors="surrogatepass")
    return b"%b\n%b" % (to_json(values), text)


def unpack_article(data: bytes, id_: str | None = None) -> Article:
    """The article that `pack_article` was given; with `id_`, under that id."""
    line, _, text = data.partition(b"\n")
    values = orjson.loads(line)
    values["text"] = text.decode(errors="surrogatepass")
    if id_ is not None:
        values["id"] = id_
    return decode(Article, values)


def pack(value: Any) -> bytes:
    """Any value as a line of JSON that keeps dates, huge integers, NaN and lone surrogates."""
    return orjson.dumps(_tagged(value))


def unpack(data: bytes) -> Any:
    """What `pack` was given, with tuples as lists and other objects as `plain` leaves them."""
    value = orjson.loads(data)
    return _untagged(value) if b"\\u0000svodka" in data else value


def to_json(value: Any, option: int = 0) -> bytes:
    """Any value as JSON for an output, in which it stands as `plain` leaves it."""
    try:
        return orjson.dumps(value, default=plain, option=option)
    except orjson.JSONEncodeError:
        # orjson never offers a huge integer, a lone surrogate or an odd key to `default`.
        return orjson.dumps(plain(value), option=option)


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
    # pandas and numpy are recognised by their methods, so that neither has to be imported.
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


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which no encoding can write."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def zone_name(zone: tzinfo) -> str:
    """A name of the time zone that `resolve_zone` reads."""
    name = getattr(zone, "key", None)
    if name and name != "local":
        return str(name)
    offset = datetime.now(zone).isoformat(timespec="minutes")[-6:]
    return "UTC" if offset == "+00:00" else offset


class _Converter(NamedTuple):
    """How the values of one type become JSON and come back. Both also take the articles by id."""

    encode: Callable[[Any, Any], Any]
    decode: Callable[[Any, Any], Any]


_UNCHANGED = _Converter(lambda value, _: value, lambda value, _: value)


@cache
def _encoder(kind: Any) -> Callable[[Any, Any], Any]:
    names, converters = field_names(kind), [(n, c.encode) for n, c in _converters(kind).items()]
    # With one name alone it would give a value and not a tuple.
    values_of = attrgetter(*names, *names[:1])

    def encode_fields(value: Any, articles: Any) -> Json:
        values = dict(zip(names, values_of(value), strict=False))
        for name, convert in converters:
            if (field := values[name]) is not None:
                values[name] = convert(field, articles)
        return values

    return encode_fields


@cache
def _decoder(kind: Any) -> Callable[[Any, Any], Any]:
    names, converters = (
        set(field_names(kind)),
        [(n, c.decode) for n, c in _converters(kind).items()],
    )

    def decode_fields(stored: Any, articles: Any) -> Any:
        values = (
            dict(stored)
            if names.issuperset(stored)
            else {n: stored[n] for n in names & set(stored)}
        )
        for name, convert in converters:
            if (field := values.get(name)) is not None:
                values[name] = convert(field, articles)
        return kind(**values)

    return decode_fields


def _converters(kind: Any) -> dict[str, _Converter]:
    """The converters of those fields of a dataclass that JSON cannot hold as they are."""
    types = get_type_hints(kind)
    converters = {name: _converter(types[name]) for name in field_names(kind)}
    return {name: found for name, found in converters.items() if found is not _UNCHANGED}


def _converter(kind: Any) -> _Converter:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is Article:
        return _Converter(_article_id, lambda id_, articles: articles[id_])
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _Converter(_encoder(kind), _decoder(kind))
    if kind in (datetime, date, time):
        return _Converter(lambda value, _: value.isoformat(), lambda s, _: kind.fromisoformat(s))
    if kind is tzinfo:
        return _Converter(lambda zone, _: zone_name(zone), lambda name, _: resolve_zone(name))
    if kind in (str, int, float, bool) or origin is Literal:
        return _UNCHANGED
    if origin in (Union, UnionType) and len(others := set(arguments) - {NoneType}) == 1:
        return _optional(_converter(*others))
    if origin in (list, frozenset) or (origin is tuple and arguments[-1] is ...):
        return _sequence(origin, _converter(arguments[0]))
    if origin is tuple:
        return _fixed_tuple(list(map(_converter, arguments)))
    if origin in (Mapping, dict) and _converter(arguments[0]) is _UNCHANGED:
        if arguments[0] is not int and arguments[1] is not Any:
            return _mapping(_converter(arguments[1]))
    elif kind is not Any:
        raise TypeError(f"a field of type {kind} cannot be stored")
    return _Converter(lambda value, _: _tagged(value), lambda value, _: _untagged(value))


def _article_id(article: Article, articles: dict[str, Article]) -> str:
    articles[article.id] = article
    return article.id


def _optional(inner: _Converter) -> _Converter:
    def unless_none(convert: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        return lambda value, articles: None if value is None else convert(value, articles)

    return inner if inner is _UNCHANGED else _Converter(*map(unless_none, inner))


def _sequence(kind: Any, item: _Converter) -> _Converter:
    if item is _UNCHANGED:
        return _Converter(lambda values, _: list(values), lambda values, _: kind(values))
    to, back = item
    # Most sequences are empty.
    return _Converter(
        lambda values, known: [to(value, known) for value in values] if values else [],
        lambda values, known: kind([back(value, known) for value in values] if values else ()),
    )


def _fixed_tuple(items: list[_Converter]) -> _Converter:
    return _Converter(
        lambda values, known: [i.encode(v, known) for i, v in zip(items, values, strict=True)],
        lambda values, known: tuple(i.decode(v, known) for i, v in zip(items, values, strict=True)),
    )


def _mapping(item: _Converter) -> _Converter:
    return _Converter(
        lambda values, known: {key: item.encode(value, known) for key, value in values.items()},
        lambda values, known: {key: item.decode(value, known) for key, value in values.items()},
    )


def _tagged(value: Any) -> Any:
    """A value of any type as one that JSON holds."""
    kind = type(value)
    if kind is str:
        if well_formed(value) is value:
            return value
        return {f"{_TAG}str": value.encode(errors="surrogatepass").hex()}
    if value is None or kind is bool:
        return value
    if kind is int:
        return value if value in _INT64 else {f"{_TAG}int": hex(value)}
    if kind is float:
        return value if math.isfinite(value) else {f"{_TAG}float": str(value)}
    if kind is dict or isinstance(value, Mapping):
        if not value:
            return {}
        if all(type(k) is str and k not in _UNTAGGERS and well_formed(k) is k for k in value):
            return {key: _tagged(item) for key, item in value.items()}
        keys = (key if isinstance(key, str | int) else str(key) for key in value)
        return {f"{_TAG}dict": _tagged(list(zip(keys, value.values(), strict=True)))}
    if kind in (datetime, date, time):
        return {f"{_TAG}{kind.__name__}": value.isoformat()}
    if isinstance(value, list | tuple):
        return list(map(_tagged, value))
    return _tagged(plain(value))


def _untagged(value: Any) -> Any:
    if type(value) is list:
        return list(map(_untagged, value))
    if type(value) is not dict:
        return value
    if len(value) == 1 and (tag := next(iter(value))) in _UNTAGGERS:
        return _UNTAGGERS[tag](value[tag])
    return {key: _untagged(item) for key, item in value.items()}
