"""Recognising a collected article among those stored, even after an edit."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from svodka.model import Article
from svodka.readers.entries import Entry, marks_of


@dataclass(frozen=True, slots=True)
class Found:
    """An article with its identity. A store keeps `key` as unique and indexes `marks`."""

    article: Article
    # Its link in normal form: what a poll asks `is_stored` about.
    key: str
    # Positive 56-bit numbers, of which the versions of one article share at least one.
    marks: frozenset[int] = frozenset()
    # It has only a feed's summary, since its page could not be read.
    partial: bool = False
    # Hashes of the keys that its source lists. Those are other articles, however alike.
    beside: frozenset[str] = field(default=frozenset(), repr=False)

    def earlier_key(self, candidates: Iterable[str]) -> str | None:
        """Of the stored keys that equal this one or share a mark with it: the same article's."""
        keys = list(candidates)
        if self.key in keys:
            return self.key
        return next((key for key in keys if short_hash(key) not in self.beside), None)

    def revise(self, stored: Article) -> Article:
        """What takes the earlier version's place. The id and date stay, and so does a full text."""
        keep_text = self.partial and len(stored.text) > len(self.article.text)
        return replace(
            self.article,
            id=stored.id,
            text=stored.text if keep_text else self.article.text,
            published=stored.published or self.article.published,
            extra={**stored.extra, **self.article.extra},
        )


def numbered_marks(entry: Entry) -> frozenset[int]:
    return frozenset(int(short_hash(*mark), 16) for mark in marks_of(entry))


def short_hash(*parts: object) -> str:
    texts = (str(part.timestamp() if isinstance(part, datetime) else part) for part in parts)
    return hashlib.blake2b("\n".join(texts).encode(errors="replace"), digest_size=7).hexdigest()
