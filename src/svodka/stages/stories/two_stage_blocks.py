"""The first, rough stage of Skorniakov, Laskina and Turdakov's method (2020)."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from svodka.arrays import Ints, first_equal
from svodka.similarity import Fingerprints, supershingles
from svodka.text import Corpus, Form, find_names

_MINHASH_VALUES = 84
_SUPERSHINGLE = 4
# A name in a greater share of the texts is noise.
_NOISE_SHARE = 0.8


def lemmas(corpus: Corpus) -> tuple[Ints, Ints]:
    """The article and the lemma of each word that is no stop word."""
    at = np.flatnonzero(~corpus.form_has(Form.STOP))
    return corpus.token_articles[at], corpus.vocabulary.lemma_of_form[corpus.forms[at]]


def shingle_keys(corpus: Corpus) -> Fingerprints:
    articles, words = lemmas(corpus)
    sets = Fingerprints.collect(articles, corpus.vocabulary.lemma_hashes[words], len(corpus))
    return supershingles(sets, count=_MINHASH_VALUES, group=_SUPERSHINGLE)


def entity_keys(corpus: Corpus) -> Fingerprints:
    names = find_names(corpus)
    sets = Fingerprints.collect(corpus.token_articles[names.begins], names.hashes, len(corpus))
    _, numbers, holders = np.unique(sets.hashes, return_inverse=True, return_counts=True)
    return sets.keep(holders[numbers] <= _NOISE_SHARE * len(corpus))


def blocks(*kinds: Fingerprints) -> Ints:
    """The connected components of articles that share a key of any kind."""
    articles = np.concatenate([keys.texts for keys in kinds])
    hashes = np.concatenate([keys.hashes for keys in kinds])
    return components(articles, articles[first_equal(hashes)], len(kinds[0]))


def components(left: Ints, right: Ints, count: int) -> Ints:
    """The first article of each one's component."""
    graph = coo_array((np.ones(len(left), bool), (left, right)), (count, count))
    return first_equal(connected_components(graph, directed=False)[1])
