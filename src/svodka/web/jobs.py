"""Long work in the background, one job at a time."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from svodka.errors import SvodkaError
from svodka.messages import Message
from svodka.workers import Progress

JOBS_KEPT = 100
IDLE_SECONDS = 2.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    """What a finished job has brought in."""

    # How many articles are new.
    articles: int = 0
    failed_sources: tuple[tuple[str, str], ...] = ()
    # Warnings, and what was skipped and why.
    notes: tuple[str, ...] = ()
    # How many examples of rubrics were added.
    examples: int = 0


@dataclass
class Job:
    id: int
    step: str = ""
    done: int = 0
    total: int | None = None
    finished: bool = False
    outcome: Outcome | None = None
    error: str | None = None

    def note_progress(self, step: str, done: int, total: int | None) -> None:
        self.step, self.done, self.total = step, done, total


Work = Callable[[Progress], Outcome]


class Jobs:
    """A queue of jobs. While it is empty, it calls `when_idle` every few seconds."""

    def __init__(self, when_idle: Callable[["Jobs"], None]) -> None:
        self._when_idle = when_idle
        self._jobs: dict[int, Job] = {}
        self._queue: SimpleQueue[tuple[Job, Work] | None] = SimpleQueue()
        self._lock = threading.Condition()
        self._stopped = False

    def start(self) -> None:
        # A daemon, so that Ctrl-C need not wait: a workspace takes an update cut short.
        threading.Thread(target=self._serve, name="jobs", daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._lock.notify_all()
        self._queue.put(None)

    def submit(self, work: Work) -> Job:
        with self._lock:
            self._queue.put((job := self._new_job(), work))
        return job

    @contextmanager
    def beside(self) -> Iterator[Progress]:
        """For a request that only reads, and so waits for no job. Any progress shows as a job's."""
        own: list[Job] = []

        def note_progress(step: str, done: int, total: int | None) -> None:
            with self._lock:
                own[:] = own or [self._new_job()]
            own[0].note_progress(step, done, total)

        try:
            yield note_progress
        finally:
            for job in own:
                job.finished = True

    def wait_for(self, job: Job) -> None:
        with self._lock:
            self._lock.wait_for(lambda: job.finished or self._stopped)

    def get(self, number: int) -> Job | None:
        return self._jobs.get(number)

    @property
    def running(self) -> Job | None:
        with self._lock:
            return next((job for job in self._jobs.values() if not job.finished), None)

    def _new_job(self) -> Job:
        job = Job(max(self._jobs, default=0) + 1)
        self._jobs[job.id] = job
        self._jobs.pop(job.id - JOBS_KEPT, None)
        return job

    def _serve(self) -> None:
        self._look_for_work()
        while True:
            try:
                task = self._queue.get(timeout=IDLE_SECONDS)
            except Empty:
                self._look_for_work()
                continue
            if task is None:
                return
            _run(*task)
            with self._lock:
                self._lock.notify_all()

    def _look_for_work(self) -> None:
        try:
            self._when_idle(self)
        except Exception:
            _log.exception("The schedule failed")


def _run(job: Job, work: Work) -> None:
    try:
        job.outcome = work(job.note_progress)
    except SvodkaError as error:
        job.error = error.args[0]
        _log.warning("Error: %s", error)
    except Exception as error:
        job.error = Message("web.internal_error", cause=repr(error))
        _log.exception("A job failed")
    job.finished = True
