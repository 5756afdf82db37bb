"""Published editions, and their stored form, which docs/reference/workspace.md describes."""

import zlib
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, tzinfo

import orjson

from svodka.codec import decode, encode, to_json
from svodka.hosts import hosts_only, site_of
from svodka.messages import Message
from svodka.model import Article, Digest, count_articles
from svodka.workspace.draft.outline import decode_digest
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

EDITION_FORMAT = 2


def pack_edition(digest: Digest) -> bytes:
    articles: dict[str, Article] = {}
    stored = encode(replace(digest, top=()), articles) | {
        "format": EDITION_FORMAT,
        "top": [story.id for story in digest.top],
        "articles": list(map(encode, articles.values())),
    }
    return zlib.compress(to_json(stored), 3)


def unpack_edition(data: bytes) -> Digest:
    """The digest of an edition of any format. Fields that it lacks get their defaults."""
    stored = orjson.loads(zlib.decompress(data))
    if stored["format"] == 1:
        # It named a failed source by its whole address, which may hold a secret.
        stored["failed_sources"] = [
            (site_of(name) or name.rpartition("@")[2].partition("/")[0], hosts_only(cause))
            for name, cause in stored["failed_sources"]
        ]
    articles = {fields["id"]: decode(Article, fields) for fields in stored["articles"]}
    digest = decode_digest(stored | {"top": []}, articles)
    stories = {story.id: story for story in digest.stories}
    return replace(digest, top=tuple(stories[id_] for id_ in stored["top"]))


def record_edition(
    db: Connection, digest: Digest, packed: bytes, now: float, period: tuple[float, float]
) -> int:
    """Store the next edition and return its number. All that was due in the period is used up."""
    number, stories = next_edition(db), list(digest.stories)
    db.execute(
        "INSERT INTO editions VALUES (?, ?, ?, ?, ?, ?)",
        (number, now, digest.title, _count_shown(digest), count_articles(stories), packed),
    )
    held = dumps([article.id for story in stories for article in story.articles])
    db.execute(
        "UPDATE articles INDEXED BY articles_due SET edition = ? WHERE edition IS NULL"
        f" AND (time BETWEEN ? AND ? OR id IN {LISTED})",
        (number, *period, held),
    )
    # A story that was cut for length has not reached the reader, so it may yet be shown whole.
    shown = dumps([article.id for story in stories if story.shown for article in story.articles])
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
        with database.writing() as db:
            number, *numbers = numbers
            if packed := single(db, "SELECT digest FROM editions WHERE number = ?", number):
                record_headlines(db, number, digest := unpack_edition(packed))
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


def packed_edition(db: Connection, number: int) -> bytes:
    packed: bytes | None = single(db, "SELECT digest FROM editions WHERE number = ?", number)
    if packed is None:
        raise NotFound(Message("workspace.edition_pruned", edition=number))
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
