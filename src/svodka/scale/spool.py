"""The articles of a large input in one file, with only their ids, times and sizes in memory."""

import hashlib
import math
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.codec import pack_article, unpack_article
from svodka.model import Article
from svodka.readers.context import ReadContext
from svodka.readers.ids import ArticleIds
from svodka.readers.stream import Found
from svodka.scale.records import Records
from svodka.scale.sizes import weight_of

_ARTICLES_PER_WRITE = 200


@dataclass(frozen=True, repr=False)
class Spool:
    """An input on disk. Articles are numbered as `text.chronological` orders them."""

    records: Records
    ids: list[str]
    # Seconds since 1970, or NaN.
    times: Floats
    weights: Ints
    # The articles' numbers in the order that the user gave.
    input_order: Ints
    # Changes with any article.
    digest: bytes

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, numbers: Ints) -> "Spool":
        """The spool of some ascending articles, numbered anew."""
        return replace(
            self,
            records=self.records.take(numbers),
            ids=[self.ids[number] for number in numbers.tolist()],
            times=self.times[numbers],
            weights=self.weights[numbers],
            input_order=np.arange(len(numbers)),
        )

    def articles(self, numbers: Ints) -> list[Article]:
        return load_articles(self.records.take(numbers), [self.ids[n] for n in numbers.tolist()])


def spool_articles(found: Iterable[Found], path: Path, reading: ReadContext) -> Spool:
    identities, digest = ArticleIds(), hashlib.sha1(usedforsecurity=False)
    times, weights = array("d"), array("q")

    def parts() -> Iterator[tuple[bytes, list[int]]]:
        waiting = []
        for origin, article in found:
            identities.add(origin, article)
            times.append(math.nan if (moment := article.timestamp) is None else moment)
            weights.append(weight_of(article))
            waiting.append(pack_article(article))
            if len(waiting) == _ARTICLES_PER_WRITE:
                yield hashed(waiting)
                waiting = []
        yield hashed(waiting)

    def hashed(records: list[bytes]) -> tuple[bytes, list[int]]:
        data = b"".join(records)
        digest.update(data)
        return data, list(map(len, records))

    records = Records.write(path, parts())
    ids = identities.settle(lambda at: load_articles(records.take([at]))[0], reading)
    by_id = np.array(sorted((at for at, key in enumerate(ids) if key), key=ids.__getitem__))
    order = by_id[np.argsort(np.asarray(times)[by_id], kind="stable")]
    return Spool(
        records.take(order),
        [ids[at] for at in order.tolist()],
        np.asarray(times)[order],
        np.asarray(weights)[order],
        np.argsort(order),
        digest.digest(),
    )


def load_articles(records: Records, ids: list[str] | None = None) -> list[Article]:
    """The articles of the records, under `ids`. The stages need no ids."""
    return list(map(unpack_article, records, ids or [""] * len(records)))
