"""The period of a report, the one before it, and whether the input covers that one."""

from datetime import date, datetime, time, timedelta, tzinfo

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.compose.report.values import Period
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article

LONGEST_PERIOD_DAYS = 3660

_WEEK = timedelta(days=7)
_INSTANT = timedelta(microseconds=1)
_DAY_SECONDS = 86_400
# The earlier period may pause for a weekend, or this many times as long as the later one does.
_WEEKEND_SECONDS = 3 * _DAY_SECONDS
_PAUSE_RATIO = 3
# In some time zone, a date is this far ahead.
_AHEAD_SECONDS = 2 * _DAY_SECONDS


def choose_period(
    since: datetime | None, until: datetime | None, now: datetime, latest: float | None
) -> Period:
    """The period that was asked for. It ends now and lasts seven days, unless told otherwise.

    `latest` is the time of the input's last article. If that is over a week ago or in the future, a
    period with no end given ends on its day.
    """
    zone = now.tzinfo
    if until is None:
        until = now
        if latest is not None and not (
            -_WEEK.total_seconds() <= latest - now.timestamp() <= _AHEAD_SECONDS
        ):
            until = datetime.combine(datetime.fromtimestamp(latest, zone), time.max, zone)
        if since and since > until:
            until = max(now, since + _WEEK - _INSTANT)
    if not (1000 < until.year < 9000) or (since and (until - since).days > LONGEST_PERIOD_DAYS):
        raise UsageError(Message("mentions.long_period", years=LONGEST_PERIOD_DAYS // 366))
    return Period((since or until - _WEEK + _INSTANT).astimezone(zone), until.astimezone(zone))


def latest_time(times: Floats, now: datetime) -> float | None:
    """The latest of the times, less any that are clearly in the future; None if there is none."""
    past = times[times <= now.timestamp() + _AHEAD_SECONDS]
    # If all are in the future, it is rather the machine's clock that is wrong.
    credible = past if len(past) else times[~np.isnan(times)]
    return float(credible.max()) if len(credible) else None


def period_before(period: Period) -> Period:
    """The period of the same length that ends where this one begins."""
    until = period.since - _INSTANT
    return Period(until - (period.until - period.since), until)


def days_of(period: Period) -> list[date]:
    first = period.since.date()
    return [first + timedelta(days) for days in range((period.until.date() - first).days + 1)]


def moment_of(article: Article, zone: tzinfo) -> float:
    """The time by which an article is put in a period; NaN if it has no date.

    A date without a time is noon in the report's zone, so that it stays on its own day.
    """
    if article.published is None:
        return np.nan
    at = article.published
    return (at if article.has_time else at.replace(hour=12, tzinfo=zone)).timestamp()


def covers(times: Floats, period: Period) -> bool:
    """Whether articles of these times cover the period before this one.

    They must begin by its first day or, if they are sparse, within their usual pause. And it must
    have no gap far longer than the later period has, as when an old article strays into an export.
    """
    before = period_before(period)
    pauses, usual = _pauses(times, before), _pauses(times, period).max()
    if len(pauses) == 1:
        return False
    length = pauses.sum()
    begins_earlier = (times < before.since.timestamp()).any()
    is_begun = begins_earlier or pauses[0] < min(max(usual, _DAY_SECONDS), length / 2)
    return bool(is_begun and pauses.max() <= max(_WEEKEND_SECONDS, _PAUSE_RATIO * usual))


def within(times: Floats, period: Period) -> Bools:
    return (times >= period.since.timestamp()) & (times <= period.until.timestamp())


def in_bounds(times: Floats, since: datetime | None, until: datetime | None) -> Bools:
    """The times that are neither too early nor too late, as NaN never is."""
    too_early = times < (since.timestamp() if since else -np.inf)
    return ~too_early & ~(times > (until.timestamp() if until else np.inf))


def _pauses(times: Floats, period: Period) -> Floats:
    """The stretches of the period that have no article, in seconds and in order."""
    inside = np.sort(times[within(times, period)])
    return np.diff(inside, prepend=period.since.timestamp(), append=period.until.timestamp())
