"""Texts as sets of hashes: of words, sentences or characters.

Each public function takes `texts` as `as_corpus` does. A title counts as one sentence.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    batches,
    code_points,
    combine,
    find_sorted,
    hash_ranges,
    hash_windows,
    mix,
    owners,
    ranges,
    run_starts,
    segment_sums,
    sorting_order,
    starts_of,
)
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.similarity.texts import Texts, as_corpus, require_positive
from svodka.text import Corpus

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BATCH_HASHES = 100_000
# Nearly every hash is within this many places of where its first bits point.
_STEPS_BEFORE_SEARCH = 3


@dataclass(frozen=True, eq=False, repr=False)
class Fingerprints:
    """A set of 64-bit hashes for each text; `fingerprints[i]` is that of text `i`, sorted."""

    starts: Ints
    hashes: Hashes

    @classmethod
    def collect(cls, texts: Ints, hashes: Hashes, count: int) -> Self:
        """The sets of `count` texts, from hashes that each belong to one of them."""
        keys = _keys(texts, hashes)
        order = sorting_order(keys)
        order = order.take(run_starts(keys.take(order))[:-1])
        return cls(np.searchsorted(texts[order], np.arange(count + 1)), hashes[order])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, text: int) -> Hashes:
        text = range(len(self))[text]
        return self.hashes[self.starts[text] : self.starts[text + 1]]

    def __repr__(self) -> str:
        return f"Fingerprints: {len(self):,} texts, {len(self.hashes):,} hashes"

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def texts(self) -> Ints:
        """The text that each of `hashes` belongs to."""
        return owners(self.starts)

    def keep(self, kept: Bools) -> Self:
        """The same texts with only some of `hashes`."""
        places = np.flatnonzero(kept)
        return type(self)(np.searchsorted(places, self.starts), self.hashes.take(places))

    def has(self, texts: Ints, hashes: Hashes) -> Bools:
        """Whether each text's set holds the hash beside it."""
        if not len(self.hashes):
            return np.zeros(len(texts), bool)
        table, keys = self._sorted_keys, _keys(texts, hashes)
        places = self._first_places.take(self._expected_places(texts, hashes))
        seen = table.take(places, mode="clip")
        found, further = seen == keys, np.flatnonzero(seen < keys)
        for step in range(1, _STEPS_BEFORE_SEARCH):
            seen, asked = table.take(places.take(further) + step, mode="clip"), keys.take(further)
            found[further] = seen == asked
            further = further.compress(seen < asked)
        found[further] = find_sorted(table, keys.take(further))[1]
        return found

    def shared(self, first: Ints, second: Ints) -> Ints:
        """The size of the intersection for each pair of texts."""
        swap = self.sizes[first] > self.sizes[second]
        small, large = np.where(swap, second, first), np.where(swap, first, second)
        counts = []
        for batch in batches(self.sizes[small], _BATCH_HASHES):
            sizes, begins = self.sizes[small[batch]], self.starts[small[batch]]
            hashes = self.hashes[ranges(begins, begins + sizes)]
            found = self.has(np.repeat(large[batch], sizes), hashes)
            counts.append(segment_sums(found, starts_of(sizes)))
        return np.concatenate(counts)

    def matrix(self) -> "csr_array":
        """Texts by distinct hashes, with a one where a text has the hash."""
        from scipy.sparse import csr_array

        distinct, columns = np.unique(self.hashes, return_inverse=True)
        ones = np.ones(len(columns), np.float32)
        return csr_array((ones, columns, self.starts), (len(self), len(distinct)))

    @cached_property
    def _sorted_keys(self) -> Hashes:
        return _keys(self.texts, self.hashes)

    def _expected_places(self, texts: Ints, hashes: Hashes) -> Ints:
        """Where the hashes would stand among their texts' own if those were evenly spread."""
        places = (hashes >> 32).view(np.int64)
        places *= self.sizes.take(texts)
        places >>= 32
        places += self.starts.take(texts)
        return places

    @cached_property
    def _first_places(self) -> Ints:
        """For each place, the first of `hashes` that is expected there or further on."""
        expected = self._expected_places(self.texts, self.hashes)
        return starts_of(np.bincount(expected, minlength=len(expected)))


def _keys(texts: Ints, hashes: Hashes) -> Hashes:
    # Within one text, half of a hash is enough to distinguish it.
    keys = texts.astype(np.uint64) << np.uint64(32)
    keys |= hashes >> 32
    return keys


def as_sets(sets: Fingerprints | Texts) -> Fingerprints:
    """Fingerprints as they are, and plain texts as their `shingles`."""
    return sets if isinstance(sets, Fingerprints) else shingles(sets)


def likely_pairs(sets: Fingerprints | Texts, count: int = 6) -> Ints:
    """The pairs (earlier, later) of texts that share hashes, at most `count` for a later text.

    A hash votes only for the first text that has it and for the previous one, so that any number
    of texts may share it in linear time.
    """
    sets = as_sets(sets)
    bits = len(sets).bit_length()
    packed = np.sort((sets.hashes >> bits << bits) | sets.texts.astype(np.uint64))
    texts = (packed & ((1 << bits) - 1)).astype(np.int64)
    buckets = run_starts(packed >> bits)
    firsts = np.repeat(texts[buckets[:-1]], np.diff(buckets))
    at = np.flatnonzero(texts != firsts)
    votes = np.sort(np.tile(texts[at] << bits, 2) | np.concatenate([firsts[at], texts[at - 1]]))
    tallies = run_starts(votes)
    later, earlier = np.divmod(votes[tallies[:-1]], 1 << bits)
    order = sorting_order((later << 32) - np.diff(tallies))
    best = order[np.arange(len(order)) - starts_of(np.bincount(later)).take(later) < count]
    best = best[earlier[best] != later[best]]
    return np.stack([earlier[best], later[best]], axis=1)


def windows(values: Hashes, starts: Ints, size: int) -> tuple[Hashes, Bools]:
    """The hash of `size` values from each position on, and which windows are whole.

    No window crosses the end of a segment. A segment shorter than `size` is one whole window.
    """
    whole = np.ones(len(values), bool)
    ends = starts[1:]
    whole[ranges(np.minimum(np.maximum(ends - size, starts[:-1]) + 1, ends), ends)] = False
    return hash_windows(values, starts, size), whole


def _window_sets(values: Hashes, starts: Ints, size: int) -> Fingerprints:
    """The set of each segment's whole windows."""
    hashes, whole = windows(values, starts, size)
    return Fingerprints.collect(owners(starts)[whole], hashes[whole], len(starts) - 1)


def shingles(texts: Texts, size: int = 4) -> Fingerprints:
    """The hashes of every run of `size` words, whatever their case and punctuation."""
    require_positive(size=size)
    corpus = as_corpus(texts)
    return _window_sets(corpus.vocabulary.form_hashes[corpus.forms], corpus.article_starts, size)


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


def minhash(sets: Fingerprints | Texts, count: int = 84) -> Hashes:
    """Each set's least value under `count` hash functions, a row for a set; zeros if it is empty.

    The share of places in which two rows agree estimates the Jaccard measure.
    """
    require_positive(count=count)
    sets = as_sets(sets)
    filled = np.flatnonzero(sets.sizes)
    signatures = np.zeros((len(sets), count), np.uint64)
    # The hashes are scattered already, so an odd multiplier is enough to reorder them.
    for column, multiplier in enumerate(mix(np.arange(1, count + 1)) | 1):
        least = np.minimum.reduceat(sets.hashes * multiplier, sets.starts[filled])
        signatures[filled, column] = least
    return signatures


def supershingles(sets: Fingerprints | Texts, *, count: int = 84, group: int = 14) -> Fingerprints:
    """A hash of each `group` consecutive MinHash values out of `count`."""
    sets = as_sets(sets)
    return _filled_rows(sets, _bands(sets, count, group))


def megashingles(texts: Texts, size: int = 4, *, count: int = 84, group: int = 14) -> Fingerprints:
    """A hash of each pair of supershingles; texts that share one are nearly the same."""
    sets = shingles(texts, size)
    bands = _bands(sets, count, group)
    if bands.shape[1] < 2:
        raise UsageError(Message("stages.one_group", count=count, group=group))
    first, second = np.triu_indices(bands.shape[1], 1)
    return _filled_rows(sets, combine(bands[:, first], bands[:, second]))


def _bands(sets: Fingerprints, count: int, group: int) -> Hashes:
    require_positive(count=count, group=group)
    if count % group:
        raise UsageError(Message("stages.uneven_groups", count=count, group=group))
    values = minhash(sets, count).ravel()
    begins = np.arange(0, len(values), group)
    return hash_ranges(values, begins, begins + group).reshape(len(sets), count // group)


def _filled_rows(sets: Fingerprints, rows: Hashes) -> Fingerprints:
    filled = np.flatnonzero(sets.sizes)
    return Fingerprints.collect(np.repeat(filled, rows.shape[1]), rows[filled].ravel(), len(sets))


def sentence_hashes(texts: Texts) -> Fingerprints:
    """The hash of every sentence, whatever its case and punctuation."""
    return sentence_runs(texts, 1)


def sentence_runs(texts: Texts, size: int = 2, *, overlap: bool = True) -> Fingerprints:
    """The hashes of runs of `size` sentences: of all, or without `overlap` of consecutive ones."""
    require_positive(size=size)
    corpus = as_corpus(texts)
    if overlap:
        return _window_sets(corpus.sentence_hashes, corpus.article_sentences, size)
    firsts = corpus.article_sentences[corpus.sentence_articles]
    return _pieces(corpus, (np.arange(len(firsts)) - firsts) % size == size - 1)


def sentence_blocks(texts: Texts, *, modulus: int = 3) -> Fingerprints:
    """The hashes of blocks that each end with a sentence whose hash is a multiple of `modulus`.

    Unlike runs without overlap, they fall back into step after an inserted sentence.
    """
    require_positive(modulus=modulus)
    corpus = as_corpus(texts)
    return _pieces(corpus, corpus.sentence_hashes % modulus == 0)


def text_hashes(texts: Texts) -> Fingerprints:
    """One hash of all the words of a text."""
    corpus = as_corpus(texts)
    worded = np.flatnonzero(np.diff(corpus.article_starts))
    begins, ends = corpus.article_sentences[worded], corpus.article_sentences[worded + 1]
    return Fingerprints.collect(
        worded, hash_ranges(corpus.sentence_hashes, begins, ends), len(corpus)
    )


def _pieces(corpus: Corpus, closes: np.ndarray) -> Fingerprints:
    """Cut the texts after each sentence that `closes` a piece."""
    cuts = np.union1d(corpus.article_sentences, np.flatnonzero(closes) + 1)
    hashes = hash_ranges(corpus.sentence_hashes, cuts[:-1], cuts[1:])
    return Fingerprints.collect(corpus.sentence_articles[cuts[:-1]], hashes, len(corpus))


def winnowing(texts: Texts, size: int = 20, *, window: int = 20) -> Fingerprints:
    """The least hash in each `window` consecutive hashes of `size` letters and digits.

    Texts that share `size + window - 1` such characters in a row are sure to share a hash.
    """
    require_positive(size=size, window=window)
    corpus = as_corpus(texts)
    forms = corpus.vocabulary.forms
    form_starts = starts_of([len(form) for form in forms])
    begins, ends = form_starts[corpus.forms], form_starts[corpus.forms + 1]
    letters = code_points("".join(forms))[ranges(begins, ends)].astype(np.uint64)
    letter_starts = starts_of(segment_sums(ends - begins, corpus.article_starts))
    grams, whole = windows(letters, letter_starts, size)

    # Padding keeps windows inside their texts; a text shorter than one window is one window.
    counts = segment_sums(whole, letter_starts)
    starts = starts_of(counts + window)
    least = np.full(starts[-1], np.iinfo(np.uint64).max, np.uint64)
    least[ranges(starts[:-1], starts[:-1] + counts)] = grams[whole]
    reach = 1
    while reach < window:
        step = min(reach, window - reach)
        least[:-step] = np.minimum(least[:-step], least[step:])
        reach += step
    chosen = ranges(starts[:-1], starts[:-1] + np.maximum(counts - window + 1, counts > 0))
    return Fingerprints.collect(owners(starts)[chosen], least[chosen], len(corpus))
