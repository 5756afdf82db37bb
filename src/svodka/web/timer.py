"""The jobs that the editor starts by itself: updates at an interval, and the morning edition."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from svodka.errors import SvodkaError
from svodka.web.jobs import Job, Jobs
from svodka.web.work import publishing_on_time, updating
from svodka.workspace.morning import is_due
from svodka.workspace.workspace import Workspace


class Timer:
    """It goes by the wall clock, as a laptop's timers stop while it sleeps."""

    def __init__(self, workspace: Workspace, every: timedelta | None) -> None:
        """`every` takes the place of the interval in the settings."""
        self._workspace, self.fixed_interval = workspace, every
        self._updated: datetime | None = None
        self.last_update: Job | None = None

    @property
    def next_update(self) -> datetime | None:
        every = self.fixed_interval or timedelta(minutes=self._workspace.config.schedule.every)
        if not every:
            return None
        now = self._now()
        # The last update lies ahead if the clock has been set back.
        return self._updated + every if self._updated and self._updated <= now else now

    def start_due(self, jobs: Jobs) -> None:
        # Settings with a mistake start nothing. Every open page shows the mistake.
        with suppress(SvodkaError):
            if is_due(self._workspace.context):
                jobs.submit(publishing_on_time(self._workspace))
            elif (planned := self.next_update) and planned <= self._now():
                self._updated = self._now()
                self.last_update = jobs.submit(updating(self._workspace))

    def _now(self) -> datetime:
        return datetime.fromtimestamp(self._workspace.context.now(), UTC)
