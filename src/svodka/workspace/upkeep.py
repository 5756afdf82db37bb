"""Exporting, backing up and pruning."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from svodka.errors import OutputError
from svodka.model import Article
from svodka.render.values import with_carried
from svodka.workers import Workers
from svodka.workspace import edits
from svodka.workspace.articles import LISTED, follow, select
from svodka.workspace.database import FILE_NAME, Connection, Database, column, dumps, single
from svodka.workspace.folder import RUBRICS, SETTINGS
from svodka.workspace.index import unindex
from svodka.workspace.intake import key_hash

# Each commit rewrites much of the indexes; an edit waits about a second for this many stories.
_PRUNED_AT_ONCE = 5_000
_PAGES_AT_ONCE = 2_000


def exported(db: Connection, since: float, until: float) -> Iterator[Article]:
    for row in select(db, "time BETWEEN ? AND ? ORDER BY time, number", since, until):
        yield _with(row.article, story=row.story and str(row.story), edition=row.edition or None)


def labelled(db: Connection, since: float, until: float) -> Iterator[Article]:
    """The articles that the analyst has seen grouped or filed, with `story` and `rubric`."""
    grouped: dict[int, float] = {}
    filed: dict[int, tuple[float, str]] = {}
    for edit in edits.standing(db):
        # An edit's time is shown in whole seconds.
        seen = edit.time.timestamp() + 1
        for story in (follow(db, story) for story in edits.stories_of(edit)):
            if edit.kind == "move":
                filed[story] = seen, edit.value["section"]
            elif edit.kind in ("confirm", *edits.REGROUPINGS):
                grouped[story] = seen
    for story in sorted(grouped.keys() | filed.keys()):
        seen, rubric = filed.get(story, (0, None))
        label = str(story) if story in grouped else None
        values = story, max(seen, grouped.get(story, 0)), since, until
        for row in select(db, "story = ? AND arrived < ? AND +time BETWEEN ? AND ?", *values):
            yield _with(row.article, story=label, rubric=rubric)


def back_up(database: Database, target: Path, others: list[Path]) -> None:
    """Make `target` a workspace as this one is now. It appears whole or not at all."""
    folder = database.folder
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise OutputError(f"cannot back up to {target}: it is there already; name a new folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".svodka-", dir=target.parent) as scratch:
            (draft := Path(scratch, "copy")).mkdir()
            with database.connected() as db, closing(sqlite3.connect(draft / FILE_NAME)) as copy:
                try:
                    db.backup(copy)
                except sqlite3.OperationalError as error:
                    raise OSError(str(error)) from error
            for path in (folder / SETTINGS, folder / RUBRICS, *others):
                if path.is_file() and path.resolve().is_relative_to(folder):
                    place = draft / path.resolve().relative_to(folder)
                    place.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(path, place)
                elif path.is_file() and path.parent == folder:
                    shutil.copy2(path, draft)
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise OutputError(f"cannot back up to {target}: {error.strerror or error}") from error


def prune(database: Database, before: float, editions: bool, workers: Workers) -> int:
    """Delete the stories that had ended by then, unless they are due or edited; count articles."""
    with database.reading() as db:
        stories = column(
            db,
            "SELECT story FROM articles WHERE time < ?1 EXCEPT SELECT story FROM articles"
            " WHERE time >= ?1 OR edition IS NULL",
            before,
        )
    count = 0
    for begin in range(0, len(stories), _PRUNED_AT_ONCE):
        with database.writing() as db:
            batch = set(stories[begin : begin + _PRUNED_AT_ONCE]) - edits.held_stories(db)
            count += _delete_stories(db, list(batch))
        workers.tell("Pruning", min(begin + _PRUNED_AT_ONCE, len(stories)), len(stories))
    with database.writing() as db:
        db.execute("DELETE FROM marks WHERE article NOT IN (SELECT number FROM articles)")
        if editions:
            db.execute(
                "UPDATE editions SET digest = NULL WHERE time < ? AND number NOT IN"
                " (SELECT edition FROM deliveries WHERE state IN ('queued', 'sending'))",
                (before,),
            )
    _give_back_room(database)
    return count


def _give_back_room(database: Database) -> None:
    with database.connected() as db:
        for _ in range(0, single(db, "PRAGMA freelist_count"), _PAGES_AT_ONCE):
            db.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")


def _delete_stories(db: Connection, stories: list[int]) -> int:
    listed = dumps(stories)
    keys = dict(db.execute(f"SELECT number, key FROM articles WHERE story IN {LISTED}", (listed,)))
    db.executemany(
        "INSERT OR IGNORE INTO pruned VALUES (?)", [[key_hash(k)] for k in keys.values()]
    )
    unindex(db, list(keys))
    db.execute(f"DELETE FROM articles WHERE story IN {LISTED}", (listed,))
    return len(keys)


def _with(article: Article, **results: object) -> Article:
    return replace(article, extra=with_carried(results, article.extra))
