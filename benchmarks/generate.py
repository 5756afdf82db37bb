"""Make a large input from the bulk sets: Russian news and posts, told again in other words.

Each round of a few days takes all the source articles, shifts their dates, trades the less common
words for others of the same frequency and ending, and invents new names. So stories and reprints
hold within a round, no round is a copy of another, and the vocabulary keeps growing.
"""

import argparse
import gzip
import re
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

import numpy as np
import orjson
from harness import load

from svodka.files import atomic

FOLDER = Path(tempfile.gettempdir()) / "svodka-generated"
PER_DAY = 5_000

START = datetime(2024, 1, 1, tzinfo=UTC)
_WORD = re.compile("([А-ЯЁа-яё][а-яё]{3,})")
_SYLLABLES = [consonant + vowel for consonant in "бвгдзклмнпрстфхш" for vowel in "аеиоу"]
# The commonest words stay; the others are traded within groups of this size.
_KEPT_WORDS, _TRADING_GROUP = 300, 40
_INVENTED_SHARE = 0.3


class Pool:
    """The source articles as numbered pieces of JSON: words, and what stands between them."""

    def __init__(self, rows: list[dict], kept_words: int = _KEPT_WORDS) -> None:
        self.rows = rows
        fields = ({key: row.get(key) for key in ("title", "text")} for row in self.rows)
        pieces = _WORD.split("\n".join(orjson.dumps(row).decode()[1:-1] for row in fields))
        self.pieces = [piece for piece, _ in Counter(pieces).most_common()]
        numbers = {piece: number for number, piece in enumerate(self.pieces)}
        self.sequence = np.array([numbers[piece] for piece in pieces])
        self.encoded = np.array([piece.encode() for piece in self.pieces], object)

        words = [at for at, piece in enumerate(self.pieces) if _WORD.fullmatch(piece)][kept_words:]
        alike = defaultdict(list)
        for at in words:
            alike[self.pieces[at].istitle(), self.pieces[at][-2:]].append(at)
        self.words = np.concatenate(list(alike.values()))
        firsts = np.cumsum([0, *map(len, alike.values())])
        self.groups = np.concatenate(
            [
                first + np.arange(len(group)) // _TRADING_GROUP
                for first, group in zip(firsts, alike.values(), strict=False)
            ]
        )
        self.names = np.array([at for at in words if self.pieces[at].istitle()])

    def retold(self, number: int) -> list[bytes]:
        """The title and the text of every article in one round."""
        random = np.random.default_rng(number)
        table = self.encoded.copy()
        for at in self.names[random.random(len(self.names)) < _INVENTED_SHARE].tolist():
            stem = "".join(_SYLLABLES[s] for s in random.integers(len(_SYLLABLES), size=3))
            table[at] = (stem.title() + self.pieces[at][-3:]).encode()
        traded = np.lexsort((random.random(len(self.words)), self.groups))
        table[self.words] = table[self.words[traded]]
        return b"".join(table[self.sequence].tolist()).split(b"\n")


@cache
def _pool(data: Path) -> Pool:
    placed = []
    for name in ("ru_news", "ru_posts"):
        rows = load(data / "bulk" / f"{name}.jsonl.gz")
        rows.sort(key=lambda row: datetime.fromisoformat(row["published"]))
        placed += [(at / len(rows), row) for at, row in enumerate(rows)]
    return Pool([row for _, row in sorted(placed, key=lambda pair: pair[0])])


def _round(data: Path, count: int, per_day: int | None, number: int) -> bytes:
    pool = _pool(data)
    first, lines = number * len(pool.rows), []
    for at, row, fields in zip(range(first, count), pool.rows, pool.retold(number), strict=False):
        head = {"id": f"a{at}", "source": row.get("source"), "url": row.get("url")}
        if per_day:
            head["published"] = START + timedelta(seconds=at * 86_400 // per_day)
        lines.append(b"%b,%b}\n" % (orjson.dumps(head)[:-1], fields))
    shuffled = np.random.default_rng(number).permutation(len(lines))
    return gzip.compress(b"".join(lines[at] for at in shuffled), 1, mtime=0)


def generate(data: Path, count: int, per_day: int | None = PER_DAY, folder: Path = FOLDER) -> Path:
    """The file of `count` articles, undated without `per_day`. One made earlier is used again."""
    path = folder / f"{count}-{per_day or 'undated'}.jsonl.gz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rounds = range(-(-count // len(_pool(data).rows)))
        with atomic(path) as draft, ProcessPoolExecutor() as workers, draft.open("wb") as file:
            file.writelines(workers.map(partial(_round, data, count, per_day), rounds))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("count", type=int)
    parser.add_argument("--per-day", type=int, default=PER_DAY, help="0 leaves the dates out")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    given = parser.parse_args()
    print(generate(given.data, given.count, given.per_day, given.folder))
