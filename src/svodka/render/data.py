"""The digest as JSON: every story, shown or not, and every article once."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import orjson

from svodka.model import Article, Digest, Passage, Story, count_articles
from svodka.render.values import plain, to_json


def render_json(digest: Digest) -> bytes:
    stories = list(digest.stories)
    overview = digest.overview
    head = {
        "title": digest.title,
        "language": digest.language,
        "period": digest.period and {"since": digest.period[0], "until": digest.period[1]},
        "timezone": str(digest.timezone),
        "counts": {
            "articles": count_articles(stories),
            "outlets": digest.outlets,
            "stories": len(stories),
            "shown": sum(story.shown for story in stories),
        },
        "left_out": dict(sorted(digest.left_out.items())),
        "failed_sources": [{"source": name, "cause": why} for name, why in digest.failed_sources],
        "top": [story.id for story in digest.top],
        "overview": {
            "timeline": [{"start": start, "count": count} for start, count in overview.timeline],
            "outlets": [{"name": name, "count": count} for name, count in overview.outlets],
            "names": [{"name": name, "count": count} for name, count in overview.names],
        },
    }
    # Encoding each story at once, a line for each, keeps memory flat and the collector idle.
    sections = [
        {
            "title": plain(section.title),
            "level": section.level,
            "stories": [orjson.Fragment(to_json(_story(story))) for story in section.stories],
        }
        for section in digest.sections
    ]
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps({**plain(head), "sections": sections}, option=layout)


def _story(story: Story) -> dict[str, Any]:
    annotation, annotation_sources = _attributed(story.annotation, " ")
    text, text_sources = _attributed(story.text, "\n")
    return {
        "id": story.id,
        "title": story.title,
        "annotation": annotation.replace("\n", " "),
        "text": text,
        "subheading": story.subheading,
        "shown": story.shown,
        "continued": story.continued,
        "importance": round(story.importance, 4),
        "outlets": story.outlets,
        "annotation_sources": annotation_sources,
        "text_sources": text_sources,
        "articles": [
            {
                **_article(entry.article),
                "headline": entry.headline,
                "notices": entry.notices,
                "confidence": round(entry.confidence, 4),
                "reprints": [_article(reprint) for reprint in entry.reprints],
            }
            for entry in story.coverage
        ],
    }


def _article(article: Article) -> dict[str, Any]:
    return {
        "id": article.id,
        "title": article.title,
        "url": article.url,
        "source": article.source,
        "published": article.published,
        "extra": article.extra,
    }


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
