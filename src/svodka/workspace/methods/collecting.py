"""Adding sources and articles to a workspace, and updating it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from svodka.collect import Source, read_opml
from svodka.model import Article
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.calls import public
from svodka.pipeline.reading import read
from svodka.readers.arguments import is_url
from svodka.readers.inputs import each_input
from svodka.results import Rows
from svodka.run_report import Report
from svodka.workers import Workers
from svodka.workspace import sources
from svodka.workspace.methods.base import Base, Effort
from svodka.workspace.store.database import UPDATE
from svodka.workspace.store.intake import Intake
from svodka.workspace.views import (
    SourceHealth,
    Update,
)


class Collecting(Base):
    @public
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
        unless `poll` is off. `options` are those of `read`. Returns the counts of what was stored.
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
        rows = read(others, **options) if others else Rows[Article]([])
        given, report = list(rows), rows.report
        del rows
        addresses, added = sources.add_sources(self._database, addresses) if addresses else ([], 0)
        if not given and not poll:
            return Update(sources_added=added)
        with self._database.alone(UPDATE, workers):
            return self._take_in(addresses if poll else [], given, report, archive, added, workers)

    @public
    def add_sources(
        self, addresses: Sequence[str], *, poll: bool = True, **effort: Unpack[Effort]
    ) -> Update:
        """Like `add`, but each is an address, also as outlet.example or @channel; never a file."""
        listed, added = sources.add_sources(self._database, [Source(a.strip()) for a in addresses])
        if not poll:
            return Update(sources_added=added)
        workers = workers_for({**effort})
        with self._database.alone(UPDATE, workers):
            return self._take_in(listed, [], Report(), False, added, workers)

    def remove(self, source: str) -> None:
        """Stop polling the source with this address. Its articles stay."""
        sources.remove_source(self._database, source)

    def sources(self) -> Rows[SourceHealth]:
        """The sources with their status, last success and last error."""
        with self._database.reading() as db:
            return Rows(sources.health_of(db, self.config, self._context.now()))

    @public
    def update(self, **effort: Unpack[Effort]) -> Update:
        """Poll every source, put what is new into stories, and send the alerts that are due.

        A source or a sending that fails is only reported.
        """
        from svodka.workspace.publish.alerts import Alerting

        workers, report = workers_for({**effort}), Report()
        alerting = Alerting(self._context, workers, report)
        with self._database.alone(UPDATE, workers):
            alerting.watch()
            update = self._take_in(None, [], report, False, 0, workers)
            count = alerting.check()
        alerting.send()
        return replace(update, alerts=count)

    def _take_in(
        self,
        addresses: Sequence[Source] | None,
        given: list[Article],
        report: Report,
        archive: bool,
        added: int,
        workers: Workers,
    ) -> Update:
        """Store, poll and group. The caller holds the lock on updates."""
        config, intake = self.config, Intake(self._database, self._context.now())
        sources.mark_former_readings(self._database, config.zone)
        intake.store_given(given, archive, workers)
        # Grouping reads them again a window at a time, and needs the memory.
        given.clear()
        collection = sources.Collection(intake, config, report, workers, self._context.world)
        collection.collect(config.sources if addresses is None else addresses)
        self._context.group_new(workers)
        counts = intake.counts
        added = max(added + counts["sources_added"], 0)
        return Update(counts["new"], counts["revised"], counts["archived"], added, report)
