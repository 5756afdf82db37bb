"""Reading and saving a workspace's rubrics.toml."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from svodka.api.rubric_sets import load_rubrics
from svodka.api.workspace_base import WorkspaceBase
from svodka.errors import UsageError
from svodka.query import And
from svodka.readers.rubric_file import rubrics_from_table
from svodka.readers.toml_tables import parse_toml
from svodka.report import Report
from svodka.workspace.errors import Outdated
from svodka.workspace.folder import RUBRICS, read_text, write_text
from svodka.workspace.search import Search
from svodka.workspace.views import SearchPage

_BEFORE_TABLE = re.compile(r"(?m)^(?=[ \t]*\[)")
_COMMENT = re.compile(r"(?m)^[ \t]*(#.*)")
_NAME = re.compile(r"""(?im)^[ \t]*name[ \t]*=[ \t]*(["'])(.*?)\1""")


class RubricFile(WorkspaceBase):
    def read_rubrics(self) -> str:
        """The text of rubrics.toml."""
        return read_text(self.folder / RUBRICS)

    def rubrics(self) -> list[dict[str, Any]]:
        """The `[[rubric]]` tables of the file as they are written, with nested ones in `rubric`."""
        table = parse_toml(self.read_rubrics(), RUBRICS)
        rubrics_from_table(table, RUBRICS)
        return _tree(table)

    def set_rubrics(
        self, rubrics: Sequence[Mapping[str, Any]], *, previous: str | None = None
    ) -> None:
        """Like `save_rubrics`, from tables. The file's lines of comment stay."""
        import tomlkit

        rubrics_from_table({"rubric": rubrics}, RUBRICS)
        tables = tomlkit.dumps({"rubric": _tree({"rubric": rubrics})}) if rubrics else ""
        self.save_rubrics(_with_comments(tables, self.read_rubrics()), previous=previous)

    def preview_rubric(
        self, tables: Sequence[Mapping[str, Any]], *, limit: int = 20, exact: bool = False
    ) -> SearchPage:
        """What a rubric matches in the draft. `tables` are its parents' and then its own."""
        entries = [{**table, "name": str(n), "rubric": []} for n, table in enumerate(tables, 1)]
        rubrics = rubrics_from_table({"rubric": entries}, RUBRICS).rubrics
        if not (queries := tuple(rubric.query for rubric in rubrics if rubric.query)):
            raise UsageError("the rubric has no query")
        with self._database.reading() as db:
            return Search(db, And(queries), self.timezone, due=True).page(limit, None, exact)

    def save_rubrics(self, text: str, *, previous: str | None = None) -> None:
        """Replace rubrics.toml, if the text is sound and the file still reads as `previous`."""
        text = text.replace("\r\n", "\n")
        table: Mapping[str, Any] = parse_toml(text, RUBRICS)
        if rubrics_from_table(table, RUBRICS).rubrics and "examples" not in self.config.choices:
            load_rubrics({key.lower(): value for key, value in table.items()}, None, {}, Report())
        with self._database.alone("settings"):
            if previous is not None and previous.replace("\r\n", "\n") != self.read_rubrics():
                raise Outdated(f"{RUBRICS} has changed since it was opened; open it again")
            write_text(self.folder / RUBRICS, text)


def _with_comments(tables: str, old: str) -> str:
    """A comment stays above the rubric that followed it or, if that is gone, goes to the end."""
    head, *blocks = _BEFORE_TABLE.split(old)
    comments: dict[str, list[str]] = defaultdict(list)
    for block, following in pairwise([*blocks, ""]):
        comments[_name_in(following)] += _COMMENT.findall(block)
    parts = [head.strip()]
    for block in _BEFORE_TABLE.split(tables)[1:]:
        parts.append("\n".join([*comments.pop(_name_in(block), []), block.strip()]))
    parts += ["\n".join(lines) for lines in comments.values()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _name_in(block: str) -> str:
    name = _NAME.search(block)
    return name[2] if name else ""


def _tree(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The table's rubrics, with keys in lower case and with no empty list of nested ones."""
    entries: Any = next((value for key, value in table.items() if key.lower() == "rubric"), [])
    return [
        {key.lower(): value for key, value in entry.items() if key.lower() != "rubric"}
        | ({"rubric": nested} if (nested := _tree(entry)) else {})
        for entry in ([entries] if isinstance(entries, Mapping) else entries)
    ]
