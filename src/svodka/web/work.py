"""The workspace's long calls, as jobs. Each composes the draft too, so that it opens at once."""

from collections.abc import Sequence
from dataclasses import replace

from svodka.messages import Message
from svodka.pipeline.reading import read
from svodka.pipeline.rubric_sets import labels_of
from svodka.web.jobs import Outcome, Work
from svodka.web.uploads import Uploads
from svodka.workers import Progress
from svodka.workspace.examples import labelled_examples
from svodka.workspace.morning import publish_if_due
from svodka.workspace.rubric_editing import learn_from
from svodka.workspace.views import Update
from svodka.workspace.workspace import Workspace


def refreshing(workspace: Workspace) -> Work:
    return lambda progress: _conclude(workspace, Update(), progress)


def updating(workspace: Workspace) -> Work:
    return lambda progress: _conclude(workspace, workspace.update(progress=progress), progress)


def publishing_on_time(workspace: Workspace) -> Work:
    def work(progress: Progress) -> Outcome:
        publish_if_due(workspace, progress)
        return _conclude(workspace, Update(), progress)

    return work


def adding_sources(workspace: Workspace, addresses: Sequence[str]) -> Work:
    def work(progress: Progress) -> Outcome:
        return _conclude(workspace, workspace.add_sources(addresses, progress=progress), progress)

    return work


def adding_files(workspace: Workspace, uploads: Uploads) -> Work:
    def work(progress: Progress) -> Outcome:
        with uploads:
            update = workspace.add(uploads.paths, progress=progress)
        outcome = _conclude(workspace, update, progress)
        return replace(outcome, notes=tuple(map(uploads.without_folder, outcome.notes)))

    return work


def adding_examples(workspace: Workspace, uploads: Uploads, rubric: str | None) -> Work:
    def work(progress: Progress) -> Outcome:
        with uploads:
            given = read(uploads.paths, timezone=workspace.timezone, progress=progress)
        examples = labelled_examples(given.rows, rubric)
        if unused := 0 if rubric else sum(not labels_of(article) for article in given):
            given.report.warn(Message("digest.examples_unused", count=unused))
        learn_from(workspace.context, examples)
        outcome = _conclude(workspace, Update(report=given.report), progress)
        notes = tuple(map(uploads.without_folder, outcome.notes))
        return replace(outcome, examples=len(set(examples)), notes=notes)

    return work


def _conclude(workspace: Workspace, update: Update, progress: Progress) -> Outcome:
    workspace.refresh(progress=progress)
    report = update.report
    skipped = (
        Message("web.skipped", reason=reason, count=count, places=report.places.get(reason, []))
        for reason, count in report.skipped.most_common()
    )
    return Outcome(update.new, tuple(report.failed_sources), (*skipped, *report.warnings))
