"""The lines of one story: its byline, text and references."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import inf

from svodka.hosts import site_of
from svodka.model import Article, Detail, Passage, Story
from svodka.render.blocks import (
    DOT,
    Block,
    Item,
    ItemList,
    Line,
    Paragraph,
    Span,
    join_lines,
)
from svodka.render.locale import Locale
from svodka.render.sanitise import outlet_name, printable, web_link

# However many articles a story has, its entry stays short.
OTHERS_SHOWN = 12
REPRINTS_SHOWN = 8

_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}")
_SENTENCE_END = re.compile(r"(?:[.!?…]|(?<=[.!?…]))(?:\s+|\Z)| *(?:\n|\Z)")


def notice_text(notices: Iterable[str]) -> str:
    """Legal notices as one printable line, each once."""
    return printable(" ".join(dict.fromkeys(notices)))


def with_notices(label: str, notices: Iterable[str]) -> str:
    """A label followed by its legal notices in brackets, for a place that has one line."""
    text = notice_text(notices)
    return f"{printable(label)} ({text})" if text else printable(label)


def story_text(story: Story, detail: Detail) -> list[Line]:
    """The paragraphs of the merged text, or the annotation as one paragraph."""
    if detail == "full" and story.text:
        return list(_paragraphs(_after_headline(story, story.text), story.coverage[0].article))
    # Only the analyst's own annotation has empty lines, and they part its paragraphs.
    if detail != "headlines" and any("\n\n" in passage.text for passage in story.annotation):
        return list(_paragraphs(story.annotation, story.coverage[0].article))
    line = one_paragraph(story, story.annotation) if detail != "headlines" else []
    return [line] if line else []


def one_paragraph(story: Story, passages: Sequence[Passage]) -> Line:
    """The passages, less the story's headline."""
    best = story.coverage[0].article
    return join_lines(list(_paragraphs(_after_headline(story, passages), best)), " ")


def after_fact(story: Story) -> Line:
    """The annotation, less the story's fact if it begins with that."""
    first, *rest = story.annotation
    return one_paragraph(story, (_without_opening(first, story.fact[0].text), *rest))


def discrepancies(story: Story, locale: Locale) -> Iterator[Block]:
    """The sentences in which the sources give different figures, a list for each figure."""
    if story.discrepancies:
        yield Paragraph("byline", [Span(locale.label("discrepancies"), bold=True)], True)
    for passages in story.discrepancies:
        items = []
        for article, run in groupby(passages, lambda passage: passage.article):
            text = join_lines(_lines(run), " ") + source_aside(article)
            items.append(Item(text, time=locale.published(article)))
        yield ItemList("chronology", items)


def references(story: Story, detail: Detail, locale: Locale) -> list[Line]:
    """The lines that link to the story's other articles and to its reprints."""
    return [*_other_articles(story, detail, locale), *_reprints(story, locale)]


def distinct_outlets(articles: Sequence[Article], total: int, locale: Locale) -> Line:
    """The first outlets of `total`, each linked to its first article."""
    outlets = [group[:1] for group in _by_outlet(articles, OTHERS_SHOWN)]
    return _outlet_list(outlets, max(total, len(outlets)), locale) if outlets else []


def outlet_count(outlets: int, locale: Locale) -> str:
    """The number of outlets, with a no-break space; empty for a single outlet."""
    return locale.count("outlets", outlets).replace(" ", "\u00a0") if outlets > 1 else ""


def source_aside(article: Article, remark: str = "") -> Line:
    """The article's linked outlet and the remark, in brackets and in small print."""
    facts = join_lines([[s] for s in (_outlet(article), Span(remark)) if s and s.text], DOT)
    return facts and [span._replace(aside=True) for span in (Span(" ("), *facts, Span(")"))]


def _outlet(article: Article) -> Span | None:
    """The outlet's name, or failing that its site, linked to the article."""
    link = web_link(article.url)
    name = outlet_name((article.source or "").strip() or site_of(link) or "").strip()
    return Span(_site_name(name) if _HOST.fullmatch(name) else name, link) if name else None


def _name_of_outlet(article: Article) -> str:
    return outlet.text if (outlet := _outlet(article)) else ""


@lru_cache(maxsize=4096)
def _site_name(host: str) -> str:
    """The name of the well-known outlet that the site belongs to, or else the host."""
    # Imported late: it brings in the stages, which a stored edition may not need.
    from svodka.compose.outlets import identify_outlets

    return identify_outlets([Article(source=host)])[0].name


def _outlet_and_time(article: Article, locale: Locale) -> Line:
    facts = (_outlet(article), Span(locale.published(article)))
    return join_lines([[fact] for fact in facts if fact and fact.text], ", ")


def byline(
    story: Story, outlets: int, locale: Locale, *, continued: bool, in_chronology: bool = False
) -> Line:
    """The story's mark, the outlet and time of its best article, and the number of outlets.

    Above a chronology the time is that of the story's first article, as in the lines.
    """
    best = story.coverage[0].article
    outlet, time = _outlet(best), locale.published(story.start if in_chronology else best)
    mark = "correction" if story.corrects else "continued" if continued or story.continued else None
    count = outlet_count(outlets, locale)
    facts = [
        [Span(locale.label(mark), bold=True)] if mark else [],
        [outlet] if outlet else [],
        [Span(time)] if time else [],
        [Span(count)] if count else [],
    ]
    return join_lines(facts, DOT)


def correction(story: Story, locale: Locale) -> Line:
    """The sentence that says what the story corrects. It names the earliest version, if any."""
    versions = next((entry.superseded for entry in story.coverage if entry.superseded), ())
    source: Line = []
    if versions and story.corrects == "article":
        source = _outlet_and_time(min(versions, key=lambda old: old.timestamp or inf), locale)
    sentence = Span(locale.label(f"corrects_{story.corrects}"))
    return [*join_lines([[sentence], source], ": "), Span(".")]


def _after_headline(story: Story, passages: Sequence[Passage]) -> Sequence[Passage]:
    return passages and (_without_opening(passages[0], story.title), *passages[1:])


def _without_opening(passage: Passage, opening: str) -> Passage:
    """The passage without that first sentence, such as the headline of an untitled post."""
    end = passage.text.startswith(opening) and _SENTENCE_END.match(passage.text, len(opening))
    if not end:
        return passage
    cut = end.end()
    kept = tuple((start - cut, stop - cut) for start, stop in passage.highlights if start >= cut)
    return Passage(passage.text[cut:], passage.article, kept)


def _paragraphs(passages: Sequence[Passage], best: Article) -> Iterator[Line]:
    """The best article's paragraphs, and one for each addition, which ends in its outlet."""
    for article, run in groupby(passages, lambda passage: passage.article):
        lines = _lines(run)
        if article == best:
            yield from lines
        elif lines:
            yield join_lines(lines, " ") + source_aside(article)


def _lines(passages: Iterable[Passage]) -> list[Line]:
    lines: list[Line] = [[]]
    for passage in passages:
        if lines[-1]:
            lines[-1].append(Span(" "))
        for text, bold in _split_at_highlights(passage):
            for number, piece in enumerate(text.split("\n")):
                if number:
                    lines.append([])
                if piece:
                    lines[-1].append(Span(printable(piece), bold=bold))
    return [line for line in lines if any(span.text.strip() for span in line)]


def _split_at_highlights(passage: Passage) -> Iterator[tuple[str, bool]]:
    """The pieces of the text, each with whether it is highlighted. Overlaps are merged."""
    ranges: list[list[int]] = []
    for start, end in sorted(passage.highlights):
        if ranges and start <= ranges[-1][1]:
            ranges[-1][1] = max(end, ranges[-1][1])
        else:
            ranges.append([start, end])
    position = 0
    for start, end in ranges:
        yield passage.text[position:start], False
        yield passage.text[start:end], True
        position = end
    yield passage.text[position:], False


def _other_articles(story: Story, detail: Detail, locale: Locale) -> Iterator[Line]:
    others = story.coverage[1:]
    if not others:
        return
    label = Span(locale.label("also") + ":")
    articles = [entry.article for entry in others]
    if detail == "brief" and any(map(_outlet, articles)):
        own = _name_of_outlet(story.coverage[0].article)
        # The byline has named the story's own outlet, so its articles come only if no others do.
        elsewhere = [one for one in articles if _name_of_outlet(one) != own]
        if any(map(_outlet, elsewhere)):
            articles = elsewhere
        else:
            label = Span(locale.label("also_own") + ":")
        outlets = _by_outlet(articles, OTHERS_SHOWN)
        yield [label, Span(" "), *_outlet_list(outlets, len(articles), locale)]
        return
    yield [label]
    for entry in others[:OTHERS_SHOWN]:
        source = _outlet_and_time(entry.article, locale)
        notices = [Span(f" {notice_text(entry.notices)}", aside=True)] if entry.notices else []
        yield join_lines([source, [Span(printable(entry.headline))]], " — ") + notices
    if len(others) > OTHERS_SHOWN:
        yield [Span("…" + locale.more(len(others) - OTHERS_SHOWN))]


def _reprints(story: Story, locale: Locale) -> Iterator[Line]:
    """The line that counts the reprints and links to the first, if there are any."""
    if copies := [reprint for entry in story.coverage for reprint in entry.reprints]:
        label = locale.label("reprints", locale.number(len(copies)))
        if outlets := _by_outlet(copies, REPRINTS_SHOWN):
            yield [Span(f"{label}: "), *_outlet_list(outlets, len(copies), locale)]
        else:
            yield [Span(label)]


def _by_outlet(articles: Sequence[Article], limit: int) -> list[list[Span]]:
    """Up to `limit` articles, grouped by outlet; every outlet comes before any comes twice."""
    seen: Counter[str] = Counter()
    turns = []
    for article in articles:
        if len(seen) < limit and (outlet := _outlet(article)):
            turns.append((seen[outlet.text], outlet))
            seen[outlet.text] += 1
    groups: dict[str, list[Span]] = {}
    for _, outlet in sorted(turns, key=lambda turn: turn[0])[:limit]:
        groups.setdefault(outlet.text, []).append(outlet)
    return list(groups.values())


def _outlet_list(outlets: list[list[Span]], total: int, locale: Locale) -> Line:
    """A list such as «Вестник, Курьер (1, 2) и ещё 5», where each number links to an article."""
    entries = []
    for group in outlets:
        links = [outlet.link for outlet in group if outlet.link]
        if len(links) > 1:
            numbers = [[Span(str(number), link)] for number, link in enumerate(links, 1)]
            entries.append([Span(f"{group[0].text} ("), *join_lines(numbers, ", "), Span(")")])
        else:
            entries.append([Span(group[0].text, links[0] if links else None)])
    rest = total - sum(map(len, outlets))
    more = [Span(f" {locale.more(rest)}")] if rest else []
    return join_lines(entries, ", ") + more
