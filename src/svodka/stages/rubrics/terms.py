"""The weighted term counts that the learned rubrics read."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints
from svodka.similarity.vectors import count_matrix
from svodka.text import Corpus, Form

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
