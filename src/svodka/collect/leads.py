"""Links to likely articles, with what a feed says of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from svodka.collect.identity import short_hash
from svodka.model import Article
from svodka.readers.entries import Entry, link_key, names_a_page


@dataclass(frozen=True, slots=True)
class Lead:
    url: str
    key: str
    entry: Entry | None = None
    # Changes when the entry does.
    version: str = ""
    # Its page is wanted even if the link is stored: it was edited, or only its summary is there.
    refetch: bool = False
    # When its page was first missed.
    missed: datetime | None = None

    @classmethod
    def to(cls, url: str) -> "Lead":
        return cls(url, link_key(url))

    @classmethod
    def of(cls, entry: Entry) -> "Lead":
        article = entry.article
        key = link_key(article.url or "")
        # A link to the home page, or one that other entries share, does not tell which this is.
        if not (entry.own_link and names_a_page(key)):
            key += "#" + short_hash(
                article.source, article.title or article.text, article.published
            )
            entry = Entry(article, entry.guid, True, entry.updated, entry.seen, own_link=False)
        version = short_hash(article.title, article.text, entry.updated)
        return cls(article.url or "", key, entry, version)

    @property
    def tag(self) -> str:
        return short_hash(self.key)

    @property
    def published(self) -> datetime | None:
        return self.entry.article.published if self.entry else None

    def saved(self, now: datetime) -> dict[str, Any]:
        saved: dict[str, Any] = {
            "url": self.url,
            "missed": (self.missed or now).isoformat(),
            "refetch": self.refetch or bool(self.entry),
        }
        if self.entry:
            article = self.entry.article
            saved["entry"] = {
                "title": article.title,
                "text": article.text,
                "source": article.source,
                "published": article.published and article.published.isoformat(),
                "extra": dict(article.extra),
                "guid": self.entry.guid,
            }
        return saved

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> "Lead":
        url, entry = saved["url"], None
        if given := dict(saved.get("entry", ())):
            guid, published = given.pop("guid"), given.pop("published")
            moment = datetime.fromisoformat(published) if published else None
            entry = Entry(Article(url=url, published=moment, **given), guid)
        missed = datetime.fromisoformat(saved["missed"])
        return cls(url, link_key(url), entry, refetch=saved["refetch"], missed=missed)
