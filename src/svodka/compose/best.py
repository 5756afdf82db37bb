"""Choosing the article that speaks for a story."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, code_points, segment_sums
from svodka.compose.groups import Groups, best_in_groups
from svodka.compose.prose import Prose
from svodka.similarity.vectors import count_matrix, term_counts, with_values
from svodka.text import Corpus, Token

_LEAD_WORDS = 60
_HEADLINE_WORDS = (5, 15)


def best_articles(
    corpus: Corpus, groups: Groups, prose: Prose, weights: Floats, in_language: Bools
) -> Ints:
    """For each story, the article whose headline and lead say what most of the others say."""
    place = np.arange(len(corpus.forms)) - corpus.body_starts[corpus.token_articles]
    titled = corpus.title_lengths > 0
    in_headline = place < np.where(titled, 0, _HEADLINE_WORDS[1])[corpus.token_articles]
    in_lead = (place >= 0) & (place < _LEAD_WORDS)
    quotable = segment_sums(prose.quotable, corpus.article_sentences)
    copies = np.bincount(groups.originals, minlength=len(corpus))
    scores = (
        1.5 * _agreement(term_counts(corpus, corpus.content & in_headline), groups)
        + 1.0 * _agreement(term_counts(corpus, corpus.content & in_lead), groups)
        + 0.1 * np.minimum(quotable, 3)
        - 0.3 * _headline_faults(corpus)
        + 0.3 * np.log(np.maximum(weights, 0.01))
        + 0.03 * np.log1p(copies)
        + 0.3 * titled
        + 2.0 * in_language
    )
    is_shown = ~groups.told & (groups.shown_originals == np.arange(len(corpus)))
    return best_in_groups(groups.stories, np.where(is_shown, scores, -np.inf))


def _agreement(counts: csr_array, groups: Groups) -> Floats:
    """The Dice overlap of each row's terms with those of its story's other rows, on average."""
    present = with_values(counts, np.ones(counts.nnz))
    members = count_matrix(
        groups.stories, np.arange(counts.shape[0]), (groups.count, counts.shape[0])
    )
    totals = members @ present
    totals.sort_indices()
    rows, columns = present.nonzero()
    holders = totals[groups.stories[rows], columns] if len(rows) else np.zeros(0)
    shared = np.bincount(rows, holders - 1, minlength=counts.shape[0])
    lengths = np.diff(present.indptr)
    sizes = np.bincount(groups.stories)[groups.stories]
    mean_lengths = np.bincount(groups.stories, lengths)[groups.stories] / sizes
    return 2 * shared / np.maximum(sizes - 1, 1) / np.maximum(lengths + mean_lengths, 1)


def _headline_faults(corpus: Corpus) -> Floats:
    """Signs of a teaser rather than a statement: a question, a shout, a cut, a pasted quote."""
    lengths, firsts = corpus.title_lengths, corpus.article_starts[:-1]
    titled = lengths > 0
    shouted = corpus.has(Token.ALL_CAPS) & corpus.in_title
    breaks = corpus.has(Token.OPENING) & corpus.in_title
    breaks[firsts[titled]] = False
    teasing = np.zeros(len(corpus), bool)
    endings = corpus.sentence_endings[corpus.article_sentences[:-1][titled]]
    teasing[titled] = np.isin(endings, code_points("?!…"))
    shortest, longest = _HEADLINE_WORDS
    return titled * (
        teasing
        + (segment_sums(shouted, corpus.article_starts) > lengths / 2)
        + 0.5 * np.minimum(segment_sums(breaks, corpus.article_starts), 2)
        + 0.3 * np.maximum(shortest - lengths, 0)
        + 0.1 * np.clip(lengths - longest, 0, 10)
    )
