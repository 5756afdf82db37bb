"""The user's own story labels: a column of the articles, or a file of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np

from svodka.api.options import Inputs
from svodka.api.reading import read
from svodka.arrays import Bools, Ints
from svodka.errors import InputError
from svodka.learning.partition_scores import UNLABELLED
from svodka.model import Article
from svodka.readers.columns import carried
from svodka.readers.values import as_text
from svodka.report import Report

# In order of preference; the second is the column of Skorniakov's published corpus.
_LABEL_COLUMNS = ("story", "story_url")
_ANSWERS = dict.fromkeys(("true", "yes", "1", "да", "истина"), True) | dict.fromkeys(
    ("false", "no", "0", "нет", "ложь"), False
)


@dataclass(frozen=True)
class LabelledPairs:
    """Positions among the articles, and whether the two are one story."""

    a: Ints
    b: Ints
    same: Bools


def story_labels(articles: Sequence[Article], report: Report) -> Ints:
    """A number for each article's story, or `UNLABELLED`."""
    for column in _LABEL_COLUMNS:
        names = [as_text(carried(article, column)) for article in articles]
        if any(names):
            break
    else:
        raise InputError(
            "no article has a label: add a column named story or story_url, or give --pairs"
        )
    numbers = {"": UNLABELLED}
    labels = np.array([numbers.setdefault(name, len(numbers) - 1) for name in names])
    if missing := names.count(""):
        report.warn(f"articles without a {column} label: {missing:,} of {len(names):,}")
    return labels


def labelled_pairs(pairs: Inputs, articles: Sequence[Article], report: Report) -> LabelledPairs:
    """Read rows of `a`, `b` (article ids) and `same`, from any table that `read` takes."""
    name = str(pairs) if isinstance(pairs, str | PathLike) else "pairs"
    try:
        # Read as articles, pairs get every format, separator and encoding.
        rows = read(pairs, columns={"title": "a", "text": "b"}, strict=True)
    except InputError as error:
        raise InputError(f"{error} (a table of pairs has the columns a, b and same)") from error
    report.paths += rows.report.paths
    positions = {article.id: position for position, article in enumerate(articles)}
    known, unknown = [], []
    for number, row in enumerate(rows, 1):
        a, b, answer = row.title.strip(), row.text.strip(), as_text(carried(row, "same"))
        if answer.casefold() not in _ANSWERS:
            raise InputError(f"{name}, pair {number}: same is true or false, not {answer!r}")
        if a in positions and b in positions:
            known.append((positions[a], positions[b], _ANSWERS[answer.casefold()]))
        else:
            unknown.append(f"pair {number}: no article has the id {b if a in positions else a!r}")
    if not known:
        raise InputError(f"{name}, {unknown[0]}" if unknown else f"{name}: no pairs")
    if unknown:
        report.warn(f"{name}: pairs left out: {len(unknown):,}; the first is {unknown[0]}")
    first, second, same = np.array(known).T
    return LabelledPairs(first, second, same.astype(bool))
