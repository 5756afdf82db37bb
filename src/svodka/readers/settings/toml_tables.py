"""Reading the TOML files that people write by hand."""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from svodka.decoding import decode
from svodka.errors import InputError, UsageError
from svodka.messages import Message
from svodka.readers.context import at

MAX_BYTES = 5 * 2**20


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(at(str(path), error.strerror or str(error))) from error
    if len(data) > MAX_BYTES:
        raise InputError(
            Message("readers.large_settings", file=str(path), limit=MAX_BYTES // 2**20)
        )
    return parse_toml(decode(data), str(path))


def tidied(text: str) -> str:
    """The text without the spaces and line ends of a word processor, which TOML does not allow."""
    return re.sub(r"\r+\n?", "\n", text.replace("\u00a0", " "))


def parse_toml(text: str, place: str) -> dict[str, Any]:
    try:
        return tomllib.loads(tidied(text))
    except ValueError as error:
        raise UsageError(
            Message("readers.bad_toml", place=place, cause=toml_fault(error))
        ) from error
    except RecursionError as error:
        raise UsageError(Message("readers.deep_brackets", place=place)) from error


def toml_fault(error: Exception) -> Message:
    """A parser's complaint. It is in English, so the Russian wording gives only its line."""
    if line := re.search(r"at line (\d+)", str(error)):
        return Message("settings.toml_line", cause=str(error), line=line[1])
    return Message("settings.toml_fault", cause=str(error))


def known_keys(table: Mapping[str, Any], known: Sequence[str], place: str) -> dict[str, Any]:
    """The table with its keys in lower case. A misspelt key would silently change the result."""
    folded: dict[str, Any] = {}
    for written, value in table.items():
        key = str(written).strip().lower()
        if key in folded:
            raise UsageError(Message("readers.key_twice", place=place, key=key))
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            hint = (
                Message("readers.close_key", key=close[0])
                if close
                else Message("readers.known_keys", keys=", ".join(known))
            )
            raise UsageError(Message("readers.unknown_key", place=place, key=written, hint=hint))
        folded[key] = value
    return folded


def is_list_of(items: Any, kind: type) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)


def lowered(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys as `known_keys` reads them, but unchecked."""
    return {key.strip().lower(): value for key, value in table.items()}
