"""What the polls have shown of each source: its status, last error and yield."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

import orjson

from svodka.collect import Polled, Source
from svodka.collect.identity import short_hash
from svodka.errors import InputError
from svodka.hosts import hosts_only
from svodka.messages import Message
from svodka.workspace.config import Config
from svodka.workspace.store.database import Connection
from svodka.workspace.store.intake import DAY
from svodka.workspace.views import SourceHealth

_DAYS_COUNTED = 7


def health_of(db: Connection, config: Config, now: float) -> list[SourceHealth]:
    masked = masked_addresses(config.sources)
    return [
        _health(source, masked[source.url], health, config.zone, now)
        for source, health in with_health(db, config.sources)
    ]


def failed_sources(db: Connection, config: Config) -> tuple[tuple[str, str], ...]:
    """The label and the cause for each source whose last poll failed."""
    return tuple(
        (source.label, _last_error(source, health))
        for source, health in with_health(db, config.sources)
        if health.get("status") == "failing"
    )


def check_any_works(db: Connection, config: Config) -> None:
    """Raise if the last poll of every source failed, so that a lack of articles proves nothing."""
    if config.sources and len(failed_sources(db, config)) == len(config.sources):
        raise InputError(Message("collect.all_down"))


def after_poll(health: dict[str, Any], polled: Polled, due: int, now: float) -> dict[str, Any]:
    """A source's stored health after a poll that has brought `due` articles for the draft."""
    today = int(now // DAY)
    days = _recent_days(health, today)
    days[str(today)] = days.get(str(today), 0) + due
    health = health | {"days": days, "title": polled.title or health.get("title", "")}
    if polled.error:
        error = {"error": polled.error, "error_time": now, "error_message": _packed(polled.error)}
        return health | {"status": "failing"} | error
    status = "overflowed" if polled.overflowed else "stale" if polled.stale else "ok"
    return health | {"status": status, "success": now}


def _recent_days(health: dict[str, Any], today: int) -> dict[str, int]:
    """How many articles came on each day, by its number since 1970."""
    return {day: n for day, n in health.get("days", {}).items() if int(day) > today - _DAYS_COUNTED}


def with_health(db: Connection, sources: Iterable[Source]) -> list[tuple[Source, dict[str, Any]]]:
    """Each source, with the title of its feed unless it has its own, and its stored health."""
    stored = dict(db.execute("SELECT url, health FROM sources"))
    pairs = ((source, orjson.loads(stored.get(source.url, "{}"))) for source in sources)
    return [(replace(s, title=s.title or health.get("title", "")), health) for s, health in pairs]


def masked_addresses(sources: Iterable[Source]) -> dict[str, str]:
    """For each address, a form without secrets that is unique, so that it can be removed by it."""
    from svodka.collect.redaction import masked_address

    masked = {source.url: masked_address(source.url) for source in sources}
    uses = Counter(masked.values())
    # The hash is too short to confirm a guess at a password.
    return {
        url: shown if uses[shown] == 1 else f"{shown}#{short_hash(url)[:4]}"
        for url, shown in masked.items()
    }


def _last_error(source: Source, health: dict[str, Any]) -> str:
    from svodka.collect.redaction import Redactor

    # A later version may word its messages under other codes.
    with suppress(KeyError, OSError):
        return _unpacked(health["error_message"])
    # A cause stored without a code may quote addresses, also in a library's error.
    text = re.sub(r"(?s)^(could not be read: \w+).*", r"\1", health["error"])
    return hosts_only(Redactor.of(source.url, source.via).hide(text))


def _packed(value: Any) -> Any:
    """A message as JSON with its code and arguments; any other value as it is."""
    if isinstance(value, Message):
        return {
            "code": value.code,
            "arguments": {k: _packed(v) for k, v in value.arguments.items()},
        }
    return value


def _unpacked(value: Any) -> Any:
    if isinstance(value, dict):
        return Message(value["code"], **{k: _unpacked(v) for k, v in value["arguments"].items()})
    return value


def _health(
    source: Source, masked: str, health: dict[str, Any], zone: tzinfo, now: float
) -> SourceHealth:
    def moment(name: str) -> datetime | None:
        return datetime.fromtimestamp(int(health[name]), zone) if name in health else None

    today = int(now // DAY)
    days = _recent_days(health, today)
    return SourceHealth(
        masked,
        source.title and source.label,
        health.get("status", "new"),
        moment("success"),
        _last_error(source, health) if "error" in health else None,
        moment("error_time"),
        round(sum(days.values()) / max(today + 1 - min(map(int, days), default=today), 1), 1),
    )
