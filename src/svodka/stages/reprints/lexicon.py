"""What the comparison must know of words, without the corpus's morphology.

Looking every word up would slow the finding of reprints. So words are matched by
their stems, and a dictionary is asked only about the few on which two articles disagree.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Hashes, Ints, among, hash_strings
from svodka.similarity.fingerprints import Fingerprints
from svodka.text import Corpus, Form, Lang, Token
from svodka.text.vocabulary import dictionary_flags, stems
from svodka.text.wordlists import word_hashes, word_list, word_pairs


def numbers(forms: list[str]) -> Bools:
    return np.fromiter(map(":".__gt__, forms), bool, len(forms))


def listed_stems(name: str) -> Hashes:
    """The stems of the words in one of the word lists."""
    return hash_strings(stems(list(word_list(name))))


@dataclass(frozen=True)
class Lexicon:
    """Tables by form, filled in for the forms of some tokens."""

    corpus: Corpus
    form_stems: Hashes
    form_is_stop: Bools
    form_is_figure: Bools

    @classmethod
    def of(cls, corpus: Corpus, tokens: Ints) -> Self:
        vocabulary = corpus.vocabulary
        used = np.flatnonzero(np.bincount(corpus.forms[tokens]))
        numerals = word_pairs("numerals")
        forms = [vocabulary.forms[form] for form in used.tolist()]
        forms = [numerals.get(form, form) for form in forms]
        hashes = np.zeros(len(vocabulary.forms), np.uint64)
        hashes[used] = hash_strings(stems(forms))

        def listed(name: str) -> Bools:
            return among(hashes, listed_stems(name))

        # «Среди» has the stem of «среда».
        figures = listed("calendar") & ~among(vocabulary.form_hashes, word_hashes("stop_words"))
        figures[used] |= numbers(forms)
        return cls(corpus, hashes, listed("stop_words") & ~figures, figures)

    def stems(self, tokens: Ints) -> Hashes:
        return self.form_stems[self.corpus.forms[tokens]]

    def stem_sets(self, tokens: Ints) -> Fingerprints:
        """For each article, the stems of those of the tokens that are in it."""
        articles = self.corpus.token_articles[tokens]
        return Fingerprints.collect(articles, self.stems(tokens), len(self.corpus))

    def is_content(self, tokens: Ints) -> Bools:
        return ~self.form_is_stop[self.corpus.forms[tokens]]

    def is_figure(self, tokens: Ints) -> Bools:
        """Numbers, months and days of the week."""
        return self.form_is_figure[self.corpus.forms[tokens]]

    def may_be_fact(self, tokens: Ints) -> Bools:
        capitalised = (self.corpus.flags[tokens] & Token.CAPITALISED) != 0
        return self.is_figure(tokens) | (capitalised & self.is_content(tokens))

    def is_fact(self, tokens: Ints) -> Bools:
        """Figures and names, among a few tokens that `may_be_fact`."""
        flags = self.corpus.flags[tokens]
        capital_says_nothing = (flags & (Token.OPENING | Token.ALL_CAPS)) != 0
        doubtful = (capital_says_nothing | self.corpus.in_title[tokens]) & ~self.is_figure(tokens)
        facts = ~doubtful
        facts[doubtful] = self.is_listed_as(tokens[doubtful], Form.PROPER | Form.UNKNOWN)
        return facts

    def is_listed_as(self, tokens: Ints, flag: int) -> Bools:
        """Whether the dictionary gives each word of a Russian or English article such a flag."""
        corpus = self.corpus
        forms, places = np.unique(corpus.forms[tokens], return_inverse=True)
        flags = dictionary_flags([corpus.vocabulary.forms[form] for form in forms.tolist()])
        has_dictionary = corpus.languages[corpus.token_articles[tokens]] != Lang.OTHER
        return has_dictionary & (flags[places] & flag != 0)
