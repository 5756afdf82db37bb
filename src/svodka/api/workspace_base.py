"""What all of a workspace's verbs stand on: its folder, its settings and its stored draft."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import tzinfo
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from svodka.api.digest_settings import make_settings
from svodka.api.options import Options
from svodka.collect import World
from svodka.compose import Settings
from svodka.errors import UsageError
from svodka.readers.toml_tables import parse_toml
from svodka.report import Report
from svodka.workers import Progress, Workers
from svodka.workspace.config import Config, read_config
from svodka.workspace.database import Connection, Database, single
from svodka.workspace.drafting import redraft, version_of
from svodka.workspace.folder import RUBRICS, SETTINGS, is_workspace, read_text
from svodka.workspace.grouping import group_new
from svodka.workspace.outline import Outline

Folder = str | PathLike[str]
Value = TypeVar("Value")

# The lock under which articles are stored, grouped, drafted, published or pruned.
UPDATE = "update"


class Effort(TypedDict, total=False):
    jobs: int | None
    progress: Progress | None


class WorkspaceBase:
    def __init__(self, folder: Folder = ".", *, world: World | None = None) -> None:
        """Open a workspace. `world` replaces the clock and the resolver of names."""
        self.folder = Path(folder).expanduser().resolve()
        if not is_workspace(self.folder):
            raise UsageError(
                f"{self.folder} is not a workspace, as it has no {SETTINGS}; "
                "`svodka init` makes one, and --workspace names another folder"
            )
        self._world = world or World()
        self._database = Database(self.folder)
        self._cache: dict[str, tuple[object, Any]] = {}

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    @property
    def config(self) -> Config:
        """svodka.toml as it is now."""
        text = read_text(self.folder / SETTINGS)
        return self._cached("config", text, lambda: read_config(self.folder))

    @property
    def timezone(self) -> tzinfo:
        return self.config.zone

    def refresh(self, **effort: Any) -> None:
        """Compute the draft now if it is out of date, so that it opens at once later."""
        workers = Workers(**effort)
        with self._database.alone(UPDATE, workers):
            self._refresh(workers)

    def _refresh(self, workers: Workers) -> None:
        self._group_new(workers)
        recipe = self._recipe()
        with self._database.reading() as db:
            stale = self._is_stale(db, Outline.load(db))
        if stale:
            redraft(self._database, self._settings(), recipe, workers)

    def _group_new(self, workers: Workers) -> None:
        group_new(self._database, self.config.granularity, self.config.model, workers)

    def _is_stale(self, db: Connection, outline: Outline | None) -> bool:
        if outline is None or outline.version != version_of(db, self._recipe()):
            return True
        return bool(single(db, "SELECT 1 FROM articles WHERE grouped = 0"))

    def _now(self) -> float:
        return self._world.clock().timestamp()

    def _recipe(self) -> str:
        """Changes with whatever the settings of the draft are read from."""
        choices = self.config.choices
        files = [self.folder / RUBRICS, *(v for v in choices.values() if isinstance(v, Path))]
        # Rubrics are saved and read again too quickly for a file's time to tell.
        marks = [
            read_text(path) if path.suffix == ".toml" else path.exists() and path.stat().st_mtime
            for path in files
        ]
        about = repr((choices, self.timezone, marks))
        return hashlib.blake2b(about.encode(errors="replace"), digest_size=6).hexdigest()

    def _settings(self) -> Settings:
        return self._cached(
            "settings", self._recipe(), lambda: self._settings_with({}, {}, Report())
        )

    def _settings_with(
        self, choices: Mapping[str, Any], options: Options, notes: Report
    ) -> Settings:
        """The workspace's own choices, under those of the call."""
        own = dict(self.config.choices)
        rubrics = self.folder / RUBRICS
        table = parse_toml(read_text(rubrics), str(rubrics))
        if any(key.lower() != "unmatched" for key in table):
            own.setdefault("rubrics", rubrics)
        if "rubrics" in choices:
            own.pop("examples", None)
        options = {**options, "timezone": options.get("timezone") or self.timezone}
        settings = make_settings(own | dict(choices), options, notes)
        if "block" in choices and "block" in own:
            blocked = make_settings({"block": own["block"]}, options, notes).outlets
            settings = replace(settings, outlets=(*settings.outlets, *blocked))
        return settings

    def _cached(self, name: str, mark: object, make: Callable[[], Value]) -> Value:
        entry = self._cache.get(name)
        if entry is None or entry[0] != mark:
            entry = self._cache[name] = mark, make()
        value: Value = entry[1]
        return value
