"""The commands `extract`, `evaluate pages` and `train pages`."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app, evaluate, train
from svodka.cli.common import FILE, reading_options, scale_options, show, writes_rows

pages_argument = click.argument("pages", metavar="PAGES...", nargs=-1, required=True)
model_option = click.option("--model", type=FILE)
labels_option = click.option("--labels", type=FILE)


@app.command()
@pages_argument
@click.option("--method", metavar="NAME", default="learned")
@click.option("--whole-page", is_flag=True)
@model_option
@reading_options
@writes_rows
@scale_options
def extract(pages: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.extract(pages, **options), output)


@evaluate.command("pages")
@pages_argument
@labels_option
@model_option
@click.option("--folds", type=click.IntRange(2))
@click.option("--plot", type=FILE)
@reading_options
@writes_rows
def evaluate_pages(pages: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.evaluate("pages", pages, **options), output)


@train.command("pages")
@pages_argument
@labels_option
@click.option("-o", "--output", type=FILE, required=True)
@reading_options
def train_pages(pages: tuple[str, ...], output: Path, **options: Any) -> None:
    show(svodka.train("pages", pages, output, **options))
