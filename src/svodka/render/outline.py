"""What a document shows of a digest, decided once for all formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svodka.model import Digest, Section, Story, count_articles
from svodka.render.charts import Chart, ranking_chart, timeline_chart
from svodka.render.items import DOT, Item, count_outlets, lay_out_story, notices_of
from svodka.render.safety import printable
from svodka.render.wording import Wording

# Leaves HTML's and Markdown's six levels room for the title, sub-headings and headlines.
DEEPEST_SECTION = 3
NAMES_IN_NOTES = 20


class Entry(NamedTuple):
    """A line of the top stories or of the contents."""

    title: str
    remark: str
    # None for a top story that no section shows.
    anchor: str | None
    level: int = 1


class Placed(NamedTuple):
    """A story in its section. Only those that an `Entry` points to have an anchor."""

    subheading: str | None
    anchor: str | None
    item: Item


@dataclass(frozen=True, slots=True)
class Part:
    title: str
    anchor: str
    level: int
    stories: list[Placed]
    # Says how many stories are left out; empty if none is.
    note: str


@dataclass(frozen=True, slots=True)
class Outline:
    """Every text in it is printable. Whatever is empty is not drawn, and neither is its heading."""

    title: str
    language: str
    locale: str
    period: str
    counts: str
    # The headings of "top", "overview", "contents" and "notes".
    headings: dict[str, str]
    top: list[Entry]
    timeline: Chart | None
    rankings: list[Chart]
    contents: list[Entry]
    parts: list[Part]
    notes: list[str]
    # Heading levels below those of the sections; one for all, so that all look alike.
    subheading_level: int
    headline_level: int

    @property
    def running_title(self) -> str:
        return DOT.join(filter(None, (self.title, self.period)))


def lay_out(digest: Digest) -> Outline:
    wording = Wording(digest)
    anchors = {story.id: f"story_{n}" for n, story in enumerate(digest.top, 1) if story.shown}
    parts: list[Part] = []
    contents = []
    # The titles of the sections that are not drawn, by the label of the note that names them.
    absent: dict[str, list[str]] = {"unshown_sections": [], "empty_sections": []}
    for section, family in _families(digest.sections):
        shown = sum(story.shown for member in family for story in member.stories)
        if not shown:
            has_stories = any(member.stories for member in family)
            absent["unshown_sections" if has_stories else "empty_sections"].append(section.title)
            continue
        part = _part(section, f"section_{len(parts) + 1}", anchors, digest, wording)
        parts.append(part)
        contents.append(Entry(part.title, wording.count("stories", shown), part.anchor, part.level))
    deepest = max((part.level for part in parts), default=1)
    subheadings = any(placed.subheading for part in parts for placed in part.stories)
    rankings = (
        ranking_chart("by_outlet", digest.overview.outlets, wording),
        ranking_chart("by_name", digest.overview.names, wording),
    )
    return Outline(
        title=printable(digest.title),
        language=digest.language,
        locale=wording.say("locale"),
        period=wording.period(*digest.period) if digest.period else "",
        counts=_counts(digest, wording),
        headings={name: wording.say(name) for name in ("top", "overview", "contents", "notes")},
        top=[_top_entry(story, anchors, wording) for story in digest.top],
        timeline=timeline_chart(digest.overview.timeline, wording),
        rankings=[chart for chart in rankings if chart],
        contents=contents if len(contents) > 1 else [],
        parts=parts,
        notes=[printable(note) for note in _notes(digest, absent, wording)],
        subheading_level=deepest + 1,
        headline_level=deepest + 1 + subheadings,
    )


def _families(sections: Sequence[Section]) -> Iterator[tuple[Section, Sequence[Section]]]:
    """Each section, and the run that it forms with those nested in it."""
    for start, section in enumerate(sections):
        end = start + 1
        while end < len(sections) and sections[end].level > section.level:
            end += 1
        yield section, sections[start:end]


def _part(
    section: Section, anchor: str, anchors: dict[str, str], digest: Digest, wording: Wording
) -> Part:
    stories = []
    subheading = None
    for story in section.stories:
        # The sub-heading of a story that is left out passes to the next one shown.
        subheading = printable(story.subheading) if story.subheading else subheading
        if story.shown:
            item = lay_out_story(story, digest.detail, wording)
            stories.append(Placed(subheading, anchors.get(story.id), item))
            subheading = None
    unshown = len(section.stories) - len(stories)
    note = wording.count("unshown_here", unshown) if unshown else ""
    level = min(section.level, DEEPEST_SECTION)
    return Part(printable(section.title), anchor, level, stories, note)


def _top_entry(story: Story, anchors: dict[str, str], wording: Wording) -> Entry:
    remark = DOT.join(filter(None, (count_outlets(story, wording), notices_of(story.coverage[0]))))
    return Entry(printable(story.title), remark, anchors.get(story.id))


def _counts(digest: Digest, wording: Wording) -> str:
    stories = list(digest.stories)
    if not stories:
        return wording.say("empty")
    counts = [wording.count("articles", count_articles(stories))]
    if digest.outlets:
        counts.append(wording.count("outlets", digest.outlets))
    counts.append(wording.count("stories", len(stories)))
    if (shown := sum(story.shown for story in stories)) < len(stories):
        counts[-1] += f", {wording.count('selected', shown)}"
    return DOT.join(counts)


def _notes(digest: Digest, absent: dict[str, list[str]], wording: Wording) -> Iterator[str]:
    if unshown := [story for story in digest.stories if not story.shown]:
        articles = wording.count("articles", count_articles(unshown))
        yield wording.say("unshown", wording.count("stories", len(unshown)), articles)
    for label, titles in absent.items():
        if titles and any(digest.stories):
            names = ", ".join(wording.say("quoted", title) for title in titles[:NAMES_IN_NOTES])
            if (rest := len(titles) - NAMES_IN_NOTES) > 0:
                names += f" {wording.say('more', wording.number(rest))}"
            yield wording.say(label, names)
    for reason, count in sorted(digest.left_out.items()):
        if count:
            yield wording.say(f"left_out_{reason}", wording.count("articles", count))
    for source, cause in digest.failed_sources[:NAMES_IN_NOTES]:
        yield wording.say("failed_source", source, cause)
    if (rest := len(digest.failed_sources) - NAMES_IN_NOTES) > 0:
        yield wording.count("more_failed_sources", rest)
    if digest.period and _shows_times(digest, wording):
        offsets = dict.fromkeys(map(wording.offset, digest.period))
        yield wording.say("timezone", " / ".join(offsets))


def _shows_times(digest: Digest, wording: Wording) -> bool:
    moments = (story.coverage[0].article.published for story in digest.stories if story.shown)
    return any(moment and hasattr(wording.local(moment), "hour") for moment in moments)
