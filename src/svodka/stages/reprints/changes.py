"""The kinds of change between two versions of a text, and the words of `corrections.toml`."""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from svodka.text import Corpus
from svodka.text.russian import analyser


class Change(Enum):
    """What an edit does to a text."""

    SPELLING = auto()
    # Words are replaced, added or dropped within a sentence, with no known change of meaning.
    STYLE = auto()
    # Whole phrases or sentences are added, dropped or rewritten.
    PASSAGE = auto()
    # A negation is added or dropped, or a word is replaced by its opposite.
    REVERSAL = auto()
    # One word is replaced by another, which is usually a synonym.
    WORD = auto()
    FIGURE = auto()
    # A figure that is said to have been passed is a little higher, so both versions are true.
    ADVANCE = auto()
    # A figure deep in a text that another outlet has edited throughout: it corrects nothing.
    REWRITE = auto()
    # A sum in brackets, as in "5 billion kronor ($568 million)": each outlet has its own currency.
    CONVERSION = auto()
    DATE = auto()
    # A name, or a number that names a thing, is replaced by another.
    NAME = auto()


class Edit(NamedTuple):
    change: Change
    # Where the edit stands in the later article.
    token: int
    in_title: bool
    # It is in the title or among the first words.
    in_opening: bool


def words_of(corpus: Corpus, tokens: range) -> list[str]:
    spellings = corpus.vocabulary.forms
    return [spellings[form] for form in corpus.forms[tokens.start : tokens.stop].tolist()]


def with_neighbours(corpus: Corpus, token: int) -> list[str]:
    """The word before the token, its own and the one after; empty at the ends of the corpus."""
    words = words_of(corpus, range(max(token - 1, 0), token + 2))
    return ([""] * (token == 0) + words + [""])[:3]


@lru_cache(maxsize=50_000)
def likeliest_reading(word: str) -> Any:
    """A Russian word's likeliest reading, or None. For one word the analyser beats the table."""
    is_known = "а" <= word[:1] <= "я" and analyser().word_is_known(word)
    return analyser().parse(word)[0] if is_known else None


@cache
def rules() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("corrections.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(rules()[name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(rules()[name].replace("\n", ""), re.IGNORECASE)
