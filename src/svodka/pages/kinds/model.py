"""The models that tell an article from a navigation page: the paper's three, and the default."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, get_args

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.learning.network import Network, sigmoid
from svodka.learning.store import Arrays, nest, unnest
from svodka.pages.kinds.morphology import PARTS_OF_SPEECH
from svodka.pages.kinds.profiles import FEATURES, Cohesion, profile
from svodka.pages.kinds.structure import declared_features, structure_features
from svodka.pages.survey import Survey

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


class Evidence:
    """A page's features, each made when a model first asks for it."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._profiles: dict[Scope, Floats] = {}

    @property
    def language(self) -> str | None:
        return self._survey.language

    @cached_property
    def structure(self) -> Floats:
        return structure_features(self._survey)

    @cached_property
    def declared(self) -> Floats:
        return declared_features(self._survey.layout.declared)

    def profile(self, scope: Scope) -> Floats:
        if scope not in self._profiles:
            survey = self._survey
            match scope:
                case "whole":
                    text = survey.whole_text
                case "significant":
                    text = survey.significant_text
                case "opening":
                    text = survey.text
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

    def probability(self, page: Evidence, method: Method, whole_page: bool = False) -> float:
        """That the page is an article."""
        if method in PAPER_METHODS:
            logit = self._profile_logit(page, method, "whole" if whole_page else "significant")
            return float(sigmoid(np.array(logit)))
        features = page.structure
        if method == "learned":
            features = np.concatenate([features, page.declared, [self.wording(page)]])
        return float(self.networks[method].probabilities(features[None])[0])

    def ranking(self, language: str) -> list[tuple[str, float]]:
        """The parts of speech with their contrasts, the most telling first."""
        return rank_parts(self.contrasts[f"significant-{language}"])

    def wording(self, page: Evidence) -> float:
        """What the default model is told of cohesion and parts of speech: one logit."""
        return self._profile_logit(page, "learned", "opening") if page.language in LANGUAGES else 0

    def _profile_logit(self, page: Evidence, method: Method, scope: Scope) -> float:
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
