"""Reading the user's list of outlets: `[[outlet]]` tables in TOML, or the same in Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from svodka.compose import Outlet
from svodka.errors import UsageError
from svodka.readers.toml_tables import is_list_of, known_keys, read_toml

_KEYS = ("name", "aliases", "weight", "blocked")
_MOST_WEIGHT = 1000


def read_outlet_file(path: Path) -> tuple[Outlet, ...]:
    table = known_keys(read_toml(path), ("outlet",), str(path))
    return outlets_from_tables(table.get("outlet", []), str(path))


def outlets_from_tables(tables: Any, place: str) -> tuple[Outlet, ...]:
    if not is_list_of(tables, Mapping):
        raise UsageError(f'{place}: each outlet is a table; write\n  [[outlet]]\n  name = "ТАСС"')
    return tuple(_outlet(table, f"{place}, outlet {n}") for n, table in enumerate(tables, 1))


def _outlet(table: Mapping[str, Any], place: str) -> Outlet:
    table = known_keys(table, _KEYS, place)
    name, aliases = table.get("name"), table.get("aliases", [])
    weight, blocked = table.get("weight", 1), table.get("blocked", False)
    aliases = [aliases] if isinstance(aliases, str) else aliases
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f"{place}: it has no name")
    if not is_list_of(aliases, str):
        raise UsageError(f'{place}: aliases is a list, as in ["tass.ru", "@tass_agency"]')
    if not isinstance(weight, int | float) or not 0 <= weight <= _MOST_WEIGHT:
        raise UsageError(f"{place}: weight is a number from 0 to {_MOST_WEIGHT}, not {weight!r}")
    if not isinstance(blocked, bool):
        raise UsageError(f"{place}: blocked is true or false, without quotes")
    return Outlet(name.strip(), tuple(filter(str.strip, aliases)), float(weight), blocked)
