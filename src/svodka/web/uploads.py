"""Uploaded files, kept in a temporary folder that no message names."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from fastapi import UploadFile

from svodka.errors import InputError, OutputError, SvodkaError
from svodka.messages import Message
from svodka.web.language import worded

_NOT_IN_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^\.+|[. ]+$')
# At four bytes a character, this fits the 255 bytes that file systems allow.
_LONGEST_NAME = 60


class Uploads:
    """The files are saved at once, as they end with their request, and last until `with` ends."""

    def __init__(self, files: Sequence[UploadFile]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="svodka-")
        self._prefix = re.compile(re.escape(self._folder.name + os.sep) + r"\d+[\\/]")
        self.paths = [_save(one, Path(self._folder.name, str(at))) for at, one in enumerate(files)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._folder.cleanup()
        if isinstance(error, SvodkaError):
            raise InputError(self.without_folder(error)) from error

    def without_folder(self, text: object) -> Message:
        english, russian = (self._prefix.sub("", worded(text, one)) for one in ("en", "ru"))
        return Message("workspace.worded", en=english, ru=russian)


def _save(upload: UploadFile, folder: Path) -> Path:
    """Save an upload under its own name, as far as is safe: that gives its format."""
    path = folder / _NOT_IN_NAME.sub("_", (upload.filename or "upload")[-_LONGEST_NAME:])
    try:
        folder.mkdir()
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
    except OSError as error:
        raise OutputError(
            Message("web.cannot_keep", name=path.name, cause=error.strerror)
        ) from error
    return path
