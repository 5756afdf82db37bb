"""Composing a digest from stored articles."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple, Self

import numpy as np

from svodka.arrays import first_equal
from svodka.compose import selection
from svodka.compose.digest import assemble_digest
from svodka.compose.grouping import Groups, Link
from svodka.compose.legal_wording import statuses
from svodka.compose.marked_names import MarkedName, Markings
from svodka.compose.recount import ChartLabels
from svodka.compose.settings import Settings
from svodka.model import Digest, Language, Recap
from svodka.stages.rubrics import RubricSet
from svodka.stages.storylines import LONGEST_PAUSE_SECONDS
from svodka.workers import SERIAL, Workers
from svodka.workspace.store.articles import Stored, in_time_order, select
from svodka.workspace.store.database import LISTED, Connection, column, dumps, single
from svodka.workspace.store.storylines import links_of, recaps_of, storyline_id, storylines_of

_DUE_STORIES = "(SELECT story FROM articles WHERE edition IS NULL)"
# The articles that some storylines are composed from, given the first recent edition.
_DRAFTED = (
    f"story IN (SELECT number FROM stories s WHERE storyline IN {LISTED} AND EXISTS"
    " (SELECT 1 FROM articles WHERE story = s.number"
    "  AND (edition IS NULL OR shown AND edition >= ?)))"
    " AND (edition IS NULL OR shown)"
)


class Composed(NamedTuple):
    """A digest, with what it takes to edit it without reading all of its texts again."""

    digest: Digest
    labels: ChartLabels
    # Each name that has a legal notice, once for each set of statuses.
    marked: list[MarkedName]


@dataclass(frozen=True)
class Selection:
    """The stored articles that a digest is composed from, in time order."""

    rows: list[Stored] = field(default_factory=list)
    # The articles that are only context, as an edition has shown them.
    is_context: list[bool] = field(default_factory=list)
    # By story, by story and by storyline.
    storylines: Mapping[int, int] = field(default_factory=dict)
    links: Mapping[int, Link] = field(default_factory=dict)
    recaps: Mapping[int, Recap] = field(default_factory=dict)

    @classmethod
    def of_draft(cls, db: Connection) -> Self:
        """The articles that are due, and those that editions have shown of the same storylines."""
        return cls.of_storylines(db, due_storylines(db))

    @classmethod
    def of_storylines(cls, db: Connection, storylines: Sequence[int]) -> Self:
        """Some storylines of the draft. Of their stories that are not due, only the recent ones."""
        rows = select(db, _DRAFTED, dumps(storylines), _first_recent_edition(db))
        chosen = cls.of_rows(db, rows)
        is_context = [row.edition is not None for row in chosen.rows]
        return replace(chosen, is_context=is_context, recaps=recaps_of(db, storylines))

    @classmethod
    def of_period(cls, db: Connection, since: datetime, until: datetime | None) -> Self:
        """All articles of a period, published in editions or not."""
        bounds = since.timestamp(), until.timestamp() if until else float("inf")
        return cls.of_rows(db, select(db, "story AND time BETWEEN ? AND ?", *bounds))

    @classmethod
    def of_rows(cls, db: Connection, stored: Iterable[Stored]) -> Self:
        rows = in_time_order(stored)
        stories = {row.story for row in rows}
        return cls(rows, [False] * len(rows), storylines_of(db, stories), links_of(db, stories))

    def compose_part(self, settings: Settings, marked: Sequence[MarkedName] = ()) -> Digest:
        """A digest of a few stories, with no counts. Other stories give `marked` their notices."""
        return assemble_digest(self._selected(settings, SERIAL, marked), settings, counted=False)

    def compose(
        self, settings: Settings, workers: Workers, marked: Sequence[MarkedName] = ()
    ) -> Composed:
        selected = self._selected(settings, workers, marked)
        # The names are needed last, so the other core has time to find them.
        with workers.beside(lambda: selected.names.entities):
            digest = assemble_digest(selected, settings, workers)
        found = (one for _, given in selected.findings.marked.markings for one in given.names)
        return Composed(digest, ChartLabels.of(selected), marked_names(found))

    def _selected(
        self, settings: Settings, workers: Workers, marked: Sequence[MarkedName]
    ) -> selection.Selection:
        articles = [row.article for row in self.rows]
        selected = selection.select_articles(articles, settings, self._groups(), workers)
        selected.findings.marked.markings.append((-1, Markings(list(marked), [], [])))
        return selected

    def _groups(self) -> Groups:
        rows = self.rows
        storylines = [self.storylines[row.story] for row in rows]
        return Groups(
            first_equal(np.array([row.original for row in rows], np.int64)),
            np.array([row.story for row in rows], np.int64),
            np.array([row.confidence for row in rows], float),
            np.array(self.is_context, bool),
            {row.story: str(row.story) for row in rows},
            storyline_labels=np.array(storylines, np.int64),
            storyline_ids={number: storyline_id(number) for number in storylines},
            recaps=self.recaps,
            links=self.links,
        )

    def signatures(self) -> dict[str, int]:
        """For each storyline with an article due, a hash of all that it is composed from."""
        parts: dict[int, list[Any]] = defaultdict(list)
        for row in self.rows:
            parts[self.storylines[row.story]].append((row.number, row.story))
        due = {self.storylines[row.story] for row, is_context in self._pairs() if not is_context}
        return {
            storyline_id(n): zlib.crc32(repr((sorted(parts[n]), self.recaps.get(n))).encode())
            for n in due
        }

    def _pairs(self) -> Iterable[tuple[Stored, bool]]:
        return zip(self.rows, self.is_context, strict=True)


def due_storylines(db: Connection) -> list[int]:
    return column(db, f"SELECT DISTINCT storyline FROM stories WHERE number IN {_DUE_STORIES}")


def storyline_sizes(db: Connection) -> dict[int, int]:
    """How many articles each storyline of the draft is composed from, the earliest first."""
    rows = db.execute(
        "SELECT (SELECT storyline FROM stories WHERE number = story), count(*) FROM articles"
        f" WHERE {_DRAFTED} GROUP BY 1 ORDER BY min(time), 1",
        (dumps(due_storylines(db)), _first_recent_edition(db)),
    )
    return dict(rows)


def _first_recent_edition(db: Connection) -> int | None:
    recent = "SELECT min(number) FROM editions WHERE time >= (SELECT max(time) FROM editions) - ?"
    number: int | None = single(db, recent, LONGEST_PAUSE_SECONDS)
    return number


def marked_names(markings: Iterable[MarkedName]) -> list[MarkedName]:
    """The first of these for each name and set of statuses, as another text would take it."""
    firsts: dict[object, MarkedName] = {}
    for one in markings:
        firsts.setdefault((one.name, statuses(one.notice)), one._replace(sentence=-1))
    return list(firsts.values())


def settings_keeping_all(settings: Settings, language: Language | None = None) -> Settings:
    """Settings for composing a few stories and dropping none. Own rubrics give the bold words."""
    own = settings.rubrics if isinstance(settings.rubrics, RubricSet) else None
    return replace(
        settings,
        language=language or settings.language,
        rubrics=own and replace(own, keep_unmatched=True),
        watchlist=None,
        order="time",
        top=None,
    )
