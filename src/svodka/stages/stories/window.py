"""Grouping one window of articles: first pairs of articles are judged, then pairs of groups."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Floats, Ints, batches
from svodka.learning.network import Network, sigmoid
from svodka.stages.stories.candidates import Candidates, article_candidates
from svodka.stages.stories.evidence import group_pairs
from svodka.stages.stories.features import LONGEST_GAP_HOURS, hours_apart, likeness
from svodka.stages.stories.graph import Pairs, average_linkage, first_members, merge_best
from svodka.stages.stories.grouping import Doubts, Grouping
from svodka.stages.stories.model import StoryModel, shipped_model
from svodka.stages.stories.profiles import Profiles, profile
from svodka.stages.stories.timeline import credible_times
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

DEFAULT_GRANULARITY = 0.5

_SURE = 0.75
_LIKELY = 0.5
_DOUBTFUL = 0.2
_MOST_ROUNDS = 20
# The ends of the granularity scale add this much to the log-odds, or take it away.
_GRANULARITY_LOGITS = 4.0
# What the log-odds lose each time that a gap beyond the networks' knowledge doubles.
_LOGITS_PER_DOUBLING = 1.5
_BATCH_ENTRIES = 600_000


@dataclass(frozen=True)
class _Judge:
    granularity: float
    workers: Workers

    def __call__(
        self, network: Network, profiles: Profiles, pairs: Pairs, context: Floats
    ) -> Floats:
        """The probability that each pair is one story."""

        def logits(batch: slice) -> Floats:
            features = likeness(profiles, pairs.take(batch))
            return network.logits(np.hstack([features, context[batch]]))

        entries = np.diff(profiles.words.presence.indptr)[pairs.right] + 50
        parts = self.workers.threads(logits, batches(entries, _BATCH_ENTRIES), "Comparing articles")
        breadth = 2 * (self.granularity - DEFAULT_GRANULARITY)
        doublings = np.log2(np.fmax(hours_apart(profiles, pairs) / LONGEST_GAP_HOURS, 1))
        shift = _GRANULARITY_LOGITS * breadth - _LOGITS_PER_DOUBLING * doublings
        return sigmoid(np.concatenate(parts) + shift)


def group_window(
    corpus: Corpus,
    *,
    granularity: float = DEFAULT_GRANULARITY,
    model: StoryModel | None = None,
    workers: Workers = SERIAL,
) -> Grouping:
    """Group chronological articles, among which reprints are already folded."""
    model = model or shipped_model()
    judge = _Judge(granularity, workers)
    profiles = profile(corpus, credible_times(corpus.times), model.rarities)
    candidates = article_candidates(profiles, workers)
    scores = judge(model.articles, profiles, candidates.pairs, candidates.context)
    labels = average_linkage(candidates.pairs, scores, _SURE)

    unsettled = np.ones(len(corpus), bool)
    for _ in range(_MOST_ROUNDS):
        found = group_pairs(profiles, candidates, scores, labels, unsettled, workers)
        chances = judge(model.groups, found.profiles, found.pairs, found.context)
        likely = chances > _LIKELY
        if not likely.any():
            break
        pairs = Pairs(found.groups[found.pairs.left], found.groups[found.pairs.right], len(corpus))
        pairs = pairs.take(likely)
        targets = merge_best(pairs, chances[likely], np.bincount(labels, minlength=len(corpus)))
        labels = first_members(targets[labels])
        unsettled = np.zeros(len(corpus), bool)
        unsettled[labels[pairs.left]] = unsettled[labels[pairs.right]] = True
    return _account(labels, candidates, scores)


def _account(labels: Ints, candidates: Candidates, scores: Floats) -> Grouping:
    pairs = candidates.pairs
    together = labels[pairs.left] == labels[pairs.right]
    inner, outer = pairs.take(together), pairs.take(~together)
    support = inner.totals(scores[together]) / np.maximum(inner.totals(), 1)
    alone = np.bincount(labels)[labels] == 1
    confidence = np.where(alone, 1 - outer.greatest(scores[~together]), support)

    stories, places = Pairs.distinct(labels[outer.left], labels[outer.right], len(labels))
    means = np.bincount(places, scores[~together]) / np.bincount(places)
    doubtful = np.argsort(-means, kind="stable")[: np.count_nonzero(means > _DOUBTFUL)]
    doubts = Doubts(stories.left[doubtful], stories.right[doubtful], means[doubtful])
    return Grouping(labels, confidence, inner.best_partners(scores[together]), doubts)
