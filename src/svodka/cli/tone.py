"""The command `tone`."""

from pathlib import Path
from typing import Any

import svodka
from svodka.cli.app import app
from svodka.cli.common import reads_input, show, writes_rows


@app.command()
@reads_input
@writes_rows
def tone(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.tone(inputs, **options), output)
