"""Raising the alerts that objects ask for, and sending them.

Each check reads the mentions of the last days again. The articles of a story that has had an alert
are marked in the transaction that queues it, so a kill neither loses an alert nor repeats one.
What checks and sends is imported late, so that an update without alerts does not load it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from svodka.collect.identity import short_hash
from svodka.errors import SvodkaError
from svodka.messages import Message
from svodka.run_report import Report
from svodka.stages.mentions import Object, Watchlist
from svodka.workers import Workers
from svodka.workspace.context import Context
from svodka.workspace.folder import OBJECTS, SETTINGS
from svodka.workspace.publish.channel import Channel
from svodka.workspace.store.database import load_state, save_state, single
from svodka.workspace.store.intake import DAY

# An article is no news if it is this much older than both the last check and the newest article.
_NEWS_SECONDS = 2 * DAY

# Names in the table `state`. For each object: the hash of its query and, for each kind of alert,
# the number of the last article from before it was asked for.
_WATCHED = "alerts_watched"
# The time, the count of changes and the number of the last article at the last check.
_CHECKED = "alerts_checked"
# For each object, the end of its last surge and the mentions that made it.
_SURGES = "alerts_surges"


@dataclass
class Alerting:
    """The alerts of one update. No step raises an error: what fails is left to the next update."""

    context: Context
    workers: Workers
    report: Report
    _objects: Sequence[Object] = ()
    _channels: Sequence[Channel] = ()

    def watch(self) -> None:
        """Before the poll, record where the past ends for the alerts that are newly asked for."""
        folder = self.context.folder
        with self._postponing():
            objects: Sequence[Object] = ()
            if (folder / OBJECTS).exists():
                from svodka.readers.settings.objects import read_object_file

                objects = read_object_file(folder / OBJECTS)
            asking = [one for one in objects if one.alerts]
            with self.context.database.reading() as db:
                watched = load_state(db, _WATCHED, {})
                last = single(db, "SELECT max(number) FROM articles") or 0
                unsent = single(db, "SELECT 1 FROM deliveries WHERE state != 'sent' AND alert")
            if asking or unsent:
                from svodka.workspace.publish.delivery import open_channels

                channels = open_channels(self.context, self.report)
                self._channels = [channel for channel in channels if channel.audience.alerts]
            if asking and not self._channels:
                paths = {"objects": folder / OBJECTS, "settings": SETTINGS}
                self.report.warn(Message("alerts.no_recipients", **paths))
                asking = []
            wanted = {}
            for one in asking:
                from svodka.stages.rubrics.rubric import name_key

                name, query = name_key(one.name), short_hash(repr(one.query))
                earlier = watched.get(name, {})
                starts = earlier["starts"] if earlier.get("query") == query else {}
                starts = {kind: starts.get(kind, last) for kind in one.alerts}
                wanted[name] = {"query": query, "starts": starts}
            if wanted != watched:
                with self.context.database.writing() as db:
                    save_state(db, _WATCHED, wanted)
                    if not watched:
                        save_state(db, _CHECKED, [self.context.now(), None, last])
            self._objects = asking

    def check(self) -> int:
        """Queue the alerts that are due, and count them. The caller holds the lock on updates."""
        if not self._objects:
            return 0
        with self._postponing():
            return self._check()
        return 0

    def send(self) -> None:
        """Send the alerts in the queue, those of earlier updates too."""
        if self._channels:
            from svodka.workspace.publish.delivery import SEND, Sender

            with self._postponing(), self.context.database.alone(SEND, self.workers):
                Sender(self.context, self._channels, self.report).send_alerts()

    def _check(self) -> int:
        from svodka.workspace.mentions import settings_of
        from svodka.workspace.publish.alert_check import Check
        from svodka.workspace.publish.delivery import enqueue_alerts

        context, now = self.context, self.context.now()
        with context.database.reading() as db:
            time, seen_changes, seen_article = load_state(db, _CHECKED)
            changes = load_state(db, "changes", 0)
            last = single(db, "SELECT max(number) FROM articles") or 0
            since = min(time, load_state(db, "newest", 0) or now) - _NEWS_SECONDS
            watched, last_surges = load_state(db, _WATCHED), load_state(db, _SURGES, {})
        watchlist = context.completed(Watchlist(tuple(self._objects)))
        settings = settings_of(context, {}, {}, self.report)
        check = Check(
            context, watchlist, settings, self.workers, since, seen_article, watched, last_surges
        )
        alerts = list(check.alerts()) if changes != seen_changes else []
        with context.database.writing() as db:
            enqueue_alerts(db, alerts, self._channels, now)
            db.executemany("INSERT OR IGNORE INTO alerted VALUES (?, ?, ?)", check.marks)
            save_state(db, _SURGES, check.last_surges)
            save_state(db, _CHECKED, [now, changes, last])
        return len(alerts)

    @contextmanager
    def _postponing(self) -> Iterator[None]:
        try:
            yield
        except SvodkaError as error:
            self.report.warn(Message("alerts.postponed", cause=error))
