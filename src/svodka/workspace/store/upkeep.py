"""Exporting, backing up and pruning."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from svodka.arrays import batches as cut
from svodka.errors import OutputError
from svodka.messages import Message
from svodka.model import Article
from svodka.render.records import with_carried
from svodka.workers import Workers
from svodka.workspace.folder import OBJECTS, RUBRICS, SETTINGS
from svodka.workspace.store import batches, edits
from svodka.workspace.store.articles import follow, indexed_words, other_versions, select, unindex
from svodka.workspace.store.database import (
    FILE_NAME,
    GENERATION,
    LISTED,
    Connection,
    Database,
    column,
    dumps,
    load_state,
    lookup,
    single,
    with_rows,
)
from svodka.workspace.store.recognition import pruned_hashes
from svodka.workspace.store.storylines import storyline_id, storyline_of

_PAGES_AT_ONCE = 500


def exported(db: Connection, since: float, until: float, versions: bool) -> Iterator[Article]:
    """The articles with their places; with `versions`, each after its other versions."""
    for row in select(db, "time BETWEEN ? AND ? ORDER BY time, number", since, until):
        place = {
            "story": row.story and str(row.story),
            "storyline": row.story and storyline_id(storyline_of(db, row.story)),
            "edition": row.edition or None,
        }
        if versions:
            yield from (_with(v, **place, current=False) for v in other_versions(db, row.number))
            place["current"] = not single(
                db, "SELECT 1 FROM articles WHERE corrects = ?", row.number
            )
        yield _with(row.article, **place)


def labelled(db: Connection, since: float, until: float) -> Iterator[Article]:
    """The articles that the analyst has seen grouped, linked or filed, with those labels."""
    grouped: dict[int, float] = {}
    linked: dict[int, float] = {}
    filed: dict[int, tuple[float, str]] = {}
    for edit in edits.active(db):
        # An edit's time is shown in whole seconds.
        seen = edit.time.timestamp() + 1
        for story in (follow(db, story) for story in edits.stories_seen(db, edit)):
            if edit.kind == "move":
                filed[story] = seen, edit.value["section"]
            elif edit.kind in ("confirm", *edits.REGROUPINGS):
                grouped[story] = seen
            elif edit.kind in edits.RELINKINGS:
                linked[story] = seen
    for story in sorted(grouped.keys() | linked.keys() | filed.keys()):
        seen, rubric = filed.get(story, (0, None))
        label = str(story) if story in grouped else None
        storyline = storyline_id(storyline_of(db, story)) if story in linked else None
        values = story, max(seen, grouped.get(story, 0), linked.get(story, 0)), since, until
        for row in select(db, "story = ? AND arrived < ? AND +time BETWEEN ? AND ?", *values):
            yield _with(row.article, story=label, storyline=storyline, rubric=rubric)


def back_up(database: Database, target: Path, others: list[Path]) -> None:
    """Make `target` a workspace as this one is now. It appears whole or not at all."""
    folder = database.folder
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise OutputError(Message("workspace.backup_exists", folder=target))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".svodka-", dir=target.parent) as scratch:
            (draft := Path(scratch, "copy")).mkdir()
            with database.connected() as db, closing(sqlite3.connect(draft / FILE_NAME)) as copy:
                try:
                    db.backup(copy)
                except sqlite3.OperationalError as error:
                    raise OSError(str(error)) from error
            for path in (folder / SETTINGS, folder / RUBRICS, folder / OBJECTS, *others):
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
        cause = error.strerror or str(error)
        raise OutputError(
            Message("workspace.cannot_back_up", folder=target, cause=cause)
        ) from error


def prune(database: Database, before: float, editions: bool, workers: Workers) -> int:
    """Delete the stories that had ended by then, unless they are due or edited; count articles."""
    delete_old_drafts(database)
    with database.for_batches() as db:
        ended = db.execute(
            "SELECT story, count(*) FROM articles WHERE story IN (SELECT story FROM articles"
            " WHERE time < ?1 EXCEPT SELECT story FROM articles"
            " WHERE time >= ?1 OR edition IS NULL) GROUP BY story",
            [before],
        )
        stories, sizes = np.array(ended.fetchall(), np.int64).reshape(-1, 2).T
        count = 0
        for batch in cut(sizes, batches.BATCH // 2):
            count += _delete_stories(database, db, set(stories[batch].tolist()))
            workers.report_progress(Message("workspace.pruning"), batch.stop, len(stories))
        _delete_unused_marks(database, db)
        with database.batch(db):
            _delete_messages(db, before, editions)
        for _ in range(0, single(db, "PRAGMA freelist_count"), _PAGES_AT_ONCE):
            database.give_way()
            db.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")
    return count


def delete_old_drafts(database: Database) -> None:
    """Delete the rows of all drafts but the stored one. The caller holds the lock on updates."""
    with database.for_batches() as db:
        # Some builds of SQLite overwrite what is deleted, which would write the draft once more.
        db.execute("PRAGMA secure_delete = FAST")
        old = "SELECT rowid FROM draft_rows WHERE generation IS NOT ?"
        for rows in batches.in_batches(column(db, old, load_state(db, GENERATION))):
            with database.batch(db):
                db.execute(f"DELETE FROM draft_rows WHERE rowid IN {LISTED}", [dumps(rows)])


def _delete_stories(database: Database, db: Connection, stories: set[int]) -> int:
    """Delete those of the stories that are not edited, and count their articles."""
    rows = list(select(db, f"story IN {LISTED}", dumps(list(stories - edits.edited_stories(db)))))
    hashes = pruned_hashes(db, rows)
    words = indexed_words(db, list(hashes))
    with database.batch(db):
        # The analyst may have edited one meanwhile.
        edited, now = edits.edited_stories(db), lookup(db, "story", "articles", hashes)
        gone = {number: story for number, story in now.items() if story not in edited}
        with_rows(db, "REPLACE INTO pruned VALUES {}", [(h, 1) for n in gone for h in hashes[n]])
        unindex(db, {number: text for number, text in words.items() if number in gone})
        db.execute(f"DELETE FROM articles WHERE number IN {LISTED}", [dumps(list(gone))])
        db.execute(f"DELETE FROM profiles WHERE story IN {LISTED}", [dumps(list(gone.values()))])
    return len(gone)


def _delete_unused_marks(database: Database, db: Connection) -> None:
    unused = "article NOT IN (SELECT number FROM articles)"
    # The marks are in ascending order, so each batch is a stretch of the table.
    for marks in batches.in_batches(
        column(db, f"SELECT mark FROM marks WHERE {unused} ORDER BY 1")
    ):
        with database.batch(db):
            db.execute(f"DELETE FROM marks WHERE mark IN {LISTED} AND {unused}", [dumps(marks)])


def _delete_messages(db: Connection, before: float, editions: bool) -> None:
    """Delete the alerts, and perhaps the editions, that are from before then and have been sent."""
    unsent = "SELECT alert FROM deliveries WHERE state != 'sent'"
    db.execute(f"DELETE FROM alerts WHERE time < ? AND number NOT IN ({unsent})", (before,))
    db.execute("DELETE FROM deliveries WHERE alert AND alert NOT IN (SELECT number FROM alerts)")
    if editions:
        db.execute(
            "UPDATE editions SET digest = NULL WHERE time < ? AND number NOT IN"
            " (SELECT edition FROM deliveries WHERE state IN ('queued', 'sending'))",
            (before,),
        )


def _with(article: Article, **results: object) -> Article:
    return replace(article, extra=with_carried(results, article.extra))
