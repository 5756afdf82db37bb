"""The command `reprints`."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app
from svodka.cli.common import reads_input, show, writes_rows
from svodka.cli.scale import scale_options


@app.command()
@reads_input
@writes_rows
@click.option(
    "--method",
    default="overlap",
    show_default=True,
    metavar="NAME",
    help="Or a textbook method: tfidf, shingles, modulus, minimum, megashingles, sentences, "
    "sentence-runs, blocks, whole-text, winnowing, simhash, imatch.",
)
@scale_options
def reprints(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Name each article's original: the earliest one with the same text."""
    show(svodka.reprints(inputs, **options), output)
