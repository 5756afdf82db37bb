"""Reading an earlier result of `stories`: its rows, a frame of them, or a saved table."""

from collections.abc import Iterator
from typing import Any

from svodka.codec import field_names
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options
from svodka.pipeline.reading import read
from svodka.pipeline.rows import StoryRow
from svodka.readers.columns import find_fields, name_key
from svodka.readers.tables import TableRow, read_table
from svodka.readers.values import as_text
from svodka.results import Rows
from svodka.results.joining import PREFIX
from svodka.run_report import Report
from svodka.startup import collector_slowed

_RESULT_COLUMNS = field_names(StoryRow, ("article",))


def previous_rows(previous: Inputs, options: Options, report: Report) -> dict[str, StoryRow]:
    """The earlier rows by id. Of several results, the last one that has an article counts."""
    with collector_slowed():
        return {row.id: row for row in _rows(previous, options, report)}


def _rows(previous: Inputs, options: Options, report: Report) -> Iterator[StoryRow]:
    if isinstance(previous, StoryRow):
        yield previous
    elif isinstance(previous, Rows):
        if previous and not isinstance(previous[0], StoryRow):
            raise UsageError(Message("library.previous_of_other_verb"))
        yield from previous
    elif isinstance(previous, list | tuple) and not (previous and isinstance(previous[0], dict)):
        for part in previous:
            yield from _rows(part, options, report)
    elif not hasattr(previous, "shape") or previous.shape[0]:
        yield from _table_rows(read_table(previous, ["story"], report, "previous"), options)


def _table_rows(table: list[TableRow], options: Options) -> Iterator[StoryRow]:
    names = list({name: None for row in table for name in row.cells})
    spelled = {name_key(name): name for name in names}
    chosen = {f: n for f, n in (options.get("columns") or {}).items() if name_key(n) in spelled}
    fields = {field: names[at] for field, (at, *_) in find_fields(names, chosen).items()}
    # `Rows.join` gives a result's column the prefix where the user has one of the same name.
    columns = {
        name: spelled.get(name_key(PREFIX + name)) or fields.get(name, spelled.get(name_key(name)))
        for name in _RESULT_COLUMNS
    }
    if columns["id"] is None:
        raise UsageError(Message("library.previous_of_other_verb"))
    fields["id"] = columns["id"]
    results, records = {}, {}
    for row in table:
        result = {name: as_text(row.cells.get(column or "")) for name, column in columns.items()}
        if result["id"] and result["story"]:
            results[result["id"]] = result
            records[result["id"]] = {field: row.cells.get(name) for field, name in fields.items()}
    found = read(records.values(), timezone=options.get("timezone"))
    articles = {article.id: article for article in found}
    for id_, result in results.items():
        # An article with no title and no text in the table still keeps its story.
        yield _story_row(result, articles.get(id_) or Article(id_))


def _story_row(cells: dict[str, str], article: Article) -> StoryRow:
    values: dict[str, Any] = {**cells, "storyline": cells["storyline"] or cells["story"]}
    for name in ("partner", "storyline_partner"):
        values[name] = cells[name] or None
    try:
        values["confidence"] = float(cells["confidence"].replace(",", "."))
    except ValueError:
        values["confidence"] = 1.0
    return StoryRow(**values, article=article)
