"""Bringing what format 1 stored into line with how sources and files are read today."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from svodka.collect import Source, link_key
from svodka.collect.identity import numbered_marks, short_hash
from svodka.hosts import ascii_host, site_of, without_login
from svodka.readers.entries import Entry
from svodka.readers.leftovers import VK_POST, direct_link
from svodka.workspace.sources.listing import normal_address
from svodka.workspace.store.articles import select, write_text
from svodka.workspace.store.batches import in_batches
from svodka.workspace.store.database import Connection, Database, load_state, save_state, with_rows


def mark_former_readings(database: Database, zone: tzinfo) -> None:
    """Once for a workspace, let articles stored in format 1 be found as they are read today."""
    with database.reading() as db:
        if load_state(db, "readings_marked", False):
            return
        marks = [*_link_marks(db), *_row_marks(db, zone)]
    with database.for_batches() as db:
        for batch in in_batches(marks):
            with database.batch(db):
                with_rows(db, "INSERT OR IGNORE INTO marks VALUES {}", batch)
        with database.batch(db):
            save_state(db, "readings_marked", True)


def redact_stored(db: Connection, source: Source) -> None:
    """Take the secrets out of the links and names that format 1 stored for a source's site."""
    from svodka.collect.redaction import Redactor

    redactor, address = Redactor.of(source.url, source.via), normal_address(source.url)
    if not redactor.has_secrets:
        return
    if "self" in source.state.get("channels", ()):
        redactor.add_listing(without_login(address))
    site = site_of(address) or ""
    for row in list(
        select(db, "collected AND (instr(url, ?) OR instr(url, ?))", site, ascii_host(site))
    ):
        old = row.article
        new = replace(redactor.article(old), title=old.title, text=old.text)
        if new != old:
            write_text(db, row.number, new)


def _link_marks(db: Connection) -> Iterator[tuple[int, int]]:
    """Marks for links that had a redirect or a Unicode host, and for VK's posts, which had none."""
    for row in select(db, "url GLOB '*[?%]*' OR url GLOB '*[^ -~]*' OR instr(extra, 'owner_id')"):
        article = row.article
        post = f"{VK_POST}{article.extra.get('owner_id')}_{article.id.rpartition(':')[2]}"
        if (key := link_key(direct_link(article.url or post))) != row.key:
            yield int(short_hash("link", key), 16), row.number


def _row_marks(db: Connection, zone: tzinfo) -> Iterator[tuple[int, int]]:
    """Marks for rows with no link, whose other columns may now give a field."""
    from svodka.readers.context import ReadContext
    from svodka.readers.inputs import given_articles

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for row in select(db, "url IS NULL AND NOT collected"):
            fields = ("title", "text", "source", "published")
            given = {name: value for name in fields if (value := getattr(row.article, name))}
            yield row.number, {**row.article.extra, **given, "id": str(row.number)}

    for article in given_articles(records(), ReadContext(zone)):
        if article.id.isdecimal():
            marks = numbered_marks(Entry(article, own_link=bool(article.url), own_text=False))
            yield from ((mark, int(article.id)) for mark in marks)
