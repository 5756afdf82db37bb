"""Dividing the articles that came to a merged story among its parts, when the merge is undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import hypot, log

from svodka.workspace.store.articles import indexed_words
from svodka.workspace.store.database import LISTED, Connection, dumps

# The part that took the others in.
_STAYING = 0


def divide_newcomers(
    db: Connection, articles: Iterable[str], leaving: Mapping[int, list[str]], last: int
) -> dict[int, list[str]]:
    """The parts that are `leaving` a story of these `articles`, each with its newcomers.

    A newcomer has a number above `last`. It goes where its original does or else to the part
    whose words are closest. The search index has those, so no text is analysed.
    """
    part_of = {id_: part for part, ids in leaving.items() for id_ in ids}
    rows = db.execute(
        f"SELECT number, id, original FROM articles WHERE id IN {LISTED} ORDER BY number",
        [dumps([*articles, *part_of])],
    ).fetchall()
    parts = {n: part_of.get(id_, _STAYING) for n, id_, _ in rows if n <= last or id_ in part_of}
    divided = {part: list(ids) for part, ids in leaving.items()}
    if len(parts) == len(rows):
        return divided
    indexed = indexed_words(db, [number for number, *_ in rows])
    words = {number: set(text.split()) for number, text in indexed.items()}
    counts = Counter(word for found in words.values() for word in found)
    weights = {word: log((len(words) + 1) / count) for word, count in counts.items()}
    centres: dict[int, dict[str, float]] = {p: defaultdict(float) for p in (_STAYING, *leaving)}
    for number, part in parts.items():
        for word in words.get(number, ()):
            centres[part][word] += weights[word]
    lengths = {part: hypot(*centre.values()) or 1 for part, centre in centres.items()}

    def closest(found: Iterable[str]) -> int:
        return max(
            centres,
            key=lambda p: sum(weights[w] * centres[p].get(w, 0) for w in found) / lengths[p],
        )

    for number, id_, original in rows:
        if number not in parts:
            parts[number] = parts[original] if original in parts else closest(words.get(number, ()))
            if parts[number] != _STAYING:
                divided[parts[number]].append(id_)
    return divided
