"""A table's header: the usual names of columns, and which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from datetime import tzinfo
from operator import itemgetter
from typing import Any, NamedTuple

from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article, column_key
from svodka.readers.column_values import NOT_PUBLICATION, find_start, kind_of
from svodka.readers.context import ReadContext
from svodka.readers.values import as_text, excerpt

# For each field, from the surest name to the least sure. Case, ё, punctuation and spaces do not
# count, so "published at" is also publishedAt.
NAMES = {
    "id": """id, article id, news id, doc id, document id, post id, message id, guid, uuid,
        ид, идентификатор, id сообщения, id публикации, id статьи, id новости, id документа""",
    "title": """title, headline, заголовок, заголовок статьи, заголовок новости,
        заголовок сообщения, заголовок публикации, заголовок материала, заголовок документа,
        article title, news title, web title, heading, header, заглавие, название статьи,
        название публикации, название материала, название новости, заголовки, headlines""",
    "text": """text, full text, полный текст, текст, текст сообщения, текст статьи, текст новости,
        текст публикации, текст материала, текст поста, текст документа, текст упоминания,
        body, body text, article text, article body, news text, main text, content text,
        content, содержание, содержимое, контент, raw text, plain text, content html""",
    "url": """url, link, ссылка, article url, web url, permalink, canonical url, href, урл,
        url сообщения, url статьи, url публикации, ссылка на статью, ссылка на публикацию,
        ссылка на сообщение, ссылка на новость, ссылка на материал, ссылка на пост,
        ссылка на оригинал, ссылка на источник, source url, гиперссылка, адрес статьи""",
    "source": """source, сми, название сми, наименование сми, издание, outlet, source name,
        publisher, publication, источник, название источника, наименование источника,
        media outlet, site name, channel, канал, площадка, ресурс, site, сайт, domain, домен""",
    "published": """published, published at, date published, publication date, publish date,
        published date, pub date, дата публикации, дата и время публикации, дата и время,
        дата время, datetime, date and time, дата выхода, опубликовано, date, дата,
        дата сообщения, дата новости, published on, web publication date, date publish,
        posted at, posted""",
    "time": """time, время, время публикации, время выхода, publication time, publish time,
        published time, время сообщения""",
}

# These mean the field only in a table that has none of the names above for it.
LAST_RESORTS = {
    "title": "название, наименование, subject",
    "text": """сообщение, message, новость, статья, article, публикация, пост, post,
        description, описание, summary, аннотация, lead, лид, анонс, abstract, snippet, фрагмент,
        opening text, excerpt, выдержки из текста, краткое содержание, краткое описание,
        hit sentence""",
    "published": "timestamp, created at, created, дата создания",
}

# The keys under which an object that has a title of its own may hold a list of articles.
COLLECTIONS = ("articles", "items", "news", "data", "results", "posts", "entries", "documents")

# What the last row of a report begins with.
TOTALS = ("итого", "всего", "total")

# Rows with something in them that may stand above the header.
HEADER_DEPTH = 100
_LONGEST_NAME = 80

# For each field found, its columns from the best to the worst.
Fields = dict[str, list[int]]

OWN_COLUMNS = ["id", "title", "text", "url", "source", "published"]


_KNOWN = {
    column_key(name): (field, rank)
    for field, names in NAMES.items()
    for rank, name in enumerate(f"{names},{LAST_RESORTS.get(field, '')}".strip(",").split(","))
}
_LAST_RESORTS = {column_key(name) for names in LAST_RESORTS.values() for name in names.split(",")}


def is_known(name: str) -> bool:
    """Whether a column's name is a usual one of some field."""
    key = column_key(name[:_LONGEST_NAME])
    if key not in _KNOWN:
        return False
    # A remark may change the meaning, as in «Дата (сбора)».
    is_date = _KNOWN[key][0] in ("published", "time")
    return not (is_date and "(" in name and re.search(NOT_PUBLICATION, name.lower()))


def is_last_resort(name: str) -> bool:
    return column_key(name[:_LONGEST_NAME]) in _LAST_RESORTS


def chosen_columns(columns: Mapping[str, str] | None) -> dict[str, str]:
    """Check the user's `columns` option."""
    if not isinstance(columns, Mapping | None):
        raise UsageError(Message("readers.columns_type"))
    chosen = {}
    for given, name in (columns or {}).items():
        field = str(given).lower().replace("date", "published")
        if field not in NAMES:
            raise UsageError(Message("readers.unknown_field", field=given, fields=", ".join(NAMES)))
        chosen[field] = str(name)
    return chosen


def find_fields(names: Sequence[Any], chosen: Mapping[str, str]) -> Fields:
    texts = ["" if isinstance(cell, list | dict) else as_text(cell) for cell in names]
    keys = [column_key(name[:_LONGEST_NAME]) for name in texts]
    fields: Fields = {}
    for field, name in chosen.items():
        if name in names:
            fields[field] = [names.index(name)]
        elif (key := column_key(name[:_LONGEST_NAME])) in keys:
            fields[field] = [keys.index(key)]
    settled = set(fields)
    taken = {columns[0] for columns in fields.values()}
    known = (
        # A name spelt exactly as the field wins, so that Svodka reads its own tables back.
        (names[column] != _KNOWN[key][0], *_KNOWN[key], column)
        for column, key in enumerate(keys)
        if key in _KNOWN and column not in taken and is_known(texts[column])
    )
    for _, field, _, column in sorted(known):
        if field not in settled:
            fields.setdefault(field, []).append(column)
    if "published" not in fields and "time" in fields:
        fields["published"] = fields.pop("time")
    return fields


def carried(article: Article, name: str) -> Any:
    """The value in one of the article's other columns, however its name is spelt; else None."""
    key = column_key(name)
    return next(
        (value for column, value in article.extra.items() if column_key(column) == key), None
    )


def holds_articles(fields: Fields) -> bool:
    return "title" in fields or "text" in fields


def find_header(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> tuple[int, Fields]:
    """The first of the rows that name the most fields, and those fields; none if no row does."""
    best: tuple[int, Fields] = (0, {})
    for position, row in enumerate(rows):
        fields = find_fields(row, chosen)
        if holds_articles(fields) and len(fields) > len(best[1]):
            # In a table with no header, a cell may say «Статья» or "post".
            is_data = len(fields) == 1 and len(row) > 1 and any(map(_is_value, row))
            best = best if is_data else (position, fields)
    return best


def _is_value(cell: Any) -> bool:
    return kind_of(cell) in ("link", "date") or len(str(cell)) > _LONGEST_NAME


class Top(NamedTuple):
    """The top of a table: its names, which are empty if it has no header, and its first row."""

    names: list[Any]
    start: int


def find_top(rows: Sequence[Sequence[Any]], context: ReadContext) -> Top | None:
    """The header that the rows' names show, or else their values; None if they hold no articles."""
    position, fields = find_header(rows, context.columns)
    has_header = True
    if not fields:
        if context.plain_rows or not (found := find_start(rows)):
            return None
        position, has_header = found
    if has_header:
        return Top(list(rows[position]), position + 1)
    widths = sorted(map(len, rows[position:]))
    return Top([""] * widths[len(widths) // 2], position)


def no_header(rows: Sequence[Sequence[Any]]) -> str:
    """The message for a table without a known title or text column."""
    filled = ([excerpt(cell, 30) for cell in row if as_text(cell)] for row in rows)
    names = ", ".join(map(repr, max(filled, key=len, default=[])[:12]))
    return Message("readers.no_header", names=names or Message("readers.its_cells"))


class Header:
    """A table's column names, and where each field is in its rows. A missing one is at -1."""

    def __init__(self, names: Sequence[Any], context: ReadContext) -> None:
        self.names = _distinct_names(names)
        self._cells, self._default_zone = list(names), context.zone
        # Svodka's own tables are read back to the letter.
        self.is_own = self.names[: len(OWN_COLUMNS)] == OWN_COLUMNS
        # False until the values of its unknown columns have been looked at.
        self.is_checked = self.is_own or context.plain_rows
        # A column with no name is chosen by the one that it is given, such as column_3.
        shown = [cell if as_text(cell) else self.names[at] for at, cell in enumerate(names)]
        self.assign(find_fields(shown, context.columns))
        # With the id, VK's API gives this in place of a post's link.
        self.wall = self.names.index("owner_id") if "owner_id" in self.names else None
        keys = {column_key(name) for name in self.names}
        for name in context.columns.values():
            found = context.columns_found.get(name) or column_key(name) in keys
            context.columns_found[name] = found

    def assign(self, fields: Fields) -> None:
        """Set the columns of the fields."""
        self.fields = fields
        self.usable = holds_articles(fields)
        # False if the row may be a wrapper around the real ones.
        self.is_plain = self.usable and set(self.names).isdisjoint(COLLECTIONS)
        best = [fields.get(field, [-1])[0] for field in (*OWN_COLUMNS, "time")]
        self.pick = itemgetter(*best)
        self.carried = [(name, at) for at, name in enumerate(self.names) if at not in best]
        self.spare_texts = fields.get("text", [])[1:]
        self.spare_urls = fields["url"][1:] if "url" in fields else fields.get("source", [])
        self.heading = tuple(map(as_text, self.pick([*self._cells, ""])[1:3]))
        # Such text is data, and is not cleared of markup.
        self.is_from_program = {"title", "text", ""} >= set(map(column_key, self.heading)) != {""}
        self.date_name, self.time_name = self.pick([*self.names, ""])[5:]
        stated = _zone_in_name(self.time_name) or _zone_in_name(self.date_name)
        self.zone = stated or self._default_zone

    def date_in(self, cells: Sequence[Any]) -> Any:
        return cells[self.fields.get("published", [-1])[0]]


# A row's number, its header, and its cells followed by one empty cell.
Row = tuple[int, Header, Any]


def _distinct_names(cells: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for column, cell in enumerate(cells, 1):
        name = " ".join(as_text(cell).split()) or "column"
        while name in names or (name == "column" and not as_text(cell)):
            name = f"{name}_{column}"
        names[name] = None
    return list(names)


def _zone_in_name(name: str) -> tzinfo | None:
    """The zone of a column called «Время (МСК)» or "Date (UTC)"."""
    remark = re.search(r"\((.{2,20})\)", name)
    try:
        return resolve_zone(remark[1]) if remark else None
    except UsageError:
        return None
