"""Recognising arrivals among the articles that are stored, or were before they were pruned.

A link, an id or a mark only names the stored articles that an arrival may be a version of; the
content decides.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import orjson

from svodka.codec import decode
from svodka.collect import Found, link_key
from svodka.collect.identity import (
    GUID_MARK,
    numbered_marks,
    same_article_score,
    same_wording,
    short_hash,
)
from svodka.model import Article
from svodka.readers.entries import Entry, names_a_page
from svodka.readers.ids import content_id
from svodka.workspace.store.articles import Stored, other_versions, select
from svodka.workspace.store.database import LISTED, Connection, column, dumps, single

# A link such as /news/today has had many articles, of which only the latest are still edited.
_MOST_COMPARED = 20
# The length of a `content_id`.
_HASH_DIGITS = 16


def identified(articles: Sequence[Article]) -> Iterator[Found]:
    """The user's articles with their keys and marks. No row is a version of another."""
    links = [link_key(article.url or "") for article in articles]
    sharing = Counter(links)
    keys = [
        # A home page, or a link that several rows give, does not name an article.
        link
        if sharing[link] == 1 and names_a_page(link)
        else f"#{short_hash(article.id, content_id(article))}"
        for link, article in zip(links, articles, strict=True)
    ]
    beside = frozenset(map(short_hash, keys))
    for article, key in zip(articles, keys, strict=True):
        yield Found(article, key, _marks(article, key), beside=beside)


def wanted_id(article: Article) -> str:
    """The id that the article is stored under, unless another has it."""
    # SQLite's JSON functions, through which lists of ids go, end a string at a NUL.
    return article.id.replace("\0", "\ufffd") or content_id(article)


def are_strangers(db: Connection, finds: Sequence[Found]) -> list[bool]:
    """Whether each shares no key, id or mark with a stored or pruned article or an earlier find."""
    keys, ids = [found.key for found in finds], [wanted_id(found.article) for found in finds]
    places = "SELECT j.key FROM json_each(?) j WHERE EXISTS (SELECT 1 FROM"
    by_key = f"{places} articles a WHERE a.key BETWEEN value AND value || char(11))"
    known = set(column(db, by_key, dumps(keys)))
    known.update(column(db, f"{places} articles a WHERE a.id = value)", dumps(ids)))
    if single(db, "SELECT 1 FROM pruned"):
        hashes = dumps(list(map(_hash, keys)))
        known.update(column(db, f"{places} pruned WHERE hash = value)", hashes))
    marks = dumps([mark for found in finds for mark in found.marks])
    taken: set[object] = set(column(db, f"SELECT mark FROM marks WHERE mark IN {LISTED}", marks))
    strangers = []
    for at, (found, id_) in enumerate(zip(finds, ids, strict=True)):
        names = (found.key, id_, *found.marks)
        strangers.append(at not in known and taken.isdisjoint(names))
        taken.update(names)
    return strangers


def find_stored(db: Connection, found: Found) -> Stored | None:
    """The stored article that an arrival is a version of, if there is one."""
    arrival = found.article
    rows = select(
        db,
        "number IN (SELECT number FROM articles WHERE key BETWEEN ?1 AND ?1 || char(11)"
        " UNION SELECT number FROM articles WHERE id = ?2"
        "  AND (SELECT source IS ?3 AND url IS ?4 FROM texts WHERE article = number)"
        f" UNION SELECT article FROM marks WHERE mark IN {LISTED}) ORDER BY number DESC",
        *(found.key, arrival.id, arrival.source, arrival.url, dumps(list(found.marks))),
    )
    candidates = [row for row in rows if found.earlier_key([_first_key(row)])]
    for row in candidates:
        if same_wording(arrival, row.article) and arrival.published == row.article.published:
            return row
    if not candidates:
        return None
    guids = dumps([mark for mark in found.marks if mark & GUID_MARK])
    same_guid = column(db, f"SELECT article FROM marks WHERE mark IN {LISTED}", guids)
    best, best_score = None, 0.0
    for row in candidates[:_MOST_COMPARED]:
        # The ids of collected articles come from their links, and so prove nothing.
        same_id = row.number in same_guid or row.article.id == arrival.id != short_hash(found.key)
        for version in (row.article, *other_versions(db, row.number)[-_MOST_COMPARED:]):
            score = same_article_score(version, arrival, partial=found.partial, same_id=same_id)
            if score > best_score:
                best, best_score = row, score
    return best


def is_stored(db: Connection, key: str) -> bool:
    """Whether an article is stored under the key, or was before it was pruned."""
    return bool(
        single(db, "SELECT 1 FROM articles WHERE key = ?", key)
        or single(db, "SELECT 1 FROM pruned WHERE hash = ?", _hash(key))
    )


def pruned_hashes(db: Connection, rows: Sequence[Stored]) -> dict[int, list[int]]:
    """For each article's number, the rows of `pruned` that keep it from coming back as news."""
    versions = defaultdict(list)
    chosen = f"SELECT article, fields FROM versions WHERE article IN {LISTED}"
    for number, fields in db.execute(chosen, [dumps([row.number for row in rows])]):
        versions[number].append(decode(Article, orjson.loads(fields)))
    hashes = {}
    for row in rows:
        key, texts = _first_key(row), (row.article, *versions.get(row.number, ()))
        hashes[row.number] = [_hash(key), *(_hash(key, v.title, v.text) for v in texts)]
    return hashes


def was_pruned(db: Connection, found: Found) -> bool:
    has_texts = single(db, "SELECT has_texts FROM pruned WHERE hash = ?", _hash(found.key))
    if not has_texts:
        return has_texts is not None
    text = _hash(found.key, found.article.title, found.article.text)
    return bool(single(db, "SELECT 1 FROM pruned WHERE hash = ?", text))


def _hash(*parts: str) -> int:
    return int(short_hash(*parts), 16)


def free_key(db: Connection, key: str) -> None:
    """Take a key from the article that has it, which is still found by it."""
    db.execute("UPDATE articles SET key = key || char(10) || number WHERE key = ?", (key,))


def _first_key(row: Stored) -> str:
    """The key that an article had before `free_key`."""
    return row.key.removesuffix(f"\n{row.number}")


def _marks(article: Article, key: str) -> frozenset[int]:
    """The marks of a user's row. Its id counts as a feed's GUID does."""
    named = len(article.id) != _HASH_DIGITS or article.id != content_id(article)
    guid = article.id if named else None
    return numbered_marks(Entry(article, guid, own_link=key[0] != "#", own_text=not named))
