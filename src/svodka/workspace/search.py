"""Searching the archive. The index names candidates, and the matcher decides among them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

import numpy as np

from svodka.arrays import Ints
from svodka.compose.quoting import Quoter
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.query import Matcher, Query, fts_expression
from svodka.text import analyse
from svodka.workspace.headlines import headlines_of
from svodka.workspace.store.articles import numbered
from svodka.workspace.store.database import Connection, single
from svodka.workspace.views import Highlights, Hit, SearchPage

# A page of a query that the index narrows badly comes back short rather than late.
_MOST_CHECKED = 4_000
_SMALLEST_BATCH, _LARGEST_BATCH = 20, 8_000


@dataclass(frozen=True)
class Search:
    """A query over the stored articles of a period."""

    db: Connection
    query: Query
    zone: tzinfo
    since: datetime | None = None
    until: datetime | None = None
    # Look only among the articles that wait for the next edition.
    due: bool = False

    def page(self, limit: int, cursor: str | None, exact: bool) -> SearchPage:
        if limit < 0:
            raise UsageError(Message("query.negative_limit", limit=limit))
        numbers, times = self._candidates(cursor)
        hits: list[Hit] = []
        matched: list[int] = []
        checked = 0
        for batch in _batches(len(numbers), max(limit, _SMALLEST_BATCH)):
            found = _Matches(self.db, numbers[batch].tolist(), self.query)
            matched += [batch.start + place for place in found.places]
            hits += found.hits(found.places[: limit - len(hits)])
            checked = batch.stop
            if not exact and (len(hits) == limit or checked >= _MOST_CHECKED):
                break
        last_seen = matched[limit - 1] if 0 < limit <= len(matched) else checked - 1
        is_last = checked == len(numbers) and len(matched) <= limit
        # The candidates that were not checked are taken to match as often as those that were.
        share = len(matched) / max(checked, 1)
        days = self._by_day(times[matched])
        days.update({day: round(n * share) for day, n in self._by_day(times[checked:]).items()})
        return SearchPage(
            tuple(hits),
            total=len(matched) + round(share * (len(numbers) - checked)),
            days=tuple(sorted((+days).items())),
            exact=checked == len(numbers),
            next=None if is_last else str(numbers[last_seen]),
        )

    def all(self) -> Iterator[Hit]:
        numbers, _ = self._candidates(None)
        for batch in _batches(len(numbers), _SMALLEST_BATCH):
            found = _Matches(self.db, numbers[batch].tolist(), self.query)
            yield from found.hits(found.places)

    def _candidates(self, cursor: str | None) -> tuple[Ints, Ints]:
        """The numbers and times of the articles that may match, the latest first."""
        tables, conditions = "articles", ["story", "time BETWEEN ? AND ?"]
        values: list[float | str] = [
            self.since.timestamp() if self.since else 0,
            self.until.timestamp() if self.until else float("inf"),
        ]
        if expression := fts_expression(self.query):
            tables = "words CROSS JOIN articles ON number = words.rowid"
            conditions.append("words MATCH ?")
            values.append(expression)
        elif self.due:
            tables += " INDEXED BY articles_due"
        if self.due:
            conditions.append("edition IS NULL")
        if cursor:
            time = single(self.db, "SELECT time FROM articles WHERE number = ?", cursor)
            if time is None or not cursor.isdecimal():
                raise UsageError(Message("query.page_gone"))
            conditions.append("(CAST(time AS INTEGER), number) < (?, ?)")
            values += [int(time), int(cursor)]
        # One long string is several times quicker to fetch than a row for each.
        packed = single(
            self.db,
            "SELECT group_concat(CAST(time AS INTEGER) << 31 | number)"
            f" FROM {tables} WHERE {' AND '.join(conditions)}",
            *values,
        )
        keys = np.sort(np.fromstring(packed or "", np.int64, sep=","))[::-1]
        return keys & (2**31 - 1), keys >> 31

    def _by_day(self, times: Ints) -> Counter[date]:
        days: Counter[date] = Counter()
        ascending = np.sort(times)
        begin = 0
        while begin < len(ascending):
            moment = datetime.fromtimestamp(int(ascending[begin]), self.zone)
            last = moment.replace(hour=23, minute=59, second=59, fold=1).timestamp()
            end = int(np.searchsorted(ascending, int(last), side="right"))
            days[moment.date()], begin = end - begin, end
        return days


class _Matches:
    """A batch of candidates, checked. `places` are the positions of those that match."""

    def __init__(self, db: Connection, numbers: list[int], query: Query) -> None:
        stored = {row.number: row for row in numbered(db, numbers)}
        self._rows = [stored[number] for number in numbers]
        self._given = [row.article for row in self._rows]
        self._corpus = analyse(self._given)
        self._match = Matcher(self._corpus, self._given).match(query)
        self.places: list[int] = self._match.articles.tolist()

    def hits(self, articles: list[int]) -> list[Hit]:
        if not articles:
            return []
        corpus, tokens = self._corpus, np.sort(self._match.tokens)
        quoter, headlines = Quoter(corpus, self._given), headlines_of(corpus, self._given)
        matching = corpus.token_sentences[tokens]

        def marked(sentence: int, own: Ints) -> tuple[str, Highlights]:
            passage = quoter.annotation([sentence], own)[0]
            return passage.text, passage.highlights

        hits = []
        for at in articles:
            first, end = corpus.article_sentences[at : at + 2].tolist()
            # The first sentence is the headline.
            begin, after, stop = matching.searchsorted([first, first + 1, end]).tolist()
            later = matching[after:stop] - first
            sentence = first + (int(np.bincount(later).argmax()) if len(later) else 1)
            snippet = marked(sentence, tokens[begin:stop]) if sentence < end else ("", ())
            own = tokens[begin:after].tolist() if first < end else []
            bold = _find(headlines[at], [corpus.token_text(token) for token in own])
            row = self._rows[at]
            hits.append(
                Hit(row.article.id, str(row.story), headlines[at], bold, *snippet, row.article)
            )
        return hits


def _find(text: str, words: list[str]) -> Highlights:
    """Where the words stand in the text, one after another."""
    spans, position = [], 0
    for word in words:
        if (begin := text.find(word, position)) >= 0:
            position = begin + len(word)
            spans.append((begin, position))
    return tuple(spans)


def _batches(count: int, size: int) -> Iterator[slice]:
    """Slices, each twice as long as the last, since most pages are filled by the first."""
    begin = 0
    while begin < count:
        size = min(size, _LARGEST_BATCH)
        yield slice(begin, min(begin + size, count))
        begin, size = begin + size, 2 * size
