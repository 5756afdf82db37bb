"""Writing files so that a reader sees either the old one or the whole new one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from svodka.errors import OutputError, UsageError


def check_writable(path: Path) -> None:
    """Refuse a hopeless output before the work rather than after it."""
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise OutputError(f"cannot write {path}: permission denied")


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that the run reads, by its name or as part of a folder."""
    existing = [output for output in outputs if output.is_file()]
    read = {path.resolve(): path for path in inputs} if existing else {}
    for output in existing:
        target = output.resolve()
        if target in read:
            raise UsageError(f"cannot write {output}: it is also an input; choose another name")
        for folder in read.keys() & target.parents:
            raise UsageError(
                f"cannot write {output}: it would first be read, as part of the input folder"
                f" {read[folder]}; delete it or write elsewhere"
            )


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path beside `path`; the draft takes its place if the block succeeds."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".svodka-{secrets.token_hex(6)}{path.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except PermissionError as error:
        raise OutputError(
            f"cannot write {path}: permission denied; if it is open in Word or Excel, close it"
        ) from error
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
