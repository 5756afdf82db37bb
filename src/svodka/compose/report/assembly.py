"""Running the stages for a report, and assembling it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.compose.notices import Notices
from svodka.compose.report import figures
from svodka.compose.report.mentions import named_articles
from svodka.compose.report.periods import covers, days_of, moment_of, period_before, within
from svodka.compose.report.releases import Carried, find_pickups, trace_releases
from svodka.compose.report.scanning import Candidates, StoredGroups
from svodka.compose.report.values import (
    Counts,
    Mention,
    MentionReport,
    ObjectReport,
    Period,
    Release,
)
from svodka.compose.selection import Selection
from svodka.compose.settings import Settings
from svodka.messages import Message
from svodka.model import Article, Language
from svodka.stages.mentions import Found, Watchlist
from svodka.text import analyse, main_language
from svodka.workers import SERIAL, Workers

TITLES: dict[Language, str] = {"ru": "{} в новостях", "en": "{} in the news"}

_DAY = timedelta(days=1)
ARTICLES_FOR_LANGUAGE = 50


@dataclass(frozen=True)
class Material:
    """What a report is made from."""

    # From the earliest to the latest. Those that cannot name an object may be left out.
    articles: Sequence[Article]
    # The times of all articles, those left out too; NaN for one without a date.
    times: Floats
    groups: StoredGroups = field(default_factory=dict)
    # The user's own press releases.
    releases: Sequence[Article] = ()


@dataclass(frozen=True)
class Findings:
    """All that a report reads in the texts. Those of the parts of a large input add up."""

    # From the earliest to the latest: those of the period, and those of the one before.
    mentions: tuple[Mention, ...]
    previous: tuple[Mention, ...]
    # By object: each name that stands near it, with the id of an article where it does.
    alongside: Mapping[str, tuple[tuple[str, str], ...]]
    carried: tuple[Carried, ...]
    # That of most articles that name an object; None if none does.
    language: Language | None

    @classmethod
    def of(
        cls,
        selection: Selection,
        found: Sequence[Found],
        mentions: Sequence[Mention],
        is_earlier: Bools,
        releases: Sequence[Article],
        zone: tzinfo,
    ) -> Self:
        """`is_earlier` marks the selection's articles of the period before."""
        current, previous, own = [], [], []
        news = defaultdict(list)
        for one, mention in zip(found, mentions, strict=True):
            if is_earlier[one.article]:
                previous.append(mention)
                continue
            current.append(mention)
            if not mention.is_ad:
                news[mention.object].append(one)
                own += [mention] if one.object == 0 else []
        return cls(
            tuple(current),
            tuple(previous),
            {name: figures.names_alongside(ones, selection) for name, ones in news.items()},
            find_pickups(releases, selection, own, zone),
            main_language(selection.corpus.take(named_articles(found))) if found else None,
        )


def periods_of(times: Floats, all_times: Floats, period: Period) -> tuple[Bools, Bools]:
    """Which times are of the period, as is NaN, and which of the one before if that is covered."""
    is_previous = within(times, period_before(period)) & covers(all_times, period)
    return within(times, period) | np.isnan(times), is_previous


def compose_report(
    material: Material,
    period: Period,
    watchlist: Watchlist,
    settings: Settings,
    workers: Workers = SERIAL,
) -> MentionReport:
    """The report on a period. An article without a date counts as one of that period."""
    articles, zone = material.articles, settings.timezone
    times = np.array([moment_of(article, zone) for article in articles])
    is_current, is_previous = periods_of(times, material.times, period)
    wanted, background = is_current | is_previous, None if material.groups else is_current
    candidates = Candidates.find(articles, wanted, watchlist, settings, workers, background)

    step = Message("mentions.finding")
    workers.report_progress(step, 0, 2)
    selection, found, mentions = candidates.grouped(is_previous, settings, material.groups)
    workers.report_progress(step, 1, 2)
    is_earlier = is_previous[candidates.positions]
    findings = Findings.of(selection, found, mentions, is_earlier, material.releases, zone)
    report = assemble_report(findings, selection.notices, material, period, watchlist, settings)
    workers.report_progress(step, 2, 2)
    return report


def assemble_report(
    findings: Findings,
    notices: Notices,
    material: Material,
    period: Period,
    watchlist: Watchlist,
    settings: Settings,
) -> MentionReport:
    """The report on what was found in the `material`."""
    mentions, previous = findings.mentions, findings.previous
    names, days = [one.name for one in watchlist.objects], days_of(period)
    counts = _counts(names, mentions)
    earlier = _counts(names, previous) if covers(material.times, period) else {}
    news = defaultdict(list)
    for mention in mentions:
        if not mention.is_ad:
            news[mention.object].append(mention)
    objects = []
    for name in names:
        own = news[name]
        by_day, by_id = _by_day(own, days, settings), {m.article.id: m for m in own}
        speakers = ((quote.speaker, mention) for mention in own for quote in mention.quotes)
        alongside = ((other, by_id[id_]) for other, id_ in findings.alongside.get(name, ()))
        objects.append(
            ObjectReport(
                name,
                notices.for_label(name),
                counts[name],
                earlier.get(name),
                tuple(map(len, by_day)),
                tuple(figures.find_peaks(days, by_day)),
                tuple(figures.rank_storylines(own)),
                figures.tally(((mention.outlet, mention) for mention in own), notices),
                figures.tally(speakers, notices),
                figures.tally(alongside, notices)[: figures.NAMES_ALONGSIDE],
            )
        )
    releases = _releases(material, findings.carried, news[names[0]], period, settings)
    language = settings.language or findings.language or _language(material.articles, names)
    return MentionReport(
        title=settings.title or TITLES[language].format(names[0]),
        language=language,
        timezone=settings.timezone,
        period=period,
        previous_period=period_before(period),
        days=tuple(days),
        objects=tuple(objects),
        mentions=tuple(mention for mention in mentions if not mention.is_ad),
        ads=tuple(mention for mention in mentions if mention.is_ad),
        previous_mentions=previous,
        releases=tuple(releases),
        articles=int((within(material.times, period) | np.isnan(material.times)).sum()),
        ends_early=_early_end(material.times, period),
    )


def _counts(names: Sequence[str], mentions: Sequence[Mention]) -> dict[str, Counts]:
    total = sum(not mention.is_ad for mention in mentions)
    by_object = {own[0].object: own for own in figures.group_by(mentions, lambda m: m.object)}
    return {name: figures.count_mentions(by_object.get(name, []), total) for name in names}


def _by_day(
    mentions: Sequence[Mention], days: Sequence[date], settings: Settings
) -> list[list[Mention]]:
    by_day = defaultdict(list)
    for mention in mentions:
        by_day[figures.day_of(mention, settings.timezone)].append(mention)
    return [by_day[day] for day in days]


def _releases(
    material: Material,
    carried: Sequence[Carried],
    mentions: Sequence[Mention],
    period: Period,
    settings: Settings,
) -> list[Release]:
    """The releases of the period, and any others that were carried in it."""
    releases = material.releases
    traced = trace_releases(releases, carried, mentions, material.articles, settings.timezone)
    times = np.array([moment_of(release, settings.timezone) for release in releases])
    is_due = within(times, period) | np.isnan(times)
    return [release for release, due in zip(traced, is_due, strict=True) if due or release.pickups]


def _language(articles: Sequence[Article], names: Sequence[str]) -> Language:
    """That of the latest articles or, without any, of the objects' names."""
    sample = articles[-ARTICLES_FOR_LANGUAGE:] or [Article(title=" ".join(names))]
    return main_language(analyse(sample, morphology=False))


def _early_end(times: Floats, period: Period) -> datetime | None:
    dated = times[~np.isnan(times)]
    if not len(dated) or not period.since.timestamp() <= dated.max():
        return None
    is_early = dated.max() <= (period.until - _DAY).timestamp()
    return datetime.fromtimestamp(dated.max(), period.until.tzinfo) if is_early else None
