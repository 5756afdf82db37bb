"""The stored queue through which editions and alerts go, with an entry for each recipient."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import orjson

from svodka.codec import decode, encode
from svodka.errors import OutputError, SvodkaError, UsageError
from svodka.messages import Message, join_lines, translate
from svodka.readers.settings.toml_tables import lowered
from svodka.render import render_digest, render_document
from svodka.render.alert_blocks import Alert, alert_document, count_shown
from svodka.run_report import Report
from svodka.workspace.config import Config
from svodka.workspace.context import Context
from svodka.workspace.folder import SETTINGS
from svodka.workspace.publish.channel import Channel, Content, NotSent
from svodka.workspace.publish.editions import packed_edition
from svodka.workspace.publish.packing import unpack_edition
from svodka.workspace.secret_file import Secrets, read_secrets
from svodka.workspace.store.database import LISTED, Connection, column, dumps, single
from svodka.workspace.views import Delivery

# The lock under which the queue is sent.
SEND = "send"

_UNSENT = "state IN ('queued', 'sending')"
# The entries of one message. The last condition lets SQLite use the index of unsent entries.
_OF_MESSAGE = "recipient = ? AND message_id = ? AND state != 'sent'"
_LONGEST_WAIT_SECONDS = 86_400

# Gives the content of a message, from the suffixes of the formats that its channel attaches.
_Compose = Callable[[tuple[str, ...]], Content]


def open_channels(
    context: Context, report: Report, names: Sequence[str] = ("mail", "telegram")
) -> list[Channel]:
    """The channels that svodka.toml sets up. Faulty settings are refused."""
    # Read together, so that a server never gets the password of the one that has replaced it.
    with context.database.alone("settings"):
        config, secrets = context.config, read_secrets(context.folder)
    opened = (open_channel(context, name, config, secrets, report) for name in names)
    return [channel for channel in opened if channel]


def open_channel(
    context: Context, name: str, config: Config, secrets: Secrets, report: Report, place: str = ""
) -> Channel | None:
    """The channel "mail" or "telegram", if it is set up. Messages call its settings `place`."""
    place = place or f"{context.folder / SETTINGS}, [{name}]"
    # Taking out the server and the recipients turns mail off, whatever else stays.
    given = {key for key, value in lowered(config.mail).items() if value != []}
    if name == "mail" and given - {"attach", "ehlo"}:
        from svodka.workspace.publish.smtp import MailChannel

        return MailChannel(config.mail, place, secrets)
    if name == "telegram" and config.telegram:
        from svodka.workspace.publish.telegram import TelegramChannel

        return TelegramChannel(config.telegram, place, secrets, context.world, report)
    return None


def edition_channels(context: Context, report: Report) -> list[Channel]:
    """The channels that editions go through. There is at least one, and each has its secret."""
    channels = [one for one in open_channels(context, report) if one.audience.editions]
    if not channels:
        raise UsageError(Message("mail.no_recipients", place=context.folder / SETTINGS))
    for channel in channels:
        channel.check_secret()
    return channels


def enqueue_edition(
    db: Connection, edition: int, channels: Sequence[Channel], *, again: bool = False
) -> None:
    """Queue an edition for the recipients who have not had it or, if `again`, for all."""
    db.executemany(
        "INSERT INTO deliveries (edition, alert, recipient, message_id) VALUES (?1, 0, ?2, ?3)"
        " ON CONFLICT (edition, alert, recipient) DO UPDATE SET state = 'queued', message_id = ?3,"
        " parts_sent = iif(?4, 0, parts_sent) WHERE ?4 OR state = 'refused'",
        [(edition, to, one.new_id(), again) for one in channels for to in one.audience.editions],
    )


def enqueue_alerts(
    db: Connection, alerts: Sequence[Alert], channels: Sequence[Channel], now: float
) -> None:
    """Store alerts, and queue them for every recipient."""
    insert = "INSERT INTO alerts VALUES (NULL, ?, ?)"
    numbers = [db.execute(insert, (now, dumps(encode(one)))).lastrowid or 0 for one in alerts]
    _queue_alerts(db, numbers, channels)


def last_unsent(db: Connection) -> int | None:
    """The latest edition, if its sending has not been finished."""
    edition: int | None = single(
        db,
        f"SELECT edition FROM deliveries WHERE {_UNSENT}"
        " AND edition = (SELECT max(number) FROM editions)",
    )
    return edition


class _Entry(NamedTuple):
    """One message in the queue."""

    recipient: str
    message_id: str
    state: str
    parts_sent: int


@dataclass
class Sender:
    """Sends what is queued. The caller holds the lock on sending.

    A recipient, a message or a channel that fails holds up no other.
    """

    context: Context
    channels: Sequence[Channel]
    report: Report
    # The recipients for each message and cause.
    _failed: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))

    def send_editions(self, template: Path | None) -> list[Delivery]:
        """Return what was sent or, after trying everything, raise what was not."""
        with self.context.database.reading() as db:
            rows = db.execute(
                f"SELECT edition, {', '.join(_Entry._fields)} FROM deliveries"
                f" WHERE edition > 0 AND {_UNSENT} ORDER BY 1, 2"
            ).fetchall()
        sent = []
        content = lru_cache(1)(partial(self._edition, template))
        for channel in self.channels:
            queue = [
                (_Entry(*entry), Message("mail.edition", edition=n), partial(content, n), n)
                for n, *entry in rows
                if entry[0] in channel.audience.editions
            ]
            taken = self._send_through(channel, [message[:3] for message in queue])
            sent += [Delivery(n, entry.recipient) for entry, _, _, n in queue if entry in taken]
        if self._failed:
            lines = [
                Message("mail.not_sent", what=what, recipients=recipients, cause=cause)
                for (what, cause), recipients in self._failed.items()
            ]
            raise OutputError(join_lines([*lines, Message("mail.others_sent", count=len(sent))]))
        return sent

    def send_alerts(self) -> None:
        """Send the alerts, refused ones too, and warn of what was not taken."""
        with self.context.database.writing() as db:
            _pass_on_alerts(db, self.channels)
            queues = [_gather_alerts(db, channel) for channel in self.channels]
        content = lru_cache(1)(self._alerts)
        for channel, queue in zip(self.channels, queues, strict=True):
            messages: list[tuple[_Entry, str, _Compose]] = [
                (entry, Message("alerts.alerts", count=len(numbers)), partial(content, numbers))
                for entry, numbers in queue
            ]
            self._send_through(channel, messages)
        for (what, cause), recipients in self._failed.items():
            self.report.warn(
                Message("alerts.not_sent", what=what, recipients=recipients, cause=cause)
            )

    def _send_through(
        self, channel: Channel, messages: Sequence[tuple[_Entry, str, _Compose]]
    ) -> set[_Entry]:
        """Send messages, each given with its name and content; return those that were taken."""
        taken, outage = set(), ""
        with closing(channel):
            for entry, what, compose in messages:
                content = None
                try:
                    if not (cause := outage or self._asked_to_wait(entry.recipient)):
                        channel.check_secret()
                        content = compose(channel.audience.attach)
                        cause = self._send(channel, entry, what, content)
                except SvodkaError as error:
                    cause = error.args[0]
                    # Once the content is there, the fault is that of the whole channel.
                    outage = cause if content else ""
                if cause:
                    self._note_failure(entry, what, cause)
                else:
                    taken.add(entry)
        return taken

    def _note_failure(self, entry: _Entry, what: str, cause: str) -> None:
        self._failed[what, cause].append(entry.recipient)
        wordings = dumps([translate(cause, "en"), translate(cause, "ru")])
        with self.context.database.writing() as db:
            values = wordings, entry.recipient, entry.message_id
            db.execute(f"UPDATE deliveries SET cause = ? WHERE {_OF_MESSAGE}", values)

    def _send(self, channel: Channel, entry: _Entry, what: str, content: Content) -> str:
        """Send the parts that are left, and record each; return the cause if one was not taken."""
        parts = channel.parts(content, entry.recipient, entry.message_id)
        # Changed settings may have made the parts fewer.
        state, done = entry.state, min(entry.parts_sent, len(parts) - 1)
        # A broken connection gets one more try.
        tries = 2
        # Open until the end, so that nothing but one commit follows the server's answer.
        with self.context.database.connected() as db:

            def record(state: str, not_before: float = 0) -> None:
                db.execute(
                    "UPDATE deliveries SET state = ?, parts_sent = ?, not_before = ?"
                    f" WHERE {_OF_MESSAGE}",
                    (state, done, not_before, entry.recipient, entry.message_id),
                )

            while state != "sent":
                if state == "sending":
                    self.report.warn(channel.repeat_warning(what, entry.recipient))
                record("sending")
                try:
                    parts[done]()
                except NotSent as error:
                    state, tries = error.state, tries - 1
                    wait = min(error.wait, _LONGEST_WAIT_SECONDS)
                    record(state, wait and self.context.now() + wait)
                    if state != "sending" or not tries:
                        return error.cause
                except OutputError:
                    record(state)
                    raise
                else:
                    done += 1
                    record(state := "sent" if done == len(parts) else "queued")
        return ""

    def _asked_to_wait(self, recipient: str) -> str:
        """The cause, if the server wants nothing sent to the recipient yet."""
        with self.context.database.reading() as db:
            latest = (
                "SELECT max(not_before) FROM deliveries WHERE recipient = ? AND state != 'sent'"
            )
            until = single(db, latest, recipient)
        if not until or until <= self.context.now():
            return ""
        moment = datetime.fromtimestamp(until, self.context.config.zone)
        return Message("mail.must_wait", time=f"{moment:%Y-%m-%d %H:%M:%S}")

    def _edition(self, template: Path | None, edition: int, attach: tuple[str, ...]) -> Content:
        with self.context.database.reading() as db:
            digest = unpack_edition(packed_edition(db, edition))
            time = single(db, "SELECT time FROM editions WHERE number = ?", edition)
        published = datetime.fromtimestamp(time, digest.timezone)
        day = f"{published:%d.%m.%Y}" if digest.language == "ru" else f"{published:%Y-%m-%d}"
        files = {
            f"svodka-{published:%Y-%m-%d}-{edition}{suffix}": render_digest(
                digest, suffix, template=template, report=self.report, number=edition
            )
            for suffix in attach
        }
        return Content(f"{digest.title}, {day}", published, digest, files)

    def _alerts(self, numbers: tuple[int, ...], _attach: tuple[str, ...]) -> Content:
        with self.context.database.reading() as db:
            rows = db.execute(
                f"SELECT time, fields FROM alerts WHERE number IN {LISTED} ORDER BY number",
                (dumps(numbers),),
            ).fetchall()
        alerts = [decode(Alert, orjson.loads(fields)) for _, fields in rows]
        zone = self.context.config.zone
        raised = datetime.fromtimestamp(rows[-1][0], zone)
        shown = count_shown(alerts)
        document, files = alert_document(alerts, raised, zone, shown), {}
        if shown < len(alerts):
            whole = render_document(alert_document(alerts, raised, zone), ".docx")
            files[f"svodka-alerts-{raised:%Y-%m-%d-%H%M}.docx"] = whole
        return Content(document.title, raised, document, files)


def _queue_alerts(db: Connection, numbers: Sequence[int], channels: Sequence[Channel]) -> None:
    """Queue alerts for each recipient who has no entry for them. They get ids when gathered."""
    db.executemany(
        "INSERT OR IGNORE INTO deliveries (edition, alert, recipient, message_id)"
        " VALUES (0, ?, ?, '')",
        [(number, to) for one in channels for to in one.audience.alerts for number in numbers],
    )


def _pass_on_alerts(db: Connection, channels: Sequence[Channel]) -> None:
    """Give the unsent alerts of former recipients to today's, as when a mistyped one is mended."""
    recipients = dumps([to for channel in channels for to in channel.audience.alerts])
    former = f"FROM deliveries WHERE state != 'sent' AND alert AND recipient NOT IN {LISTED}"
    _queue_alerts(db, column(db, f"SELECT alert {former}", recipients), channels)
    db.execute(f"DELETE {former}", (recipients,))


def _gather_alerts(db: Connection, channel: Channel) -> list[tuple[_Entry, tuple[int, ...]]]:
    """The messages of alerts that are to be sent, each with the numbers of its alerts.

    A recipient's waiting alerts become one message. Refused ones become another, as their content
    may be the cause. A message that may have arrived, even in part, stays as it is.
    """
    messages: dict[_Entry, list[int]] = defaultdict(list)
    for recipient in channel.audience.alerts:
        unsent = "edition = 0 AND recipient = ? AND state != 'sent'"
        for state in ("queued", "refused"):
            db.execute(
                f"UPDATE deliveries SET message_id = ? WHERE {unsent}"
                " AND state = ? AND parts_sent = 0",
                (channel.new_id(), recipient, state),
            )
        for number, *entry in db.execute(
            f"SELECT alert, {', '.join(_Entry._fields)} FROM deliveries WHERE {unsent} ORDER BY 1",
            (recipient,),
        ):
            messages[_Entry(*entry)].append(number)
    return [(entry, tuple(numbers)) for entry, numbers in messages.items()]
