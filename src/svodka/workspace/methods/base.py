"""What all the methods of a workspace share: its folder, its settings and its database."""

from datetime import tzinfo
from os import PathLike
from pathlib import Path
from typing import TypedDict

from svodka.collect import World
from svodka.workers import Progress
from svodka.workspace.config import Config
from svodka.workspace.context import Context

Folder = str | PathLike[str]


class Effort(TypedDict, total=False):
    """The number of cores to use; True for a bar, or a function that gets the progress."""

    jobs: int | None
    progress: Progress | bool | None


class Base:
    def __init__(self, folder: Folder = ".", *, world: World | None = None) -> None:
        """Open the workspace in `folder`. `world` replaces the clock and the resolver of names."""
        self.folder = Path(folder).expanduser().resolve()
        self._context = Context(self.folder, world or World())
        self._database = self._context.database

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    @property
    def context(self) -> Context:
        """What the other modules of this package take. It is no part of the public interface."""
        return self._context

    @property
    def config(self) -> Config:
        """The settings of svodka.toml as they are now."""
        return self._context.config

    @property
    def timezone(self) -> tzinfo:
        return self.config.zone
