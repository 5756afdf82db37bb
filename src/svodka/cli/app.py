"""The command groups that the other modules add their commands to.

The help of every command and option is in messages/help.toml.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from svodka.cli.help import WordedCommand
from svodka.files import check_not_input
from svodka.readers.arguments import expanded


class _Command(WordedCommand):
    def invoke(self, context: click.Context) -> Any:
        def paths(*names: str) -> list[Path]:
            given = [context.params.get(name) or () for name in names]
            return [Path(p) for one in given for p in (one if isinstance(one, tuple) else [one])]

        for name in context.params.keys() & {"inputs", "pages"}:
            context.params[name] = tuple(p for one in context.params[name] for p in expanded(one))
        check_not_input(paths("output"), paths("inputs", "pages", "examples"))
        return super().invoke(context)


class _Group(WordedCommand, click.Group):
    command_class = _Command
    group_class = type

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        """Left to itself on Windows, click would expand `*` and `$` in queries and titles too."""
        words = sys.argv[1:] if args is None else args
        home = ("~/", f"~{os.sep}")
        words = [os.path.expanduser(w) if w.startswith(home) else w for w in words]  # noqa: PTH111
        return super().main(words, *more, **options)


@click.group(
    cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="svodka", message="svodka %(version)s")
def app() -> None:
    """The command `svodka`."""


@app.group()
def evaluate() -> None:
    """The commands that score a stage."""


@app.group()
def train() -> None:
    """The commands that fit a model."""
