"""Writing, publishing and sending the digests of a workspace."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from svodka.api.digest_settings import DigestOptions, split_options
from svodka.api.documents import Document, File, output_paths
from svodka.api.options import workers_for
from svodka.api.reading import reading_for
from svodka.api.rows import Rows
from svodka.api.workspace_base import UPDATE, WorkspaceBase
from svodka.compose import Settings
from svodka.dates import resolve_zone
from svodka.errors import UsageError
from svodka.files import atomic
from svodka.model import Digest, count_articles
from svodka.render import render_digest
from svodka.report import Report
from svodka.workers import Workers
from svodka.workspace import edits
from svodka.workspace.codec import pack_edition, unpack_edition
from svodka.workspace.database import single
from svodka.workspace.desk import edited_digest, stored_stories
from svodka.workspace.drafting import Basis
from svodka.workspace.editions import edition_number, list_editions, packed_edition, record_edition
from svodka.workspace.errors import Outdated
from svodka.workspace.folder import SETTINGS
from svodka.workspace.layout import Layout
from svodka.workspace.outline import Outline
from svodka.workspace.sources import failed_sources
from svodka.workspace.views import Delivery, Edit, Edition

if TYPE_CHECKING:
    from svodka.workspace.mailing import Mailing

Outputs = File | Sequence[File]


class _EditedMeanwhile(Exception):
    """An edit came while the edition was being written, which must then be done again."""


class Press(WorkspaceBase):
    def digest(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        wait: bool = True,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """The draft with its edits; with `since`, all of that period, published or not.

        Without `wait`, a running update is not waited for, and the stored draft is taken.
        """
        template = template or self.config.template
        paths = output_paths(output, template)
        settings, workers, report = self._call(options)
        with self._database.alone(UPDATE, workers, wait=wait) as free:
            if free:
                self._catch_up(settings, workers)
        document = _document(self._compose(settings, workers)[0], report)
        for path in paths:
            document.write(path, template=template)
        return document

    def publish(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        send: bool = False,
        version: str | None = None,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """Write the draft and record it as the next edition; if anything fails, do neither.

        With the `version` of a `Draft`, refuse if the draft has been computed anew since.
        """
        from svodka.workspace.delivery import last_unsent

        template = template or self.config.template
        paths = output_paths(output, template)
        settings, workers, report = self._call(options)
        mailing = self._mailing() if send else None
        with self._database.alone(UPDATE, workers):
            self._catch_up(settings, workers)
            with self._database.reading() as db:
                outline, number = Outline.load(db), last_unsent(db) if send else None
                if single(db, "SELECT 1 FROM articles WHERE edition IS NULL"):
                    number = None
            if version is not None and (outline is None or version != outline.version):
                raise Outdated("the draft has changed since it was opened; look at it again")
            # A run that was cut short while sending is finished, not followed by an empty edition.
            document = self.edition(number, paths, template=template) if number else None
            while document is None:
                with suppress(_EditedMeanwhile):
                    document = self._record(settings, workers, report, paths, template, mailing)
        if send:
            document.report.add(self.send(document.edition, template=template).report)
        return document

    def editions(self) -> Rows[Edition]:
        """The latest first."""
        with self._database.reading() as db:
            return Rows(list_editions(db, self.timezone))

    def edition(
        self, number: int | str = "last", output: Outputs = (), *, template: File | None = None
    ) -> Document:
        """A published edition, exactly as it was."""
        template = template or self.config.template
        paths = output_paths(output, template)
        with self._database.reading() as db:
            number = edition_number(db, number)
            document = _document(unpack_edition(packed_edition(db, number)), Report(), number)
        for path in paths:
            document.write(path, template=template)
        return document

    def send(
        self, edition: int | str | None = None, *, again: bool = False, template: File | None = None
    ) -> Rows[Delivery]:
        """Mail an edition, by default the last, to those who lack it; finish earlier ones too."""
        from svodka.workspace.delivery import Post, enqueue

        mailing, report = self._mailing(), Report()
        styles = Path(template) if template else self.config.template
        with self._database.alone("send"):
            with self._database.writing() as db:
                number = edition_number(db, "last" if edition is None else edition)
                # A pruned edition is refused before it is queued.
                packed_edition(db, number)
                enqueue(db, number, mailing, again=again)
            return Rows(Post(self._database, mailing, styles, report).send_queue(), report)

    def _record(
        self,
        settings: Settings | None,
        workers: Workers,
        report: Report,
        paths: list[Path],
        template: File | None,
        mailing: "Mailing | None",
    ) -> Document:
        from svodka.workspace.delivery import enqueue

        digest, seen = self._compose(settings, workers)
        packed = pack_edition(digest)
        # The files come from the stored form, so that it gives the same bytes again.
        digest, styles = unpack_edition(packed), Path(template) if template else None
        with ExitStack() as files:
            for path in paths:
                data = render_digest(digest, path.suffix, template=styles, report=report)
                files.enter_context(atomic(path)).write_bytes(data)
            with self._database.writing() as db:
                if edits.standing(db, "edition = ?", edits.next_edition(db)) != seen:
                    raise _EditedMeanwhile
                number = record_edition(db, digest, packed, self._now(), _period(settings))
                if mailing:
                    enqueue(db, number, mailing)
                # The files take their names just before the commit: no edition is without them.
                files.close()
        return _document(digest, report, number)

    def _mailing(self) -> "Mailing":
        from svodka.workspace.mailing import read_mailing

        return read_mailing(self.config.mail, f"{self.folder / SETTINGS}, [mail]")

    def _call(self, options: Any) -> tuple[Settings | None, Workers, Report]:
        """The settings are None if the call asks for the workspace's own."""
        choices, reading = split_options(options)
        reading_for(reading)
        if "granularity" in choices:
            raise UsageError(f"a workspace's stories are stored; set granularity in {SETTINGS}")
        report = Report()
        zone = reading.get("timezone")
        chosen = {name: value for name, value in choices.items() if not _is_empty(value)}
        special = chosen or (zone is not None and resolve_zone(zone) != self.timezone)
        settings = self._settings_with(chosen, reading, report) if special else None
        return settings, workers_for(reading), report

    def _catch_up(self, settings: Settings | None, workers: Workers) -> None:
        (self._group_new if settings else self._refresh)(workers)

    def _compose(self, settings: Settings | None, workers: Workers) -> tuple[Digest, list[Edit]]:
        """The edited digest, and the edits since the last edition that it was made with."""
        with self._database.reading() as db:
            outline = None if settings else Outline.load(db)
            settings = settings or self._settings()
            if outline:
                stories = stored_stories(db, [s for *_, ids in outline.sections for s in ids])
            else:
                since, until = settings.since, settings.until
                basis = Basis.of_period(db, since, until) if since else Basis.of_draft(db)
                composed = basis.compose(settings, workers)
                outline, stories = Outline.of(composed), {s.id: s for s in composed.stories}
            layout = Layout(outline, edits.in_force(db, of_past_editions=bool(settings.since)))
            seen = edits.standing(db, "edition = ?", edits.next_edition(db))
            failed = failed_sources(db, self.config)
        digest = edited_digest(outline, stories, layout, settings, workers)
        return replace(digest, failed_sources=failed), seen


def _is_empty(value: Any) -> bool:
    return isinstance(value, tuple) and not value


def _period(settings: Settings | None) -> tuple[float, float]:
    since, until = (settings.since, settings.until) if settings else (None, None)
    return since.timestamp() if since else 0, until.timestamp() if until else float("inf")


def _document(digest: Digest, report: Report, edition: int | None = None) -> Document:
    report.read = count_articles(digest.stories) + sum(digest.left_out.values())
    report.failed_sources = list(digest.failed_sources)
    return replace(Document.of(digest, report), edition=edition)
