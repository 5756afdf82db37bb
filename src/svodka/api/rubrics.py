"""The verb `classify`, and scoring it against labels."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, Unpack

import numpy as np

from svodka.api.analysed import Analysed, read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.rubric_sets import Rubrics, load_rubrics
from svodka.arrays import owners
from svodka.errors import UsageError
from svodka.model import Article, Language
from svodka.report import Report
from svodka.stages.rubrics import Filing, Fragment, RubricSet, file_articles, general_rubrics
from svodka.stages.rubrics.general import NAMES
from svodka.text import Lang, readable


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


def _file(
    inputs: Inputs, rubrics: Rubrics, examples: Inputs, language: Language | None, options: Options
) -> tuple[Analysed, RubricSet, Filing]:
    if language is not None and language not in NAMES:
        raise UsageError(f"language is one of {', '.join(NAMES)}, not {language!r}")
    notes = Report()
    own = load_rubrics(rubrics, examples, options, notes)
    analysed = read_and_analyse(inputs, options)
    analysed.report.warnings += notes.warnings
    counts = np.bincount(analysed.corpus.languages, minlength=2)
    commonest: Language = "en" if counts[Lang.ENGLISH] > counts[Lang.RUSSIAN] else "ru"
    rubric_set = own or general_rubrics(language or commonest)
    filing = file_articles(analysed.corpus, analysed.articles, rubric_set, analysed.workers)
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
