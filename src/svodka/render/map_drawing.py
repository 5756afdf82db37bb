"""The map and the two matrices as SVG."""

import base64
import struct
import zlib
from collections.abc import Iterator
from html import escape

import numpy as np

from svodka.arrays import Floats
from svodka.render.map_labels import FONT_SIZES, LINE_HEIGHT, Label, place_labels
from svodka.render.map_layout import Circle, MapLayout
from svodka.render.safety import printable, web_link
from svodka.render.wording import Wording
from svodka.text import source_name

# map.css has a colour for each.
_COLOURS = 12
MATRIX_SIDE = 300
_INK = bytes((52, 120, 212))


def text(value: str) -> str:
    return escape(printable(value))


def colour(island: int) -> str:
    return f"c{island % _COLOURS}"


def draw_map(layout: MapLayout, wording: Wording, closest_level: int) -> Iterator[str]:
    """The islands, then the labels that show at `closest_level` of zoom or before."""
    for number, island in enumerate(layout.islands):
        yield f'<g class="island {colour(number)}" data-title="{text(island.title)}">'
        yield _circle(island.centre, island.radius, ' class="shore"')
        yield from (_story(circle, wording) for circle in island.circles)
        yield "</g>"
    yield '<g class="labels" aria-hidden="true">'
    for label, level in place_labels(layout):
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


def _story(circle: Circle, wording: Wording) -> str:
    article = circle.story.coverage[0].article
    facts = [
        wording.count("articles", circle.articles),
        source_name(article),
        wording.moment(article.published) if article.published else "",
    ]
    title = f"<title>{text(circle.story.title)}\n{text(' · '.join(filter(None, facts)))}</title>"
    link = web_link(article.url)
    address = f' href="{escape(link)}" target="_blank" rel="noopener noreferrer"' if link else ""
    return f"<a{address}>{title}{_circle(circle.centre, circle.radius)}</a>"


def _circle(centre: complex, radius: float, attributes: str = "") -> str:
    return f'<circle{attributes} cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:.2f}"/>'


def _label(label: Label, level: int) -> str:
    count = len(label.lines)
    # From the label's place to the baseline of its first line.
    first = (label.drop * count - (count - 1) / 2) * LINE_HEIGHT + 0.35
    lines = "".join(
        f'<tspan x="0" dy="{LINE_HEIGHT if at else first:.2f}em">{text(line)}</tspan>'
        for at, line in enumerate(label.lines)
    )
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
