"""Scoring the order of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from svodka.arrays import Ints
from svodka.errors import InputError, check_choice
from svodka.evaluation.labels import label_column, number_labels
from svodka.learning.partition_scores import UNLABELLED
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.comparison import compare
from svodka.results import Rows
from svodka.run_report import Report
from svodka.stages.ordering import scores
from svodka.stages.ordering.methods import METHODS, find_order

_BASELINES = ("input", "shuffle")
# In order of preference.
_LABEL_COLUMNS = ("rubric", "рубрика", "label", "story")


@dataclass(frozen=True, slots=True)
class OrderScores:
    """The scores of one method's order; docs/reference/commands.md defines them."""

    method: str
    texts: int
    # These two are None if no text has a label.
    normalised_variance: float | None
    same_label_neighbours: float | None
    c_tsp: float
    c_ppp: float


def evaluate(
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
    texts = compare(inputs, similarity, vectors, options)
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
        likeness, known = (
            texts.likeness.reordered(found),
            labels[found][labels[found] != UNLABELLED],
        )
        rows.append(
            OrderScores(
                name,
                len(found),
                scores.normalised_variance(known) if len(known) else None,
                scores.same_label_share(known) if len(known) else None,
                scores.tour_similarity(likeness),
                scores.placement_cost(likeness),
            )
        )
    return Rows(rows, texts.report)


def _labels(articles: list[Article], column: str | None, report: Report) -> Ints:
    columns = [column] if column else _LABEL_COLUMNS
    labels = [label.casefold() for label in label_column(articles, columns)[1]]
    if column and not any(labels):
        raise InputError(Message("evaluation.no_labels_in_column", column=column))
    if missing := labels.count(""):
        report.warn(Message("evaluation.unlabelled_texts", count=missing, columns=columns))
    return number_labels(labels)
