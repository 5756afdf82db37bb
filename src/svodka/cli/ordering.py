"""The commands `order`, `evaluate order` and `map`."""

from pathlib import Path
from typing import Any

import click

import svodka
from svodka.cli.app import app, evaluate
from svodka.cli.common import FILE, reads_input, say_report, show, writes_rows
from svodka.cli.digest import digest_options
from svodka.cli.language import say
from svodka.messages import Message

_similarity = click.option("--similarity", default="tfidf", show_default=True, metavar="NAME")


@app.command()
@click.option("--method", default="default", metavar="NAME")
@_similarity
@reads_input
@writes_rows
def order(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.order(inputs, **options), output)


@evaluate.command("order")
@click.option("--method", multiple=True, default=["default"], metavar="NAME")
@_similarity
@click.option("--label", metavar="COLUMN")
@reads_input
@writes_rows
def evaluate_order(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.evaluate("order", inputs, **options), output)


@app.command("map")
@click.option("-o", "--output", type=FILE, multiple=True, required=True)
@digest_options
@reads_input
def draw_map(inputs: tuple[str, ...], output: tuple[Path, ...], **options: Any) -> None:
    drawn = svodka.map(inputs, output, **options)
    say_report(drawn.report)
    say(Message("cli.wrote", paths=output))


# These shape only the text of a digest.
draw_map.params = [p for p in draw_map.params if p.name not in ("top", "detail", "order")]
