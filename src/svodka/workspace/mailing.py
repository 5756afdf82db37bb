"""The [mail] settings, and the SMTP connection that they describe."""

import os
import smtplib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.errors import MessageError
from email.headerregistry import Address
from email.policy import SMTP as POLICY
from typing import Any

from svodka.errors import OutputError, UsageError, check_choice
from svodka.hosts import is_loopback, tls_context
from svodka.readers.toml_tables import is_list_of, known_keys
from svodka.render import MEDIA_TYPES

PASSWORD_VARIABLE = "SVODKA_SMTP_PASSWORD"

_KEYS = ("host", "port", "security", "user", "from", "to", "attach")
_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Mailing:
    host: str
    port: int
    security: str
    user: str | None
    sender: Address
    recipients: tuple[Address, ...]
    # Suffixes of the formats to attach.
    attach: tuple[str, ...]

    @contextmanager
    def connected(self) -> Iterator[smtplib.SMTP]:
        """Any failure of the server, here or in the block, becomes an `OutputError`."""
        try:
            with closing(self._open()) as server:
                if self.security == "starttls":
                    server.starttls(context=tls_context())
                if self.user:
                    self._log_in(server, self.user)
                yield server
                with suppress(OSError):
                    server.quit()
        except (OSError, UnicodeError) as error:
            raise OutputError(
                f"cannot send through {self.host}:{self.port}: {cause_of(error)}; "
                "`svodka send` tries again"
            ) from error

    def _open(self) -> smtplib.SMTP:
        # The default greeting looks up this machine's name, and then gives it away.
        options: dict[str, Any] = {"timeout": _TIMEOUT_SECONDS, "local_hostname": "[127.0.0.1]"}
        if self.security == "tls":
            return smtplib.SMTP_SSL(self.host, self.port, context=tls_context(), **options)
        return smtplib.SMTP(self.host, self.port, **options)

    def _log_in(self, server: smtplib.SMTP, user: str) -> None:
        password = os.environ[PASSWORD_VARIABLE]
        if not f"{user}{password}".isascii():
            raise smtplib.SMTPException("the user and password can have only ASCII characters")
        server.login(user, password)


def read_mailing(table: Mapping[str, Any], place: str) -> Mailing:
    """Refuse what cannot be sent, before an edition is published for it."""
    table = known_keys(table, _KEYS, place)
    host, user = table.get("host"), table.get("user")
    if not (host and table.get("to") and (table.get("from") or user)):
        raise UsageError(f"{place}: sending needs host, from and to")
    port = table.get("port")
    security = str(table.get("security", "tls" if port == _PORTS["tls"] else "starttls")).lower()
    check_choice(f"{place}: security", security, _PORTS)
    if port is not None and not (type(port) is int and 0 < port < 2**16):
        raise UsageError(f"{place}: port is a number without quotes, as in 587")
    if user and security == "none" and not is_loopback(str(host)):
        raise UsageError(f'{place}: security = "none" would send the password in clear')
    if user and not os.environ.get(PASSWORD_VARIABLE):
        raise UsageError(f"{place}: put the password of {user} in the variable {PASSWORD_VARIABLE}")
    attach = [f".{n.lower().lstrip('.')}" for n in _texts(table.get("attach", "docx"), place)]
    if not set(attach) <= MEDIA_TYPES.keys():
        raise UsageError(f"{place}: attach lists formats out of {', '.join(MEDIA_TYPES)}")
    return Mailing(
        str(host).strip(),
        port or _PORTS[security],
        security,
        str(user) if user else None,
        _addresses(table.get("from") or user, place)[0],
        _addresses(table["to"], place),
        tuple(attach),
    )


def cause_of(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if not isinstance(error, smtplib.SMTPResponseException):
        return str(error)
    text = error.smtp_error
    return f"{error.smtp_code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def _texts(value: Any, place: str) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not is_list_of(values, str):
        raise UsageError(f"{place}: {value!r} is neither a text in quotes nor a list of them")
    return list(values)


def _addresses(value: Any, place: str) -> tuple[Address, ...]:
    found: dict[str, Address] = {}
    for text in _texts(value, place):
        try:
            given = POLICY.header_factory("To", text.replace(";", ",")).addresses
            for one in given:
                domain = one.domain.encode("idna").decode()
                address = Address(one.display_name, one.username, domain)
                found.setdefault(address.addr_spec.lower(), address)
        except (ValueError, IndexError, MessageError):
            given = ()
        if not given or not all(
            one.username and one.username.isascii() and one.domain for one in given
        ):
            raise UsageError(f"{place}: {text!r} is not a mail address")
    return tuple(found.values())
