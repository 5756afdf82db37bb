"""The forms of the headlines' words, for the map's search: its page has no dictionary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from os.path import commonprefix

from svodka.query.parser import Term
from svodka.query.words import look_up_terms
from svodka.text.russian import analyser

# A stem, and the endings that make the forms of one word from it.
_Paradigm = tuple[str, tuple[str, ...]]

# map.js cuts and folds words in the same way.
_WORD = re.compile(r"[^\W_]+")
_ENGLISH_ENDINGS = ("s", "es", "ed", "ing")


def word_forms(headlines: Iterable[str]) -> list[tuple[tuple[str, ...], list[str]]]:
    """Each set of endings, with the stems of the headlines' words that take it."""
    spellings = sorted(set(_WORD.findall(_folded(" ".join(headlines)))))
    forms: dict[str, set[str]] = defaultdict(set)
    for term, words in look_up_terms(map(Term, spellings)).items():
        # The dictionary cuts a few spellings further, such as those in Chinese characters.
        for word in words if len(words) == 1 else ():
            for lemma in word.lemmas:
                forms[lemma].update((term.text, lemma, *word.guesses))
    stems = defaultdict(list)
    for lemma, known in forms.items():
        if lemma.isascii() and lemma.isalpha():
            known.update(_english_forms(lemma))
        for stem, endings in sorted(set(_russian_paradigms(lemma))) or [_paradigm(known)]:
            stems[endings].append(stem)
    return list(stems.items())


def _russian_paradigms(lemma: str) -> Iterator[_Paradigm]:
    if lemma.isascii():
        return
    morphology = analyser()
    for _, parses in morphology.dictionary.words.similar_items(lemma, morphology.char_substitutes):
        for number, place in parses:
            if place == 0:
                endings = _endings(number)
                yield lemma[: len(lemma) - len(endings[0])], endings


@cache
def _endings(paradigm: int) -> tuple[str, ...]:
    """The endings of one of the dictionary's paradigms, that of the lemma first."""
    forms = analyser().dictionary.build_paradigm_info(paradigm)
    return tuple(dict.fromkeys(_folded(ending) for prefix, _, ending in forms if not prefix))


def _english_forms(lemma: str) -> Iterator[str]:
    """The regular forms, and some that are no words, which nobody will type."""
    # An ending would make other words of a short one: "us" and "used".
    if len(lemma) > 2:
        yield from (lemma + ending for ending in _ENGLISH_ENDINGS)
        changed = {"e": lemma[:-1], "y": lemma[:-1] + "i"}.get(lemma[-1], lemma + lemma[-1])
        yield from (changed + ending for ending in _ENGLISH_ENDINGS[1:])


def _paradigm(forms: set[str]) -> _Paradigm:
    stem = commonprefix(list(forms))  # noqa: RUF071 (these are no paths)
    return stem, tuple(sorted(form[len(stem) :] for form in forms))


def _folded(text: str) -> str:
    return text.lower().replace("ё", "е")
