"""An earlier result of `stories`: its rows, a frame of them, or a saved table.

It may be far larger than the new input, so a column or an article is read only when asked for.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from svodka.arrays import Floats, starts_of
from svodka.codec import field_names
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article, Digest, column_key
from svodka.options import Inputs, Options
from svodka.pipeline.rows import KeptProfiles, StoryRow
from svodka.readers.columns import OWN_COLUMNS, find_fields
from svodka.readers.context import ReadContext
from svodka.readers.inputs import cells_of, frame_columns, is_frame, read_columns
from svodka.readers.records import cell_date
from svodka.readers.tables import read_table_columns
from svodka.readers.values import as_text
from svodka.results import Rows, StoredRows, result_columns
from svodka.results.joining import PREFIX
from svodka.results.matching import take
from svodka.run_report import Report
from svodka.stages.storylines import PROFILE, StoryProfiles

RESULT_COLUMNS = field_names(StoryRow, ("article",))


class _Part(NamedTuple):
    """One earlier result."""

    size: int
    # For the rows at the given places: a field, by its name; the articles; their times.
    values: Callable[[str, Sequence[int]], list[Any]]
    articles: Callable[[Sequence[int]], list[Article]]
    times: Callable[[Sequence[int]], list[float | None]]
    profiles: KeptProfiles | None = None


class Previous:
    """The rows of one or more earlier results, end to end."""

    def __init__(self, previous: Inputs, options: Options, report: Report) -> None:
        self._parts = list(_parts(previous, options, report))
        self._starts = starts_of([part.size for part in self._parts])
        ids, self.stories = (
            list(chain.from_iterable(part.values(name, range(part.size)) for part in self._parts))
            for name in ("id", "story")
        )
        # Each article's row. Of several results, the last one that has the article counts.
        self.places: dict[str, int] = dict(zip(ids, range(len(ids)), strict=True))
        # Fuller or later forms of its articles, by row.
        self.updated: dict[int, Article] = {}

    @cached_property
    def first_rows(self) -> dict[str, int]:
        """Each story's first row, which serves as its number."""
        return dict(zip(self.stories[::-1], range(len(self.stories))[::-1], strict=True))

    @cached_property
    def profiles(self) -> StoryProfiles:
        """The latest profile of each story that the results have kept one of."""
        found = [np.zeros(0, PROFILE)]
        # The last place stands for the stories that a slice of a result has left out.
        is_wanted = np.append(np.ones(self._starts[-1], bool), False)
        for kept in filter(None, (part.profiles for part in reversed(self._parts))):
            numbers = np.array([self.first_rows.get(story, -1) for story in kept.stories], np.int64)
            found.append(kept.profiles.compress(is_wanted[numbers]))
            found[-1]["story"] = numbers[is_wanted[numbers]]
            is_wanted[numbers] = False
        return np.concatenate(found)

    def values(self, name: str, places: Sequence[int]) -> list[Any]:
        """A field of the rows at these places."""
        return self._gather(places, [partial(part.values, name) for part in self._parts])

    def articles(self, places: Sequence[int]) -> list[Article]:
        others = [place for place in places if place not in self.updated]
        read = iter(self._gather(others, [part.articles for part in self._parts]))
        return [self.updated.get(place) or next(read) for place in places]

    def times(self, places: Sequence[int]) -> Floats:
        return np.array(self._gather(places, [part.times for part in self._parts]), float)

    def _gather(self, places: Sequence[int], sources: list[Callable[..., list[Any]]]) -> list[Any]:
        asked, found = np.asarray(places, np.int64), np.empty(len(places), object)
        for source, start, end in zip(sources, self._starts, self._starts[1:], strict=False):
            if len(own := np.flatnonzero((start <= asked) & (asked < end))):
                found[own] = np.fromiter(source((asked[own] - start).tolist()), object)
        return found.tolist()


def _parts(previous: Inputs, options: Options, report: Report) -> Iterator[_Part]:
    previous = list(previous) if isinstance(previous, Iterator) else previous
    is_list = isinstance(previous, list | tuple)
    if isinstance(previous, Digest):
        raise UsageError(Message("library.previous_of_other_verb"))
    if isinstance(previous, StoryRow):
        yield _of_rows(Rows([previous]))
    elif isinstance(previous, Rows):
        yield _of_rows(previous)
    elif is_list and all(isinstance(row, StoryRow) for row in previous):
        yield _of_rows(Rows(previous))
    elif is_list and not isinstance(previous[0], dict):
        for part in previous:
            yield from _parts(part, options, report)
    elif not is_frame(previous):
        yield _of_table(read_table_columns(previous, ["story"], report, "previous"), options)
    else:
        names, series = frame_columns(previous)
        if series and len(series[0]):
            yield _of_table(dict(zip(names, series, strict=True)), options)


def _of_rows(result: Rows[Any]) -> _Part:
    if result and not isinstance(result[0], StoryRow):
        raise UsageError(Message("library.previous_of_other_verb"))
    rows = result.rows

    def articles(places: Sequence[int]) -> list[Article]:
        found = (
            rows.fetch(places) if isinstance(rows, StoredRows) else map(rows.__getitem__, places)
        )
        return [row.article for row in found]

    return _Part(
        len(rows),
        lambda name, places: result_columns(rows, [name], places)[name],
        articles,
        lambda places: [article.timestamp for article in articles(places)],
        result.profiles,
    )


def _of_table(table: dict[Any, Any], options: Options) -> _Part:
    """A part from columns by name, as lists or as a library's series."""
    names = list(table)
    spelled = {column_key(as_text(name)): name for name in names}
    chosen = {f: n for f, n in (options.get("columns") or {}).items() if column_key(n) in spelled}
    fields = {field: names[at] for field, (at, *_) in find_fields(names, chosen).items()}
    if "text" not in fields and "opening" in spelled:
        fields["text"] = spelled["opening"]
    # `Rows.join` gives a result's column the prefix where the user has one of the same name.
    sources = {
        name: spelled.get(column_key(PREFIX + name))
        or fields.get(name, spelled.get(column_key(name)))
        for name in RESULT_COLUMNS
    }
    if sources["id"] is None or sources["story"] is None:
        raise UsageError(Message("library.previous_of_other_verb"))
    zone = resolve_zone(options.get("timezone"))
    texts = {name: list(map(as_text, cells_of(table[sources[name]]))) for name in ("id", "story")}
    # A joined frame also has the rows that were skipped.
    kept = [at for at, pair in enumerate(zip(*texts.values(), strict=True)) if all(pair)]

    def cells(source: Any, places: Sequence[int]) -> list[Any]:
        if source is None:
            return [None] * len(places)
        return cells_of(take(table[source], take(kept, places)))

    def values(name: str, places: Sequence[int]) -> list[Any]:
        if name in texts:
            return take(texts[name], take(kept, places))
        found = list(map(as_text, cells(sources[name], places)))
        if name == "storyline":
            return [own or story for own, story in zip(found, values("story", places), strict=True)]
        if name == "confidence":
            return list(map(_confidence, found))
        return [value or None for value in found] if name.endswith("partner") else found

    def articles(places: Sequence[int]) -> list[Article]:
        ids, read = values("id", places), (*OWN_COLUMNS, "time")
        columns = [ids if field == "id" else cells(fields.get(field), places) for field in read]
        found = {a.id: a for a in read_columns("previous", read, [columns], ReadContext(zone))}
        # An article with no title and no text in the table still keeps its story.
        return [found.get(id_) or Article(id_) for id_ in ids]

    def times(places: Sequence[int]) -> list[float | None]:
        found = (cell_date(cell, zone) for cell in cells(fields.get("published"), places))
        return [time.timestamp() if time else None for time in found]

    return _Part(len(kept), values, articles, times)


def _confidence(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return 1.0
