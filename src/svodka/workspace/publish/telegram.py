"""Telegram as a channel: the [telegram] settings, and requests to the Bot API.

A request's address holds the token, and the HTTP library quotes addresses in its errors. So none
of those errors is shown, or kept as the cause of another.
"""

import asyncio
import re
import time
import uuid
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import aiohttp
import orjson
from yarl import URL

from svodka.collect import Limits, World
from svodka.collect.addresses import FetchError, host_and_port
from svodka.collect.client import Client, certificate_fault
from svodka.errors import OutputError, UsageError
from svodka.hosts import is_loopback
from svodka.messages import Message
from svodka.model import Digest
from svodka.readers.settings.toml_tables import known_keys
from svodka.render import MEDIA_TYPES
from svodka.render.sanitise import printable
from svodka.render.telegram import caption, digest_messages, document_messages
from svodka.run_report import Report
from svodka.workspace.publish.channel import Audience, Content, NotSent, Part, read_attach
from svodka.workspace.secret_file import Secrets, secret_for

TOKEN_VARIABLE = "SVODKA_TELEGRAM_TOKEN"
# Stands before a chat in the queue and in messages, to distinguish it from a mail address.
PREFIX = "telegram:"

_KEYS = ("to", "alerts_to", "attach", "server")
_SERVER = "https://api.telegram.org"
_TOKEN = re.compile(r"(?:bot)?(\d+:([\w-]+))", re.ASCII)
_CHAT = re.compile(r"(-?\d{1,20})|(?:@|(?:https?://)?t\.me/)?([a-z]\w{3,31})/?", re.ASCII)
_MOST_FILE_MEGABYTES = 50
# The Bots FAQ allows so many messages in so many seconds: to a chat, to a group, and in all.
_CHAT_RATE, _GROUP_RATE, _BOT_RATE = (1, 1), (20, 60), (30, 1)
# The seconds that one sending waits for `retry_after`. A longer wait is left to a later one.
_MOST_WAIT = 90
_TIMEOUT = aiohttp.ClientTimeout(total=600, connect=20, sock_read=120)
_LONGEST_DESCRIPTION = 200
# A reply repeats the message that was sent, and so is a few dozen kilobytes at most.
_LIMITS = Limits(size=2**20, concurrency=1)


class _File(NamedTuple):
    name: str
    data: bytes


class _Reply(NamedTuple):
    ok: bool
    code: int
    description: str
    retry_after: int | None
    migrate_to_chat_id: int | None

    def __str__(self) -> str:
        return f"{self.code} {self.description}".strip()


class TelegramChannel:
    """Sends messages and files to chats as a bot, within Telegram's limits."""

    def __init__(
        self, table: Mapping[str, Any], place: str, secrets: Secrets, world: World, report: Report
    ) -> None:
        """Check the settings of a [telegram] table, which is at `place`."""
        self._place, self._world, self._report = place, world, report
        if any(key.strip().lower() == "token" for key in table):
            raise self._no_token()
        table = known_keys(table, _KEYS, place)
        readers = _chats(table, "to", place)
        alerted = _chats(table, "alerts_to", place) if "alerts_to" in table else readers
        if not table.keys() & {"to", "alerts_to"}:
            raise UsageError(Message("alerts.telegram_incomplete", place=place))
        self.audience = Audience(readers, alerted, read_attach(table, place))
        self._server = _server(table.get("server", _SERVER), place)
        self.reachable, self.login = (
            tuple(dict.fromkeys(readers + alerted)),
            f"bot at {self._server}",
        )
        self._secret = secret_for(self.login, secrets, TOKEN_VARIABLE)
        # The times of the requests to each chat and, under "", to all.
        self._times: dict[str, list[float]] = defaultdict(list)
        self._migrated: dict[str, str] = {}
        self._waited = 0

    def check_secret(self) -> None:
        self._token()

    def new_id(self) -> str:
        return uuid.uuid4().hex

    def parts(self, content: Content, recipient: str, message_id: str) -> list[Part]:
        chat = recipient.removeprefix(PREFIX)
        if isinstance(content.body, Digest):
            texts = digest_messages(content.body, attached=bool(content.files))
        else:
            texts = document_messages(content.body)
        options = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
        return [
            *(partial(self._send, chat, {"text": text, **options}) for text in texts),
            *(
                partial(self._send, chat, {"caption": caption(content.subject)}, _File(*file))
                for file in content.files.items()
            ),
        ]

    def repeat_warning(self, what: str, recipient: str) -> str:
        return Message("alerts.telegram_cut_short", what=what, recipient=recipient)

    def close(self) -> None:
        """Do nothing, as each request has its own connection."""

    def _send(self, chat: str, fields: dict[str, Any], file: _File | None = None) -> None:
        if file and len(file.data) > _MOST_FILE_MEGABYTES * 10**6:
            cause = Message("alerts.telegram_too_large", name=file.name, limit=_MOST_FILE_MEGABYTES)
            raise NotSent(cause, "refused")
        while not (reply := self._request(self._migrated.get(chat, chat), fields, file)).ok:
            if reply.migrate_to_chat_id and chat not in self._migrated:
                new = self._migrated[chat] = str(reply.migrate_to_chat_id)
                self._report.warn(
                    Message("alerts.telegram_migrated", place=self._place, old=chat, new=new)
                )
            elif reply.retry_after is not None:
                self._wait(max(reply.retry_after, 1))
            else:
                raise self._failure(reply)

    def _wait(self, seconds: int) -> None:
        if self._waited + seconds > _MOST_WAIT:
            raise NotSent(Message("alerts.telegram_busy", seconds=seconds), "queued", seconds)
        self._waited += seconds
        time.sleep(seconds)

    def _failure(self, reply: _Reply) -> Exception:
        if reply.code in (401, 404):
            host = host_and_port(self._server)
            return OutputError(
                Message(
                    "alerts.telegram_bad_token",
                    host=host,
                    variable=TOKEN_VARIABLE,
                    reply=str(reply),
                )
            )
        if reply.code in (400, 403) and reply.description:
            return NotSent(Message("alerts.telegram_refused", reply=str(reply)), "refused")
        return NotSent(str(reply), "refused" if reply.code == 413 else "queued")

    def _request(self, chat: str, fields: dict[str, Any], file: _File | None) -> _Reply:
        self._keep_rates(chat)
        # In a thread, since the caller's own may run an event loop, as in a notebook.
        with ThreadPoolExecutor(1) as thread:
            posting = self._post({"chat_id": chat, **fields}, file)
            result = thread.submit(asyncio.run, posting).result()
        for key in (chat, ""):
            self._times[key].append(time.monotonic())
        if isinstance(result, Exception):
            raise result
        return result

    def _keep_rates(self, chat: str) -> None:
        """Sleep until one more message to the chat is within every limit."""
        rates = [(chat, _CHAT_RATE), ("", _BOT_RATE)]
        rates += [] if chat.isdecimal() else [(chat, _GROUP_RATE)]
        for key, (count, seconds) in rates:
            if len(times := self._times[key]) >= count:
                time.sleep(max(times[-count] + seconds - time.monotonic(), 0))

    async def _post(self, fields: dict[str, Any], file: _File | None) -> _Reply | Exception:
        """The reply to one request, or the error to raise outside the library's own."""
        method = "sendDocument" if file else "sendMessage"
        host, client = host_and_port(self._server), _PostingClient(_LIMITS, self._world)
        try:
            url = self._server / f"bot{self._token()[1]}" / method
            return _reply(*await client.post(url, fields, file), self._token()[2])
        except FetchError as error:
            cause: str = error.message
        except aiohttp.ClientConnectorCertificateError as error:
            cause = certificate_fault(error.certificate_error, self._server)
        except aiohttp.ClientHttpProxyError as error:
            cause = Message("collect.proxy_status", status=error.status)
        except aiohttp.ClientProxyConnectionError as error:
            cause = Message("collect.no_proxy", host=error.host)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL):
            cause = Message("collect.no_connection", host=host)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError):
            # The server may have taken the message.
            return NotSent(Message("mail.disconnected"), "sending")
        finally:
            await client.close()
        return OutputError(Message("alerts.telegram_cannot_send", host=host, cause=cause))

    def _token(self) -> re.Match[str]:
        """A match whose first group is the token, and whose second is its secret half."""
        if match := _TOKEN.fullmatch(self._secret.strip("\"' \t\r\n")):
            return match
        raise self._no_token()

    def _no_token(self) -> UsageError:
        return UsageError(
            Message("alerts.telegram_no_token", place=self._place, variable=TOKEN_VARIABLE)
        )


class _PostingClient(Client):
    """The client of collection, with its proxies and certificates, for a request with a body."""

    async def post(self, url: URL, fields: dict[str, Any], file: _File | None) -> tuple[int, bytes]:
        options: dict[str, Any] = {"json": fields}
        if file:
            form = aiohttp.FormData(fields)
            kind = MEDIA_TYPES[PurePath(file.name).suffix]
            form.add_field("document", file.data, filename=file.name, content_type=kind)
            options = {"data": form}
        # Plain HTTP goes only to a loopback host, and a proxy could read the token in it.
        if url.scheme == "https":
            options |= {"proxy": self._proxy_for(url), "ssl": self._certificates}
        async with self._session.post(
            url, allow_redirects=False, timeout=_TIMEOUT, **options
        ) as response:
            return response.status, await self._read(response, self._size)


def _reply(status: int, body: bytes, secret: str) -> _Reply:
    """The fields of a reply. A gateway's page, which is not JSON, gives only its status."""
    with suppress(ValueError, AttributeError):
        answer = orjson.loads(body)
        parameters = answer.get("parameters") or {}
        wait, chat = map(parameters.get, ("retry_after", "migrate_to_chat_id"))
        description = printable(str(answer.get("description", ""))).replace(secret, "…")
        return _Reply(
            answer.get("ok") is True,
            status,
            description[:_LONGEST_DESCRIPTION],
            wait if type(wait) is int else None,
            chat if type(chat) is int else None,
        )
    return _Reply(False, status, "", None, None)


def _chats(table: Mapping[str, Any], key: str, place: str) -> tuple[str, ...]:
    given = table.get(key, [])
    chats = []
    for value in given if isinstance(given, list) else [given]:
        match = type(value) in (int, str) and _CHAT.fullmatch(str(value).strip().lower())
        if not match:
            # The value is not quoted, as it may be the token.
            raise UsageError(Message("alerts.telegram_bad_chat", place=place, key=key))
        chats.append(PREFIX + (match[1] or f"@{match[2]}"))
    return tuple(dict.fromkeys(chats))


def _server(value: Any, place: str) -> URL:
    with suppress(ValueError, TypeError):
        url = URL(value)
        is_safe = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host or ""))
        if is_safe and url.host and not _TOKEN.search(url.path_qs):
            return url
    raise UsageError(Message("alerts.telegram_bad_server", place=place))
