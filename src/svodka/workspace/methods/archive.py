"""Searching, exporting, backing up and pruning a workspace's articles."""

import sys
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import workers_for
from svodka.pipeline.calls import public
from svodka.pipeline.digest_options import Moment, read_moment
from svodka.pipeline.documents import File
from svodka.render.tables import write_table
from svodka.results import Rows
from svodka.run_report import Report
from svodka.workspace.folder import EXAMPLES
from svodka.workspace.methods.base import Base, Effort, Folder
from svodka.workspace.store import upkeep
from svodka.workspace.store.articles import all_versions
from svodka.workspace.store.database import UPDATE
from svodka.workspace.views import (
    Counts,
    Hit,
    SearchPage,
)


class Archive(Base):
    def counts(self) -> Counts:
        """How many articles, sources and editions there are."""
        with self._database.reading() as db:
            articles, due, editions = db.execute(
                "SELECT (SELECT count(*) FROM articles),"
                " (SELECT count(*) FROM articles WHERE edition IS NULL),"
                " (SELECT count(*) FROM editions)"
            ).fetchone()
        return Counts(articles, due, len(self.config.sources), editions)

    def search(
        self, query: str, *, since: Moment = None, until: Moment = None, limit: int | None = None
    ) -> Rows[Hit]:
        """The articles that match `query`, the latest first; with `limit`, at most so many."""
        from svodka.query import parse
        from svodka.workspace.search import Search

        if limit is not None and limit < 0:
            raise UsageError(Message("workspace.negative_limit", limit=limit))
        with self._database.reading() as db:
            found = Search(db, parse(query), self.timezone, *self._period(since, until))
            hits = list(islice(found.all(), limit and min(limit, sys.maxsize)))
        return Rows(hits, Report(read=len(hits)))

    def search_page(
        self,
        query: str,
        *,
        since: Moment = None,
        until: Moment = None,
        due: bool = False,
        limit: int = 20,
        cursor: str | None = None,
        exact: bool = False,
    ) -> SearchPage:
        """A page of matches, with counts. `due` looks only at what waits for the next edition.

        It reads only as many articles as fill the page. With `exact` it reads every candidate.
        `cursor` is the `next` of the page before.
        """
        from svodka.query import parse
        from svodka.workspace.search import Search

        with self._database.reading() as db:
            found = Search(db, parse(query), self.timezone, *self._period(since, until), due)
            return found.page(limit, cursor, exact)

    def export(
        self,
        *,
        since: Moment = None,
        until: Moment = None,
        labels: bool = False,
        versions: bool = False,
    ) -> Iterator[Article]:
        """The articles in time order, with `story`, `storyline` and `edition` in `extra`.

        With `labels`: those of the stories that were merged, split, confirmed, linked or moved,
        with `story` and `storyline` for `svodka train` and `rubric` for `examples`. With
        `versions`: each article after its other versions, and `current` in `extra` is false for
        all but the latest.
        """
        first, last = self._period(since, until)
        bounds = first.timestamp() if first else 0, last.timestamp() if last else float("inf")
        with self._database.reading() as db:
            if labels:
                yield from upkeep.labelled(db, *bounds)
            else:
                yield from upkeep.exported(db, *bounds, versions)

    def versions(self, article: str) -> Rows[Article]:
        """Every version that was given of the article with this id, the current one last."""
        with self._database.reading() as db:
            return Rows(all_versions(db, str(article)))

    def export_to(self, output: File, **choices: Any) -> Report:
        """Write `export` as a .jsonl, .csv, .xlsx or .parquet file, a row at a time."""
        report = Report()
        write_table(records_of(self.export(**choices), report), Path(output), report)
        return report

    def backup(self, folder: Folder) -> None:
        """Copy the workspace into a new folder, also while other commands run."""
        config = self.config
        named = [config.template, config.model, config.storyline_model, *config.choices.values()]
        named.append(self.folder / EXAMPLES)
        files = [path for path in named if isinstance(path, Path)]
        upkeep.back_up(self._database, Path(folder).expanduser().absolute(), files)

    @public
    def prune(self, before: Moment, *, editions: bool = False, **effort: Unpack[Effort]) -> int:
        """Delete the stories that ended before a date, or "90d" ago, and count their articles.

        What is due or edited stays. So do the editions of that time, unless `editions` is on.
        """
        moment, workers = read_moment(before, self.timezone), workers_for({**effort})
        with self._database.alone(UPDATE, workers):
            self._context.group_new(workers)
            return upkeep.prune(self._database, moment.timestamp(), editions, workers)

    def _period(self, since: Moment, until: Moment) -> tuple[datetime | None, datetime | None]:
        return (
            None if since is None else read_moment(since, self.timezone),
            None if until is None else read_moment(until, self.timezone, end_of_day=True),
        )


def records_of(articles: Iterator[Article], report: Report) -> Iterator[dict[str, Any]]:
    """The articles as rows of a table, counted in `report` as they pass."""
    while batch := list(islice(articles, 1_000)):
        report.read += len(batch)
        yield from Rows(batch).records()
