"""The commands `classify` and `evaluate rubrics`."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app, evaluate
from svodka.cli.common import FILE, reads_input, show, together, writes_rows
from svodka.cli.scale import scale_options

_rubric_options = together(
    click.option("--rubrics", type=FILE, help="A rubrics.toml with your queries."),
    click.option("--examples", metavar="FILE", help="Articles with a field named rubric."),
    click.option(
        "--language",
        type=click.Choice(["ru", "en"], case_sensitive=False),
        help="Of the built-in rubrics' names.  [default: that of most articles]",
    ),
)


@app.command()
@_rubric_options
@reads_input
@writes_rows
@scale_options
def classify(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """File articles under rubrics, and show the sentences that put them there.

    Without --rubrics and --examples, the eight built-in general rubrics apply.
    """
    show(svodka.classify(inputs, **options), output)


@evaluate.command("rubrics")
@_rubric_options
@reads_input
@writes_rows
def evaluate_rubrics(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Score rubrics against the field named rubric: in all, then for each rubric."""
    show(svodka.evaluate("rubrics", inputs, **options), output)
