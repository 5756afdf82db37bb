"""The parts of a digest's document and their order, decided once for all formats."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from svodka.messages import translate
from svodka.model import Digest, Kind, Section, Story, Storyline, count_articles
from svodka.render.blocks import (
    DOT,
    Block,
    Contents,
    ContentsEntry,
    Document,
    Group,
    Heading,
    ItemList,
    Paragraph,
    Rankings,
    Span,
)
from svodka.render.charts import ranking_chart, timeline_chart
from svodka.render.length import estimate_pages
from svodka.render.locale import Locale
from svodka.render.report_about_us import about_us_group
from svodka.render.sanitise import outlet_name, printable, web_link
from svodka.render.story_blocks import notice_text, with_notices
from svodka.render.storyline_blocks import (
    Layout,
    is_routine,
    routine_line,
    storyline_body,
    top_item,
)

# Leaves HTML's and Markdown's six levels room for the title, sub-headings and headlines.
DEEPEST_SECTION = 3
NAMES_IN_NOTES = 20

# A digest that was cut to this many blocks is a short document, of at most this many pages.
SHORT_BLOCKS, SHORT_PAGES = 10, 2
# From the fullest to the tightest; blocks take each in turn, the least important first.
SHORT_LAYOUTS = (
    Layout("brief", 6, "annotation"),
    Layout("brief", 4, "annotation"),
    Layout("brief", 3, "annotation"),
    Layout("brief", 2, "annotation"),
    Layout("brief", 2, "fact"),
    Layout("brief", 1, "fact"),
    Layout("brief", 1, "nothing"),
    Layout("brief", 0, "nothing"),
)

# Only paper has pages to fit, and only a web page has room for every headline in its contents.
Medium = Literal["paper", "web", "text"]
MEDIA: dict[str, Medium] = {".docx": "paper", ".pdf": "paper", ".html": "web"}


class SectionBlocks(NamedTuple):
    """A section's storylines, by how a document treats them."""

    # Each printed as a block, under its sub-heading if it starts a run.
    printed: list[tuple[str | None, Storyline]]
    routine: list[Storyline]
    # Left out for length. Those of ads and junk alone are in none of the three.
    cut: list[Storyline]
    # So many more are left out for length, and an abridged digest only counts them.
    omitted: int


def sort_storylines(section: Section, digest: Digest) -> SectionBlocks:
    """The section's storylines in its order. A routine one that is in the top is a block."""
    blocks = SectionBlocks([], [], [], section.omitted.news_storylines if section.omitted else 0)
    top = {story.id for story in digest.top}
    subheading = None
    for storyline in section.storylines:
        # The sub-heading of a storyline that is no block passes to the next one that is.
        subheading = next((s.subheading for s in storyline.stories if s.subheading), subheading)
        if not storyline.lead.shown:
            if any(story.kind == "news" for story in storyline.stories):
                blocks.cut.append(storyline)
        elif is_routine(storyline) and storyline.lead.id not in top:
            blocks.routine.append(storyline)
        else:
            blocks.printed.append((subheading, storyline))
            subheading = None
    return blocks


def digest_document(digest: Digest, number: int | None = None, medium: Medium = "text") -> Document:
    """The digest as a document, with a group for each part that has something to show."""
    builder = _Builder(digest.abridged(), medium)
    if medium != "paper" or not builder.is_short():
        return builder.document(Layout(digest.detail), number)
    layouts = [layout._replace(detail=digest.detail) for layout in SHORT_LAYOUTS]
    by_importance = sorted(builder.printed, key=lambda storyline: storyline.lead.importance)
    steps = [(storyline.id, layout) for layout in layouts[1:] for storyline in by_importance]

    def tightened(count: int) -> Document:
        return builder.document(layouts[0], number, dict(steps[:count]))

    def fits(count: int) -> bool:
        return estimate_pages(tightened(count)) <= SHORT_PAGES

    return tightened(bisect_left(range(len(steps)), True, key=fits))


class _Builder:
    """The blocks of each part of one digest."""

    def __init__(self, digest: Digest, medium: Medium) -> None:
        self.digest = digest
        self.medium = medium
        self.locale = Locale.of(digest)
        # What a block is counted as. An edition from before storylines has only stories.
        is_abridged = any(section.omitted for section in digest.sections)
        has_storylines = is_abridged or any(s.storyline for s in digest.stories)
        self.unit = "storylines" if has_storylines else "stories"
        self.sorted = [sort_storylines(section, digest) for section in digest.sections]
        self.printed = [storyline for own in self.sorted for _, storyline in own.printed]
        self.cut = [storyline for own in self.sorted for storyline in own.cut]
        self.cut_count = len(self.cut) + sum(own.omitted for own in self.sorted)
        self.omitted = [section.omitted for section in digest.sections if section.omitted]
        self.by_story = {story.id: one for one in self.printed for story in one.stories}
        self.top = [self.by_story.get(s.id) or Storyline(s.id, (s,)) for s in digest.top]
        linked = self.printed if medium == "web" else [s for s in self.top if s.lead.shown]
        self.anchors = {one.id: f"story_{number}" for number, one in enumerate(linked, 1)}
        self.sections: list[tuple[Section, SectionBlocks, ContentsEntry]] = []
        # The titles of the sections that are not drawn, by the label of the note that names them.
        self.absent: dict[str, list[str]] = {"unshown_sections": [], "empty_sections": []}
        for start, end in _nested_ranges(digest.sections):
            section, blocks = digest.sections[start], self.sorted[start]
            title = with_notices(section.title, digest.name_notices.get(section.title, ()))
            if shown := _count_shown(self.sorted[start:end]):
                anchor = f"section_{len(self.sections) + 1}"
                remark, level = (
                    self.locale.count(self.unit, shown),
                    min(section.level, DEEPEST_SECTION),
                )
                headlines = list(self._headlines(blocks)) if medium == "web" else []
                entry = ContentsEntry(title, remark, anchor, level, headlines)
                self.sections.append((section, blocks, entry))
            else:
                has_stories = any(s.stories or s.omitted for s in digest.sections[start:end])
                self.absent["unshown_sections" if has_stories else "empty_sections"].append(title)
        # All sub-headings share one level, and all headlines another, so that they look alike.
        self.subheading_level = max((entry.level for *_, entry in self.sections), default=1) + 1
        self.has_subheadings = any(text for own in self.sorted for text, _ in own.printed)

    def is_short(self) -> bool:
        return (
            self.unit == "storylines"
            and self.digest.detail != "full"
            and bool(self.cut_count)
            and len(self.printed) <= SHORT_BLOCKS
        )

    def document(
        self, layout: Layout, number: int | None, own: Mapping[str, Layout] | None = None
    ) -> Document:
        """The document in that layout, but for the storylines that have their `own`, by id."""
        digest, locale = self.digest, self.locale
        title = printable(digest.title)
        period = locale.period(*digest.period) if digest.period else ""
        top = [top_item(s, self.anchors.get(s.id), digest.detail, locale) for s in self.top]
        sections = [
            Group("section", list(self.section(*s, layout, own or {}))) for s in self.sections
        ]
        parts = [
            Group("header", list(self.header(title, period))),
            about_us_group(self.digest),
            self.labelled("top", [ItemList("numbered", top)] if top else []),
            self.labelled("overview", [] if layout.short else list(self.overview())),
            self.labelled("contents", [] if layout.short else list(self.contents())),
            Group("main", list(sections)),
            self.labelled("notes", [_small(note) for note in self.notes()]),
        ]
        return Document(
            title,
            digest.language,
            [part for part in parts if part.blocks],
            running_title=DOT.join(filter(None, (title, period))),
            date=locale.period(digest.period[1], digest.period[1]) if digest.period else "",
            number=str(number or ""),
            compact=bool(layout.short),
        )

    def labelled(self, name: str, blocks: list[Block]) -> Group:
        """The blocks under the heading that labels.toml has for the name; empty without blocks."""
        return Group(name, blocks and [Heading("label", self.locale.label(name)), *blocks])

    def header(self, title: str, period: str) -> Iterator[Block]:
        yield Heading("title", title, 0)
        if period:
            yield Paragraph("subtitle", [Span(period)])
        yield Paragraph("counts", [Span(self._counts())])

    def overview(self) -> Iterator[Block]:
        overview = self.digest.overview
        if timeline := timeline_chart(overview.timeline, self.locale):
            yield timeline
        charts, names = [], []
        for label, counts in (("by_outlet", overview.outlets), ("by_name", overview.names)):
            if chart := ranking_chart(label, counts, self.locale):
                charts.append(chart)
                names += [name for name, _ in counts[: len(chart.bars)]]
        if charts:
            yield Rankings(charts)
            yield from self._notices(*names)

    def contents(self) -> Iterator[Block]:
        entries = [entry for *_, entry in self.sections]
        if len(entries) > 1 or any(len(entry.headlines) > 1 for entry in entries):
            yield Contents(entries)

    def section(
        self,
        section: Section,
        blocks: SectionBlocks,
        entry: ContentsEntry,
        layout: Layout,
        own: Mapping[str, Layout],
    ) -> Iterator[Block]:
        yield Heading("section", printable(section.title), entry.level, entry.anchor)
        yield from self._notices(section.title)
        routine = [routine_line(blocks.routine, layout, self.locale)] if blocks.routine else []
        # At the end it would seem to belong to the last sub-heading.
        is_first = not layout.short and any(subheading for subheading, _ in blocks.printed)
        yield from routine if is_first else ()
        for subheading, storyline in blocks.printed:
            if subheading and not layout.short:
                yield Heading("subheading", printable(subheading), self.subheading_level)
                yield from self._notices(subheading)
            yield self.storyline(storyline, own.get(storyline.id, layout))
        yield from () if is_first else routine
        if (cut := len(blocks.cut) + blocks.omitted) and not layout.short:
            note = self.locale.count(f"unshown_{self.unit}_here", cut)
            yield Paragraph("note", [Span(note)])

    def storyline(self, storyline: Storyline, layout: Layout) -> Group:
        lead = storyline.lead
        level = self.subheading_level + (self.has_subheadings and not layout.short)
        anchor, link = self.anchors.get(storyline.id), web_link(lead.coverage[0].article.url)
        in_top = any(one is storyline for one in self.top)
        headline = Heading("headline", printable(lead.title).strip(), level, anchor, link)
        body = storyline_body(storyline, layout, self.locale, in_top=in_top)
        return Group("story", [headline, *body])

    def notes(self) -> Iterator[str]:
        digest, locale = self.digest, self.locale
        if self.cut_count:
            stories = [s for storyline in self.cut for s in storyline.stories if s.kind == "news"]
            yield locale.label(
                f"unshown_{self.unit}",
                *self._worded(self._sizes(stories, "news")),
                locale.count("storylines", self.cut_count),
            )
        kinds: tuple[Kind, ...] = "ad", "junk"
        for kind in kinds:
            stories = [s for s in digest.stories if s.kind == kind and not s.shown]
            if any(sizes := self._sizes(stories, kind)):
                yield locale.label(f"unshown_{kind}", *self._worded(sizes))
        for label, titles in self.absent.items():
            if titles and (self.omitted or any(digest.stories)):
                names = ", ".join(locale.label("quoted", name) for name in titles[:NAMES_IN_NOTES])
                rest = len(titles) - NAMES_IN_NOTES
                yield locale.label(label, f"{names} {locale.more(rest)}" if rest > 0 else names)
        for reason, count in sorted(digest.left_out.items()):
            if count:
                yield locale.label(f"left_out_{reason}", locale.count("articles", count))
        for failure in digest.failed_sources[:NAMES_IN_NOTES]:
            source, cause = (outlet_name(translate(text, digest.language)) for text in failure)
            yield locale.label("failed_source", source, cause)
        if (rest := len(digest.failed_sources) - NAMES_IN_NOTES) > 0:
            yield locale.count("more_failed_sources", rest)
        if digest.period and any(
            s.shown and s.coverage[0].article.has_time for s in digest.stories
        ):
            offsets = dict.fromkeys(map(locale.offset, digest.period))
            yield locale.label("timezone", " / ".join(offsets))
        if any(len(storyline.stories) > 1 for storyline in self.printed):
            yield locale.label("chronology_times")

    def _counts(self) -> str:
        digest, locale = self.digest, self.locale
        stories = list(digest.stories)
        story_count, article_count = self._sizes(stories, *get_args(Kind))
        if not story_count:
            return locale.label("empty")
        counts = [locale.count("articles", article_count)]
        if digest.outlets:
            counts.append(locale.count("outlets", digest.outlets))
        counts.append(locale.count("stories", story_count))
        blocks = len({story.storyline or story.id for story in stories})
        blocks += sum(omitted.storylines for omitted in self.omitted)
        if self.unit == "storylines":
            counts.append(locale.count("storylines", blocks))
        if (shown := _count_shown(self.sorted)) < blocks:
            counts[-1] += f", {locale.count(f'selected_{self.unit}', shown)}"
        return DOT.join(counts)

    def _sizes(self, stories: Sequence[Story], *kinds: Kind) -> tuple[int, int]:
        """The numbers of these stories and of their articles, with the omitted of those kinds."""
        omitted = [(o.stories[kind], o.articles[kind]) for o in self.omitted for kind in kinds]
        return (
            len(stories) + sum(count for count, _ in omitted),
            count_articles(stories) + sum(count for _, count in omitted),
        )

    def _worded(self, sizes: tuple[int, int]) -> tuple[str, str]:
        return self.locale.count("stories", sizes[0]), self.locale.count("articles", sizes[1])

    def _headlines(self, blocks: SectionBlocks) -> Iterator[tuple[str, str]]:
        for _, storyline in blocks.printed:
            lead = storyline.lead
            yield with_notices(lead.title, lead.coverage[0].notices), self.anchors[storyline.id]

    def _notices(self, *labels: str) -> Iterator[Block]:
        """The paragraph of the legal notices that these printed labels call for, if any."""
        notices = self.digest.name_notices
        if text := notice_text(notice for label in labels for notice in notices.get(label, ())):
            yield _small(text)


def _small(text: str) -> Paragraph:
    return Paragraph("small", [Span(printable(text))])


def _nested_ranges(sections: Sequence[Section]) -> Iterator[tuple[int, int]]:
    """The index of each section, and the index after the last section nested in it."""
    for start, section in enumerate(sections):
        end = start + 1
        while end < len(sections) and sections[end].level > section.level:
            end += 1
        yield start, end


def _count_shown(sections: Sequence[SectionBlocks]) -> int:
    return sum(len(blocks.printed) + len(blocks.routine) for blocks in sections)
