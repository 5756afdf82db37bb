"""The table from each distinct word form to its lemmas, its term and its flags."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import Stemmer
from numpy.typing import NDArray

from svodka.arrays import Bools, Hashes, Ints, among, hash_strings, numbered, run_starts
from svodka.text.dictionary import (
    Readings,
    Spellings,
    english_readings,
    russian_readings,
    spell_lemmas,
    unchanged,
)
from svodka.text.flags import Form
from svodka.text.wordlists import word_hashes, word_list, word_pairs

# From Armenian on, a single letter may be a word that carries meaning.
_FIRST_OTHER_SCRIPT = 0x530
_LATIN_TWINS, _CYRILLIC_TWINS = "aceopxykmthb", "асеорхукмтнв"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
_RUSSIAN_WORD = re.compile("[а-я]+")
_THOUSANDS = re.compile(r"\s|(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Vocabulary:
    """The distinct forms of a corpus, with their lemmas, terms and flags.

    A form is a word in lower case with ё as е; a term is the stem of its likeliest lemma.
    Queries match lemmas; similarity counts terms. Lemmas and terms are numbered in the order of
    their hashes, which are the same in every run.
    """

    forms: list[str]
    form_hashes: Hashes
    flags: NDArray[np.uint16]
    # Equal for Russian forms that may have the same part of speech, cases, number and gender.
    grammar: Ints
    # The plausible lemmas of each form, likeliest first, as a segmented array.
    reading_starts: Ints
    readings: Ints
    lemmas: list[str]
    lemma_hashes: Hashes
    term_of_form: Ints
    term_hashes: Hashes

    @cached_property
    def lemma_of_form(self) -> Ints:
        return self.readings[self.reading_starts[:-1]]

    def has(self, flag: int) -> Bools:
        """The forms that have any of the given `Form` flags."""
        return (self.flags & flag) != 0

    def listed(self, name: str) -> Bools:
        """The forms that are, as written, in one of the word lists."""
        return among(self.form_hashes, word_hashes(name))

    def lemma_listed(self, name: str) -> Bools:
        """The forms whose likeliest lemma is in one of the word lists."""
        return among(self.lemma_hashes, word_hashes(name))[self.lemma_of_form]


def build_vocabulary(spellings: list[str], plain: Bools) -> Vocabulary:
    """One form for each spelling. `plain` ones, of other languages, are their own lemmas."""
    words = _forms(spellings, plain)
    form_hashes = words.hashes()
    found = _readings(words, form_hashes, plain)
    lemma_hashes, readings, lemmas = spell_lemmas(words, found)
    reading_starts = run_starts(found.forms)
    flags = found.flags[reading_starts[:-1]].astype(np.uint16)
    likeliest = readings[reading_starts[:-1]]

    numerals = word_pairs("numerals")
    for flag, listed in (
        (Form.STOP, word_list("stop_words")),
        (Form.CALENDAR, word_list("calendar")),
        (Form.NUMBER, numerals),
    ):
        flags[among(lemma_hashes, hash_strings(list(listed)))[likeliest] & ~plain] |= flag

    same = numerals | word_pairs("synonyms")
    term_stems = Spellings(stems(list(map(same.get, lemmas, lemmas))))
    stem_hashes = term_stems.hashes()[likeliest]
    examples, terms = numbered(stem_hashes)
    return Vocabulary(
        words.strings,
        form_hashes,
        flags,
        found.grammar[reading_starts[:-1]],
        reading_starts,
        readings.astype(np.int32),
        lemmas,
        lemma_hashes,
        terms.astype(np.int32),
        stem_hashes[examples],
    )


def bare_vocabulary(spellings: list[str], plain: Bools) -> Vocabulary:
    """The same forms without any dictionary: each is its own lemma and term, and has no flags."""
    words = _forms(spellings, plain)
    forms, hashes = words.strings, words.hashes()
    numbers = np.arange(len(forms) + 1, dtype=np.int32)
    flags, own = np.zeros(len(forms), np.uint16), numbers[:-1]
    return Vocabulary(
        forms, hashes, flags, np.zeros_like(own), numbers, own, forms, hashes, own, hashes
    )


def stems(lemmas: list[str]) -> list[str]:
    """The Snowball stems of Russian and English words."""
    # Each stemmer leaves the other's alphabet alone. A cache would only slow distinct words.
    result = Stemmer.Stemmer("russian", 0).stemWords(lemmas)
    latin = [at for at, word in enumerate(result) if word[-1:].isascii()]
    for at, stem in zip(
        latin, Stemmer.Stemmer("english", 0).stemWords([result[at] for at in latin]), strict=True
    ):
        result[at] = stem
    return result


def dictionary_flags(forms: list[str]) -> Ints:
    """The `Form` flags that the dictionaries give each form."""
    words = Spellings(forms)
    found = _readings(words, words.hashes(), np.zeros(len(forms), bool))
    return found.flags[run_starts(found.forms)[:-1]]


def _readings(words: Spellings, hashes: Hashes, plain: Bools) -> Readings:
    """The readings of all forms, in the order of the forms."""
    firsts = words.codes[words.begins]
    is_number = firsts <= ord("9")
    is_letter = (words.lengths == 1) & (firsts < _FIRST_OTHER_SCRIPT)
    is_word = ~(plain | is_number | is_letter)
    english, russian = (is_word & alphabet for alphabet in _alphabets(words))
    rest = np.flatnonzero(~(english | russian))
    flags = np.select([is_number[rest], is_letter[rest]], [Form.NUMBER, Form.STOP], Form.UNKNOWN)
    parts = [
        unchanged(words, rest, flags),
        *english_readings(words, hashes, np.flatnonzero(english)),
        *russian_readings(words, hashes, np.flatnonzero(russian)),
    ]
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return Readings(*(column.take(order) for column in columns))


def _alphabets(words: Spellings) -> tuple[Bools, Bools]:
    """The words that are all in ASCII, and those all in Russian letters."""
    codes = words.codes
    seen = (codes > 0x7F) + 2 * ((codes - ord("а") > 31) & (codes != ord("\n"))).view(np.uint8)
    seen = np.bitwise_or.reduceat(seen, words.begins)
    return seen & 1 == 0, seen & 2 == 0


def _forms(spellings: list[str], plain: Bools) -> Spellings:
    """The spellings with numbers written one way, and words of mixed alphabets mended."""
    words, forms = Spellings(spellings), spellings.copy()
    english, russian = _alphabets(words)
    is_number = words.codes[words.begins] <= ord("9")
    for at in np.flatnonzero(is_number).tolist():
        if not forms[at].isalnum():
            forms[at] = _THOUSANDS.sub("", forms[at]).replace(",", ".")
    for at in np.flatnonzero(~(is_number | plain | english | russian)).tolist():
        forms[at] = _in_one_alphabet(forms[at])
    return Spellings(forms)


def _in_one_alphabet(spelling: str) -> str:
    # Letters that look alike in the two alphabets are swapped to hide a copy, or by a slip.
    for mended in (spelling.translate(_TO_CYRILLIC), spelling.translate(_TO_LATIN)):
        if mended.isascii() or _RUSSIAN_WORD.fullmatch(mended):
            return mended
    return spelling
