"""Grouping one window of articles: first pairs of articles are judged, then pairs of groups."""

import numpy as np

from svodka.arrays import Floats, Ints, batches, first_equal
from svodka.learning.network import Network, sigmoid
from svodka.stages.stories.candidates import ArticlePairs, article_pairs
from svodka.stages.stories.evidence import GroupPairs, group_pairs
from svodka.stages.stories.features import RULED_OUT, hours_apart
from svodka.stages.stories.graph import Pairs, average_linkage, merge_best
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
_GRANULARITY_LOGITS = 4.0
# Past a week, the log-odds lose this much each time that the gap doubles.
_WEEK_HOURS = 7 * 24
_LOGITS_PER_DOUBLING = 1.5
# The log-odds of a pair that is ruled out: apart at any granularity.
_RULED_OUT_LOGITS = -5.0
_BATCH_ENTRIES = 400_000


def group_window(
    corpus: Corpus,
    *,
    granularity: float = DEFAULT_GRANULARITY,
    model: StoryModel | None = None,
    workers: Workers = SERIAL,
) -> Grouping:
    """Group chronological articles, among which reprints are already folded."""
    model, size = model or shipped_model(), len(corpus)
    # Added to the log-odds where a decision is taken; the networks' inputs stay as in training.
    leniency = _GRANULARITY_LOGITS * 2 * (granularity - DEFAULT_GRANULARITY)
    candidates = article_pairs(Profiles.of(corpus, model.rarities), workers)
    logits = _judge(model.articles, candidates, workers)
    scores = sigmoid(logits)
    labels = average_linkage(candidates.pairs, sigmoid(logits + leniency), _SURE)

    unsettled, verdicts = np.ones(size, bool), []
    for _ in range(_MOST_ROUNDS):
        found = group_pairs(candidates, scores, labels, unsettled, workers)
        chances = sigmoid(_judge(model.groups, found, workers) + leniency)
        pairs = Pairs(found.groups[found.pairs.left], found.groups[found.pairs.right], size)
        verdicts.append(Doubts(pairs.left, pairs.right, chances))
        likely = chances > _LIKELY
        if not likely.any():
            break
        pairs = pairs.take(likely)
        targets = merge_best(pairs, chances[likely], np.bincount(labels, minlength=size))
        labels = first_equal(targets[labels])
        unsettled = np.zeros(size, bool)
        unsettled[labels[pairs.left]] = unsettled[labels[pairs.right]] = True
    return _account(labels, candidates.pairs, scores, Doubts.latest(verdicts, labels))


def _judge(network: Network, found: ArticlePairs | GroupPairs, workers: Workers) -> Floats:
    """The log-odds that each pair is one story."""

    def logits(batch: slice) -> Floats:
        features = found.features(batch)
        return np.where(features[:, RULED_OUT], _RULED_OUT_LOGITS, network.logits(features))

    # A pair's features take as much room as this many entries of its rows.
    entries = np.diff(found.profiles.words.presence.indptr)[found.pairs.right] + 50
    parts = workers.threads(logits, batches(entries, _BATCH_ENTRIES), "Comparing articles")
    weeks = np.fmax(hours_apart(found.profiles, found.pairs) / _WEEK_HOURS, 1)
    return np.concatenate(parts) - _LOGITS_PER_DOUBLING * np.log2(weeks)


def _account(labels: Ints, pairs: Pairs, scores: Floats, verdicts: Doubts) -> Grouping:
    together = labels[pairs.left] == labels[pairs.right]
    inner, scores = pairs.take(together), scores[together]
    support = inner.totals(scores) / np.maximum(inner.totals(), 1)
    rival = Pairs(verdicts.left, verdicts.right, len(labels)).greatest(verdicts.probabilities)
    alone = np.bincount(labels)[labels] == 1
    confidence = np.where(alone, 1 - rival, support)
    return Grouping(labels, confidence, inner.best_partners(scores), verdicts.above(_DOUBTFUL))
