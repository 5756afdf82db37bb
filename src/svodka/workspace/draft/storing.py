"""Composing the whole draft and storing it."""

from dataclasses import replace

from svodka.codec import encode
from svodka.compose.settings import Settings
from svodka.workers import Workers
from svodka.workspace.draft.patching import change_and_patch
from svodka.workspace.draft.pieces import compose_draft
from svodka.workspace.draft.rows import Row, insert_rows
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
    # An interrupted command may have left some.
    delete_old_drafts(database)
    with database.reading() as db, database.for_batches() as writer:
        before, generation = _regroupings(db), (load_state(db, GENERATION) or 0) + 1
        last_edit = single(db, "SELECT coalesce(max(number), 0) FROM edits")

        def write(rows: list[Row]) -> None:
            # A story's row is several times as long as an article's.
            for batch in batches.in_batches(rows, batches.BATCH // 4):
                with database.batch(writer):
                    insert_rows(writer, generation, batch)

        drafted = compose_draft(db, settings, workers, write)
    outline = replace(drafted.outline, version=version, last_edit=last_edit)
    state = {
        GENERATION: generation,
        "marked_names": [(*name, notice) for name, notice, _ in drafted.marked],
        "chart_labels": encode(drafted.labels),
        "signatures": drafted.signatures,
    }

    def take_its_place(db: Connection) -> list[Edit]:
        outline.save(db)
        for name, value in state.items():
            save_state(db, name, value)
        after = _regroupings(db)
        return [(before | after)[number] for number in sorted(before.keys() ^ after.keys())]

    change_and_patch(database, settings, take_its_place)
    delete_old_drafts(database)


def _regroupings(db: Connection) -> dict[int, Edit]:
    made = edits.active(db, f"kind IN {edits.REGROUPINGS + edits.RELINKINGS}")
    return {edit.number: edit for edit in made}
