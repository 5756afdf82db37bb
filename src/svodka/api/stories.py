"""The verbs `stories` and `train stories`."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from svodka.api.analysed import Analysed, read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.story_labels import labelled_pairs, story_labels
from svodka.errors import UsageError
from svodka.files import check_writable
from svodka.model import Article
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import (
    DEFAULT_GRANULARITY,
    Grouping,
    StoryModel,
    check_granularity,
    explain,
    find_stories,
)

DEFAULT_METHOD = "default"


@dataclass(frozen=True, slots=True)
class StoryRow:
    id: str
    # The id of the story's earliest article.
    story: str
    confidence: float
    # The id of the closest article in the story, and the words that the two share.
    partner: str | None
    why: str
    article: Article = field(repr=False)


@dataclass(frozen=True, slots=True)
class Training:
    model: str
    articles: int
    # The pairs of similar articles that the model learned from.
    pairs_together: int
    pairs_apart: int


def stories(
    inputs: Inputs,
    *,
    method: str = DEFAULT_METHOD,
    granularity: float = DEFAULT_GRANULARITY,
    model: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Rows[StoryRow]:
    """Group articles into stories: all the articles about one event.

    `granularity` runs from 0, for the narrowest events, to 1, for running stories. `model` is a
    file made by `train("stories", ...)`.
    """
    _check_settings(method, granularity, model)
    given = read_and_analyse(inputs, options)
    found = group(given, method=method, granularity=granularity, model=model)
    paired = np.flatnonzero(found.partners != np.arange(len(given.articles)))
    shared = explain(given.corpus, paired, found.partners[paired])
    words = dict(zip(paired.tolist(), shared, strict=True))
    ids = [article.id for article in given.articles]
    columns = (found.labels, found.confidence.round(3), found.partners)
    rows = [
        StoryRow(
            ids[index],
            ids[label],
            confidence,
            None if partner == index else ids[partner],
            ", ".join(words.get(index, ())),
            given.articles[index],
        )
        for index, (label, confidence, partner) in enumerate(
            zip(*(column.tolist() for column in columns), strict=True)
        )
    ]
    return given.in_input_order(rows)


def group(
    given: Analysed,
    *,
    method: str = DEFAULT_METHOD,
    granularity: float = DEFAULT_GRANULARITY,
    model: str | PathLike[str] | None = None,
) -> Grouping:
    _check_settings(method, granularity, model)
    if method != DEFAULT_METHOD:
        from svodka.stages.stories.two_stage import two_stage

        return Grouping.of_labels(two_stage(given.corpus, method, given.workers))
    return find_stories(
        given.corpus,
        reprints=find_reprints(given.corpus, workers=given.workers),
        granularity=granularity,
        model=None if model is None else StoryModel.load(Path(model)),
        workers=given.workers,
    )


def train_stories(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    pairs: Inputs | None = None,
    **options: Unpack[Options],
) -> Rows[Training]:
    """Adapt the shipped model to labelled articles, or to labelled `pairs` of them."""
    from svodka.stages.stories.training import Truth, adapt_model

    check_writable(Path(output))
    given = read_and_analyse(inputs, options)
    if pairs is None:
        truth = Truth(story_labels(given.articles, given.report))
    else:
        listed = labelled_pairs(pairs, given.articles, given.report)
        truth = Truth.from_pairs(listed.a, listed.b, listed.same, len(given.articles))
    reprints = find_reprints(given.corpus, workers=given.workers)
    model, same = adapt_model(given.corpus, reprints, truth, given.workers)
    model.save(Path(output))
    together = int(same.sum())
    summary = Training(str(output), len(given.articles), together, len(same) - together)
    return Rows([summary], given.report)


def _check_settings(method: str, granularity: float, model: str | PathLike[str] | None) -> None:
    check_granularity(granularity)
    if method == DEFAULT_METHOD:
        return
    from svodka.stages.stories.two_stage import METHODS

    if method not in METHODS:
        raise UsageError(
            f"the method is one of {', '.join((DEFAULT_METHOD, *METHODS))}, not {method!r}"
        )
    if model is not None or granularity != DEFAULT_GRANULARITY:
        raise UsageError(f"the method {method} takes neither a model nor a granularity")
