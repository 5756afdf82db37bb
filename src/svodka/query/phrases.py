"""Finding words and phrases among the tokens of a corpus."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from svodka.arrays import Ints, among, find_sorted, hash_strings, starts_of
from svodka.text import Corpus

NOWHERE = np.zeros(0, np.int64)


def union(parts: Sequence[Ints]) -> Ints:
    """The distinct values of sorted arrays. A stable sort merges their runs in linear time."""
    merged = np.sort(np.concatenate([NOWHERE, *parts]), kind="stable")
    return merged[np.diff(merged, prepend=-1) != 0]


class Postings:
    """An inverted list: for each key, its values in ascending order."""

    def __init__(self, keys: Ints, values: Ints, key_count: int) -> None:
        self.values = np.sort((keys.astype(np.int64) << 32) | values) & 0xFFFFFFFF
        self.starts = starts_of(np.bincount(keys, minlength=key_count))

    def of(self, keys: Iterable[int]) -> Ints:
        return union([self.values[self.starts[key] : self.starts[key + 1]] for key in keys])


def phrase_starts(corpus: Corpus, places: Sequence[Ints]) -> Ints:
    """The tokens at which some words stand in a row, inside one sentence.

    `places` holds the tokens of each word of the phrase, in ascending order.
    """
    rarest = min(range(len(places)), key=lambda offset: len(places[offset]))
    firsts = places[rarest] - rarest
    if len(places) == 1 or not len(firsts):
        return firsts
    for offset, tokens in enumerate(places):
        firsts = firsts[find_sorted(tokens, firsts + offset)[1]]
    sentences = corpus.token_sentences
    return firsts[sentences[firsts] == sentences[firsts + len(places) - 1]]


def find_phrases(corpus: Corpus, phrases: Iterable[str]) -> list[Ints]:
    """The first tokens of each phrase, which is spelled exactly, in lower case and with ё as е."""
    split = [phrase.split() for phrase in phrases]
    words = list({word for parts in split for word in parts})
    is_listed = among(corpus.vocabulary.form_hashes, hash_strings(words))
    forms = defaultdict(list)
    for form in np.flatnonzero(is_listed).tolist():
        forms[corpus.vocabulary.forms[form]].append(form)
    tokens = np.flatnonzero(is_listed.take(corpus.forms))
    postings = Postings(corpus.forms[tokens], tokens, len(is_listed))
    places = {word: postings.of(forms[word]) for word in words}
    return [phrase_starts(corpus, [places[word] for word in parts]) for parts in split]
