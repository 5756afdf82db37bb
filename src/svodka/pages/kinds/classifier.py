"""The models that distinguish articles from navigation pages, and their fitting.

Three are the paper's; the default one adds the page's structure.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product
from typing import Literal, Self, get_args

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.learning.hidden_layer import Recipe, fit_hidden_layer
from svodka.learning.network import Network, adapt_network, fit_network, sigmoid
from svodka.learning.store import Arrays, nest, unnest
from svodka.pages.kinds.profiles import FEATURES, PARTS_OF_SPEECH, Cohesion, profile
from svodka.pages.kinds.structure import declared_features, structure_features
from svodka.pages.scored_page import ScoredPage

Method = Literal["learned", "structure", "cohesion", "pos", "combined"]
METHODS: tuple[Method, ...] = get_args(Method)
PAPER_METHODS: tuple[Method, ...] = ("cohesion", "pos", "combined")
# Which words are profiled. The default model takes only the opening of the text, for speed.
Scope = Literal["significant", "whole", "opening"]
LANGUAGES = ("ru", "en")

PARTS_COMBINED = 8
_COHESION = len(Cohesion._fields)
# These are signs of cohesion already, so the combined model does not add them again.
_IN_COHESION = ("gerund", "pronoun", "pronominal_adjective", "numeral", "conjunction")
_WORDS_PROFILED = {"significant": 20_000, "whole": 20_000, "opening": 80}

# With fewer pages of a kind in a language, its profile models are kept from the base.
_FEWEST_PROFILES = 30
_RECIPE = Recipe(hidden=16, members=8, epochs=40, dropout=0.35, weight_decay=0.3)
# What the variants of each kind weigh together, beside all the real pages.
_VARIANTS_SHARE = 0.08


class KindFeatures:
    """A page's features, each made when a model first asks for it."""

    def __init__(self, page: ScoredPage) -> None:
        self._page = page
        self._profiles: dict[Scope, Floats] = {}

    @property
    def language(self) -> str | None:
        return self._page.language

    @cached_property
    def structure(self) -> Floats:
        return structure_features(self._page)

    @cached_property
    def declared(self) -> Floats:
        return declared_features(self._page.layout.declared)

    def profile(self, scope: Scope) -> Floats:
        if scope not in self._profiles:
            page = self._page
            match scope:
                case "whole":
                    text = page.whole_text
                case "significant":
                    text = page.significant_text
                case "opening":
                    text = page.text
            found = profile(text, self.language or "en", limit=_WORDS_PROFILED[scope])
            self._profiles[scope] = found.to_array()
        return self._profiles[scope]


@dataclass(frozen=True)
class KindModel:
    # The profile models under names like "pos-whole-ru", then "learned" and "structure".
    networks: Mapping[str, Network]
    # Under names like "whole-ru": by how many standard deviations articles have more of each
    # part of speech than navigation pages.
    contrasts: Mapping[str, Floats]

    def probability(self, page: KindFeatures, method: Method, whole_page: bool = False) -> float:
        """The probability that the page is an article."""
        if method in PAPER_METHODS:
            logit = self._profile_logit(page, method, "whole" if whole_page else "significant")
            return float(sigmoid(np.array(logit)))
        features = page.structure
        if method == "learned":
            features = np.concatenate([features, page.declared, [self.profile_score(page)]])
        return float(self.networks[method].probabilities(features[None])[0])

    def ranking(self, language: str) -> list[tuple[str, float]]:
        """The parts of speech with their contrasts, the most informative first."""
        return rank_parts(self.contrasts[f"significant-{language}"])

    def profile_score(self, page: KindFeatures) -> float:
        """The one logit through which the default model sees cohesion and parts of speech."""
        is_fitted = f"learned-opening-{page.language}" in self.networks
        return self._profile_logit(page, "learned", "opening") if is_fitted else 0

    def _profile_logit(self, page: KindFeatures, method: Method, scope: Scope) -> float:
        name = f"{scope}-{'ru' if page.language == 'ru' else 'en'}"
        features = page.profile(scope)[columns_of(method, self.contrasts[name])]
        return float(self.networks[f"{method}-{name}"].logits(features[None])[0])

    def to_arrays(self) -> Arrays:
        arrays = nest("contrasts", self.contrasts)
        for name, network in self.networks.items():
            arrays |= nest(name, network.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        names = {name.partition(".")[0] for name in arrays} - {"contrasts"}
        networks = {name: Network.from_arrays(unnest(name, arrays)) for name in sorted(names)}
        return cls(networks, unnest("contrasts", arrays))


def contrast_parts(profiles: Floats, articles: Bools) -> Floats:
    ours, theirs = profiles[articles, _COHESION:], profiles[~articles, _COHESION:]
    spread = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / 2)
    return (ours.mean(axis=0) - theirs.mean(axis=0)) / (spread + 1e-9)


def rank_parts(contrasts: Floats) -> list[tuple[str, float]]:
    pairs = zip(PARTS_OF_SPEECH, contrasts.tolist(), strict=True)
    return sorted(pairs, key=lambda pair: -abs(pair[1]))


def parts_added(ranking: list[tuple[str, float]]) -> list[str]:
    """What the combined model adds to the signs of cohesion."""
    return [part for part, _ in ranking if part not in _IN_COHESION][:PARTS_COMBINED]


def columns_of(method: Method, contrasts: Floats) -> Ints:
    """The places in FEATURES of what a method uses."""
    columns = np.arange(len(FEATURES))
    if method == "combined":
        added = parts_added(rank_parts(contrasts))
        return np.append(columns[:_COHESION], [FEATURES.index(part) for part in added])
    return {"cohesion": columns[:_COHESION], "pos": columns[_COHESION:]}.get(method, columns)


def fit_kinds(
    pages: Sequence[KindFeatures],
    articles: Bools,
    sites: Sequence[str],
    variants: Bools,
    base: KindModel | None,
) -> KindModel:
    """Adapt `base` to the pages or, without one, fit afresh."""
    real = list(compress(pages, ~variants))
    russian = np.array([page.language == "ru" for page in real])
    kinds = articles.astype(int)
    weights = _VARIANTS_SHARE * len(real) / np.maximum(np.bincount(kinds, variants), 1)[kinds]
    weights[~variants] = _weights(articles[~variants], russian, list(compress(sites, ~variants)))
    profiles = _fit_profiles(real, articles[~variants], weights[~variants], base)

    def fit(method: str, views: list[Floats]) -> Network:
        features = np.concatenate(views)
        labels, shares = np.tile(articles, len(views)), np.tile(weights, len(views))
        if base:
            return adapt_network(base.networks[method], features, labels, shares, penalty=1)
        return fit_hidden_layer(features, labels, shares, _RECIPE)

    structure = np.array([page.structure for page in pages])
    declared = np.array([page.declared for page in pages])
    profile_score = np.array([[profiles.profile_score(page)] for page in pages])
    # Each page is also shown without its declarations and without its wording, so that the lack
    # of them, as on an old page or in another language, is no evidence for either kind.
    views = [
        (declared, profile_score),
        (0 * declared, profile_score),
        (declared, 0 * profile_score),
    ]
    networks = {
        "learned": fit("learned", [np.hstack([structure, *view]) for view in views]),
        "structure": fit("structure", [structure]),
    }
    return KindModel({**profiles.networks, **networks}, profiles.contrasts)


def _fit_profiles(
    pages: Sequence[KindFeatures], articles: Bools, weights: Floats, base: KindModel | None
) -> KindModel:
    networks = dict(base.networks) if base else {}
    contrasts = dict(base.contrasts) if base else {}
    scopes: tuple[Scope, ...] = ("significant", "whole")
    wanted = [*product(LANGUAGES, PAPER_METHODS, scopes)]
    # The default network is used to its own profile model, so adapting leaves that alone. It has
    # none for Russian, which gains nothing by it and would need the morphology loaded.
    if not base:
        wanted.append(("en", "learned", "opening"))
    for language, method, scope in wanted:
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
    """Page weights that balance the kinds in each language, and discount a site's many pages."""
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
