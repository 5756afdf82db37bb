"""Sorting what the caller passed into paths, addresses, frames and single articles."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from svodka.errors import UsageError
from svodka.model import Article
from svodka.readers.context import BROKEN_ROW, Reading
from svodka.readers.formats import SUFFIXES
from svodka.readers.json_files import rows_in
from svodka.readers.limits import PastLimit
from svodka.readers.records import OWN_COLUMNS, Row, Table
from svodka.readers.values import sound

GIVEN = "input"
_URL = re.compile(r"https?://\S+|t\.me/[\w/]+", re.IGNORECASE)
_PATH_START = re.compile(r"\.{0,2}[/\\]\S|~[/\\]|[A-Za-z]:[/\\]")
_LONGEST_PATH = 1024


def each_input(inputs: Any) -> Iterator[Any]:
    """The inputs one by one, with every string that means a file turned into a `Path`."""
    if isinstance(inputs, str):
        yield _path_or_text(inputs)
    elif isinstance(inputs, os.PathLike):
        yield Path(inputs)
    elif isinstance(inputs, Article | Mapping) or is_frame(inputs):
        yield inputs
    elif isinstance(inputs, Iterable) and not isinstance(inputs, bytes | bytearray):
        for item in inputs:
            yield from (None,) if _is_missing(item) else each_input(item)
    else:
        raise UsageError(
            "an input is a path, a URL, a text, a dict, an Article or a frame, "
            f"not {type(inputs).__name__}"
        )


def is_url(item: Any) -> bool:
    return isinstance(item, str) and bool(_URL.fullmatch(item))


def is_frame(item: Any) -> bool:
    return hasattr(type(item), "columns")


def given_articles(items: Iterable[tuple[int, Any]], reading: Reading) -> Iterator[Article]:
    """Articles from numbered texts, dicts and `Article`s, checked as a file's rows would be."""
    table = Table(GIVEN, reading, "item")

    def rows() -> Iterator[Row]:
        for number, item in items:
            if isinstance(item, Article):
                record = {name: getattr(item, name) for name in OWN_COLUMNS}
                yield table.article_row(number, sound(record), sound(item.extra))
            elif not item or (isinstance(item, str) and item.isspace()):
                reading.reject("no title or text", table.place(number))
            else:
                try:
                    yield from rows_in(sound(item), number, table)
                except PastLimit as error:
                    reading.reject(BROKEN_ROW, table.place(number), str(error))

    return table.articles(rows())


def _is_missing(item: Any) -> bool:
    return not isinstance(item, str | Mapping | list) and sound(item) is None


def _path_or_text(text: str) -> Path | str:
    if text == "-" or len(text) > _LONGEST_PATH or "\n" in text or _URL.fullmatch(text):
        return text
    if text.strip(". /") == "" and text not in (".", "..", "./"):
        return text
    looks_like_path = (
        os.path.splitext(text)[1].lower() in SUFFIXES  # noqa: PTH122 (any text may come here)
        or _PATH_START.match(text)
        or (" " not in text and text.endswith(("/", "\\")))
    )
    if (looks_like_path and "://" not in text) or os.path.exists(text):  # noqa: PTH110
        return Path(os.path.expanduser(text))  # noqa: PTH111
    return text
