"""Choosing the article that speaks for a story."""

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, best_in_groups, code_points, segment_sums
from svodka.compose.figures import disputed_figures
from svodka.compose.groups import Groups
from svodka.compose.prose import Prose
from svodka.similarity.vectors import group_sums, term_counts, with_values
from svodka.stages.stories.timeline import credible_times
from svodka.text import Corpus, Form, Lang, Token

_LEAD_WORDS = 60
_HEADLINE_WORDS = (5, 15)


def best_articles(
    corpus: Corpus, groups: Groups, prose: Prose, weights: Floats, in_language: Bools
) -> Ints:
    """For each story, the article whose headline and lead say what most of the others say."""
    place = np.arange(len(corpus.forms)) - corpus.body_starts[corpus.token_articles]
    is_headline = np.zeros(len(prose.words), bool)
    is_headline[prose.headlines[prose.headlines >= 0]] = True
    in_headline = is_headline[corpus.token_sentences]
    in_lead = (place >= 0) & (place < _LEAD_WORDS)
    quotable = prose.quotable & ~is_headline & ~prose.credits
    copies = np.bincount(groups.originals, minlength=len(corpus))
    is_original = groups.shown_originals == np.arange(len(corpus))
    # Reprints have no vote: the first report is copied most, and is the soonest out of date.
    voting = corpus.content & is_original[corpus.token_articles]
    scores = (
        1.5 * _agreement(term_counts(corpus, voting & in_headline), groups, is_original)
        + 1.0 * _agreement(term_counts(corpus, voting & in_lead), groups, is_original)
        + 0.2 * np.minimum(segment_sums(quotable, corpus.article_sentences), 2.5)
        + 0.03 * _updates_figures(corpus, groups, is_original)
        - 0.3 * _headline_faults(corpus, prose, in_headline)
        - 0.3 * _has_broken_lead(corpus, quotable)
        + 0.3 * np.log(np.maximum(weights, 0.01))
        + 0.03 * np.log1p(copies)
        + 0.3 * (corpus.title_lengths > 0)
        + 2.0 * in_language
    )
    return best_in_groups(groups.stories, np.where(is_original & ~groups.told, scores, -np.inf))


def _updates_figures(corpus: Corpus, groups: Groups, is_original: Bools) -> Floats:
    """1 for a story's latest report of a figure that has changed, falling to 0 for its first."""
    counting = corpus.token_articles[disputed_figures(corpus, groups)[0]]
    is_rival = is_original & (np.bincount(counting, minlength=len(corpus)) > 0)
    times = np.where(is_rival, credible_times(corpus.times), np.nan)
    first, last = np.full((2, groups.count), np.nan)
    np.fmin.at(first, groups.stories, times)
    np.fmax.at(last, groups.stories, times)
    spans = np.maximum(last - first, 1)
    return np.nan_to_num((times - first[groups.stories]) / spans[groups.stories])


def _agreement(counts: csr_array, groups: Groups, voters: Bools) -> Floats:
    """The Dice overlap of each row's terms with those of its story's other voters, on average."""
    present = with_values(counts, np.ones(counts.nnz))
    totals = group_sums(groups.stories, present)
    totals.sort_indices()
    rows, columns = present.nonzero()
    holders = totals[groups.stories[rows], columns] if len(rows) else np.zeros(0)
    shared = np.bincount(rows, holders - 1, minlength=counts.shape[0])
    lengths = np.diff(present.indptr)
    sizes = np.bincount(groups.stories, voters)[groups.stories]
    mean_lengths = np.bincount(groups.stories, lengths)[groups.stories] / sizes
    return 2 * shared / np.maximum(sizes - 1, 1) / np.maximum(lengths + mean_lengths, 1)


def _headline_faults(corpus: Corpus, prose: Prose, in_headline: Bools) -> Floats:
    """Signs of a teaser rather than a statement: a question, a shout, a label, a pasted quote."""

    def count(tokens: Bools) -> Ints:
        return segment_sums(tokens & in_headline, corpus.article_starts)

    lengths = count(in_headline)
    teasing = np.append(np.isin(corpus.sentence_endings, code_points("?!…")), False)
    verbless = (count(corpus.form_has(Form.VERB)) == 0) & (corpus.languages == Lang.RUSSIAN)
    shortest, longest = _HEADLINE_WORDS
    return (
        0.5 * np.clip(count(corpus.has(Token.OPENING)) - 1, 0, 2)
        + teasing[prose.headlines]
        + verbless
        + (count(corpus.has(Token.ALL_CAPS)) > lengths / 2)
        + 0.3 * np.maximum(shortest - lengths, 0)
        + 0.1 * np.clip(lengths - longest, 0, 10)
    )


def _has_broken_lead(corpus: Corpus, quotable: Bools) -> Bools:
    """The text starts in mid-sentence or with a pronoun: its real lead was lost on the way."""
    sentences = np.flatnonzero(quotable)
    articles, firsts = np.unique(corpus.sentence_articles[sentences], return_index=True)
    tokens = corpus.sentence_starts[sentences[firsts]]
    opens_right = corpus.has(Token.CAPITALISED) | corpus.form_has(Form.NUMBER)
    broken = np.zeros(len(corpus), bool)
    broken[articles] = ~opens_right[tokens] | corpus.listed("back_references")[tokens]
    return broken
