"""The work folder of one run. Finished shards outlive a run that fails, for the next to take over.

Each run holds the lock of a folder of its own, so a folder whose lock is free has been abandoned.
"""

import hashlib
import pickle
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from svodka.errors import OutputError
from svodka.messages import Message

_PREFIX = "svodka-run-"
_KEPT_SECONDS = 7 * 86_400


class WorkFolder:
    """A temporary folder, removed by `leave()`, once nothing refers to it, or at exit."""

    def __init__(self, parent: Path | None) -> None:
        self._parent = (parent or user_cache_path("svodka")).resolve()
        with self.guarding():
            self._parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # mkdtemp lets nobody else in.
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._parent))
            self._lock = _FolderLock(self.path)
            self.leave = weakref.finalize(self, self._lock.release)
            self.scratch = self.path / "scratch"
            self.scratch.mkdir()
            for folder in self._abandoned():
                is_old = time.time() - folder.stat().st_mtime > _KEPT_SECONDS
                _clear(folder, whole=is_old)

    def results_for(self, *job: object) -> Path:
        """The folder for finished shards, with those that the very same job has left behind."""
        # The pickle is only hashed, never stored.
        key = hashlib.sha256(pickle.dumps((_program(), job))).hexdigest()[:32]
        results = self.path / f"done-{key}"
        with self.guarding():
            results.mkdir(exist_ok=True)
            for folder in self._abandoned():
                for result in (folder / results.name).glob("[!.]*.npz"):
                    result.replace(results / result.name)
                if (folder / results.name).exists():
                    _clear(folder, whole=True)
        return results

    @contextmanager
    def unfinished(self) -> Iterator[None]:
        """Keep the finished shards if the block does not come to its end."""
        self._lock.keeps_results = True
        with self.guarding():
            yield
        self._lock.keeps_results = False

    @contextmanager
    def guarding(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(
                Message(
                    "scale.cannot_work", folder=self._parent, cause=error.strerror or str(error)
                )
            ) from error

    def _abandoned(self) -> Iterator[Path]:
        """This user's folders that no run holds; each is locked while the caller has it."""
        for folder in self._parent.glob(f"{_PREFIX}*"):
            # The lock of a folder in use times out. An empty one may be just starting.
            with suppress(OSError):
                is_ours = folder.lstat().st_uid == self.path.stat().st_uid
                if is_ours and any(folder.glob("*/*")):
                    with FileLock(folder / "lock", timeout=0):
                        yield folder
                    # Windows keeps a held lock's file, and so its folder.
                    if not any(folder.glob("*/*")):
                        shutil.rmtree(folder)


class _FolderLock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = FileLock(path / "lock", thread_local=False)
        self._lock.acquire()
        self.keeps_results = False

    def release(self) -> None:
        self._lock.release()
        _clear(self._path, whole=not self.keeps_results)


def _clear(folder: Path, *, whole: bool) -> None:
    whole = whole or not any(folder.glob("done-*/[!.]*.npz"))
    shutil.rmtree(folder if whole else folder / "scratch", ignore_errors=True)


def _program() -> list[tuple[str, int, int]]:
    """A fingerprint that changes with any of Svodka's code, word lists and models."""
    home = Path(__file__).parent.parent
    files = (file for file in sorted(home.rglob("*.*")) if file.suffix != ".pyc")
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
