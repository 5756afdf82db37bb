"""`Workspace`: a folder that collects news, drafts the next edition and remembers past ones."""

from datetime import tzinfo
from pathlib import Path
from typing import Self

from svodka.collect import World
from svodka.dates import resolve_zone
from svodka.workspace.folder import create_folder
from svodka.workspace.methods.archive import Archive
from svodka.workspace.methods.base import Folder
from svodka.workspace.methods.collecting import Collecting
from svodka.workspace.methods.drafting import Drafting
from svodka.workspace.methods.publishing import Publishing
from svodka.workspace.methods.rubrics import Rubrics


class Workspace(Collecting, Archive, Drafting, Publishing, Rubrics):
    """A folder that collects news, drafts the next edition and remembers the past ones.

    It holds nothing open, and any number of threads and processes may use one at once. A story is
    named by its id, which after a merge leads to the story that took it in, and so is a storyline,
    whose id is like "L12". `since` and `until` are dates, times, or stretches back from now such
    as "24h". Each edit returns its `Edit`.
    """

    @classmethod
    def init(
        cls,
        folder: Folder = ".",
        *,
        title: str | None = None,
        timezone: str | tzinfo | None = None,
        world: World | None = None,
    ) -> Self:
        """Make a workspace whose digests have this `title` and `timezone`, and return it.

        One that is in `folder` already is opened as it is.
        """
        create_folder(Path(folder).expanduser(), title, resolve_zone(timezone))
        return cls(folder, world=world)
