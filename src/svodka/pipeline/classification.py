"""Filing articles under rubrics, as rows that quote the sentences behind each decision."""

from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import Literal

import numpy as np

from svodka.arrays import owners, starts_of
from svodka.errors import check_choice
from svodka.model import Article, Language
from svodka.options import Inputs, Options
from svodka.pipeline.rubric_sets import Rubrics, load_rubrics
from svodka.run_report import Report
from svodka.stages.rubrics import Fragment, RubricSet, file_articles
from svodka.stages.rubrics.general import NAMES
from svodka.text import Corpus, readable
from svodka.workers import Workers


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
    """An article's rubrics, and the sentences that put it under them."""

    id: str
    # Best first, each with its score.
    rubrics: list[str]
    scores: list[float]
    fragments: list[SignificantFragment]
    article: Article = field(repr=False)


def own_rubrics(
    rubrics: Rubrics, examples: Inputs, language: Language | None, options: Options, report: Report
) -> RubricSet | None:
    """Check the arguments of `classify`, and load the user's rubrics if there are any."""
    if language is not None:
        check_choice("language", language, NAMES)
    return load_rubrics(rubrics, examples, options, report)


def classify_articles(
    corpus: Corpus, articles: list[Article], rubric_set: RubricSet, workers: Workers
) -> list[Classified]:
    filing = file_articles(corpus, articles, rubric_set, workers, file_all=True)
    labels = rubric_set.labels
    ranked = filing.ranked(filing.scores)
    pairs = list(zip(owners(ranked.indptr).tolist(), ranked.indices.tolist(), strict=True))
    names = [labels[rubric] for _, rubric in pairs]
    scores = ranked.data.astype(float).round(3).tolist()
    found = filing.fragments(pairs)
    starts = starts_of(list(map(len, found)))
    rubrics = [name for name, own in zip(names, found, strict=True) for _ in own]
    quoted = _quote(corpus, articles, rubrics, list(chain.from_iterable(found)))
    bounds = zip(
        pairwise(ranked.indptr.tolist()), pairwise(starts[ranked.indptr].tolist()), strict=True
    )
    return [
        Classified(article.id, names[begin:end], scores[begin:end], quoted[first:last], article)
        for article, ((begin, end), (first, last)) in zip(articles, bounds, strict=True)
    ]


def _quote(
    corpus: Corpus, articles: list[Article], rubrics: list[str], found: list[Fragment]
) -> list[SignificantFragment]:
    """Each fragment as text, under its rubric."""
    sentences = np.array([fragment.sentence for fragment in found], np.int64)
    runs = np.array([at for f in found for run in f.token_ranges for at in run], np.int64)
    spans = zip(
        corpus.token_spans[runs[::2], 0].tolist(),
        corpus.token_spans[runs[1::2] - 1, 1].tolist(),
        strict=True,
    )
    quoted = []
    for rubric, fragment, at, in_title, (start, end) in zip(
        rubrics,
        found,
        corpus.sentence_articles[sentences].tolist(),
        corpus.sentence_in_title[sentences].tolist(),
        corpus.sentence_spans[sentences].tolist(),
        strict=True,
    ):
        masked = corpus.titles[at] if in_title else corpus.texts[at]
        pieces = [masked[a:b] for a, b in islice(spans, len(fragment.token_ranges))]
        words = tuple([piece if piece.isalpha() else readable(piece) for piece in pieces])
        text = (articles[at].title if in_title else articles[at].text)[start:end]
        quoted.append(
            SignificantFragment(rubric, "title" if in_title else "text", start, end, text, words)
        )
    return quoted
