"""A first look at a spooled input, without analysis: each article's outlet, time and reach."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Bools, Ints, hash_strings
from svodka.compose.notices import MarkedTexts, may_hold_notice
from svodka.compose.outlets import Outlet, identify_outlets, outlet_sign
from svodka.compose.report.columns import supplied_reach
from svodka.compose.report.periods import moment_of
from svodka.compose.selection import in_period
from svodka.compose.settings import Settings
from svodka.messages import Message
from svodka.model import Article
from svodka.pipeline.digest_options import check_blocks
from svodka.run_report import Report
from svodka.scale.runner import Arrays, as_value
from svodka.scale.shards import Shard, ShardedRun
from svodka.stages.mentions.footers import ending_of
from svodka.text import analyse, source_name

_FACTS = np.dtype(
    [
        # A place in `Survey.outlets`.
        ("sign", "<i4"),
        # As a report counts it; NaN without a date.
        ("moment", "<f8"),
        ("has_time", "?"),
        ("in_period", "?"),
        ("reach", "<f8"),
        # Equal for the texts of one source that end alike.
        ("ending", "<u8"),
    ]
)


@dataclass(frozen=True)
class Survey:
    """What is known of each article without reading its words."""

    facts: NDArray[np.void]
    # The outlet of each distinct pair of a source and a site.
    outlets: list[Outlet]

    @classmethod
    def of(cls, run: ShardedRun, settings: Settings, report: Report) -> Self:
        """Survey a whole input, and warn of blocked names that match nothing."""
        pieces = run.pieces(np.arange(len(run.spool)))
        period = Settings(timezone=settings.timezone, since=settings.since, until=settings.until)
        signs: dict[tuple[str, str], int] = {}
        samples: dict[int, Article] = {}
        parts = []
        for _, done in run.map(Message("scale.surveying"), _survey, pieces, lambda _: (period,)):
            numbers = []
            for source, site, url in done.value("signs"):
                numbers.append(signs.setdefault((source, site), len(signs)))
                samples.setdefault(numbers[-1], Article(source=source, url=url))
            parts.append(facts := done["facts"])
            facts["sign"] = np.array(numbers)[facts["sign"]]
        distinct = list(samples.values())
        check_blocks(settings, distinct, report)
        return cls(np.concatenate(parts), identify_outlets(distinct, settings.outlets))

    def take(self, articles: Ints) -> Self:
        return replace(self, facts=self.facts[articles])

    @cached_property
    def blocked(self) -> Bools:
        return np.array([outlet.blocked for outlet in self.outlets])[self.facts["sign"]]

    def outlets_of(self, articles: Ints) -> list[Outlet]:
        return [self.outlets[sign] for sign in self.facts["sign"][articles].tolist()]


def _survey(articles: list[Article], settings: Settings) -> Arrays:
    signs = list(map(outlet_sign, articles))
    samples = dict(zip(signs, articles, strict=True))
    numbers = {sign: number for number, sign in enumerate(samples)}
    facts = np.zeros(len(articles), _FACTS)
    facts["sign"] = [numbers[sign] for sign in signs]
    facts["moment"] = [moment_of(article, settings.timezone) for article in articles]
    facts["has_time"] = [article.has_time for article in articles]
    facts["in_period"] = [in_period(article, settings) for article in articles]
    facts["reach"] = np.array([supplied_reach(a) if a.extra else None for a in articles], float)
    facts["ending"] = hash_strings([f"{source_name(a)} {ending_of(a)}" for a in articles])
    return {"facts": facts} | as_value("signs", [(*s, a.url) for s, a in samples.items()])


def timeless(settings: Settings) -> Settings:
    """The settings by which a run is resumed. A period such as "7d" is never twice the same."""
    return replace(settings, since=None, until=None)


def as_markers(marked: MarkedTexts) -> Arrays:
    """A shard's articles that give names their legal notices, for `markers_in`."""
    return as_value("markers", marked.first_markers())


def search_for_markers(run: ShardedRun, articles: Ints) -> list[Shard]:
    """Shards for `markers_in`, of articles that no other stage reads."""
    return run.map(Message("scale.finding_notices"), _markers, run.pieces(articles))


def _markers(articles: list[Article]) -> Arrays:
    places = [at for at, article in enumerate(articles) if may_hold_notice(article)]
    suspects = [articles[at] for at in places]
    found = MarkedTexts.of(analyse(suspects), suspects).first_markers()
    return as_value("markers", {key: places[at] for key, at in found.items()})


def markers_in(shards: list[Shard]) -> Ints:
    """The few articles that, between them, give every marked name each of its notices."""
    firsts: dict[str, int] = {}
    for articles, done in shards:
        for key, at in done.value("markers").items():
            firsts.setdefault(key, int(articles[at]))
    return np.unique(np.array(list(firsts.values()), np.int64))
