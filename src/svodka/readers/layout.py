"""What a header says about the rows under it."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from svodka.readers.column_names import COLLECTIONS
from svodka.readers.columns import find_fields, holds_articles, name_key
from svodka.readers.context import Reading
from svodka.readers.row_dates import zone_in_name
from svodka.readers.values import as_text

OWN_COLUMNS = ["id", "title", "text", "url", "source", "published"]


class Layout:
    """Where the fields are in the rows under one header. A missing one is at -1."""

    def __init__(self, header: Sequence[Any], reading: Reading) -> None:
        self.names = _distinct_names(header)
        self.fields = fields = find_fields(header, reading.columns)
        self.usable = holds_articles(fields)
        # False if the row may be a wrapper around the real ones.
        self.is_plain = self.usable and set(self.names).isdisjoint(COLLECTIONS)
        best = [fields.get(field, [-1])[0] for field in (*OWN_COLUMNS, "time")]
        self.pick = itemgetter(*best)
        self.carried = [(name, at) for at, name in enumerate(self.names) if at not in best]
        self.spare_texts = fields.get("text", [])[1:]
        self.spare_urls = fields["url"][1:] if "url" in fields else fields.get("source", [])
        self.heading = (as_text(self.pick([*header, ""])[1]), as_text(self.pick([*header, ""])[2]))
        # Such text is data, and is not cleared of markup.
        self.is_from_program = set(map(name_key, self.heading)) <= {"title", "text", ""}
        self.date_name, self.time_name = self.pick([*self.names, ""])[5:]
        self.zone = zone_in_name(self.time_name) or zone_in_name(self.date_name) or reading.zone
        keys = {name_key(name) for name in self.names}
        for name in reading.columns.values():
            found = reading.columns_found.get(name) or name_key(name) in keys
            reading.columns_found[name] = found

    def date_in(self, cells: Sequence[Any]) -> Any:
        return cells[self.fields.get("published", [-1])[0]]


# A row's number, its layout, and its cells followed by one empty cell.
Row = tuple[int, Layout, Any]


def _distinct_names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for column, cell in enumerate(header, 1):
        name = " ".join(as_text(cell).split()) or "column"
        while name in names or (name == "column" and not as_text(cell)):
            name = f"{name}_{column}"
        names[name] = None
    return list(names)
