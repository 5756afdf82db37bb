"""`Workspace`: a folder that collects news, drafts the next edition and remembers past ones."""

import sys
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from itertools import islice
from pathlib import Path
from typing import Any, Self, Unpack

from svodka.api.digest_settings import Moment, read_moment
from svodka.api.documents import File
from svodka.api.options import Inputs, Options, workers_for
from svodka.api.reading import read
from svodka.api.rows import Rows
from svodka.api.workspace_base import UPDATE, Effort, Folder
from svodka.api.workspace_desk import Desk
from svodka.api.workspace_press import Press
from svodka.api.workspace_rubrics import RubricFile
from svodka.collect import Source, World, read_opml
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.model import Article
from svodka.query import parse
from svodka.readers.arguments import is_url
from svodka.readers.inputs import each_input
from svodka.render.tables import write_table
from svodka.report import Report
from svodka.workers import Workers
from svodka.workspace import sources, upkeep
from svodka.workspace.folder import create_folder
from svodka.workspace.intake import Intake
from svodka.workspace.search import Search
from svodka.workspace.views import Counts, Hit, SearchPage, SourceHealth, Update


class Workspace(Desk, Press, RubricFile):
    """It holds nothing open, and any number of threads and processes may use one at once."""

    @classmethod
    def init(
        cls,
        folder: Folder = ".",
        *,
        title: str | None = None,
        timezone: str | tzinfo | None = None,
        world: World | None = None,
    ) -> Self:
        """Make a workspace with no sources. One that is there already is opened as it is."""
        create_folder(Path(folder).expanduser(), title, resolve_zone(timezone))
        return cls(folder, world=world)

    def add(
        self,
        inputs: Inputs,
        *,
        archive: bool = False,
        poll: bool = True,
        **options: Unpack[Options],
    ) -> Update:
        """Add sources, by address or in an .opml file, and any articles that `read` takes.

        With `archive` the articles are searched but not drafted. New sources are polled at once,
        unless `poll` is off.
        """
        workers, addresses, others = workers_for(options), [], []
        for item in each_input(inputs):
            if isinstance(item, Path) and item.suffix.lower() == ".opml":
                addresses += read_opml(item)
            elif isinstance(item, str) and is_url(item):
                addresses.append(Source(item))
            else:
                others.append(item)
        options["timezone"] = options.get("timezone") or self.timezone
        given = read(others, **options) if others else Rows[Article]([])
        addresses, added = sources.add_sources(self._database, addresses) if addresses else ([], 0)
        if not given and not poll:
            return Update(sources_added=added)
        return self._take_in(addresses if poll else [], given, archive, added, workers)

    def add_sources(
        self, addresses: Sequence[str], *, poll: bool = True, **effort: Unpack[Effort]
    ) -> Update:
        """Like `add`, but each is an address, also as outlet.example or @channel; never a file."""
        listed, added = sources.add_sources(self._database, [Source(a.strip()) for a in addresses])
        if not poll:
            return Update(sources_added=added)
        return self._take_in(listed, Rows([]), False, added, Workers(**effort))

    def remove(self, source: str) -> None:
        """Stop polling a source. Its articles stay."""
        sources.remove_source(self._database, source)

    def sources(self) -> Rows[SourceHealth]:
        with self._database.reading() as db:
            return Rows(sources.health_of(db, self.config, self._now()))

    def counts(self) -> Counts:
        with self._database.reading() as db:
            articles, due, editions = db.execute(
                "SELECT (SELECT count(*) FROM articles),"
                " (SELECT count(*) FROM articles WHERE edition IS NULL),"
                " (SELECT count(*) FROM editions)"
            ).fetchone()
        return Counts(articles, due, len(self.config.sources), editions)

    def update(self, **effort: Unpack[Effort]) -> Update:
        """Poll every source, and put what is new into stories. A failed source is only reported."""
        return self._take_in(None, Rows([]), False, 0, Workers(**effort))

    def search(
        self, query: str, *, since: Moment = None, until: Moment = None, limit: int | None = None
    ) -> Rows[Hit]:
        """The articles that match, the latest first."""
        if limit is not None and limit < 0:
            raise UsageError(f"limit cannot be negative, as {limit} is")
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
        """
        with self._database.reading() as db:
            found = Search(db, parse(query), self.timezone, *self._period(since, until), due)
            return found.page(limit, cursor, exact)

    def export(
        self, *, since: Moment = None, until: Moment = None, labels: bool = False
    ) -> Iterator[Article]:
        """The articles in time order, with `story` and `edition` in `extra`.

        With `labels`: those of the stories that were merged, split, confirmed or moved, with
        `story` for `svodka train` and `rubric` for `examples`.
        """
        first, last = self._period(since, until)
        bounds = first.timestamp() if first else 0, last.timestamp() if last else float("inf")
        with self._database.reading() as db:
            yield from upkeep.labelled(db, *bounds) if labels else upkeep.exported(db, *bounds)

    def export_to(self, output: File, **choices: Any) -> Report:
        """Write `export` as a .jsonl, .csv, .xlsx or .parquet file, a row at a time."""
        report = Report()
        write_table(records_of(self.export(**choices), report), Path(output), report)
        return report

    def backup(self, folder: Folder) -> None:
        """Copy the workspace into a new folder, also while other commands run."""
        config = self.config
        named = [config.template, config.model, *config.choices.values()]
        files = [path for path in named if isinstance(path, Path)]
        upkeep.back_up(self._database, Path(folder).expanduser().absolute(), files)

    def prune(self, before: Moment, *, editions: bool = False, **effort: Unpack[Effort]) -> int:
        """Delete the stories that ended before a date, or "90d" ago, and count their articles.

        What is due or edited stays. So do the editions of that time, unless `editions` is on.
        """
        moment, workers = read_moment(before, self.timezone), Workers(**effort)
        with self._database.alone(UPDATE, workers):
            self._group_new(workers)
            return upkeep.prune(self._database, moment.timestamp(), editions, workers)

    def _take_in(
        self,
        addresses: Sequence[Source] | None,
        given: Rows[Article],
        archive: bool,
        added: int,
        workers: Workers,
    ) -> Update:
        with self._database.alone(UPDATE, workers):
            config, intake = self.config, Intake(self._database, self._now())
            intake.store_given(given.rows, archive, workers)
            collection = sources.Collection(intake, config, given.report, workers, self._world)
            collection.collect(config.sources if addresses is None else addresses)
            self._group_new(workers)
        counts = intake.counts
        added = max(added + counts["sources_added"], 0)
        return Update(counts["new"], counts["revised"], counts["archived"], added, given.report)

    def _period(self, since: Moment, until: Moment) -> tuple[datetime | None, datetime | None]:
        return (
            None if since is None else read_moment(since, self.timezone),
            None if until is None else read_moment(until, self.timezone, end_of_day=True),
        )


def records_of(articles: Iterator[Article], report: Report) -> Iterator[dict[str, Any]]:
    while batch := list(islice(articles, 1_000)):
        report.read += len(batch)
        yield from Rows(batch).records()
