"""Running shard functions in worker processes or on Dask, and keeping what they return."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import psutil
from scipy.sparse import csr_array

from svodka.arrays import Ints
from svodka.codec import pack, unpack
from svodka.files import atomic
from svodka.messages import Message
from svodka.run_report import Report
from svodka.scale.sizes import WORKER_BYTES
from svodka.workers import Workers

Task = TypeVar("Task")
Arrays = dict[str, Any]

_MATRIX_PARTS = "data", "columns", "starts", "shape"


@dataclass(frozen=True)
class Done:
    """The arrays that a shard function returned; each is read when it is asked for."""

    path: Path

    def __getitem__(self, name: str) -> Any:
        with np.load(self.path, allow_pickle=False) as arrays:
            return arrays[name]

    def notes(self) -> tuple[bytes, Ints]:
        """What `as_notes` was given, as a part for `Records.write`."""
        return self["notes"].tobytes(), self["note_lengths"]

    def value(self, name: str) -> Any:
        """What `as_value` was given."""
        return unpack(self[name].tobytes())

    def matrix(self, name: str) -> csr_array:
        """What `as_matrix` was given."""
        data, columns, starts, shape = (self[f"{name}_{part}"] for part in _MATRIX_PARTS)
        return csr_array((data.astype(np.float32), columns, starts), tuple(shape))


def as_value(name: str, value: Any) -> Arrays:
    """Anything that JSON holds."""
    return {name: np.frombuffer(pack(value), np.uint8)}


def as_matrix(name: str, matrix: csr_array, kind: type = np.float32) -> Arrays:
    """A sparse matrix, with values of the given `kind`."""
    columns, starts = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    parts = matrix.data.astype(kind), columns, starts, matrix.shape
    return {f"{name}_{part}": values for part, values in zip(_MATRIX_PARTS, parts, strict=True)}


def as_notes(notes: list[bytes]) -> Arrays:
    """A byte string for each item of a shard."""
    lengths = np.array(list(map(len, notes)), np.int64)
    return {"notes": np.frombuffer(b"".join(notes), np.uint8), "note_lengths": lengths}


@dataclass
class Runner:
    """Runs tasks a few ahead of the caller, and keeps each result as a file in `results`."""

    results: Path
    workers: Workers
    # Starts a call, and gives the function that waits for its end.
    start: Callable[[Callable[[], None]], Callable[[], None]]
    # So many tasks are under way at a time.
    ahead: int
    # Lets idle workers of our own go, for their memory. The next task starts new ones.
    rest: Callable[[], None] = lambda: None
    resumed: int = 0

    def run(
        self,
        function: Callable[[Task], Arrays],
        tasks: Iterable[tuple[str, Task]],
        label: str,
        total: int | None = None,
    ) -> Iterator[Done]:
        """Results in the order of the tasks. A task whose name has a result is not run again."""
        self.workers.report_progress(label, 0, total)
        count = 0
        for count, (path, wait) in enumerate(self._started(function, tasks), 1):
            if wait:
                wait()
            else:
                self.resumed += 1
            self.workers.report_progress(label, count, total)
            yield Done(path)
        self.workers.report_progress(label, count, count)

    def _started(
        self, function: Callable[[Task], Arrays], tasks: Iterable[tuple[str, Task]]
    ) -> Iterator[tuple[Path, Callable[[], None] | None]]:
        under_way: deque[tuple[Path, Callable[[], None] | None]] = deque()
        for name, task in tasks:
            path = self.results / f"{name}.npz"
            call = partial(_perform, function, task, path)
            under_way.append((path, None if path.exists() else self.start(call)))
            if len(under_way) >= self.ahead:
                yield under_way.popleft()
        yield from under_way


class _Pool(ExitStack):
    """Worker processes that start with the first task, and again after each `close`."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers = workers
        self._processes: Executor | None = None

    def start(self, call: Callable[[], None]) -> Callable[[], None]:
        if self._processes is None:
            self._processes = self.enter_context(self._workers.process_pool())
            self.callback(setattr, self, "_processes", None)
        return self._processes.submit(call).result


@contextmanager
def running(
    results: Path, workers: Workers, cluster: str | None, report: Report
) -> Iterator[Runner]:
    count = workers.jobs or min(workers.count, psutil.virtual_memory().available // WORKER_BYTES)
    with ExitStack() as stack:
        if cluster:
            from svodka.scale.cluster import connected

            dask = stack.enter_context(connected(cluster, max(count, 1), results))
            runner = Runner(results, workers, dask.start, 3 * dask.threads)
        elif count > 1:
            pool = stack.enter_context(_Pool(replace(workers, jobs=count)))
            runner = Runner(results, workers, pool.start, 3 * count, pool.close)
        else:
            runner = Runner(results, workers, lambda call: call, 1)
        yield runner
    if runner.resumed:
        report.warn(Message("scale.resumed", count=runner.resumed))


def _perform(function: Callable[[Task], Arrays], task: Task, path: Path) -> None:
    arrays = function(task)
    with atomic(path) as draft:
        np.savez(draft, **arrays)
