"""Writing a key phrase the way a heading needs it: in the nominative, in ordinary letter case."""

import re
from collections import Counter
from functools import lru_cache
from itertools import compress
from typing import Any

from svodka.arrays import Ints
from svodka.stages.ordering.word_lists import words_of
from svodka.text import Corpus, Form, Token
from svodka.text.base_forms import nominative
from svodka.text.russian import analyser

_RUSSIAN = re.compile("[а-яё]", re.IGNORECASE)
# What may stand between the words of a phrase; a quotation mark or a bracket may not.
_PLAIN = re.compile(r"[\w\s'’.&-]+")
_ENGLISH_NO_NOUN = re.compile(r"\b[a-z]{2,}(?:[^e\W]ed|[^iplaoe\W]ly|[a-z]ally|[tv]ely)$")
# A heading speaks of a class of things, so it takes the plural sooner than the texts do.
_PLURAL_SHARE = 0.4
_SURELY_PLURAL = 0.7
_MENTIONS_OF_A_CLASS = 5
_LONGEST_ACRONYM = 4
# No Russian case ending has one of these as its last letter.
_BARE_ENDINGS = "бгджзклнпрстфцчшщ"


def word_phrase(corpus: Corpus, begins: Ints, length: int) -> str | None:
    """The phrase that is mentioned at `begins`; None if its words make no noun phrase."""
    # Running text shows the letter case better than a headline or the start of a sentence.
    calm = begins[~corpus.in_title[begins] & (corpus.flags[begins] & Token.OPENING == 0)]
    mentions = [_spelling(corpus, begin, length) for begin in (calm if len(calm) else begins)]
    written = Counter(mentions).most_common(1)[0][0]
    begin = (calm if len(calm) else begins)[mentions.index(written)]
    flags = corpus.flags[begin : begin + length]
    forms = corpus.vocabulary.flags[corpus.forms[begin : begin + length]]

    if not _PLAIN.fullmatch(written):
        return None
    if not _RUSSIAN.search(written):
        return None if _ENGLISH_NO_NOUN.search(written) else written
    every = [_spelling(corpus, begin, length) for begin in begins]
    if (flags & Token.NAME).all() and not (flags[1:] & Token.NAME_START).any():
        opening = corpus.flags[begins] & Token.OPENING != 0
        return _name(every, list(compress(every, opening)))
    # A person's name alone makes a better heading than with the word before it.
    if (forms[1:] & Form.PERSON)[flags[1:] & Token.NAME != 0].any():
        return None
    return _in_nominative(written.split(), [mention.split() for mention in every])


def _spelling(corpus: Corpus, begin: int, length: int) -> str:
    """The mention without the capitals that only its place gave it."""
    text = " ".join(corpus.token_text(begin, begin + length).split())
    shouted = corpus.sentence_text(corpus.token_sentences[begin]).isupper()
    if text.isascii() and not shouted and (corpus.flags[begin : begin + length] & Token.NAME).any():
        return text
    for token in range(begin, begin + length):
        word, flags = corpus.token_text(token), corpus.flags[token]
        proper = corpus.vocabulary.flags[corpus.forms[token]] & (Form.PROPER | Form.UNKNOWN)
        if shouted and proper:
            text = text.replace(word, word if len(word) <= _LONGEST_ACRONYM else word.title(), 1)
        elif shouted or (not flags & Token.NAME and (word.istitle() or len(word) > 3)):
            text = text.replace(word, word.lower(), 1)
    return text


def _name(mentions: list[str], subjects: list[str]) -> str | None:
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
    """A foreign name without an ending, as «Маск», passes for a genitive plural."""
    bare = word[-1] in _BARE_ENDINGS
    return bare or any(reading.tag.case in ("nomn", None) for reading in _readings(word))


def _in_nominative(words: list[str], mentions: list[list[str]]) -> str | None:
    """Inflect the head noun and the adjectives before it; what follows it must depend on it."""
    at = next((i for i, word in enumerate(words) if _readings(word)[0].tag.POS != "ADJF"), None)
    if at is None or not _depends(words[at + 1 :]):
        return None
    heads = _head_readings(words[: at + 1])
    if not heads or not (heads[0].is_known or "-" in words[at]):
        return None
    # In «тренера Петрова» the name agrees with the head instead of depending on it.
    if "anim" in heads[0].tag and any(
        w.istitle() and "Geox" not in _readings(w)[0].tag for w in words[at + 1 :]
    ):
        return None
    if "Geox" in heads[0].tag and words[at + 1 :]:
        return None
    plurals = [_plural_share(mention[: at + 1]) for mention in mentions]
    plural = sum(plurals) > _PLURAL_SHARE * len(plurals)
    if len(words) == 1:
        plural &= max(plurals) > _SURELY_PLURAL
    if len(words) == 1 and len(mentions) >= _MENTIONS_OF_A_CLASS:
        plural |= "anim" in heads[0].tag or heads[0].normal_form in words_of("plurals")
    head = heads[0].inflect({"nomn", "plur" if plural else "sing"}) or heads[0].inflect({"nomn"})
    if head is None:
        return None
    agreement = {"nomn", head.tag.number, head.tag.gender if head.tag.number == "sing" else None}
    adjectives = [_readings(word)[0].inflect(agreement - {None}) for word in words[:at]]
    if None in adjectives:
        return None
    inflected = zip([*adjectives, head], words, strict=False)
    return " ".join([*(_respell(form.word, word) for form, word in inflected), *words[at + 1 :]])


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


def _respell(base: str, written: str) -> str:
    """The inflected word with the capitals, and the spelling of ё, of the written one."""
    base = base if "ё" in written else base.replace("ё", "е")
    capitals = {at for at, letter in enumerate(written) if letter.isupper()}
    return "".join(letter.upper() if at in capitals else letter for at, letter in enumerate(base))
