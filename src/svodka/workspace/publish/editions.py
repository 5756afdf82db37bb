"""Published editions, and their stored form, which docs/reference/workspace.md describes."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, tzinfo
from io import BytesIO

import orjson

from svodka.codec import Json, decode, encode, to_json
from svodka.hosts import hosts_only, site_of
from svodka.messages import Message
from svodka.model import Article, Digest, Story, count_articles
from svodka.workers import Workers
from svodka.workspace.draft.outline import decode_digest
from svodka.workspace.errors import NotFound
from svodka.workspace.store.articles import forget_settled_doubts
from svodka.workspace.store.batches import in_batches, one_ahead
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

EDITION_FORMAT = 3


def pack_edition(digest: Digest, workers: Workers) -> bytes:
    """A digest as compressed lines of JSON: its own fields, then its stories and their articles."""
    packer = zlib.compressobj(1)
    return b"".join([*map(packer.compress, one_ahead(_lines(digest), workers)), packer.flush()])


def _lines(digest: Digest) -> Iterator[bytes]:
    """The lines, many at a time. A batch of stories comes after the articles that it names."""
    yield to_json(_header(digest)) + b"\n"
    written: set[str] = set()
    for stories in in_batches(list(digest.stories)):
        named: dict[str, Article] = {}
        lines = [to_json({"story": encode(story, named)}) for story in stories]
        new = [to_json({"article": encode(a)}) for id_, a in named.items() if id_ not in written]
        written.update(named)
        yield b"\n".join([*new, *lines, b""])


def _header(digest: Digest) -> Json:
    """The digest's fields, with ids for the stories."""
    sections = tuple(replace(section, stories=()) for section in digest.sections)
    header = encode(replace(digest, sections=sections, top=()))
    for fields, section in zip(header["sections"], digest.sections, strict=True):
        fields["stories"] = [story.id for story in section.stories]
    return header | {"format": EDITION_FORMAT, "top": [story.id for story in digest.top]}


def as_stored(digest: Digest) -> Digest:
    """The digest as `unpack_edition` will give it. Only its own fields lose anything by packing."""
    header = orjson.loads(to_json(_header(digest)))
    return _with_stories(header, {story.id: story for story in digest.stories})


def unpack_edition(data: bytes) -> Digest:
    """The digest of an edition of any format. Fields that it lacks get their defaults."""
    records = map(orjson.loads, BytesIO(zlib.decompress(data)))
    header = next(records)
    articles: dict[str, Article] = {}
    stories: dict[str, Story] = {}
    for record in _take_records(header) if header["format"] < 3 else records:
        if fields := record.get("article"):
            articles[fields["id"]] = decode(Article, fields)
        else:
            stories[record["story"]["id"]] = decode(Story, record["story"], articles)
    if header["format"] == 1:
        # It named a failed source by its whole address, which may hold a secret.
        header["failed_sources"] = [
            (site_of(name) or name.rpartition("@")[2].partition("/")[0], hosts_only(cause))
            for name, cause in header["failed_sources"]
        ]
    return _with_stories(header, stories)


def _take_records(edition: Json) -> Iterator[Json]:
    """Take the articles and stories out of an edition from before format 3, which is one object."""
    yield from ({"article": fields} for fields in edition.pop("articles"))
    for section in edition["sections"]:
        yield from ({"story": fields} for fields in section["stories"])
        section["stories"] = [fields["id"] for fields in section["stories"]]


def _with_stories(header: Json, stories: Mapping[str, Story]) -> Digest:
    empty = [fields | {"stories": []} for fields in header["sections"]]
    digest = decode_digest(header | {"sections": empty, "top": []})
    sections = tuple(
        replace(section, stories=tuple(stories[id_] for id_ in fields["stories"]))
        for section, fields in zip(digest.sections, header["sections"], strict=True)
    )
    return replace(digest, sections=sections, top=tuple(stories[id_] for id_ in header["top"]))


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
