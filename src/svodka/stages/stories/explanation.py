"""The words that tie an article to its partner."""

import numpy as np

from svodka.arrays import Ints, owners, ranges, starts_of
from svodka.similarity.vectors import count_matrix, shared_entries, smooth_idf
from svodka.stages.stories.model import shipped_model
from svodka.text import Corpus, Token

_WORDS_SHOWN = 5
_WORDS_READ = 60


def explain(corpus: Corpus, articles: Ints, partners: Ints) -> list[list[str]]:
    """For each article, the most telling words and names that its partner has too, as lemmas."""
    vocabulary = corpus.vocabulary
    content = np.flatnonzero(corpus.content)
    starts = np.searchsorted(content, corpus.article_starts)
    lengths = np.minimum(np.diff(starts), _WORDS_READ)
    tokens = content[ranges(starts[:-1], starts[:-1] + lengths)]
    starts = starts_of(lengths)
    rows, terms = owners(starts), corpus.terms[tokens]
    earliness = 1 / (10 + np.arange(len(tokens)) - starts[rows])
    counts = count_matrix(rows, terms, (len(corpus), len(vocabulary.term_hashes)), earliness)
    rarity = smooth_idf(counts) + shipped_model().rarities.of(vocabulary.term_hashes)

    starts, ours, theirs = shared_entries(counts, articles, partners)
    shared, pairs = counts.indices[ours], owners(starts)
    weights = np.sqrt(counts.data[ours] * counts.data[theirs]) * rarity[shared] ** 2
    order = np.argsort(pairs + 1 / (2 + weights.astype(float)), kind="stable")
    shown = shared[order[np.arange(len(order)) - starts[pairs] < _WORDS_SHOWN]]

    examples = np.zeros(len(rarity), np.intp)
    examples[terms] = tokens
    lemmas = vocabulary.lemma_of_form[corpus.forms[examples[shown]]].tolist()
    names = (corpus.flags[examples[shown]] & Token.NAME).tolist()
    words = [
        vocabulary.lemmas[lemma].capitalize() if name else vocabulary.lemmas[lemma]
        for lemma, name in zip(lemmas, names, strict=True)
    ]
    bounds = starts_of(np.minimum(np.diff(starts), _WORDS_SHOWN)).tolist()
    return [words[bounds[pair] : bounds[pair + 1]] for pair in range(len(articles))]
