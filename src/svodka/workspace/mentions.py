"""The mentions and the report of a workspace, and correcting their tones and roles.

The full-text index names the articles of a period that may match, and only those are read.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from svodka.arrays import Floats
from svodka.compose.legal_wording import STATUS_WORDS
from svodka.compose.report.assembly import Material, compose_report
from svodka.compose.report.periods import choose_period, period_before
from svodka.compose.report.scanning import StoredGroup
from svodka.compose.report.values import Mention, MentionReport, Period
from svodka.compose.settings import Settings
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Options
from svodka.pipeline.digest_options import make_settings
from svodka.pipeline.mentions import check_correction, list_mentions
from svodka.query import Query, fts_expression, parse
from svodka.readers.settings.objects import Objects, load_objects
from svodka.run_report import Report
from svodka.stages.mentions import Watchlist
from svodka.workers import SERIAL, Workers
from svodka.workspace.context import Context
from svodka.workspace.corrections import save_roles, stored_roles
from svodka.workspace.errors import NotFound
from svodka.workspace.folder import OBJECTS
from svodka.workspace.store.articles import Stored, in_time_order, numbered, select
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    dumps,
    single,
)
from svodka.workspace.store.storylines import storyline_id, storylines_of
from svodka.workspace.store.tones import save_corrections, stored_corrections

# A date without a time is stored as the end of its day in its own zone.
_MARGIN_SECONDS = 2 * 86_400
# What a report shares with the workspace's digests.
_SHARED_CHOICES = ("language", "outlets", "block")


def watchlist_of(context: Context, objects: Objects | None = None) -> Watchlist:
    """The given objects, or else the workspace's own, with the stored corrections."""
    path = context.folder / OBJECTS
    if objects is None and not path.exists():
        raise UsageError(Message("mentions.no_object_file", path=path))
    followed = load_objects(path if objects is None else objects)
    return context.completed(Watchlist(followed))


def settings_of(
    context: Context, choices: Mapping[str, Any], options: Options, report: Report
) -> Settings:
    """The settings of a call, over the workspace's zone, language, outlets and blocked sources."""
    config = context.config
    own = {name: config.choices[name] for name in _SHARED_CHOICES if name in config.choices}
    blocked = [own.get("block", ()), choices.get("block", ())]
    block = [name for names in blocked for name in ([names] if isinstance(names, str) else names)]
    options = {**options, "timezone": options.get("timezone") or config.zone}
    return make_settings({**own, **choices, "block": block}, options, report)


def find_stored_mentions(
    context: Context, watchlist: Watchlist, settings: Settings, workers: Workers = SERIAL
) -> list[Mention]:
    """The mentions in the settings' period or, if it has no ends, in the whole archive."""
    since = settings.since.timestamp() if settings.since else -np.inf
    until = settings.until.timestamp() if settings.until else np.inf
    if settings.since and settings.until:
        # A report reads the period before too, and finds footers with its help.
        earliest = period_before(Period(settings.since, settings.until)).since.timestamp()
    else:
        earliest = since
    with context.database.reading() as db:
        rows = stored_candidates(
            db, [one.query for one in watchlist.objects], earliest, since, until
        )
    return list_mentions([row.article for row in rows], watchlist, settings, workers)


def report_on_workspace(
    context: Context,
    watchlist: Watchlist,
    settings: Settings,
    releases: Sequence[Article] = (),
    workers: Workers = SERIAL,
) -> MentionReport:
    """The report on the settings' period, by default the last seven days."""
    now = datetime.fromtimestamp(context.now(), settings.timezone)
    with context.database.reading() as db:
        period = choose_period(settings.since, settings.until, now, latest_stored(db, now))
        since, until = period.since.timestamp(), period.until.timestamp()
        earliest = period_before(period).since.timestamp()
        # An article that names no object may give a name its legal notice.
        statuses = parse(" OR ".join(f"{word}*" for word in STATUS_WORDS))
        queries = [*(one.query for one in watchlist.objects), statuses]
        rows = stored_candidates(db, queries, earliest, since, until)
        times = _times(db, earliest, until)
        storylines = storylines_of(db, {row.story for row in rows if row.story})
    groups = {
        row.article.id: StoredGroup(row.original, str(row.story), storyline_id(storyline))
        for row in rows
        if (storyline := storylines.get(row.story))
    }
    material = Material([row.article for row in rows], times, groups, releases)
    return compose_report(material, period, watchlist, settings, workers)


def latest_stored(db: Connection, now: datetime) -> float | None:
    """The time of the last article, less any that are clearly in the future."""
    select = "SELECT max(time) FROM articles WHERE time <= ?"
    latest: float | None = single(db, select, now.timestamp() + _MARGIN_SECONDS)
    return latest


def correct_tone(context: Context, id_: str, name: str, tone: str | None) -> None:
    """Set the tone of one mention for good or, with None, take the correction back."""
    correct(context, id_, name, {"tone": tone})


def correct(context: Context, id_: str, name: str, changes: Mapping[str, str | None]) -> None:
    """Like `correct_tone`, for a mention's "tone", its "role" or both."""
    watchlist = watchlist_of(context)
    name, tone = check_correction(name, changes.get("tone") or "neutral", watchlist.objects, id_)
    if any(changes.values()):
        mentions = _mentions_by_ids(context, watchlist, [id_])
        if not any(mention.object == name for mention in mentions):
            raise NotFound(Message("mentions.no_mention", id=id_, name=name))
    with context.database.writing() as db:
        if "tone" in changes:
            tones = {**stored_corrections(db), (id_, name): tone}
            if changes["tone"] is None:
                del tones[id_, name]
            save_corrections(db, tones)
        if "role" in changes:
            roles = stored_roles(db) | {(id_, name): changes["role"] == "main"}
            if changes["role"] is None:
                del roles[id_, name]
            save_roles(db, roles)


def corrected_mentions(context: Context, watchlist: Watchlist) -> list[Mention]:
    """The mentions in the articles for which the watchlist has a correction."""
    return _mentions_by_ids(context, watchlist, [id_ for id_, _ in watchlist.corrections])


def _mentions_by_ids(context: Context, watchlist: Watchlist, ids: list[str]) -> list[Mention]:
    with context.database.reading() as db:
        rows = in_time_order(select(db, f"id IN {LISTED}", dumps(ids)))
    return list_mentions([row.article for row in rows], watchlist, Settings(), SERIAL)


def stored_candidates(
    db: Connection, queries: Sequence[Query], earliest: float, since: float, until: float
) -> list[Stored]:
    """The articles from `earliest` on that may match a query, in time order.

    One without a date is given only if it arrived in the period from `since` to `until`.
    """
    stretch = earliest - _MARGIN_SECONDS, until + _MARGIN_SECONDS
    numbers = _packed(db, "number", "articles WHERE time BETWEEN ? AND ?", *stretch).astype(int)
    expressions = [fts_expression(query) for query in queries]
    if len(numbers) and None not in expressions:
        # With a range of rowids, FTS5 skips the rest of the archive.
        limits = int(numbers.min()), int(numbers.max())
        condition = "words WHERE words MATCH ? AND rowid BETWEEN ? AND ?"
        found = [_packed(db, "rowid", condition, expression, *limits) for expression in expressions]
        unindexed = _packed(db, "number", "articles WHERE grouped = 0")
        numbers = numbers[np.isin(numbers, np.concatenate([*found, unindexed]))]
    rows = numbered(db, numbers.tolist())
    arrived = _packed(db, "number", "articles WHERE time BETWEEN ? AND ?", since, until)
    in_period = set(arrived.tolist()) if any(not row.article.published for row in rows) else set()
    return [row for row in rows if row.article.published or row.number in in_period]


def _times(db: Connection, since: float, until: float) -> Floats:
    """The times of all the articles of a stretch, and of the archive's first and last."""
    inside = _packed(db, "time", "articles WHERE time BETWEEN ? AND ?", since, until)
    first = single(db, "SELECT max(time) FROM articles WHERE time < ?", since)
    last = single(db, "SELECT min(time) FROM articles WHERE time > ?", until)
    return np.append(inside, [time for time in (first, last) if time is not None])


def _packed(db: Connection, column: str, source: str, *values: Any) -> Floats:
    """A column of numbers. One long string is several times quicker to fetch than rows."""
    text = single(db, f"SELECT group_concat({column}) FROM {source}", *values)
    return np.fromstring(text or "", float, sep=",")
