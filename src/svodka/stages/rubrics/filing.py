"""Scoring every article under every rubric, choosing among them, and showing why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, owners, ranges, run_starts
from svodka.model import Article
from svodka.query import Matcher
from svodka.query.asides import find_asides
from svodka.query.matcher import token_runs
from svodka.query.phrases import NOWHERE
from svodka.similarity.vectors import count_matrix, group_sums, with_values
from svodka.stages.rubrics.by_example import classify_by_example
from svodka.stages.rubrics.general import Prediction, classify_generally, prominence
from svodka.stages.rubrics.rubric import Examples, Rubric, RubricSet
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

# Besides its likeliest learned rubric, an article gets those that are at least this likely.
_ALSO_LIKELY = 0.25
# What the user has asked for in words scores 0.5 or more, and so comes before any guess.
_BELOW_QUERIES = 0.49

# An outlet is reckoned to have this many further articles, on the input's usual subjects.
_USUAL_ARTICLES, _LEAST_SHARE = 5, 0.01
# How far its subjects sway each of its articles: 1 would be Bayes' rule.
_OUTLET_POWER = 0.7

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


@dataclass(frozen=True, repr=False)
class RubricScores:
    """How well each article fits each rubric."""

    rubrics: tuple[Rubric, ...]
    # Articles by rubrics, up to 1; zero where a rubric does not apply. A query gives 0.5 or more,
    # a model its probability. A rubric scores at least as much as those nested in it.
    scores: csr_array

    def best(self, groups: Ints) -> Ints:
        """The rubric of each group of articles, such as a story, or -1 if it matches none.

        `groups` numbers each article's group, from 0.
        """
        ranked = self.ranked(group_sums(groups, self.scores))
        best, filed = np.full(ranked.shape[0], -1), np.diff(ranked.indptr) > 0
        best[filed] = ranked.indices[ranked.indptr[:-1][filed]]
        return best

    def with_outlets(self, outlets: Ints) -> "RubricScores":
        """The scores, moved towards what each article's outlet mostly writes of.

        `outlets` numbers each article's own, from 0.
        """
        scores = self.scores
        own, columns = outlets[owners(scores.indptr)], scores.indices
        usual = (scores.sum(axis=0)[columns] - scores.data) / max(len(outlets) - 1, 1)
        others = group_sums(outlets, scores).toarray()[own, columns] - scores.data
        sizes = np.bincount(outlets)[own] - 1
        shares = (others + _USUAL_ARTICLES * usual) / (sizes + _USUAL_ARTICLES)
        moved = scores.data * ((shares + _LEAST_SHARE) / (usual + _LEAST_SHARE)) ** _OUTLET_POWER
        return RubricScores(self.rubrics, with_values(scores, moved))

    def ranked(self, scores: csr_array) -> csr_array:
        """Each row's entries, best first: by score, then by the set's order, a child first."""
        scores = scores.sorted_indices()
        rows, columns = owners(scores.indptr).astype(np.int64), scores.indices
        cells = rows * len(self.rubrics) + columns
        parents = np.array([rubric.parent for rubric in self.rubrics])
        levels = np.array([rubric.level for rubric in self.rubrics])
        # Entries compete level by level, through their ancestors; one that stops short comes last.
        keys, ancestors = [], columns
        for level in range(levels.max(), 0, -1):
            here = levels[ancestors] == level
            score = scores.data[np.searchsorted(cells, cells - columns + ancestors)]
            keys += [ancestors, np.where(here, -score, 0)]
            ancestors = np.where(here, parents[ancestors], ancestors)
        order = np.lexsort([*keys, rows])
        return csr_array((scores.data[order], columns[order], scores.indptr), scores.shape)


@dataclass(frozen=True, repr=False)
class Filing(RubricScores):
    """The rubrics of a corpus's articles, with the words that put them there."""

    corpus: Corpus
    # For each rubric that has a query, the tokens that it matched.
    matched: dict[int, Ints]
    prediction: Prediction | None
    # The tokens that the model has read.
    story_words: Bools

    def fragments(self, pairs: Sequence[tuple[int, int]], limit: int = 3) -> list[list[Fragment]]:
        """For each `(article, rubric)`, its significant sentences, if any, best first."""
        asked = defaultdict(set)
        for article, rubric in pairs:
            asked[rubric].add(article)
        found = {r: self._fragments(np.array(sorted(a)), r, limit) for r, a in asked.items()}
        return [found[rubric].get(article, []) for article, rubric in pairs]

    def _fragments(self, articles: Ints, rubric: int, limit: int) -> dict[int, list[Fragment]]:
        corpus, found = self.corpus, {}
        if self.prediction and rubric in self.prediction.rubrics:
            term_weights = self.prediction.term_weights[:, self.prediction.rubrics.index(rubric)]
            tokens, weights = _indicative_tokens(corpus, articles, term_weights, self.story_words)
            found = best_sentences(corpus, tokens, weights, limit, by_query=False)
        matched = self.matched.get(rubric, NOWHERE)
        bounds = np.searchsorted(matched, corpus.article_starts[np.stack([articles, articles + 1])])
        tokens = matched[ranges(*bounds)]
        return found | best_sentences(corpus, tokens, np.ones(len(tokens)), limit, by_query=True)


def file_articles(
    corpus: Corpus,
    articles: Sequence[Article],
    rubric_set: RubricSet,
    workers: Workers = SERIAL,
    *,
    file_all: bool = False,
) -> Filing:
    """Score the corpus's `articles` under the rubrics, by queries and by a model.

    With `file_all`, even an article that is like no example gets the nearest examples' rubric.
    """
    rubrics = rubric_set.rubrics
    asides = find_asides(corpus)
    scores, matched = _by_query(corpus, articles, asides, rubrics)
    story_words = corpus.content & ~asides
    prediction = None
    if rubric_set.built_in:
        prediction = classify_generally(corpus, story_words)
    elif rubric_set.examples:
        examples, selective = rubric_set.examples, _are_few(rubric_set.examples, rubrics)
        prediction = classify_by_example(
            corpus, story_words, examples, workers, selective=selective
        )
    if prediction:
        learned = _by_model(prediction, len(rubrics), file_all and not rubric_set.built_in)
        scores = scores.maximum(learned * _BELOW_QUERIES if matched else learned)
    return Filing(
        rubrics, _raise_parents(scores, rubrics), corpus, matched, prediction, story_words
    )


def _are_few(examples: Examples, rubrics: Sequence[Rubric]) -> bool:
    """Whether there is one learned rubric, or no more than have only a query."""
    learned = set(examples.rubrics.tolist()) - {-1}
    queried = sum(bool(rubric.query) for at, rubric in enumerate(rubrics) if at not in learned)
    return len(learned) <= max(queried, 1)


def _by_query(
    corpus: Corpus, articles: Sequence[Article], asides: Bools, rubrics: Sequence[Rubric]
) -> tuple[csr_array, dict[int, Ints]]:
    queries = {at: rubric.query for at, rubric in enumerate(rubrics) if rubric.query}
    shape = (len(corpus), len(rubrics))
    if not queries:
        return csr_array(shape, dtype=np.float32), {}
    matches = Matcher(corpus, articles, asides).match_all(list(queries.values()))
    # A nested rubric chooses among the articles of the nearest enclosing one that has a query.
    scopes: dict[int, Ints | None] = {-1: None}
    rows, columns, values = [], [], []
    own = dict(zip(queries, matches, strict=True))
    for at, rubric in enumerate(rubrics):
        scope = scopes[at] = scopes[rubric.parent]
        if match := own.get(at):
            inside = slice(None) if scope is None else np.isin(match.articles, scope)
            scopes[at] = found = match.articles[inside]
            rows.append(found)
            columns.append(np.full(len(found), at))
            values.append(match.scores[inside])
    scores = count_matrix(np.hstack(rows), np.hstack(columns), shape, np.hstack(values))
    return scores, {at: match.tokens for at, match in own.items()}


def _by_model(prediction: Prediction, count: int, file_all: bool) -> csr_array:
    likely = prediction.probabilities
    best = np.arange(likely.shape[1]) == likely.argmax(axis=1)[:, None]
    chosen = (best | (likely >= _ALSO_LIKELY)) & ~prediction.unmatched[:, None]
    # An article that is most like the examples of no rubric gets none.
    has_rubric = np.array(prediction.rubrics) >= 0
    chosen &= has_rubric & has_rubric[likely.argmax(axis=1), None]
    rows, columns = np.nonzero(chosen | (best & file_all))
    rubrics = np.array(prediction.rubrics)[columns]
    return count_matrix(rows, rubrics, (len(likely), count), likely[rows, columns])


def _raise_parents(scores: csr_array, rubrics: Sequence[Rubric]) -> csr_array:
    parents = np.array([rubric.parent for rubric in rubrics])
    rows, columns, values = owners(scores.indptr), scores.indices, scores.data
    cells, cell_values = [], []
    while len(rows):
        cells.append(rows.astype(np.int64) * len(rubrics) + columns)
        cell_values.append(values)
        nested = parents[columns] >= 0
        rows, columns, values = rows[nested], parents[columns[nested]], values[nested]
    if len(cells) < 2:
        return scores
    distinct, cell = np.unique(np.hstack(cells), return_inverse=True)
    greatest = np.zeros(len(distinct), np.float32)
    np.maximum.at(greatest, cell, np.hstack(cell_values))
    rows, columns = np.divmod(distinct, len(rubrics))
    return count_matrix(rows, columns, scores.shape, greatest)


def _indicative_tokens(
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
