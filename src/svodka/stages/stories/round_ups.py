"""Round-ups that announce themselves, such as «Главное за день»."""

import numpy as np

from svodka.arrays import Bools, among, hash_ranges, hash_strings, owners, ranges, starts_of
from svodka.text import Corpus
from svodka.text.wordlists import word_list

_OPENING_WORDS = 6


def announced_round_ups(corpus: Corpus) -> Bools:
    """The articles with a listed phrase among the first words of their first sentence."""
    phrases = [phrase.split("_") for phrase in word_list("story_round_ups")]
    bounds = starts_of([len(phrase) for phrase in phrases])
    words = hash_strings([word for phrase in phrases for word in phrase])
    listed = hash_ranges(words, bounds[:-1], bounds[1:])

    begins = corpus.article_starts[:-1]
    first_ends = corpus.sentence_starts.take(corpus.article_sentences[:-1] + 1, mode="clip")
    ends = np.minimum(np.minimum(first_ends, corpus.article_starts[1:]), begins + _OPENING_WORDS)
    openings = corpus.vocabulary.form_hashes[corpus.forms[ranges(begins, ends)]]
    starts = starts_of(ends - begins)
    articles, found = owners(starts), np.zeros(len(corpus), bool)
    for length in {len(phrase) for phrase in phrases}:
        at = np.flatnonzero(np.arange(len(openings)) + length <= starts[articles + 1])
        found[articles[at[among(hash_ranges(openings, at, at + length), listed)]]] = True
    return found
