"""The options of the commands that take inputs larger than memory."""

from pathlib import Path

import click

from svodka.cli.common import Command


def scale_options(command: Command) -> Command:
    """Add the options `cluster` and `work_dir`."""
    for option in (
        click.option(
            "--work-dir",
            type=click.Path(file_okay=False, path_type=Path),
            help="Where a large input is kept during the run.  [default: your cache folder]",
        ),
        click.option(
            "--cluster",
            metavar="ADDRESS",
            help="Run a large input on this Dask scheduler; `local` starts one on this machine.",
        ),
    ):
        command = option(command)
    return command
