"""Writing a key phrase the way a heading needs it: in the nominative, in ordinary letter case."""

from collections import Counter
from functools import lru_cache
from typing import Any

from svodka.arrays import Ints
from svodka.text import Corpus, Form, Token
from svodka.text.base_forms import nominative
from svodka.text.russian import analyser


def word_phrase(corpus: Corpus, begins: Ints, length: int) -> str | None:
    """The phrase that is mentioned at `begins`; None if its words make no noun phrase."""
    mentions = [tuple(corpus.forms[begin : begin + length].tolist()) for begin in begins.tolist()]
    commonest = Counter(mentions).most_common(1)[0][0]
    alike = [b for b, forms in zip(begins.tolist(), mentions, strict=True) if forms == commonest]
    # A mention in running text shows the letter case better than one in a headline.
    begin = max(
        alike, key=lambda at: (not corpus.in_title[at], not corpus.flags[at] & Token.OPENING)
    )
    tokens = range(begin, begin + length)
    named = [bool(corpus.flags[token] & Token.NAME) for token in tokens]
    words = [corpus.token_text(token) for token in tokens]
    words = [word if name else word.lower() for word, name in zip(words, named, strict=True)]
    flags = corpus.vocabulary.flags[list(commonest)]

    if all(named):
        if (corpus.flags[begin + 1 : begin + length] & Token.NAME_START).any() and not (
            corpus.flags[begin] & Token.ALL_CAPS
        ):
            return None
        return nominative(corpus.token_text(begin, begin + length))
    if (flags & (Form.NOUN | Form.ADJECTIVE)).any():
        spellings = [[corpus.vocabulary.forms[form] for form in forms] for forms in mentions]
        inflected = _in_nominative(words, spellings)
        if inflected is None:
            return None
        words = inflected
    gaps = ["-" if corpus.flags[token] & Token.HYPHENATED else " " for token in tokens]
    return "".join(gap + word for gap, word in zip(gaps, words, strict=True))[1:]


def _in_nominative(words: list[str], mentions: list[list[str]]) -> list[str] | None:
    """Inflect the head noun and the adjectives before it; what follows it must depend on it."""
    at = next((i for i, word in enumerate(words) if _readings(word)[0].tag.POS != "ADJF"), None)
    if at is None or not _depends(words[at + 1 :]):
        return None
    heads = _head_readings(words[: at + 1])
    if not heads:
        return None
    # «Цены» alone may be singular; the other mentions decide.
    plural = 0.0
    for mention in mentions:
        readings = _head_readings(mention[: at + 1])
        for reading in readings:
            share = reading.score / sum(other.score for other in readings)
            plural += share if reading.tag.number == "plur" else -share
    number = "plur" if plural > 0 else "sing"
    head = heads[0].inflect({"nomn", number}) or heads[0].inflect({"nomn"}) or heads[0]
    agreement = {"nomn", head.tag.number, head.tag.gender if head.tag.number == "sing" else None}
    adjectives = [_readings(word)[0].inflect(agreement - {None}) for word in words[:at]]
    if None in adjectives:
        return None
    inflected = zip([*adjectives, head], words, strict=False)
    return [*(_respell(reading.word, word) for reading, word in inflected), *words[at + 1 :]]


def _head_readings(words: list[str]) -> list[Any]:
    """The readings of the last word as a noun with which the words before it agree."""
    return [
        noun
        for noun in _readings(words[-1])
        if noun.tag.POS == "NOUN"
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
    return all(
        word.isascii() or word.isupper() or any(r.tag.case == "gent" for r in _readings(word))
        for word in words
    )


@lru_cache(4096)
def _readings(word: str) -> list[Any]:
    return analyser().parse(word)


def _respell(base: str, written: str) -> str:
    if written.isupper():
        return written
    base = base if "ё" in written else base.replace("ё", "е")
    return base.capitalize() if written[0].isupper() else base
