"""The verbs `digest` and `map`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from svodka.compose.digest import assemble_digest, with_failed_sources
from svodka.compose.selection import Selection, select_articles
from svodka.compose.settings import Settings
from svodka.errors import UsageError
from svodka.files import check_not_input
from svodka.messages import Message
from svodka.model import Article, Digest
from svodka.options import READING_HELP, SCALE_HELP, Inputs, Options, with_help, workers_for
from svodka.pipeline.digest_options import (
    DIGEST_HELP,
    DigestOptions,
    check_blocks,
    make_settings,
    split_options,
)
from svodka.pipeline.documents import Document, File, ThemeMap, map_paths, output_paths
from svodka.pipeline.own_columns import group_column
from svodka.pipeline.reading import read
from svodka.readers.inputs import each_input
from svodka.render import DATA_FORMATS
from svodka.results import Rows
from svodka.run_report import Report
from svodka.scale.inputs import Folder, LargeRun, Spooled, check_no_cluster, read_or_spool
from svodka.text import chronological
from svodka.workers import Workers


@with_help(DIGEST_HELP, SCALE_HELP, READING_HELP)
def digest(
    inputs: Inputs = None,
    output: File | Sequence[File] = (),
    *,
    template: File | None = None,
    story_column: str | None = None,
    workspace: File | None = None,
    publish: bool = False,
    send: bool = False,
    edition: int | str | None = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[DigestOptions],
) -> Document:
    """Make a digest, and write it to each `output` in the format that its suffix names.

    Returns the digest with the `report` of the run; its `write` method saves further formats.

    Args:
        inputs: Files, folders, URLs, texts, dicts, articles or a frame. Without them the digest
            is the draft of the workspace.
        output: A .docx, .html, .pdf, .md, .xlsx, .json or .atom file, or a list of them.
        template: Your own DOCX, for its styles, header and footer.
        story_column: The input's column that holds your own grouping into stories.
        workspace: The workspace's folder, by default the current one.
        publish: Record the workspace's draft as an edition.
        send: Mail the edition.
        edition: The number of a past edition to give in place of the draft, or "last".
    """
    if story_column is not None and (
        inputs is None
        or any(options.get(n) is not None for n in ("method", "granularity", "model"))
    ):
        raise UsageError(Message("library.story_column_alone"))
    if inputs is None:
        from svodka.api.workspace import workspace_digest

        check_no_cluster(cluster)
        return workspace_digest(workspace, output, template, publish, send, edition, options)
    if workspace is not None or publish or send or edition is not None:
        raise UsageError(Message("digest.workspace_takes_no_input"))
    paths = output_paths(output, template)
    inputs, settings, reading, notes = _prepare(inputs, paths, options)
    large_run = LargeRun(reading, cluster, work_dir)
    given = read_or_spool(inputs, large_run)
    large_run.reading.report.add(notes)
    if isinstance(given, Spooled):
        from svodka.scale.digest import sharded_digest

        document = _document(
            sharded_digest(given, settings, story_column), large_run.reading.report
        )
    else:
        lazy = bool(paths) and not any(path.suffix.lower() in DATA_FORMATS for path in paths)
        document, _ = _compose(given, settings, workers_for(reading), story_column, lazy)
    for path in paths:
        document.write(path, template=template)
    return document


@with_help(DIGEST_HELP, READING_HELP)
def map(
    inputs: Inputs | Digest,
    output: File | Sequence[File] = (),
    *,
    workspace: File | None = None,
    **options: Unpack[DigestOptions],
) -> ThemeMap:
    """Draw the stories of a digest as a map, with an island for each section.

    Returns the map, which shows in a notebook and has a `write` method.

    Args:
        inputs: A digest, or whatever `digest` takes to make one.
        output: An .html or .svg file, or a list of them.
        workspace: With None for `inputs`, the workspace whose draft is drawn.
    """
    from svodka.compose.map_layout import lay_out_map

    paths, selection = map_paths(output), None
    if inputs is None:
        inputs = digest(workspace=workspace, **options)
    elif not isinstance(inputs, Digest):
        options["detail"] = "headlines"
        sources, settings, reading, notes = _prepare(inputs, paths, options)
        given = read(sources, **reading)
        given.report.add(notes)
        inputs, selection = _compose(given, settings, workers_for(reading))
    workers_for(options).report_progress(Message("digest.drawing_map"), 0)
    report = inputs.report if isinstance(inputs, Document) else Report()
    drawn = ThemeMap(inputs, lay_out_map(inputs, selection), report)
    for path in paths:
        drawn.write(path)
    return drawn


def _prepare(
    inputs: Inputs, outputs: list[Path], options: DigestOptions
) -> tuple[list[Any], Settings, Options, Report]:
    """The inputs, the checked settings, the options for reading, and the warnings so far."""
    inputs = list(each_input(inputs))
    check_not_input(outputs, (item for item in inputs if isinstance(item, Path)))
    (choices, reading), notes = split_options(options), Report()
    return inputs, make_settings(choices, reading, notes), reading, notes


def _compose(
    given: Rows[Article],
    settings: Settings,
    workers: Workers,
    story_column: str | None = None,
    lazy: bool = False,
) -> tuple[Document, Selection]:
    check_blocks(settings, given.rows, given.report)
    if story_column is not None:
        labels = zip(given, group_column(given, story_column), strict=True)
        stories = {article.id: label for article, label in labels if label}
        settings = replace(settings, grouping=replace(settings.grouping, stories=stories))
    articles = [given.rows[position] for position in chronological(given.rows)]
    selection = select_articles(articles, settings, None, workers)
    composed = assemble_digest(selection, settings, workers, lazy=lazy)
    return _document(composed, given.report), selection


def _document(digest: Digest, report: Report) -> Document:
    return Document.of(with_failed_sources(digest, report.failed_sources), report)
