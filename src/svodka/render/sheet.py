"""The digest as an Excel sheet: a row for each article, shown or not."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from svodka.model import Article, Digest, Story
from svodka.render.tables import to_columns
from svodka.render.values import with_carried
from svodka.render.wording import Wording
from svodka.render.workbook import build_workbook
from svodka.report import Report


def render_xlsx(digest: Digest, report: Report) -> bytes:
    wording = Wording(digest)
    header: dict[str, list[Any]] = {name: [] for name in wording.labels["columns"].values()}
    columns = header | to_columns(_records(digest, wording))
    return build_workbook(columns, wording.say("sheet"), report)


def _records(digest: Digest, wording: Wording) -> Iterator[dict[str, Any]]:
    parents: list[str] = []
    for section in digest.sections:
        parents[section.level - 1 :] = [section.title]
        for story in section.stories:
            for entry in story.coverage:
                for article in (entry.article, *entry.reprints):
                    yield _record(article, entry.article, story, " / ".join(parents), wording)


def _record(
    article: Article, original: Article, story: Story, rubric: str, wording: Wording
) -> dict[str, Any]:
    published = article.published and wording.local(article.published)
    values = {
        "rubric": rubric,
        "story": story.title,
        "title": article.title,
        "source": article.source,
        # Without its offset a time becomes a real Excel date, which sorts and filters.
        "published": published.replace(tzinfo=None)
        if isinstance(published, datetime)
        else published,
        "url": article.url,
        "reprint": article is not original,
        "shown": story.shown,
        "id": article.id,
        "story_id": story.id,
        "original": original.id,
        "text": article.text,
    }
    record = {wording.labels["columns"][name]: value for name, value in values.items()}
    return with_carried(record, article.extra)
