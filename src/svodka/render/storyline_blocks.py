"""The blocks of one storyline: its lead, a denial of it, and its chronology."""

import re
from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

from svodka.model import Detail, Recap, Story, Storyline
from svodka.render.blocks import DOT, Block, Item, ItemList, Line, Paragraph, Span, join_lines
from svodka.render.locale import Locale
from svodka.render.sanitise import printable
from svodka.render.story_blocks import (
    after_fact,
    byline,
    correction,
    discrepancies,
    distinct_outlets,
    notice_text,
    one_paragraph,
    outlet_count,
    references,
    source_aside,
    story_text,
)

CHRONOLOGY_LINES = 6
# A story can stand for the latest state if it has this share of the lead's outlets.
SUBSTANTIAL_SHARE = 0.2
# In a short document a top storyline has these in place of its annotation.
MORE_LINES_IN_TOP = 2
ROUTINE_HEADLINES = 3
# A chronology that has this many stories of several outlets is not filled up with lone reports.
ENOUGH_CONFIRMED = 3
# A fact that has this share of its headline's words says it again.
RETOLD_SHARE = 0.5
# Enough of a word to match its other forms.
_STEM = re.compile(r"\b\w{4}")


class Layout(NamedTuple):
    """How much of each storyline a document prints."""

    detail: Detail
    # The most lines of a chronology, apart from corrections.
    lines: int = CHRONOLOGY_LINES
    # What stands under a headline in a short document, which lists no other articles and repeats
    # no sentence. None in any other document.
    short: Literal["annotation", "fact", "nothing"] | None = None


def storyline_body(
    storyline: Storyline, layout: Layout, locale: Locale, *, in_top: bool = False
) -> list[Block]:
    """The blocks under the storyline's headline. `in_top` says that its fact is printed above."""
    lead = storyline.lead
    denial = _denial(storyline)
    events = [s for s in storyline.stories if s is lead or (_has_line(s) and s is not denial)]
    if layout.short and layout.lines and in_top:
        layout = layout._replace(lines=layout.lines + MORE_LINES_IN_TOP)
    latest = _latest(events, lead)
    points = _turning_points(events, lead, latest, layout)
    recap = next((story.recap for story in (lead, *storyline.stories) if story.recap), None)

    blocks: list[Block] = []
    if lead.corrects:
        blocks.append(Paragraph("byline", correction(lead, locale)))
    if denial:
        blocks.append(Paragraph("body", _denial_line(denial, locale)))
    if recap:
        blocks.append(Paragraph("body", _recap(recap, storyline, locale)))
    blocks += [Paragraph("body", line) for line in _lead_text(lead, layout, in_top)]
    if layout.detail == "full":
        blocks += discrepancies(lead, locale)
    blocks += _chronology(points, latest, layout, locale)
    if counted := " ".join(_counts(storyline, [lead, denial or lead, *points], recap, locale)):
        blocks.append(Paragraph("small", [Span(counted)]))
    if layout.detail != "headlines" and not layout.short:
        blocks += _sources(storyline, layout.detail, locale)
    if layout.detail == "full":
        blocks += (b for story in (denial, *points) if story for b in _full_story(story, locale))
    is_timed = bool(points or denial)
    if line := byline(
        lead, storyline.outlets, locale, continued=bool(recap), in_chronology=is_timed
    ):
        blocks.insert(0, Paragraph("byline", line, keep_with_next=bool(blocks)))
    return blocks


def top_item(storyline: Storyline, anchor: str | None, detail: Detail, locale: Locale) -> Item:
    """The storyline's headline, linked to its place in the document, and its fact or its denial."""
    lead = storyline.lead
    fact = one_paragraph(lead, lead.fact) if detail != "headlines" else []
    if denial := _denial(storyline):
        fact = _denial_line(denial, locale)
    headline = Span(printable(lead.title), anchor and f"#{anchor}", bold=bool(lead.storyline))
    corrected = not lead.corrects and _has_correction(storyline)
    remarks = (
        outlet_count(storyline.outlets, locale),
        locale.label("has_correction") if corrected else "",
        _notices_beside(lead, fact),
    )
    return Item(_marked(lead, [headline], locale), DOT.join(filter(None, remarks)), fact)


def is_routine(storyline: Storyline) -> bool:
    """Whether the storyline goes into its section's line of routine weather reports."""
    return storyline.lead.routine and not _has_correction(storyline)


def routine_line(storylines: Sequence[Storyline], layout: Layout, locale: Locale) -> Paragraph:
    """The most important headlines of the routine storylines, and the count of the rest."""
    leads = sorted((one.lead for one in storylines), key=lambda story: -story.importance)
    named = leads[: 1 if layout.short else ROUTINE_HEADLINES]
    line = join_lines([_headline(story) for story in named], "; ")
    if rest := sum(story.shown for one in storylines for story in one.stories) - len(named):
        line.append(Span(" " + locale.count("more_stories", rest)))
    return Paragraph("body", [Span(locale.label("routine"), bold=True), Span(": "), *line])


def _has_correction(storyline: Storyline) -> bool:
    return any(story.shown and story.corrects for story in storyline.stories)


def _has_line(story: Story) -> bool:
    return story.shown and bool(story.corrects or not (story.repeats or story.marginal))


def _denial(storyline: Storyline) -> Story | None:
    """The weightiest story that denies the lead. A correction has a mark of its own."""
    lead = storyline.lead
    denials = (s for s in storyline.stories if s.denies and s.shown and not s.corrects)
    return max((s for s in denials if s is not lead), key=lambda s: s.importance, default=None)


def _denial_line(story: Story, locale: Locale) -> Line:
    time = locale.published(story.start)
    label = Span(locale.label("denial"), bold=True)
    return [label, Span(f" ({time}): " if time else ": "), *_headline(story)]


def _is_substantial(story: Story, lead: Story) -> bool:
    return story.outlets >= min(lead.outlets, max(2, lead.outlets * SUBSTANTIAL_SHARE))


def _latest(events: Sequence[Story], lead: Story) -> Story | None:
    """The last story after the lead that enough outlets carried, if there is one."""
    # The lead's text may be from an article that came out long after its story began.
    written = lead.coverage[0].article.timestamp or 0
    for story in reversed(events):
        if story is lead or (story.start.timestamp or inf) < written:
            break
        if story.start.published and (_is_substantial(story, lead) or story.corrects):
            return story
    return None


def _turning_points(
    events: Sequence[Story], lead: Story, latest: Story | None, layout: Layout
) -> list[Story]:
    """The stories that get a line, the earliest first. The lead has the headline instead."""
    by_importance = sorted(events, key=lambda story: -story.importance)
    confirmed = [story for story in by_importance if story.outlets > 1 or story.corrects]
    if len(confirmed) >= ENOUGH_CONFIRMED:
        # One outlet's story beside these is most often a retelling or a trifle.
        by_importance = confirmed
    choices = [latest, events[0] if _is_substantial(events[0], lead) else None, *by_importance]
    ranked = {story.id: story for story in choices if story and story is not lead}
    chosen = set(list(ranked)[: layout.lines])
    return [s for s in events if s.id in chosen or (s.corrects and s.id in ranked)]


def _lead_text(lead: Story, layout: Layout, in_top: bool) -> list[Line]:
    """The lead's paragraphs. They end with the legal notices of its headline, or are only those."""
    lines = story_text(lead, layout.detail)
    if lines and layout.short:
        fact = one_paragraph(lead, lead.fact)
        if lead.corrects:
            rest = after_fact(lead) if in_top and fact else lines[0]
            lines = [rest] if rest else []
        # The rest of an annotation may not stand without the sentence that the top has taken.
        elif layout.short == "nothing" or (in_top and fact):
            lines = []
        elif layout.short == "fact" and fact:
            lines = [fact]
    notices = _notices_beside(lead, [span for line in lines for span in line])
    return [*lines, [Span(notices)]] if notices else lines


def _notices_beside(story: Story, text: Line) -> str:
    """The legal notices of the story's headline that the text printed with it lacks."""
    printed = "".join(span.text for span in text)
    return notice_text(n for n in story.coverage[0].notices if printable(n) not in printed)


def _recap(recap: Recap, storyline: Storyline, locale: Locale) -> Line:
    # What has been corrected since is not printed again.
    if any(story.corrects == "edition" for story in storyline.stories):
        return [Span(locale.label("recap_corrected", recap.edition))]
    notices = [Span(f" {notice_text(recap.notices)}", aside=True)] if recap.notices else []
    label = Span(locale.label("recap", recap.edition), bold=True)
    return [label, Span(f": {printable(recap.title)}"), *notices]


def _chronology(
    points: Sequence[Story], latest: Story | None, layout: Layout, locale: Locale
) -> Iterator[Block]:
    """A line for each story, under the time of its first article. The latest state has its fact."""
    label = Span(locale.label("latest"), bold=True)
    # A correction has its own mark, and its text is beside that.
    state = None if latest is None or latest.corrects else latest
    fact = _added_fact(state) if state and layout.detail == "brief" and not layout.short else []
    items = []
    for story in points:
        line, text = _headline(story, outlet_count(story.outlets, locale)), []
        if story is state:
            line, text = [label, Span(": "), *line], fact
        elif story.corrects and layout.detail == "brief":
            # What is corrected need not be in the headline.
            text = one_paragraph(story, story.annotation)
        elif layout.detail == "brief":
            text = _credit(story)
        items.append(Item(_marked(story, line, locale), "", text, locale.published(story.start)))
    if items:
        yield ItemList("chronology", items)


def _added_fact(story: Story) -> Line:
    """The story's fact, unless it says the headline again."""
    headline = set(_STEM.findall(story.title.lower()))
    fact = set(_STEM.findall(story.fact[0].text.lower())) if story.fact else set()
    retells = len(headline & fact) >= RETOLD_SHARE * len(headline)
    return [] if headline and retells else one_paragraph(story, story.fact)


def _credit(story: Story) -> Line:
    """The story's fact, if that names whose statement its headline is."""
    # Imported late, as few lines need it.
    from svodka.compose.cues import opens_with_credit

    is_credit = story.fact and opens_with_credit(story.fact[0].text)
    return one_paragraph(story, story.fact) if is_credit else []


def _headline(story: Story, outlets: str = "") -> Line:
    """The headline, then in small print its linked outlet, `outlets` and its legal notices."""
    best = story.coverage[0]
    notices = [Span(f" {notice_text(best.notices)}", aside=True)] if best.notices else []
    return [Span(printable(story.title).strip()), *source_aside(best.article, outlets), *notices]


def _marked(story: Story, line: Line, locale: Locale) -> Line:
    """The line, with the mark and the reason of a correction if the story is one."""
    if not story.corrects:
        return line
    reason = [span._replace(aside=True) for span in (Span(" "), *correction(story, locale))]
    return [Span(locale.label("correction"), bold=True), Span(DOT), *line, *reason]


def _counts(
    storyline: Storyline, printed: Sequence[Story], recap: Recap | None, locale: Locale
) -> Iterator[str]:
    """The sentences that count what has no line of its own."""
    ids = {story.id for story in printed}
    rest = [s for s in storyline.stories if s.id not in ids and (s.shown or s.kind == "news")]
    repeats = sum(story.repeats for story in rest)
    for label, count in (
        ("unlisted", len(rest) - repeats),
        ("repeats", repeats),
        ("retellings", recap.retellings if recap else 0),
    ):
        if count:
            yield locale.count(label, count)


def _sources(storyline: Storyline, detail: Detail, locale: Locale) -> Iterator[Block]:
    """The other articles of a single story, or a link for each outlet of several."""
    lead = storyline.lead
    if len(storyline.stories) == 1:
        lines = references(lead, detail, locale)
    else:
        stories = [lead, *(s for s in storyline.stories if s.shown and s is not lead)]
        coverage = [entry for story in stories for entry in story.coverage]
        articles = [article for entry in coverage for article in (entry.article, *entry.reprints)]
        names = distinct_outlets(articles, storyline.outlets, locale)
        lines = [[Span(locale.label("storyline_outlets") + ": "), *names]] if names else []
    if lines:
        yield ItemList("references", list(map(Item, lines)))


def _full_story(story: Story, locale: Locale) -> Iterator[Block]:
    """A turning point's merged text under its headline; nothing if that is all it has."""
    if lines := story_text(story, "full"):
        title, *rest = _headline(story)
        headline = _marked(story, [title._replace(bold=True), *rest], locale)
        yield Paragraph("event", headline, keep_with_next=True)
        yield from (Paragraph("body", line) for line in lines)
        yield from discrepancies(story, locale)
