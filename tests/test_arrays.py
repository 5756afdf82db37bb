"""The quick sorting helpers agree with the plain numpy calls that they stand for."""

import numpy as np
import pytest

from svodka.arrays import best_in_groups, distinct, numbered, sorting_order
from svodka.similarity.fingerprints import Fingerprints


def keys_of(kind, size):
    random = np.random.default_rng(size)
    hashes = random.integers(2**64, size=size, dtype=np.uint64)
    return {
        "small": random.integers(-20, 20, size).astype(np.int32),
        "wide": hashes.view(np.int64),
        "repeated hashes": hashes[random.integers(max(size // 5, 1), size=size)],
        "hashes that differ in their last bits": hashes >> 62 << 62 | hashes & 7,
    }[kind]


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
@pytest.mark.parametrize(
    "kind", ["small", "wide", "repeated hashes", "hashes that differ in their last bits"]
)
def test_sorting_and_numbering_agree_with_numpy(kind, size):
    keys = keys_of(kind, size)
    values, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)

    assert sorting_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
    assert distinct(keys).tolist() == values.tolist()
    assert [part.tolist() for part in numbered(keys)] == [firsts.tolist(), numbers.tolist()]


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
def test_the_best_of_a_group_is_its_first_highest_score_that_is_a_number(size):
    random = np.random.default_rng(size)
    groups = random.integers(size // 2 + 1, size=size)
    scores = random.choice([np.nan, -np.inf, 0, 1, 2], size)
    ranked = np.lexsort((-scores, groups))

    expected = ranked[np.unique(groups[ranked], return_index=True)[1]]
    assert best_in_groups(groups, scores).tolist() == expected.tolist()


@pytest.mark.parametrize("bits", [64, 40], ids=["evenly spread", "crowded"])
def test_fingerprints_hold_just_their_own_hashes(bits):
    random = np.random.default_rng(bits)
    pool = random.integers(2**bits, size=100, dtype=np.uint64) >> 32 << 32
    # The first and the last text have no hash.
    texts, hashes = random.integers(1, 9, 400), random.choice(pool, 400)
    asking, asked = random.integers(10, size=2000), random.choice(pool, 2000)

    held = set(zip(texts.tolist(), hashes.tolist(), strict=True))
    expected = [pair in held for pair in zip(asking.tolist(), asked.tolist(), strict=True)]
    assert Fingerprints.collect(texts, hashes, 10).has(asking, asked).tolist() == expected
