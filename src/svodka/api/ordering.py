"""The verbs `order` and `evaluate order`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from svodka.api.analysed import read_and_analyse
from svodka.api.options import Inputs, Options, workers_for
from svodka.api.own_likeness import likeness_of_matrix, likeness_of_vectors
from svodka.api.reading import read
from svodka.api.rows import Rows
from svodka.arrays import Ints
from svodka.errors import InputError, UsageError, check_choice
from svodka.model import Article
from svodka.readers.columns import carried
from svodka.readers.values import as_text
from svodka.report import Report
from svodka.stages.ordering import scores
from svodka.stages.ordering.likeness import SIMILARITIES, Likeness
from svodka.stages.ordering.methods import METHODS, find_order
from svodka.text import chronological

_BASELINES = ("input", "shuffle")
# In order of preference.
_LABEL_COLUMNS = ("rubric", "рубрика", "label", "story")


@dataclass(frozen=True, slots=True)
class OrderRow:
    id: str
    # From 0.
    position: int
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class OrderScores:
    method: str
    texts: int
    # These two are None if no text has a label.
    normalised_variance: float | None
    same_label_neighbours: float | None
    c_tsp: float
    c_ppp: float


@dataclass(frozen=True)
class _Texts:
    articles: list[Article]
    likeness: Likeness
    input_positions: list[int]
    report: Report


def order(
    inputs: Inputs = None,
    *,
    method: str = "default",
    similarity: Any = "tfidf",
    vectors: Any = None,
    **options: Unpack[Options],
) -> Rows[OrderRow]:
    """Put texts in an order that keeps each theme together and related themes side by side.

    `similarity` is a measure's name or your own n × n matrix; `vectors` are your own rows, to be
    compared by cosine. With either array `inputs` may be left out, and the ids are row numbers.
    """
    check_choice("method", method, METHODS)
    texts = _compare(inputs, similarity, vectors, options)
    found = find_order(texts.likeness, method, workers_for(options))
    articles = [texts.articles[text] for text in found.tolist()]
    return Rows([OrderRow(a.id, position, a) for position, a in enumerate(articles)], texts.report)


def evaluate_order(
    inputs: Inputs,
    *,
    method: str | Sequence[str] = "default",
    similarity: Any = "tfidf",
    vectors: Any = None,
    label: str | None = None,
    **options: Unpack[Options],
) -> Rows[OrderScores]:
    """Score the order of each `method`; "input" is the order given, "shuffle" a random one."""
    methods = [method] if isinstance(method, str) else list(method)
    for name in methods:
        check_choice("method", name, METHODS + _BASELINES)
    texts = _compare(inputs, similarity, vectors, options)
    labels = _labels(texts.articles, label, texts.report)

    def arrange(name: str) -> Ints:
        if name == "input":
            return np.argsort(np.array(texts.input_positions, np.int64))
        if name == "shuffle":
            return np.random.default_rng(0).permutation(len(labels))
        return find_order(texts.likeness, name, workers_for(options))

    rows = []
    for name in methods:
        found = arrange(name)
        likeness, known = texts.likeness.reordered(found), labels[found][labels[found] > 0]
        rows.append(
            OrderScores(
                name,
                len(found),
                scores.normalised_variance(known) if len(known) else None,
                scores.same_label_share(known) if len(known) else None,
                scores.tour_likeness(likeness),
                scores.placement_cost(likeness),
            )
        )
    return Rows(rows, texts.report)


def _compare(inputs: Inputs, similarity: Any, vectors: Any, options: Options) -> _Texts:
    named = isinstance(similarity, str)
    if vectors is not None and not (named and similarity == "tfidf"):
        raise UsageError("give vectors or similarity, not both")
    if named and vectors is None:
        check_choice("similarity", similarity, SIMILARITIES)
        if inputs is None:
            raise UsageError("give the texts to order, your own vectors or a similarity matrix")
        given = read_and_analyse(inputs, options)
        likeness = Likeness(SIMILARITIES[similarity](given.corpus))
        return _Texts(given.articles, likeness, given.input_positions, given.report)

    likeness = likeness_of_vectors(vectors) if named else likeness_of_matrix(similarity)
    if inputs is None:
        numbers = list(range(len(likeness)))
        return _Texts([Article(str(n)) for n in numbers], likeness, numbers, Report(len(numbers)))
    articles = read(inputs, **options)
    if len(articles) != len(likeness):
        raise InputError(
            f"{'vectors' if named else 'similarity'}: {len(likeness):,} rows for"
            f" {len(articles):,} texts; each text needs one.\n{articles.report}"
        )
    positions = chronological(articles.rows)
    likeness = likeness.reordered(np.array(positions, np.int64))
    return _Texts([articles[at] for at in positions], likeness, positions, articles.report)


def _labels(articles: list[Article], column: str | None, report: Report) -> Ints:
    """A number for each article's label; 0 if it has none."""
    for name in [column] if column else _LABEL_COLUMNS:
        labels = [as_text(carried(article, name)).casefold() for article in articles]
        if any(labels):
            break
    if column and not any(labels):
        raise InputError(f"no text has a label in the column {column!r}")
    if missing := labels.count(""):
        report.warn(
            f"texts without a label, left out of the scores by label: {missing:,}"
            f" (labels are read from the column {column or ' or '.join(_LABEL_COLUMNS)})"
        )
    numbers = {"": 0}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
