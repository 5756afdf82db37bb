"""An open workspace as its parts see it: the folder, the database, the clock and the settings."""

import hashlib
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from svodka.collect import World
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.options import Options
from svodka.pipeline.digest_options import make_settings
from svodka.readers.settings.toml_tables import parse_toml
from svodka.run_report import Report
from svodka.workers import Workers
from svodka.workspace.config import Config, read_config
from svodka.workspace.draft.outline import Outline
from svodka.workspace.folder import (
    EXAMPLES,
    OBJECTS,
    RUBRICS,
    SETTINGS,
    file_state,
    is_workspace,
    read_text,
)
from svodka.workspace.publish.editions import record_past_headlines
from svodka.workspace.store import edits
from svodka.workspace.store.database import UPDATE, Connection, Database, load_state, single

if TYPE_CHECKING:
    from svodka.compose.settings import Settings
    from svodka.stages.mentions import Watchlist
    from svodka.workspace.draft.layout import Layout

Value = TypeVar("Value")

_GUESSES_KEPT = 50_000


class Context:
    """It reads the settings again whenever their files change, and keeps the draft up to date."""

    def __init__(self, folder: Path, world: World) -> None:
        if not is_workspace(folder):
            raise UsageError(Message("workspace.not_a_workspace", folder=folder, file=SETTINGS))
        self.folder, self.world, self.database = folder, world, Database(folder)
        self._cache: dict[str, tuple[object, Any]] = {}
        self._making: dict[str, threading.Lock] = {}
        self._guesses: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process starts without the cache and its locks.
        return Context, (self.folder, self.world)

    @property
    def config(self) -> Config:
        text = read_text(self.folder / SETTINGS)
        return self.cached("config", text, lambda: read_config(self.folder))

    def now(self) -> float:
        return self.world.clock().timestamp()

    def settings(self) -> "Settings":
        """The settings that the stored draft is composed with."""
        settings = self.cached(
            "settings", self._settings_hash(), lambda: self.settings_with({}, {}, Report())
        )
        return self._with_corrections(settings)

    def settings_with(
        self, choices: Mapping[str, Any], options: Options, report: Report
    ) -> "Settings":
        """The workspace's own settings, overridden by the choices of a call."""
        own = dict(self.config.choices)
        rubrics = self.folder / RUBRICS
        table = parse_toml(read_text(rubrics), str(rubrics))
        if any(key.lower() != "unmatched" for key in table):
            own.setdefault("rubrics", rubrics)
        if (examples := self.folder / EXAMPLES).exists() and self.config.takes_examples:
            own["examples"] = [own["examples"], examples] if "examples" in own else examples
        objects = self.folder / OBJECTS
        if parse_toml(read_text(objects), str(objects)):
            own["objects"] = objects
        if "rubrics" in choices:
            own.pop("examples", None)
        options = {**options, "timezone": options.get("timezone") or self.config.zone}
        settings = make_settings(
            own | dict(choices), options, report, headings="rubrics" not in choices
        )
        # Only a name in the call is warned of: a standing block need not match on every day.
        settings = replace(settings, block=settings.block if "block" in choices else ())
        if "block" in choices and "block" in own:
            blocked = make_settings({"block": own["block"]}, options, report).outlets
            settings = replace(settings, outlets=(*settings.outlets, *blocked))
        return self._with_corrections(settings)

    def draft_version(self, db: Connection) -> str:
        """The version that the draft would have if it were composed now."""
        return f"{load_state(db, 'changes', 0)}-{self._settings_hash()}"

    def has_current_settings(self, outline: Outline) -> bool:
        return outline.version.endswith(f"-{self._settings_hash()}")

    def revision(self, db: Connection) -> str:
        """A hash of all that an editor shows: the draft, edits, settings, sources and sendings."""
        stored = db.execute(
            "SELECT (SELECT max(number) || ' ' || total(undone) FROM edits),"
            " (SELECT json_extract(value, '$.version') FROM state WHERE name = 'outline'),"
            " (SELECT group_concat(url) FROM sources"
            "  WHERE json_extract(health, '$.status') = 'failing'),"
            " (SELECT count(*) || ' ' || total(state = 'sent') || ' ' || total(length(cause))"
            "  FROM deliveries WHERE edition > 0)"
        ).fetchone()
        return _hash((self.draft_version(db), stored, read_text(self.folder / SETTINGS)))

    def is_stale(self, db: Connection, outline: Outline | None) -> bool:
        if outline is None or outline.version != self.draft_version(db):
            return True
        return _has_ungrouped(db)

    def group_new(self, workers: Workers) -> None:
        record_past_headlines(self.database)
        with self.database.reading() as db:
            if not _has_ungrouped(db):
                return
        from svodka.workspace.store.grouping import group_new

        group_new(self.database, self.config, workers)

    def refresh(self, workers: Workers) -> None:
        """Compose the draft if it is out of date. The caller holds the lock on updates."""
        from svodka.workspace.draft.storing import store_draft

        self.group_new(workers)
        with self.database.reading() as db:
            version, stale = self.draft_version(db), self.is_stale(db, Outline.load(db))
        if stale:
            store_draft(self.database, self.settings(), version, workers)

    def refresh_if_free(self, workers: Workers) -> None:
        """Like `refresh`, but it takes the lock, and does nothing while an update is running."""
        with self.database.alone(UPDATE, wait=False) as free:
            if free:
                self.refresh(workers)

    def empty_outline(self) -> Outline:
        """The outline to show until the first draft is stored."""
        from svodka.workspace.draft.composing import Selection

        return Outline.of(Selection().compose_part(self.settings()), self.settings())

    def layout(self, db: Connection) -> "Layout":
        """The stored draft with the edits applied."""
        from svodka.workspace.draft.layout import Layout

        return Layout(Outline.load(db) or self.empty_outline(), edits.in_force(db))

    def cached(self, name: str, key: object, make: Callable[[], Value]) -> Value:
        """The value that was last made under this name, if that was for an equal key."""
        with self._making.setdefault(name, threading.Lock()):
            entry = self._cache.get(name)
            if entry is None or entry[0] != key:
                entry = self._cache[name] = key, make()
        value: Value = entry[1]
        return value

    def completed(self, watchlist: "Watchlist") -> "Watchlist":
        """The watchlist with the user's corrections, and the tones guessed in earlier calls."""
        from svodka.workspace.corrections import stored_roles
        from svodka.workspace.store.tones import stored_corrections

        if len(self._guesses) > _GUESSES_KEPT:
            self._guesses = {}
        with self.database.reading() as db:
            tones, roles = stored_corrections(db), stored_roles(db)
        return replace(watchlist, corrections=tones, is_main=roles, guesses=self._guesses)

    def _with_corrections(self, settings: "Settings") -> "Settings":
        watchlist = settings.watchlist
        return replace(settings, watchlist=self.completed(watchlist)) if watchlist else settings

    def _settings_hash(self) -> str:
        choices = self.config.choices
        files = [self.folder / name for name in (RUBRICS, OBJECTS, EXAMPLES)]
        files += [value for value in choices.values() if isinstance(value, Path)]
        # Rubrics are saved and read again too quickly for a file's time to show the change.
        states = [read_text(path) if path.suffix == ".toml" else file_state(path) for path in files]
        return _hash((choices, self.config.zone, states))


def _has_ungrouped(db: Connection) -> bool:
    """Whether any article waits to be grouped, or any story to be linked."""
    waiting = "SELECT 1 FROM articles WHERE grouped = 0 UNION ALL SELECT 1 FROM unlinked"
    return bool(single(db, waiting))


def _hash(values: object) -> str:
    return hashlib.blake2b(repr(values).encode(errors="replace"), digest_size=6).hexdigest()
