"""Writing rows as JSON Lines, CSV, XLSX or Parquet."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

import orjson

from svodka.errors import UsageError, import_extra
from svodka.files import atomic
from svodka.render.values import plain, to_json, to_text
from svodka.report import Report

Records = Iterable[Mapping[str, Any]]
Columns = dict[str, list[Any]]

TABLE_FORMATS = (".jsonl", ".csv", ".xlsx", ".parquet")

# A spreadsheet runs such a CSV field as a formula unless an apostrophe comes first. Fields that
# already begin with apostrophes get one more, so that a reader can always take one off.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*[=+\-@\t\r]")


def check_table_format(path: Path) -> None:
    """Refuse a table that cannot be written before the work rather than after it."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_FORMATS:
        raise UsageError(
            f"cannot write {path}: a table's name ends in one of {', '.join(TABLE_FORMATS)}"
        )
    if suffix == ".parquet":
        import_extra("pyarrow", "parquet", "Writing Parquet")


def write_json_lines(records: Records, stream: IO[bytes]) -> None:
    stream.writelines(to_json(record, orjson.OPT_APPEND_NEWLINE) for record in records)


def write_table(records: Records, path: Path, report: Report) -> None:
    """Write the records in the format that the path's suffix names."""
    check_table_format(path)
    with atomic(path) as draft:
        match path.suffix.lower():
            case ".jsonl":
                with draft.open("wb") as stream:
                    write_json_lines(records, stream)
            case ".csv":
                _write_csv(to_columns(records), draft)
            case ".parquet":
                _write_parquet(to_columns(records), draft)
            case ".xlsx":
                from svodka.render.workbook import build_workbook

                draft.write_bytes(build_workbook(to_columns(records), "Svodka", report))


def to_columns(records: Records) -> Columns:
    """Plain values by column, in order of first appearance; a missing value is None."""
    rows = list(records)
    names = {name: None for row in rows for name in row}
    return {plain(str(name)): [plain(row.get(name)) for row in rows] for name in names}


def _write_csv(columns: Columns, path: Path) -> None:
    # Without the byte order mark Excel reads UTF-8 as the system's code page.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        if columns:
            writer = csv.writer(stream)
            writer.writerow(map(_csv_field, columns))
            writer.writerows(map(_csv_field, row) for row in zip(*columns.values(), strict=True))


def _csv_field(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else to_text(value)


def _write_parquet(columns: Columns, path: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    def to_array(values: list[Any]) -> Any:
        kinds = {type(value) for value in values if value is not None}
        if len(kinds) < 2 or kinds == {int, float}:
            try:
                array = pyarrow.array(values)
            except pyarrow.ArrowException:
                pass
            else:
                if "struct<>" not in str(array.type):  # Parquet has no empty structure
                    return array
        # A Parquet column has one type, so a mixed one becomes text.
        return pyarrow.array([None if value is None else to_text(value) for value in values])

    table = pyarrow.table({name: to_array(values) for name, values in columns.items()})
    with path.open("wb") as stream:
        pyarrow.parquet.write_table(table, stream, compression="zstd")
