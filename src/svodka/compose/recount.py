"""Counting a digest again when stories have been taken out of it, without analysing any text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from svodka.arrays import distinct
from svodka.compose.outlets import Outlet, identify_outlets
from svodka.compose.overview import charted_mentions, overview_of, ranked_entities
from svodka.compose.report.periods import moment_of
from svodka.compose.selection import Selection, believable_times
from svodka.model import Article, Digest, Story
from svodka.text import chronological

_NAMES_KEPT = 100


@dataclass(frozen=True)
class ChartLabels:
    """The names that may come into a digest's charts when some of its stories go."""

    # The commonest names, each with the ids of the articles that have it.
    names: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # No other name is in more articles than this.
    cutoff: int = 0
    # The legal notices of those names and of the outlets' names.
    notices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, selection: Selection) -> Self:
        found, articles = selection.names, selection.articles
        owners = selection.corpus.token_articles[found.begins]
        chosen = charted_mentions(found) & ~selection.groups.in_edition[owners]
        ranked = list(islice(ranked_entities(found, chosen), _NAMES_KEPT + 1))
        owners, entities = owners[chosen], found.entities[chosen]
        names = tuple(
            (name, tuple(articles[at].id for at in distinct(owners[entities == entity]).tolist()))
            for entity, name, count in ranked[:_NAMES_KEPT]
            if count > 1
        )
        labels = {name for name, _ in names} | {outlet.name for outlet in selection.outlets}
        notices = {
            label: texts for label in labels if (texts := selection.notices.for_label(label))
        }
        return cls(names, ranked[-1][2] if len(ranked) > _NAMES_KEPT else 0, notices)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The labels of a digest, from those of parts that share no article."""
        names: dict[str, list[str]] = {}
        for part in parts:
            for name, having in part.names:
                names.setdefault(name, []).extend(having)
        return cls(
            tuple((name, tuple(dict.fromkeys(having))) for name, having in names.items()),
            sum(part.cutoff for part in parts),
            {label: texts for part in parts for label, texts in part.notices.items()},
        )

    def counts(self, ids: set[str]) -> list[tuple[str, int]]:
        """The names that are surely the commonest in these articles, by falling count."""
        counts = [(name, sum(map(ids.__contains__, having))) for name, having in self.names]
        return sorted((pair for pair in counts if pair[1] >= self.cutoff), key=lambda p: -p[1])


def without_texts(stories: Iterable[Story]) -> list[Article]:
    """The stories' articles, with no more than `recount` reads."""
    articles = (article for story in stories for article in story.articles)
    return [Article(a.id, "", "", a.url, a.source, a.published) for a in articles]


def recount(
    digest: Digest, held: list[Article], labels: ChartLabels, own_outlets: Iterable[Outlet]
) -> Digest:
    """The digest with the period, counts and charts of the articles that are left in it."""
    held = [held[position] for position in chronological(held)]
    times = believable_times(np.array([article.timestamp for article in held], float))
    dated = [held[at] for at in np.flatnonzero(~np.isnan(times)).tolist()]
    outlets = [outlet.name for outlet in identify_outlets(held, own_outlets)]
    overview = overview_of(
        np.array([moment_of(article, digest.timezone) for article in dated]),
        np.array([article.has_time for article in dated], bool),
        digest.timezone,
        outlets,
        labels.counts({article.id for article in held}),
    )
    charted = {name for name, _ in (*overview.names, *overview.outlets)}
    notices = {label: texts for label, texts in labels.notices.items() if label in charted}
    period: Any = (dated[0].published, dated[-1].published) if dated else None
    return replace(
        digest,
        period=period,
        outlets=len(set(outlets) - {""}),
        overview=overview,
        name_notices={**notices, **digest.name_notices},
    )
