"""Byte strings kept in a file and read back by number, and values as such strings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson

from svodka.arrays import Ints, starts_of
from svodka.render.values import plain

# JSON has no dates, so each is written as an object with one of these keys.
_TAGS = {datetime: "\0svodka datetime", date: "\0svodka date", time: "\0svodka time"}
_KINDS: dict[str, Any] = {tag: kind for kind, tag in _TAGS.items()}


@dataclass(frozen=True)
class Records:
    """Small enough to send to a worker, which reads the file itself."""

    path: Path
    begins: Ints
    ends: Ints

    @classmethod
    def write(cls, path: Path, parts: Iterable[tuple[bytes, Ints | Sequence[int]]]) -> Self:
        """Each part is records end to end, with their lengths."""
        lengths = [np.zeros(0, np.int64)]
        with path.open("wb") as file:
            for data, own_lengths in parts:
                file.write(data)
                lengths.append(np.asarray(own_lengths, np.int64))
        starts = starts_of(np.concatenate(lengths))
        return cls(path, starts[:-1], starts[1:])

    def __len__(self) -> int:
        return len(self.begins)

    def take(self, numbers: Ints | Sequence[int]) -> Self:
        return type(self)(self.path, self.begins[numbers], self.ends[numbers])

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            for begin, end in zip(self.begins.tolist(), self.ends.tolist(), strict=True):
                file.seek(begin)
                yield file.read(end - begin)


def pack(value: Any) -> bytes:
    """One line that keeps all that an output can hold of the value."""
    try:
        return orjson.dumps(value, _tagged, orjson.OPT_PASSTHROUGH_DATETIME)
    except orjson.JSONEncodeError:
        return orjson.dumps(plain(value), _tagged, orjson.OPT_PASSTHROUGH_DATETIME)


def unpack(data: bytes) -> Any:
    value = orjson.loads(data)
    return _untagged(value) if b"\\u0000svodka" in data else value


def _tagged(value: Any) -> Any:
    return {_TAGS[type(value)]: value.isoformat()} if type(value) in _TAGS else plain(value)


def _untagged(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_untagged, value))
    if not isinstance(value, dict):
        return value
    for tag in value.keys() & _KINDS:
        return _KINDS[tag].fromisoformat(value[tag])
    return {key: _untagged(item) for key, item in value.items()}
