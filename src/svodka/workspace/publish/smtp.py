"""Mail as a channel: the [mail] settings, the messages, and the SMTP connection."""

import re
import smtplib
import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.errors import MessageError
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP as POLICY
from email.utils import format_datetime, make_msgid
from functools import partial
from pathlib import PurePath
from typing import Any

from svodka.errors import OutputError, UsageError, check_choice
from svodka.hosts import is_loopback, tls_context
from svodka.messages import Message
from svodka.model import Digest
from svodka.readers.settings.toml_tables import known_keys
from svodka.render import MEDIA_TYPES
from svodka.render.mail import document_body, mail_body
from svodka.render.sanitise import printable
from svodka.workspace.publish.channel import (
    Audience,
    Content,
    NotSent,
    Part,
    read_attach,
    read_texts,
)
from svodka.workspace.secret_file import Secrets, secret_for

PASSWORD_VARIABLE = "SVODKA_SMTP_PASSWORD"

_KEYS = ("host", "port", "security", "user", "from", "to", "alerts_to", "attach", "ehlo")
_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_TIMEOUT_SECONDS = 120
_HOST_NAME = re.compile(r"[\w.-]+|\[[\w.:]+\]", re.ASCII)
# RFC 5321, 3.8: the server is closing the connection, and may be asked again.
_CLOSING = 421
# Seconds before each new connection after that. They outlast the minute for which Exchange counts.
_PAUSES = (0, 1, 4, 10, 20, 30)
# RFC 1870, 6.1, and RFC 3463, 3.3 and 3.4. For one recipient, 552 may also be a full mailbox.
_TOO_LARGE = re.compile(r"(?:552|523) (?!5\.(?:2\.2|7\.))|5\d\d 5\.(?:3\.4|2\.3)\b")
# Seven-bit lines pass through any server. Folding a header again would decode its encoded words.
_POLICY = POLICY.clone(cte_type="7bit", refold_source="none")


@dataclass(frozen=True)
class _Mailing:
    """The checked [mail] settings."""

    host: str
    port: int
    security: str
    user: str | None
    sender: Address
    # The name given in the greeting.
    ehlo: str


class MailChannel:
    """Sends mail over one connection, which it opens again whenever the server closes it."""

    def __init__(self, table: Mapping[str, Any], place: str, secrets: Secrets) -> None:
        """Check the settings of a [mail] table, which is at `place`."""
        table = known_keys(table, _KEYS, place)
        self._place, self._mailing = place, _read_mailing(table, place)
        readers = _addresses(table.get("to", []), place)
        alerted = _addresses(table["alerts_to"], place) if "alerts_to" in table else readers
        mailing = self._mailing
        self._addresses = {mailing.sender.addr_spec: mailing.sender} | alerted | readers
        self.reachable = tuple(self._addresses)
        server = f"{mailing.security}://{mailing.host.lower()}:{mailing.port}"
        self.login = f"{mailing.user} at {server}" if mailing.user else ""
        self._password = secret_for(self.login, secrets, PASSWORD_VARIABLE)
        self.audience = Audience(tuple(readers), tuple(alerted), read_attach(table, place))
        self._server: smtplib.SMTP | None = None
        self._pauses = iter(_PAUSES)
        # Only two headers differ between the recipients of one content.
        self._latest: tuple[Content, EmailMessage] | None = None

    def check_secret(self) -> None:
        if (user := self._mailing.user) and not self._password:
            raise UsageError(
                Message(
                    "mail.no_password", place=self._place, user=user, variable=PASSWORD_VARIABLE
                )
            )

    def new_id(self) -> str:
        return make_msgid(domain=self._mailing.sender.domain)

    def parts(self, content: Content, recipient: str, message_id: str) -> list[Part]:
        if not (self._latest and self._latest[0] is content):
            self._latest = content, _message(content, self._mailing.sender)
        message = self._latest[1]
        del message["To"], message["Message-ID"]
        message.set_raw("To", _mailbox(self._addresses[recipient]))
        message.set_raw("Message-ID", message_id)
        return [partial(self._send, recipient, message.as_bytes())]

    def repeat_warning(self, what: str, recipient: str) -> str:
        return Message("mail.cut_short", what=what, recipient=recipient)

    def _send(self, recipient: str, message: bytes) -> None:
        while True:
            try:
                server = self._server or self._connect()
                server.sendmail(self._mailing.sender.addr_spec, recipient, message)
            except OSError as error:
                reply = _reply_in(error)
                if not reply.startswith(f"{_CLOSING} "):
                    raise self._not_sent(error, reply) from error
                self.close()
                if (pause := next(self._pauses, None)) is None:
                    raise NotSent(Message("mail.busy", reply=reply), "queued") from error
                time.sleep(pause)
            else:
                self._pauses = iter(_PAUSES)
                return

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()

    def _not_sent(self, error: OSError, reply: str) -> NotSent:
        # Some servers hang up after a refusal, so the next message gets a new connection.
        if not isinstance(error, smtplib.SMTPRecipientsRefused):
            self.close()
        if not reply:
            # The server may have taken the message.
            return NotSent(Message("mail.disconnected"), "sending")
        if _TOO_LARGE.match(reply):
            return NotSent(Message("mail.too_large", reply=reply), "refused")
        # RFC 5321, 4.2.1: 5yz is final. A refused sender, though, is mended in the settings.
        is_final = reply.startswith("5") and not isinstance(error, smtplib.SMTPSenderRefused)
        return NotSent(reply, "refused" if is_final else "queued")

    def _connect(self) -> smtplib.SMTP:
        mailing = self._mailing
        options: dict[str, Any] = {"timeout": _TIMEOUT_SECONDS, "local_hostname": mailing.ehlo}
        try:
            if mailing.security == "tls":
                options["context"] = tls_context()
            kind = smtplib.SMTP_SSL if mailing.security == "tls" else smtplib.SMTP
            self._server = server = kind(mailing.host, mailing.port, **options)
            _greet(server)
            if mailing.security == "starttls":
                server.starttls(context=tls_context())
                _greet(server)
            if mailing.user:
                if not f"{mailing.user}{self._password}".isascii():
                    raise smtplib.SMTPException(Message("mail.not_ascii"))
                server.login(mailing.user, self._password)
        except (OSError, UnicodeError) as error:
            reply = _reply_in(error)
            if reply.startswith(f"{_CLOSING} "):
                raise
            place, cause = {"host": mailing.host, "port": mailing.port}, _cause_of(error)
            raise OutputError(Message("mail.cannot_send", **place, cause=cause)) from error
        return server


def _read_mailing(table: Mapping[str, Any], place: str) -> _Mailing:
    host, user = table.get("host"), table.get("user")
    if not (host and table.keys() & {"to", "alerts_to"} and (table.get("from") or user)):
        raise UsageError(Message("mail.incomplete", place=place))
    # An IPv6 address has several colons.
    if "/" in str(host) or str(host).count(":") == 1:
        raise UsageError(Message("mail.bad_host", place=place))
    port = table.get("port")
    security = str(table.get("security", "tls" if port == _PORTS["tls"] else "starttls")).lower()
    check_choice(Message("common.at", place=place, problem="security"), security, _PORTS)
    if port is not None and not (type(port) is int and 0 < port < 2**16):
        raise UsageError(Message("mail.bad_port", place=place))
    if user and security == "none" and not is_loopback(str(host)):
        raise UsageError(Message("mail.in_clear", place=place))
    sender = next(iter(_addresses(table.get("from") or user, place).values()))
    # Google's relay wants one of the sender's domains here, and a laptop has no public name.
    ehlo = str(table.get("ehlo", sender.domain))
    if not _HOST_NAME.fullmatch(ehlo):
        raise UsageError(Message("mail.bad_ehlo", place=place))
    login = str(user) if user else None
    return _Mailing(str(host).strip(), port or _PORTS[security], security, login, sender, ehlo)


def _message(content: Content, sender: Address) -> EmailMessage:
    message = EmailMessage(_POLICY)
    message.set_raw("Subject", _encoded(content.subject))
    message.set_raw("From", _mailbox(sender))
    message["Date"] = format_datetime(content.time)
    message["Auto-Submitted"] = "auto-generated"
    if isinstance(content.body, Digest):
        body = mail_body(content.body, attached=bool(content.files))
    else:
        # Alerts say themselves that a file follows.
        body = document_body(content.body, attached=False)
    message.set_content(body.text, cte="base64")
    message.add_alternative(body.html, subtype="html", cte="base64")
    for name, data in content.files.items():
        maintype, subtype = MEDIA_TYPES[PurePath(name).suffix].split("/")
        message.add_attachment(data, maintype=maintype, subtype=subtype, filename=name)
    return message


def _encoded(text: str) -> str:
    """The text as encoded words (RFC 2047), in which nothing can pass for a header's syntax.

    The `email` package would decode what looks like an encoded word, line breaks and all.
    """
    return Header(" ".join(printable(text).split()), "utf-8", header_name="Subject").encode()


def _mailbox(address: Address) -> str:
    name = address.display_name
    return f"{_encoded(name)}\n <{address.addr_spec}>" if name.strip() else address.addr_spec


def _greet(server: smtplib.SMTP) -> None:
    # smtplib would go on to HELO, and report a broken connection in place of the reply.
    code, text = server.ehlo()
    if code == _CLOSING:
        raise smtplib.SMTPHeloError(code, text)


def _cause_of(error: Exception) -> object:
    """Why no connection was made, in words that say what to check."""
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return Message("mail.wrong_login", reply=_reply_in(error))
    if isinstance(error, smtplib.SMTPResponseException):
        return _reply_in(error)
    causes: dict[Any, Message] = {
        (socket.gaierror, UnicodeError): Message("mail.unknown_host"),
        ssl.SSLCertVerificationError: Message("mail.bad_certificate"),
        (ssl.SSLError, smtplib.SMTPNotSupportedError): Message("mail.wrong_security"),
        (ConnectionError, TimeoutError, smtplib.SMTPServerDisconnected): Message("mail.no_answer"),
    }
    return next((cause for kinds, cause in causes.items() if isinstance(error, kinds)), error)


def _reply_in(error: Exception) -> str:
    """The server's reply, as "550 no such user"; empty if there was none."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if not isinstance(error, smtplib.SMTPResponseException):
        return ""
    text = error.smtp_error
    return f"{error.smtp_code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def _addresses(value: Any, place: str) -> dict[str, Address]:
    """The distinct addresses of a setting, each under its form without a name."""
    found: dict[str, Address] = {}
    for text in read_texts(value, place):
        try:
            given = POLICY.header_factory("To", text.replace(";", ",")).addresses
            for one in given:
                domain = one.domain.encode("idna").decode()
                address = Address(one.display_name, one.username, domain)
                found.setdefault(address.addr_spec.lower(), address)
        except (ValueError, IndexError, MessageError):
            given = ()
        if not given or not all(
            one.username
            and re.fullmatch(r"[ -~]+", one.username)
            and _HOST_NAME.fullmatch(one.domain.encode("idna").decode())
            for one in given
        ):
            raise UsageError(Message("mail.bad_address", place=place, text=text))
    return {address.addr_spec: address for address in found.values()}
