"""What the junk and importance models share: labelled articles, and fitting term weights."""

import csv
import gzip
import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack

from svodka.arrays import find_sorted, short_keys
from svodka.learning.term_weights import TermWeights
from svodka.model import Article
from svodka.similarity.vectors import document_frequencies, smooth_idf, tfidf_vectors
from svodka.stages.rubrics.by_example import WordVectors
from svodka.stages.rubrics.general import NO_NEWS, GeneralModel

LABELS = Path(__file__).parent / "labels"
MOSCOW = timezone(timedelta(hours=3))
KEPT_BACK = "2024-11-23", "2024-11-27"
# The articles of one story or matter together weigh less than as many unrelated ones.
SIZE_DISCOUNT = 0.6
# Beside the word vectors, which are shorter than one.
RUBRIC_SCALE = 1 / 6
# The files of `LABELS` that label every article of some days, and the sets that hold the texts.
LABELLED_DAYS = {
    "ru_posts_november": "bulk/ru_posts",
    "ru_posts_december": "bulk/ru_posts",
    "en_news": "bulk/en_news",
}


def read_set(data: Path, name: str) -> dict[str, dict]:
    """A data set's rows by id, each with its `article` and Moscow `day`; no day kept back."""
    rows = {}
    with gzip.open(data / f"{name}.jsonl.gz", "rb") as file:
        for row in map(json.loads, file):
            # A saved page may be dated by its year or month alone.
            is_dated = len(str(row.get("published"))) >= len(KEPT_BACK[0])
            time = datetime.fromisoformat(row["published"]) if is_dated else None
            if time:
                time = time.astimezone(MOSCOW) if time.tzinfo else time.replace(tzinfo=MOSCOW)
            day = str(time.date()) if time else ""
            if not KEPT_BACK[0] <= day <= KEPT_BACK[1]:
                title, text = row.get("title") or "", row.get("text") or ""
                article = Article(row["id"], title, text, row.get("url"), row.get("source"), time)
                rows[row["id"]] = row | {"article": article, "day": day, "set": name}
    return rows


def with_texts(data: Path, labels: Iterable[dict]) -> list[dict]:
    """Labels, each with a `set` and an `id`, joined to those articles that the data folder has."""
    labels = list(labels)
    sets = {name: read_set(data, name) for name in {label["set"] for label in labels}}
    return [row | label for label in labels if (row := sets[label["set"]].get(label["id"]))]


def read_labels(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_openings() -> list[dict]:
    """The labels that were given to stories, a row for each article with its `share` in them."""
    rows = read_labels(LABELS / "openings.csv")
    sizes = Counter(row["story"] for row in rows)
    return [row | {"share": sizes[row["story"]] ** -SIZE_DISCOUNT} for row in rows]


def labelled_days(data: Path, labels: Path = LABELS) -> list[dict]:
    """The articles of the wholly labelled days, each with the `part` that its labels come from."""
    rows = [
        row | {"part": name}
        for name in ("ru_week", "ru_news")
        for row in read_set(data, f"desk/{name}").values()
    ]
    return rows + with_texts(
        data,
        (
            label | {"set": texts, "part": name}
            for name, texts in LABELLED_DAYS.items()
            for label in read_labels(labels / f"{name}.csv")
        ),
    )


def term_meanings(hashes: np.ndarray) -> np.ndarray:
    """Each term's word vector and its weights for the built-in rubrics; zeros if it has none."""
    general = GeneralModel.shipped()
    rows, known = find_sorted(general.keys, short_keys(hashes))
    # The column for "no news" has learned from the very labels that junk is scored on.
    rubrics = general.weights[rows, :NO_NEWS] * known[:, None]
    rubrics -= rubrics.mean(axis=1, keepdims=True)
    rubrics *= RUBRIC_SCALE / general.weights.std()
    return np.hstack([WordVectors.shipped().of(hashes), rubrics])


@dataclass(frozen=True)
class Design:
    """Examples as TF-IDF vectors, with what the terms mean, so that unseen terms get weights."""

    hashes: np.ndarray
    idf: np.ndarray
    vectors: csr_array
    meanings: np.ndarray

    @classmethod
    def of(
        cls, counts: csr_array, hashes: np.ndarray, least_count: int, allowed: np.ndarray | bool
    ) -> "Design":
        """Keep the `allowed` terms that have a meaning or stand in `least_count` examples."""
        # Only the keys of the shipped vectors are known, and a key is a hash's upper half.
        others = np.concatenate([keys for keys, _ in WordVectors.shipped().tables])
        others = np.setdiff1d(others, short_keys(hashes)).astype(np.uint64) << np.uint64(32)
        has_meaning = term_meanings(hashes).any(axis=1)
        kept = np.flatnonzero(
            allowed & (has_meaning | (document_frequencies(counts) >= least_count))
        )
        unseen = csr_array((counts.shape[0], len(others)), dtype=np.float32)
        counts = hstack([counts[:, kept], unseen], format="csr")
        hashes, idf = np.concatenate([hashes[kept], others]), smooth_idf(counts)
        return cls(hashes, idf, tfidf_vectors(counts, idf), term_meanings(hashes))

    def fit(
        self, fit: Callable[[csr_array], np.ndarray], dense: np.ndarray
    ) -> tuple[TermWeights, np.ndarray]:
        """The weights of the terms and of further `dense` features, by outputs.

        `fit` takes a matrix of examples by features and returns weights, as features by outputs.
        """
        parts = [self.vectors, csr_array(self.vectors @ self.meanings), csr_array(dense)]
        weights = fit(hstack(parts, format="csr"))
        own, by_meaning, rest = np.split(weights, np.cumsum([p.shape[1] for p in parts[:2]]))
        keys, rows = np.unique(short_keys(self.hashes), return_index=True)
        terms = (own + self.meanings @ by_meaning).astype(np.float32)
        return TermWeights(keys, self.idf[rows], terms[rows]), rest.astype(np.float32)
