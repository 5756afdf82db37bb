"""Narrowing the input to the articles that name an object, so that only they are grouped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from svodka.arrays import Bools, Ints, first_equal
from svodka.compose.grouping import Groups
from svodka.compose.outlets import Outlet, identify_outlets
from svodka.compose.report.mentions import describe_mentions, mentions_in
from svodka.compose.report.values import Mention
from svodka.compose.selection import Selection
from svodka.compose.settings import Settings
from svodka.model import Article
from svodka.query import Matcher, Or
from svodka.stages.mentions import Found, Watchlist, find_mentions
from svodka.stages.reprints import find_reprints
from svodka.text import Corpus, analyse
from svodka.workers import Workers

# Among mentions alone an object's name seems a rare word, and links unrelated stories.
# With this many other articles, storylines are about as good as those of the whole input.
_BACKGROUND_ARTICLES = 400


class StoredGroup(NamedTuple):
    """The number of an article's text in a workspace, and the ids of its story and storyline."""

    text: int
    story: str
    storyline: str


StoredGroups = Mapping[str, StoredGroup]


@dataclass(frozen=True)
class Candidates:
    """The articles of an input that have the words of an object's name, analysed."""

    # The whole input, from the earliest to the latest.
    articles: Sequence[Article]
    outlets: Sequence[Outlet]
    # The places in the input of the corpus's articles.
    positions: Ints
    corpus: Corpus
    watchlist: Watchlist
    workers: Workers

    @classmethod
    def find(
        cls,
        articles: Sequence[Article],
        wanted: Bools,
        watchlist: Watchlist,
        settings: Settings,
        workers: Workers,
        background: Bools | None = None,
    ) -> Self:
        """The candidates among the `wanted` articles, less those of blocked outlets.

        A sample of the articles that `background` marks is kept too, to be grouped with them.
        """
        outlets = identify_outlets(articles, settings.outlets)
        positions = np.flatnonzero(wanted & ~np.array([o.blocked for o in outlets], bool))
        chosen = [articles[at] for at in positions.tolist()]
        corpus = analyse(chosen, workers)
        named = naming_articles(corpus, chosen, watchlist)
        if background is not None:
            named = with_background(named, np.flatnonzero(background[positions]))
        return cls(articles, outlets, positions[named], corpus.take(named), watchlist, workers)

    def mentions(self) -> list[Mention]:
        """The mentions, not yet grouped."""
        chosen, outlets = self._chosen, [self.outlets[at] for at in self.positions.tolist()]
        found = find_mentions(self.corpus, chosen, self.watchlist.objects, self._others)
        return describe_mentions(found, self.corpus, chosen, outlets, self.watchlist, self.workers)

    def grouped(
        self, is_earlier: Bools, settings: Settings, stored: StoredGroups
    ) -> tuple[Selection, list[Found], list[Mention]]:
        """The candidates grouped, and their mentions with stories and legal notices.

        `is_earlier` marks the input's articles of the period before. No text is a reprint of one
        in the other period.
        """
        chosen, corpus, earlier = self._chosen, self.corpus, is_earlier[self.positions]
        known = [stored[article.id] for article in chosen if article.id in stored]
        if len(known) == len(chosen):
            groups = _stored_groups(known)
            groups = replace(groups, originals=first_equal(2 * groups.originals + earlier))
        else:
            groups = self._new_groups(earlier, settings)
        selection = Selection(
            articles=chosen,
            outlets=[self.outlets[at] for at in self.positions.tolist()],
            corpus=corpus,
            groups=groups.with_corrections(corpus),
            matched=None,
            left_out={},
            removed=self._others,
        )
        return selection, *mentions_in(selection, self.watchlist, self.workers)

    @property
    def _chosen(self) -> list[Article]:
        return [self.articles[at] for at in self.positions.tolist()]

    @property
    def _others(self) -> list[Article]:
        rest = np.delete(np.arange(len(self.articles)), self.positions)
        return [self.articles[at] for at in rest.tolist()]

    def _new_groups(self, is_earlier: Bools, settings: Settings) -> Groups:
        """The period's storylines. The period before is only counted, so reprints do for it."""
        earlier, later = np.flatnonzero(is_earlier), np.flatnonzero(~is_earlier)
        ids = [self.articles[at].id for at in self.positions[later].tolist()]
        found = Groups.find(self.corpus.take(later), ids, settings.grouping, self.workers)
        originals = find_reprints(self.corpus.take(earlier), workers=self.workers)
        return of_both_periods(is_earlier, originals, found)


def naming_articles(corpus: Corpus, articles: Sequence[Article], watchlist: Watchlist) -> Ints:
    """The articles that have the words of an object's name anywhere, even in a footer."""
    names = Or(tuple(naming for one in watchlist.objects if (naming := one.naming)))
    return Matcher(corpus, articles, np.zeros(len(corpus.forms), bool)).match(names).articles


def with_background(named: Ints, others: Ints) -> Ints:
    """The named articles, and a sample of the `others` to be grouped with them."""
    step = max(len(others) // _BACKGROUND_ARTICLES, 1)
    return np.union1d(named, others[::step]) if len(named) else named


def of_both_periods(is_earlier: Bools, originals: Ints, groups: Groups) -> Groups:
    """The `groups` of the later articles, and a story for each of the earlier ones' `originals`."""
    size, earlier, later = len(is_earlier), np.flatnonzero(is_earlier), np.flatnonzero(~is_earlier)
    levels = np.zeros((3, size), np.int64)
    levels[:, earlier] = earlier[originals]
    storylines = groups.storyline_of_story[groups.stories]
    levels[:, later] = later[np.stack([groups.originals, groups.labels, storylines])]
    texts, stories, storylines = levels
    return Groups(texts, stories, np.ones(size), np.zeros(size, bool), {}, storylines)


def _stored_groups(known: Sequence[StoredGroup]) -> Groups:
    """The groups that a workspace has, in which the user may have merged and split stories."""
    texts, stories, storylines = (
        first_equal(np.unique([one[level] for one in known], return_inverse=True)[1])
        for level in range(3)
    )
    return Groups(
        texts,
        stories,
        np.ones(len(known)),
        np.zeros(len(known), bool),
        ids={at: known[at].story for at in stories.tolist()},
        storyline_labels=storylines,
        storyline_ids={at: known[at].storyline for at in storylines.tolist()},
    )
