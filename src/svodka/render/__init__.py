"""Writing digests and tables; a module for each format, imported when it is asked for."""

from pathlib import Path

from svodka.errors import UsageError, import_extra
from svodka.files import atomic, identity
from svodka.model import Digest
from svodka.report import Report

MEDIA_TYPES = {
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".md": "text/markdown",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".json": "application/json",
    ".atom": "application/atom+xml",
}


def check_digest_format(path: Path, template: Path | None = None) -> None:
    """Refuse a digest that cannot be written before the work rather than after it."""
    suffix = path.suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise _unknown_format(path)
    if suffix == ".pdf":
        import_extra("typst", "pdf", "Writing PDF")
    if suffix == ".docx" and template:
        from svodka.render.word.template import open_template

        if identity(path) == identity(template):
            raise UsageError(f"cannot write {path}: it is the template; choose another name")
        open_template(template)


def write_digest(
    digest: Digest, path: Path, *, template: Path | None = None, report: Report | None = None
) -> None:
    """Write the digest in the format that the path's suffix names."""
    check_digest_format(path, template)
    with atomic(path) as draft:
        draft.write_bytes(render_digest(digest, path.suffix, template=template, report=report))


def render_digest(
    digest: Digest, suffix: str, *, template: Path | None = None, report: Report | None = None
) -> bytes:
    """The bytes of a file with that suffix. Only .docx uses the `template`."""
    match suffix.lower():
        case ".docx":
            from svodka.render.word.document import render_docx

            return render_docx(digest, template)
        case ".html":
            from svodka.render.page import render_html

            return render_html(digest)
        case ".pdf":
            from svodka.render.pdf import render_pdf

            return render_pdf(digest)
        case ".md":
            from svodka.render.markdown import render_markdown

            return render_markdown(digest)
        case ".xlsx":
            from svodka.render.sheet import render_xlsx

            return render_xlsx(digest, report or Report())
        case ".json":
            from svodka.render.data import render_json

            return render_json(digest)
        case ".atom":
            from svodka.render.atom import render_atom

            return render_atom(digest)
    raise _unknown_format(suffix)


def _unknown_format(name: Path | str) -> UsageError:
    return UsageError(
        f"cannot write {name}: a digest's name ends in one of {', '.join(MEDIA_TYPES)}"
    )
