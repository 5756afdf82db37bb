"""Vectorised operations on flat arrays that are cut into segments.

A segmented array is described by its `starts`: segment `i` is `values[starts[i]:starts[i + 1]]`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Keys = NDArray[np.uint32]
Integer = TypeVar("Integer", bound=np.integer)

# Odd, so that its powers can be undone modulo 2**64.
_BASE = 0x9E3779B97F4A7C15
_BASE_INVERSE = pow(_BASE, -1, 2**64)
_LOW_BITS = 10
_FEW_KEYS = 500


def starts_of(lengths: Ints | Bools | Sequence[int]) -> Ints:
    starts = np.zeros(len(lengths) + 1, np.int64)
    # Widening first is several times quicker than letting cumsum do it.
    starts[1:] = lengths
    np.cumsum(starts, out=starts)
    return starts


def owners(starts: Ints) -> Ints:
    """The segment of each element."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def ranges(begins: Ints, ends: Ints) -> Ints:
    """All of `arange(begin, end)`, end to end."""
    lengths = ends - begins
    starts = starts_of(lengths)
    positions = np.repeat(begins - starts[:-1], lengths)
    positions += np.arange(starts[-1])
    return positions


def range_sums(values: Ints | Bools, begins: Ints, ends: Ints) -> Ints:
    totals = starts_of(values)
    return totals[ends] - totals[begins]


def segment_sums(values: Ints | Bools, starts: Ints) -> Ints:
    return range_sums(values, starts[:-1], starts[1:])


def batches(weights: Ints, limit: int) -> list[slice]:
    """Cut a sequence into consecutive slices that weigh about `limit` each."""
    cuts = np.flatnonzero(np.diff(starts_of(weights)[:-1] // limit)) + 1
    return [slice(a, b) for a, b in pairwise([0, *cuts.tolist(), len(weights)])]


def run_starts(values: NDArray[np.generic]) -> Ints:
    """The `starts` of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


def sorting_order(keys: NDArray[np.integer]) -> Ints:
    """As a stable `argsort`, but ten times quicker: it sorts keys with their positions attached."""
    if len(keys) < _FEW_KEYS:
        return np.argsort(keys, kind="stable")
    bits, least = len(keys).bit_length(), keys.min()
    packed = keys.astype(np.uint64)
    packed -= least.astype(np.uint64)
    # Hashes give up their last bits to the positions, which seldom changes their order.
    lost = max((int(keys.max()) - int(least)).bit_length() + bits - 64, 0)
    packed >>= lost
    packed <<= bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= (1 << bits) - 1
    order = packed.view(np.int64)
    if lost and ((ordered := keys.take(order))[1:] < ordered[:-1]).any():
        return order.take(np.argsort(ordered, kind="stable"))
    return order


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    """As `np.unique`, whose hash table is many times slower than a sort."""
    ordered = np.sort(values, axis=None)
    return ordered.take(run_starts(ordered)[:-1])


def numbered(values: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Where each distinct value first stands, by ascending value, and each value's rank there."""
    order = sorting_order(values)
    runs = run_starts(values.take(order))
    numbers = np.empty(len(values), np.intp)
    numbers[order] = owners(runs)
    return order.take(runs[:-1]), numbers


def best_in_groups(groups: Ints, scores: Floats | Ints) -> Ints:
    """The position of each group's highest score, by ascending group; among equals, the first."""
    order = sorting_order(groups)
    starts, scores = run_starts(groups.take(order)), scores.take(order)
    highest = np.repeat(np.fmax.reduceat(scores, starts[:-1]), np.diff(starts))
    best = np.flatnonzero((scores == highest) | np.isnan(highest))
    return order.take(best.take(best.searchsorted(starts[:-1])))


def first_equal(values: Hashes | Ints) -> Ints:
    """For each value, the position where it first stands."""
    firsts, numbers = numbered(values)
    return firsts.take(numbers)


def find_sorted(table: NDArray[np.integer], values: NDArray[np.integer]) -> tuple[Ints, Bools]:
    """Each value's place in an ascending table that is not empty, and whether it is there."""
    places = np.minimum(table.searchsorted(values), len(table) - 1)
    return places, table[places] == values


def among(values: Hashes, table: Hashes) -> Bools:
    """Like `np.isin`, which would sort all the values. The last bits rule most out."""
    occupied = np.zeros(16 << len(table).bit_length(), bool)
    last_bits = len(occupied) - 1
    occupied[table & last_bits] = True
    found = occupied.take((values & last_bits).astype(np.intp))
    maybe = np.flatnonzero(found)
    found[maybe] = find_sorted(np.sort(table), values.take(maybe))[1]
    return found


def unit(vectors: Floats) -> Floats:
    """Dense rows scaled to length one; a row of zeros stays."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def short_keys(hashes: Hashes) -> Keys:
    """Half of each hash, which is enough for the few thousand terms of a model."""
    return (hashes >> 32).astype(np.uint32)


def mix(values: Hashes | Ints) -> Hashes:
    """Scatter 64-bit values evenly: the finaliser of SplitMix64."""
    mixed = values.astype(np.uint64)
    mixed ^= mixed >> 30
    mixed *= 0xBF58476D1CE4E5B9
    mixed ^= mixed >> 27
    mixed *= 0x94D049BB133111EB
    mixed ^= mixed >> 31
    return mixed


def combine(first: Hashes, second: Hashes) -> Hashes:
    """A hash of ordered pairs."""
    return mix(first * np.uint64(_BASE) + second)


def hash_ranges(values: NDArray[np.integer], begins: Ints, ends: Ints) -> Hashes:
    """A hash of each `values[begin:end]`, the same wherever the range stands and in every run."""
    # Two short tables give any power by one multiplication, which is far quicker than a long one.
    count = len(values) + 1
    totals = np.outer(*_power_tables(_BASE, count)).ravel()[:count]
    np.multiply(totals[1:], values, out=totals[1:], dtype=np.uint64, casting="unsafe")
    np.cumsum(totals, out=totals)
    high, low = _power_tables(_BASE_INVERSE, count)
    hashes = totals.take(ends)
    hashes -= totals.take(begins)
    hashes *= high.take(begins >> _LOW_BITS)
    hashes *= low.take(begins & (len(low) - 1))
    return mix(hashes)


def hash_windows(values: Hashes, starts: Ints, size: int) -> Hashes:
    """As `hash_ranges`, for `size` values from each position on, or up to its segment's end."""
    totals = np.zeros(len(values), np.uint64)
    for shift in range(min(size, np.diff(starts).max(initial=0))):
        terms = values[shift:] * np.uint64(pow(_BASE, shift + 1, 2**64))
        spilling = ranges(np.maximum(starts[1:-1] - shift, starts[:-2]), starts[1:-1])
        terms[spilling[spilling < len(terms)]] = 0
        totals[: len(terms)] += terms
    return mix(totals)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def hash_strings(strings: Sequence[str]) -> Hashes:
    starts = starts_of(np.fromiter(map(len, strings), np.int64, len(strings)))
    return hash_ranges(code_points("".join(strings)), starts[:-1], starts[1:])


def _power_tables(base: int, count: int) -> tuple[Hashes, Hashes]:
    """Their outer product, row by row, runs through `base`, `base**2` … `base**count` or more."""
    low = np.cumprod(np.full(1 << _LOW_BITS, base, np.uint64), dtype=np.uint64)
    high = np.full((count >> _LOW_BITS) + 1, low[-1])
    high[0] = 1
    return np.cumprod(high, dtype=np.uint64), low
