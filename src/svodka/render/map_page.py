"""The map of a digest as a self-contained HTML page or SVG picture."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path

import orjson

from svodka.compose.map_layout import WIDTH, MapLayout, lay_out_map
from svodka.model import Digest, Story
from svodka.render.blocks import Paragraph
from svodka.render.html import HEAD, blocks_html
from svodka.render.locale import Locale
from svodka.render.map_drawing import (
    MATRIX_SIDE,
    SCALES,
    colour,
    draw_map,
    draw_matrix,
    text,
    title_with_notices,
)
from svodka.render.map_search import word_forms
from svodka.render.story_blocks import byline, references, story_text

_LABELS = Path(__file__).with_name("map_labels.toml")


def content_security_policy() -> str:
    """All that the page needs; a server that sends a policy of its own must allow as much."""

    def allowed(source: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

    style, script = allowed(_asset("map.css")), allowed(_asset("map.js"))
    return f"default-src 'none'; img-src data:; style-src {style}; script-src {script}"


def render_map_html(
    digest: Digest, layout: MapLayout | None = None, *, details: bool = True
) -> bytes:
    """The map as a page. The editor, which opens stories itself, needs no `details` of them."""
    layout = layout or lay_out_map(digest)
    return "\n".join(_page(digest, layout, _locale(digest), details)).encode()


def render_map_svg(digest: Digest, layout: MapLayout | None = None) -> bytes:
    return "\n".join(_picture(digest, layout or lay_out_map(digest), _locale(digest))).encode()


def _locale(digest: Digest) -> Locale:
    return Locale(digest.language, digest.timezone, digest.period and digest.period[1], _LABELS)


def _page(digest: Digest, layout: MapLayout, locale: Locale, details: bool) -> Iterator[str]:
    stories = [circle.story for island in layout.islands for circle in island.circles]
    title = text(locale.label("map_title", digest.title))
    yield HEAD.format(
        language=digest.language,
        policy=content_security_policy(),
        title=title,
        style=_asset("map.css"),
    )
    yield f"<header><h1>{title}</h1><p>{_summary(digest, layout, locale)}</p></header>"
    if layout.islands:
        yield '<nav class="legend">'
        for number, island in enumerate(layout.islands):
            count = locale.number(len(island.circles))
            yield (
                f'<button class="{colour(number)}">{text(title_with_notices(island, digest))}'
                f" <small>{count}</small></button>"
            )
        yield "</nav><main>"
        yield from _tools(stories, locale)
        yield f'<svg id="map" viewBox="0 0 {WIDTH} {layout.height:.0f}">'
        yield from draw_map(digest, layout, locale, len(SCALES))
        yield '</svg><div id="card" hidden><small></small><b></b><small></small><small></small>'
        yield "</div></main>"
        yield f'<aside id="details" tabindex="-1" hidden>{_button("close", "×", locale)}'
        yield "<small></small><h2><a></a></h2><small></small><div></div></aside>"
        if details:
            yield from (_details(story, locale) for story in stories)
        yield f"<p>{locale.label('map_key')} {locale.label('map_hint')}</p>"
        yield f"<h2>{locale.label('map_matrices')}</h2><p>{locale.label('map_matrix_key')}</p>"
        yield '<div class="matrices">'
        for caption, drawing in _matrices(layout, locale):
            yield f"<figure><figcaption>{caption}</figcaption>"
            yield f'<svg viewBox="-1 -1 {MATRIX_SIDE + 2} {MATRIX_SIDE + 2}">{drawing}</svg>'
            yield "</figure>"
        yield f"</div><script>{_asset('map.js')}</script>"
    yield "</body>\n</html>\n"


def _tools(stories: list[Story], locale: Locale) -> Iterator[str]:
    find, found = locale.label("map_find"), locale.label("map_found", "#")
    forms = text(orjson.dumps(word_forms(story.title for story in stories)).decode(), quote=False)
    yield f'<div class="tools"><input type="search" placeholder="{find}" aria-label="{find}">'
    yield f'<output data-label="{found}"></output><template id="forms">{forms}</template>'
    for name, sign in (("in", "+"), ("out", "−"), ("whole", "⤢")):
        yield _button(name, sign, locale)
    yield "</div>"


def _button(name: str, sign: str, locale: Locale) -> str:
    hint = locale.label(f"map_{name}")
    return f'<button id="{name}" title="{hint}" aria-label="{hint}">{sign}</button>'


def _details(story: Story, locale: Locale) -> str:
    """What opens under the story's headline: its annotation and its other articles."""
    blocks = [
        Paragraph("byline", byline(story, story.outlets, locale, continued=False)),
        *(Paragraph("body", line) for line in story_text(story, "brief")),
        *(Paragraph("small", line) for line in references(story, "full", locale)),
    ]
    return f"<template data-details>{blocks_html(blocks)}</template>"


def _picture(digest: Digest, layout: MapLayout, locale: Locale) -> Iterator[str]:
    top, margin = 110, 20
    foot = top + round(layout.height) + 20
    width, height = WIDTH + 2 * margin, foot + MATRIX_SIDE + 80
    title = text(locale.label("map_title", digest.title))
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture" viewBox="0 0 {width} {height}"'
        f' width="{width}" height="{height}"><title>{title}</title>'
    )
    yield f'<style>{_asset("map.css")}</style><rect class="paper" width="100%" height="100%"/>'
    yield f'<text class="title" x="{margin}" y="42">{title}</text>'
    yield f'<text class="note" x="{margin}" y="66">{_summary(digest, layout, locale)}</text>'
    if layout.islands:
        yield f'<text class="note" x="{margin}" y="86">{locale.label("map_key")}</text>'
        yield f'<g transform="translate({margin} {top})">'
        yield from draw_map(digest, layout, locale, SCALES.index(1))
        yield "</g>"
        for at, (caption, drawing) in enumerate(_matrices(layout, locale)):
            left = width // 2 - MATRIX_SIDE - margin + at * (MATRIX_SIDE + 2 * margin)
            yield f'<g transform="translate({left} {foot + 30})">'
            yield f'<text class="note" y="-10">{caption}</text>{drawing}</g>'
        yield (
            f'<text class="note" x="50%" y="{height - 22}" text-anchor="middle">'
            f"{locale.label('map_matrix_key')}</text>"
        )
    yield "</svg>\n"


def _summary(digest: Digest, layout: MapLayout, locale: Locale) -> str:
    circles = [circle for island in layout.islands for circle in island.circles]
    if not circles:
        return locale.label("empty")
    parts = [
        locale.period(*digest.period) if digest.period else "",
        locale.count("stories", len(circles)),
        locale.count("articles", sum(circle.articles for circle in circles)),
        locale.label("map_left_out", locale.number(layout.left_out)) if layout.left_out else "",
    ]
    return " · ".join(filter(None, parts))


def _matrices(layout: MapLayout, locale: Locale) -> list[tuple[str, str]]:
    before, after = layout.matrices
    sections = [len(island.circles) for island in layout.islands]
    return [
        (locale.label("map_before"), "".join(draw_matrix(before, []))),
        (locale.label("map_after"), "".join(draw_matrix(after, sections))),
    ]


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
