"""The digest as CommonMark, with GitHub's tables for the charts."""

import re
from collections.abc import Iterator

from svodka.model import Digest
from svodka.render.charts import Chart
from svodka.render.items import Line, Span
from svodka.render.outline import Entry, Outline, Part, lay_out

BAR_LENGTH = 20

_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|!\Z")
# Signs that are markup only at the start of a line: those of lists, rules and underlines.
_LIST_MARKER = re.compile(r"\A(\d+(?=[.)](?: |\Z))|(?=[-+=]))")
# Entities, since many converters do not honour a backslash before these.
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_ADDRESS = str.maketrans({"(": "%28", ")": "%29"})


def render_markdown(digest: Digest) -> bytes:
    return ("\n\n".join(_blocks(lay_out(digest))) + "\n").encode()


def _blocks(outline: Outline) -> Iterator[str]:
    headings = outline.headings
    yield _heading(0, outline.title)
    if outline.period:
        yield f"**{outline.period}**"
    yield outline.counts
    if outline.top:
        yield _heading(1, headings["top"])
        yield "\n".join(f"{number}. {_entry(e)}" for number, e in enumerate(outline.top, 1))
    if charts := [chart for chart in (outline.timeline, *outline.rankings) if chart]:
        yield _heading(1, headings["overview"])
        yield from map(_chart, charts)
    if outline.contents:
        yield _heading(1, headings["contents"])
        yield "\n".join(f"{'  ' * (e.level - 1)}- {_entry(e)}" for e in outline.contents)
    for part in outline.parts:
        yield from _part(part, outline)
    if outline.notes:
        yield _heading(1, headings["notes"])
        yield from (_line([Span(note)]) for note in outline.notes)


def _part(part: Part, outline: Outline) -> Iterator[str]:
    yield _heading(part.level, part.title, part.anchor)
    for subheading, anchor, item in part.stories:
        if subheading:
            yield _heading(outline.subheading_level, subheading)
        yield _heading(outline.headline_level, item.title, anchor)
        yield from (_line(line) for line in (item.byline, *item.paragraphs) if line)
        if item.references:
            yield "\n".join(f"- {_line(line)}" for line in item.references)
    if part.note:
        yield f"*{part.note}*"


def _heading(level: int, title: str, anchor: str | None = None) -> str:
    target = f'<a id="{anchor}"></a>\n\n' if anchor else ""
    return f"{target}{'#' * (level + 1)} {_escaped(title)}"


def _entry(entry: Entry) -> str:
    title = _line([Span(entry.title, entry.anchor and f"#{entry.anchor}")])
    return f"{title} — {_escaped(entry.remark)}" if entry.remark else title


def _chart(chart: Chart) -> str:
    rows = (
        f"| {_escaped(label)} | {value} | {'█' * round(share * BAR_LENGTH)} |"
        for label, value, share in chart.bars
    )
    return "\n".join([f"| {chart.title} | | |", "|---|--:|---|", *rows])


def _line(line: Line) -> str:
    # Leading spaces would start a block of code.
    return _LIST_MARKER.sub(r"\1\\", "".join(map(_span, line)).strip(), count=1)


def _span(span: Span) -> str:
    text = _escaped(span.text)
    if span.link:
        return f"[{text}]({span.link.translate(_ADDRESS)})"
    if not span.bold:
        return text
    # Asterisks count as emphasis only where they touch a letter or a digit.
    return f"**{text}**" if text[0].isalnum() and text[-1].isalnum() else f"<b>{text}</b>"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_HTML)
