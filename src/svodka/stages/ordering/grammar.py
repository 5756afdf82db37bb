"""Putting a Russian key phrase into the nominative, with the help of its other mentions."""

from collections import Counter
from functools import lru_cache
from typing import Any

from svodka.text.base_forms import nominative, respell
from svodka.text.russian import analyser
from svodka.text.wordlists import word_list

# A heading speaks of a class of things, so it takes the plural sooner than the texts do.
_PLURAL_SHARE = 0.4
_SURELY_PLURAL = 0.7
_MENTIONS_OF_A_CLASS = 5
# No Russian case ending has one of these as its last letter.
_BARE_ENDINGS = "бгджзклнпрстфцчшщ"


def name_in_nominative(mentions: list[str], subjects: list[str]) -> str | None:
    """The nominative, if it is sure: «Орлова» may be her, or him in another case.

    `subjects` are the mentions that open a sentence.
    """
    # Capitals throughout are a dateline's, unless the name is never written otherwise.
    names = [name for name in mentions if not name.islower()]
    names = [name for name in names if not name.isupper()] or names
    bases = {name: nominative(name) for name, _ in Counter(names).most_common()}
    possible = [name for name in bases if all(map(_may_be_nominative, name.split()))]
    known = [name for name in bases if all(_readings(word)[0].is_known for word in name.split())]
    choices = (
        [name for name in subjects if name in possible]
        # «Илон Маск», though «Илона Маска» could be a woman.
        + [name for name in possible if f"{name.replace(' ', 'а ')}а" in bases]
        + [base for base in bases.values() if base in possible]
        + [name for name in possible if _readings(name.split()[0])[0].tag.case == "nomn"]
        + [bases[name] for name in known if not possible and _has_one_lemma(name.split()[0])]
    )
    # An adjective at the end leaves only a part of a name, as of «Тверская область».
    return (
        choices[0] if choices and _readings(choices[0].split()[-1])[0].tag.POS != "ADJF" else None
    )


def _has_one_lemma(word: str) -> bool:
    return len({reading.normal_form for reading in _readings(word)}) == 1


def _may_be_nominative(word: str) -> bool:
    """The dictionary misreads new names: «Сельты» as a nominative, «Маск» as a genitive."""
    if word.endswith("ы") and not _readings(word)[0].is_known:
        return False
    bare = word[-1] in _BARE_ENDINGS
    return bare or any(reading.tag.case in ("nomn", None) for reading in _readings(word))


def phrase_in_nominative(words: list[str], mentions: list[list[str]]) -> str | None:
    """Inflect the head noun and the adjectives before it; what follows it must depend on it."""
    at = next((i for i, word in enumerate(words) if _readings(word)[0].tag.POS != "ADJF"), None)
    if at is None or not _depends(words[at + 1 :]):
        return None
    heads = _head_readings(words[: at + 1])
    if not heads or not (heads[0].is_known or "-" in words[at]):
        return None
    # In «тренера Петрова» the name agrees with the head instead of depending on it.
    people = [w for w in words[at + 1 :] if w.istitle() and "Geox" not in _readings(w)[0].tag]
    if ("anim" in heads[0].tag and people) or ("Geox" in heads[0].tag and words[at + 1 :]):
        return None
    plural = _is_plural(heads[0], [mention[: at + 1] for mention in mentions], len(words) == 1)
    head = heads[0].inflect({"nomn", "plur" if plural else "sing"}) or heads[0].inflect({"nomn"})
    if head is None:
        return None
    agreement = {"nomn", head.tag.number, head.tag.gender if head.tag.number == "sing" else None}
    adjectives = [_readings(word)[0].inflect(agreement - {None}) for word in words[:at]]
    if None in adjectives:
        return None
    inflected = zip([*adjectives, head], words, strict=False)
    return " ".join([*(respell(form.word, word) for form, word in inflected), *words[at + 1 :]])


def _is_plural(head: Any, mentions: list[list[str]], alone: bool) -> bool:
    shares = [_plural_share(mention) for mention in mentions]
    counted = "anim" in head.tag or head.normal_form in word_list("key_phrases/plurals")
    if alone and counted and len(mentions) >= _MENTIONS_OF_A_CLASS:
        return True
    return sum(shares) > _PLURAL_SHARE * len(shares) and (not alone or max(shares) > _SURELY_PLURAL)


def _plural_share(words: list[str]) -> float:
    """«Цены» may be of either number; a form that may be singular is seldom taken for plural."""
    readings = _head_readings(words)
    total = sum(reading.score for reading in readings) or 1
    return (sum(r.score for r in readings if r.tag.number == "plur") / total) ** 2


def _head_readings(words: list[str]) -> list[Any]:
    """The readings of the last word as a noun with which the words before it agree."""
    readings = _readings(words[-1])
    return [
        noun
        for noun in readings
        if noun.tag.POS == "NOUN"
        and noun.normal_form == readings[0].normal_form
        and all(any(_agree(adjective, noun) for adjective in _readings(w)) for w in words[:-1])
    ]


def _agree(adjective: Any, noun: Any) -> bool:
    ours, theirs = adjective.tag, noun.tag
    return (
        ours.POS == "ADJF"
        and (ours.case, ours.number) == (theirs.case, theirs.number)
        and (ours.gender in (None, theirs.gender) or "ms-f" in theirs)
    )


def _depends(words: list[str]) -> bool:
    """Whether the words, after a noun, are a phrase with a preposition or in the genitive."""
    if not words or _readings(words[0])[0].tag.POS == "PREP":
        return True
    return all(word.isascii() or word.isupper() or _is_genitive(word) for word in words)


def _is_genitive(word: str) -> bool:
    readings = _readings(word)
    return any(r.tag.case == "gent" and r.normal_form == readings[0].normal_form for r in readings)


@lru_cache(4096)
def _readings(word: str) -> list[Any]:
    return analyser().parse(word)
