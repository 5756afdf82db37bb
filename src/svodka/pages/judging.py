"""Trying every method of telling kinds on labelled pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from svodka.arrays import Floats
from svodka.pages.fields.notices import find_notice
from svodka.pages.kinds.model import LANGUAGES, PAPER_METHODS, Evidence, Method
from svodka.pages.model import PageModel
from svodka.pages.parsing.layout import Layout
from svodka.pages.reading import survey_of
from svodka.pages.scoring import text_scores

# Each method, and whether it profiles the whole page.
VARIANTS: list[tuple[Method, bool]] = [
    ("learned", False),
    ("structure", False),
    *product(PAPER_METHODS, (False, True)),
]
# The usual way without a model: believe the page's own og:type.
RULE = "og:type"


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a model makes of a page, in little memory."""

    language: str
    text: str
    says_article: dict[tuple[str, bool], bool]
    profile: Floats


def judge(model: PageModel, layout: Layout) -> Verdict:
    survey = survey_of(layout, model)
    evidence, is_notice = Evidence(survey), find_notice(survey) is not None
    says_article: dict[tuple[str, bool], bool] = {
        variant: not is_notice and model.kinds.probability(evidence, *variant) >= 0.5
        for variant in VARIANTS
    }
    says_article[RULE, False] = "article" in layout.declared.meta.get("og:type", "").lower()
    language = survey.language if survey.language in LANGUAGES else "other"
    return Verdict(language, survey.text, says_article, evidence.profile("significant"))


@dataclass(frozen=True, slots=True)
class Trial:
    is_article: bool
    # The right text, if it is known.
    text: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class PageScores:
    method: str
    whole_page: bool
    language: str
    articles: int
    navigation_pages: int
    # The mean of the two recalls; None without pages of both kinds.
    balanced_accuracy: float | None
    article_recall: float | None
    navigation_recall: float | None
    # By 4-grams, over the articles with a reference text. The text is the same in every method.
    text_precision: float | None
    text_recall: float | None
    text_f1: float | None


def score_trials(trials: Sequence[Trial], language: str) -> Iterator[PageScores]:
    truth = np.array([trial.is_article for trial in trials])
    pairs = [(t.verdict.text, t.text) for t in trials if t.is_article and t.text]
    text = [round(score, 4) for score in text_scores(pairs)] if pairs else [None] * 3
    counts = int(truth.sum()), int((~truth).sum())
    for variant in trials[0].verdict.says_article:
        right = np.array([trial.verdict.says_article[variant] for trial in trials]) == truth
        recalls = [_mean(right[kind].tolist()) for kind in (truth, ~truth)]
        balanced = _mean([r for r in recalls if r is not None]) if all(counts) else None
        yield PageScores(*variant, language, *counts, balanced, *recalls, *text)


def _mean(values: list[float]) -> float | None:
    return round(sum(values) / len(values), 4) if values else None
