"""The articles that pass the filters of a digest, analysed and grouped."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.compose.grouping import Groups
from svodka.compose.notices import MarkedTexts, Notices
from svodka.compose.outlets import Outlet, identify_outlets
from svodka.compose.sentences import SentenceRoles, classify_sentences
from svodka.compose.settings import Settings
from svodka.model import Article, Reason
from svodka.query import Matcher
from svodka.stages.junk import Kinds, find_junk
from svodka.stages.stories.timeline import credible_times
from svodka.text import Corpus, Names, analyse, find_names
from svodka.workers import Workers

# A date without a time counts as the end of its day, which in some zone is two days ahead.
_LATEST_SECONDS = 2 * 86_400


@dataclass(frozen=True)
class Findings:
    """What a digest finds in the texts without knowing their stories, each when first needed."""

    corpus: Corpus
    articles: list[Article]
    removed: list[Article]

    @cached_property
    def junk(self) -> Kinds:
        return find_junk(self.corpus, self.articles)

    @cached_property
    def names(self) -> Names:
        return find_names(self.corpus)

    @cached_property
    def marked(self) -> MarkedTexts:
        return MarkedTexts.of(self.corpus, self.articles, self.removed)

    @cached_property
    def roles(self) -> SentenceRoles:
        return classify_sentences(self.corpus, self.marked.sentences)

    def find_all(self) -> object:
        return self.names.entities, self.junk, self.roles.headline_choice


@dataclass(frozen=True)
class Selection:
    """The articles that pass the user's filters, from the earliest to the latest."""

    articles: list[Article]
    outlets: list[Outlet]
    corpus: Corpus
    groups: Groups
    # The tokens that the query of the whole digest matched.
    matched: Ints | None
    left_out: dict[Reason, int]
    # Articles that a filter has removed, but whose legal notices still apply to the rest.
    removed: list[Article]
    # Given if they were made while the articles were being grouped.
    found: Findings | None = None

    @cached_property
    def times(self) -> Floats:
        """The articles' times, with NaN for one that is missing, far off or in the future."""
        return believable_times(self.corpus.times)

    @cached_property
    def outlet_numbers(self) -> Ints:
        """For each article, a number from 0 that is the same within an outlet."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(o.name, len(numbers)) for o in self.outlets], np.int64)

    @cached_property
    def findings(self) -> Findings:
        return self.found or Findings(self.corpus, self.articles, self.removed)

    @property
    def junk(self) -> Kinds:
        return self.findings.junk

    @property
    def names(self) -> Names:
        return self.findings.names

    @cached_property
    def notices(self) -> Notices:
        return Notices(self.corpus, self.articles, self.groups.stories, marked=self.findings.marked)


def select_articles(
    articles: Sequence[Article], settings: Settings, groups: Groups | None, workers: Workers
) -> Selection:
    """Apply the filters to chronological articles, and group the rest unless `groups` are given."""
    outlets = identify_outlets(articles, settings.outlets)
    # What an earlier edition has carried is only context, and no filter applies to it.
    is_context = groups.in_edition if groups else np.zeros(len(articles), bool)
    outside = ~is_context & np.array([not in_period(a, settings) for a in articles], bool)
    blocked = ~is_context & ~outside & np.array([outlet.blocked for outlet in outlets], bool)
    left_out: dict[Reason, int] = {"period": int(outside.sum()), "blocked": int(blocked.sum())}
    kept = np.flatnonzero(~outside & ~blocked)
    chosen = [articles[at] for at in kept.tolist()]
    corpus = analyse(chosen, workers)

    matched = None
    if settings.query:
        match = Matcher(corpus, chosen).match(settings.query)
        matching = np.union1d(match.articles, np.flatnonzero(is_context[kept]))
        left_out["query"] = len(kept) - len(matching)
        tokens, _ = corpus.tokens_of(matching)
        matched = np.searchsorted(tokens, match.tokens)
        kept, corpus = kept[matching], corpus.take(matching)
        chosen = [articles[at] for at in kept.tolist()]

    found, removed = (
        None,
        [articles[at] for at in np.delete(np.arange(len(articles)), kept).tolist()],
    )
    if groups:
        groups = groups.take(kept).with_corrections(corpus)
    else:
        ids = [article.id for article in chosen]
        found = Findings(corpus, chosen, removed)
        with workers.beside(found.find_all):
            groups = Groups.find(corpus, ids, settings.grouping, workers).with_corrections(corpus)
    return Selection(
        chosen,
        [outlets[at] for at in kept.tolist()],
        corpus,
        groups,
        matched,
        left_out,
        removed,
        found,
    )


def believable_times(times: Floats) -> Floats:
    """The times, with NaN for one that is far off or in the future."""
    is_future = times > time.time() + _LATEST_SECONDS
    # If all are in the future, it is rather the machine's clock that is wrong.
    if (is_future | np.isnan(times)).all():
        return credible_times(times)
    return credible_times(np.where(is_future, np.nan, times))


def in_period(article: Article, settings: Settings) -> bool:
    """Whether the article may be from the period: so is an undated one, or one dated by a day."""
    if article.published is None or article.timestamp is None:
        return True
    too_early = settings.since is not None and article.timestamp < settings.since.timestamp()
    return not too_early and (settings.until is None or article.published <= settings.until)
