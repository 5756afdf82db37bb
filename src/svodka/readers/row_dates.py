"""The dates of one table: typed or written cells, a separate time, and the order of 05/10."""

import re
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from svodka.dates import date_from_number, parse_date, resolve_zone
from svodka.errors import UsageError
from svodka.readers.values import as_text

NO_VALUE = ("", "-", "—", "–", "nan", "nat", "none", "null", "n/a", "na", "н/д", "нет")
_DAY_AND_MONTH = re.compile(r"(?<![\d/-])(\d\d?)([/-]) ?(\d\d?)\2 ?\d\d")


def zone_in_name(name: str) -> tzinfo | None:
    """The zone of a column called «Время (МСК)» or "Date (UTC)"."""
    remark = re.search(r"\((.{2,20})\)", name)
    try:
        return resolve_zone(remark[1]) if remark else None
    except UsageError:
        return None


def cell_date(value: Any, zone: tzinfo, day_first: bool | None = None) -> datetime | None:
    if isinstance(value, datetime):
        if type(value) is not datetime or not value.tzinfo:
            value = datetime.combine(value.date(), value.time(), value.tzinfo or zone)
        return value if 1000 <= value.year < 3000 else None
    if isinstance(value, date):
        return cell_date(datetime.combine(value, time()), zone)
    if isinstance(value, int | float):
        return date_from_number(value, zone)
    return parse_date(as_text(value), zone, day_first=day_first)


def with_time(day: datetime, clock: Any) -> datetime | None:
    """Join a date cell and a time cell; None if the second is not a time."""
    if isinstance(clock, str) and re.fullmatch(r"0[.,]\d{3,}", clock):
        clock = float(clock.replace(",", "."))
    if isinstance(clock, float) and 0 <= clock < 1:
        clock = timedelta(seconds=round(clock * 86400))
    if isinstance(clock, timedelta):
        return day + clock if timedelta() <= clock <= timedelta(days=1) else None
    if isinstance(clock, datetime):
        clock = clock.timetz()
    if isinstance(clock, time):
        return datetime.combine(day, clock, clock.tzinfo or day.tzinfo)
    assert day.tzinfo
    text = re.sub(r"^(\d\d?)-(\d\d)$", r"\1:\2", as_text(clock))
    whole = parse_date(f"{day.date()} {text}", day.tzinfo) or parse_date(text, day.tzinfo)
    return whole if whole and whole.date() == day.date() else None


def shows_day_first(text: str) -> bool | None:
    """True for 25/09/2026, False for 09/25/2026, None for a date that does not tell."""
    match = _DAY_AND_MONTH.search(text)
    if not match or (int(match[1]) > 12) == (int(match[3]) > 12):
        return None
    return int(match[1]) > 12
