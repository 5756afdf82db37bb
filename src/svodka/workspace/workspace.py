"""`Workspace`: a folder that collects news, drafts the next edition and remembers past ones."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from svodka.collect import Source, World, read_opml
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.calls import public
from svodka.pipeline.digest_options import DigestOptions, Moment, read_moment
from svodka.pipeline.documents import Document, File
from svodka.pipeline.reading import read
from svodka.readers.arguments import is_url
from svodka.readers.inputs import each_input
from svodka.render.tables import write_table
from svodka.results import Rows
from svodka.run_report import Report
from svodka.workers import Progress, Workers
from svodka.workspace import sources
from svodka.workspace.config import Config
from svodka.workspace.context import Context
from svodka.workspace.draft import editing
from svodka.workspace.draft.editing import StoryId
from svodka.workspace.draft.outline import Outline
from svodka.workspace.folder import EXAMPLES, RUBRICS, create_folder, read_text
from svodka.workspace.publish.editions import list_editions
from svodka.workspace.store import edits, upkeep
from svodka.workspace.store.articles import all_versions, story_number
from svodka.workspace.store.database import UPDATE
from svodka.workspace.store.intake import Intake
from svodka.workspace.store.storylines import storyline_id, storyline_number
from svodka.workspace.views import (
    Counts,
    Delivery,
    Doubt,
    Draft,
    Edit,
    Edition,
    Hit,
    SearchPage,
    SourceHealth,
    StoryDetails,
    Update,
    View,
)

Folder = str | PathLike[str]
Outputs = File | Sequence[File]


class Effort(TypedDict, total=False):
    """The number of cores to use; True for a bar, or a function that gets the progress."""

    jobs: int | None
    progress: Progress | bool | None


class Workspace:
    """A folder that collects news, drafts the next edition and remembers the past ones.

    It holds nothing open, and any number of threads and processes may use one at once. A story is
    named by its id, which after a merge leads to the story that took it in, and so is a storyline,
    whose id is like "L12". `since` and `until` are dates, times, or stretches back from now such
    as "24h". Each edit returns its `Edit`.
    """

    def __init__(self, folder: Folder = ".", *, world: World | None = None) -> None:
        """Open the workspace in `folder`. `world` replaces the clock and the resolver of names."""
        self.folder = Path(folder).expanduser().resolve()
        self._context = Context(self.folder, world or World())
        self._database = self._context.database

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    @property
    def context(self) -> Context:
        """What the other modules of this package take. It is no part of the public interface."""
        return self._context

    @property
    def config(self) -> Config:
        """The settings of svodka.toml as they are now."""
        return self._context.config

    @property
    def timezone(self) -> tzinfo:
        return self.config.zone

    @classmethod
    def init(
        cls,
        folder: Folder = ".",
        *,
        title: str | None = None,
        timezone: str | tzinfo | None = None,
        world: World | None = None,
    ) -> Self:
        """Make a workspace whose digests have this `title` and `timezone`, and return it.

        One that is in `folder` already is opened as it is.
        """
        create_folder(Path(folder).expanduser(), title, resolve_zone(timezone))
        return cls(folder, world=world)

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
        workers = _workers(effort)
        with self._database.alone(UPDATE, workers):
            return self._take_in(listed, [], Report(), False, added, workers)

    def remove(self, source: str) -> None:
        """Stop polling the source with this address. Its articles stay."""
        sources.remove_source(self._database, source)

    def sources(self) -> Rows[SourceHealth]:
        """The sources with their status, last success and last error."""
        with self._database.reading() as db:
            return Rows(sources.health_of(db, self.config, self._context.now()))

    def counts(self) -> Counts:
        """How many articles, sources and editions there are."""
        with self._database.reading() as db:
            articles, due, editions = db.execute(
                "SELECT (SELECT count(*) FROM articles),"
                " (SELECT count(*) FROM articles WHERE edition IS NULL),"
                " (SELECT count(*) FROM editions)"
            ).fetchone()
        return Counts(articles, due, len(self.config.sources), editions)

    @public
    def update(self, **effort: Unpack[Effort]) -> Update:
        """Poll every source, put what is new into stories, and send the alerts that are due.

        A source or a sending that fails is only reported.
        """
        from svodka.workspace.publish.alerts import Alerting

        workers, report = _workers(effort), Report()
        alerting = Alerting(self._context, workers, report)
        with self._database.alone(UPDATE, workers):
            alerting.watch()
            update = self._take_in(None, [], report, False, 0, workers)
            count = alerting.check()
        alerting.send()
        return replace(update, alerts=count)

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
        moment, workers = read_moment(before, self.timezone), _workers(effort)
        with self._database.alone(UPDATE, workers):
            self._context.group_new(workers)
            return upkeep.prune(self._database, moment.timestamp(), editions, workers)

    @public
    def refresh(self, **effort: Unpack[Effort]) -> None:
        """Compute the draft now if it is out of date, so that it opens at once later."""
        workers = _workers(effort)
        with self._database.alone(UPDATE, workers):
            self._context.refresh(workers)

    @public
    def draft(
        self,
        section: str | None = None,
        *,
        view: View = "shown",
        offset: int = 0,
        limit: int | None = None,
        refresh: bool = True,
        **effort: Unpack[Effort],
    ) -> Draft:
        """The next edition, with `limit` stories from `offset` on, of one `section` or of all.

        `view` is "shown", "rest", "hidden" or "all". A draft that is out of date is computed again,
        unless an update runs or `refresh` is off; then the stored one comes, marked `stale`.
        """
        from svodka.workspace.draft.pages import draft_page

        if offset < 0 or (limit or 0) < 0:
            raise UsageError(Message("workspace.negative_page"))
        context, page = self._context, slice(offset, None if limit is None else offset + limit)
        with self._database.reading() as db:
            outline = Outline.load(db)
            stale = context.is_stale(db, outline)
            if not (stale and refresh):
                draft = draft_page(db, outline or context.empty_outline(), section, view, page)
                failed = sources.failed_sources(db, self.config)
                return replace(draft, failed_sources=failed, stale=stale)
        context.refresh_if_free(_workers(effort))
        return self.draft(section, view=view, offset=offset, limit=limit, refresh=False)

    def revision(self) -> str:
        """A text that changes with every edit, update, setting or sending. It is cheap to poll."""
        with self._database.reading() as db:
            return self._context.revision(db)

    def story(self, story: StoryId) -> StoryDetails:
        """Any story of the archive, with why each of its articles is there."""
        from svodka.workspace.draft.review import story_details

        with self._database.reading() as db:
            number, layout = story_number(db, story), self._context.layout(db)
            return story_details(db, number, layout, self._context.settings())

    def story_id(self, story: StoryId) -> str:
        """The id that an earlier one leads to."""
        with self._database.reading() as db:
            return str(story_number(db, story))

    def storyline_id(self, id_: StoryId) -> str:
        """The id of a story's storyline, or the one that a storyline's earlier id leads to."""
        with self._database.reading() as db:
            return storyline_id(storyline_number(db, id_))

    def doubts(self, limit: int = 20) -> Rows[Doubt]:
        """Up to `limit` merges and splits to consider in the stored draft, the likeliest first."""
        from svodka.workspace.draft.review import find_doubts

        with self._database.reading() as db:
            return Rows(find_doubts(db, self._context.layout(db), limit))

    def edits(self, *, past: bool = False) -> Rows[Edit]:
        """The edits since the last edition or, with `past`, all; the latest first."""
        with self._database.reading() as db:
            first = 0 if past else edits.next_edition(db)
            return Rows(edits.active(db, "edition >= ?", first)[::-1])

    def hide(self, story: StoryId, hidden: bool = True) -> Edit:
        """Leave a story, or a storyline with its later stories, out; or else bring it back."""
        return editing.record_either(self._context, "hide", story, bool(hidden))

    def pin(self, story: StoryId, pinned: bool = True) -> Edit:
        """Put a storyline first in its section and among the top stories, or unpin it.

        A story that is pinned takes its storyline there, and leads it.
        """
        return editing.pin(self._context, story, bool(pinned))

    def top(self, story: StoryId, place: int | None = 1) -> Edit:
        """Put a storyline at a `place` among the top stories, from 1 on; None takes it out.

        From then on, news adds no top story to this edition and takes none away.
        """
        return editing.place_in_top(self._context, story, place)

    def keep(self, story: StoryId, kept: bool = True) -> Edit:
        """Show a story that is left out as an ad or junk, now and later; or else stop that."""
        return editing.record(self._context, "keep", story, bool(kept))

    def retitle(self, story: StoryId, title: str | None) -> Edit:
        """Rewrite a story's headline. None, or an empty `title`, gives the automatic one back."""
        title = editing.one_line(title or "", editing.LONGEST_TITLE)
        return editing.record(self._context, "retitle", story, title or None)

    def annotate(self, story: StoryId, text: str | None) -> Edit:
        """Rewrite a story's annotation. None, or only spaces, gives the automatic one back."""
        text = text and editing.annotation(text)
        return editing.record(self._context, "annotate", story, text)

    def confirm(
        self, story: StoryId, *, apart: StoryId | None = None, article: str | None = None
    ) -> Edit:
        """Say that a story is grouped rightly, which settles the doubts about it.

        To settle one doubt alone, name the story that stays `apart` or the `article` that stays in.
        """
        return editing.confirm(self._context, story, apart, article)

    def move(self, story: StoryId, rubric: str) -> Edit:
        """Put a storyline, or that of a story, first in `rubric`, now and in later editions."""
        return editing.move(self._context, story, rubric)

    def reorder(
        self, story: StoryId, *, before: StoryId | None = None, after: StoryId | None = None
    ) -> Edit:
        """Put a storyline `before` or `after` another; a story stands for its storyline.

        In another section, this is also a move.
        """
        return editing.reorder(self._context, story, before, after)

    def merge(self, story: StoryId, *others: StoryId) -> Edit:
        """Make the `others` a part of `story`, to which their ids then lead."""
        return editing.merge(self._context, (story, *others))

    def split(self, story: StoryId, articles: str | Sequence[str]) -> Edit:
        """Make a new story and storyline of some `articles`, given by id, and their reprints."""
        ids = [articles] if isinstance(articles, str) else list(map(str, articles))
        return editing.split(self._context, story, ids)

    def merge_storylines(self, storyline: StoryId, *others: StoryId) -> Edit:
        """Move all stories of the `others` into `storyline`. A story stands for its storyline."""
        return editing.merge_storylines(self._context, (storyline, *others))

    def split_storyline(self, storyline: StoryId, stories: StoryId | Sequence[StoryId]) -> Edit:
        """Make a new storyline, which the edit names, of some `stories` of `storyline`."""
        leaving = [stories] if isinstance(stories, str | int) else stories
        return editing.split_storyline(self._context, storyline, leaving)

    def link(self, story: StoryId, storyline: StoryId) -> Edit:
        """Move a story into another storyline, given by its id or by one of its stories."""
        return editing.link(self._context, story, storyline)

    def undo(self, edit: int | None = None) -> Edit:
        """Take back the edit with this number or else the latest, and return it."""
        return editing.undo(self._context, edit)

    @public
    def digest(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        wait: bool = True,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """Write the edited draft to the `output` files, and return it; see `svodka.digest`.

        With `since` it has all of that period, published or not. Without `wait`, a running update
        is not waited for, and the stored draft is taken.
        """
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, options).write_draft(wait)

    @public
    def publish(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        send: bool = False,
        version: str | None = None,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """Like `digest`, and record the draft as the next edition; if anything fails, do neither.

        If there is no news since today's edition, that one is returned and none is recorded.
        `send` sends it. With the `version` of a `Draft`, a draft that has changed is refused.
        """
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, options).publish(send, version)

    def editions(self) -> Rows[Edition]:
        """The published editions, the latest first."""
        with self._database.reading() as db:
            return Rows(list_editions(db, self.timezone))

    @public
    def edition(
        self, number: int | str = "last", output: Outputs = (), *, template: File | None = None
    ) -> Document:
        """Write a published edition to the `output` files exactly as it was, and return it."""
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, {}).write_edition(number)

    @public
    def send(
        self, edition: int | str | None = None, *, again: bool = False, template: File | None = None
    ) -> Rows[Delivery]:
        """Send an edition, by default the last, to those who lack it or, with `again`, to all.

        Earlier sendings are finished too. Returns a row for each message that was sent.
        """
        from svodka.workspace.publish import documents

        return documents.send(self._context, edition, again, template)

    def read_rubrics(self) -> str:
        """The text of rubrics.toml."""
        return read_text(self.folder / RUBRICS)

    def save_rubrics(self, text: str, *, previous: str | None = None) -> None:
        """Replace rubrics.toml, if `text` is valid and the file still reads as `previous`."""
        from svodka.workspace import rubric_editing

        rubric_editing.save(self._context, text, previous)

    def rubrics(self) -> list[dict[str, Any]]:
        """The `[[rubric]]` tables of the file as they are written, with nested ones in `rubric`."""
        from svodka.workspace import rubric_editing

        return rubric_editing.tables_of(self.read_rubrics())

    def set_rubrics(
        self, rubrics: Sequence[Mapping[str, Any]], *, previous: str | None = None
    ) -> None:
        """Like `save_rubrics`, from tables. The file's comments stay."""
        from svodka.workspace import rubric_editing

        self.save_rubrics(rubric_editing.text_of(rubrics, self.read_rubrics()), previous=previous)

    def preview_rubric(
        self, tables: Sequence[Mapping[str, Any]], *, limit: int = 20, exact: bool = False
    ) -> SearchPage:
        """What a rubric matches in the draft. `tables` are its parents' and then its own."""
        from svodka.workspace import rubric_editing
        from svodka.workspace.search import Search

        query = rubric_editing.query_of(tables)
        with self._database.reading() as db:
            return Search(db, query, self.timezone, due=True).page(limit, None, exact)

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

    def _period(self, since: Moment, until: Moment) -> tuple[datetime | None, datetime | None]:
        return (
            None if since is None else read_moment(since, self.timezone),
            None if until is None else read_moment(until, self.timezone, end_of_day=True),
        )


def _workers(effort: Effort) -> Workers:
    return workers_for({**effort})


def records_of(articles: Iterator[Article], report: Report) -> Iterator[dict[str, Any]]:
    """The articles as rows of a table, counted in `report` as they pass."""
    while batch := list(islice(articles, 1_000)):
        report.read += len(batch)
        yield from Rows(batch).records()
