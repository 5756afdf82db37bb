"""What the overview's charts show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from svodka.render.safety import printable
from svodka.render.wording import Wording

# Few enough for each column to carry its count, which spares the chart an axis.
MOST_COLUMNS = 24
MOST_TICKS = 6
MOST_BARS = 7
FEWEST_BARS = 3


class Bar(NamedTuple):
    label: str
    value: str
    # The length, as a share of the longest bar.
    share: float


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    bars: list[Bar]
    # A timeline's axis: each label, and how many columns it stands under.
    ticks: tuple[tuple[str, int], ...] = ()


def timeline_chart(timeline: Sequence[tuple[datetime, int]], wording: Wording) -> Chart | None:
    if sum(count > 0 for _, count in timeline) < FEWEST_BARS:
        return None
    merged = _round_divisor(len(timeline) / MOST_COLUMNS)
    # A day is 23 hours long when the clocks go forward.
    daily = (timeline[1][0] - timeline[0][0]) * merged >= timedelta(hours=23)
    columns = []
    for first in range(0, len(timeline), merged):
        start = timeline[first][0]
        label = wording.day(wording.local(start)) if daily else wording.moment(start)
        columns.append((label, sum(count for _, count in timeline[first : first + merged])))
    return Chart(wording.say("by_time"), _bars(columns, wording), tuple(_ticks(columns)))


def ranking_chart(label: str, counts: Sequence[tuple[str, int]], wording: Wording) -> Chart | None:
    # A ranking of things that each occur once ranks nothing.
    if len(counts) < FEWEST_BARS or max(count for _, count in counts) < 2:
        return None
    return Chart(wording.say(label), _bars(counts[:MOST_BARS], wording))


def _bars(counts: Sequence[tuple[str, int]], wording: Wording) -> list[Bar]:
    longest = max(count for _, count in counts)
    return [Bar(printable(name), wording.number(count), count / longest) for name, count in counts]


def _ticks(columns: Sequence[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    step = _round_divisor(len(columns) / MOST_TICKS)
    for first in range(0, len(columns), step):
        width = min(step, len(columns) - first)
        # The last stretch may be too narrow for a label.
        yield columns[first][0] if 2 * width > step else "", width


def _round_divisor(least: float) -> int:
    """The smallest whole number from `least` up, preferring those that divide a day's hours."""
    return next((n for n in (1, 2, 3, 4, 6, 8, 12, 24) if n >= least), math.ceil(least))
