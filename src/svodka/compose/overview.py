"""The counts behind the digest's charts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.compose.report.periods import moment_of
from svodka.model import Article, Overview
from svodka.text import Names

_BARS = 8
_MOST_STEPS = 48
_STEP_HOURS = (1, 2, 3, 6, 12, 24, 24 * 7, 24 * 30, 24 * 365)
# With fewer articles than this giving their time, the chart is by days.
_TIMED_SHARE = 0.5


def make_overview(
    dated: Sequence[Article], zone: tzinfo, outlets: Sequence[str], names: Names, counted: Bools
) -> Overview:
    """The counts of the articles that `counted` marks; `dated` and `outlets` are among theirs."""
    moments = np.array([moment_of(article, zone) for article in dated])
    has_time = np.array([article.has_time for article in dated], bool)
    chosen = charted_mentions(names) & counted[names.corpus.token_articles[names.begins]]
    named = ((name, count) for _, name, count in ranked_entities(names, chosen))
    return overview_of(moments, has_time, zone, outlets, named)


def overview_of(
    moments: Floats,
    has_time: Bools,
    zone: tzinfo,
    outlets: Iterable[str],
    names: Iterable[tuple[str, int]],
) -> Overview:
    """The charts of the dated articles' times, of all outlets, and of names by falling count."""
    sources = Counter(outlets)
    del sources[""]
    return Overview(
        timeline=_timeline(moments, has_time, zone),
        outlets=tuple(sources.most_common(_BARS)) if len(sources) > 1 else (),
        names=_most_mentioned(names, {name.casefold() for name in sources}),
    )


def charted_mentions(names: Names) -> Bools:
    """The mentions that count: not those of outlets that are cited as sources."""
    return names.is_reported & ~names.is_source


def ranked_entities(names: Names, chosen: Bools) -> Iterator[tuple[int, str, int]]:
    """Each entity with its name and the articles that have a chosen mention of it, most first."""
    counts = names.article_counts(chosen)
    for entity in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        yield entity, names.entity_name(entity), int(counts[entity])


def _timeline(times: Floats, has_time: Bools, zone: tzinfo) -> tuple[tuple[datetime, int], ...]:
    """Articles by steps of time. A date without a time counts only in steps of a day or more."""
    if not len(times) or times.min() == times.max():
        return ()
    # Times that are whole days apart would be drawn as a comb of hours.
    is_daily = has_time.mean() < _TIMED_SHARE or (np.diff(np.unique(times)) >= 23 * 3600).all()
    hours = max(float(np.ptp(times)) / 3600 / _MOST_STEPS, 24 if is_daily else 1)
    step = timedelta(hours=next((h for h in _STEP_HOURS if h >= hours), 24 * 3650))
    times = times if step.days else times[has_time]
    first = datetime.fromtimestamp(times.min(), zone)
    edges = [first.replace(hour=0, minute=0, second=0, microsecond=0)]
    while (edges[-1] + step).timestamp() <= times.max():
        edges.append(edges[-1] + step)
    bars = np.searchsorted([edge.timestamp() for edge in edges], times, side="right") - 1
    return tuple(zip(edges, np.bincount(bars).tolist(), strict=True))[bars.min() // 6 * 6 :]


def _most_mentioned(
    names: Iterable[tuple[str, int]], outlets: set[str]
) -> tuple[tuple[str, int], ...]:
    found: dict[str, int] = {}
    for name, count in names:
        if count < 2 or len(found) == _BARS:
            break
        if name.casefold() not in outlets:
            found.setdefault(name, count)
    return tuple(found.items())
