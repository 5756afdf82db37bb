"""The digest as PDF, set by Typst."""

from pathlib import Path

import orjson

from svodka.errors import import_extra
from svodka.model import Digest
from svodka.render.outline import lay_out


def render_pdf(digest: Digest) -> bytes:
    typst = import_extra("typst", "pdf", "Writing PDF")
    # The text reaches Typst as data, so nothing in it can be read as markup.
    outline = orjson.dumps(lay_out(digest), default=lambda row: row._asdict()).decode()
    layout = Path(__file__).with_name("pdf.typ")
    return typst.compile(str(layout), sys_inputs={"outline": outline})
