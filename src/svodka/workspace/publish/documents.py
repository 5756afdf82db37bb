"""Writing the draft or a past edition to files, publishing the draft, and sending an edition."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from svodka.compose.settings import Settings
from svodka.dates import resolve_zone
from svodka.errors import OutputError, UsageError
from svodka.files import atomic, check_not_input
from svodka.messages import Message
from svodka.model import Digest
from svodka.options import workers_for
from svodka.pipeline.digest_options import GROUPING_OPTIONS, check_blocks, split_options
from svodka.pipeline.documents import Document, File, output_paths
from svodka.pipeline.reading import reading_for
from svodka.render import render_digest, write_digest
from svodka.render.digest_json import count_digest
from svodka.results import Rows
from svodka.run_report import Report
from svodka.workers import Workers
from svodka.workspace.context import Context
from svodka.workspace.draft.composing import Selection
from svodka.workspace.draft.edited import EditedDraft, Parts
from svodka.workspace.draft.layout import Layout
from svodka.workspace.draft.outline import Outline
from svodka.workspace.errors import Outdated
from svodka.workspace.folder import SETTINGS
from svodka.workspace.publish.channel import Channel
from svodka.workspace.publish.editions import (
    check_not_pruned,
    edition_number,
    packed_edition,
    record_edition,
)
from svodka.workspace.publish.packing import Packed, pack_edition, unpack_edition
from svodka.workspace.sources import check_any_works, failed_sources
from svodka.workspace.store import edits
from svodka.workspace.store.database import UPDATE, Connection, load_state, save_state, single
from svodka.workspace.store.upkeep import delete_old_drafts
from svodka.workspace.views import Delivery, Edit

# An edition is today's until midnight, and for at least this long.
_RECENT_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Job:
    """One call that writes documents, with its arguments checked."""

    context: Context
    paths: list[Path]
    template: Path | None
    # None if the call asks for the workspace's own settings, and so for the stored draft.
    settings: Settings | None
    workers: Workers
    report: Report

    @classmethod
    def of(cls, context: Context, output: Any, template: File | None, options: Any) -> Self:
        styles = Path(template) if template else context.config.template
        paths, report = output_paths(output, styles), Report()
        choices, reading = split_options(options)
        reading_for(reading)
        for name in sorted(choices.keys() & set(GROUPING_OPTIONS)):
            raise UsageError(Message("workspace.grouping_is_stored", option=name, file=SETTINGS))
        zone = reading.get("timezone")
        chosen = {k: v for k, v in choices.items() if not isinstance(v, tuple) or v}
        special = chosen or (zone is not None and resolve_zone(zone) != context.config.zone)
        settings = context.settings_with(chosen, reading, report) if special else None
        return cls(context, paths, styles, settings, workers_for(reading), report)

    def write_draft(self, wait: bool) -> Document:
        with self.context.database.alone(UPDATE, self.workers, wait=wait) as free:
            if free:
                self._catch_up()
        settings = self.settings or self.context.settings()
        with self.context.database.reading() as db:
            digest = self._edited(db, settings).digest()
        return self._write(digest)

    def write_edition(self, edition: int | str, *, keep_written: bool = False) -> Document:
        """Write a past edition; with `keep_written`, only to the files that do not have it."""
        with self.context.database.reading() as db:
            number = edition_number(db, edition)
            digest = unpack_edition(packed_edition(db, number))
            files = self._todays_files(db) if keep_written else {}
        paths = [path for path in self.paths if files.get(path) != number]
        return replace(self, paths=paths)._write(digest, number)

    def publish(self, sending: bool, version: str | None) -> Document:
        from svodka.workspace.publish.delivery import edition_channels

        database = self.context.database
        channels = edition_channels(self.context, self.report) if sending else []
        with database.alone(UPDATE, self.workers):
            self._catch_up()
            with database.reading() as db:
                outline = Outline.load(db)
            if version is not None and (outline is None or version != outline.version):
                raise Outdated(Message("workspace.draft_changed"))
            document = None
            while document is None:
                settings = self.settings or self.context.settings()
                with database.reading() as db:
                    packed = pack_edition(self._edited(db, settings), self.workers)
                    seen = _new_edits(db)
                if not packed.articles and (number := self._edition_to_repeat(sending)):
                    self.report.warn(Message("workspace.nothing_new", edition=number))
                    document = self.write_edition(number, keep_written=True)
                else:
                    if not packed.articles:
                        with database.reading() as db:
                            check_any_works(db, self.context.config)
                    document = self._record(packed, seen, channels)
        if sending:
            document.report.add(send(self.context, document.edition, False, self.template).report)
        return document

    def _catch_up(self) -> None:
        (self.context.group_new if self.settings else self.context.refresh)(self.workers)

    def _edited(self, db: Connection, settings: Settings) -> EditedDraft:
        outline = None if self.settings else Outline.load(db)
        # While an update runs, the stored draft may still have the settings of before a save.
        if outline and self.context.has_current_settings(outline):
            parts = Parts.stored(db)
        else:
            since, until = settings.since, settings.until
            chosen = Selection.of_period(db, since, until) if since else Selection.of_draft(db)
            check_blocks(settings, [row.article for row in chosen.rows], self.report)
            composed, labels, _ = chosen.compose(settings, self.workers)
            outline, parts = Outline.of(composed, settings), Parts.of(composed, labels)
        layout = Layout(outline, edits.in_force(db, of_past_editions=bool(settings.since)))
        return EditedDraft(
            outline, layout, parts, settings, failed_sources(db, self.context.config)
        )

    def _edition_to_repeat(self, sending: bool) -> int | None:
        """The edition that stands for an empty one: today's, or one that is still being sent."""
        from svodka.workspace.publish.delivery import last_unsent

        with self.context.database.reading() as db:
            last = edits.next_edition(db) - 1
            return last if self._is_todays(db, last) else last_unsent(db) if sending else None

    def _record(self, packed: Packed, seen: list[Edit], channels: list[Channel]) -> Document | None:
        """Write the files and store the edition; None, and neither, if an edit came meanwhile."""
        from svodka.workspace.publish.delivery import enqueue_edition

        # The files come from the stored form, so that it gives the same bytes again.
        digest = unpack_edition(packed.data)
        since, until = (self.settings.since, self.settings.until) if self.settings else (None, None)
        period = since.timestamp() if since else 0, until.timestamp() if until else float("inf")
        with self.context.database.reading() as db:
            number = edits.next_edition(db)
        try:
            with ExitStack() as files:
                for path in self.paths:
                    data = render_digest(
                        digest,
                        path.suffix,
                        template=self.template,
                        report=self.report,
                        number=number,
                    )
                    files.enter_context(atomic(path)).write_bytes(data)
                self._keep_todays_files()
                with self.context.database.writing() as db:
                    if _new_edits(db) != seen:
                        raise _EditedMeanwhile
                    record_edition(db, digest, packed, self.context.now(), period)
                    written = load_state(db, "edition_files", {}).items()
                    recent = {name: n for name, n in written if self._is_todays(db, n)}
                    new = {str(path.resolve()): number for path in self.paths}
                    save_state(db, "edition_files", recent | new)
                    enqueue_edition(db, number, channels)
                    # The files take their names just before the commit: no edition is without them.
                    files.close()
        except _EditedMeanwhile:
            return None
        # The edition is published even if the disk has no room for this, which can wait.
        with suppress(OutputError):
            delete_old_drafts(self.context.database)
        return self._document(digest, number)

    def _write(self, digest: Digest, edition: int | None = None) -> Document:
        document = self._document(digest, edition)
        with self.context.database.reading() as db:
            number = edition or edits.next_edition(db)
        self._keep_todays_files()
        for path in self.paths:
            check_not_input([path], self.report.paths)
            write_digest(digest, path, template=self.template, report=self.report, number=number)
        return document

    def _document(self, digest: Digest, edition: int | None) -> Document:
        self.report.read = count_digest(digest)["articles"] + sum(digest.left_out.values())
        self.report.failed_sources = list(digest.failed_sources)
        return replace(Document.of(digest, self.report), edition=edition)

    def _is_todays(self, db: Connection, edition: int) -> bool:
        """Whether the edition was published today, and has not been pruned."""
        time = single(db, "SELECT time FROM editions WHERE number = ? AND length(digest)", edition)
        if time is None:
            return False
        now, zone = self.context.now(), self.context.config.zone
        days = {datetime.fromtimestamp(moment, zone).date() for moment in (time, now)}
        return len(days) == 1 or now - time < _RECENT_SECONDS

    def _todays_files(self, db: Connection) -> dict[Path, int]:
        """The outputs that have one of today's editions and no copy yet, each with its number."""
        written = load_state(db, "edition_files", {})
        numbers = {path: written.get(str(path.resolve()), 0) for path in self.paths}
        return {
            path: number
            for path, number in numbers.items()
            if self._is_todays(db, number) and path.exists() and not _copy_of(path, number).exists()
        }

    def _keep_todays_files(self) -> None:
        """Copy the files of today's editions before they are replaced: they may be hand-edited."""
        with self.context.database.reading() as db:
            files = self._todays_files(db)
        for path, number in files.items():
            with atomic(copy := _copy_of(path, number)) as draft:
                shutil.copy2(path, draft)
            self.report.warn(Message("workspace.file_kept", path=path, edition=number, copy=copy))


def send(
    context: Context, edition: int | str | None, again: bool, template: File | None
) -> Rows[Delivery]:
    """Queue an edition for those who lack it, and send all queued editions."""
    from svodka.workspace.publish.delivery import SEND, Sender, edition_channels, enqueue_edition

    report = Report()
    channels = edition_channels(context, report)
    styles = Path(template) if template else context.config.template
    with context.database.alone(SEND):
        with context.database.writing() as db:
            number = edition_number(db, "last" if edition is None else edition)
            check_not_pruned(db, number)
            enqueue_edition(db, number, channels, again=again)
        return Rows(Sender(context, channels, report).send_editions(styles), report)


class _EditedMeanwhile(Exception):
    """An edit came while the edition was being written, which must then be done again."""


def _new_edits(db: Connection) -> list[Edit]:
    return edits.active(db, "edition = ?", edits.next_edition(db))


def _copy_of(path: Path, edition: int) -> Path:
    return path.with_stem(f"{path.stem}.edition-{edition}")
