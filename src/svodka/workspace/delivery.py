"""Sending editions: a stored queue with an entry, and a message, for each recipient."""

import smtplib
from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP as POLICY
from email.utils import format_datetime, make_msgid
from itertools import groupby
from pathlib import Path

from svodka.errors import OutputError
from svodka.render import MEDIA_TYPES, render_digest
from svodka.render.safety import printable
from svodka.report import Report
from svodka.workspace.codec import unpack_edition
from svodka.workspace.database import Connection, Database, single
from svodka.workspace.editions import packed_edition
from svodka.workspace.mailing import Mailing, cause_of
from svodka.workspace.views import Delivery

_UNSENT = "state IN ('queued', 'sending')"


def enqueue(db: Connection, edition: int, mailing: Mailing, *, again: bool = False) -> None:
    """For those who have not had it or, if `again`, for all."""
    for recipient in mailing.recipients:
        db.execute(
            "INSERT INTO deliveries VALUES (?, ?, ?, 'queued') ON CONFLICT DO UPDATE"
            " SET state = 'queued', message_id = excluded.message_id WHERE ? OR state = 'refused'",
            (edition, recipient.addr_spec, make_msgid(domain=mailing.sender.domain), again),
        )


def last_unsent(db: Connection) -> int | None:
    """The latest edition, if its sending has not been finished."""
    edition: int | None = single(
        db,
        f"SELECT edition FROM deliveries WHERE {_UNSENT}"
        " AND edition = (SELECT max(number) FROM editions)",
    )
    return edition


@dataclass(frozen=True)
class Post:
    database: Database
    mailing: Mailing
    template: Path | None
    report: Report

    def send_queue(self) -> list[Delivery]:
        """The caller holds the lock on sending. One bad address does not hold up the others."""
        wanted = {recipient.addr_spec: recipient for recipient in self.mailing.recipients}
        with self.database.reading() as db:
            rows = db.execute(f"SELECT * FROM deliveries WHERE {_UNSENT} ORDER BY 1, 2").fetchall()
        sent, failures = [], []
        for edition, entries in groupby([row for row in rows if row[1] in wanted], lambda r: r[0]):
            message = self._message(edition)
            with self.mailing.connected() as server:
                for _, recipient, message_id, state in entries:
                    del message["To"], message["Message-ID"]
                    message["To"], message["Message-ID"] = wanted[recipient], message_id
                    if state == "sending":
                        self.report.warn(
                            f"the sending of edition {edition} to {recipient} was cut short; "
                            "it goes again with the same Message-ID"
                        )
                    if cause := self._send(
                        server, message, delivery := Delivery(edition, recipient)
                    ):
                        failures.append(f"edition {edition} was not sent to {recipient}: {cause}")
                    else:
                        sent.append(delivery)
        if failures:
            raise OutputError("\n".join([*failures, f"Other messages sent: {len(sent)}."]))
        return sent

    def _send(self, server: smtplib.SMTP, message: EmailMessage, delivery: Delivery) -> str | None:
        """The server's reason, if it declines."""
        # Open until the end, so that nothing but one commit follows the server's answer.
        with self.database.connected() as db:

            def mark(state: str) -> None:
                db.execute(
                    "UPDATE deliveries SET state = ? WHERE edition = ? AND recipient = ?",
                    (state, delivery.edition, delivery.recipient),
                )

            mark("sending")
            try:
                server.send_message(message, self.mailing.sender.addr_spec, delivery.recipient)
            except smtplib.SMTPSenderRefused:
                mark("queued")
                raise
            except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
                # RFC 5321, 4.2.1: a 5yz reply is final, and a 4yz one may be tried again.
                mark("refused" if cause_of(error).startswith("5") else "queued")
                return cause_of(error)
            mark("sent")
        return None

    def _message(self, edition: int) -> EmailMessage:
        with self.database.reading() as db:
            digest = unpack_edition(packed_edition(db, edition))
            time = single(db, "SELECT time FROM editions WHERE number = ?", edition)
        published = datetime.fromtimestamp(time, digest.timezone)
        day = f"{published:%d.%m.%Y}" if digest.language == "ru" else f"{published:%Y-%m-%d}"
        # Seven-bit lines pass through any server.
        message = EmailMessage(POLICY.clone(cte_type="7bit"))
        message["Subject"] = f"{' '.join(printable(digest.title).split())}, {day}"
        message["From"], message["Date"] = self.mailing.sender, format_datetime(published)
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(render_digest(digest, ".md").decode())
        message.add_alternative(render_digest(digest, ".html").decode(), subtype="html")
        for suffix in self.mailing.attach:
            maintype, subtype = MEDIA_TYPES[suffix].split("/")
            message.add_attachment(
                render_digest(digest, suffix, template=self.template, report=self.report),
                maintype=maintype,
                subtype=subtype,
                filename=f"svodka-{published:%Y-%m-%d}-{edition}{suffix}",
            )
        return message
