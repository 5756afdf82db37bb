"""RSS 1 and 2, Atom (RFC 4287) and JSON Feed."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

from svodka.dates import parse_date
from svodka.decoding import decode
from svodka.model import Article
from svodka.readers.context import Reading
from svodka.readers.entries import Entry, Feed, make_feed
from svodka.readers.limits import MARKUP_BYTES, Unreadable
from svodka.readers.markup import paragraphs, plain_text, plain_title
from svodka.readers.source import Source
from svodka.readers.telegram import is_preview, parse_preview
from svodka.readers.values import as_text, sound

_FEED_ROOT = re.compile(r"<(?:\w+:)?(?:rss|rdf|feed)[\s>]", re.IGNORECASE)
# yandex:full-text, turbo:content and Atom's content, content:encoded, and some sites' own.
_FULL_TEXTS = ("full-text", "content", "encoded", "fulltext", "full_text")
_LONGEST_TEASER = 1000
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$|читать|подробнее|далее|read more|continue", re.IGNORECASE)
_TURBO_HEADER = re.compile(r"^\s*<header\b.*?</header>", re.DOTALL)
# These namespaces reuse the names title, description and content for attachments.
_ATTACHMENTS = re.compile(r"\{[^}]*(?:/mrss|itunes\.com)|media:|itunes:")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def read(source: Source, reading: Reading) -> Iterator[Entry]:
    feed = parse_feed(source.read(MARKUP_BYTES), None, reading, source.name)
    if feed is None:
        raise Unreadable("it is XML, but not an RSS or Atom feed")
    yield from feed.entries


def parse_feed(data: bytes, base_url: str | None, reading: Reading, name: str = "") -> Feed | None:
    """Read a feed or a t.me/s/ page; None if `data` is neither. `name` is for messages."""
    name = name or base_url or "feed"
    start = decode(data[: 2**16]).lstrip()
    if start.startswith("{"):
        import json

        with suppress(ValueError, RecursionError, Unreadable):
            if is_json_feed(value := sound(json.loads(decode(data), strict=False))):
                return json_feed(value, base_url, name, reading)
        return None
    if is_preview(data):
        return parse_preview(data, name, reading)
    if not _FEED_ROOT.search(start):
        return None
    from svodka.readers.xml import local_name, parse_xml

    faults: list[str] = []
    root = parse_xml(data, faults.append)
    if local_name(root) not in ("rss", "rdf", "feed"):
        return None
    for fault in faults:
        reading.doubt("broken feeds", f"{name}, {fault}", "some entries may be cut or missing")
    return _xml_feed(root, base_url, name, reading)


def is_json_feed(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and "jsonfeed.org" in str(value.get("version"))
        and isinstance(value.get("items"), list)
    )


def json_feed(feed: dict[str, Any], base_url: str | None, name: str, reading: Reading) -> Feed:
    title = plain_title(as_text(feed.get("title")))
    base = base_url or as_text(feed.get("feed_url") or feed.get("home_page_url"))
    entries = []
    for number, item in enumerate(feed["items"], 1):
        place = f"{name}, entry {number}"
        fields = _Fields(item if isinstance(item, dict) else {})
        body = paragraphs(fields["content_text"]) or plain_text(fields["content_html"])
        updated = parse_date(fields["date_modified"], reading.zone)
        link = _absolute(base, fields["url"] or fields["external_url"])
        article = Article(
            fields["id"] or link or "",
            plain_title(fields["title"]),
            body or plain_text(fields["summary"]),
            link,
            title or None,
            reading.date(fields["date_published"], place) or updated,
            _extra(fields["authors"] or fields["author"], fields["tags"].split("\n")),
        )
        if _is_kept(article, place, reading):
            entries.append(Entry(article, fields["id"] or None, bool(body), updated))
    return make_feed(title, entries, None, _absolute(base, as_text(feed.get("next_url"))))


class _Fields:
    def __init__(self, item: dict[str, Any]) -> None:
        self._item = item

    def __getitem__(self, name: str) -> str:
        return as_text(self._item.get(name))


class _Children:
    """An element's children by local name, since feeds spell namespaces in many ways."""

    def __init__(self, element: Any) -> None:
        from svodka.readers.xml import local_name

        self._named: dict[str, list[Any]] = {}
        for child in element:
            if not _ATTACHMENTS.match(str(child.tag)):
                self._named.setdefault(local_name(child), []).append(child)

    def all(self, *names: str) -> list[Any]:
        return [child for name in names for child in self._named.get(name, ())]

    def text(self, *names: str) -> str:
        return next(filter(None, ("".join(c.itertext()).strip() for c in self.all(*names))), "")

    def markup(self, *names: str) -> Iterator[str]:
        """The contents as HTML, whether they are escaped, in CDATA or written as elements."""
        from lxml import etree

        for child in self.all(*names):
            text = child.text or ""
            if child.get("type") in ("text", "text/plain"):
                yield html.escape(text)
            elif len(child):
                inner = "".join(etree.tostring(part, encoding="unicode") for part in child)
                yield text + re.sub(r"(</?)\w+:", r"\1", inner)
            else:
                yield text

    def link(self, base: str, relation: str) -> str | None:
        for child in self.all("link"):
            address = (child.get("href") or child.text or "").strip()
            if address and child.get("rel", "alternate") == relation:
                return _absolute(_base_of(child, base), address)
        return None


def _xml_feed(root: Any, base_url: str | None, name: str, reading: Reading) -> Feed:
    from svodka.readers.xml import local_name

    channel = _Children(next(iter(_Children(root).all("channel")), root))
    title = plain_title(channel.text("title"))
    base = base_url or channel.link("", "self") or channel.link("", "alternate") or ""
    # In a broken feed an unclosed tag may put the later entries inside an earlier one.
    items = (element for element in root.iter() if local_name(element) in ("item", "entry"))
    entries = []
    for number, item in enumerate(items, 1):
        place = f"{name}, entry {number}"
        entry = _xml_entry(item, title, base, place, reading)
        if _is_kept(entry.article, place, reading):
            entries.append(entry)
    built = parse_date(channel.text("lastbuilddate", "updated", "pubdate"), reading.zone)
    return make_feed(title, entries, built, channel.link(base, "next"))


def _xml_entry(item: Any, feed_title: str, base: str, place: str, reading: Reading) -> Entry:
    fields = _Children(item)
    about = next((value for key, value in item.items() if key.endswith("about")), "")
    guid = fields.text("guid", "id") or about
    link = fields.link(base, "alternate")
    is_permalink = all(g.get("isPermaLink", "").lower() != "false" for g in fields.all("guid"))
    if not link and is_permalink and guid.startswith(("http://", "https://")):
        link = guid
    bodies = (plain_text(_TURBO_HEADER.sub("", body)) for body in fields.markup(*_FULL_TEXTS))
    body = max(bodies, key=len, default="")
    teaser = next(filter(None, map(plain_text, fields.markup("description", "summary"))), "")
    # A short "full text" under a longer description is a caption or a stub.
    is_full = bool(body) and 2 * len(body) >= len(teaser)
    updated: datetime | None = parse_date(fields.text("updated", "modified"), reading.zone)
    published = reading.date(fields.text("pubdate", "published", "issued", "date"), place)
    authors = [_Children(a).text("name") or a.text for a in fields.all("creator", "author")]
    topics = [c.get("term") or c.text for c in fields.all("category", "subject")]
    outlets = (_Children(s).text("title") or (s.text or "").strip() for s in fields.all("source"))
    outlet = next((name for name in outlets if name and "://" not in name), feed_title)
    article = Article(
        guid or link or "",
        plain_title(fields.text("title")),
        body if is_full else teaser,
        link,
        plain_title(outlet) or None,
        published or updated,
        _extra(as_text(authors), topics),
    )
    is_whole = len(teaser) >= _LONGEST_TEASER and not _CUT_OFF.search(teaser[-60:])
    return Entry(article, guid or None, is_full or is_whole, updated)


def _is_kept(article: Article, place: str, reading: Reading) -> bool:
    if not (article.title or article.text):
        reading.reject("no title or text", place)
    return bool(article.title or article.text)


def _extra(authors: str, topics: list[Any]) -> dict[str, str]:
    columns = {"author": authors, "category": as_text(topics)}
    return {name: value.replace("\n", ", ") for name, value in columns.items() if value}


def _base_of(element: Any, base: str) -> str:
    for holder in reversed([element, *element.iterancestors()]):
        base = _absolute(base, holder.get(_XML_BASE)) or base
    return base


def _absolute(base: str, address: str | None) -> str | None:
    try:
        return urljoin(base, address) if address else None
    except ValueError:
        return address
