"""Labels, counts and dates in the digest's language and time zone."""

import tomllib
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from svodka.model import Digest


@cache
def _labels() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))


class Wording:
    def __init__(self, digest: Digest) -> None:
        self.language = digest.language
        self.labels: dict[str, Any] = _labels()[digest.language]
        self.timezone = digest.timezone
        # The year that goes without saying.
        self.year = self.local(digest.period[1]).year if digest.period else None

    def say(self, label: str, *values: object) -> str:
        return self.labels[label].format(*values)

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self.labels["thousands"])

    def count(self, label: str, value: int) -> str:
        """The label in the plural form that the count calls for."""
        if self.language == "en":
            form = int(value != 1)
        elif 11 <= value % 100 <= 14:
            form = 2
        else:
            form = {1: 0, 2: 1, 3: 1, 4: 1}.get(value % 10, 2)
        return self.labels[label][form].format(self.number(value))

    def local(self, moment: datetime) -> date:
        """The time in the digest's zone or, for a date without a time, that date in any zone."""
        if moment.time() == time.min:
            return moment.date()
        try:
            return moment.astimezone(self.timezone)
        except OverflowError:  # the calendar's first or last day
            return moment.date()

    def day(self, day: date) -> str:
        text = self._day_and_month(day)
        return text if day.year == self.year else f"{text} {day.year}"

    def moment(self, moment: datetime) -> str:
        local = self.local(moment)
        return self.day(local) + (f", {local:%H:%M}" if isinstance(local, datetime) else "")

    def period(self, since: datetime, until: datetime) -> str:
        first, last = self.local(since), self.local(until)
        end = f"{self._day_and_month(last)} {last.year}"
        if first.year != last.year:
            start = f"{self._day_and_month(first)} {first.year} – "
        elif first.month != last.month:
            start = f"{self._day_and_month(first)} – "
        else:
            start = f"{first.day}–" if first.day != last.day else ""
        return self.say("full_date", start + end)

    def offset(self, moment: datetime) -> str:
        """The digest's zone at that moment, as in UTC+3 or UTC+5:30."""
        offset = moment.replace(tzinfo=self.timezone).utcoffset() or timedelta()
        if not offset:
            return "UTC"
        hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
        sign = "+" if offset > timedelta() else "−"
        return f"UTC{sign}{hours}" + (f":{minutes:02}" if minutes else "")

    def _day_and_month(self, day: date) -> str:
        return f"{day.day} {self.labels['months'][day.month - 1]}"
