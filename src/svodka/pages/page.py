"""The result of extracting a page."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from urllib.parse import urljoin, urlsplit

from svodka.model import Article

Kind = Literal["article", "navigation"]
Notice = Literal["error", "login", "consent", "empty"]

# Most links are so plain that they need no `urljoin`, which is slow.
_PLAIN_LINK = re.compile(r"(https?://[\w.-]+)?(?:/[\w%-][\w.%-]*)*/?")
_PLAIN_SITE = re.compile(r"https?://[\w.-]+(?=/|$)")


@dataclass(frozen=True, slots=True)
class Teaser:
    """A link from a navigation page to an article, with its headline and perhaps a lead."""

    link: str
    headline: str
    lead: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    """A web page's kind and the fields extracted from it."""

    kind: Kind
    # The probability that the page is an article.
    probability: float
    # What the page shows in place of any content; such a page is never an article.
    notice: Notice | None
    # The text is the stub that a paywall leaves.
    incomplete: bool
    title: str
    lead: str
    # Starts with the lead and has no headline. It is the best guess whatever the kind.
    text: str
    published: datetime | None
    authors: tuple[str, ...]
    outlet: str | None
    # The canonical address, else the one that the page came from.
    url: str | None
    language: str | None
    # Empty for an article.
    teasers: tuple[Teaser, ...]
    feeds: tuple[str, ...]
    # Only a crawler needs every link, so they are kept as written and resolved on demand.
    base: str = field(default="", repr=False)
    addresses: tuple[str, ...] = field(default=(), repr=False)

    @property
    def links(self) -> list[str]:
        """Every web link once, in the order of the page."""
        links = (resolve(self.base, address) for address in dict.fromkeys(self.addresses))
        return list(dict.fromkeys(link for link in links if link))

    def to_article(self, id: str = "") -> Article:
        extra = {"authors": list(self.authors), "incomplete": self.incomplete}
        extra = {name: value for name, value in extra.items() if value}
        return Article(id, self.title, self.text, self.url, self.outlet, self.published, extra)


def resolve(base: str, address: str) -> str | None:
    """The absolute link, or None if it is not a web one. With no base it may stay relative."""
    address = address.strip()
    try:
        if address and (plain := _PLAIN_LINK.fullmatch(address)):
            if plain[1] or not base:
                return address
            if site := _PLAIN_SITE.match(base):
                return site[0] + address
        link = urljoin(base, address)
        return link if link and urlsplit(link).scheme in ("http", "https", "") else None
    except ValueError:
        return None
