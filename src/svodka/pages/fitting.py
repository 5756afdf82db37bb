"""Making a model from labelled pages, and trying it on sites that it has not seen."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svodka.errors import InputError
from svodka.pages.alignment import align
from svodka.pages.body import BodyExample, BodyModel, fit_body
from svodka.pages.headline import Headline, find_headline
from svodka.pages.kinds import Evidence, fit_kinds
from svodka.pages.layout import Layout
from svodka.pages.model import PageModel
from svodka.pages.scoring import words_of
from svodka.pages.survey import Survey
from svodka.workers import SERIAL, Workers

FEWEST_OF_A_KIND = 10
# With reference texts from fewer sites, a new body model would be worse than the shipped one.
FEWEST_BODY_SITES = 100
# A reference with less than this in the page was taken from another version of it.
_LEAST_FOUND = 0.7


@dataclass(frozen=True)
class LabelledPage:
    layout: Layout
    is_article: bool
    site: str
    # The right text, if it is known, and how much it should count in training.
    text: str = ""
    weight: float = 1.0

    @cached_property
    def headline(self) -> Headline:
        return find_headline(self.layout)

    @cached_property
    def body_example(self) -> BodyExample | None:
        if not self.is_article or not self.text:
            return None
        shares = align(self.layout.blocks.texts, self.text)
        if shares @ self.layout.words < _LEAST_FOUND * len(words_of(self.text)):
            return None
        return BodyExample(self.layout, self.headline, shares, self.site, self.weight)

    def survey(self, body: BodyModel) -> Survey:
        return Survey(self.layout, self.headline, body.scores(self.layout, self.headline))

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.site.encode()) % folds


def fit_model(
    pages: Sequence[LabelledPage], base: PageModel | None, workers: Workers = SERIAL
) -> PageModel:
    """What the pages are too few to teach is kept from `base`."""
    articles = np.array([page.is_article for page in pages], bool)
    if min(articles.sum(), (~articles).sum()) < FEWEST_OF_A_KIND:
        raise InputError(
            f"training needs at least {FEWEST_OF_A_KIND} pages of each kind; there are "
            f"{articles.sum()} articles and {(~articles).sum()} navigation pages"
        )
    workers.tell("Training", 0, 2)
    examples = [page.body_example for page in pages if page.body_example]
    if base and len({example.site for example in examples}) < FEWEST_BODY_SITES:
        body = base.body
    else:
        body = fit_body(examples)
    workers.tell("Training", 1, 2)
    evidence = [Evidence(page.survey(body)) for page in pages]
    kinds = fit_kinds(evidence, articles, [page.site for page in pages], base and base.kinds)
    workers.tell("Training", 2, 2)
    return PageModel(body, kinds)
