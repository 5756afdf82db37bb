"""What the stage verbs return: a typed row for each article."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from operator import attrgetter, eq
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from svodka.codec import field_names
from svodka.files import check_not_input
from svodka.messages import Message
from svodka.model import Article
from svodka.render.records import with_carried
from svodka.results.frames import (
    Columns,
    LazyColumns,
    Types,
    as_columns,
    field_types,
    pandas_frame,
    polars_frame,
)
from svodka.run_report import Report
from svodka.startup import collector_slowed
from svodka.workers import Workers

if TYPE_CHECKING:
    import pandas
    import polars

Row = TypeVar("Row")
Frame = TypeVar("Frame")

ROWS_SHOWN = 20
CELL_SHOWN = 200
_ROWS_FETCHED = 200


@dataclass(frozen=True, eq=False, repr=False)
class StoredRows(Sequence[Row]):
    """Rows that lie on disk, and are built a few at a time as they are asked for."""

    size: int
    fetch: Callable[[Sequence[int]], Iterable[Row]]
    # Entered for each pass over all the rows.
    passing: Callable[[], AbstractContextManager[None]]
    workers: Workers
    # Gives the same rows' fields but for the articles, which are then not read.
    columns: Callable[[Sequence[int]], LazyColumns] | None = None

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return list(self.fetch(range(self.size)[index]))
        position = range(self.size)[index]
        return self[position : position + 1][0]

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Row]:
        with self.passing():
            for first in range(0, self.size, _ROWS_FETCHED):
                yield from self[first : first + _ROWS_FETCHED]
                self.workers.report_progress(
                    Message("scale.writing"), min(first + _ROWS_FETCHED, self.size), self.size
                )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(other) == self.size and all(map(eq, self, other))


@dataclass(frozen=True, repr=False)
class Rows(Sequence[Row], Generic[Row]):
    """A sequence of frozen dataclasses, with the `report` of the run.

    A row's `article` field, if it has one, becomes the table's last columns.
    """

    rows: Sequence[Row]
    report: Report = field(default_factory=Report, compare=False)
    # The rows' dataclass, which gives an empty result its columns.
    row_type: Any = field(default=None, compare=False)
    # For a result of `stories`, what spares the next day's run from analysing it again.
    profiles: Any = field(default=None, compare=False)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[Row]": ...
    def __getitem__(self, index: int | slice) -> "Row | Rows[Row]":
        if isinstance(index, slice):
            return replace(self, rows=self.rows[index], row_type=self._row_type())
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def records(self) -> Iterator[dict[str, Any]]:
        """The rows as flat dictionaries, as the command line prints them."""
        if not self.rows:
            return
        kind: Any = type(self.rows[0])
        names = (*field_names(kind, ("article", "extra")), *getattr(kind, "derived", ()))
        for row in self.rows:
            record = {name: getattr(row, name) for name in names}
            article = row if isinstance(row, Article) else getattr(row, "article", None)
            if article is not None:
                for name in field_names(Article, ("id", "text", "extra")):
                    record.setdefault(name, getattr(article, name))
                with_carried(record, article.extra)
            yield record

    def write(self, path: str | PathLike[str]) -> None:
        """Write a .jsonl, .csv, .xlsx or .parquet file."""
        from svodka.render.tables import write_table

        check_not_input([Path(path)], self.report.paths)
        write_table(self.records(), Path(path), self.report, () if self else self._types())

    def to_pandas(self) -> "pandas.DataFrame":
        """The `records` as a pandas frame."""
        return pandas_frame(*self._columns())

    def to_polars(self) -> "polars.DataFrame":
        """The `records` as a Polars frame."""
        return polars_frame(*self._columns())

    def join(self, frame: Frame) -> Frame:
        """Return the frame with the result's columns, and with the same rows, index and dtypes.

        A skipped row gets nulls, and its reason in the column `skipped`. Where an article has
        several results, as with `names`, each cell is a list. A column that the frame has
        already is left as it is, and the result's is named like `svodka_story`.

        Args:
            frame: The pandas or Polars frame that was read. It may since have been sorted,
                filtered or given more columns.
        """
        from svodka.results.joining import join_columns

        row_type = self._row_type()
        types = field_types(row_type) if row_type else {"id": str}
        names = [name for name in types if name not in ("article", "extra")]
        with collector_slowed():
            return join_columns(result_columns(self.rows, names), types, self.report, frame)

    def _row_type(self) -> Any:
        return type(self.rows[0]) if self.rows else self.row_type

    def _columns(self) -> tuple[Columns, Types]:
        types = self._types()
        return as_columns(self.records(), types), types

    def _types(self) -> Types:
        row_type = self._row_type()
        types = dict(field_types(row_type)) if row_type else {}
        types |= dict.fromkeys(getattr(row_type, "derived", ()), str)
        if types.pop("article", None):
            of_article = field_types(Article)
            for name in field_names(Article, ("id", "text", "extra")):
                types.setdefault(name, of_article[name])
        types.pop("extra", None)
        return types

    def __repr__(self) -> str:
        shown = "".join(f"\n  {str(row)[:CELL_SHOWN]}" for row in self.rows[:ROWS_SHOWN])
        more = "\n  …" if len(self) > ROWS_SHOWN else ""
        return "\n".join([f"Rows: {len(self):,}{shown}{more}", *self.report.details()[:ROWS_SHOWN]])

    def _repr_html_(self) -> str:
        def cells(tag: str, values: Iterator[Any]) -> str:
            texts = ("" if value is None else str(value)[:CELL_SHOWN] for value in values)
            return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in texts)}</tr>"

        records = list(self[:ROWS_SHOWN].records())
        columns = list({name: None for record in records for name in record})
        body = "".join(cells("td", map(record.get, columns)) for record in records)
        footer = f"<p>Rows: {len(self):,}</p>{losses_html(self.report)}"
        return f"<table>{cells('th', iter(columns))}{body}</table>{footer}"


def as_rows(
    row_type: Callable[..., Row], columns: LazyColumns, articles: list[Article]
) -> list[Row]:
    """Rows from their columns, which are in the order of the fields, and their articles."""
    return list(map(row_type, *columns.values(), articles))


def result_columns(
    rows: Sequence[Any], names: Iterable[str], places: Sequence[int] | None = None
) -> Columns:
    """These fields of the rows at the `places`, or of all rows."""
    if isinstance(rows, StoredRows) and rows.columns:
        columns = rows.columns(range(len(rows)) if places is None else places)
        return {name: list(columns[name]) for name in names}
    chosen = list(rows if places is None else map(rows.__getitem__, places))
    return {name: list(map(attrgetter(name), chosen)) for name in names}


def losses_html(report: Report) -> str:
    """The skipped rows and the warnings of a run, for a notebook; empty if it had none."""
    lines = "\n".join(report.details()[:ROWS_SHOWN])
    return lines and f"<pre>{html.escape(lines)}</pre>"
