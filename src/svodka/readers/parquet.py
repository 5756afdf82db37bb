"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from typing import Any

from svodka.errors import import_extra
from svodka.model import Article
from svodka.readers.context import Reading
from svodka.readers.frames import read_columns
from svodka.readers.limits import Unreadable, check_unpacking
from svodka.readers.source import Source

_BATCH_ROWS = 2048


def read(source: Source, reading: Reading) -> Iterator[Article]:
    arrow = import_extra("pyarrow", "parquet", "Reading Parquet")
    from pyarrow import parquet

    with source.seekable() as file:
        packed = file.seek(0, 2)
        try:
            table = parquet.ParquetFile(file)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            check_unpacking(packed, sum(group.total_byte_size for group in groups))
            # pandas keeps its row numbers in such columns.
            names = [n for n in table.schema_arrow.names if not n.startswith("__index_level_")]
            batches = table.iter_batches(_BATCH_ROWS, columns=names)
            yield from read_columns(source.name, names, map(arrow_columns, batches), reading)
        except (arrow.ArrowException, UnicodeDecodeError, OverflowError) as error:
            raise Unreadable(f"the file is damaged or cut short ({error})") from error


def arrow_columns(batch: Any) -> list[list[Any]]:
    import pyarrow

    def values(column: Any) -> list[Any]:
        # Nanoseconds would need pandas to become Python values.
        if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
            column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
        return column.to_pylist()

    return [values(column) for column in batch.columns]
