"""The options of the commands that take inputs larger than memory."""

from pathlib import Path

import click

from svodka.cli.common import together

scale_options = together(
    click.option(
        "--cluster",
        metavar="ADDRESS",
        help="Run a large input on this Dask scheduler; `local` starts one on this machine.",
    ),
    click.option(
        "--work-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where a large input is kept during the run.  [default: your cache folder]",
    ),
)
