"""Grouping one window of articles: first pairs of articles are scored, then pairs of groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints, batches, first_equal
from svodka.learning.network import Network, sigmoid
from svodka.messages import Message
from svodka.stages.stories.article_pairs import (
    RULED_OUT,
    ArticlePairs,
    article_pairs,
    corrected_copies,
    hours_apart,
)
from svodka.stages.stories.graph import Pairs, average_linkage, merge_best
from svodka.stages.stories.group_pairs import GroupPairs, group_pairs
from svodka.stages.stories.profiles import Profiles
from svodka.stages.stories.story_model import StoryModel, shipped_model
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
# The log-odds of a pair that is ruled out, and of a corrected copy: both hold at any granularity.
_RULED_OUT_LOGITS, _CORRECTION_LOGITS = -5.0, 15.0
# The least log-odds of two very large groups that nothing distinguishes.
_INDISTINCT_LOGITS = 3.0
# The screen's probability below which a pair is not compared, and the log-odds that it then gets.
_LEAST_HOPE, _HOPELESS_LOGITS = 0.01, -8.0
_BATCH_ENTRIES = 400_000


@dataclass(frozen=True)
class Doubts:
    """Pairs of stories that were nearly merged, as their labels, the likeliest first."""

    left: Ints
    right: Ints
    probabilities: Floats

    @classmethod
    def latest(cls, parts: Sequence[Self], labels: Ints) -> Self:
        """Turn scored pairs of articles into pairs of their stories, each with its last score."""
        ones = labels[np.concatenate([part.left for part in parts])]
        others = labels[np.concatenate([part.right for part in parts])]
        apart = np.flatnonzero(ones != others)
        pairs, places = Pairs.distinct(ones[apart], others[apart], len(labels))
        lasts = np.zeros(len(pairs), np.intp)
        np.maximum.at(lasts, places, apart)
        probabilities = np.concatenate([part.probabilities for part in parts])[lasts]
        order = np.argsort(-probabilities, kind="stable")
        return cls(pairs.left[order], pairs.right[order], probabilities[order])

    def above(self, probability: float) -> Self:
        kept = self.probabilities > probability
        return type(self)(self.left[kept], self.right[kept], self.probabilities[kept])


@dataclass(frozen=True)
class Grouping:
    """The result of the story stage."""

    # For each article, the index of the earliest article of its story.
    labels: Ints
    # From 0 to 1: that the article belongs with the rest of its story or, if alone, with no other.
    confidence: Floats
    # The closest other article of the same story; an article that is alone has its own index.
    partners: Ints
    doubts: Doubts

    @classmethod
    def of_labels(cls, labels: Ints) -> Self:
        """The result of a method that gives only labels: its confidence is always 1."""
        partners = labels.copy()
        later = np.flatnonzero(labels != np.arange(len(labels)))
        firsts, places = np.unique(labels[later], return_index=True)
        partners[firsts] = later[places]
        none = labels[:0]
        return cls(labels, np.ones(len(labels)), partners, Doubts(none, none, np.zeros(0)))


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
    shift = _GRANULARITY_LOGITS * 2 * (granularity - DEFAULT_GRANULARITY)
    candidates = article_pairs(Profiles.of(corpus, model.rarities, workers), workers)
    logits = _screened_log_odds(model, candidates, workers)
    logits[corrected_copies(corpus, candidates)] = _CORRECTION_LOGITS
    scores = sigmoid(logits)
    labels = average_linkage(candidates.pairs, sigmoid(logits + shift), _SURE)

    unsettled, scored = np.ones(size, bool), []
    for _ in range(_MOST_ROUNDS):
        found = group_pairs(candidates, scores, labels, unsettled, workers)
        sizes, logits = np.bincount(labels, minlength=size), _log_odds(model.groups, found, workers)
        pieces = found.indistinct(sizes)
        logits[pieces] = np.maximum(logits[pieces], _INDISTINCT_LOGITS)
        probabilities = sigmoid(logits + shift)
        pairs = Pairs(found.groups[found.pairs.left], found.groups[found.pairs.right], size)
        scored.append(Doubts(pairs.left, pairs.right, probabilities))
        # The groups' profiles are large, and the next round makes its own.
        del found
        likely = probabilities > _LIKELY
        if not likely.any():
            break
        pairs = pairs.take(likely)
        targets = merge_best(pairs, probabilities[likely], sizes)
        labels = first_equal(targets[labels])
        unsettled = np.zeros(size, bool)
        unsettled[labels[pairs.left]] = unsettled[labels[pairs.right]] = True
    return _with_confidence(labels, candidates.pairs, scores, Doubts.latest(scored, labels))


def _screened_log_odds(model: StoryModel, candidates: ArticlePairs, workers: Workers) -> Floats:
    """The log-odds of pairs of articles. Those that the screen finds hopeless are not compared."""
    if model.screen is None:
        return _log_odds(model.articles, candidates, workers)
    hopeful = np.flatnonzero(model.screen.probabilities(candidates.cheap_features()) > _LEAST_HOPE)
    logits = np.full(len(candidates.pairs), _HOPELESS_LOGITS, np.float32)
    logits[hopeful] = _log_odds(model.articles, candidates.take(hopeful), workers)
    return logits


def _log_odds(network: Network, found: ArticlePairs | GroupPairs, workers: Workers) -> Floats:
    """The log-odds that each pair is one story."""

    def logits(batch: slice) -> Floats:
        # A model from an earlier version reads fewer features.
        features = found.features(batch)[:, : len(network.weights[0])]
        return np.where(features[:, RULED_OUT], _RULED_OUT_LOGITS, network.logits(features))

    # A pair's features take as much room as this many entries of its rows.
    entries = np.diff(found.profiles.words.presence.indptr)[found.pairs.right] + 50
    parts = workers.threads(
        logits, batches(entries, _BATCH_ENTRIES), Message("stages.comparing_articles")
    )
    weeks = np.fmax(hours_apart(found.profiles, found.pairs) / _WEEK_HOURS, 1)
    return np.concatenate(parts) - _LOGITS_PER_DOUBLING * np.log2(weeks)


def _with_confidence(labels: Ints, pairs: Pairs, scores: Floats, scored: Doubts) -> Grouping:
    """Add each article's confidence and partner to the labels."""
    together = labels[pairs.left] == labels[pairs.right]
    inner, scores = pairs.take(together), scores[together]
    support = inner.totals(scores) / np.maximum(inner.totals(), 1)
    rival = Pairs(scored.left, scored.right, len(labels)).greatest(scored.probabilities)
    alone = np.bincount(labels)[labels] == 1
    confidence = np.where(alone, 1 - rival, support)
    return Grouping(labels, confidence, inner.best_partners(scores), scored.above(_DOUBTFUL))
