"""Trying every method of telling kinds on labelled pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from svodka.pages.fields.notices import find_notice
from svodka.pages.fitting import LabelledPage
from svodka.pages.kinds.model import LANGUAGES, PAPER_METHODS, Evidence, Method
from svodka.pages.model import PageModel
from svodka.pages.scoring import text_scores

# Each method, and whether it profiles the whole page.
VARIANTS: list[tuple[Method, bool]] = [
    ("learned", False),
    ("structure", False),
    *product(PAPER_METHODS, (False, True)),
]
# The usual way without a model: believe the page's own og:type.
RULE = "og:type"


class Trial:
    """What one model makes of one labelled page."""

    def __init__(self, page: LabelledPage, model: PageModel) -> None:
        self.page = page
        self.survey = page.survey(model.body)
        self.evidence = Evidence(self.survey)
        is_notice = find_notice(self.survey) is not None
        self.says_article: dict[tuple[str, bool], bool] = {
            variant: not is_notice and model.kinds.probability(self.evidence, *variant) >= 0.5
            for variant in VARIANTS
        }
        declared = page.layout.declared.meta.get("og:type", "")
        self.says_article[RULE, False] = "article" in declared.lower()

    @property
    def language(self) -> str:
        return self.survey.language if self.survey.language in LANGUAGES else "other"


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
    truth = np.array([trial.page.is_article for trial in trials])
    pairs = [(t.survey.text, t.page.text) for t in trials if t.page.is_article and t.page.text]
    text = [round(score, 4) for score in text_scores(pairs)] if pairs else [None] * 3
    counts = int(truth.sum()), int((~truth).sum())
    for variant in trials[0].says_article:
        right = np.array([trial.says_article[variant] for trial in trials]) == truth
        recalls = [_mean(right[kind].tolist()) for kind in (truth, ~truth)]
        balanced = _mean([r for r in recalls if r is not None]) if all(counts) else None
        yield PageScores(*variant, language, *counts, balanced, *recalls, *text)


def _mean(values: list[float]) -> float | None:
    return round(sum(values) / len(values), 4) if values else None
