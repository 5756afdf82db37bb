"""Polling the sources of a workspace, and storing what they give."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import orjson

from svodka.collect import Polled, Source, World, poll
from svodka.errors import InputError
from svodka.messages import Message
from svodka.run_report import Report
from svodka.workers import Workers
from svodka.workspace.config import Config, change_sources
from svodka.workspace.sources.format_1 import redact_stored
from svodka.workspace.sources.health import after_poll
from svodka.workspace.sources.listing import add_sources, normal_address
from svodka.workspace.store.database import Connection, dumps, load_state, single
from svodka.workspace.store.intake import DAY, Intake, Terms
from svodka.workspace.store.recognition import is_stored

# In deadlines, which makes a minute by default: how long an update waits for a network, and its
# first pause. Each later pause is twice as long.
_NETWORK_WAIT, _FIRST_PAUSE = 3, 0.1
_UNREACHABLE = (
    "collect.no_host",
    "collect.no_connection",
    "collect.no_proxy",
    "collect.cut_off",
    "collect.timed_out",
    "collect.proxy_status",
)


@dataclass
class Collection:
    """One update: it polls sources, and stores their articles, state and health."""

    intake: Intake
    config: Config
    report: Report
    workers: Workers
    world: World

    def collect(self, sources: Sequence[Source]) -> None:
        """Poll the sources and store what they give; then those that an online list names."""
        database = self.intake.database
        results = self._poll_and_store(sources)
        if listed := [source for polled in results for source in polled.listed]:
            listed, added = add_sources(database, filter(lambda s: normal_address(s.url), listed))
            self.intake.counts["sources_added"] += added
            results += self._poll_and_store(listed)
        if one_off := {polled.source.url for polled in results if _is_one_off(polled)}:
            with database.alone("settings"):
                change_sources(database.folder, remove=one_off)
            self.intake.counts["sources_added"] -= len(one_off)
        if count := self.intake.archive_outdated():
            self.report.warn(Message("collect.archived_old", count=count))
        # Such a source is kept, since its owner may turn the preview on.
        is_closed = {getattr(polled.error, "code", "") for polled in results} == {
            "collect.no_preview"
        }
        if is_closed and not self._is_update(sources) and not self.intake.counts["new"]:
            raise InputError(Message("common.at", place=results[0].label, problem=results[0].error))

    def _is_update(self, sources: Sequence[Source]) -> bool:
        """Whether these are the workspace's own sources, and not ones that are being added."""
        return sources is self.config.sources

    def _poll(self, db: Connection, sources: Sequence[Source]) -> list[Polled]:
        """Poll the sources. An update that reaches none tries again, as a laptop may be waking."""
        states = dict(db.execute("SELECT url, state FROM sources"))
        deadline = self.config.limits.deadline
        end, pause = time.monotonic() + _NETWORK_WAIT * deadline, _FIRST_PAUSE * deadline
        while True:
            results = poll(
                [replace(s, state=orjson.loads(states.get(s.url, "{}"))) for s in sources],
                is_stored=lambda key: is_stored(db, key),
                zone=self.config.zone,
                workers=self.workers,
                limits=self.config.limits,
                world=self.world,
            )
            is_offline = all(polled.error and not polled.found for polled in results) and any(
                _may_pass(cause) for polled in results for cause in _causes(polled.error)
            )
            if not (is_offline and self._is_update(sources)) or time.monotonic() >= end:
                return results
            self.workers.report_progress(Message("collect.waiting_for_network"), 0)
            time.sleep(max(min(pause, end - time.monotonic()), 0))
            pause *= 2

    def _poll_and_store(self, sources: Sequence[Source]) -> list[Polled]:
        if not sources:
            return []
        with self.intake.database.for_batches() as db:
            results = self._poll(db, sources)
            dates = (self.intake.date_of(f.article) for polled in results for f in polled.found)
            newest = max(load_state(db, "newest", 0), *filter(None, dates), 0)
            return [self._take(db, polled, newest) for polled in results]

    def _take(self, db: Connection, polled: Polled, newest: float) -> Polled:
        stored = single(db, "SELECT health FROM sources WHERE url = ?", polled.source.url)
        health = orjson.loads(stored or "{}")
        if polled.single and "success" in health:
            # Most likely a notice of repairs, for which no source must be dropped.
            error = Message("collect.one_page")
            polled = Polled(polled.source, polled.source.state, error=error)
        self._store(db, polled, health, newest)
        self.report.read += len(polled.found)
        polled.add_to(self.report)
        return polled

    def _store(self, db: Connection, polled: Polled, health: dict[str, Any], newest: float) -> None:
        """Store the articles and only then the state, which makes the next poll skip them."""
        intake, counts = self.intake, self.intake.counts
        if health and not health.get("redacted"):
            with intake.database.batch(db):
                redact_stored(db, polled.source)
        # Age is counted from the newest article, and from before a pause in the updates.
        since = min(newest, health.get("success", newest)) - self.config.late_days * DAY
        backlog_until = health.get("backlog_until", 0) if "success" in health else inf
        before = counts["new"] - counts["archived"]
        terms = Terms(0 if polled.single else since, backlog_until, collected=not polled.single)
        intake.store(db, polled.found, terms)
        if _is_one_off(polled):
            return
        if "success" not in health:
            # A large site's past takes several polls to read.
            dates = filter(None, (intake.date_of(found.article) for found in polled.found))
            health["backlog_until"] = min(max(dates, default=0), intake.now)
        health = after_poll(health, polled, counts["new"] - counts["archived"] - before, intake.now)
        row = polled.source.url, dumps(health | {"redacted": True}), dumps(polled.state)
        with intake.database.batch(db):
            db.execute("REPLACE INTO sources VALUES (?, ?, ?)", row)


def _causes(error: object) -> Iterator[Message]:
    """A message and those inside it."""
    if isinstance(error, Message):
        yield error
        for part in error.arguments.values():
            yield from _causes(part)


def _may_pass(cause: Message) -> bool:
    """Whether a failure is that of a network or a server which may soon be up."""
    is_server_error = cause.code == "collect.status" and cause.arguments["status"] >= 500
    return is_server_error or cause.code in _UNREACHABLE


def _is_one_off(polled: Polled) -> bool:
    """Whether the address is a list of feeds or a single article, and so is polled once."""
    return bool(polled.listed) or (polled.single and not polled.error)
