"""The verbs of `Workspace` as functions. `workspace` is its folder, by default the current one."""

from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any, Unpack

from svodka.api.digest_settings import DigestOptions, Moment, split_options
from svodka.api.documents import Document, File
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.api.workspace import Workspace
from svodka.api.workspace_base import Effort, Folder
from svodka.errors import UsageError
from svodka.model import Article
from svodka.report import Report
from svodka.workspace.folder import is_workspace
from svodka.workspace.views import Delivery, Draft, Edition, Hit, SourceHealth, Update


def init(
    workspace: Folder = ".", *, title: str | None = None, timezone: str | tzinfo | None = None
) -> Workspace:
    """Make a workspace, or open the one that is there."""
    return Workspace.init(workspace, title=title, timezone=timezone)


def add(
    inputs: Inputs, *, workspace: Folder = ".", archive: bool = False, **options: Unpack[Options]
) -> Update:
    """Add sources to a workspace, by address or in an .opml file, or articles."""
    return Workspace(workspace).add(inputs, archive=archive, **options)


def remove(source: str, *, workspace: Folder = ".") -> None:
    """Stop polling a source. Its articles stay."""
    Workspace(workspace).remove(source)


def sources(*, workspace: Folder = ".") -> Rows[SourceHealth]:
    """A workspace's sources with their health."""
    return Workspace(workspace).sources()


def update(*, workspace: Folder = ".", **effort: Unpack[Effort]) -> Update:
    """Poll a workspace's sources, and put what is new into stories."""
    return Workspace(workspace).update(**effort)


def search(
    query: str,
    *,
    workspace: Folder = ".",
    since: Moment = None,
    until: Moment = None,
    limit: int | None = None,
) -> Rows[Hit]:
    """The articles of a workspace that match, the latest first."""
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
    """Mail an edition, by default the last, to those who have not had it."""
    return Workspace(workspace).send(edition, again=again)


def export(
    *, workspace: Folder = ".", since: Moment = None, until: Moment = None, labels: bool = False
) -> Rows[Article]:
    """A workspace's articles with their stories; with `labels`, the analyst's decisions."""
    articles = list(Workspace(workspace).export(since=since, until=until, labels=labels))
    return Rows(articles, Report(read=len(articles)))


def backup(folder: Folder, *, workspace: Folder = ".") -> None:
    """Copy a workspace into a new folder."""
    Workspace(workspace).backup(folder)


def prune(
    before: Moment, *, workspace: Folder = ".", editions: bool = False, **effort: Unpack[Effort]
) -> int:
    """Delete a workspace's old stories, and count their articles."""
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
        raise UsageError("give an INPUT, or run this in a workspace; `svodka init` makes one")
    workspace = Workspace(folder or ".")
    if edition is None:
        if publish:
            return workspace.publish(output, template=template, send=send, **options)
        if send:
            raise UsageError("only an edition is sent; add --publish, or name one with --edition")
        return workspace.digest(output, template=template, **options)
    if publish or split_options(options)[0].keys() - {"block"} or options.get("block"):
        raise UsageError("a past edition is written as it was, and takes no other choices")
    document = workspace.edition(edition, output, template=template)
    if send:
        document.report.add(workspace.send(edition, template=template).report)
    return document
