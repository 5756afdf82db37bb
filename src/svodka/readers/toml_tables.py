"""Reading the TOML files that people write by hand."""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from svodka.decoding import decode
from svodka.errors import InputError, UsageError

MAX_BYTES = 5 * 2**20

_QUOTING_HINT = (
    'Hint: text goes in straight quotes, as in name = "Газ", and text that has double quotes '
    "or backslashes in single ones, as in query = '\"атомная станция\"'."
)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: the file may have at most {MAX_BYTES // 2**20} MiB")
    return parse_toml(decode(data), str(path))


def parse_toml(text: str, place: str) -> dict[str, Any]:
    # Text pasted from a document has spaces and line ends that TOML does not allow.
    text = re.sub(r"\r+\n?", "\n", text.replace("\u00a0", " "))
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise UsageError(f"{place}: not valid TOML: {error}\n{_QUOTING_HINT}") from error
    except RecursionError as error:
        raise UsageError(f"{place}: brackets are nested too deeply") from error


def known_keys(table: Mapping[str, Any], known: Sequence[str], place: str) -> dict[str, Any]:
    """The table with its keys in lower case. A misspelt key would silently change the result."""
    folded: dict[str, Any] = {}
    for written, value in table.items():
        key = str(written).strip().lower()
        if key in folded:
            raise UsageError(f"{place}: {key} is written in two ways; use lower case throughout")
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            raise UsageError(f"{place}: unknown key {written!r}; {hint}")
        folded[key] = value
    return folded


def is_list_of(items: Any, kind: type) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)
