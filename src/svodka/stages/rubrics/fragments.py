"""Significant fragments: the sentences that put an article under a rubric."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats, Ints, owners, run_starts
from svodka.query.matcher import token_runs
from svodka.stages.rubrics.terms import prominence
from svodka.text import Corpus

# A word that speaks for a learned rubric less than this share of the best one is not shown.
_SHOWN_SHARE = 0.35


@dataclass(frozen=True, slots=True)
class Fragment:
    """A sentence of the corpus, which may be a title, with the tokens that count in it."""

    sentence: int
    # Ranges `(first, end)` of the corpus's tokens, in the order of the text.
    token_ranges: tuple[tuple[int, int], ...]
    # False if the tokens are a model's weightiest words and not a query's matches.
    by_query: bool


def telling_tokens(
    corpus: Corpus, articles: Ints, term_weights: Floats, usable: Bools
) -> tuple[Ints, Floats]:
    """The tokens of ascending `articles` that speak most for a learned rubric, with weights."""
    tokens, _ = corpus.tokens_of(articles)
    weights = term_weights[corpus.terms[tokens]] * usable[tokens]
    tokens, weights = tokens[weights > 0], weights[weights > 0]
    starts = run_starts(corpus.token_articles[tokens])
    shown = weights >= _SHOWN_SHARE * np.maximum.reduceat(weights, starts[:-1])[owners(starts)]
    return tokens[shown], (weights * prominence(corpus, tokens))[shown]


def best_sentences(
    corpus: Corpus, tokens: Ints, weights: Floats, limit: int, *, by_query: bool
) -> dict[int, list[Fragment]]:
    """For each article that has some of the ascending `tokens`, its weightiest sentences."""
    sentence_of_token = corpus.token_sentences[tokens]
    starts = run_starts(sentence_of_token)
    sentences, group = sentence_of_token[starts[:-1]], owners(starts)
    # A word said twice in a sentence counts once.
    _, distinct = np.unique(
        (group.astype(np.int64) << 32) | corpus.terms[tokens], return_index=True
    )
    totals = np.bincount(group[distinct], weights[distinct], len(sentences))
    articles = corpus.sentence_articles[sentences]
    article_starts = run_starts(articles)
    ranks = np.arange(len(sentences)) - article_starts[owners(article_starts)]
    best = np.lexsort((-totals, articles))[ranks < limit]

    runs = token_runs(corpus, tokens)
    run_firsts = np.array([first for first, _ in runs], np.int64)
    bounds = [*np.searchsorted(run_firsts, tokens[starts[:-1]]).tolist(), len(runs)]
    found: dict[int, list[Fragment]] = {}
    for at, article, sentence in np.stack([best, articles[best], sentences[best]], 1).tolist():
        fragment = Fragment(sentence, tuple(runs[bounds[at] : bounds[at + 1]]), by_query)
        found.setdefault(article, []).append(fragment)
    return found
