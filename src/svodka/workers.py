"""Spreading work over cores, and reporting its progress."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from svodka.errors import SvodkaError, UsageError
from svodka.messages import Message
from svodka.startup import tune_process

Task = TypeVar("Task")
Result = TypeVar("Result")

# Called with what is being done, the steps finished, and the steps in all (None if unknown).
Progress = Callable[[str, int, int | None], None]

# Svodka's own workers fill the cores; BLAS threads would only compete with them.
ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Workers:
    """Runs tasks on several cores. Results keep the tasks' order, whatever `jobs` is."""

    jobs: int | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(Message("common.bad_jobs", jobs=self.jobs))

    @property
    def count(self) -> int:
        if self.jobs is not None:
            return self.jobs
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def report_progress(self, label: str, done: int, total: int | None = None) -> None:
        if self.progress and label:
            self.progress(label, done, total)

    def threads(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], label: str = ""
    ) -> list[Result]:
        """Run numpy and SciPy work in threads, as it releases the interpreter lock."""
        if min(self.count, len(tasks)) <= 1:
            return self._gather(map(function, tasks), label, len(tasks))
        pool = ThreadPoolExecutor(self.count)
        try:
            return self._gather(pool.map(function, tasks), label, len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def beside(self, job: Callable[[], Result]) -> Iterator[Future[Result]]:
        """Do a job that mostly releases the interpreter lock while the block runs."""
        if self.count == 1:
            done: Future[Result] = Future()
            done.set_result(job())
            yield done
            return
        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(job)
            yield done
            done.result()

    def processes(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], label: str = ""
    ) -> list[Result]:
        """Run Python-heavy work in processes, if it is long enough to repay their start."""
        count = min(self.count, len(tasks))
        if count <= 1:
            return self._gather(map(function, tasks), label, len(tasks))
        with replace(self, jobs=count).process_pool() as pool:
            return self._gather(pool.map(function, tasks), label, len(tasks))

    @contextmanager
    def process_pool(self) -> Iterator[Executor]:
        """Processes for tasks that arrive one by one. None outlives the block."""
        # Unlike multiprocessing, loky does not run the caller's script again in each worker.
        from loky import ProcessPoolExecutor

        # loky replaces a worker whose memory has grown, which after a large shard is no leak.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
        pool = ProcessPoolExecutor(
            self.count, initializer=_start_worker, initargs=(os.getpid(),), env=ONE_BLAS_THREAD
        )
        try:
            yield pool
        except BrokenExecutor as error:
            raise SvodkaError(Message("common.worker_killed")) from error
        finally:
            pool.shutdown(kill_workers=True)

    def _gather(self, results: Iterator[Result], label: str, total: int) -> list[Result]:
        gathered = []
        for result in results:
            gathered.append(result)
            self.report_progress(label, len(gathered), total)
        return gathered


SERIAL = Workers(jobs=1)


def _start_worker(parent: int) -> None:
    tune_process()
    # Ctrl-C reaches the whole process group, and it is the parent that answers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """End this worker when its parent ends, since one that is killed cannot stop its workers."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)
