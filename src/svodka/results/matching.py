"""Finding the rows of a frame among those of the frame that a call has read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from svodka.readers.inputs import cells_of

# The place of a row that was not read.
ABSENT = -1


def places_among(read: Sequence[Any], given: Sequence[Any]) -> Sequence[int]:
    """The place of each row of `given` in `read`. Both are the same columns, as series.

    Turning texts into Python strings is slow, so likely places are tried first, and the library
    itself checks them: the frame is unchanged, or its first column alone tells the rows apart.
    """
    if all(map(_are_equal, read, given)):
        return range(len(given[0]))
    if len(read) > 1 and type(read[0]) is type(given[0]):
        places = _match(read[:1], given[:1])
        found = [at for at, place in enumerate(places) if place != ABSENT]
        chosen, is_whole = [places[at] for at in found], len(found) == len(places)
        if all(
            _are_equal(take(one, chosen), other if is_whole else take(other, found))
            for one, other in zip(read[1:], given[1:], strict=True)
        ):
            return places
    return _match(read, given)


def tell_apart(some: Sequence[Any], every: Sequence[Any]) -> bool:
    """Whether `some` of the columns distinguish as many rows as `every` one does."""
    if not some or len(set(_keys(some[:1]))) == len(some[0]):
        return bool(some)
    return len(set(_keys(some))) == len(set(_keys(every)))


def is_converted(read: Any, given: Any) -> bool:
    """Whether a column has become one of times since it was read, or has changed their type."""
    types = [str(getattr(series, "dtype", "")).lower() for series in (read, given)]
    return types[0] != types[1] and any("date" in name or "time" in name for name in types)


def _are_equal(one: Any, other: Any) -> bool:
    if type(one) is not type(other) or one.dtype != other.dtype:
        return False
    # A pandas series would compare its index too.
    return bool(one.array.equals(other.array) if hasattr(one, "iloc") else one.equals(other))


def take(series: Any, places: Sequence[int]) -> Any:
    """The values at these places of a list, or of a pandas, Polars or Arrow column."""
    if isinstance(series, list):
        return list(map(series.__getitem__, places))
    return series.take(places) if hasattr(series, "take") else series.gather(places)


def _match(read: Sequence[Any], given: Sequence[Any]) -> list[int]:
    """Rows that are alike are matched in their order, and any beyond those read like the last."""
    keys, wanted = _keys(read), _keys(given)
    last = dict(zip(keys, range(len(keys)), strict=True))
    earlier = defaultdict(list)
    for at in range(len(keys) - 1, -1, -1) if len(last) < len(keys) else ():
        if at != last[keys[at]]:
            earlier[keys[at]].append(at)
    return [earlier[key].pop() if earlier.get(key) else last.get(key, ABSENT) for key in wanted]


def _keys(columns: Sequence[Any]) -> list[Any]:
    texts = [list(map(str, cells_of(series))) for series in columns]
    return texts[0] if len(texts) == 1 else list(zip(*texts, strict=True))
