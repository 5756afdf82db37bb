"""The verb `evaluate stories`."""

from dataclasses import dataclass
from os import PathLike
from typing import Unpack

from svodka.api.analysed import read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.stories import DEFAULT_METHOD, group
from svodka.api.story_labels import LabelledPairs, labelled_pairs, story_labels
from svodka.arrays import Ints
from svodka.learning.partition_scores import UNLABELLED, decision_scores, partition_scores
from svodka.stages.stories import DEFAULT_GRANULARITY


@dataclass(frozen=True, slots=True)
class StoryScores:
    method: str
    articles: int
    true_stories: int
    found_stories: int
    ami: float
    homogeneity: float
    completeness: float
    v_measure: float
    bcubed_precision: float
    bcubed_recall: float
    bcubed_f1: float
    pair_precision: float
    pair_recall: float
    pair_f1: float


@dataclass(frozen=True, slots=True)
class PairScores:
    """Labelled pairs say nothing of whole stories, so they give only these."""

    method: str
    pairs: int
    pair_precision: float
    pair_recall: float
    pair_f1: float


def evaluate_stories(
    inputs: Inputs,
    *,
    pairs: Inputs | None = None,
    method: str = DEFAULT_METHOD,
    granularity: float = DEFAULT_GRANULARITY,
    model: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Rows[StoryScores | PairScores]:
    """Group all the articles, then score the labelled ones, or the given `pairs` of them."""
    given = read_and_analyse(inputs, options)
    truth = (
        story_labels(given.articles, given.report)
        if pairs is None
        else labelled_pairs(pairs, given.articles, given.report)
    )
    found = group(given, method=method, granularity=granularity, model=model).labels
    if isinstance(truth, LabelledPairs):
        accuracy = decision_scores(truth.same, found[truth.a] == found[truth.b])
        return Rows([PairScores(method, len(truth.same), *accuracy)], given.report)
    labelled = truth != UNLABELLED
    return Rows([_story_scores(method, truth[labelled], found[labelled])], given.report)


def _story_scores(method: str, true: Ints, found: Ints) -> StoryScores:
    scores = partition_scores(true, found)
    return StoryScores(
        method,
        len(true),
        len(set(true.tolist())),
        len(set(found.tolist())),
        scores.ami,
        scores.homogeneity,
        scores.completeness,
        scores.v_measure,
        *scores.bcubed,
        *scores.pairs,
    )
