"""The digest as JSON: every story, shown or not, and every article once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import orjson

from svodka.codec import field_values, plain, to_json
from svodka.messages import translate
from svodka.model import (
    Article,
    Digest,
    Passage,
    Section,
    Story,
    Storyline,
    count_articles,
    group_storylines,
)


def render_json(digest: Digest) -> bytes:
    return b"".join(json_pieces(digest))


def json_pieces(digest: Digest) -> Iterator[bytes]:
    """The file piece by piece, with a line for each story, so that few stories are held at once."""
    head = orjson.dumps(plain(_head(digest)), option=orjson.OPT_INDENT_2)
    storylines: list[bytes] = []

    def stories(section: Section) -> Iterator[list[bytes]]:
        for own in section.runs():
            storylines.append(to_json(_storyline(*group_storylines(own))))
            yield from ([to_json(_story(story, digest))] for story in own)

    def whole(section: Section) -> Iterator[bytes]:
        title = to_json(plain(section.title))
        yield b'{\n      "title": %b,\n      "level": %d,\n      "stories": ' % (
            title,
            section.level,
        )
        yield from _array(stories(section), 3)
        yield b"\n    }"

    yield head.removesuffix(b"\n}") + b',\n  "sections": '
    yield from _array(map(whole, digest.sections), 1)
    yield b',\n  "storylines": '
    yield from _array(([line] for line in storylines), 1)
    yield b"\n}\n"


def _array(items: Iterable[Iterable[bytes]], depth: int) -> Iterator[bytes]:
    """A JSON array at that depth of nesting, of items that are each given in pieces."""
    indent, opening = b"\n" + b"  " * depth, b"["
    for item in items:
        yield opening + indent + b"  "
        yield from item
        opening = b","
    yield b"[]" if opening == b"[" else indent + b"]"


def count_digest(digest: Digest) -> dict[str, int]:
    """The digest's counts, for which no story has to be composed."""
    digest = digest.abridged()
    stories = list(digest.stories)
    omitted = [section.omitted for section in digest.sections if section.omitted]
    storylines = {story.storyline or story.id for story in stories}
    return {
        "articles": count_articles(stories) + sum(sum(o.articles.values()) for o in omitted),
        "outlets": digest.outlets,
        "stories": len(stories) + sum(sum(o.stories.values()) for o in omitted),
        "shown": sum(story.shown for story in stories),
        "storylines": len(storylines) + sum(o.storylines for o in omitted),
        "shown_storylines": len({story.storyline or story.id for story in stories if story.shown}),
    }


def _head(digest: Digest) -> dict[str, Any]:
    overview = digest.overview
    return {
        "title": digest.title,
        "language": digest.language,
        "period": digest.period and {"since": digest.period[0], "until": digest.period[1]},
        "timezone": str(digest.timezone),
        "counts": count_digest(digest),
        "left_out": dict(sorted(digest.left_out.items())),
        "failed_sources": [
            {"source": name, "cause": translate(why, digest.language)}
            for name, why in digest.failed_sources
        ],
        "about_us": digest.about_us,
        "top": [story.id for story in digest.top],
        "overview": {
            "timeline": [{"start": start, "count": count} for start, count in overview.timeline],
            "outlets": [{"name": name, "count": count} for name, count in overview.outlets],
            "names": [{"name": name, "count": count} for name, count in overview.names],
        },
        "name_notices": digest.name_notices,
    }


def _storyline(storyline: Storyline) -> dict[str, Any]:
    lead = storyline.lead
    return {
        "id": storyline.id,
        "title": lead.title,
        "lead": lead.id,
        "stories": [story.id for story in storyline.stories],
        "shown": lead.shown,
        "importance": round(lead.importance, 4),
        "outlets": storyline.outlets,
        "articles": storyline.size,
    }


def _story(story: Story, digest: Digest) -> dict[str, Any]:
    annotation, annotation_sources = _attributed(story.annotation, " ")
    text, text_sources = _attributed(story.text, "\n")
    fact, fact_sources = _attributed(story.fact, " ")
    return {
        "id": story.id,
        "title": story.title,
        "annotation": annotation.replace("\n", " "),
        "text": text,
        "subheading": story.subheading,
        "shown": story.shown,
        "continued": story.continued,
        "corrects": story.corrects,
        "importance": round(story.importance, 4),
        "outlets": story.outlets,
        "outlet_names": story.outlet_names,
        "importance_reasons": [translate(r, digest.language) for r in story.importance_reasons],
        "kind": story.kind,
        "kind_reason": translate(story.kind_reason, digest.language),
        "routine": story.routine,
        "storyline": story.storyline or story.id,
        "linked_to": story.linked_to,
        "linked_by": story.linked_by,
        "repeats": story.repeats,
        "marginal": story.marginal,
        "denies": story.denies,
        "recap": story.recap and field_values(story.recap),
        "fact": fact.replace("\n", " "),
        "discrepancies": [
            [{"article": p.article.id, "source": p.article.source, "text": p.text} for p in figure]
            for figure in story.discrepancies
        ],
        "fact_sources": fact_sources,
        "annotation_sources": annotation_sources,
        "text_sources": text_sources,
        "articles": [
            {
                **_article(entry.article, digest),
                "headline": entry.headline,
                "notices": list(
                    dict.fromkeys((*entry.notices, *digest.notices.get(entry.article.id, ())))
                ),
                "confidence": round(entry.confidence, 4),
                "reprints": [_article(reprint, digest) for reprint in entry.reprints],
                "superseded": [_article(version, digest) for version in entry.superseded],
            }
            for entry in story.coverage
        ],
    }


def _article(article: Article, digest: Digest) -> dict[str, Any]:
    values = field_values(article, without=("text",))
    return values | {"notices": digest.notices.get(article.id, ())}


def _attributed(passages: Sequence[Passage], between: str) -> tuple[str, list[dict[str, Any]]]:
    """The passages as one string, with `between` where the article changes, and their places."""
    texts, sources = [], []
    start = 0
    for _, run in groupby(passages, lambda passage: passage.article.id):
        passages_of_article = list(run)
        texts.append(" ".join(passage.text for passage in passages_of_article))
        for passage in passages_of_article:
            end = start + len(passage.text)
            sources.append(
                {
                    "article": passage.article.id,
                    "source": passage.article.source,
                    "start": start,
                    "end": end,
                    "highlights": [
                        (start + left, start + right) for left, right in passage.highlights
                    ],
                }
            )
            start = end + 1
    return between.join(texts), sources
