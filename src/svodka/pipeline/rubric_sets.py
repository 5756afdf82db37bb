"""From the arguments `rubrics=` and `examples=` to a rubric set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from svodka.codec import decode, encode, pack, unpack
from svodka.compose.plan import OTHER
from svodka.errors import InputError, UsageError
from svodka.learning.store import load_model, save_model
from svodka.messages import Message
from svodka.model import Article, Language
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.reading import read
from svodka.readers.columns import carried
from svodka.readers.settings.rubrics import read_rubric_file, rubrics_from_table
from svodka.results import Rows
from svodka.run_report import Report
from svodka.stages.rubrics import Examples, Rubric, RubricSet, general_rubrics
from svodka.stages.rubrics.rubric import name_key
from svodka.text import analyse, chronological

# A rubric file or model; names with their queries; or dicts with the keys of a `[[rubric]]`.
Rubrics = str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

MAX_LEARNED_RUBRICS = 300
MODEL_SUFFIX = ".npz"
_MODEL = "rubric examples", 1

_LABEL_COLUMNS = ("rubric", "рубрика")


def load_rubrics(
    rubrics: Rubrics, examples: Inputs, options: Options, report: Report, *, headings: bool = False
) -> RubricSet | None:
    """The user's rubrics, or None if there are none and `general_rubrics` apply.

    It reads no input, so call it first: a mistake in a query then costs no waiting.
    With `headings` a rubric may match nothing, as in a workspace, where stories are moved into it.
    """
    if isinstance(rubrics, str | PathLike) and Path(rubrics).suffix.lower() == MODEL_SUFFIX:
        if examples is not None:
            raise UsageError(Message("library.model_takes_no_examples"))
        report.paths.append(Path(rubrics))
        learned = _load_examples(Path(rubrics))
        return _with_examples(RubricSet(()), Rows(learned), options, report)
    rubric_set = _defined(rubrics)
    if examples is not None:
        rubric_set = _with_examples(rubric_set, read(examples, **options), options, report)
    elif rubrics is None:
        return None
    elif general := _adjusted_general(rubric_set):
        return general
    if not rubric_set.rubrics:
        raise UsageError(Message("digest.no_rubrics", place=_place(rubrics)))
    filled = {rubric.parent for rubric in rubric_set.rubrics}
    filled.update(rubric_set.examples.rubrics.tolist() if rubric_set.examples else ())
    for at, rubric in enumerate(rubric_set.rubrics):
        if rubric.query is None and at not in filled and not headings:
            raise UsageError(
                Message("digest.empty_rubric", place=_place(rubrics), name=rubric.name)
            )
    return rubric_set


def without_other(rubric_set: RubricSet | None) -> RubricSet | None:
    """The set for a digest, where what is like the examples of «Прочее» has no rubric.

    It then goes to the one section of that name, and not to a second one.
    """
    if not (rubric_set and rubric_set.examples and len(rubric_set.rubrics) > 1):
        return rubric_set
    rubrics, names = rubric_set.rubrics, set(map(name_key, OTHER.values()))
    parents = {rubric.parent for rubric in rubrics}
    is_kept = np.array(
        [
            name_key(one.name) not in names or one != Rubric(one.name) or at in parents
            for at, one in enumerate(rubrics)
        ]
    )
    # The last entry is for the parent -1.
    places = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1)
    kept = (replace(one, parent=int(places[one.parent])) for one in compress(rubrics, is_kept))
    examples = replace(rubric_set.examples, rubrics=places[rubric_set.examples.rubrics])
    return replace(rubric_set, rubrics=tuple(kept), examples=examples)


def _adjusted_general(given: RubricSet) -> RubricSet | None:
    """The general rubrics, if the set only names some of them to give a `weight` or a `max`."""
    if not given.rubrics or any(rubric.query or rubric.level > 1 for rubric in given.rubrics):
        return None
    adjusted = {name_key(rubric.name): rubric for rubric in given.rubrics}
    for general in map(general_rubrics, get_args(Language)):
        if adjusted.keys() <= general.positions.keys():
            rubrics = (
                replace(adjusted.get(name_key(own.name), own), name=own.name)
                for own in general.rubrics
            )
            return replace(general, rubrics=tuple(rubrics))
    return None


def save_examples(path: Path, examples: Sequence[Article]) -> None:
    """Write a rubric model. It holds the examples, as they are fitted together with each input."""
    packed = b"\n".join(pack(encode(article)) for article in examples)
    save_model(path, *_MODEL, {"examples": np.frombuffer(packed, np.uint8)})


def _load_examples(path: Path) -> list[Article]:
    lines = load_model(path, *_MODEL)["examples"].tobytes().splitlines()
    return [decode(Article, unpack(line)) for line in lines]


def labels_of(article: Article, column: str | None = None) -> list[str]:
    """The names in an article's `rubric` field or in the column, which holds one or a list."""
    columns = (column,) if column else _LABEL_COLUMNS
    value = next((v for name in columns if (v := carried(article, name)) is not None), None)
    values = value if isinstance(value, list | tuple) else [value]
    names = (" ".join(str(value).split()) for value in values if value is not None)
    return [name for name in names if name]


def _place(rubrics: Rubrics) -> str:
    return str(rubrics) if isinstance(rubrics, str | PathLike) else "rubrics"


def _defined(rubrics: Rubrics) -> RubricSet:
    if isinstance(rubrics, str | PathLike):
        return read_rubric_file(Path(rubrics))
    if not isinstance(rubrics, Mapping):
        return rubrics_from_table({"rubric": rubrics or []}, "rubrics")
    if isinstance(rubrics.get("rubric"), list):
        return rubrics_from_table(rubrics, "rubrics")
    entries = [
        {"name": name, "query" if isinstance(words, str) else "any": words}
        for name, words in rubrics.items()
    ]
    return rubrics_from_table({"rubric": entries}, "rubrics")


def _with_examples(
    rubric_set: RubricSet, given: Rows[Article], options: Options, report: Report
) -> RubricSet:
    report.paths += given.report.paths
    articles = [given[position] for position in chronological(given.rows)]
    labelled = [(article, name) for article in articles for name in labels_of(article)]
    if not labelled:
        raise InputError(Message("digest.examples_unlabelled"))
    if unused := given.report.skipped.total() + sum(not labels_of(a) for a in articles):
        report.warn(Message("digest.examples_unused", count=unused))

    rubrics, positions = list(rubric_set.rubrics), rubric_set.positions
    # Rubrics that only the examples name follow the file's, in the order that the user gave.
    for name in (name for article in given for name in labels_of(article)):
        if positions.setdefault(name_key(name), len(rubrics)) == len(rubrics):
            rubrics.append(Rubric(name))
    if len({name_key(name) for _, name in labelled}) > MAX_LEARNED_RUBRICS:
        raise InputError(Message("digest.too_many_rubrics", limit=MAX_LEARNED_RUBRICS))
    targets = [positions[name_key(name)] for _, name in labelled]
    # A rubric's name is one more example, and a useful one where the others are few.
    learned = sorted(set(targets))
    names = [Article(title=rubrics[at].name) for at in learned]
    corpus = analyse([article for article, _ in labelled] + names, workers_for(options))
    return replace(
        rubric_set, rubrics=tuple(rubrics), examples=Examples(corpus, np.array(targets + learned))
    )
