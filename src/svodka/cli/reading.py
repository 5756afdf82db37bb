"""The command `read`."""

from pathlib import Path
from typing import Any

import svodka
from svodka.cli.app import app
from svodka.cli.common import reads_input, show, writes_rows


@app.command()
@reads_input
@writes_rows
def read(inputs: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Print the articles as Svodka understands them."""
    show(svodka.read(inputs, **options), output)
