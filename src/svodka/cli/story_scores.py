"""The command `evaluate stories`."""

from pathlib import Path
from typing import Any

import svodka
from svodka.cli.app import evaluate
from svodka.cli.common import reads_input, show, writes_rows
from svodka.cli.stories import pairs_option, story_options


@evaluate.command("stories")
@pairs_option
@story_options
@reads_input
@writes_rows
def evaluate_stories(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Score the grouping against a story or story_url column, or against labelled pairs."""
    show(svodka.evaluate("stories", inputs, **options), output)
