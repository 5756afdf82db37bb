"""The digest as an Excel workbook: its articles, its storylines and its outlets, shown or not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any

from svodka.codec import field_values
from svodka.compose.outlets import identify_outlets, outlet_sign
from svodka.messages import translate
from svodka.model import Article, Digest, Section, group_storylines
from svodka.render.locale import Locale
from svodka.render.records import with_carried
from svodka.render.sanitise import outlet_name
from svodka.render.story_blocks import notice_text
from svodka.render.workbook import Sheet, build_workbook
from svodka.run_report import Report
from svodka.text.markup import mask_markup, readable

Row = dict[str, Any]


def render_xlsx(digest: Digest, report: Report) -> bytes:
    locale = Locale.of(digest)

    def sheet(name: str, columns: str, rows: Iterator[Row]) -> Sheet:
        headers = locale.labels[columns]
        carried = ((row.pop("extra", {}), row) for row in rows)
        records = (
            with_carried({headers[key]: value for key, value in row.items()}, extra)
            for extra, row in carried
        )
        return Sheet(locale.label(name), records, headers.values())

    sheets = (
        sheet("sheet", "columns", _articles(digest, locale)),
        sheet("storylines_sheet", "storyline_columns", _storylines(digest, locale)),
        sheet("outlets_sheet", "outlet_columns", _outlets(digest)),
    )
    return build_workbook(sheets, report)


def _rubrics(digest: Digest) -> Iterator[tuple[Section, str, list[str]]]:
    """Each section, its title after those of its parents, and the legal notices of all these."""
    titles: list[str] = []
    for section in digest.sections:
        titles[section.level - 1 :] = [section.title]
        notices = [notice for title in titles for notice in digest.name_notices.get(title, ())]
        yield section, " / ".join(titles), notices


def _articles(digest: Digest, locale: Locale) -> Iterator[Row]:
    for section, rubric, rubric_notices in _rubrics(digest):
        for story in section.stories:
            # Each row repeats the rubric and the story's headline, and so their notices.
            repeated = [*rubric_notices, *story.coverage[0].notices]
            for entry in story.coverage:
                for number, article in enumerate(entry.articles):
                    superseded = number > len(entry.reprints)
                    notices = (*repeated, *entry.notices, *digest.notices.get(article.id, ()))
                    yield field_values(article) | {
                        "rubric": rubric,
                        "story": story.title,
                        "title": _plain(article.title) or ("" if superseded else entry.headline),
                        "text": _plain(article.text),
                        "source": outlet_name(article.source or ""),
                        "published": _excel_date(article, locale),
                        "reprint": number > 0 and not superseded,
                        "shown": story.shown and not superseded,
                        "story_id": story.id,
                        "original": article.id if superseded else entry.article.id,
                        "notices": notice_text(notices),
                        "superseded": superseded,
                        "corrects": story.corrects,
                        "storyline_id": story.storyline or story.id,
                        "story_kind": story.kind,
                        "kind_reason": translate(story.kind_reason, digest.language),
                    }


def _storylines(digest: Digest, locale: Locale) -> Iterator[Row]:
    for section, rubric, rubric_notices in _rubrics(digest):
        for (storyline,) in map(group_storylines, section.runs()):
            lead = storyline.lead
            dated = _by_time([a for story in storyline.stories for a in story.articles])
            reasons = (translate(reason, digest.language) for reason in lead.importance_reasons)
            yield {
                "rubric": rubric,
                "title": lead.title,
                "fact": " ".join(passage.text for passage in lead.fact),
                "first": _excel_date(dated[0], locale) if dated else None,
                "last": _excel_date(dated[-1], locale) if dated else None,
                "stories": len(storyline.stories),
                "articles": storyline.size,
                "outlets": storyline.outlets,
                "importance": round(lead.importance, 4),
                "importance_reasons": "; ".join(reasons),
                "shown": lead.shown,
                "kind": lead.kind,
                "kind_reason": translate(lead.kind_reason, digest.language),
                "url": lead.coverage[0].article.url,
                "notices": notice_text((*rubric_notices, *lead.coverage[0].notices)),
                "id": storyline.id,
            }


def _outlets(digest: Digest) -> Iterator[Row]:
    """A row for each outlet, from the one with the most articles."""
    signs: dict[str, tuple[str, str]] = {}
    samples: dict[tuple[str, str], Article] = {}
    for article in (article for story in digest.stories for article in story.articles):
        signs[article.id] = sign = outlet_sign(article)
        samples.setdefault(sign, article)
    by_sign = dict(zip(samples, identify_outlets(list(samples.values())), strict=True))
    names = {id_: by_sign[sign].name for id_, sign in signs.items()}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (storyline,) in (group_storylines(run) for s in digest.sections for run in s.runs()):
        members = [article for story in storyline.stories for article in story.articles]
        outlets = {names[article.id] for article in members}
        for name in outlets:
            counts[name]["storylines"] += 1
        if len(outlets) > 1 and (dated := _by_time(members)):
            counts[names[dated[0].id]]["first"] += 1
        for story in storyline.stories:
            for name in {names[article.id] for article in story.articles}:
                counts[name]["stories"] += 1
            reprints = {reprint.id for entry in story.coverage for reprint in entry.reprints}
            for article in story.articles:
                own = counts[names[article.id]]
                own["articles"] += 1
                own["reprints" if article.id in reprints else "originals"] += 1
                own["ads"] += story.kind == "ad"
    columns = ("articles", "originals", "reprints", "ads", "stories", "storylines", "first")
    for name, own in sorted(counts.items(), key=lambda pair: (-pair[1]["articles"], pair[0])):
        yield {
            "outlet": outlet_name(name),
            **{column: own[column] for column in columns},
            "notices": notice_text(digest.name_notices.get(name, ())),
        }


def _by_time(articles: Sequence[Article]) -> list[Article]:
    """The dated articles, the earliest first."""
    return sorted((a for a in articles if a.published), key=lambda a: a.timestamp or 0)


def _plain(text: str) -> str:
    """The text without its HTML and Markdown, a line for each paragraph."""
    return "\n".join(filter(None, map(readable, mask_markup(text).split("\n"))))


def _excel_date(article: Article, locale: Locale) -> date | None:
    """The local date or time without an offset, which Excel can sort and filter."""
    local = article.published and locale.local(article.published)
    return local.replace(tzinfo=None) if isinstance(local, datetime) else local
