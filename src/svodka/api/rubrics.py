"""The verb `classify`, and scoring it against labels."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, Unpack

import numpy as np

from svodka.api.analysed import Analysed, read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.rubric_sets import Rubrics, labels_of, load_rubrics
from svodka.arrays import Bools, owners
from svodka.errors import InputError, UsageError
from svodka.learning.partition_scores import decision_scores
from svodka.model import Article, Language
from svodka.report import Report
from svodka.stages.rubrics import Filing, Fragment, RubricSet, file_articles, general_rubrics
from svodka.stages.rubrics.general import NAMES
from svodka.stages.rubrics.rubric import name_key
from svodka.text import main_language, readable


@dataclass(frozen=True, slots=True)
class SignificantFragment:
    """A sentence that puts an article under `rubric`: `text` is `article.<field>[start:end]`."""

    rubric: str
    field: Literal["title", "text"]
    start: int
    end: int
    text: str
    # The words that matched, as written.
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Classified:
    id: str
    # Best first, each with its score.
    rubrics: list[str]
    scores: list[float]
    fragments: list[SignificantFragment]
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class RubricScore:
    # None in the first row, which is for all rubrics: its last three figures are their means.
    rubric: str | None
    articles: int
    # The share of these articles whose best rubric is a right one or is nested in a right one.
    accuracy: float
    # These count every rubric that an article gets.
    precision: float
    recall: float
    f1: float


def classify(
    inputs: Inputs,
    *,
    rubrics: Rubrics = None,
    examples: Inputs = None,
    language: Language | None = None,
    **options: Unpack[Options],
) -> Rows[Classified]:
    """File articles under the user's `rubrics` and those of `examples`, or else the built-in ones.

    `language` names the built-in rubrics; by default it is that of most articles.
    """
    analysed, rubric_set, filing = _file(inputs, rubrics, examples, language, options)
    labels = rubric_set.labels
    ranked = filing.ranked(filing.scores)
    pairs = list(zip(owners(ranked.indptr).tolist(), ranked.indices.tolist(), strict=True))
    names = [labels[rubric] for _, rubric in pairs]
    scores = ranked.data.astype(float).round(3).tolist()
    fragments = [
        [_quote(analysed, article, labels[rubric], fragment) for fragment in found]
        for (article, rubric), found in zip(pairs, filing.fragments(pairs), strict=True)
    ]
    rows = []
    for article, (begin, end) in zip(
        analysed.articles, pairwise(ranked.indptr.tolist()), strict=True
    ):
        quoted = [fragment for found in fragments[begin:end] for fragment in found]
        rows.append(Classified(article.id, names[begin:end], scores[begin:end], quoted, article))
    return analysed.in_input_order(rows)


def evaluate_rubrics(
    inputs: Inputs,
    *,
    rubrics: Rubrics = None,
    examples: Inputs = None,
    language: Language | None = None,
    **options: Unpack[Options],
) -> Rows[RubricScore]:
    """Classify, and compare the result with the articles' own `rubric` field."""
    analysed, rubric_set, filing = _file(inputs, rubrics, examples, language, options)
    true, scored = _true_rubrics(analysed, rubric_set)
    found = filing.scores[scored].toarray() > 0
    right, best = np.zeros(len(true), bool), filing.best(np.arange(len(scored)))[scored]
    parents = np.array([*(rubric.parent for rubric in rubric_set.rubrics), -1])
    while (best >= 0).any():
        right |= (best >= 0) & true[np.arange(len(true)), best]
        best = parents[best]
    rows = []
    for label, is_true, is_found in zip(rubric_set.labels, true.T, found.T, strict=True):
        if is_true.any():
            scores = decision_scores(is_true, is_found)
            rows.append(
                RubricScore(label, int(is_true.sum()), float(right[is_true].mean()), *scores)
            )
    means = np.mean([(row.precision, row.recall, row.f1) for row in rows], axis=0).tolist()
    return Rows([RubricScore(None, len(true), float(right.mean()), *means), *rows], analysed.report)


def _true_rubrics(analysed: Analysed, rubric_set: RubricSet) -> tuple[Bools, Bools]:
    """The rubrics of the articles that can be scored, and which articles those are."""
    positions = rubric_set.positions
    if rubric_set.built_in:
        positions = {name_key(n): at for names in NAMES.values() for at, n in enumerate(names)}
    true, unknown = np.zeros((len(analysed.articles), len(rubric_set.rubrics)), bool), set()
    for row, article in enumerate(analysed.articles):
        for label in labels_of(article):
            if name_key(label) not in positions:
                unknown.add(label)
            rubric = positions.get(name_key(label), -1)
            while rubric >= 0:
                true[row, rubric], rubric = True, rubric_set.rubrics[rubric].parent
    if unknown:
        shown = ", ".join(sorted(unknown)[:10])
        analysed.report.warn(f"these labels name no rubric and are not scored: {shown}")
    scored = true.sum(axis=1) > 0
    if rubric_set.examples:
        taught = set(
            zip(rubric_set.examples.corpus.titles, rubric_set.examples.corpus.texts, strict=True)
        )
        texts = zip(analysed.corpus.titles, analysed.corpus.texts, strict=True)
        seen = np.array([text in taught for text in texts], bool)
        if seen.any():
            analysed.report.warn(
                f"articles that are also examples, and so not scored: {seen.sum():,}"
            )
        scored &= ~seen
    if not scored.any():
        raise InputError(
            "nothing to score: apart from the examples, no article has a field named rubric with "
            f"one of these names: {', '.join(rubric_set.labels[:20])}"
        )
    return true[scored], scored


def _file(
    inputs: Inputs, rubrics: Rubrics, examples: Inputs, language: Language | None, options: Options
) -> tuple[Analysed, RubricSet, Filing]:
    if language is not None and language not in NAMES:
        raise UsageError(f"language is one of {', '.join(NAMES)}, not {language!r}")
    notes = Report()
    own = load_rubrics(rubrics, examples, options, notes)
    analysed = read_and_analyse(inputs, options)
    analysed.report.warnings += notes.warnings
    corpus = analysed.corpus
    rubric_set = own or general_rubrics(language or main_language(corpus))
    filing = file_articles(corpus, analysed.articles, rubric_set, analysed.workers, file_all=True)
    return analysed, rubric_set, filing


def _quote(analysed: Analysed, article: int, rubric: str, found: Fragment) -> SignificantFragment:
    corpus, given = analysed.corpus, analysed.articles[article]
    in_title = corpus.sentence_in_title[found.sentence]
    masked = corpus.titles[article] if in_title else corpus.texts[article]
    start, end = corpus.sentence_spans[found.sentence].tolist()
    span = corpus.token_spans.item
    words = [
        readable(masked[span(first, 0) : span(last - 1, 1)]) for first, last in found.token_ranges
    ]
    text = (given.title if in_title else given.text)[start:end]
    return SignificantFragment(
        rubric, "title" if in_title else "text", start, end, text, tuple(words)
    )
