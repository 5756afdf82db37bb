"""The map, its labels and the two matrices as SVG."""

import base64
import struct
import textwrap
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

import numpy as np

from svodka.arrays import Floats
from svodka.compose.map_layout import FEW_STORIES, WIDTH, Circle, Island, MapLayout
from svodka.model import Digest, Story
from svodka.render.blocks import DOT
from svodka.render.locale import Locale
from svodka.render.sanitise import outlet_name, printable, web_link
from svodka.render.story_blocks import notice_text, with_notices
from svodka.text import source_name

# map.css has a colour for each.
_COLOURS = 12
MATRIX_SIDE = 300
_INK = bytes((52, 120, 212))

# Pixels to a unit of the map: from a phone's whole view to the closest one. map.js has the same.
SCALES = tuple(2 ** (step / 2) for step in range(-4, 9))
LINE_HEIGHT = 1.15
FONT_SIZES = {"section": 15, "theme": 13, "story": 11}
NOTICE_SIZE = 9

_NOTICE_LINE = 32
_MOST_HEADLINES = 500
# The width of an average letter, in font sizes.
_LETTER = 0.55


@dataclass(frozen=True)
class Label:
    kind: Literal["section", "theme", "story"]
    island: int
    lines: list[str]
    place: complex
    # The middle of the label is this many of its heights below its place.
    drop: float
    # The lines of its legal notices. They are part of the label, so it never shows without them.
    notice: list[str]

    @property
    def width(self) -> float:
        notice = NOTICE_SIZE * max(map(len, self.notice), default=0)
        return _LETTER * max(FONT_SIZES[self.kind] * max(map(len, self.lines)), notice)

    @property
    def height(self) -> float:
        return LINE_HEIGHT * (
            FONT_SIZES[self.kind] * len(self.lines) + NOTICE_SIZE * len(self.notice)
        )


def text(value: str, *, quote: bool = True) -> str:
    return escape(printable(value), quote)


def colour(island: int) -> str:
    return f"c{island % _COLOURS}"


def title_with_notices(island: Island, digest: Digest) -> str:
    return with_notices(island.title, digest.name_notices.get(island.title, ()))


def draw_map(
    digest: Digest, layout: MapLayout, locale: Locale, closest_level: int
) -> Iterator[str]:
    """The islands, then the labels that show at `closest_level` of zoom or before."""
    leads = {one.id: one.lead for one in digest.storylines if len(one.stories) > 1}
    for number, island in enumerate(layout.islands):
        title = text(title_with_notices(island, digest))
        yield f'<g class="island {colour(number)}" data-title="{title}">'
        yield _circle(island.centre, island.radius, ' class="shore"')
        yield from (
            _story(circle, leads.get(circle.story.storyline), locale) for circle in island.circles
        )
        yield "</g>"
    yield '<g class="labels" aria-hidden="true">'
    for label, level in place_labels(layout, digest.name_notices):
        if level <= closest_level:
            yield _label(label, level)
    yield "</g>"


def draw_matrix(shades: Floats, sections: list[int]) -> Iterator[str]:
    """A square of `MATRIX_SIDE`, with a frame on the diagonal for each section of that size."""
    size = f'width="{MATRIX_SIDE}" height="{MATRIX_SIDE}"'
    yield f'<image {size} href="data:image/png;base64,{base64.b64encode(_png(shades)).decode()}"/>'
    yield f'<rect class="frame" {size}/>'
    corner = 0.0
    for number, count in enumerate(sections):
        side = MATRIX_SIDE * count / sum(sections)
        yield (
            f'<rect class="block {colour(number)}" x="{corner:.1f}" y="{corner:.1f}"'
            f' width="{side:.1f}" height="{side:.1f}"/>'
        )
        corner += side


def _story(circle: Circle, lead: Story | None, locale: Locale) -> str:
    """The story's circle. Its tooltip names the lead of its storyline, if that is another story."""
    story, article = circle.story, circle.story.coverage[0].article
    facts = [
        locale.label("correction") if story.corrects else "",
        locale.count("articles", circle.articles),
        outlet_name(source_name(article)),
        locale.published(article),
    ]
    notices = story.coverage[0].notices
    if lead and lead.id != story.id:
        facts.append(locale.label("map_storyline", lead.title))
        notices += lead.coverage[0].notices
    # map.js splits the tooltip into these three lines.
    lines = (story.title, DOT.join(filter(None, facts)), notice_text(notices))
    title = "<title>" + "\n".join(map(text, lines)).rstrip() + "</title>"
    link = web_link(article.url)
    address = f' href="{escape(link)}" target="_blank" rel="noopener noreferrer"' if link else ""
    drawn = _circle(circle.centre, circle.radius)
    return f'<a data-story="{text(story.id)}"{address}>{title}{drawn}</a>'


def _circle(centre: complex, radius: float, attributes: str = "") -> str:
    return f'<circle{attributes} cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:.2f}"/>'


def _label(label: Label, level: int) -> str:
    count = label.height / (FONT_SIZES[label.kind] * LINE_HEIGHT)
    # From the label's place to the baseline of its first line.
    first = (label.drop * count - (count - 1) / 2) * LINE_HEIGHT + 0.35
    lines = "".join(
        f'<tspan x="0" dy="{LINE_HEIGHT if at else first:.2f}em">{text(line)}</tspan>'
        for at, line in enumerate(label.lines)
    )
    small = f'<tspan class="notice" font-size="{NOTICE_SIZE}" x="0" dy="{LINE_HEIGHT}em">'
    lines += "".join(f"{small}{text(line)}</tspan>" for line in label.notice)
    return (
        f'<g transform="translate({label.place.real:.1f} {label.place.imag:.1f})"'
        f' data-level="{level}"><text class="{label.kind} {colour(label.island)}"'
        f' font-size="{FONT_SIZES[label.kind]}">{lines}</text></g>'
    )


def _png(shades: Floats) -> bytes:
    """One ink of varying opacity, so that it suits a light page and a dark one."""
    # Cells grow to whole pixels, since not every viewer can be told not to blur them.
    cell = -(-MATRIX_SIDE // len(shades))
    pixels = (shades * 255).astype(np.uint8).repeat(cell, axis=0).repeat(cell, axis=1)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(pixels), len(pixels), 8, 3, 0, 0, 0),
        b"PLTE": _INK * 256,
        b"tRNS": bytes(range(256)),
        # Each row begins with the number of its filter: none.
        b"IDAT": zlib.compress(np.pad(pixels, ((0, 0), (1, 0))).tobytes()),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )


def place_labels(
    layout: MapLayout, notices: Mapping[str, Sequence[str]]
) -> list[tuple[Label, int]]:
    """The labels that fit, each with the first of `SCALES` at which it covers no earlier one."""
    labels = list(_candidates(layout, notices))
    places = np.array([label.place for label in labels], complex)
    widths = np.array([label.width for label in labels])
    heights = np.array([label.height for label in labels])
    drops = heights * [label.drop for label in labels]
    # Wide margins keep headlines from hiding a crowded map.
    crowded = sum(len(island.circles) for island in layout.islands) > FEW_STORIES
    margin = {"section": 0, "theme": 10, "story": 24 if crowded else 0}
    margins = np.array([margin[label.kind] for label in labels])

    # Going from the closest view outwards, labels only drop out, so none flickers in a zoom.
    levels, shown = {}, list(range(len(labels)))
    for level, scale in reversed(list(enumerate(SCALES))):
        x, y = places.real * scale, places.imag * scale + drops
        inside = (x > widths / 2 - 8) & (x < WIDTH * scale - widths / 2 + 8)
        kept: list[int] = []
        for at in shown:
            across = np.abs(x[kept] - x[at]) < (widths[kept] + widths[at]) / 2 + margins[at]
            down = np.abs(y[kept] - y[at]) < (heights[kept] + heights[at] + margins[at]) / 2
            if inside[at] and not (across & down).any():
                kept.append(at)
                levels[at] = level
        shown = kept
    return [(labels[at], level) for at, level in levels.items()]


def _candidates(layout: MapLayout, notices: Mapping[str, Sequence[str]]) -> Iterator[Label]:
    """All labels, the most important first."""
    islands = sorted(enumerate(layout.islands), key=lambda pair: -pair[1].radius)
    for number, island in islands:
        top = island.centre - 1j * island.radius
        yield Label(
            "section",
            number,
            _lines(island.title, 22),
            top,
            -0.6,
            _notice_lines(notices.get(island.title, ())),
        )
    themes = [(number, *theme) for number, island in islands for theme in island.themes]
    for number, phrase, place, _ in sorted(themes, key=lambda theme: -theme[3]):
        yield Label(
            "theme", number, _lines(phrase, 16), place, 0, _notice_lines(notices.get(phrase, ()))
        )
    circles = [(number, circle) for number, island in islands for circle in island.circles]
    for number, circle in sorted(circles, key=lambda pair: -pair[1].articles)[:_MOST_HEADLINES]:
        foot = circle.centre + 1j * circle.radius
        notice = _notice_lines(circle.story.coverage[0].notices)
        yield Label("story", number, _lines(circle.story.title, 16, 3), foot, 0.55, notice)


def _notice_lines(notices: Sequence[str]) -> list[str]:
    return textwrap.wrap(notice_text(notices), _NOTICE_LINE, break_on_hyphens=False)


def _lines(text: str, width: int, most: int = 2) -> list[str]:
    return textwrap.wrap(printable(text), width, max_lines=most, placeholder="…") or [""]
