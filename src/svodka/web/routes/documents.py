"""Files to download: the draft, past editions, the map and the labels."""

import tempfile
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from svodka.messages import Message
from svodka.model import Digest
from svodka.render import MEDIA_TYPES, render_digest
from svodka.web.routes import TheWorkspace
from svodka.workspace.errors import NotFound
from svodka.workspace.workspace import Workspace

router = APIRouter(tags=["Documents"], default_response_class=Response)

Format = Literal["docx", "pdf", "html", "xlsx", "md", "json", "atom"]

# The HTML digest has its styles inside it, and no script.
_DOCUMENT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


@router.get("/draft/document.{format}")
def draft_document(workspace: TheWorkspace, format: Format, inline: bool = False) -> Response:
    """The draft with its edits. With `inline`, a browser shows it rather than saves it."""
    name = f"svodka-{datetime.now(workspace.timezone):%Y-%m-%d}.{format}"
    number = workspace.counts().editions + 1
    return _document(workspace, workspace.digest(wait=False), number, name, inline)


@router.get("/editions/{number}/document.{format}")
def edition_document(
    workspace: TheWorkspace, number: int, format: Format, inline: bool = False
) -> Response:
    """A past edition, as it was published."""
    name = f"svodka-{number}.{format}"
    return _document(workspace, workspace.edition(number), number, name, inline)


@router.get("/draft/map", response_class=HTMLResponse)
def draft_map(workspace: TheWorkspace) -> Response:
    """The map of the draft's themes, as a page."""
    from svodka.render.map_page import content_security_policy

    policy = f"{content_security_policy()}; frame-ancestors 'self'"
    page = _map(workspace, workspace.revision())
    return HTMLResponse(page, headers={"Content-Security-Policy": policy})


@router.get("/labels.{format}")
def labels(workspace: TheWorkspace, format: Literal["jsonl", "csv", "xlsx"]) -> Response:
    """Merges, splits, links and moves, as a file for `svodka train` and for `--examples`."""
    with tempfile.TemporaryDirectory(prefix="svodka-") as folder:
        path = Path(folder, f"labels.{format}")
        if not workspace.export_to(path, labels=True).read:
            raise NotFound(Message("web.no_labels"))
        return file_answer(path.read_bytes(), path.name, inline=False)


@lru_cache(maxsize=1)
def _map(workspace: Workspace, revision: str) -> bytes:
    from svodka.render.map_page import render_map_html

    return render_map_html(workspace.digest(wait=False), details=False)


def _document(
    workspace: Workspace, digest: Digest, number: int, name: str, inline: bool
) -> Response:
    data = render_digest(
        digest, Path(name).suffix, template=workspace.config.template, number=number
    )
    return file_answer(data, name, inline)


def file_answer(data: bytes, name: str, inline: bool) -> Response:
    headers = {
        "Content-Disposition": f'{"inline" if inline else "attachment"}; filename="{name}"',
        "Content-Security-Policy": _DOCUMENT_POLICY,
    }
    media_type = MEDIA_TYPES.get(Path(name).suffix, "application/octet-stream")
    return Response(data, media_type=media_type, headers=headers)
