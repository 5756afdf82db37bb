"""Reading an input into memory, or onto disk if it proves too large."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from svodka.arrays import Ints
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options
from svodka.pipeline.reading import held, reading_for, stream_articles
from svodka.readers.stream import Found
from svodka.results import Rows, StoredRows, as_rows
from svodka.results.frames import LazyColumns
from svodka.scale.sizes import is_large, weight_of
from svodka.startup import collector_slowed

if TYPE_CHECKING:
    from svodka.scale.folder import WorkFolder
    from svodka.scale.runner import Runner
    from svodka.scale.shards import ShardedRun
    from svodka.scale.spool import Spool

Item = TypeVar("Item")
Row = TypeVar("Row")
Folder = str | PathLike[str] | None


class LargeRun:
    """The options with which a verb works if its input is large: its folder and its cluster."""

    def __init__(self, options: Options, cluster: str | None, work_dir: Folder) -> None:
        self.reading = reading_for(options)
        self._cluster, self._work_dir = cluster, work_dir
        if cluster:
            from svodka.scale.cluster import import_dask

            import_dask()

    def size_up(
        self, items: Iterable[Item], weight: Callable[[Item], int]
    ) -> tuple[Iterator[Item], bool]:
        """The same items, and whether they are too many. Only enough of them are read to know."""
        items, head, total = iter(items), [], 0
        with collector_slowed():
            for item in items:
                head.append(item)
                total += weight(item)
                if is_large(total):
                    return chain(_released(head), items), True
        if self._cluster:
            self.reading.report.warn(Message("scale.cluster_not_needed"))
        return iter(head), False

    def folder(self) -> "WorkFolder":
        from svodka.scale.folder import WorkFolder

        return WorkFolder(None if self._work_dir is None else Path(self._work_dir))

    @contextmanager
    def runner(
        self, folder: "WorkFolder", *job: object, in_use: bool = False
    ) -> Iterator["Runner"]:
        """A runner of shards. The results depend only on `job` and the names of the tasks.

        A run that fails leaves its folder, unless that is `in_use` by a result already returned.
        """
        from svodka.scale.runner import running

        workers, report = self.reading.workers, self.reading.report
        try:
            with (
                folder.unfinished(),
                running(folder.results_for(*job), workers, self._cluster, report) as runner,
            ):
                yield runner
        except BaseException:
            # A notebook keeps the traceback, and with it the folder that the next try must take.
            if not in_use:
                folder.leave()
            raise


@dataclass(frozen=True)
class Spooled:
    """An input that has been written to disk."""

    large_run: LargeRun
    folder: "WorkFolder"
    spool: "Spool"

    @contextmanager
    def run(self, *settings: object, in_use: bool = False) -> Iterator["ShardedRun"]:
        """A run over the spool, which resumes an interrupted one with equal `settings`."""
        from svodka.scale.shards import ShardedRun

        job = self.spool.digest, self.spool.records.begins, settings
        with self.large_run.runner(self.folder, *job, in_use=in_use) as runner:
            yield ShardedRun(self.spool, runner, self.folder.scratch)

    def rows(
        self, row_type: Callable[..., Row], columns: Callable[[Ints], LazyColumns]
    ) -> Rows[Row]:
        """Rows in the input's order. `columns` gives the fields for some articles' numbers."""
        order, reading = self.spool.input_order, self.large_run.reading

        def fetch(positions: Sequence[int]) -> Iterable[Row]:
            numbers = order[positions]
            return as_rows(row_type, columns(numbers), self.spool.articles(numbers))

        stored = StoredRows(
            len(order),
            fetch,
            self.folder.unfinished,
            reading.workers,
            lambda at: columns(order[at]),
        )
        return Rows(stored, reading.report)


def read_or_spool(inputs: Inputs, large_run: LargeRun) -> Rows[Article] | Spooled:
    reading = large_run.reading
    found, is_too_large = large_run.size_up(stream_articles(inputs, reading), _weight)
    if not is_too_large:
        return held(found, reading)
    from svodka.scale.spool import spool_articles

    folder = large_run.folder()
    with folder.guarding():
        spool = spool_articles(found, folder.scratch / "articles", reading)
    reading.report.read = len(spool)
    reading.close()
    return Spooled(large_run, folder, spool)


def check_no_cluster(cluster: str | None) -> None:
    """Refuse a cluster for the work of a workspace, which never leaves the machine."""
    if cluster:
        raise UsageError(Message("scale.workspace_on_cluster"))


def _weight(found: Found) -> int:
    return weight_of(found[1])


def _released(items: list[Item]) -> Iterator[Item]:
    items.reverse()
    while items:
        yield items.pop()
