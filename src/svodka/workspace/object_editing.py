"""Reading and saving a workspace's objects.toml, and trying out an object's query."""

from collections.abc import Mapping, Sequence
from typing import Any

from svodka.messages import Message
from svodka.readers.settings.objects import load_objects, read_object_file
from svodka.readers.settings.toml_tables import lowered, parse_toml
from svodka.workspace.context import Context
from svodka.workspace.corrections import rename_object
from svodka.workspace.errors import Outdated
from svodka.workspace.folder import OBJECTS, read_text, write_text
from svodka.workspace.mention_review import whole_days
from svodka.workspace.search import Search
from svodka.workspace.toml_editing import with_tables
from svodka.workspace.views import SearchPage

_HITS_SHOWN = 10


def read_objects(context: Context) -> tuple[list[dict[str, Any]], str]:
    """The `name`, `query` and `alert` of each object, the user's own first, and the file's text."""
    path = context.folder / OBJECTS
    text = read_text(path)
    objects = read_object_file(path) if text else ()
    tables = lowered(parse_toml(text, OBJECTS)).get("object", [])
    tables = [tables] if isinstance(tables, Mapping) else tables
    return [
        {"name": one.name, "query": lowered(table)["query"], "alert": list(one.alerts)}
        for one, table in zip(objects, tables, strict=False)
    ], text


def save_objects(
    context: Context, tables: Sequence[Mapping[str, Any]], previous: str | None
) -> None:
    """Replace all objects, if the file still reads as `previous`. Its comments stay."""
    names = [one.name for one in load_objects(tables)] if tables else []
    written = [{k: value for k, value in lowered(table).items() if value} for table in tables]
    with context.database.alone("settings"):
        before, old = read_objects(context)
        if previous is not None and previous != old:
            raise Outdated(Message("workspace.file_changed", file=OBJECTS))
        write_text(context.folder / OBJECTS, with_tables(old, "object", written))
        old_names = [one["name"] for one in before]
        for old_name, name in zip(old_names, names, strict=False):
            if old_name not in names and name not in old_names:
                rename_object(context.database, old_name, name)


def preview_object(context: Context, table: Mapping[str, Any], exact: bool) -> SearchPage:
    """What an object's query finds in the period that a report has by default."""
    (one,), period = load_objects([table]), whole_days(context)
    with context.database.reading() as db:
        return Search(db, one.query, context.config.zone, *period).page(_HITS_SHOWN, None, exact)
