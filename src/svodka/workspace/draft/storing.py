"""Composing the whole draft and storing it."""

from dataclasses import replace
from itertools import islice

from svodka.codec import encode
from svodka.compose.settings import Settings
from svodka.model import Digest
from svodka.workers import Workers
from svodka.workspace.draft.composing import Selection
from svodka.workspace.draft.outline import Outline
from svodka.workspace.draft.patching import change_and_patch
from svodka.workspace.draft.rows import insert_rows, rows_of
from svodka.workspace.store import batches, edits
from svodka.workspace.store.database import (
    GENERATION,
    Connection,
    Database,
    load_state,
    save_state,
    single,
)
from svodka.workspace.store.upkeep import delete_old_drafts
from svodka.workspace.views import Edit


def store_draft(database: Database, settings: Settings, version: str, workers: Workers) -> None:
    """Compose the draft and store it. The caller holds the lock on updates; edits go on."""
    with database.reading() as db:
        selection, before = Selection.of_draft(db), _regroupings(db)
        last_edit = single(db, "SELECT coalesce(max(number), 0) FROM edits")
    digest, labels, marked = selection.compose(settings, workers)
    outline = replace(Outline.of(digest, settings, version), last_edit=last_edit)
    state = {
        GENERATION: _write_rows(database, digest, settings),
        "marked_names": [(*name, notice) for name, notice, _ in marked],
        "chart_labels": encode(labels),
        "signatures": selection.signatures(),
    }

    def take_its_place(db: Connection) -> list[Edit]:
        outline.save(db)
        for name, value in state.items():
            save_state(db, name, value)
        after = _regroupings(db)
        return [(before | after)[number] for number in sorted(before.keys() ^ after.keys())]

    change_and_patch(database, settings, take_its_place)
    delete_old_drafts(database)


def _write_rows(database: Database, digest: Digest, settings: Settings) -> int:
    """Write the stories beside those of the stored draft, and return their generation."""
    # An interrupted command may have left some.
    delete_old_drafts(database)
    rows = rows_of(digest, settings, patched=False)
    with database.for_batches() as db:
        generation: int = (load_state(db, GENERATION) or 0) + 1
        # A story's row is several times as long as an article's.
        while batch := list(islice(rows, batches.BATCH // 4)):
            with database.batch(db):
                insert_rows(db, generation, batch)
    return generation


def _regroupings(db: Connection) -> dict[int, Edit]:
    made = edits.active(db, f"kind IN {edits.REGROUPINGS + edits.RELINKINGS}")
    return {edit.number: edit for edit in made}
