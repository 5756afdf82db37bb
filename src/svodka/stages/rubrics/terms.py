"""What the learned rubrics share: weighted term counts, and shipped tables of terms."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Hashes, Ints
from svodka.similarity.vectors import count_matrix
from svodka.text import Corpus, Form

Keys = NDArray[np.uint32]

# News puts its subject first: a word counts this much in a title and at the start of a text,
# and falls towards one over about `_LEAD_WORDS`.
_HEAD_WEIGHT = 3
_LEAD_WORDS = 40


def prominence(corpus: Corpus, tokens: Ints) -> Floats:
    depth = tokens - corpus.body_starts[corpus.token_articles[tokens]]
    fading = np.exp(np.maximum(depth, 0).astype(np.float32) / -_LEAD_WORDS)
    return 1 + (_HEAD_WEIGHT - 1) * fading


def subject_counts(corpus: Corpus, words: Bools) -> csr_array:
    """Articles by terms, over the chosen `words` but for numbers."""
    tokens = np.flatnonzero(words & ~corpus.form_has(Form.NUMBER))
    shape = (len(corpus), len(corpus.vocabulary.term_hashes))
    terms, weights = corpus.terms[tokens], prominence(corpus, tokens)
    return count_matrix(corpus.token_articles[tokens], terms, shape, weights)


def short_keys(term_hashes: Hashes) -> Keys:
    """Half of a hash tells the few thousand terms of a table apart, in half of the space."""
    return (term_hashes >> 32).astype(np.uint32)


def look_up(table: Keys, term_hashes: Hashes) -> tuple[Ints, Bools]:
    """Each term's row in a sorted table, and whether it is there at all."""
    keys = short_keys(term_hashes)
    rows = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return rows, table[rows] == keys


def unit(vectors: Floats) -> Floats:
    """Dense rows scaled to length one; a row of zeros stays."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
