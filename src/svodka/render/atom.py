"""The digest as an Atom feed (RFC 4287), an entry for each story shown."""

import uuid
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from html import escape

from svodka.model import Digest, Section, Story
from svodka.render.items import lay_out_story
from svodka.render.page import item_html
from svodka.render.safety import printable
from svodka.render.wording import Wording

# Atom demands a date, and the clock would make the same digest look new on every run.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)


def render_atom(digest: Digest) -> bytes:
    wording = Wording(digest)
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
        for story in section.stories:
            if story.shown:
                lines.extend(_entry(story, section, digest, wording, updated))
    return "\n".join([*lines, "</feed>\n"]).encode()


def _entry(
    story: Story, section: Section, digest: Digest, wording: Wording, fallback: datetime
) -> Iterator[str]:
    item = lay_out_story(story, digest.detail, wording)
    best = story.coverage[0].article
    yield "<entry>"
    yield f"<id>{_urn('story', story.id)}</id>"
    yield f"<title>{escape(item.title)}</title>"
    if item.link:
        yield f'<link href="{escape(item.link)}"/>'
    if best.source:
        yield f"<author><name>{escape(printable(best.source))}</name></author>"
    if best.published:
        yield f"<published>{_timestamp(best.published)}</published>"
    latest = _latest(article.published for article in story.articles)
    yield f"<updated>{_timestamp(latest or fallback)}</updated>"
    yield f'<category term="{escape(printable(section.title))}"/>'
    yield f'<content type="html">{escape("".join(item_html(item)), quote=False)}</content>'
    yield "</entry>"


def _latest(moments: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, moments), default=None)


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _urn(kind: str, name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"svodka:{kind}:{printable(name)}").urn
