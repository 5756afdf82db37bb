"""Batches of whole storylines, which workers read back and compose as a small input would be."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svodka.arrays import Ints, distinct, ranges, sorting_order
from svodka.compose.grouping import Groups
from svodka.compose.notices import Notices
from svodka.compose.outlets import Outlet
from svodka.compose.selection import Selection
from svodka.model import Article
from svodka.query import Matcher, Query
from svodka.scale.blocks import even_pieces
from svodka.scale.sizes import batch_weight
from svodka.scale.spool import Spool
from svodka.scale.survey import Survey
from svodka.text import Corpus, analyse

# So many articles that end alike are enough to show a footer, and so many are read in all.
_WITNESSES_OF_ENDING, _MOST_WITNESSES = 8, 5_000


@dataclass(frozen=True)
class Batch:
    """What the whole input says of some of its articles."""

    outlets: list[Outlet]
    groups: Groups
    # Articles outside the batch that give legal notices or show a source's footers.
    others: list[Article]

    def selection(self, corpus: Corpus, articles: list[Article], query: Query | None) -> Selection:
        matched = Matcher(corpus, articles).match(query).tokens if query else None
        groups = self.groups.with_corrections(corpus)
        return Selection(articles, self.outlets, corpus, groups, matched, {}, self.others)


@dataclass(frozen=True)
class Surroundings:
    """The whole input, as far as it bears on what is printed of a part of it."""

    spool: Spool
    survey: Survey
    # The articles that give names their legal notices.
    markers: list[Article]

    @cached_property
    def notices(self) -> Notices:
        """The notices of all marked names, for labels."""
        return Notices(analyse(self.markers), self.markers, np.arange(len(self.markers)))

    @cached_property
    def _endings(self) -> tuple[Ints, np.ndarray]:
        order = sorting_order(self.survey.facts["ending"])
        return order, self.survey.facts["ending"][order]

    def with_witnesses(self, articles: Ints) -> list[Article]:
        """The markers, and other articles that end as these do, the commonest endings first."""
        order, endings = self._endings
        own = distinct(self.survey.facts["ending"][articles])
        begins, ends = np.searchsorted(endings, own), np.searchsorted(endings, own, "right")
        common = np.argsort(begins - ends, kind="stable")
        alike = order[
            ranges(begins[common], np.minimum(ends, begins + _WITNESSES_OF_ENDING)[common])
        ]
        witnesses = alike[~np.isin(alike, articles)][:_MOST_WITNESSES]
        return [*self.markers, *self.spool.articles(np.sort(witnesses))]


@dataclass(frozen=True)
class GroupedPart:
    """The articles that a digest or a report is made from, and their groups."""

    whole: Surroundings
    # Their numbers in the whole input. All else numbers them among themselves.
    numbers: Ints
    groups: Groups

    @cached_property
    def storylines(self) -> Ints:
        """Each article's storyline."""
        return self.groups.storylines[self.groups.stories]

    def cut(self, articles: Ints) -> list[Ints]:
        """Ascending batches of the articles, which part no storyline."""
        storylines = self.storylines[articles]
        weights = np.bincount(storylines, self.whole.spool.weights[self.numbers[articles]])
        pieces = even_pieces(distinct(storylines), weights.astype(np.int64), batch_weight())
        order = sorting_order(storylines)
        ends = np.searchsorted(storylines[order], [piece[-1] for piece in pieces], "right")
        return [np.sort(articles[own]) for own in np.split(order, ends)[:-1]]

    def batch(self, articles: Ints, *, footers: bool = False) -> Batch:
        """With `footers`, its `others` also show the footers in which mentions do not count."""
        whole, numbers, groups = self.whole, self.numbers[articles], self.groups.take(articles)

        def ids(labels: Ints) -> dict[int, str]:
            labels = distinct(labels)
            firsts = self.numbers[labels].tolist()
            return {
                label: whole.spool.ids[at]
                for label, at in zip(labels.tolist(), firsts, strict=True)
            }

        stories = ids(groups.labels)
        groups = replace(
            groups,
            ids=stories,
            storyline_ids=ids(groups.storyline_of_story),
            links={label: groups.links[label] for label in stories if label in groups.links},
        )
        others = whole.with_witnesses(numbers) if footers else whole.markers
        return Batch(whole.survey.outlets_of(numbers), groups, others)
