"""Digests as JSON, in the form that docs/workspace.md describes. Articles are named by id."""

import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import orjson

from svodka.dates import resolve_zone
from svodka.model import Article, Coverage, Digest, Overview, Passage, Section, Story
from svodka.render.values import to_json
from svodka.workspace.folder import zone_name

Json = dict[str, Any]

EDITION_FORMAT = 1

_STORY_VALUES = ("id", "title", "outlets", "importance", "subheading", "shown", "continued")
_ARTICLE_VALUES = ("id", "title", "text", "url", "source")


def pack_edition(digest: Digest) -> bytes:
    stories = list(digest.stories)
    articles = {article.id: article for story in stories for article in _articles_in(story)}
    document = encode_frame(digest) | {
        "format": EDITION_FORMAT,
        "sections": [
            {"title": s.title, "level": s.level, "stories": list(map(encode_story, s.stories))}
            for s in digest.sections
        ],
        "top": [story.id for story in digest.top],
        "articles": [
            {name: getattr(a, name) for name in _ARTICLE_VALUES}
            | {"published": a.published and a.published.isoformat(), "extra": dict(a.extra)}
            for a in articles.values()
        ],
    }
    return zlib.compress(to_json(document), 3)


def unpack_edition(data: bytes) -> Digest:
    document = orjson.loads(zlib.decompress(data))
    articles = {
        a["id"]: Article(**a | {"published": moment_of(a["published"])})
        for a in document["articles"]
    }
    sections = tuple(
        Section(
            s["title"], tuple(decode_story(story, articles) for story in s["stories"]), s["level"]
        )
        for s in document["sections"]
    )
    stories = {story.id: story for section in sections for story in section.stories}
    return decode_frame(document, sections, tuple(stories[id_] for id_ in document["top"]))


def encode_frame(digest: Digest) -> Json:
    """All of a digest but its stories."""
    overview = digest.overview
    return {
        "title": digest.title,
        "language": digest.language,
        "period": digest.period and [moment.isoformat() for moment in digest.period],
        "timezone": zone_name(digest.timezone),
        "detail": digest.detail,
        "outlets": digest.outlets,
        "overview": {
            "timeline": [(start.isoformat(), count) for start, count in overview.timeline],
            "outlets": overview.outlets,
            "names": overview.names,
        },
        "left_out": dict(digest.left_out),
        "failed_sources": digest.failed_sources,
    }


def decode_frame(
    frame: Json, sections: tuple[Section, ...] = (), top: tuple[Story, ...] = ()
) -> Digest:
    zone, overview = resolve_zone(frame["timezone"]), frame["overview"]
    return Digest(
        frame["title"],
        frame["language"],
        sections,
        top,
        period=frame["period"] and _pair(*map(datetime.fromisoformat, frame["period"])),
        timezone=zone,
        detail=frame["detail"],
        outlets=frame["outlets"],
        overview=Overview(
            tuple((datetime.fromisoformat(t).astimezone(zone), n) for t, n in overview["timeline"]),
            pairs(overview["outlets"]),
            pairs(overview["names"]),
        ),
        left_out=frame["left_out"],
        failed_sources=pairs(frame["failed_sources"]),
    )


def encode_story(story: Story) -> Json:
    def passages(given: tuple[Passage, ...]) -> list[Json]:
        return [
            {"article": p.article.id, "text": p.text, "highlights": p.highlights} for p in given
        ]

    return {name: getattr(story, name) for name in _STORY_VALUES} | {
        "coverage": [
            {
                "article": entry.article.id,
                "headline": entry.headline,
                "reprints": [reprint.id for reprint in entry.reprints],
                "confidence": entry.confidence,
            }
            | ({"notices": entry.notices} if entry.notices else {})
            for entry in story.coverage
        ],
        "annotation": passages(story.annotation),
        "text": passages(story.text),
    }


def decode_story(story: Json, articles: Mapping[str, Article]) -> Story:
    def passages(given: list[Json]) -> tuple[Passage, ...]:
        return tuple(
            Passage(p["text"], articles[p["article"]], pairs(p["highlights"])) for p in given
        )

    return Story(
        **{name: story[name] for name in _STORY_VALUES},
        coverage=tuple(
            Coverage(
                articles[entry["article"]],
                entry["headline"],
                tuple(articles[id_] for id_ in entry["reprints"]),
                entry["confidence"],
                tuple(entry.get("notices", ())),
            )
            for entry in story["coverage"]
        ),
        annotation=passages(story["annotation"]),
        text=passages(story["text"]),
    )


def article_ids(story: Json) -> Iterator[str]:
    """All that `decode_story` will look up."""
    for entry in story["coverage"]:
        yield from entry["reprints"]
    for part in (*story["coverage"], *story["annotation"], *story["text"]):
        yield part["article"]


def moment_of(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def pairs(lists: list[list[Any]]) -> tuple[tuple[Any, Any], ...]:
    return tuple(_pair(*values) for values in lists)


def _pair(first: Any, second: Any) -> tuple[Any, Any]:
    return first, second


def _articles_in(story: Story) -> Iterator[Article]:
    yield from story.articles
    yield from (passage.article for passage in (*story.annotation, *story.text))
