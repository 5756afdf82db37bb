"""Fitting the models of page kinds."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.learning.network import Network, adapt_network, fit_network
from svodka.pages.kinds.model import (
    LANGUAGES,
    PAPER_METHODS,
    Evidence,
    KindModel,
    Scope,
    columns_of,
    contrast_parts,
)

# With fewer pages of a kind in a language, its profile models are kept from the base.
_FEWEST_PROFILES = 30


def fit_kinds(
    pages: Sequence[Evidence], articles: Bools, sites: Sequence[str], base: KindModel | None
) -> KindModel:
    """Adapt `base` to the pages or, without one, fit afresh."""
    russian = np.array([page.language == "ru" for page in pages])
    weights = _weights(articles, russian, sites)
    profiles = _fit_profiles(pages, articles, weights, base)

    def fit(method: str, views: list[Floats]) -> Network:
        features = np.concatenate(views)
        labels, shares = np.tile(articles, len(views)), np.tile(weights, len(views))
        if base:
            return adapt_network(base.networks[method], features, labels, shares, penalty=1)
        return fit_network(features, labels, weights=shares, hidden=16, members=10)

    structure = np.array([page.structure for page in pages])
    declared = np.array([page.declared for page in pages])
    wording = np.array([[profiles.wording(page)] for page in pages])
    # Each page is also shown without its declarations and without its wording, so that the lack
    # of them, as on an old page or in another language, is no evidence for either kind.
    views = [(declared, wording), (0 * declared, wording), (declared, 0 * wording)]
    networks = {
        "learned": fit("learned", [np.hstack([structure, *view]) for view in views]),
        "structure": fit("structure", [structure]),
    }
    return KindModel({**profiles.networks, **networks}, profiles.contrasts)


def _fit_profiles(
    pages: Sequence[Evidence], articles: Bools, weights: Floats, base: KindModel | None
) -> KindModel:
    networks = dict(base.networks) if base else {}
    contrasts = dict(base.contrasts) if base else {}
    scopes: tuple[Scope, ...] = ("significant", "whole")
    wanted = [*product(PAPER_METHODS, scopes)]
    # The default network is used to its own profile model, so adapting leaves that alone.
    if not base:
        wanted.append(("learned", "opening"))
    for language, (method, scope) in product(LANGUAGES, wanted):
        used = [number for number, page in enumerate(pages) if page.language == language]
        labels = articles[used]
        if base and min(labels.sum(), (~labels).sum()) < _FEWEST_PROFILES:
            continue
        profiles, name = np.array([pages[n].profile(scope) for n in used]), f"{scope}-{language}"
        contrasts[name] = contrast_parts(profiles, labels)
        features = profiles[:, columns_of(method, contrasts[name])]
        networks[f"{method}-{name}"] = fit_network(
            features, labels, weights=weights[used], penalty=10
        )
    return KindModel(networks, contrasts)


def _weights(articles: Bools, russian: Bools, sites: Sequence[str]) -> Floats:
    """Both kinds weigh the same in each language; many pages of one site weigh less each."""
    _, site_of, pages = np.unique(
        [f"{kind} {site}" for kind, site in zip(articles, sites, strict=True)],
        return_inverse=True,
        return_counts=True,
    )
    weights = pages[site_of] ** -0.5
    groups = 2 * russian + articles
    weights /= np.bincount(groups, weights)[groups]
    weights *= np.bincount(russian)[russian.astype(int)]
    return weights / weights.mean()
