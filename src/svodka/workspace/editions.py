"""Published editions."""

from collections import defaultdict
from datetime import datetime, tzinfo

from svodka.model import Digest, count_articles
from svodka.workspace.articles import LISTED, forget_settled_doubts
from svodka.workspace.database import Connection, dumps, note_change, single
from svodka.workspace.edits import next_edition
from svodka.workspace.errors import NotFound
from svodka.workspace.outline import Outline
from svodka.workspace.views import Edition


def record_edition(
    db: Connection, digest: Digest, packed: bytes, now: float, period: tuple[float, float]
) -> int:
    """What was due in the period is due no more, whether the digest has it or counts it out."""
    number, stories = next_edition(db), list(digest.stories)
    db.execute(
        "INSERT INTO editions VALUES (?, ?, ?, ?, ?, ?)",
        (number, now, digest.title, len(stories), count_articles(stories), packed),
    )
    held = dumps([article.id for story in stories for article in story.articles])
    db.execute(
        "UPDATE articles INDEXED BY articles_due SET edition = ? WHERE edition IS NULL"
        f" AND (time BETWEEN ? AND ? OR id IN {LISTED})",
        (number, *period, held),
    )
    # A story that was cut for length has not reached the reader, so it may yet be told whole.
    shown = dumps([article.id for story in stories if story.shown for article in story.articles])
    db.execute(f"UPDATE articles SET told = 1 WHERE id IN {LISTED}", (shown,))
    forget_settled_doubts(db)
    Outline.discard(db)
    note_change(db)
    return number


def edition_number(db: Connection, edition: int | str) -> int:
    last, text = next_edition(db) - 1, str(edition).strip().lower()
    number = last if text == "last" else int(text) if text.isdecimal() and len(text) < 10 else 0
    if not last:
        raise NotFound("no edition has been published; `svodka digest --publish` does that")
    if not 1 <= number <= last:
        raise NotFound(f"there is no edition {edition}; give a number from 1 to {last}, or last")
    return number


def packed_edition(db: Connection, number: int) -> bytes:
    packed: bytes | None = single(db, "SELECT digest FROM editions WHERE number = ?", number)
    if packed is None:
        raise NotFound(f"edition {number} has been pruned; a backup may still have it")
    return packed


def list_editions(db: Connection, zone: tzinfo) -> list[Edition]:
    """The latest first."""
    recipients = defaultdict(list)
    for edition, recipient, state in db.execute("SELECT edition, recipient, state FROM deliveries"):
        recipients[edition, state == "sent"].append(recipient)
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
        )
        for number, time, title, stories, articles, pruned in rows
    ]
