"""A period's mentions as an analyst goes through them, correcting one after another.

They are found once and kept. Corrections are laid over them at each look, so one costs no analysis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import partial

from svodka.compose.report.periods import choose_period, period_before
from svodka.compose.report.values import Mention, MentionReport, Period
from svodka.compose.settings import Settings
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.run_report import Report
from svodka.stages.mentions import Watchlist
from svodka.workers import Workers
from svodka.workspace.context import Context
from svodka.workspace.mentions import latest_stored, report_on_workspace, settings_of, watchlist_of

_USUAL_DAYS = 7
# Changes with every article that is stored, revised, grouped, linked or pruned, and every edit.
_ARCHIVE_STATE = (
    "SELECT (SELECT max(number) FROM articles), (SELECT min(time) FROM articles),"
    " (SELECT max(number) FROM versions),"
    " (SELECT count(*) FROM articles WHERE time BETWEEN ? AND ?),"
    " EXISTS (SELECT 1 FROM articles WHERE grouped = 0), EXISTS (SELECT 1 FROM unlinked),"
    " (SELECT max(number) || ' ' || total(undone) FROM edits)"
)


@dataclass(frozen=True)
class Review:
    # Without any correction.
    found: MentionReport
    watchlist: Watchlist

    def corrected(self, mentions: Sequence[Mention]) -> list[Mention]:
        tones, roles = self.watchlist.corrections, self.watchlist.is_main
        corrected = []
        for mention in mentions:
            key = mention.article.id, mention.object
            if key in tones:
                mention = replace(mention, tone=tones[key], tone_source="user", confidence=None)
            if key in roles:
                mention = replace(mention, role="main" if roles[key] else "passing")
            corrected.append(mention)
        return corrected


def whole_days(
    context: Context, since: date | None = None, until: date | None = None, days: int = _USUAL_DAYS
) -> Period:
    """These days; by default so many `days` up to today, or up to the last article of long ago."""
    zone = context.config.zone
    now = datetime.fromtimestamp(context.now(), zone)
    if until is None:
        with context.database.reading() as db:
            until = choose_period(None, None, now, latest_stored(db, now)).until.date()
    if since and since > until:
        raise UsageError(Message("workspace.from_after_to"))
    last = datetime.combine(until, time.max, zone)
    # Checks the year, so that no date is counted back past the first.
    choose_period(None, last, now, None)
    first = datetime.combine(since or until - timedelta(days - 1), time.min, zone)
    return choose_period(first, last, now, None)


def review(context: Context, period: Period, workers: Workers) -> Review:
    watchlist, settings = watchlist_of(context), _settings_for(context, period)
    with context.database.reading() as db:
        stretch = period_before(period).since.timestamp(), period.until.timestamp()
        key = watchlist.objects, settings, db.execute(_ARCHIVE_STATE, stretch).fetchone()
    plain = replace(watchlist, corrections={}, is_main={})
    find = partial(report_on_workspace, context, plain, settings, workers=workers)
    return Review(context.cached("review", key, find), watchlist)


def corrected_report(context: Context, period: Period, workers: Workers) -> MentionReport:
    """The report as a document gives it, composed anew with the corrections."""
    settings = _settings_for(context, period)
    return report_on_workspace(context, watchlist_of(context), settings, workers=workers)


def _settings_for(context: Context, period: Period) -> Settings:
    return replace(settings_of(context, {}, {}, Report()), since=period.since, until=period.until)
