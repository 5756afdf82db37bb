"""The SQLite file: its format, its transactions, and the locks beside it."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from svodka.codec import to_json
from svodka.errors import InputError, OutputError, SvodkaError
from svodka.messages import Message
from svodka.workers import SERIAL, Workers

Connection = sqlite3.Connection

FILE_NAME = "svodka.db"
# "Svod", in the file's header.
APPLICATION_ID = 0x53766F64
# For a condition with a list, given as `dumps(values)`.
LISTED = "(SELECT value FROM json_each(?))"
# The lock under which articles are stored, grouped, drafted, published or pruned.
UPDATE = "update"
# The state that says which of `draft_rows` are the stored draft.
GENERATION = "draft_generation"

_BUSY_SECONDS = 120
_CACHE_KIBIBYTES = 64 * 1024
_LOCK_POLL_SECONDS = 0.5
# The lock that a short transaction holds while it waits to begin.
_TURN = "turn"
# The pages in the log at which a long job's commit copies them into the file. Other commits wait
# for twice as many, so that an edit is not left to do that job's copying.
_LOG_PAGES = 2_000
# SQLite takes 32,766 values in one statement.
_MOST_VALUES = 30_000


class Database:
    """A workspace's SQLite file. Each transaction has its own connection, in any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        with self.connected(create=True) as db:
            if self._format(db) < len(_migrations()):
                self._migrate(db)

    @contextmanager
    def connected(self, *, create: bool = False) -> Iterator[Connection]:
        try:
            with closing(_connect(self.path, _BUSY_SECONDS, create)) as db:
                db.execute("PRAGMA foreign_keys = ON")
                # A batch that outgrows the default 2 MiB would write its pages again and again.
                db.execute(f"PRAGMA cache_size = -{_CACHE_KIBIBYTES}")
                db.execute(f"PRAGMA wal_autocheckpoint = {2 * _LOG_PAGES}")
                # A statement with many rows keeps a journal of its own.
                db.execute("PRAGMA temp_store = MEMORY")
                yield db
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one state of the file, and neither waits nor holds anyone up."""
        with self.connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that writes. Other writers wait for it, so heavy work belongs outside."""
        with self.connected() as db:
            with self._lock(_TURN, _BUSY_SECONDS):
                db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def for_batches(self) -> Iterator[Connection]:
        """A connection for a long job, which writes in many short transactions: see `batch`.

        The job holds the lock on updates. Until it lets go, a power cut may lose its latest
        transactions, but none in part.
        """
        with self.connected() as db:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
            yield db

    @contextmanager
    def batch(self, db: Connection) -> Iterator[None]:
        """One transaction of a long job. It lets any other that is waiting go first."""
        self.give_way()
        db.execute("BEGIN IMMEDIATE")
        yield
        db.execute("COMMIT")

    def give_way(self) -> None:
        """Wait until any transaction of `writing` that is waiting has begun."""
        # SQLite keeps no queue: one that waits only tries again, and would seldom hit a gap.
        with self._lock(_TURN, _BUSY_SECONDS):
            pass

    @contextmanager
    def alone(self, job: str, workers: Workers = SERIAL, *, wait: bool = True) -> Iterator[bool]:
        """Take the lock named `job`, and yield whether it is held. It ends with its process."""
        with ExitStack() as held:
            while not held.enter_context(self._lock(job, _LOCK_POLL_SECONDS if wait else 0)):
                held.close()
                if not wait:
                    yield False
                    return
                workers.report_progress(Message("workspace.waiting"), 0)
            if job == UPDATE:
                held.enter_context(self._keeping_log())
            yield True

    @contextmanager
    def _keeping_log(self) -> Iterator[None]:
        """Stay connected, as others wait while the last connection to close deletes the log."""
        with self.connected() as db:
            self._format(db)
            yield
            # If the disk is full, all stays in the log.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def _lock(self, name: str, seconds: float) -> Iterator[bool]:
        """Try for so long to lock an empty SQLite file, and yield whether that worked."""
        with ExitStack() as held:
            try:
                path = self.folder / f".{name}.lock"
                lock = held.enter_context(closing(_connect(path, seconds, create=True)))
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    problem = Message("workspace.cannot_lock", folder=self.folder, cause=str(error))
                    raise OutputError(problem) from error
            yield lock.in_transaction

    def _format(self, db: Connection) -> int:
        version, owner, tables = db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise InputError(Message("workspace.foreign_database", path=self.path))
        if version > (latest := len(_migrations())):
            raise InputError(
                Message("workspace.newer_format", path=self.path, version=version, latest=latest)
            )
        return int(version)

    def _migrate(self, db: Connection) -> None:
        with self.alone("migration"):
            # The first two take effect only in a new file. Texts fill small pages badly.
            db.executescript(
                "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL;"
                "PRAGMA journal_mode = WAL"
            )
            done = self._format(db)
            for version, script in enumerate(_migrations()[done:], done + 1):
                db.executescript(
                    f"BEGIN IMMEDIATE; {script.read_text(encoding='utf-8')};"
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version};"
                    "COMMIT"
                )

    def _explained(self, error: sqlite3.DatabaseError) -> SvodkaError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return OutputError(Message("workspace.disk_full", path=self.path, cause=str(error)))
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return InputError(Message("workspace.damaged", path=self.path, cause=str(error)))
        return SvodkaError(Message("common.at", place=self.path, problem=str(error)))


def _connect(path: Path, wait_seconds: float, create: bool) -> Connection:
    address = f"{path.as_uri()}?mode={'rwc' if create else 'rw'}"
    # A file on a network share has a host in its address, which SQLite wants in the path.
    address = address if address.startswith("file:///") else f"file:////{address[7:]}"
    return sqlite3.connect(address, wait_seconds, isolation_level=None, uri=True)


@cache
def _migrations() -> list[Path]:
    return sorted((Path(__file__).parent / "migrations").glob("*.sql"))


def dumps(value: Any) -> str:
    """JSON for a column, or a list for `IN (SELECT value FROM json_each(?))`."""
    return to_json(value).decode()


def column(db: Connection, statement: str, *values: Any) -> list[Any]:
    """The first value of every row."""
    return [row[0] for row in db.execute(statement, values)]


def single(db: Connection, statement: str, *values: Any) -> Any:
    """The first value of the first row; None if there is no row."""
    row = db.execute(statement, values).fetchone()
    return row and row[0]


def lookup(db: Connection, value: str, table: str, numbers: Iterable[int]) -> dict[int, Any]:
    """A value for each row of a table that has one of these numbers. They come as one text."""
    found = single(
        db,
        f"SELECT json_group_array(json_array(number, {value})) FROM {table}"
        f" WHERE number IN {LISTED}",
        dumps(list(numbers)),
    )
    return dict(orjson.loads(found))


def with_rows(db: Connection, statement: str, rows: Sequence[Sequence[Any]]) -> None:
    """Run a statement that has `VALUES {}` with these rows in that place.

    `executemany` takes the interpreter lock again for each row, and so crawls beside a busy thread.
    """
    width = len(rows[0]) if rows else 1
    places, size = f"({','.join('?' * width)})", _MOST_VALUES // width
    for begin in range(0, len(rows), size):
        part = rows[begin : begin + size]
        db.execute(statement.format(",".join([places] * len(part))), [*chain.from_iterable(part)])


def unused_numbers(db: Connection, table: str, count: int) -> range:
    """The numbers that the next rows of a table get."""
    last = single(db, "SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0
    return range(last + 1, last + 1 + count)


def load_state(db: Connection, name: str, default: Any = None) -> Any:
    text = single(db, "SELECT value FROM state WHERE name = ?", name)
    return default if text is None else orjson.loads(text)


def save_state(db: Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO state VALUES (?, ?)", (name, dumps(value)))


def note_change(db: Connection) -> None:
    """Count a change in the articles that are due, which outdates the stored draft."""
    save_state(db, "changes", load_state(db, "changes", 0) + 1)


def discard_draft(db: Connection) -> None:
    """Give up the stored draft, when articles that it holds are no longer due."""
    for name in ("outline", GENERATION, "signatures", "chart_labels", "marked_names"):
        save_state(db, name, None)
    note_change(db)
