"""Changing the TOML that people wrote, so that no comment is lost and the rest keeps its form."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import Array

from svodka.readers.settings.toml_tables import lowered, tidied

Table = Mapping[str, Any]

# tomlkit gives a comment above a header to the table before it, so tables are cut out as text.
_STRING = r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_COMMENT = re.compile(rf"{_STRING}|(?P<comment>#.*)")
_HEADER = re.compile(rf"{_STRING}|#.*|(?P<header>^[ \t]*\[.*\n)", re.MULTILINE)
_IS_NO_KEY = re.compile(r"\s*(#|$)").match


def set_key(table: Any, key: str, value: Any) -> None:
    """Set a key such as "top" or "mail.host", in whatever case the file has it; None removes it."""
    name, _, inner = key.partition(".")
    name = next((own for own in table if own.strip().lower() == name), name)
    old = table.get(name)
    if inner:
        if old is not None or value is not None:
            set_key(table.setdefault(name, tomlkit.table()), inner, value)
    elif value is None:
        table.pop(name, None)
    elif isinstance(old, Array) and isinstance(value, list):
        _set_items(old, value)
    elif old != value:
        table[name] = value


def with_tables(old: str, key: str, tables: Sequence[Table]) -> str:
    """The `old` text with these `[[key]]` tables, which have their nested ones under `key` too.

    A table that was there keeps its comments, also if it has been moved or renamed.
    """
    head, blocks, tail = _cut(old := tidied(old))
    new = list(_flattened(tables, key, ()))
    written = [_written(*pair, key) for pair in zip(new, _matched(new, blocks), strict=True)]
    settings = _parsed(head)
    set_key(settings, key, None)
    parts = (part.strip("\n") for part in (tomlkit.dumps(settings), *written, tail))
    return with_lost_comments("\n\n".join(filter(None, parts)) + "\n", old)


def with_lost_comments(text: str, old: str) -> str:
    """The text, followed by each line of the `old` one whose comment it lacks, as a comment."""
    kept, lines = Counter(comment for comment, _ in _comments(text)), []
    for comment, line in _comments(old):
        kept[comment] -= 1
        if kept[comment] < 0:
            lines.append(line if line == comment else f"# {line}")
    return "\n".join([text.rstrip(), "", *lines, ""]) if lines else text


@dataclass(frozen=True)
class _Block:
    """A table of the old text. `path` has the names of the tables around it, and its own."""

    path: tuple[str, ...]
    above: str
    header: str
    keys: tomlkit.TOMLDocument


def _cut(text: str) -> tuple[str, list[_Block], str]:
    """What stands before the tables, the tables, and the comments after them."""
    text += "\n"
    headers = [found for found in _HEADER.finditer(text) if found["header"]]
    if not headers:
        return text, [], ""
    ends = [*(header.start() for header in headers[1:]), len(text)]
    head, _, above = text[: headers[0].start()].rpartition("\n\n")
    if not (head and all(map(_IS_NO_KEY, above.split("\n")))):
        # The file's opening lines are about the whole file.
        head, above = text[: headers[0].start()], ""
    blocks: list[_Block] = []
    for header, end in zip(headers, ends, strict=True):
        body, following = _without_next_comments(text[header.end() : end])
        keys, depth = _parsed(body), header[0].partition("#")[0].count(".")
        path = (*(blocks[-1].path[:depth] if blocks else ()), str(lowered(keys).get("name")))
        blocks.append(_Block(path, above, header[0], keys))
        above = following
    return head, blocks, above


def _without_next_comments(body: str) -> tuple[str, str]:
    """A table's lines, and the comments after them that are about the next table."""
    lines = body.split("\n")[:-1]
    comments = {line for comment, line in _comments(body) if line == comment}
    end = len(lines)
    while end and lines[end - 1].strip() in {"", *comments}:
        end -= 1
    # Comments right under the keys are the table's own, if an empty line follows them.
    end = next((at for at in range(end, len(lines)) if not lines[at].strip()), end)
    own, following = ("".join(f"{line}\n" for line in part) for part in (lines[:end], lines[end:]))
    return own, following


def _flattened(
    tables: Sequence[Table], key: str, above: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Table]]:
    for table in tables:
        path = (*above, str(table["name"]))
        yield path, {name: value for name, value in table.items() if name != key}
        yield from _flattened(table.get(key, ()), key, path)


def _matched(
    new: Sequence[tuple[tuple[str, ...], Table]], blocks: Sequence[_Block]
) -> list[_Block | None]:
    """For each new table, the block with the same path, or else name, query or place."""

    def traits(at: int, path: tuple[str, ...], table: Table) -> tuple[object, ...]:
        return path, path[-1], lowered(table).get("query"), at

    wanted = [traits(at, *one) for at, one in enumerate(new)]
    free = {at: traits(at, block.path, block.keys) for at, block in enumerate(blocks)}
    found: list[_Block | None] = [None] * len(new)
    for kind in range(4):
        places = {repr(own[kind]): at for at, own in free.items() if own[kind] is not None}
        for at, own in enumerate(wanted):
            if not found[at] and (place := places.pop(repr(own[kind]), None)) is not None:
                found[at] = blocks[place]
                del free[place]
    return found


def _written(new: tuple[tuple[str, ...], Table], block: _Block | None, key: str) -> str:
    path, table = new
    block = block or _Block(path, "", "\n", tomlkit.document())
    for name in dict.fromkeys([*lowered(block.keys), *table]):
        set_key(block.keys, name, table.get(name))
    comments = "".join(f"  {comment}" for comment, _ in _comments(block.header))
    return f"{block.above}[[{'.'.join([key] * len(path))}]]{comments}\n{tomlkit.dumps(block.keys)}"


def _set_items(array: Array, values: list[Any]) -> None:
    """Change a list item by item, as each may have a comment beside it."""
    for at in reversed(range(len(array))):
        if array[at] not in values:
            del array[at]
    for at, value in enumerate(values):
        if at == len(array) or array[at] != value:
            array.insert(at, value)
    while len(array) > len(values):
        array.pop()


def _parsed(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError:
        # A file with a mistake can still be replaced.
        return tomlkit.document()


def _comments(text: str) -> Iterator[tuple[str, str]]:
    """Each comment, with its whole line."""
    for found in _COMMENT.finditer(text):
        if found["comment"]:
            start = text.rfind("\n", 0, found.start()) + 1
            yield found[0].strip(), text[start : found.end()].strip()
