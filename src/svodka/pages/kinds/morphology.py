"""Giving a word one of 25 parts of speech and their forms."""

from collections.abc import Callable
from functools import cache, lru_cache

from svodka.pages.hints import word_lists
from svodka.text.russian import analyser

# Each with the pymorphy3 grammemes that it needs. The first that fits a word's tag is its part.
_GRAMMEMES = {
    "proper_noun": "NOUN Name|Surn|Patr|Geox|Orgn|Trad",
    "noun": "NOUN",
    "pronominal_adjective": "ADJF Apro",
    "ordinal": "ADJF Anum",
    "superlative": "ADJF Supr",
    "full_adjective": "ADJF",
    "short_adjective": "ADJS",
    "comparative": "COMP",
    "imperative": "VERB impr",
    "past_verb": "VERB past",
    "present_verb": "VERB pres",
    "future_verb": "VERB futr",
    "infinitive": "INFN",
    "full_participle": "PRTF",
    "short_participle": "PRTS",
    "gerund": "GRND",
    "numeral": "NUMR",
    "pronominal_adverb": "ADVB Dmns|Ques",
    "adverb": "ADVB",
    "pronoun": "NPRO",
    "predicative": "PRED",
    "preposition": "PREP",
    "conjunction": "CONJ",
    "particle": "PRCL",
    "interjection": "INTJ",
}
PARTS_OF_SPEECH = tuple(_GRAMMEMES)
PART = {name: number for number, name in enumerate(PARTS_OF_SPEECH)}
# Figures, and words of another alphabet.
NO_PART = len(PARTS_OF_SPEECH)

_FORMS_REMEMBERED = 200_000


def tagger(language: str) -> Callable[[str], int]:
    return _russian_part if language == "ru" else _english_part


@lru_cache(_FORMS_REMEMBERED)
def _russian_part(word: str) -> int:
    folded = word.lower()
    if not "а" <= folded[0] <= "ё":
        return NO_PART
    # Guessing at an unknown word is slow, and nearly always ends in a noun.
    if not analyser().word_is_known(folded):
        return PART["proper_noun" if word[0].isupper() else "noun"]
    return _part_of_tag(analyser().tag(folded)[0].grammemes)


@cache
def _part_of_tag(grammemes: frozenset[str]) -> int:
    for name, needed in _GRAMMEMES.items():
        if all(not grammemes.isdisjoint(options.split("|")) for options in needed.split()):
            return PART[name]
    return NO_PART


@lru_cache(_FORMS_REMEMBERED)
def _english_part(word: str) -> int:
    listed, endings = _english_rules()
    folded = word.lower()
    if folded in listed:
        return listed[folded]
    if not "a" <= folded[0] <= "z":
        return NO_PART
    if word[0].isupper():
        return PART["proper_noun"]
    # Two letters of stem at least: «sing» and «red» have no ending.
    return next((part for ends, part in endings if folded[2:].endswith(ends)), PART["noun"])


@cache
def _english_rules() -> tuple[dict[str, int], list[tuple[tuple[str, ...], int]]]:
    lists = word_lists("english")
    return (
        {word: PART[part] for part, words in lists["words"].items() for word in words.split()},
        [(tuple(ends.split()), PART[part]) for part, ends in lists["endings"].items()],
    )
