"""Russian lemmas from pymorphy3's dictionary.

`MorphAnalyzer.parse` builds an object for every reading of a word. Reading the dictionary itself,
with one recipe for all words that inflect alike, is several times faster.
"""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from svodka.text.flags import Form

_GRAMMEME_FLAGS = {
    "NOUN": Form.NOUN,
    "ADJF": Form.ADJECTIVE,
    "VERB": Form.VERB,
    "INFN": Form.VERB,
    "PRTS": Form.VERB,
    "Name": Form.PROPER | Form.PERSON | Form.FIRST_NAME,
    "Surn": Form.PROPER | Form.PERSON,
    "Patr": Form.PROPER | Form.PERSON,
    "Geox": Form.PROPER | Form.PLACE,
    "Orgn": Form.PROPER,
    "Trad": Form.PROPER,
}
# Words outside the dictionary are nearly all names, new nouns and adjectives.
_CASE_ENDING = re.compile(
    r"(?<=...)(?:[аяыи]ми|[ое]го|[ое]му|[ая][хм]|[оеыи][мй]|ая|ую|[оыи]е|[ыи]х|и[яию]|[аяуюеыиоьй])$"
)
# Below this share of a form's uses, a reading is a curiosity: «для» as a gerund of «длить».
_PLAUSIBLE = 0.002


class _Recipe(NamedTuple):
    """How to get from a form to one of its lemmas."""

    begin: int
    end: int | None
    prefix: str
    suffix: str
    flags: int
    tags: tuple[str, ...]


@cache
def analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


# A worker meets the same forms in shard after shard.
@lru_cache(maxsize=400_000)
def look_up(form: str) -> tuple[tuple[str, ...], int]:
    """The plausible lemmas of a folded form, likeliest first, and the likeliest one's flags."""
    morph = analyser()
    entries = morph.dictionary.words.similar_items(form, morph.char_substitutes)
    if not entries:
        return (_CASE_ENDING.sub("", form),), Form.UNKNOWN
    readings = entries[0][1] if len(entries) == 1 else [r for _, found in entries for r in found]
    recipes = _recipes(tuple(readings))
    if len(recipes) > 1:
        recipes = _by_likelihood(form, recipes)
    lemmas = tuple([f"{r.prefix}{form[r.begin : r.end]}{r.suffix}" for r in recipes])
    return lemmas, recipes[0].flags


def without_endings(form: str) -> str:
    """The same for all cases of a surname; lemmas are not, as «Варламов» is a form of «Варлам»."""
    shorter = _CASE_ENDING.sub("", form)
    return _CASE_ENDING.sub("", shorter)


def _by_likelihood(form: str, recipes: list[_Recipe]) -> list[_Recipe]:
    probability = analyser().prob_estimator.p_t_given_w.prob
    shares = [sum([probability(form, tag) for tag in recipe.tags]) for recipe in recipes]
    if not any(shares):
        return recipes
    ranked = sorted(zip(shares, recipes, strict=True), key=lambda pair: -pair[0])
    return [recipe for share, recipe in ranked if share >= _PLAUSIBLE or recipe.flags & Form.PROPER]


@cache
def _recipes(readings: tuple[tuple[int, int], ...]) -> list[_Recipe]:
    dictionary = analyser().dictionary
    tags: dict[tuple[int, int | None, str, str, int], tuple[str, ...]] = {}
    for paradigm_id, index in readings:
        # A paradigm lists the suffixes of its forms, then their tags, then their prefixes.
        paradigm = dictionary.paradigms[paradigm_id]
        prefixes = paradigm[2 * len(paradigm) // 3 :]
        tag = dictionary.build_tag_info(paradigm_id, index)
        flags = 0
        for grammeme in tag.grammemes:
            flags |= _GRAMMEME_FLAGS.get(grammeme, 0)
        change = (
            len(dictionary.paradigm_prefixes[prefixes[index]]),
            -len(dictionary.suffixes[paradigm[index]]) or None,
            dictionary.paradigm_prefixes[prefixes[0]],
            dictionary.suffixes[paradigm[0]].replace("ё", "е"),
            flags,
        )
        tags[change] = (*tags.get(change, ()), str(tag))
    return [_Recipe(*change, found) for change, found in tags.items()]
