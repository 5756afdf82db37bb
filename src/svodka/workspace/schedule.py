"""The [schedule] of svodka.toml: when a running editor updates, and when it publishes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.readers.settings.toml_tables import is_list_of, known_keys

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MINUTES_A_WEEK = 7 * 24 * 60

_WORKING_DAYS = DAYS[:5]
_CLOCK = re.compile(r"([01]?\d|2[0-3])[:.]([0-5]\d)", re.ASCII)


@dataclass(frozen=True)
class Schedule:
    # Of the morning edition, in the workspace's zone; None for no such edition.
    time: time | None
    days: tuple[str, ...]
    # Minutes between updates; 0 for none.
    every: int

    def moments(self, now: datetime) -> Iterator[datetime]:
        """The times of the editions in the zone of `now`, from yesterday's to next week's."""
        for ahead in range(-1, 9):
            day = now.date() + timedelta(ahead)
            if self.time is not None and DAYS[day.weekday()] in self.days:
                # A time that the clocks skip becomes the hour after; a repeated one, the first.
                moment = datetime.combine(day, self.time, now.tzinfo)
                yield datetime.fromtimestamp(moment.timestamp(), now.tzinfo)


def read_schedule(table: Mapping[str, Any], place: str) -> Schedule:
    table = known_keys(table, ("time", "days", "every"), place)
    at, days = table.get("time", ""), table.get("days", _WORKING_DAYS)
    if clock := _CLOCK.fullmatch(str(at).strip()) if isinstance(at, str) else None:
        at = time(int(clock[1]), int(clock[2]))
    if not (at == "" or isinstance(at, time)):
        raise UsageError(Message("settings.bad_time", place=place, value=at))
    named = {day.strip().lower()[:3] for day in days} if is_list_of(days, str) else set()
    if not named or not named <= set(DAYS):
        raise UsageError(Message("settings.bad_days", place=place, days=DAYS))
    every = table.get("every", 0)
    if type(every) is not int or not 0 <= every <= MINUTES_A_WEEK:
        raise UsageError(Message("settings.bad_every", place=place, most=MINUTES_A_WEEK))
    return Schedule(at or None, tuple(day for day in DAYS if day in named), every)
