"""The digest as an Atom feed (RFC 4287), an entry for each storyline shown."""

import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

from svodka.model import Article, Digest, Section, Storyline
from svodka.render.blocks import DOT, Block
from svodka.render.digest_blocks import sort_storylines
from svodka.render.html import blocks_html
from svodka.render.locale import Locale
from svodka.render.sanitise import outlet_name, printable, web_link
from svodka.render.story_blocks import with_notices
from svodka.render.storyline_blocks import Layout, routine_line, storyline_body

# Atom demands a date, and the clock would make the same digest look new on every run.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)


def render_atom(digest: Digest) -> bytes:
    digest, locale = digest.abridged(), Locale.of(digest)
    updated = digest.period[1] if digest.period else UNDATED
    title = escape(printable(digest.title))
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{digest.language}">',
        f"<id>{_urn('digest', digest.title)}</id>",
        f"<title>{title}</title>",
        f"<updated>{_timestamp(updated)}</updated>",
        f"<author><name>{title}</name></author>",
        "<generator>Svodka</generator>",
    ]
    for section in digest.sections:
        category = with_notices(section.title, digest.name_notices.get(section.title, ()))
        for entry in _entries(section, digest, locale):
            lines.extend(_entry_xml(entry, category, updated))
    return "\n".join([*lines, "</feed>\n"]).encode()


class _Entry(NamedTuple):
    title: str
    # The first gives the entry its id and its link.
    storylines: list[Storyline]
    content: list[Block]


def _entries(section: Section, digest: Digest, locale: Locale) -> Iterator[_Entry]:
    blocks, layout = sort_storylines(section, digest), Layout(digest.detail)
    for _, storyline in blocks.printed:
        lead = storyline.lead
        title = with_notices(lead.title.strip(), lead.coverage[0].notices)
        if lead.corrects:
            title = locale.label("correction") + DOT + title
        yield _Entry(title, [storyline], storyline_body(storyline, layout, locale))
    if blocks.routine:
        line = routine_line(blocks.routine, layout, locale)
        yield _Entry(locale.label("routine"), blocks.routine, [line])


def _entry_xml(entry: _Entry, category: str, fallback: datetime) -> Iterator[str]:
    best = entry.storylines[0].lead.coverage[0].article
    stories = (story for one in entry.storylines for story in one.stories if story.shown)
    articles = [article for story in stories for article in story.articles]
    yield "<entry>"
    yield f"<id>{_urn('story', entry.storylines[0].id)}</id>"
    yield f"<title>{escape(entry.title)}</title>"
    if link := web_link(best.url):
        yield f'<link href="{escape(link)}"/>'
    if best.source:
        yield f"<author><name>{escape(outlet_name(best.source))}</name></author>"
    # Atom has no date without a time, so such a date is in the byline alone.
    if best.published and best.has_time:
        yield f"<published>{_timestamp(best.published)}</published>"
    yield f"<updated>{_timestamp(_updated(articles) or fallback)}</updated>"
    yield f'<category term="{escape(category)}"/>'
    yield f'<content type="html">{escape(blocks_html(entry.content), quote=False)}</content>'
    yield "</entry>"


def _updated(articles: Sequence[Article]) -> datetime | None:
    """The latest known time of the articles or, if they have only dates, the last day's end."""
    if times := [a.published for a in articles if a.published and a.has_time]:
        return max(times)
    last = max((article.published for article in articles if article.published), default=None)
    return last and last.replace(hour=23, minute=59, second=59)


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _urn(kind: str, name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"svodka:{kind}:{printable(name)}").urn
