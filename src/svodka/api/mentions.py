"""The verbs `mentions`, `report` and `correct_tone`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np

from svodka.compose.report.assembly import Material, compose_report
from svodka.compose.report.periods import choose_period, latest_time, moment_of
from svodka.compose.settings import Settings
from svodka.errors import UsageError
from svodka.files import check_not_input, check_writable
from svodka.messages import Message
from svodka.model import Article, Language
from svodka.options import READING_HELP, SCALE_HELP, Inputs, with_help, workers_for
from svodka.pipeline.digest_options import check_blocks, make_settings, split_options
from svodka.pipeline.documents import File, as_paths
from svodka.pipeline.mentions import (
    MENTION_HELP,
    MentionOptions,
    MentionRow,
    ReportDocument,
    ToneLabel,
    list_mentions,
    mention_rows,
    protect,
    read_corrections,
    warn_of_unknown_ids,
)
from svodka.pipeline.reading import read
from svodka.readers.settings.objects import Objects, load_objects
from svodka.render.report_files import check_report_format
from svodka.results import Rows
from svodka.run_report import Report
from svodka.scale.inputs import Folder, LargeRun, Spooled, check_no_cluster, read_or_spool
from svodka.stages.mentions import Watchlist
from svodka.text import chronological
from svodka.workspace.folder import is_workspace

if TYPE_CHECKING:
    from svodka.workspace.context import Context


@overload
def mentions(
    inputs: Inputs = None, *, labels: Literal[True], **options: Any
) -> Rows[ToneLabel]: ...
@overload
def mentions(inputs: Inputs = None, **options: Any) -> Rows[MentionRow]: ...
@with_help(MENTION_HELP, SCALE_HELP, READING_HELP)  # type: ignore[misc]
def mentions(
    inputs: Inputs = None,
    *,
    objects: Objects | None = None,
    corrections: Inputs = None,
    workspace: File | None = None,
    ads: bool = False,
    labels: bool = False,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[MentionOptions],
) -> Rows[Any]:
    """Find the articles that name each object, with the role, the tone and who is quoted.

    Returns a row for each article and object, the earliest first.

    Args:
        inputs: The articles, in any form that `read` takes. Without them, the workspace's.
        ads: Also list the mentions in ads, which a report counts apart.
        labels: Give only the corrected tones, as rows with `text`, `start`, `end` and `tone`.
    """
    run = _Run.start(inputs, objects, corrections, workspace, dict(options), cluster, work_dir)
    workers = workers_for(options)
    if run.spooled:
        from svodka.scale.mentions import sharded_mentions

        found = sharded_mentions(run.spooled, run.watchlist, run.settings)
    elif run.context is None:
        found = list_mentions(run.articles, run.watchlist, run.settings, workers)
    else:
        from svodka.workspace.mentions import corrected_mentions, find_stored_mentions

        if labels:
            found = corrected_mentions(run.context, run.watchlist)
        else:
            found = find_stored_mentions(run.context, run.watchlist, run.settings, workers)
        run.report.read = len({mention.article.id for mention in found})
    return mention_rows(found, run.report, ads=ads, labels=labels)


@with_help(MENTION_HELP, SCALE_HELP, READING_HELP)
def report(
    inputs: Inputs = None,
    output: File | Sequence[File] = (),
    *,
    objects: Objects | None = None,
    releases: Inputs = None,
    corrections: Inputs = None,
    workspace: File | None = None,
    template: File | None = None,
    title: str | None = None,
    language: Language | None = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[MentionOptions],
) -> ReportDocument:
    """Report what was said of your own object and its rivals, by default in the last seven days.

    Returns the report with the account of the run; its `write` method saves further formats.

    Args:
        inputs: The articles, in any form that `read` takes. Without them, the workspace's.
        output: A .docx, .html, .pdf, .md, .xlsx or .json file, or a list of them.
        releases: Your own press releases, as articles, to see who carried each.
        template: Your own DOCX, for its styles, header and footer.
        title: The document's title.
        language: That of the labels, "ru" or "en"; by default that of most articles.
    """
    paths = as_paths(output)
    for path in paths:
        check_report_format(path, Path(template) if template else None)
        check_writable(path)
    given = {**options, "title": title, "language": language}
    run = _Run.start(inputs, objects, corrections, workspace, given, cluster, work_dir)
    own_releases = run.read_releases(releases, options)
    check_not_input(paths, run.report.paths)
    settings, workers = run.settings, workers_for(options)
    if run.spooled:
        from svodka.scale.mentions import sharded_report

        composed = sharded_report(run.spooled, run.watchlist, settings, own_releases)
    elif run.context is None:
        now = datetime.now(settings.timezone)
        times = np.array([moment_of(article, settings.timezone) for article in run.articles])
        period = choose_period(settings.since, settings.until, now, latest_time(times, now))
        material = Material(run.articles, times, releases=own_releases)
        composed = compose_report(material, period, run.watchlist, settings, workers)
    else:
        from svodka.workspace.mentions import report_on_workspace

        composed = report_on_workspace(run.context, run.watchlist, settings, own_releases, workers)
        run.report.read, template = composed.articles, template or run.context.config.template
    document = ReportDocument.of(composed, run.report)
    for path in paths:
        document.write(path, template=template)
    return document


def correct_tone(id: str, object: str, tone: str | None, *, workspace: File = ".") -> None:
    """Set the tone of a mention in a workspace. It then wins over a supplied or guessed one.

    Args:
        id: The article's id, as `mentions` gives it.
        object: The object's name in the workspace's objects.toml.
        tone: "negative", "neutral" or "positive", also in Russian; None takes a correction back.
        workspace: The workspace's folder, by default the current one.
    """
    from svodka.workspace import mentions as stored

    stored.correct_tone(_open(workspace), str(id), object, tone)


@dataclass(frozen=True)
class _Run:
    """The checked arguments of a call, with its articles in memory or on disk, or its workspace."""

    watchlist: Watchlist
    settings: Settings
    report: Report
    articles: Sequence[Article] = ()
    context: "Context | None" = None
    spooled: Spooled | None = None

    @classmethod
    def start(
        cls,
        inputs: Inputs,
        objects: Objects | None,
        corrections: Inputs,
        workspace: File | None,
        options: dict[str, Any],
        cluster: str | None,
        work_dir: Folder,
    ) -> "_Run":
        known = {*MentionOptions.__annotations__, "title", "language"}
        if unknown := sorted(options.keys() - known):
            raise UsageError(Message("digest.unknown_option", name=unknown[0], known=sorted(known)))
        (choices, reading), notes = split_options(options), Report()
        protect(notes, objects)
        if inputs is None:
            from svodka.workspace.mentions import settings_of, watchlist_of

            check_no_cluster(cluster)
            if workspace is None and not is_workspace(Path()):
                raise UsageError(Message("workspace.no_input"))
            context = _open(workspace or ".")
            stored = watchlist_of(context, objects)
            tones = {**stored.corrections, **read_corrections(corrections, stored.objects, notes)}
            settings = settings_of(context, choices, reading, notes)
            return cls(replace(stored, corrections=tones), settings, notes, context=context)
        if workspace is not None:
            raise UsageError(Message("mentions.workspace_takes_no_input"))
        if objects is None:
            raise UsageError(Message("mentions.needs_objects"))
        followed = load_objects(objects)
        watchlist = Watchlist(followed, read_corrections(corrections, followed, notes))
        settings = make_settings(choices, reading, notes)
        large_run = LargeRun(reading, cluster, work_dir)
        given, report = read_or_spool(inputs, large_run), large_run.reading.report
        report.add(notes)
        if isinstance(given, Spooled):
            warn_of_unknown_ids(watchlist.corrections, given.spool.ids, report)
            return cls(watchlist, settings, report, spooled=given)
        check_blocks(settings, given.rows, given.report)
        warn_of_unknown_ids(watchlist.corrections, (one.id for one in given), given.report)
        articles = [given.rows[position] for position in chronological(given.rows)]
        return cls(watchlist, settings, given.report, articles)

    def read_releases(self, releases: Inputs, options: MentionOptions) -> list[Article]:
        if releases is None:
            return []
        given = read(releases, timezone=self.settings.timezone, strict=options.get("strict", False))
        self.report.add(given.report)
        return [given.rows[position] for position in chronological(given.rows)]


def _open(folder: File) -> "Context":
    from svodka.collect import World
    from svodka.workspace.context import Context

    return Context(Path(folder).expanduser().resolve(), World())
