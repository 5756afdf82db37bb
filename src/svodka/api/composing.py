"""The verb `digest`."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from svodka.api.digest_settings import DigestOptions, make_settings, split_options
from svodka.api.documents import Document
from svodka.api.options import Inputs, workers_for
from svodka.api.reading import read
from svodka.compose import compose_digest
from svodka.files import check_writable
from svodka.render import check_digest_format
from svodka.report import Report
from svodka.text import chronological

File = str | PathLike[str]


def digest(
    inputs: Inputs,
    output: File | Sequence[File] = (),
    *,
    template: File | None = None,
    **options: Unpack[DigestOptions],
) -> Document:
    """Make a digest, and write it to each `output` in the format that its suffix names."""
    paths = output_paths(output, template)
    choices, reading = split_options(options)
    notes = Report()
    settings = make_settings(choices, reading, notes)
    given = read(inputs, **reading)
    given.report.add(notes)
    articles = [given.rows[position] for position in chronological(given.rows)]
    composed = compose_digest(articles, settings, workers_for(reading))
    composed = replace(composed, failed_sources=tuple(given.report.failed_sources))
    document = Document.of(composed, given.report)
    for path in paths:
        document.write(path, template=template)
    return document


def output_paths(output: File | Sequence[File], template: File | None) -> list[Path]:
    """Refuse an output that cannot be written before the work rather than after it."""
    paths = [Path(path) for path in ([output] if isinstance(output, str | PathLike) else output)]
    for path in paths:
        check_digest_format(path, Path(template) if template else None)
        check_writable(path)
    return paths
