"""The verbs of `Workspace` as functions. `workspace` is its folder, by default the current one.

The other arguments and the result are those of the method with the same name.
"""

from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any, Unpack

from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options
from svodka.pipeline.digest_options import DigestOptions, Moment, split_options
from svodka.pipeline.documents import Document, File
from svodka.results import Rows
from svodka.run_report import Report
from svodka.workspace.folder import is_workspace
from svodka.workspace.methods.base import Effort, Folder
from svodka.workspace.views import Delivery, Draft, Edition, Hit, SourceHealth, Update
from svodka.workspace.workspace import Workspace


def init(
    workspace: Folder = ".", *, title: str | None = None, timezone: str | tzinfo | None = None
) -> Workspace:
    """Make a workspace whose digests have this `title` and `timezone`, or open the one there."""
    return Workspace.init(workspace, title=title, timezone=timezone)


def add(
    inputs: Inputs, *, workspace: Folder = ".", archive: bool = False, **options: Unpack[Options]
) -> Update:
    """Add sources to a workspace, by address or in an .opml file, or articles.

    With `archive` the articles are searched but not drafted. `options` are those of `read`.
    Returns the counts of what was stored.
    """
    return Workspace(workspace).add(inputs, archive=archive, **options)


def remove(source: str, *, workspace: Folder = ".") -> None:
    """Stop polling a source. Its articles stay."""
    Workspace(workspace).remove(source)


def sources(*, workspace: Folder = ".") -> Rows[SourceHealth]:
    """A workspace's sources with their health."""
    return Workspace(workspace).sources()


def update(*, workspace: Folder = ".", **effort: Unpack[Effort]) -> Update:
    """Poll a workspace's sources, put what is new into stories, and send any alerts."""
    return Workspace(workspace).update(**effort)


def search(
    query: str,
    *,
    workspace: Folder = ".",
    since: Moment = None,
    until: Moment = None,
    limit: int | None = None,
) -> Rows[Hit]:
    """Up to `limit` articles of a period that match `query`, the latest first."""
    return Workspace(workspace).search(query, since=since, until=until, limit=limit)


def draft(*, workspace: Folder = ".", **choices: Any) -> Draft:
    """The stories of the next edition; see `Workspace.draft`."""
    return Workspace(workspace).draft(**choices)


def editions(*, workspace: Folder = ".") -> Rows[Edition]:
    """What a workspace has published, the latest first."""
    return Workspace(workspace).editions()


def send(
    edition: int | str | None = None, *, workspace: Folder = ".", again: bool = False
) -> Rows[Delivery]:
    """Send an edition, by default the last, to those who lack it or, with `again`, to all."""
    return Workspace(workspace).send(edition, again=again)


def export(
    *,
    workspace: Folder = ".",
    since: Moment = None,
    until: Moment = None,
    labels: bool = False,
    versions: bool = False,
) -> Rows[Article]:
    """A workspace's articles with their stories; with `labels`, the analyst's decisions.

    With `versions`, each article comes after its earlier versions.
    """
    articles = list(
        Workspace(workspace).export(since=since, until=until, labels=labels, versions=versions)
    )
    return Rows(articles, Report(read=len(articles)))


def backup(folder: Folder, *, workspace: Folder = ".") -> None:
    """Copy a workspace into a new folder."""
    Workspace(workspace).backup(folder)


def prune(
    before: Moment, *, workspace: Folder = ".", editions: bool = False, **effort: Unpack[Effort]
) -> int:
    """Delete the stories, and with `editions` those too, from `before` a date; count articles."""
    return Workspace(workspace).prune(before, editions=editions, **effort)


def workspace_digest(
    folder: Folder | None,
    output: File | Sequence[File],
    template: File | None,
    publish: bool,
    send: bool,
    edition: int | str | None,
    options: DigestOptions,
) -> Document:
    """`svodka.digest` when it has no inputs."""
    if folder is None and not is_workspace(Path()):
        raise UsageError(Message("workspace.no_input"))
    workspace = Workspace(folder or ".")
    if edition is None:
        if publish:
            return workspace.publish(output, template=template, send=send, **options)
        if send:
            raise UsageError(Message("workspace.send_needs_edition"))
        return workspace.digest(output, template=template, **options)
    if publish or split_options(options)[0].keys() - {"block"} or options.get("block"):
        raise UsageError(Message("workspace.edition_takes_no_choices"))
    document = workspace.edition(edition, output, template=template)
    if send:
        document.report.add(workspace.send(edition, template=template).report)
    return document
