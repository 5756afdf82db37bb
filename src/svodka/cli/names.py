"""The command `names`."""

from pathlib import Path
from typing import Any

import svodka
from svodka.cli.app import app
from svodka.cli.common import reads_input, show, writes_rows


@app.command()
@reads_input
@writes_rows
def names(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    show(svodka.names(inputs, **options), output)
