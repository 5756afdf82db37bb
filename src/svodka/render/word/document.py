"""The text of the Word document."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from svodka.model import Digest
from svodka.render.items import Line, Span
from svodka.render.outline import Entry, Outline, Part, lay_out
from svodka.render.word.charts import rankings_xml, timeline_xml
from svodka.render.word.markup import KEEP_WITH_NEXT, TAB, field, paragraph, right_tab, run
from svodka.render.word.package import Package, default_package


def render_docx(digest: Digest, template: Path | None) -> bytes:
    outline = lay_out(digest)
    if template:
        from svodka.render.word.template import template_package

        package = template_package(template, outline)
    else:
        package = default_package(outline)
    writer = _Writer(outline, package)
    return package.filled("".join(writer.document()), writer.links)


class _Writer:
    def __init__(self, outline: Outline, package: Package) -> None:
        self.outline = outline
        self.package = package
        self.styles = package.style_ids
        self.links: dict[str, str] = {}
        # High enough to stay clear of the bookmarks in a template's header.
        self.bookmark_ids = count(100_000)

    def document(self) -> Iterator[str]:
        outline = self.outline
        yield self._text("Title", outline.title)
        if outline.period:
            yield self._text("Subtitle", outline.period)
        yield self._text("Digest Counts", outline.counts)
        if outline.top:
            yield self._label("top")
            yield from (self._top(number, entry) for number, entry in enumerate(outline.top, 1))
        if outline.timeline or outline.rankings:
            yield self._label("overview")
        if outline.timeline:
            yield timeline_xml(outline.timeline, self.package)
        if outline.rankings:
            yield rankings_xml(outline.rankings, self.package)
        if outline.contents:
            yield self._label("contents")
            yield from self._contents()
        for part in outline.parts:
            yield from self._part(part)
        if outline.notes:
            yield self._label("notes")
            yield from (self._text("Digest References", note) for note in outline.notes)

    def _top(self, number: int, entry: Entry) -> str:
        remark = entry.remark and f"  {entry.remark}"
        content = (
            run(f"{number}.", bold=True)
            + TAB
            + _inner_link(run(entry.title), entry.anchor)
            + run(remark, self.styles["Digest Aside"])
        )
        return paragraph(self.styles["Digest Top"], content)

    def _contents(self) -> Iterator[str]:
        """A filled TOC field. Only Word knows the pages, so until it is updated it shows counts."""
        entries = self.outline.contents
        begin, end = field(f'TOC \\o "1-{self.outline.subheading_level - 1}" \\h \\z')
        tabs = right_tab(self.package.text_width, "dot")
        for number, entry in enumerate(entries, 1):
            text = run(entry.title) + TAB + run(entry.remark, self.styles["Digest Aside"])
            link = _inner_link(text, entry.anchor)
            content = (
                (begin if number == 1 else "") + link + (end if number == len(entries) else "")
            )
            yield paragraph(self.styles[f"toc {entry.level}"], content, tabs)

    def _part(self, part: Part) -> Iterator[str]:
        yield self._heading(part.level, part.title, part.anchor)
        for subheading, anchor, item in part.stories:
            if subheading:
                yield self._heading(self.outline.subheading_level, subheading)
            yield self._heading(self.outline.headline_level, item.title, anchor)
            if item.byline:
                keep = KEEP_WITH_NEXT if item.paragraphs or item.references else ""
                yield self._line("Digest Byline", item.byline, keep)
            yield from (self._line("Body Text", line) for line in item.paragraphs)
            yield from (self._line("Digest References", line) for line in item.references)
        if part.note:
            yield self._text("Digest Note", part.note)

    def _heading(self, level: int, title: str, anchor: str | None = None) -> str:
        content = run(title)
        if anchor:
            mark = f'w:id="{next(self.bookmark_ids)}"'
            content = f'<w:bookmarkStart {mark} w:name="{anchor}"/>{content}<w:bookmarkEnd {mark}/>'
        return paragraph(self.styles[f"heading {level}"], content)

    def _label(self, name: str) -> str:
        return self._text("TOC Heading", self.outline.headings[name])

    def _text(self, style: str, text: str) -> str:
        return paragraph(self.styles[style], run(text))

    def _line(self, style: str, line: Line, properties: str = "") -> str:
        return paragraph(self.styles[style], "".join(map(self._span, line)), properties)

    def _span(self, span: Span) -> str:
        if span.link:
            link_id = self.links.setdefault(span.link, f"link{len(self.links)}")
            style = self.styles["Digest Aside Link" if span.aside else "Hyperlink"]
            return f'<w:hyperlink r:id="{link_id}">{run(span.text, style)}</w:hyperlink>'
        return run(span.text, self.styles["Digest Aside"] if span.aside else None, span.bold)


def _inner_link(content: str, anchor: str | None) -> str:
    return f'<w:hyperlink w:anchor="{anchor}">{content}</w:hyperlink>' if anchor else content
