"""The content words of each article, cut down to their roots, and their roles in an event."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    hash_strings,
    numbered,
    owners,
    ranges,
    starts_of,
)
from svodka.text import Corpus, Form, Lang, Token
from svodka.text.flags import Mark
from svodka.text.roots import root_hashes

# Lengths are in content words. News says what happened first; the rest is not read.
LONGEST_TEXT = 300
_LONGEST_HEAD = 16
_LOCATIVES = ("в", "во", "in")


@dataclass(frozen=True)
class ContentWords:
    """The first content words of each article of a corpus, end to end."""

    corpus: Corpus
    # The content tokens, in segments by article.
    tokens: Ints
    starts: Ints
    # Each token's root, as a place among the ascending `root_hashes`.
    roots: Ints
    root_hashes: Hashes

    @classmethod
    def of(cls, corpus: Corpus, longest: int = LONGEST_TEXT) -> Self:
        content = np.flatnonzero(corpus.content)
        starts = np.searchsorted(content, corpus.article_starts)
        lengths = np.minimum(np.diff(starts), longest)
        tokens = content[ranges(starts[:-1], starts[:-1] + lengths)]

        forms = corpus.forms[tokens]
        used = np.flatnonzero(np.bincount(forms))
        root_of_form = np.zeros(len(corpus.vocabulary.forms), np.int32)
        hashes = root_hashes(corpus.vocabulary, used)
        firsts, root_of_form[used] = numbered(hashes)
        return cls(corpus, tokens, starts_of(lengths), root_of_form.take(forms), hashes[firsts])

    @cached_property
    def articles(self) -> Ints:
        return owners(self.starts)

    @cached_property
    def places(self) -> Ints:
        """Each word's position among the content words of its article."""
        return (np.arange(len(self.tokens)) - self.starts[self.articles]).astype(np.int32)

    @cached_property
    def in_head(self) -> Bools:
        """Whether each word is in the title or, if there is none, in the first sentence.

        A head of fewer than three words takes in the next sentence.
        """
        sentences = self.corpus.token_sentences[self.tokens]
        third = np.minimum(self.starts[:-1] + 2, self.starts[1:] - 1)[self.articles]
        return (sentences <= sentences[third]) & (self.places < _LONGEST_HEAD)

    @cached_property
    def opening_names(self) -> Bools:
        """Whether each word is a name that only looks like a common word opening a sentence.

        A firm such as «Магнит» or Shell is quoted, or opens both the headline and the text.
        """
        corpus, opening = self.corpus, Token.OPENING | Token.CAPITALISED
        flags = corpus.flags[self.tokens] & (opening | Token.NAME)
        found = (flags == opening) & (self.places < 2 * _LONGEST_HEAD)
        tokens = self.tokens[found]
        uses = self.articles[found].astype(np.int64) << 32 | corpus.forms[tokens]
        _, numbers, counts = np.unique(uses, return_inverse=True, return_counts=True)
        is_quoted = corpus.marks[tokens] == Mark.QUOTE << 4 | Mark.QUOTE
        found[found] = is_quoted | (counts[numbers] > 1)
        return found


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
    # A verb or an adjective: the words that other reports change most freely.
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
