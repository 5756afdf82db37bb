"""Grouping one window of articles: first pairs of articles are judged, then pairs of groups."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats, Ints, batches
from svodka.learning.network import Network, sigmoid
from svodka.stages.stories.candidates import ArticlePairs, article_pairs
from svodka.stages.stories.evidence import GroupPairs, group_pairs
from svodka.stages.stories.features import LONGEST_GAP_HOURS, ON_ONE_TEMPLATE, hours_apart
from svodka.stages.stories.graph import Pairs, average_linkage, first_members, merge_best
from svodka.stages.stories.grouping import Doubts, Grouping
from svodka.stages.stories.model import StoryModel, shipped_model
from svodka.stages.stories.profiles import Profiles
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

DEFAULT_GRANULARITY = 0.5

# Probabilities: to link articles with no look at their groups, to merge groups, to report a doubt.
_SURE = 0.75
_LIKELY = 0.5
_DOUBTFUL = 0.25
_MOST_ROUNDS = 30
# The ends of the granularity scale add this much to the log-odds, or take it away.
_GRANULARITY_LOGITS = 3.0
# What the log-odds lose each time that a gap beyond the networks' knowledge doubles.
_LOGITS_PER_DOUBLING = 1.5
# The log-odds of two reports on one template: apart at any granularity.
_TEMPLATE_LOGITS = -5.0
_BATCH_ENTRIES = 400_000


def group_window(
    corpus: Corpus,
    *,
    granularity: float = DEFAULT_GRANULARITY,
    model: StoryModel | None = None,
    workers: Workers = SERIAL,
) -> Grouping:
    """Group chronological articles, among which reprints are already folded."""
    model, judge, size = model or shipped_model(), _Judge(granularity, workers), len(corpus)
    candidates = article_pairs(Profiles.of(corpus, model.rarities), workers)
    scores = judge(model.articles, candidates)
    labels = average_linkage(candidates.pairs, scores, _SURE)

    unsettled, verdicts = np.ones(size, bool), []
    for _ in range(_MOST_ROUNDS):
        found = group_pairs(candidates, scores, labels, unsettled, workers)
        chances = judge(model.groups, found)
        pairs = Pairs(found.groups[found.pairs.left], found.groups[found.pairs.right], size)
        verdicts.append(Doubts(pairs.left, pairs.right, chances))
        likely = chances > _LIKELY
        if not likely.any():
            break
        pairs = pairs.take(likely)
        targets = merge_best(pairs, chances[likely], np.bincount(labels, minlength=size))
        labels = first_members(targets[labels])
        unsettled = np.zeros(size, bool)
        unsettled[labels[pairs.left]] = unsettled[labels[pairs.right]] = True
    return _account(labels, candidates.pairs, scores, Doubts.latest(verdicts, labels))


@dataclass(frozen=True)
class _Judge:
    granularity: float
    workers: Workers

    def __call__(self, network: Network, found: ArticlePairs | GroupPairs) -> Floats:
        """The probability that each pair is one story."""

        def judged(batch: slice) -> Floats:
            features = found.features(batch)
            return np.where(
                features[:, ON_ONE_TEMPLATE], _TEMPLATE_LOGITS, network.logits(features)
            )

        # A pair's features take as much room as this many entries of its rows.
        entries = np.diff(found.profiles.words.presence.indptr)[found.pairs.right] + 50
        logits = self.workers.threads(
            judged, batches(entries, _BATCH_ENTRIES), "Comparing articles"
        )
        breadth = 2 * (self.granularity - DEFAULT_GRANULARITY)
        gaps = np.fmax(hours_apart(found.profiles, found.pairs) / LONGEST_GAP_HOURS, 1)
        shift = _GRANULARITY_LOGITS * breadth - _LOGITS_PER_DOUBLING * np.log2(gaps)
        return sigmoid(np.concatenate(logits) + shift)


def _account(labels: Ints, pairs: Pairs, scores: Floats, verdicts: Doubts) -> Grouping:
    together = labels[pairs.left] == labels[pairs.right]
    inner, scores = pairs.take(together), scores[together]
    support = inner.totals(scores) / np.maximum(inner.totals(), 1)
    rival = Pairs(verdicts.left, verdicts.right, len(labels)).greatest(verdicts.probabilities)
    alone = np.bincount(labels)[labels] == 1
    confidence = np.where(alone, 1 - rival, support)
    return Grouping(labels, confidence, inner.best_partners(scores), verdicts.above(_DOUBTFUL))
