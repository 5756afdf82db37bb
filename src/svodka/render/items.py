"""What a document shows of one story, as lines that each format only has to draw."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from svodka.hosts import site_of
from svodka.model import Article, Coverage, Detail, Passage, Story
from svodka.render.safety import printable, web_link
from svodka.render.wording import Wording

DOT = " · "
# However many articles a story has, its entry stays short.
OTHERS_SHOWN = 12
REPRINTS_SHOWN = 8

_SENTENCE_END = re.compile(r"(?:[.!?…]|(?<=[.!?…]))(?:\s+|\Z)| *(?:\n|\Z)")


class Span(NamedTuple):
    """Printable text, not yet escaped for any format."""

    text: str
    link: str | None = None
    bold: bool = False
    # An attribution inside running text, set small and grey.
    aside: bool = False


Line = list[Span]


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    link: str | None
    # Outlet, time and breadth of coverage; empty if none is known.
    byline: Line
    paragraphs: list[Line]
    # The other articles and the reprints.
    references: list[Line]


def lay_out_story(story: Story, detail: Detail, wording: Wording) -> Item:
    best = story.coverage[0].article
    paragraphs: list[Line] = []
    references: list[Line] = []
    if detail == "headlines":
        paragraphs = [[Span(notices)]] if (notices := notices_of(story.coverage[0])) else []
    else:
        is_full = detail == "full" and bool(story.text)
        if passages := story.text if is_full else story.annotation:
            opening = _without_headline(passages[0], story.title)
            paragraphs = list(_paragraphs((opening, *passages[1:]), best))
        if paragraphs and not is_full:
            paragraphs = [_joined(paragraphs, " ")]
        references = [*_other_articles(story, detail, wording), *_reprints(story, wording)]
    title = printable(story.title).strip()
    return Item(title, web_link(best.url), _byline(story, wording), paragraphs, references)


def count_outlets(story: Story, wording: Wording) -> str:
    """Empty for a single outlet. The space is a no-break one."""
    return (
        wording.count("outlets", story.outlets).replace(" ", "\u00a0") if story.outlets > 1 else ""
    )


def notices_of(entry: Coverage) -> str:
    """For a headline that stands without an annotation, which would carry its legal notices."""
    return printable(" ".join(entry.notices))


def _outlet(article: Article) -> Span | None:
    """The outlet's name, or failing that its site, linked to the article."""
    link = web_link(article.url)
    name = printable(article.source or "").strip() or site_of(link)
    return Span(name, link) if name else None


def _byline(story: Story, wording: Wording) -> Line:
    best = story.coverage[0].article
    facts = [
        Span(wording.say("continued"), bold=True) if story.continued else None,
        _outlet(best),
        Span(wording.moment(best.published)) if best.published else None,
        Span(breadth) if (breadth := count_outlets(story, wording)) else None,
    ]
    return _joined([[fact] for fact in facts if fact], DOT)


def _without_headline(passage: Passage, headline: str) -> Passage:
    """An untitled post's headline is its first sentence, which need not be read twice."""
    end = passage.text.startswith(headline) and _SENTENCE_END.match(passage.text, len(headline))
    if not end:
        return passage
    cut = end.end()
    kept = tuple((start - cut, stop - cut) for start, stop in passage.highlights if start >= cut)
    return Passage(passage.text[cut:], passage.article, kept)


def _paragraphs(passages: Sequence[Passage], best: Article) -> Iterator[Line]:
    """The best article keeps its paragraphs; what another adds is one, ending in its outlet."""
    for article, run in groupby(passages, lambda passage: passage.article):
        lines = _lines(run)
        if article == best:
            yield from lines
        elif lines:
            outlet = _outlet(article)
            source = [Span(" ("), outlet, Span(")")] if outlet else []
            yield _joined(lines, " ") + [span._replace(aside=True) for span in source]


def _lines(passages: Iterable[Passage]) -> list[Line]:
    lines: list[Line] = [[]]
    for passage in passages:
        if lines[-1]:
            lines[-1].append(Span(" "))
        for text, bold in _pieces(passage):
            for number, piece in enumerate(text.split("\n")):
                if number:
                    lines.append([])
                if piece:
                    lines[-1].append(Span(printable(piece), bold=bold))
    return [line for line in lines if any(span.text.strip() for span in line)]


def _pieces(passage: Passage) -> Iterator[tuple[str, bool]]:
    """The text cut at its highlights; those that touch or overlap become one."""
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


def _other_articles(story: Story, detail: Detail, wording: Wording) -> Iterator[Line]:
    others = story.coverage[1:]
    if not others:
        return
    label = Span(wording.say("also") + ":")
    outlets = _outlets([entry.article for entry in others], OTHERS_SHOWN)
    if outlets and detail == "brief":
        yield [label, Span(" "), *_listed(outlets, len(others), wording)]
        return
    yield [label]
    for entry in others[:OTHERS_SHOWN]:
        outlet, published = _outlet(entry.article), entry.article.published
        facts = [outlet, published and Span(wording.moment(published))]
        source = _joined([[fact] for fact in facts if fact], ", ")
        notices = [Span(f" {notices_of(entry)}", aside=True)] if entry.notices else []
        yield _joined([source, [Span(printable(entry.headline))]], " — ") + notices
    if len(others) > OTHERS_SHOWN:
        yield [Span("…" + wording.say("more", wording.number(len(others) - OTHERS_SHOWN)))]


def _reprints(story: Story, wording: Wording) -> Iterator[Line]:
    reprints = [reprint for entry in story.coverage for reprint in entry.reprints]
    if reprints:
        label = wording.say("reprints", wording.number(len(reprints)))
        if outlets := _outlets(reprints, REPRINTS_SHOWN):
            yield [Span(f"{label}: "), *_listed(outlets, len(reprints), wording)]
        else:
            yield [Span(label)]


def _outlets(articles: Sequence[Article], limit: int) -> list[list[Span]]:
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


def _listed(outlets: list[list[Span]], total: int, wording: Wording) -> Line:
    """As in «Вестник, Курьер (1, 2) и ещё 5», where each number links to an article."""
    entries = []
    for group in outlets:
        links = [outlet.link for outlet in group if outlet.link]
        if len(links) > 1:
            numbers = [[Span(str(number), link)] for number, link in enumerate(links, 1)]
            entries.append([Span(f"{group[0].text} ("), *_joined(numbers, ", "), Span(")")])
        else:
            entries.append([Span(group[0].text, links[0] if links else None)])
    rest = total - sum(map(len, outlets))
    more = [Span(f" {wording.say('more', wording.number(rest))}")] if rest else []
    return _joined(entries, ", ") + more


def _joined(lines: list[Line], separator: str) -> Line:
    return [span for line in lines if line for span in (Span(separator), *line)][1:]
