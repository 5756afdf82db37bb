"""Keeping the stored draft in step with merges, splits and links.

Only the storylines that an edit changes are composed again, and never under the lock for writing:
the transaction is rolled back, they are composed, and it is then made again.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svodka.compose.marked_names import MarkedName, Name
from svodka.compose.settings import Settings
from svodka.model import Language, count_articles
from svodka.workspace.draft.composing import Selection, settings_keeping_all
from svodka.workspace.draft.outline import Block, Outline, Patch, blocks_of, junk_among
from svodka.workspace.draft.rows import Row, insert_rows, rows_of
from svodka.workspace.store import edits
from svodka.workspace.store.articles import follow
from svodka.workspace.store.database import (
    GENERATION,
    LISTED,
    Connection,
    Database,
    dumps,
    load_state,
    single,
)
from svodka.workspace.store.storylines import number_in, storyline_id, storylines_of
from svodka.workspace.views import Edit


class _Composed(NamedTuple):
    """A storyline that has been composed again."""

    rows: list[Row]
    block: Block
    junk: list[str]
    articles: int


@dataclass
class _NotComposed(Exception):
    """Ends a transaction that needs storylines which have not been composed as they now are."""

    key: str
    storylines: list[str]
    selection: Selection
    language: Language


def change_and_patch(
    database: Database, settings: Settings, change: Callable[[Connection], Sequence[Edit]]
) -> Sequence[Edit]:
    """Make a change, and patch the draft for the edits that it returns, in one transaction.

    `change` may be called several times; only the last one counts.
    """
    composed: dict[str, dict[str, _Composed]] = {}
    while True:
        try:
            with database.writing() as db:
                made = change(db)
                for edit in made:
                    if edit.kind in edits.REGROUPINGS + edits.RELINKINGS:
                        _patch(db, edit, composed)
            return made
        except _NotComposed as needed:
            composed[needed.key] = _compose(database, needed, settings)


def _patch(db: Connection, edit: Edit, composed: Mapping[str, Mapping[str, _Composed]]) -> None:
    """Replace the storylines that a merge, a split, a link or its undoing has changed.

    One that is again as the whole draft had it just loses its patch.
    """
    outline, touched = Outline.load(db), _storylines_touched(db, edit)
    place = next(filter(None, map(outline.place_of, touched)), None) if outline else None
    if outline is None or place is None:
        return
    numbers = list(map(number_in, touched))
    selection = Selection.of_storylines(db, numbers)
    before, now = load_state(db, "signatures", {}), selection.signatures()
    places = {storyline: outline.place_of(storyline) or place for storyline in touched}
    changed = [storyline for storyline in touched if before.get(storyline) != now.get(storyline)]
    key = repr((outline.version, changed, now))
    if changed and key not in composed:
        raise _NotComposed(key, changed, selection, outline.header["language"])
    db.execute(f"DELETE FROM draft_rows WHERE patch > 0 AND patch IN {LISTED}", [dumps(numbers)])
    outline.patches = {id_: patch for id_, patch in outline.patches.items() if id_ not in touched}
    for storyline in changed:
        rows, block, junk, articles = composed[key][storyline]
        insert_rows(db, load_state(db, GENERATION), rows)
        gained = articles - _size(db, outline.blocks.get(storyline, ()))
        outline.patches[storyline] = Patch(block, junk, gained, places[storyline])
    outline.save(db)


def _compose(database: Database, needed: _NotComposed, settings: Settings) -> dict[str, _Composed]:
    with database.reading() as db:
        stored = load_state(db, "marked_names") or []
    marked = [MarkedName(Name(tuple(stems), *flags), text, -1) for stems, *flags, text in stored]
    digest = needed.selection.compose_part(settings_keeping_all(settings, needed.language), marked)
    rows, composed = list(rows_of(digest, settings, patched=True)), {}
    for storyline in needed.storylines:
        stories = [story for story in digest.stories if story.storyline == storyline]
        composed[storyline] = _Composed(
            [row for row in rows if row.patch == number_in(storyline)],
            blocks_of(stories).get(storyline, {}),
            junk_among(stories, settings),
            count_articles(stories),
        )
    return composed


def _storylines_touched(db: Connection, edit: Edit) -> list[str]:
    """The storylines that an edit took from or added to, the one that keeps its place first."""
    stories = edits.stories_of(edit)
    stories += [follow(db, story) for story in stories]
    now = storylines_of(db, stories)
    named = [*edit.value.get("stories", {}).values(), edit.storyline]
    named += [storyline_id(now[story]) for story in stories]
    return list(filter(None, dict.fromkeys(named)))


def _size(db: Connection, stories: Iterable[str]) -> int:
    """The articles that these stories had when the whole draft was composed."""
    sizes = "SELECT total(json_extract(card, '$.articles')) FROM draft WHERE patch = 0 AND story IN"
    return int(single(db, f"{sizes} {LISTED}", dumps(list(map(int, stories)))))
