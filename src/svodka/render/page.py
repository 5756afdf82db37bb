"""The digest as one self-contained HTML page."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from svodka.model import Digest
from svodka.render.charts import Chart
from svodka.render.items import Item, Line, Span
from svodka.render.outline import Entry, Outline, Part, lay_out

HEAD = """\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{style}</style>
</head>
<body>"""


def render_html(digest: Digest) -> bytes:
    return "\n".join(_page(lay_out(digest))).encode()


def item_html(item: Item) -> Iterator[str]:
    """A story without its headline."""
    if item.byline:
        yield f'<p class="byline">{_line(item.byline)}</p>'
    yield from (f"<p>{_line(line)}</p>" for line in item.paragraphs)
    yield from (f'<p class="references">{_line(line)}</p>' for line in item.references)


def _page(outline: Outline) -> Iterator[str]:
    headings = outline.headings
    yield HEAD.format(
        language=outline.language,
        policy="default-src 'none'; style-src 'unsafe-inline'",
        title=escape(outline.running_title),
        style=Path(__file__).with_name("page.css").read_text(encoding="utf-8"),
    )
    yield f"<header><h1>{escape(outline.title)}</h1>"
    if outline.period:
        yield f'<p class="period">{outline.period}</p>'
    yield f'<p class="counts">{outline.counts}</p></header>'
    if outline.top:
        yield f'<section class="top"><h2 class="label">{headings["top"]}</h2><ol>'
        yield from map(_entry, outline.top)
        yield "</ol></section>"
    if outline.timeline or outline.rankings:
        yield f'<section class="overview"><h2 class="label">{headings["overview"]}</h2>'
        if outline.timeline:
            yield from _timeline(outline.timeline)
        for chart in outline.rankings:
            yield from _ranking(chart)
        yield "</section>"
    if outline.contents:
        yield f'<nav id="contents"><h2 class="label">{headings["contents"]}</h2><ul>'
        yield from map(_entry, outline.contents)
        yield "</ul></nav>"
    yield "<main>"
    for part in outline.parts:
        yield from _part(part, headings["contents"] if outline.contents else None)
    yield "</main>"
    if outline.notes:
        yield f'<footer><h2 class="label">{headings["notes"]}</h2>'
        yield from (f"<p>{escape(note)}</p>" for note in outline.notes)
        yield "</footer>"
    yield "</body>\n</html>\n"


def _entry(entry: Entry) -> str:
    title = _link(escape(entry.title), entry.anchor and f"#{entry.anchor}")
    remark = entry.remark and f" <small>{escape(entry.remark)}</small>"
    return f'<li class="level{entry.level}">{title}{remark}</li>'


def _part(part: Part, contents: str | None) -> Iterator[str]:
    level = part.level + 1
    yield f'<section id="{part.anchor}" class="level{part.level}">'
    if contents and part.level == 1:
        yield f'<a class="up" href="#contents" title="{contents}" aria-label="{contents}">↑</a>'
    yield f'<h{level} class="section">{escape(part.title)}</h{level}>'
    below = level + 1
    for subheading, anchor, item in part.stories:
        if subheading:
            yield f'<h{level + 1} class="subheading">{escape(subheading)}</h{level + 1}>'
            below = level + 2
        yield f'<article id="{anchor}">' if anchor else "<article>"
        yield f'<h{below} class="headline">{_link(escape(item.title), item.link)}</h{below}>'
        yield from item_html(item)
        yield "</article>"
    if part.note:
        yield f'<p class="note">{part.note}</p>'
    yield "</section>"


def _timeline(chart: Chart) -> Iterator[str]:
    yield f'<figure class="timeline"><figcaption>{chart.title}</figcaption><div class="columns">'
    for label, value, share in chart.bars:
        count = f"<span>{value}</span>" if share else ""
        column = f'<i style="height:{share * 4:.2f}rem"></i>'
        yield f'<div title="{label}: {value}">{count}{column}</div>'
    yield '</div><div class="ticks">'
    for label, width in chart.ticks:
        yield f'<span style="width:{width / len(chart.bars):.2%}">{label}</span>'
    yield "</div></figure>"


def _ranking(chart: Chart) -> Iterator[str]:
    yield f'<figure class="ranking"><figcaption>{chart.title}</figcaption><table>'
    for label, value, share in chart.bars:
        bar = f'<i style="width:{share * 72:.1f}%"></i>'
        yield f'<tr><th scope="row">{escape(label)}</th><td>{bar}{value}</td></tr>'
    yield "</table></figure>"


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    text = _link(escape(span.text, quote=False), span.link)
    if span.bold:
        return f"<b>{text}</b>"
    return f"<small>{text}</small>" if span.aside else text


def _link(markup: str, address: str | None) -> str:
    return f'<a href="{escape(address)}">{markup}</a>' if address else markup
