"""Writing rows as JSON Lines, CSV, XLSX or Parquet."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

import orjson

from svodka.codec import plain, to_json
from svodka.errors import UsageError, cannot_write, import_extra
from svodka.files import atomic
from svodka.messages import Message
from svodka.render.records import Records, batched, limit_empty_cells, spooled, to_text
from svodka.run_report import Report

TABLE_FORMATS = (".jsonl", ".csv", ".xlsx", ".parquet")
_MOST_SPARSE_CSV_CELLS = 300_000_000

# A spreadsheet runs such a CSV field as a formula unless an apostrophe comes first. Fields that
# already begin with apostrophes get one more, so that a reader can always take one off.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*[=+\-@\t\r]")


def check_table_format(path: Path) -> None:
    """Refuse a table that cannot be written before the work rather than after it."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_FORMATS:
        raise UsageError(cannot_write(path, Message("render.table_suffix", suffixes=TABLE_FORMATS)))
    if suffix == ".parquet":
        import_extra("pyarrow", "parquet", Message("render.writing", format="Parquet"))


def write_json_lines(records: Records, stream: IO[bytes]) -> None:
    stream.writelines(to_json(record, orjson.OPT_APPEND_NEWLINE) for record in records)


def write_table(records: Records, path: Path, report: Report, header: Iterable[str] = ()) -> None:
    """Write the records in the format that the path's suffix names; `header`'s columns first."""
    check_table_format(path)
    with atomic(path) as draft:
        match path.suffix.lower():
            case ".jsonl":
                with draft.open("wb") as stream:
                    write_json_lines(records, stream)
            case ".csv":
                _write_csv(records, draft, header)
            case ".parquet":
                from svodka.render.parquet import write_parquet

                write_parquet(records, draft, header)
            case ".xlsx":
                from svodka.render.workbook import Sheet, build_workbook

                draft.write_bytes(build_workbook([Sheet("Svodka", records, header)], report))


def _write_csv(records: Records, path: Path, header: Iterable[str]) -> None:
    names: dict[str, Any] = dict.fromkeys(header)

    def as_fields(record: Mapping[str, Any]) -> dict[str, str]:
        names.update(record)
        return {name: _csv_field(plain(value)) for name, value in record.items()}

    rows = map(as_fields, limit_empty_cells(records, "CSV", _MOST_SPARSE_CSV_CELLS))
    with (
        spooled(batched(rows), path.parent) as batches,
        # Without the byte order mark Excel reads UTF-8 as the system's code page.
        path.open("w", encoding="utf-8-sig", newline="") as stream,
    ):
        if names:
            writer = csv.writer(stream)
            writer.writerow(_csv_field(plain(str(name))) for name in names)
            writer.writerows(map(row.get, names) for batch in batches for row in batch)


def _csv_field(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else to_text(value)
