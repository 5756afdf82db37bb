"""Shingles, the hashes of consecutive words, and the ways to choose a few of them."""

import numpy as np

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    combine,
    hash_ranges,
    hash_windows,
    mix,
    owners,
    ranges,
)
from svodka.errors import UsageError
from svodka.similarity.sets import Fingerprints
from svodka.similarity.texts import Texts, as_corpus, require_positive


def windows(values: Hashes, starts: Ints, size: int) -> tuple[Hashes, Bools]:
    """The hash of `size` values from each position on, and which windows are whole.

    No window crosses the end of a segment. A segment shorter than `size` is one whole window.
    """
    whole = np.ones(len(values), bool)
    ends = starts[1:]
    whole[ranges(np.minimum(np.maximum(ends - size, starts[:-1]) + 1, ends), ends)] = False
    return hash_windows(values, starts, size), whole


def window_sets(values: Hashes, starts: Ints, size: int) -> Fingerprints:
    """The set of each segment's whole windows."""
    hashes, whole = windows(values, starts, size)
    return Fingerprints.collect(owners(starts)[whole], hashes[whole], len(starts) - 1)


def shingles(texts: Texts, size: int = 4) -> Fingerprints:
    """Every run of `size` words, whatever their case and punctuation."""
    require_positive(size=size)
    corpus = as_corpus(texts)
    return window_sets(corpus.vocabulary.form_hashes[corpus.forms], corpus.article_starts, size)


def modulus_shingles(texts: Texts, size: int = 4, *, modulus: int = 4) -> Fingerprints:
    """The shingles whose hash is a multiple of `modulus`; a short text may have none."""
    require_positive(modulus=modulus)
    every = shingles(texts, size)
    return every.keep(every.hashes % modulus == 0)


def minimum_shingles(texts: Texts, size: int = 4, *, count: int = 32) -> Fingerprints:
    """The `count` shingles with the least hashes."""
    require_positive(count=count)
    every = shingles(texts, size)
    return every.keep(np.arange(len(every.hashes)) - every.starts[every.texts] < count)


def minhash(sets: Fingerprints, count: int = 84) -> Hashes:
    """Each set's least value under `count` hash functions, a row for a set; zeros if it is empty.

    The share of places in which two rows agree estimates the Jaccard measure.
    """
    require_positive(count=count)
    filled = np.flatnonzero(sets.sizes)
    signatures = np.zeros((len(sets), count), np.uint64)
    # The hashes are scattered already, so an odd multiplier is enough to reorder them.
    for column, multiplier in enumerate(mix(np.arange(1, count + 1)) | 1):
        least = np.minimum.reduceat(sets.hashes * multiplier, sets.starts[filled])
        signatures[filled, column] = least
    return signatures


def supershingles(sets: Fingerprints, *, count: int = 84, group: int = 14) -> Fingerprints:
    """A hash of each `group` consecutive MinHash values out of `count`."""
    return _filled_rows(sets, _bands(sets, count, group))


def megashingles(texts: Texts, size: int = 4, *, count: int = 84, group: int = 14) -> Fingerprints:
    """A hash of each pair of supershingles; texts that share one are nearly the same."""
    sets = shingles(texts, size)
    bands = _bands(sets, count, group)
    if bands.shape[1] < 2:
        raise UsageError(f"a megashingle needs two groups, but count is {count} and group {group}")
    first, second = np.triu_indices(bands.shape[1], 1)
    return _filled_rows(sets, combine(bands[:, first], bands[:, second]))


def _bands(sets: Fingerprints, count: int, group: int) -> Hashes:
    require_positive(count=count, group=group)
    if count % group:
        raise UsageError(f"count ({count}) must be a multiple of group ({group})")
    values = minhash(sets, count).ravel()
    begins = np.arange(0, len(values), group)
    return hash_ranges(values, begins, begins + group).reshape(len(sets), count // group)


def _filled_rows(sets: Fingerprints, rows: Hashes) -> Fingerprints:
    filled = np.flatnonzero(sets.sizes)
    return Fingerprints.collect(np.repeat(filled, rows.shape[1]), rows[filled].ravel(), len(sets))
