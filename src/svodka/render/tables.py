"""Writing rows as JSON Lines, CSV, XLSX or Parquet."""

import csv
import re
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

import orjson

from svodka.errors import UsageError, import_extra
from svodka.files import atomic
from svodka.render.batches import Columns, Records, by_column, column_batches, set_aside
from svodka.render.values import plain, to_json, to_text
from svodka.report import Report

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
                _write_csv(records, draft)
            case ".parquet":
                from svodka.render.parquet import write_parquet

                write_parquet(records, draft)
            case ".xlsx":
                from svodka.render.workbook import build_workbook

                draft.write_bytes(build_workbook(to_columns(records), "Svodka", report))


def to_columns(records: Records) -> Columns:
    """Plain values by column, in order of first appearance; a missing value is None."""
    return {name: list(map(plain, values)) for name, values in by_column(records).items()}


def _write_csv(records: Records, path: Path) -> None:
    header: dict[str, str] = {}

    def as_fields(columns: Columns) -> Columns:
        header.update((name, _csv_field(name)) for name in columns)
        return {name: [_csv_field(plain(v)) for v in values] for name, values in columns.items()}

    with (
        set_aside(map(as_fields, column_batches(records)), path.parent) as batches,
        # Without the byte order mark Excel reads UTF-8 as the system's code page.
        path.open("w", encoding="utf-8-sig", newline="") as stream,
    ):
        if header:
            writer = csv.writer(stream)
            writer.writerow(header.values())
            for batch in batches:
                writer.writerows(zip_longest(*(batch.get(name, ()) for name in header)))


def _csv_field(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else to_text(value)
