"""Reading and saving a workspace's rubrics.toml."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from svodka.errors import SvodkaError, UsageError
from svodka.messages import Message
from svodka.query import And
from svodka.readers.settings.rubrics import rubrics_from_table
from svodka.readers.settings.toml_tables import lowered, parse_toml
from svodka.stages.rubrics.rubric import Rubric, name_key
from svodka.workspace.context import Context
from svodka.workspace.errors import Outdated
from svodka.workspace.examples import Example, add_examples, is_other, rename_rubrics
from svodka.workspace.folder import RUBRICS, read_text, write_text
from svodka.workspace.store.edits import rename_sections
from svodka.workspace.toml_editing import with_tables


def tables_of(text: str) -> list[dict[str, Any]]:
    """The `[[rubric]]` tables of a file's text, once they have been checked."""
    table = parse_toml(text, RUBRICS)
    rubrics_from_table(table, RUBRICS)
    return _tree(table)


def text_of(rubrics: Sequence[Mapping[str, Any]], old: str) -> str:
    """The text of a file with these tables, and with the comments of the `old` text."""
    rubrics_from_table({"rubric": rubrics}, RUBRICS)
    return with_tables(old, "rubric", _tree({"rubric": rubrics}))


def query_of(tables: Sequence[Mapping[str, Any]]) -> And:
    """The query of a rubric, given its parents' tables and then its own."""
    entries = [{**table, "name": str(n), "rubric": []} for n, table in enumerate(tables, 1)]
    rubrics = rubrics_from_table({"rubric": entries}, RUBRICS).rubrics
    if not (queries := tuple(rubric.query for rubric in rubrics if rubric.query)):
        raise UsageError(Message("workspace.rubric_without_query"))
    return And(queries)


def save(context: Context, text: str, previous: str | None) -> None:
    """Replace rubrics.toml, if the text is valid and the file still reads as `previous`."""
    text, path = text.replace("\r\n", "\n"), context.folder / RUBRICS
    table: Mapping[str, Any] = parse_toml(text, RUBRICS)
    new = rubrics_from_table(table, RUBRICS)
    with context.database.alone("settings"):
        if previous is not None and previous.replace("\r\n", "\n") != read_text(path):
            raise Outdated(Message("workspace.file_changed", file=RUBRICS))
        before = _saved_rubrics(read_text(path))
        if new.keep_unmatched and (name := _other_among(new.rubrics)) and not _other_among(before):
            raise UsageError(Message("workspace.second_other", name=name))
        renamed = _renamed(before, new.rubrics)
        write_text(path, text)
        if renamed:
            with context.database.writing() as db:
                rename_sections(db, renamed)
            rename_rubrics(context, renamed)


def learn_from(context: Context, examples: Sequence[Example]) -> None:
    """Store examples. Their new rubrics go into rubrics.toml, to be ordered and renamed there."""
    path = context.folder / RUBRICS
    with context.database.alone("settings"):
        tables = tables_of(old := read_text(path))
        listed = {name_key(str(table["name"])) for table in tables}
        names = [name for name in add_examples(context, examples) if name_key(name) not in listed]
        if names:
            write_text(path, text_of([*tables, *({"name": name} for name in names)], old))


def _saved_rubrics(text: str) -> Sequence[Rubric]:
    try:
        return rubrics_from_table(parse_toml(text, RUBRICS), RUBRICS).rubrics
    except SvodkaError:
        # A file with a mistake can still be replaced.
        return ()


def _other_among(rubrics: Sequence[Rubric]) -> str | None:
    """The name of a rubric that is called like the section for what matches no rubric."""
    return next((r.name for r in rubrics if r.level == 1 and is_other(r.name)), None)


def _renamed(before: Sequence[Rubric], after: Sequence[Rubric]) -> dict[str, str]:
    """The new full name for each old one: of a rubric with the same query, title or place."""
    old, new = _by_full_name(before), _by_full_name(after)
    gone, added = [name for name in old if name not in new], [n for n in new if n not in old]
    renamed: dict[str, str] = {}
    for part in (attrgetter("name", "query"), attrgetter("query"), attrgetter("name")):
        for name in list(gone):
            same = (other for other in added if part(new[other]) == part(old[name]))
            if part(old[name]) is not None and (match := next(same, None)):
                renamed[name] = match
                gone.remove(name)
                added.remove(match)
    if len(gone) == len(added) == 1 and old[gone[0]].query is new[added[0]].query is None:
        renamed[gone[0]] = added[0]
    elif len(old) == len(new):
        renamed |= {a: b for a, b in zip(old, new, strict=True) if a in gone and b in added}
    return renamed


def _by_full_name(rubrics: Sequence[Rubric]) -> dict[str, Rubric]:
    names: list[str] = []
    for rubric in rubrics:
        names.append(f"{names[rubric.parent]} / {rubric.name}" if rubric.level > 1 else rubric.name)
    return dict(zip(names, rubrics, strict=True))


def _tree(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The table's rubrics, with keys in lower case and with no empty list of nested ones."""
    entries: Any = lowered(table).get("rubric", [])
    return [
        {key: value for key, value in lowered(entry).items() if key != "rubric"}
        | ({"rubric": nested} if (nested := _tree(entry)) else {})
        for entry in ([entries] if isinstance(entries, Mapping) else entries)
    ]
