"""`evaluate` and `train` on labelled pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import TypeVar, Unpack

import numpy as np

from svodka.api.options import Inputs, Options
from svodka.api.pages import ModelFile, each_page, load_page_model
from svodka.api.reading import read, reading_for
from svodka.api.rows import Rows
from svodka.errors import InputError, UsageError
from svodka.files import atomic, check_not_input, check_writable
from svodka.hosts import site_of
from svodka.model import Article
from svodka.pages import PageModel, shipped_model
from svodka.pages.fitting import LabelledPage, fit_model, fit_without_each_fold, fold_of
from svodka.pages.judging import PageScores, Trial, judge, score_trials
from svodka.pages.kinds.analysis import FEWEST_OF_A_KIND, analyse_profiles
from svodka.pages.kinds.model import LANGUAGES, parts_added
from svodka.pages.parsing.layout import Layout, lay_out
from svodka.readers.columns import carried
from svodka.readers.context import Reading
from svodka.readers.saved_pages import SavedPage
from svodka.readers.values import as_text
from svodka.render.page_plot import plot_analyses

Finding = TypeVar("Finding")

_KINDS = {
    **dict.fromkeys(["article", "articles", "статья", "статьи"], True),
    **dict.fromkeys(["navigation", "навигация"], False),
}
_HOW_TO_LABEL = (
    "give a table of labels with the columns id and kind, "
    "or put the pages in folders named article and navigation"
)


@dataclass(frozen=True, slots=True)
class RankedPart:
    language: str
    rank: int
    part_of_speech: str
    # By how many standard deviations articles have more of it than navigation pages.
    contrast: float
    added_to_combined: bool


def evaluate_pages(
    inputs: Inputs,
    *,
    labels: Inputs | None = None,
    model: ModelFile = None,
    folds: int | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Rows[PageScores]:
    """Score each method in each language; with `folds`, after training on the other sites."""
    if folds is not None and folds < 2:
        raise UsageError(f"folds must be 2 or more, not {folds}")
    if plot is not None:
        if Path(plot).suffix.lower() != ".svg":
            raise UsageError(f"the plot is an .svg file, not {plot}")
        check_writable(Path(plot))
    base = load_page_model(model) or shipped_model()
    reading = reading_for(options)
    if folds:
        trials = _out_of_fold(_labelled_pages(inputs, labels, reading), folds, base, reading)
    else:
        judged = _with_labels(inputs, labels, reading, partial(judge, base))
        trials = (Trial(is_article, text, verdict) for verdict, is_article, _, text in judged)
    by_language: dict[str, list[Trial]] = {}
    for trial in trials:
        by_language.setdefault(trial.verdict.language, []).append(trial)
    if plot is not None:
        _draw(by_language, Path(plot))
    rows = [row for name in sorted(by_language) for row in score_trials(by_language[name], name)]
    return Rows(rows, reading.report)


def train_pages(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    labels: Inputs | None = None,
    **options: Unpack[Options],
) -> Rows[RankedPart]:
    """Adapt the shipped models to the pages. Returns the new model's ranking of parts of speech."""
    check_writable(Path(output))
    reading = reading_for(options)
    pages = _labelled_pages(inputs, labels, reading)
    check_not_input([Path(output)], reading.report.paths)
    if len({page.is_article for page in pages}) < 2:
        raise InputError("training needs both articles and navigation pages")
    reading.workers.tell("Training", 0, 1)
    model = fit_model(pages, shipped_model())
    reading.workers.tell("Training", 1, 1)
    model.save(output)
    rows = [
        RankedPart(language, rank, part, round(contrast, 3), part in parts_added(ranking))
        for language in LANGUAGES
        for ranking in [model.kinds.ranking(language)]
        for rank, (part, contrast) in enumerate(ranking, 1)
    ]
    return Rows(rows, reading.report)


def _out_of_fold(
    pages: Sequence[LabelledPage], folds: int, base: PageModel, reading: Reading
) -> Iterator[Trial]:
    models = []
    for fitted in fit_without_each_fold(pages, folds, base):
        models.append(fitted)
        reading.workers.tell("Training", len(models), folds)
    for done, page in enumerate(pages, 1):
        verdict = judge(models[fold_of(page.site, folds)], page.layout)
        yield Trial(page.is_article, page.text, verdict)
        reading.workers.tell("Scoring", done, len(pages))


def _draw(by_language: dict[str, list[Trial]], path: Path) -> None:
    analyses = []
    for language in LANGUAGES:
        trials = by_language.get(language, [])
        articles = np.array([trial.is_article for trial in trials], bool)
        if min(articles.sum(), (~articles).sum()) >= FEWEST_OF_A_KIND:
            profiles = np.array([trial.verdict.profile for trial in trials])
            analyses.append(analyse_profiles(language, profiles, articles))
    if not analyses:
        raise InputError(
            f"the plot needs {FEWEST_OF_A_KIND} Russian or English pages of each kind at least"
        )
    with atomic(path) as draft:
        draft.write_text(plot_analyses(analyses), encoding="utf-8")


def _labelled_pages(
    inputs: Inputs, labels: Inputs | None, reading: Reading
) -> Sequence[LabelledPage]:
    return [LabelledPage(*page) for page in _with_labels(inputs, labels, reading, lambda x: x)]


def _with_labels(
    inputs: Inputs, labels: Inputs | None, reading: Reading, study: Callable[[Layout], Finding]
) -> list[tuple[Finding, bool, str, str]]:
    """What `study` finds in each labelled page; whether it is an article; its site; its text."""
    table = None if labels is None else _read_labels(labels, reading)
    pages = []
    found = [result for _, result in each_page(inputs, reading, partial(_studied, study))]
    for saved, finding in sorted(found, key=lambda pair: (pair[0].id, pair[0].place)):
        label = _folder_label(saved) if table is None else table.get(saved.id)
        if label is None:
            reading.skip("page without a label", saved.place)
            continue
        address = label.url or saved.url
        site = as_text(carried(label, "domain")) or label.source or site_of(address) or saved.id
        text = f"{as_text(carried(label, 'lead'))}\n{label.text}" if label.text else ""
        pages.append((finding, _KINDS[label.title.strip().casefold()], site, text))
    if not pages:
        raise InputError(f"no page has a label: {_HOW_TO_LABEL}")
    reading.report.read, reading.report.unit = len(pages), "page"
    reading.close()
    return pages


def _studied(
    study: Callable[[Layout], Finding], saved: SavedPage, _: tzinfo
) -> tuple[SavedPage, Finding]:
    layout = lay_out(saved.data)
    return replace(saved, data=b"", url=saved.url or layout.declared.canonical), study(layout)


def _read_labels(labels: Inputs, reading: Reading) -> dict[str, Article]:
    """Read as articles titled by their kind, labels get every format, separator and encoding."""
    name = str(labels) if isinstance(labels, str | PathLike) else "labels"
    try:
        rows = read(labels, columns={**reading.columns, "title": "kind"}, timezone=reading.zone)
    except InputError as error:
        raise InputError(f"{error} (a table of labels has the columns id and kind)") from error
    reading.report.paths += rows.report.paths
    for row in rows:
        if row.title.strip().casefold() not in _KINDS:
            raise InputError(
                f"{name}, id {row.id}: kind is article or navigation, not {row.title!r}"
            )
    return {re.sub(r"(?i)\.x?html?$", "", row.id): row for row in rows}


def _folder_label(saved: SavedPage) -> Article | None:
    folders = (folder.name.casefold() for folder in PurePath(saved.place).parents)
    return next((Article(title=name) for name in folders if name in _KINDS), None)
