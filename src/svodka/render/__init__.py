"""The writers of digests, documents and tables. Each format is imported when it is asked for."""

from pathlib import Path

from svodka.errors import UsageError, cannot_write
from svodka.files import atomic, identity
from svodka.messages import Message
from svodka.model import Digest
from svodka.render.blocks import Document
from svodka.run_report import Report

MEDIA_TYPES = {
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".md": "text/markdown",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".json": "application/json",
    ".atom": "application/atom+xml",
}
# These hold every story; the others are documents, which hold those that are shown.
DATA_FORMATS = (".json", ".xlsx")


def check_digest_format(path: Path, template: Path | None = None) -> None:
    """Refuse a digest that cannot be written before the work rather than after it."""
    suffix = path.suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise _unknown_format(path)
    if suffix == ".pdf":
        from svodka.render.pdf import import_typst

        import_typst()
    if suffix == ".docx" and template:
        from svodka.render.word.template import open_template

        if identity(path) == identity(template):
            raise UsageError(cannot_write(path, Message("render.output_is_template")))
        open_template(template)


def write_digest(
    digest: Digest,
    path: Path,
    *,
    template: Path | None = None,
    report: Report | None = None,
    number: int | None = None,
) -> None:
    """Write the digest in the format that the path's suffix names."""
    check_digest_format(path, template)
    with atomic(path) as draft, draft.open("wb") as file:
        if (suffix := path.suffix.lower()) == ".json":
            from svodka.render.digest_json import json_pieces

            file.writelines(json_pieces(digest))
        else:
            file.write(
                render_digest(digest, suffix, template=template, report=report, number=number)
            )


def render_digest(
    digest: Digest,
    suffix: str,
    *,
    template: Path | None = None,
    report: Report | None = None,
    number: int | None = None,
) -> bytes:
    """The bytes of a file with that suffix.

    Only .docx uses the `template`, and the edition's `number` for its {{number}}.
    """
    match suffix.lower():
        case ".xlsx":
            from svodka.render.digest_sheets import render_xlsx

            return render_xlsx(digest, report or Report())
        case ".json":
            from svodka.render.digest_json import render_json

            return render_json(digest)
        case ".atom":
            from svodka.render.atom import render_atom

            return render_atom(digest)
    from svodka.render.digest_blocks import MEDIA, digest_document

    document = digest_document(digest, number, MEDIA.get(suffix.lower(), "text"))
    return render_document(document, suffix, template=template)


def render_document(document: Document, suffix: str, *, template: Path | None = None) -> bytes:
    """The bytes of a .docx, .html, .pdf or .md file. Only .docx uses the `template`."""
    match suffix.lower():
        case ".docx":
            from svodka.render.word.document import render_docx

            return render_docx(document, template)
        case ".html":
            from svodka.render.html import render_html

            return render_html(document)
        case ".pdf":
            from svodka.render.pdf import render_pdf

            return render_pdf(document)
        case ".md":
            from svodka.render.markdown import render_markdown

            return render_markdown(document)
    raise _unknown_format(suffix)


def _unknown_format(name: Path | str) -> UsageError:
    cause = Message("render.digest_suffix", suffixes=list(MEDIA_TYPES))
    return UsageError(cannot_write(name, cause))
