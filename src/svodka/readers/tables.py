"""Tables that hold something other than articles, such as labels, read as plain rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, zip_longest
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

from svodka.errors import InputError
from svodka.messages import Message
from svodka.model import column_key
from svodka.readers.columns import Row, find_fields
from svodka.readers.containers import files_in
from svodka.readers.context import ReadContext, at
from svodka.readers.detection import read_file
from svodka.readers.inputs import each_input, given_articles, is_frame, read_frame
from svodka.readers.limits import Unreadable
from svodka.readers.records import Table
from svodka.readers.values import as_text
from svodka.run_report import InputRows, Report


@dataclass(frozen=True, slots=True)
class TableRow:
    """One row of a table: its filled cells under the header's names, and where it stands."""

    cells: dict[str, Any]
    table: Table
    number: int

    @property
    def place(self) -> str:
        """The row's place for messages, such as "pairs.csv, row 7"."""
        return self.table.place(self.number)

    def text(self, column: str) -> str:
        """The text of a cell, or "" if it is empty.

        Case and punctuation in the column's name do not count, and an article's field, such as
        "url", is also found under its usual names, such as «Ссылка».
        """
        names, key = list(self.cells), column_key(column)
        found = [name for name in names if column_key(name) == key]
        found = found or [names[at] for at in find_fields(names, {}).get(column, ())]
        return as_text(self.cells[found[0]]) if found else ""


def read_table(
    table: Any, columns: Sequence[str], report: Report | None = None, name: str = "table"
) -> list[TableRow]:
    """The rows of a table in any format, separator and encoding that articles may come in.

    Args:
        table: a path, a frame, or a list of dicts or paths.
        columns: the columns that the table must have. The header is the row that names them.
        report: gets the paths that were read, so that no output is written over them.
        name: what messages call a table that is not a file.

    Raises:
        InputError: the table is missing or broken, or lacks one of `columns`.
    """
    context = _context_for(columns)
    name = str(table) if isinstance(table, str | PathLike) else name
    if is_frame(table) or (isinstance(table, list) and all(isinstance(r, dict) for r in table)):
        context.report.input_rows = InputRows()
    rows = [
        TableRow(cells, owner, number)
        for owner, (number, header, values) in _rows(table, name, context)
        if (cells := {k: v for k, v in zip(header.names, values, strict=False) if as_text(v)})
    ]
    found = {column_key(column) for row in rows for column in row.cells}
    if not all(column_key(c) in found or any(r.text(c) for r in rows) for c in columns):
        raise InputError(Message("readers.not_a_table", table=name, columns=columns))
    if report is not None:
        report.paths += context.report.paths
        # A table that is read before any article is the run's input.
        if report.ids is None and (given := context.report.input_rows):
            given.kept = [row.number for row in rows]
            report.input_rows = given
    return rows


def read_table_columns(
    table: Any, columns: Sequence[str], report: Report, name: str = "table"
) -> dict[str, list[Any]]:
    """As `read_table`, but the cells of each column, which is quicker for a long table."""
    context = _context_for(columns)
    name = str(table) if isinstance(table, str | PathLike) else name
    found: dict[str, list[Any]] = {}
    size = 0
    rows = (row for _, row in _rows(table, name, context))
    for header, run in groupby(rows, itemgetter(1)):
        records = list(map(itemgetter(2), run))
        for column, cells in zip(header.names, zip_longest(*records), strict=False):
            own = found.setdefault(column, [])
            own += [None] * (size - len(own)) + list(cells)
        size += len(records)
    if not set(map(column_key, columns)) <= set(map(column_key, found)):
        raise InputError(Message("readers.not_a_table", table=name, columns=columns))
    report.paths += context.report.paths
    return {column: cells + [None] * (size - len(cells)) for column, cells in found.items()}


def _context_for(columns: Sequence[str]) -> ReadContext:
    # The readers find a header, a separator and JSON's records by the title and text columns.
    chosen = dict(zip(("title", "text"), columns, strict=False))
    return ReadContext(columns=chosen, strict=True, plain_rows=True)


def _rows(table: Any, name: str, context: ReadContext) -> Iterator[tuple[Table, Row]]:
    for number, item in enumerate(each_input(Path(table) if isinstance(table, str) else table), 1):
        if isinstance(item, Path) or (isinstance(item, str) and item == "-"):
            for file in files_in(item, context):
                yield from _checked(partial(read_file, file, context), file.name)
        elif is_frame(item):
            yield from _checked(partial(read_frame, item, name, context), name)
        else:
            yield from _checked(partial(given_articles, [(number, item)], context, name), name)


def _checked(read: Callable[[], Iterable[Any]], name: str) -> Iterator[tuple[Table, Row]]:
    try:
        # A document or a feed gives articles, which are no rows.
        yield from (row for row in read() if isinstance(row, tuple))
    except Unreadable as error:
        # Without a header there are no rows, and the caller names the columns that it needs.
        if error.args[0].code != "readers.no_header":
            raise InputError(at(name, *error.args)) from error
