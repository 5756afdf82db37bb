"""How articles are folded into reprints and grouped into stories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from svodka.arrays import Bools, Floats, Ints, first_equal
from svodka.model import Article
from svodka.stages.reprints import find_reprints
from svodka.stages.stories import find_stories
from svodka.text import Corpus
from svodka.workers import Workers


@dataclass(frozen=True)
class Groups:
    """An entry for each article of a chronological corpus."""

    # The index of the earliest article with the same text.
    originals: Ints
    # Any numbers that are equal within a story.
    labels: Ints
    confidence: Floats
    # Articles that an earlier edition has told: they are not shown, nor are their facts again.
    told: Bools
    # Story ids by label, where they are not simply the id of the earliest article.
    ids: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def stories(self) -> Ints:
        """Each article's story, numbered from 0 in the order of their earliest articles."""
        return np.unique(first_equal(self.labels), return_inverse=True)[1]

    @cached_property
    def count(self) -> int:
        return int(self.stories.max(initial=-1)) + 1

    @cached_property
    def shown_originals(self) -> Ints:
        """The earliest article of the same story with the same text, told and untold apart."""
        texts = self.stories * len(self.labels) + self.originals
        return first_equal(2 * texts + self.told)

    @cached_property
    def continued(self) -> Bools:
        """The stories that an earlier edition has told a part of."""
        return np.bincount(self.stories, self.told, self.count) > 0

    def story_ids(self, articles: Sequence[Article]) -> list[str]:
        earliest = np.unique(self.stories, return_index=True)[1].tolist()
        return [self.ids.get(int(self.labels[at]), articles[at].id) for at in earliest]

    def take(self, articles: Ints) -> "Groups":
        return Groups(
            first_equal(self.originals[articles]),
            self.labels[articles],
            self.confidence[articles],
            self.told[articles],
            self.ids,
        )


def group_articles(corpus: Corpus, granularity: float, workers: Workers) -> Groups:
    originals = find_reprints(corpus, workers=workers)
    grouping = find_stories(corpus, reprints=originals, granularity=granularity, workers=workers)
    return Groups(originals, grouping.labels, grouping.confidence, np.zeros(len(corpus), bool))
