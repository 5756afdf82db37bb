"""Reading svodka.toml, and changing its list of sources."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import tzinfo
from pathlib import Path
from typing import Any

from svodka.collect import Limits, Source
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.readers.toml_tables import is_list_of, known_keys, read_toml
from svodka.workspace.folder import SETTINGS, editing

_TEXT: tuple[tuple[type, ...], str] = (str,), "a text in quotes"
_NUMBER: tuple[tuple[type, ...], str] = (int, float), "a number"
_DIGEST_KEYS = {
    **dict.fromkeys(("title", "language", "order", "detail", "query", "rubrics"), _TEXT),
    "examples": _TEXT,
    "top": ((int, str), 'a number or "all"'),
    "block": ((list, str), "a list of sources"),
}
_OTHER_KEYS = {
    **dict.fromkeys(("timezone", "template", "model"), _TEXT),
    **dict.fromkeys(("granularity", "late_days"), _NUMBER),
    **dict.fromkeys(("collection", "mail"), ((dict,), "a [table]")),
    **dict.fromkeys(("source", "outlet"), ((list,), "a [[table]], in double brackets")),
}
_LATE_DAYS = 14


@dataclass(frozen=True)
class Config:
    zone: tzinfo
    sources: tuple[Source, ...]
    limits: Limits
    # Arguments of `svodka.digest`.
    choices: Mapping[str, Any]
    template: Path | None
    granularity: float | None
    model: Path | None
    # A collected article that is this much older than the news of its day is not drafted.
    late_days: float
    mail: Mapping[str, Any]


def read_config(folder: Path) -> Config:
    path = folder / SETTINGS
    kinds = _DIGEST_KEYS | _OTHER_KEYS
    table = known_keys(read_toml(path), list(kinds), str(path))
    for key, value in table.items():
        if type(value) not in kinds[key][0]:
            raise UsageError(f"{path}: {key} is {kinds[key][1]}, not {value!r}")
    for key in table.keys() & {"template", "model", "examples", "rubrics"}:
        table[key] = "auto" if table[key] == "auto" else folder / table[key]
    if not is_list_of(table.get("block", []), str) and not isinstance(table["block"], str):
        raise UsageError(f"{path}: block is a list of sources, each in quotes")
    if not 0 <= table.get("granularity", 0) <= 1:
        raise UsageError(f"{path}: granularity is a number from 0 to 1")
    if not table.get("late_days", _LATE_DAYS) > 0:
        raise UsageError(f"{path}: late_days is a number above 0")
    choices = {key: table[key] for key in _DIGEST_KEYS if key in table}
    limits = known_keys(
        table.get("collection", {}), [f.name for f in fields(Limits)], f"{path}, [collection]"
    )
    sources = _sources(table.get("source", []), path)
    try:
        return Config(
            resolve_zone(table.get("timezone")),
            sources,
            Limits(**limits),
            choices | {"outlets": table.get("outlet", [])},
            table.get("template"),
            table.get("granularity"),
            table.get("model"),
            table.get("late_days", _LATE_DAYS),
            table.get("mail", {}),
        )
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def change_sources(folder: Path, add: Iterable[Source] = (), remove: Collection[str] = ()) -> None:
    """The caller keeps other writers out."""
    import tomlkit

    with editing(folder / SETTINGS) as document:
        name = next((key for key in document if key.lower() == "source"), "source")
        tables: Any = document.get(name) or tomlkit.aot()
        for position, source in reversed(list(enumerate(_sources(tables.unwrap(), folder, False)))):
            if source.url in remove:
                del tables[position]
        for source in add:
            given = {"url": source.url, "title": source.title, "via": source.via}
            tables.append({key: value for key, value in given.items() if value})
        if not tables:
            document.pop(name, None)
        elif document.get(name) is not tables:
            document[name] = tables


def _sources(tables: Any, path: Path, distinct: bool = True) -> tuple[Source, ...]:
    sources = []
    for number, table in enumerate(tables, 1):
        place = f"{path}, source {number}"
        table = table if isinstance(table, Mapping) else {"url": table}
        table = known_keys(table, ("url", "title", "via"), place)
        if not is_list_of([table.get("url"), *table.values()], str):
            raise UsageError(f'{place}: write\n  [[source]]\n  url = "https://outlet.example/rss"')
        sources.append(Source(table["url"].strip(), table.get("title", ""), table.get("via")))
    return tuple({source.url: source for source in sources}.values() if distinct else sources)
