"""The form in which an edition is stored, which docs/reference/workspace.md describes.

It is two streams of zlib, each with lines of JSON. The first has all that a document needs, so the
second is read only if someone asks for the stories that are not shown.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from io import BytesIO
from itertools import chain, pairwise
from typing import NamedTuple, get_args

import numpy as np
import orjson

from svodka.arrays import Ints, owners, starts_of
from svodka.codec import Json, decode, encode, to_json
from svodka.compose.lazy import LazyStorylines, Stories
from svodka.compose.recount import without_texts
from svodka.compose.sections import SectionPlan
from svodka.hosts import hosts_only, site_of
from svodka.model import Article, Digest, Kind, Story
from svodka.workers import Workers
from svodka.workspace.draft.edited import EditedDraft
from svodka.workspace.draft.outline import decode_digest
from svodka.workspace.store.batches import in_batches

EDITION_FORMAT = 3

_READ_BYTES = 1 << 20


class Packed(NamedTuple):
    data: bytes
    # The ids of its stories' articles.
    articles: list[str]


def pack_edition(draft: EditedDraft, workers: Workers) -> Packed:
    """Pack a draft, of which only a batch of storylines is in memory at a time."""
    figures: dict[str, tuple[str, int, Kind]] = {}
    held: list[Article] = []

    def lines(shown: bool) -> Iterator[bytes]:
        written: set[str] = set()
        storylines = chain.from_iterable(draft.sections)
        for batch in in_batches(
            [s for s in storylines if shown != draft.layout.shown.isdisjoint(s)]
        ):
            stories = draft.stories(batch)
            figures.update((story.id, (story.id, story.size, story.kind)) for story in stories)
            held.extend(without_texts(stories))
            yield _lines(stories, written)

    rest, first = _compressed(lines(shown=False), workers), list(lines(shown=True))
    header = encode(draft.without_stories(held))
    for section, storylines in zip(header["sections"], draft.sections, strict=True):
        section["storylines"] = [[figures[id_] for id_ in stories] for stories in storylines]
    header |= {"format": EDITION_FORMAT, "top": draft.layout.top}
    data = _compressed([to_json(header) + b"\n", *first], workers) + rest
    return Packed(data, [article.id for article in held])


def _lines(stories: Sequence[Story], written: set[str]) -> bytes:
    """A line for each story, after those of the articles that it names and `written` lacks."""
    named: dict[str, Article] = {}
    lines = [to_json({"story": encode(story, named)}) for story in stories]
    new = [to_json({"article": encode(a)}) for id_, a in named.items() if id_ not in written]
    written.update(named)
    return b"\n".join([*new, *lines, b""])


def _compressed(texts: Iterable[bytes], workers: Workers) -> bytes:
    """One stream. Each text is compressed while the next is being made."""
    packer, parts, coming = zlib.compressobj(1), [], iter(texts)
    text = next(coming, b"")
    while text:
        with workers.beside(partial(packer.compress, text)) as compressing:
            text = next(coming, b"")
        parts.append(compressing.result())
    return b"".join([*parts, packer.flush()])


def unpack_edition(data: bytes) -> Digest:
    """The digest of an edition of any format. Fields that it lacks get their defaults."""
    unpacker = zlib.decompressobj()
    lines = BytesIO(unpacker.decompress(data))
    header = orjson.loads(next(lines))
    if header["format"] < 3:
        return _from_one_object(header)
    shown, rest = _stories_in(lines), unpacker.unused_data
    others = cache(lambda: _stories_in(_decompressed_lines(rest)))
    storylines = [stories for section in header["sections"] for stories in section["storylines"]]

    def read(numbers: Ints) -> Iterator[Stories]:
        for number in numbers.tolist():
            yield tuple(shown.get(id_) or others()[id_] for id_, _, _ in storylines[number])

    figures, kinds = list(chain.from_iterable(storylines)), get_args(Kind)
    lazy = LazyStorylines(
        read,
        np.array([stories[0][0] in shown for stories in storylines], bool),
        owners(starts_of(np.array(list(map(len, storylines)), np.int64))),
        np.array([size for _, size, _ in figures], np.int64),
        np.array([kinds.index(kind) for _, _, kind in figures], np.int64),
    )
    digest = decode_digest(header | {"top": []})
    bounds = pairwise(np.cumsum([0, *(len(s["storylines"]) for s in header["sections"])]).tolist())
    sections = tuple(
        lazy.section(SectionPlan(section.title, np.arange(*own), section.level))
        for section, own in zip(digest.sections, bounds, strict=True)
    )
    return replace(digest, sections=sections, top=tuple(shown[id_] for id_ in header["top"]))


def _decompressed_lines(data: bytes) -> Iterator[bytes]:
    unpacker, unfinished = zlib.decompressobj(), b""
    for begin in range(0, len(data), _READ_BYTES):
        text = unfinished + unpacker.decompress(data[begin : begin + _READ_BYTES])
        *lines, unfinished = text.split(b"\n")
        yield from lines


def _stories_in(lines: Iterable[bytes]) -> dict[str, Story]:
    articles, stories = {}, {}
    for record in map(orjson.loads, lines):
        if fields := record.get("article"):
            articles[fields["id"]] = decode(Article, fields)
        else:
            stories[record["story"]["id"]] = decode(Story, record["story"], articles)
    return stories


def _from_one_object(stored: Json) -> Digest:
    """An edition of format 1 or 2, in which the sections hold their stories."""
    if stored["format"] == 1:
        # It named a failed source by its whole address, which may hold a secret.
        stored["failed_sources"] = [
            (site_of(name) or name.rpartition("@")[2].partition("/")[0], hosts_only(cause))
            for name, cause in stored["failed_sources"]
        ]
    articles = {fields["id"]: decode(Article, fields) for fields in stored["articles"]}
    digest = decode_digest(stored | {"top": []}, articles)
    stories = {story.id: story for story in digest.stories}
    return replace(digest, top=tuple(stories[id_] for id_ in stored["top"]))
