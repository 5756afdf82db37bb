"""The edition that a running editor publishes and sends by itself, at most once a day.

What has been done is stored, and what is due follows from that and the clock alone. So sleep, a
restart or a second server neither loses an edition nor repeats one.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta

from svodka.errors import OutputError, SvodkaError
from svodka.messages import Message, translate
from svodka.workers import Progress
from svodka.workspace.context import Context
from svodka.workspace.sources import check_any_works
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    column,
    dumps,
    load_state,
    save_state,
    single,
)
from svodka.workspace.workspace import Workspace

MOST_TRIES = 6
RETRY_SECONDS = 600
# A missed edition is made up until its day ends, and for at least this long.
_LATE_SECONDS = 6 * 3600
# An edition that anyone has published this shortly before the time is the morning's.
_EARLY_SECONDS = 3 * 3600
_DAYS_KEPT = 30
# The name of the record in the table `state`, and of the lock that a try holds.
_STATE = "morning"


@dataclass(frozen=True)
class Morning:
    """The latest try, and the time of the next. Without an `edition`, nothing was published."""

    next: datetime | None
    tried: datetime | None
    edition: int | None
    error: str | None
    # Whether the next try is one more for the same edition.
    retries: bool


@dataclass(frozen=True)
class _Record:
    # The schedule as it was last seen, and since when. Its earlier times are not made up.
    schedule: str = ""
    since: float = 0
    # The last days whose edition has been published.
    days: list[str] = field(default_factory=list)
    # The latest edition's time by the schedule, and the tries for it.
    moment: float = 0
    tries: int = 0
    tried: float = 0
    # In English and in Russian.
    error: list[str] | None = None
    # Whether that try found no story to show, and so published nothing.
    was_empty: bool = False


def note_schedule(context: Context, *, try_again: bool = False) -> None:
    """Record a new schedule. With `try_again`, an edition that has failed gets its tries back."""
    config, now = context.config, context.now()
    schedule = f"{config.schedule.time} {config.schedule.days} {config.zone}"

    def noted(record: _Record) -> _Record:
        since = min(record.since, now) if record.schedule == schedule else now
        tries = min(record.tries, 1) if try_again else record.tries
        return replace(record, schedule=schedule, since=since, tries=tries)

    with context.database.reading() as db:
        record = _load(db)
    if noted(record) != record and (record.schedule or config.schedule.time is not None):
        with context.database.writing() as db:
            save_state(db, _STATE, asdict(noted(_load(db))))


def is_due(context: Context) -> bool:
    note_schedule(context)
    with context.database.reading() as db:
        return _due_moment(context, _load(db)) is not None


def morning_of(context: Context) -> Morning:
    with context.database.reading() as db:
        record = _load(db)
        editions = _editions_for(db, record.moment) if record.tried and not record.was_empty else []
        select = f"SELECT max(state != 'sent') FROM deliveries WHERE edition IN {LISTED}"
        edition, unsent = max(editions, default=None), single(db, select, dumps(editions))
    zone, upcoming = context.config.zone, _next_try(context, record)
    # The analyst may have published and sent it since.
    is_mended = edition and (unsent == 0 or not context.config.has_readers)
    en, ru = record.error or ("", "")
    error = Message("workspace.worded", en=en, ru=ru) if en and not is_mended else None
    if error:
        with context.database.alone(_STATE, wait=False) as free:
            # A try that is still running has not been cut short.
            error = error if free else None
    return Morning(
        datetime.fromtimestamp(int(upcoming[1]), zone) if upcoming else None,
        datetime.fromtimestamp(int(record.tried), zone) if record.tried else None,
        edition,
        error,
        retries=bool(upcoming and upcoming[0].timestamp() == record.moment),
    )


def publish_if_due(workspace: Workspace, progress: Progress | None = None) -> None:
    """Update, publish and send. A failure is stored for `morning_of`, and tried again later."""
    context = workspace.context
    with context.database.alone(_STATE):
        with context.database.reading() as db:
            record = _load(db)
        if not (moment := _due_moment(context, record)):
            return
        tries = record.tries + 1 if record.moment == moment.timestamp() else 1
        # Stored beforehand, so that a try which is cut short is counted and shown.
        begun = {"moment": moment.timestamp(), "tries": tries, "tried": context.now()}
        _store(context, **begun, was_empty=False, error=_worded(Message("settings.cut_short")))
        try:
            editions = _publish(workspace, moment.timestamp(), tries == 1, progress)
            days = [*record.days[1 - _DAYS_KEPT :], moment.date().isoformat()]
            _store(context, days=days, was_empty=not editions)
            if editions and context.config.has_readers:
                _send(workspace, editions)
        except SvodkaError as error:
            _store(context, error=_worded(error))
            raise
        _store(context, error=None)


def _publish(
    workspace: Workspace, moment: float, is_first: bool, progress: Progress | None
) -> list[int]:
    """The morning's editions, one of which is made now if need be; none if there is no news."""
    context = workspace.context

    def editions() -> list[int]:
        with context.database.reading() as db:
            return _editions_for(db, moment)

    if not editions():
        workspace.update(progress=progress)
        workspace.refresh(progress=progress)
    # The analyst may have published during the update.
    if not editions():
        is_empty = not workspace.draft(limit=0, refresh=False).total
        # A laptop that has just woken may have no network yet. Later tries take what there is.
        if is_first or is_empty:
            with context.database.reading() as db:
                check_any_works(db, context.config)
        if not is_empty:
            workspace.publish(progress=progress)
    return editions()


def _send(workspace: Workspace, editions: list[int]) -> None:
    """Each sending takes up all that waits, so the last one tells what has failed."""
    for edition in editions[:-1]:
        with suppress(OutputError):
            workspace.send(edition)
    workspace.send(editions[-1])


def _next_try(context: Context, record: _Record) -> tuple[datetime, float] | None:
    """The scheduled time of the next edition that is owed, and when to try for it."""
    now = context.now()
    today = datetime.fromtimestamp(now, context.config.zone)
    for moment in context.config.schedule.moments(today):
        planned, day = moment.timestamp(), moment.date()
        midnight = datetime.combine(day + timedelta(1), datetime.min.time(), moment.tzinfo)
        start, is_owed = planned, day.isoformat() not in record.days
        if planned == record.moment:
            is_owed = bool(record.error) and record.tries < MOST_TRIES
            # A try that lies ahead was made before the clock was set back.
            start = record.tried + RETRY_SECONDS if record.tried <= now else planned
        is_in_time = max(now, start) < max(midnight.timestamp(), planned + _LATE_SECONDS)
        is_scheduled = planned >= (record.since if record.schedule else now)
        if is_owed and is_in_time and is_scheduled:
            return moment, start
    return None


def _due_moment(context: Context, record: _Record) -> datetime | None:
    upcoming = _next_try(context, record)
    return upcoming[0] if upcoming and upcoming[1] <= context.now() else None


def _editions_for(db: Connection, moment: float) -> list[int]:
    """Those that stand for the one of this time: all of shortly before, or else the next."""
    select = "SELECT number FROM editions WHERE time BETWEEN ? AND ? ORDER BY number"
    early = column(db, select, moment - _EARLY_SECONDS, moment)
    return early or column(db, select, moment, moment + 86_400)[:1]


def _worded(error: object) -> list[str]:
    return [translate(error, "en"), translate(error, "ru")]


def _load(db: Connection) -> _Record:
    return _Record(**load_state(db, _STATE, {}))


def _store(context: Context, **changes: object) -> None:
    with context.database.writing() as db:
        save_state(db, _STATE, asdict(_load(db)) | changes)
