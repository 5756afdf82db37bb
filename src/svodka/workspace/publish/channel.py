"""What the queue of deliveries needs of a channel, which is mail or Telegram."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Digest
from svodka.readers.settings.toml_tables import is_list_of
from svodka.render import MEDIA_TYPES
from svodka.render.blocks import Document

# Sends one part of a message. It raises `NotSent` if other messages may still go through the
# channel, and `OutputError` if none can.
Part = Callable[[], None]


@dataclass(frozen=True)
class Content:
    """An edition, or some alerts, ready to be sent."""

    subject: str
    time: datetime
    body: Digest | Document
    # The files to attach, by name.
    files: Mapping[str, bytes]


class NotSent(Exception):
    """The server did not take one message. `state` is what its entry in the queue becomes."""

    def __init__(self, cause: str, state: str, wait: float = 0) -> None:
        super().__init__(cause)
        # `wait` is the seconds for which the server wants nothing sent to this recipient.
        self.cause, self.state, self.wait = cause, state, wait


@dataclass(frozen=True)
class Audience:
    """Who gets what through a channel."""

    editions: tuple[str, ...]
    alerts: tuple[str, ...]
    # The suffixes of the formats in which an edition is attached.
    attach: tuple[str, ...]


class Channel(Protocol):
    """A way to send messages."""

    audience: Audience
    # The recipients, and any other address that a test message may go to.
    reachable: tuple[str, ...]
    # Names the account and the server that a password or token is for; empty if none is needed.
    login: str

    def check_secret(self) -> None:
        """Raise `UsageError` if the password or the token is missing."""

    def new_id(self) -> str:
        """A unique id for a message."""

    def parts(self, content: Content, recipient: str, message_id: str) -> list[Part]:
        """The parts of a message in order, which are the same whenever they are asked for."""

    def repeat_warning(self, what: str, recipient: str) -> str:
        """The warning that a message goes again although it may have arrived."""

    def close(self) -> None:
        """Close any connection."""


def read_attach(table: Mapping[str, Any], place: str) -> tuple[str, ...]:
    """The suffixes of the formats that the key `attach` names."""
    names = read_texts(table.get("attach", "docx"), place)
    attach = tuple(f".{name.lower().lstrip('.')}" for name in names)
    if not set(attach) <= MEDIA_TYPES.keys():
        raise UsageError(Message("mail.bad_attach", place=place, formats=list(MEDIA_TYPES)))
    return attach


def read_texts(value: Any, place: str) -> list[str]:
    """A setting that is one text or a list of them, as a list."""
    values = [value] if isinstance(value, str) else value
    if not is_list_of(values, str):
        raise UsageError(Message("mail.not_text", place=place, value=value))
    return list(values)
