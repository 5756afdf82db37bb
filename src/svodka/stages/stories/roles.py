"""What a word tells of an event: who, where, when, how many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Ints, hash_strings
from svodka.text import Corpus, Form, Lang, Token

_LOCATIVES = ("в", "во", "in")


@dataclass(frozen=True)
class Roles:
    """A mask over the given tokens for each role."""

    name: Bools
    # In the dictionary as a place, or a name that follows «в» or "in".
    place: Bools
    number: Bools
    # The name of a month or a weekday, and the number that stands beside one.
    calendar: Bools
    day: Bools
    # A verb or an adjective: what retellings change most freely.
    describing: Bools

    @classmethod
    def of(cls, corpus: Corpus, tokens: Ints) -> Self:
        vocabulary, marks = corpus.vocabulary, corpus.flags[tokens]
        flags = vocabulary.flags[corpus.forms[tokens]]
        name, number = marks & Token.NAME != 0, flags & Form.NUMBER != 0

        def beside(chosen: Bools, step: int) -> Ints:
            return corpus.forms.take(tokens[chosen] + step, mode="clip")

        place = name & (flags & Form.PLACE != 0)
        located = name & (marks & (Token.ALL_CAPS | Token.OPENING) == 0)
        place[located] |= np.isin(
            vocabulary.form_hashes[beside(located, -1)], hash_strings(_LOCATIVES)
        )

        before, after = (
            vocabulary.flags[beside(number, step)] & Form.CALENDAR != 0 for step in (-1, 1)
        )
        english = corpus.languages[corpus.token_articles[tokens[number]]] == Lang.ENGLISH
        day = number.copy()
        day[number] = after | (before & english)
        describing = flags & (Form.VERB | Form.ADJECTIVE) != 0
        return cls(name, place, number, flags & Form.CALENDAR != 0, day, describing)
