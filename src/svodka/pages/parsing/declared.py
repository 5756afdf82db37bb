"""What a page says of itself: meta tags, links in its head, and JSON-LD."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import orjson
from selectolax.lexbor import LexborHTMLParser

from svodka.pages.parsing.blocks import tidy

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review\b|Recipe", re.IGNORECASE)
_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x1f]")
_DEEPEST_THING = 6
_MOST_NAMES = 50

Thing = dict[str, Any]


@dataclass(frozen=True)
class Declared:
    title: str
    # By lower-case name, property or itemprop; of two tags with one name, the first.
    meta: dict[str, str]
    # The JSON-LD things: articles first, then the page, the site and the rest.
    things: list[Thing]
    language: str
    base: str
    canonical: str
    feeds: list[str]
    # Site engines name the page's template here.
    body_class: str

    @property
    def article(self) -> Thing:
        return self.things[0] if self.things and is_article(self.things[0]) else {}

    @property
    def titles(self) -> list[str]:
        given = (
            self.meta.get("og:title"),
            as_text(self.article.get("headline")),
            self.meta.get("twitter:title"),
            self.title,
        )
        return [title for title in dict.fromkeys(given) if title]

    @property
    def description(self) -> str:
        return self.first("og:description", "description", "twitter:description")

    def first(self, *names: str) -> str:
        return next((self.meta[name] for name in names if name in self.meta), "")

    def names(self, value: Any) -> list[str]:
        """The names in a JSON-LD value: a text, a thing, a reference to one, or a list of those."""
        names = []
        for item in value[:_MOST_NAMES] if isinstance(value, list) else [value]:
            if isinstance(item, dict) and "name" not in item and "@id" in item:
                same = (thing for thing in self.things if thing.get("@id") == item["@id"])
                item = next((thing for thing in same if "name" in thing), None)
            names.append(as_text(item.get("name") if isinstance(item, dict) else item))
        return [name for name in names if name]


def as_text(value: Any) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    return tidy(html.unescape(value)) if isinstance(value, str) else ""


def is_article(thing: Thing) -> bool:
    return bool(_ARTICLE_TYPE.search(str(thing.get("@type"))))


def read_declared(tree: LexborHTMLParser) -> Declared:
    meta: dict[str, str] = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        if content := attributes.get("content"):
            for key in ("property", "name", "itemprop"):
                if (name := attributes.get(key)) and name.lower() not in meta:
                    meta[name.lower()] = as_text(content)
    canonical, feeds = "", []
    for node in tree.tags("link"):
        attributes = node.attributes
        relation, address = (attributes.get("rel") or "").lower(), attributes.get("href") or ""
        if relation == "canonical":
            canonical = canonical or address
        elif "alternate" in relation and _FEED_TYPE.search(attributes.get("type") or ""):
            feeds.append(address)
    things = [
        thing
        for node in tree.tags("script")
        if "ld+json" in (node.attrs.get("type") or "").lower()
        for thing in _things(_json(node.text()), 0)
    ]
    head = tree.head
    title, base = (head and head.css_first(query) for query in ("title", "base[href]"))
    title = title or tree.css_first("title:not(svg *)")
    return Declared(
        title=tidy(title.text()) if title else "",
        meta=meta,
        things=sorted(things, key=lambda thing: not is_article(thing)),
        language=(tree.root and tree.root.attrs.get("lang")) or meta.get("og:locale", ""),
        base=(base and base.attrs.get("href")) or "",
        canonical=canonical or meta.get("og:url", ""),
        feeds=feeds,
        body_class=(tree.body and tree.body.attrs.get("class")) or "",
    )


def _json(text: str) -> Any:
    try:
        # Sites put raw line breaks inside strings.
        return orjson.loads(_CONTROLS.sub(" ", text).strip().removesuffix(";"))
    except orjson.JSONDecodeError:
        return None


def _things(value: Any, depth: int) -> Iterator[Thing]:
    if depth > _DEEPEST_THING:
        return
    if isinstance(value, list):
        for item in value:
            yield from _things(item, depth + 1)
    elif isinstance(value, dict):
        yield value
        yield from _things([value.get("@graph"), value.get("mainEntity")], depth + 1)
