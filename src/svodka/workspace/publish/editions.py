"""The table of published editions."""

from collections import defaultdict
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

import orjson

from svodka.messages import Message
from svodka.model import Digest
from svodka.workspace.errors import NotFound
from svodka.workspace.store.articles import forget_settled_doubts
from svodka.workspace.store.database import (
    LISTED,
    Connection,
    Database,
    discard_draft,
    dumps,
    load_state,
    save_state,
    single,
)
from svodka.workspace.store.edits import next_edition
from svodka.workspace.store.storylines import record_headlines
from svodka.workspace.views import Edition

if TYPE_CHECKING:
    from svodka.workspace.publish.packing import Packed


def record_edition(
    db: Connection, digest: Digest, packed: "Packed", now: float, period: tuple[float, float]
) -> int:
    """Store the next edition and return its number. All that was due in the period is used up."""
    number, digest = next_edition(db), digest.abridged()
    db.execute(
        "INSERT INTO editions VALUES (?, ?, ?, ?, ?, ?)",
        (number, now, digest.title, _count_shown(digest), len(packed.articles), packed.data),
    )
    db.execute(
        "UPDATE articles INDEXED BY articles_due SET edition = ? WHERE edition IS NULL"
        f" AND (time BETWEEN ? AND ? OR id IN {LISTED})",
        (number, *period, dumps(packed.articles)),
    )
    # A story that was cut for length has not reached the reader, so it may yet be shown whole.
    shown = dumps([a.id for story in digest.stories if story.shown for a in story.articles])
    db.execute(f"UPDATE articles SET shown = 1 WHERE id IN {LISTED}", (shown,))
    forget_settled_doubts(db)
    record_headlines(db, number, digest)
    discard_draft(db)
    return number


def record_past_headlines(database: Database) -> None:
    """Store the headlines of the editions from before storylines, which a migration has listed."""
    with database.reading() as db:
        numbers = load_state(db, "editions_without_headlines", [])
    while numbers:
        from svodka.workspace.publish.packing import unpack_edition

        number, *numbers = numbers
        with database.reading() as db:
            packed = single(db, "SELECT digest FROM editions WHERE number = ?", number)
        digest = unpack_edition(packed) if packed else None
        with database.writing() as db:
            if digest:
                record_headlines(db, number, digest)
                # Format 1 also counted the stories that were cut.
                values = _count_shown(digest), number
                db.execute("UPDATE editions SET stories = ? WHERE number = ?", values)
            save_state(db, "editions_without_headlines", numbers)


def edition_number(db: Connection, edition: int | str) -> int:
    """The number of an edition that the user named, by number or as "last"."""
    last, text = next_edition(db) - 1, str(edition).strip().lower()
    number = last if text == "last" else int(text) if text.isdecimal() and len(text) < 10 else 0
    if not last:
        raise NotFound(Message("workspace.no_editions"))
    if not 1 <= number <= last:
        raise NotFound(Message("workspace.no_edition", edition=edition, last=last))
    return number


def check_not_pruned(db: Connection, number: int) -> None:
    if not single(db, "SELECT length(digest) FROM editions WHERE number = ?", number):
        raise NotFound(Message("workspace.edition_pruned", edition=number))


def packed_edition(db: Connection, number: int) -> bytes:
    check_not_pruned(db, number)
    packed: bytes = single(db, "SELECT digest FROM editions WHERE number = ?", number)
    return packed


def list_editions(db: Connection, zone: tzinfo) -> list[Edition]:
    """The editions, the latest first."""
    recipients, failures = defaultdict(list), defaultdict(list)
    for edition, recipient, state, cause in db.execute(
        "SELECT edition, recipient, state, cause FROM deliveries"
    ):
        recipients[edition, state == "sent"].append(recipient)
        if cause and state != "sent":
            en, ru = orjson.loads(cause)
            failures[edition].append((recipient, Message("workspace.worded", en=en, ru=ru)))
    rows = db.execute(
        "SELECT number, time, title, stories, articles, typeof(digest) = 'null' FROM editions"
        " ORDER BY number DESC"
    )
    return [
        Edition(
            number,
            datetime.fromtimestamp(int(time), zone),
            title,
            stories,
            articles,
            sent_to=tuple(recipients[number, True]),
            unsent_to=tuple(recipients[number, False]),
            pruned=bool(pruned),
            failures=tuple(failures[number]),
        )
        for number, time, title, stories, articles, pruned in rows
    ]


def _count_shown(digest: Digest) -> int:
    return sum(story.shown for story in digest.stories)
