"""Looking many word forms up at once in the Russian and English dictionaries.

Both are prepared by `training/words.py`. The Russian one holds three million forms as stems and
paradigms: a form is known if it can be cut into a stem and an ending of that stem's paradigm.
"""

import re
from typing import NamedTuple

import numpy as np

from svodka.arrays import (
    Hashes,
    Ints,
    code_points,
    combine,
    hash_ranges,
    numbered,
    ranges,
    run_starts,
    sorting_order,
    starts_of,
)
from svodka.text.flags import Form
from svodka.text.tables import model_arrays, model_table

# Comparatives and superlatives have a prefix before the stem: «побольше», «наибольший».
PREFIXES = ("", "по", "наи")
# Words outside the dictionary are nearly all names, new nouns and adjectives.
_CASE_ENDINGS = (
    "ами ями ыми ими ого его ому ему ах ях ам ям ом ем ым им ой ей ый ий ая ую ое ые ие ых их "
    "ии ия ию а я у ю е ы и о ь й"
)
# Words are read backwards, so that the pattern is tried once a word. Three letters must be left.
_REVERSED_ENDING = re.compile(f"\n(?:{'|'.join(e[::-1] for e in _CASE_ENDINGS.split())})(?=...)")
# The arrays of a batch's cuts should stay in the processor's cache.
_BATCH_FORMS = 6_000


class Spellings:
    """Strings laid end to end as an array of characters."""

    def __init__(self, strings: list[str]) -> None:
        self.strings = strings
        self.codes = code_points("\n".join([*strings, ""]))
        self.ends = np.flatnonzero(self.codes == ord("\n"))
        self.begins = np.append(0, self.ends + 1)[:-1]
        self.lengths = self.ends - self.begins

    def hashes(self) -> Hashes:
        return hash_ranges(self.codes, self.begins, self.ends)


class Readings(NamedTuple):
    """Lemmas of forms, the likeliest of each form first.

    A lemma is a part of its form, from `begins` to `ends` among the characters of all the forms,
    and then one of the dictionary's `lemma_endings`.
    """

    forms: Ints
    begins: Ints
    ends: Ints
    endings: Ints
    flags: Ints
    # A number for the part of speech, cases, number and gender that the form may have; or 0.
    grammar: Ints


def unchanged(words: Spellings, forms: Ints, flags: Ints | int) -> Readings:
    """Each form as its own lemma."""
    zeros = np.zeros(len(forms), np.intp)
    return Readings(forms, words.begins[forms], words.ends[forms], zeros, zeros + flags, zeros)


def english_readings(words: Spellings, hashes: Hashes, forms: Ints) -> list[Readings]:
    """The dictionary's lemma and, where that is another word, the form itself."""
    if not len(forms):
        return []
    arrays = model_arrays("words")
    changes = arrays["english_changes"][model_table("words", "english").get(hashes[forms])]
    cut, endings, flags = changes.T.astype(np.intp)
    own = unchanged(words, forms, flags)
    changed = (cut > 0) | (endings > 0)
    return [
        own._replace(ends=own.ends - cut, endings=endings),
        unchanged(words, forms[changed], flags[changed]),
    ]


def russian_readings(words: Spellings, hashes: Hashes, forms: Ints) -> list[Readings]:
    """All plausible lemmas. A word outside the dictionary loses its case ending."""
    if not len(forms):
        return []
    arrays = model_arrays("words")
    parses = (
        _parses(words, forms[at : at + _BATCH_FORMS]) for at in range(0, len(forms), _BATCH_FORMS)
    )
    owners, begins, ends, paradigms, grammar = map(np.concatenate, zip(*parses, strict=True))
    weights = arrays["grammar_weights"][grammar].astype(np.intp)
    rivals = np.flatnonzero(np.bincount(owners)[owners] > 1)
    keys = usage_keys(hashes[owners[rivals]], paradigms[rivals], grammar[rivals])
    counted, usage = model_table("words", "usage").find(keys)
    weights[rivals[counted]] = usage

    order = sorting_order(owners << 32 | (0xFFFF - weights) << 16 | paradigms)
    # A reading of no weight stays only as its form's first.
    kept = weights[order] > 0
    kept[run_starts(owners[order])[:-1]] = True
    order = order[kept]
    known = Readings(
        owners[order],
        begins[order],
        ends[order],
        arrays["paradigm_endings"][paradigms[order]],
        arrays["grammar_flags"][grammar[order]],
        grammar[order],
    )
    lacking = forms[np.bincount(owners, minlength=len(hashes))[forms] == 0]
    stems = Spellings(without_ending([words.strings[form] for form in lacking.tolist()]))
    guessed = unchanged(words, lacking, Form.UNKNOWN)
    return [known, guessed._replace(ends=guessed.begins + stems.lengths)]


def spell_lemmas(words: Spellings, readings: Readings) -> tuple[Hashes, Ints, list[str]]:
    """The distinct lemmas' hashes, ascending; each reading's place among them; their spellings."""
    pool = model_arrays("words")["lemma_endings"]
    line_starts = np.append(0, np.flatnonzero(pool == ord("\n")) + 1) + len(words.codes)
    begins = np.stack([readings.begins, line_starts[readings.endings]], axis=1).ravel()
    ends = np.stack([readings.ends, line_starts[readings.endings + 1]], axis=1).ravel()
    lines = np.concatenate([words.codes, pool]).take(ranges(begins, ends))
    starts = starts_of(ends - begins)[::2]
    hashes = hash_ranges(lines, starts[:-1], starts[1:] - 1)
    examples, numbers = numbered(hashes)
    distinct = lines.take(ranges(starts[examples], starts[examples + 1]))
    return hashes[examples], numbers, distinct.tobytes().decode("utf-32-le").split("\n")[:-1]


def without_ending(forms: list[str]) -> list[str]:
    """Russian forms without what looks like a case ending."""
    return _REVERSED_ENDING.sub("\n", "\n".join([*forms, ""])[::-1])[::-1].split("\n")[:-1]


def ending_keys(endings: Hashes, prefixes: Ints, paradigms: Ints) -> Hashes:
    return combine(endings, (paradigms * len(PREFIXES) + prefixes).astype(np.uint64))


def usage_keys(forms: Hashes, paradigms: Ints, grammar: Ints) -> Hashes:
    return combine(forms, (paradigms << 16 | grammar).astype(np.uint64))


def _parses(words: Spellings, forms: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Each way to read the forms: the form, its stem's range, the paradigm and the grammar."""
    groups = []
    for prefix in PREFIXES:
        group = forms
        for at, letter in enumerate(prefix):
            group = group[words.codes[words.begins[group] + at] == ord(letter)]
        groups.append(group)
    forms = np.concatenate(groups)
    prefixes = np.repeat(np.arange(len(PREFIXES)), [len(group) for group in groups])
    begins = words.begins[forms] + np.array([len(prefix) for prefix in PREFIXES])[prefixes]
    ends = words.ends[forms]

    cuts = ranges(begins, ends + 1)
    tried = np.repeat(np.arange(len(forms)), ends + 1 - begins)
    first = begins.min()
    codes = words.codes[first : ends.max()]
    endings = hash_ranges(codes, cuts - first, (ends - first).take(tried))
    possible = model_table("words", "form_endings").find(endings)[0]
    stems = hash_ranges(codes, (begins - first).take(tried[possible]), cuts[possible] - first)
    found, paradigms = model_table("words", "stems").find(stems)
    possible = possible[found]
    keys = ending_keys(endings[possible], prefixes[tried[possible]], paradigms)
    found, grammar = model_table("words", "endings").find(keys)
    parsed = tried[possible[found]]
    return forms[parsed], begins[parsed], cuts[possible[found]], paradigms[found], grammar
