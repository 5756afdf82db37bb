"""The commands `read`, `reprints`, `stories` and `classify`, with their scoring and training."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app, evaluate, train
from svodka.cli.common import FILE, reads_input, scale_options, show, together, writes_rows


@app.command()
@reads_input
@writes_rows
def read(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.read(inputs, **options), output)


@app.command()
@reads_input
@writes_rows
@click.option("--method", default="overlap", show_default=True, metavar="NAME")
@scale_options
def reprints(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.reprints(inputs, **options), output)


pairs_option = click.option("--pairs", type=FILE)
_label_option = click.option("--label", metavar="COLUMN")
_scored_columns = together(
    _label_option,
    click.option("--predicted", metavar="COLUMN"),
)


story_options = together(
    click.option("--method", metavar="NAME"),
    click.option("--granularity", type=click.FloatRange(0, 1)),
    click.option("--model", type=FILE),
)

storyline_option = click.option("--storyline-model", type=FILE)


@app.command()
@story_options
@storyline_option
@click.option(
    "--previous", type=FILE, multiple=True, callback=lambda context, _, paths: list(paths) or None
)
@reads_input
@writes_rows
@scale_options
def stories(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.stories(inputs, **options), output)


@train.command("stories")
@click.option("-o", "--output", type=FILE, required=True)
@pairs_option
@_label_option
@reads_input
def train_stories(inputs: tuple[str, ...], output: Path, **options: Any) -> None:
    show(svodka.train("stories", inputs, output, **options))


@train.command("storylines")
@click.option("-o", "--output", type=FILE, required=True)
@story_options
@_label_option
@reads_input
def train_storylines(inputs: tuple[str, ...], output: Path, **options: Any) -> None:
    show(svodka.train("storylines", inputs, output, **options))


@evaluate.command("storylines")
@_scored_columns
@story_options
@storyline_option
@reads_input
@writes_rows
def evaluate_storylines(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.evaluate("storylines", inputs, **options), output)


@evaluate.command("stories")
@_scored_columns
@pairs_option
@story_options
@reads_input
@writes_rows
def evaluate_stories(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.evaluate("stories", inputs, **options), output)


_rubric_options = together(
    click.option("--rubrics", type=FILE),
    click.option("--examples", metavar="FILE"),
    click.option("--language", type=click.Choice(["ru", "en"], case_sensitive=False)),
)


@app.command()
@_rubric_options
@reads_input
@writes_rows
@scale_options
def classify(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.classify(inputs, **options), output)


@evaluate.command("rubrics")
@_scored_columns
@_rubric_options
@reads_input
@writes_rows
def evaluate_rubrics(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.evaluate("rubrics", inputs, **options), output)


@train.command("rubrics")
@click.option("-o", "--output", type=FILE, required=True)
@_label_option
@reads_input
def train_rubrics(inputs: tuple[str, ...], output: Path, **options: Any) -> None:
    show(svodka.train("rubrics", inputs, output, **options))
