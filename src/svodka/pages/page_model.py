"""The models of a page's body and kind as one, and fitting them to labelled pages."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from svodka.errors import InputError
from svodka.learning.store import SHIPPED, Arrays, load_model, nest, save_model, unnest
from svodka.messages import Message
from svodka.pages.body.alignment import align, words_of
from svodka.pages.body.classifier import BlockTable, BodyExample, BodyModel, fit_body
from svodka.pages.body.headline import Headline, find_headline
from svodka.pages.body.vocabulary import SiteCounts
from svodka.pages.kinds.classifier import KindFeatures, KindModel, fit_kinds
from svodka.pages.migration import from_version_1
from svodka.pages.parsing.layout import Layout
from svodka.pages.scored_page import ScoredPage

_KIND = "pages"
_VERSION = 2

# A reference with less than this in the page was taken from another version of it.
_LEAST_FOUND = 0.7
_SHORT_TEXT = 1000


@dataclass(frozen=True)
class PageModel:
    """The two models that extraction needs: of a page's body and of its kind."""

    body: BodyModel
    kinds: KindModel

    def save(self, path: str | PathLike[str]) -> None:
        arrays = nest("body", self.body.to_arrays()) | nest("kinds", self.kinds.to_arrays())
        save_model(Path(path), _KIND, _VERSION, arrays)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            arrays = _load_arrays(Path(path))
            body = BodyModel.from_arrays(unnest("body", arrays))
            return cls(body, KindModel.from_arrays(unnest("kinds", arrays)))
        except KeyError as error:
            raise InputError(
                Message("pages.missing_part", path=str(path), part=str(error))
            ) from error


def _load_arrays(path: Path) -> Arrays:
    try:
        return load_model(path, _KIND, _VERSION)
    except InputError:
        with suppress(InputError):
            return from_version_1(load_model(path, _KIND, 1))
        raise


@cache
def shipped_model() -> PageModel:
    """The model that comes with Svodka."""
    return PageModel.load(SHIPPED / "pages.npz")


@dataclass(frozen=True)
class LabelledPage:
    layout: Layout
    is_article: bool
    site: str
    # The right text, if it is known, and how much it should count in training.
    text: str = ""
    weight: float = 1.0
    # Made from a real page for training; its wording is no evidence of anything.
    is_variant: bool = False

    @cached_property
    def headline(self) -> Headline:
        return find_headline(self.layout)

    @cached_property
    def table(self) -> BlockTable:
        return BlockTable.of(self.layout, self.headline)

    @cached_property
    def body_example(self) -> BodyExample | None:
        if not self.is_article or not self.text:
            return None
        shares = align(self.layout.blocks.texts, self.text)
        if shares @ self.layout.words < _LEAST_FOUND * len(words_of(self.text)):
            return None
        return BodyExample(self.table, self.headline, shares, self.site, self.weight)

    def scored(self, body: BodyModel) -> ScoredPage:
        return ScoredPage(self.layout, self.table.relations, self.headline, body.scores(self.table))


def fit_model(pages: Sequence[LabelledPage], base: PageModel | None) -> PageModel:
    """Adapt `base` to the pages, however few. A model fitted afresh needs hundreds of sites."""
    examples = [page.body_example for page in pages if page.body_example]
    if base:
        body = fit_body(examples, base.body) if examples else base.body
        scored = [page.scored(body) for page in pages]
    else:
        real = (page.body_example for page in pages if not page.is_variant)
        counts = SiteCounts.of((example.site, example.buckets) for example in real if example)
        body = fit_body(examples, counts)
        # The kinds are learned from scores such as the pages of a new site would get.
        unseen = lru_cache(1)(lambda site: replace(body, vocabulary=counts.vocabulary(site)))
        # Of the variants, only short articles and navigation pages are hard to tell apart.
        pages = [page for page in pages if not page.is_variant or len(page.text) < _SHORT_TEXT]
        pages.sort(key=lambda page: page.site)
        scored = [page.scored(unseen(page.site)) for page in pages]
    features = list(map(KindFeatures, scored))
    articles = np.array([page.is_article for page in pages], bool)
    sites = [page.site for page in pages]
    variants = np.array([page.is_variant for page in pages], bool)
    kinds = fit_kinds(features, articles, sites, variants, base.kinds if base else None)
    return PageModel(body, kinds)


def fit_without_each_fold(
    pages: Sequence[LabelledPage], folds: int, base: PageModel | None
) -> Iterator[PageModel]:
    """A model for each fold, fitted without the pages of that fold's sites."""
    for fold in range(folds):
        others = [page for page in pages if fold_of(page.site, folds) != fold]
        if not others:
            raise InputError(Message("pages.few_sites", folds=folds))
        yield fit_model(others, base)


def fold_of(site: str, folds: int) -> int:
    return zlib.crc32(site.encode()) % folds
