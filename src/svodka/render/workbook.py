"""Tables as an Excel workbook, within Excel's limits."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from math import isfinite
from typing import Any, NamedTuple

from svodka.codec import plain, well_formed
from svodka.errors import OutputError
from svodka.messages import Message
from svodka.render.records import Records, limit_empty_cells, to_text
from svodka.render.sanitise import web_link
from svodka.render.workbook_parts import (
    DATE,
    HEADER,
    LINK,
    TIME,
    Worksheet,
    column_letters,
    pack_workbook,
)
from svodka.run_report import Report

# "Excel specifications and limits". A cell's length is counted in UTF-16 units.
LONGEST_CELL = 32_767
MOST_LINKS = 65_530
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LARGEST_EXACT_NUMBER = 10**15
FIRST_YEAR = 1901
# A date is a number of days from this one.
_EPOCH = datetime.combine(date(1899, 12, 30), time())

# No empty cell is stored, but a reader may allocate each. This allows a new column in every row.
MOST_SPARSE_CELLS = 300_000_000

NARROWEST, WIDEST = 9, 60
ROWS_MEASURED = 200

_PLAIN_TYPES = {str, bool, int, float, datetime, type(None)}
_TOO_MANY_LINKS = Message("render.excel_links", most=MOST_LINKS)


class Sheet(NamedTuple):
    """A named table. Its columns are those of `header`, then the others as they first appear."""

    name: str
    records: Records
    header: Iterable[str] = ()


def build_workbook(tables: Iterable[Sheet], report: Report) -> bytes:
    """A sheet for each table, under a frozen header; further sheets for rows that overflow one."""
    # The number of each distinct text.
    strings: dict[str, int] = {}
    finished = []
    for name, records, header in tables:
        columns = {title: number for number, title in enumerate(header)}
        sheets = [_SheetWriter(name, columns, strings, report)]
        for record in limit_empty_cells(records, "XLSX", MOST_SPARSE_CELLS):
            if sheets[-1].sheet.row_count == MOST_ROWS:
                report.warn(Message("render.excel_rows", most=MOST_ROWS))
                sheets.append(_SheetWriter(f"{name} {len(sheets) + 1}", columns, strings, report))
            sheets[-1].append(record)
        finished += [sheet.finish() for sheet in sheets]
    return pack_workbook(finished, strings)


class _SheetWriter:
    def __init__(
        self, name: str, columns: dict[str, int], strings: dict[str, int], report: Report
    ) -> None:
        self.sheet = Worksheet(name)
        # The number of each column by its name; all sheets of a table share them.
        self.columns, self.strings, self.report = columns, strings, report
        self.longest: dict[str, int] = {}
        # The last record's names, and the same from left to right with their columns' letters.
        self.names: list[str] = []
        self.layout: list[tuple[str, str]] = []

    def append(self, record: Mapping[str, Any]) -> None:
        if (names := list(record)) != self.names:
            self._lay_out(names)
        self.sheet.row_count += 1
        row = str(self.sheet.row_count)
        cells = [self._cell(letters + row, record[name]) for name, letters in self.layout]
        self.sheet.rows += f'<row r="{row}">{"".join(cells)}</row>'.encode()
        if self.sheet.row_count <= ROWS_MEASURED:
            for name, value in record.items():
                self.longest[name] = max(self.longest.get(name, 0), len(to_text(plain(value))))

    def finish(self) -> Worksheet:
        widths = (max(len(str(name)), self.longest.get(name, 0)) + 3 for name in self.columns)
        self.sheet.widths = [min(max(width, NARROWEST), WIDEST) for width in widths]
        self.sheet.header = "".join(
            self._text(f"{column_letters(column)}1", str(name), HEADER)
            for name, column in self.columns.items()
        )
        return self.sheet

    def _lay_out(self, names: list[str]) -> None:
        numbers = [self.columns.setdefault(name, len(self.columns)) for name in names]
        if len(self.columns) > MOST_COLUMNS:
            raise OutputError(Message("render.excel_columns", most=MOST_COLUMNS))
        ordered = sorted(zip(numbers, names, strict=True))
        self.names, self.layout = names, [(name, column_letters(at)) for at, name in ordered]

    def _cell(self, cell: str, value: Any) -> str:
        if (kind := type(value)) not in _PLAIN_TYPES:
            kind = type(value := plain(value))
        if value is None or value == "":
            return ""
        if kind is str:
            if value.startswith("http") and " " not in value and (link := web_link(value)):
                return self._link(cell, value, link)
            return self._text(cell, value)
        if kind is bool:
            return f'<c r="{cell}" t="b"><v>{value:d}</v></c>'
        if kind is float or (kind is int and abs(value) < LARGEST_EXACT_NUMBER):
            return f'<c r="{cell}"><v>{value}</v></c>' if isfinite(value) else ""
        if _is_excel_date(value):
            moment, style = (
                (value, TIME) if kind is datetime else (datetime.combine(value, time()), DATE)
            )
            return f'<c r="{cell}" {style}><v>{(moment - _EPOCH) / timedelta(1)}</v></c>'
        return self._text(cell, to_text(plain(value)))

    def _link(self, cell: str, text: str, link: str) -> str:
        if len(self.sheet.links) < MOST_LINKS:
            self.sheet.links[cell] = link
            return self._text(cell, text, LINK)
        self.report.warn(_TOO_MANY_LINKS)
        return self._text(cell, text)

    def _text(self, cell: str, text: str, style: str = "") -> str:
        if len(text) > LONGEST_CELL // 2:
            text = self._fitted(well_formed(text))
        number = self.strings.setdefault(text, len(self.strings))
        return f'<c r="{cell}" t="s" {style}><v>{number}</v></c>'

    def _fitted(self, text: str) -> str:
        units = text.encode("utf-16-le")
        if len(units) <= 2 * LONGEST_CELL:
            return text
        self.report.warn(Message("render.excel_cell", most=LONGEST_CELL))
        return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def _is_excel_date(value: Any) -> bool:
    """Whether Excel can hold the value as a date. A time with an offset stays text."""
    return isinstance(value, date) and value.year >= FIRST_YEAR and not getattr(value, "tzinfo", 0)
