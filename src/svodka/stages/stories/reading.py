"""The words that are read of each article, cut down to their roots."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from svodka.arrays import (
    Bools,
    Hashes,
    Ints,
    code_points,
    hash_ranges,
    hash_strings,
    owners,
    ranges,
    starts_of,
)
from svodka.text import Corpus, Form, Vocabulary
from svodka.text.wordlists import word_pairs

# Lengths are in content words. News says what happened first; the rest is not read.
LONGEST_TEXT = 300
_LONGEST_HEAD = 16
# So cut, «Белоруссия» meets «белорусский», and «подешеветь» meets «подешевле».
_ROOT_LETTERS = 5


@dataclass(frozen=True)
class Reading:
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
        hashes = _root_hashes(corpus.vocabulary, used)
        root_hashes, root_of_form[used] = np.unique(hashes, return_inverse=True)
        return cls(corpus, tokens, starts_of(lengths), root_of_form[forms], root_hashes)

    @cached_property
    def articles(self) -> Ints:
        return owners(self.starts)

    @cached_property
    def places(self) -> Ints:
        return (np.arange(len(self.tokens)) - self.starts[self.articles]).astype(np.int32)

    @cached_property
    def in_head(self) -> Bools:
        """In the title or else the first sentence, which runs on if it has under three words."""
        sentences = self.corpus.token_sentences[self.tokens]
        third = np.minimum(self.starts[:-1] + 2, self.starts[1:] - 1)[self.articles]
        return (sentences <= sentences[third]) & (self.places < _LONGEST_HEAD)


def _root_hashes(vocabulary: Vocabulary, forms: Ints) -> Hashes:
    """The first letters of a Russian lemma; any other word's root is its term."""
    lemmas = vocabulary.lemma_of_form[forms]
    used = np.zeros(len(vocabulary.lemmas), bool)
    used[lemmas] = True
    # The lemmas are cut in one array, as there are tens of thousands in every window.
    letters = code_points("\n".join([*compress(vocabulary.lemmas, used.tolist()), ""]))
    ends = np.flatnonzero(letters == ord("\n"))
    begins = np.append(0, ends + 1)[:-1]
    roots = hash_ranges(letters, begins, np.minimum(ends, begins + _ROOT_LETTERS))
    russian = (letters[begins] >= ord("а")) & (letters[begins] <= ord("я"))

    words, meanings = zip(*word_pairs("story_synonyms").items(), strict=True)
    _, at, listed = np.intersect1d(
        vocabulary.lemma_hashes[used], hash_strings(words), assume_unique=True, return_indices=True
    )
    roots[at] = hash_strings([meaning[:_ROOT_LETTERS] for meaning in meanings])[listed]

    places = np.cumsum(used)[lemmas] - 1
    cut = russian[places] & (vocabulary.flags[forms] & Form.NUMBER == 0)
    return np.where(cut, roots[places], vocabulary.term_hashes[vocabulary.term_of_form[forms]])
