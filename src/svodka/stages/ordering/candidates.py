"""Finding the mentions of noun phrases and names that could serve as headings."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, hash_ranges, hash_strings, ranges
from svodka.text import Corpus, Form, Lang, Token

# The title and about two sentences.
_OPENING_TOKENS = 50
_LONGEST = 4

# Parts of speech. A name counts as a noun; so does any English word, until its setting says more.
_OTHER, _NOUN, _ADJECTIVE, _LINK = range(4)
_SHAPES = ("N", "AN", "NN", "AAN", "ANN", "NAN", "NNN", "NLN", "NLAN", "NLNN", "ANLN")
_SHAPE_CODES = [int(shape.translate(str.maketrans("NAL", "123")), 4) for shape in _SHAPES]


@dataclass(frozen=True)
class Mentions:
    """Ranges of a corpus's tokens; `phrases` is equal for the same words in any inflection."""

    begins: Ints
    ends: Ints
    phrases: Hashes
    # Which of the given articles holds the mention.
    holders: Ints
    # The words around the mention show that it is a whole noun phrase.
    whole: Bools


def find_mentions(corpus: Corpus, articles: Ints) -> Mentions:
    firsts = corpus.article_starts[articles]
    ends = np.minimum(corpus.article_starts[articles + 1], firsts + _OPENING_TOKENS)
    tokens = ranges(firsts, ends)
    holders = np.repeat(np.arange(len(articles)), ends - firsts)
    words = _Words(corpus, tokens, corpus.languages[articles][holders] == Lang.RUSSIAN)

    found = []
    begins = np.flatnonzero(words.may_begin)
    shapes = words.kinds[begins]
    for length in range(1, _LONGEST + 1):
        lasts = begins + length - 1
        fits = np.isin(shapes, _SHAPE_CODES) & words.may_end[lasts]
        if length == 1:
            fits &= ~words.vague[begins]
        found.append(np.stack([begins[fits], lasts[fits]]))
        goes_on = words.continued[lasts]
        begins = begins[goes_on]
        shapes = shapes[goes_on] * 4 + words.kinds[begins + length]
    begins, lasts = np.concatenate(found, axis=1)
    return Mentions(
        tokens[begins],
        tokens[lasts] + 1,
        hash_ranges(corpus.terms[tokens] + 1, begins, lasts + 1),
        holders[begins],
        words.opens[begins] & words.closes[lasts],
    )


class _Words:
    """What each of the chosen tokens may do in a phrase."""

    def __init__(self, corpus: Corpus, tokens: Ints, russian: Bools) -> None:
        vocabulary = corpus.vocabulary
        forms, flags = corpus.forms[tokens], corpus.flags[tokens]
        form_flags = vocabulary.flags[forms]

        def listed(name: str) -> Bools:
            lemmas = np.isin(vocabulary.lemma_hashes, _list_hashes(name))[vocabulary.lemma_of_form]
            return (lemmas | np.isin(vocabulary.form_hashes, _list_hashes(name)))[forms]

        name, hyphenated = flags & Token.NAME != 0, flags & Token.HYPHENATED != 0
        inside_name = name & (flags & Token.NAME_START == 0)
        content = corpus.content[tokens]
        usable = content & (form_flags & (Form.NUMBER | Form.CALENDAR) == 0)
        usable &= ~listed("never") | (name & (inside_name | _next(inside_name)))
        noun = name | ~russian | (form_flags & (Form.NOUN | Form.UNKNOWN) != 0)
        adjective = form_flags & Form.ADJECTIVE != 0
        self.kinds = np.select(
            [usable & adjective, usable & noun, listed("links")], [_ADJECTIVE, _NOUN, _LINK], _OTHER
        )
        self.vague = listed("vague")

        tied = (flags & (Token.AFTER_PUNCTUATION | Token.OPENING) == 0) & (
            np.diff(tokens, prepend=-2) == 1
        )
        self.continued = _next(tied & (self.kinds != _OTHER))
        self.may_begin = (self.kinds != _OTHER) & ~hyphenated & ~inside_name
        self.may_end = ~_next(hyphenated | inside_name)

        after_opener = tied & np.roll(listed("openers"), 1)
        self.opens = name | np.where(russian, ~(tied & np.roll(adjective, 1)), after_opener)
        self.closes = name | ~_next(tied & content & (noun | adjective))


def _next(values: Bools) -> Bools:
    return np.append(values[1:], False)[: len(values)]


@cache
def _list_hashes(name: str) -> Hashes:
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return hash_strings([w for line in text.splitlines() for w in line.partition("#")[0].split()])
