"""Reading svodka.toml, and changing its list of sources."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import tzinfo
from pathlib import Path
from typing import Any

from svodka.collect import Limits, Source
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.readers.settings.toml_tables import is_list_of, known_keys, lowered, read_toml
from svodka.workspace.folder import RUBRICS, SETTINGS, editing
from svodka.workspace.schedule import Schedule, read_schedule

# The types that each key's value may have.
_DIGEST_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("title", "language", "order", "detail", "query", "rubrics"), (str,)),
    "examples": (str,),
    "top": (int, str),
    "junk": (bool,),
    "block": (list, str),
}
_OTHER_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("timezone", "template", "method", "model", "storyline_model"), (str,)),
    **dict.fromkeys(("granularity", "late_days"), (int, float)),
    **dict.fromkeys(("collection", "mail", "telegram", "schedule"), (dict,)),
    **dict.fromkeys(("source", "outlet"), (list,)),
}
_LATE_DAYS = 14


@dataclass(frozen=True)
class Config:
    """The settings of svodka.toml."""

    zone: tzinfo
    sources: tuple[Source, ...]
    limits: Limits
    # Arguments of `svodka.digest`.
    choices: Mapping[str, Any]
    template: Path | None
    method: str | None
    granularity: float | None
    model: Path | None
    storyline_model: Path | None
    # A collected article that is this much older than the news of its day is not drafted.
    late_days: float
    mail: Mapping[str, Any]
    telegram: Mapping[str, Any]
    schedule: Schedule

    @property
    def takes_examples(self) -> bool:
        """False if the rubrics are "auto", or a model that has its own examples."""
        return Path(self.choices.get("rubrics", RUBRICS)).suffix.lower() == ".toml"

    @property
    def has_readers(self) -> bool:
        """Whether editions are sent to anyone."""
        return any(lowered(table).get("to") for table in (self.mail, self.telegram))


def read_config(folder: Path) -> Config:
    path = folder / SETTINGS
    return config_of(read_toml(path), folder, str(path))


def config_of(written: Mapping[str, Any], folder: Path, path: str) -> Config:
    """The settings in the table of a folder's file. Messages call that file `path`."""
    kinds = _DIGEST_KEYS | _OTHER_KEYS
    table = known_keys(written, list(kinds), path)
    for key, value in table.items():
        if type(value) not in kinds[key]:
            expected = _name_of(kinds[key])
            raise UsageError(
                Message("workspace.wrong_type", path=path, key=key, expected=expected, value=value)
            )
    for key in table.keys() & {"template", "model", "storyline_model", "examples", "rubrics"}:
        table[key] = "auto" if table[key] == "auto" else folder / table[key]
    if not is_list_of(table.get("block", []), str) and not isinstance(table["block"], str):
        raise UsageError(Message("workspace.wrong_block", path=path))
    if not 0 <= table.get("granularity", 0) <= 1:
        raise UsageError(Message("workspace.wrong_granularity", path=path))
    if not table.get("late_days", _LATE_DAYS) > 0:
        raise UsageError(Message("workspace.wrong_late_days", path=path))
    choices = {key: table[key] for key in _DIGEST_KEYS if key in table}
    limits = known_keys(
        table.get("collection", {}), [f.name for f in fields(Limits)], f"{path}, [collection]"
    )
    sources = _sources(table.get("source", []), path)
    schedule = read_schedule(table.get("schedule", {}), path)
    try:
        return Config(
            resolve_zone(table.get("timezone")),
            sources,
            Limits(**limits),
            choices | {"outlets": table.get("outlet", [])},
            table.get("template"),
            table.get("method"),
            table.get("granularity"),
            table.get("model"),
            table.get("storyline_model"),
            table.get("late_days", _LATE_DAYS),
            table.get("mail", {}),
            table.get("telegram", {}),
            schedule,
        )
    except UsageError as error:
        raise UsageError(Message("common.at", place=path, problem=error)) from error


def change_sources(folder: Path, add: Iterable[Source] = (), remove: Collection[str] = ()) -> None:
    """Add and remove `[[source]]` tables. The caller holds the lock on the settings."""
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


def _sources(tables: Any, path: Path | str, distinct: bool = True) -> tuple[Source, ...]:
    sources = []
    for number, table in enumerate(tables, 1):
        place = Message("workspace.source_place", path=path, number=number)
        table = table if isinstance(table, Mapping) else {"url": table}
        table = known_keys(table, ("url", "title", "via"), place)
        if not is_list_of([table.get("url"), *table.values()], str):
            raise UsageError(Message("workspace.wrong_source", place=place))
        sources.append(Source(table["url"].strip(), table.get("title", ""), table.get("via")))
    return tuple({source.url: source for source in sources}.values() if distinct else sources)


def _name_of(types: tuple[type, ...]) -> Message:
    names: dict[tuple[type, ...], Message] = {
        (str,): Message("workspace.type_text"),
        (bool,): Message("workspace.type_boolean"),
        (int, float): Message("workspace.type_number"),
        (int, str): Message("workspace.type_number_or_all"),
        (list, str): Message("workspace.type_sources"),
        (dict,): Message("workspace.type_table"),
        (list,): Message("workspace.type_tables"),
    }
    return names[types]
