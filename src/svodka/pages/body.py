"""The model that tells which blocks are the article's body.

A lexicon scores the words of labels and openings. Then each network in turn sees a block, and
what the step before made of the blocks around it.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.learning.network import Network, fit_network
from svodka.learning.store import Arrays, nest, unnest
from svodka.pages.block_features import own_features
from svodka.pages.headline import Headline
from svodka.pages.layout import Layout
from svodka.pages.lexicon import Lexicon, cue_table, find_cues, fit_weights, shared_keys
from svodka.pages.surroundings import find_kin, surroundings

_ROUNDS = 2
_LEXICON_FOLDS = 3
# About so many blocks of a page are drawn for training, by their share of its text.
_DRAWS = 40


@dataclass(frozen=True)
class BodyModel:
    lexicon: Lexicon
    networks: tuple[Network, ...]

    def scores(self, layout: Layout, headline: Headline) -> Floats:
        """Each block's probability of being in the body."""
        words = self.lexicon.scores(find_cues(layout), len(layout))
        fixed, kin = [own_features(layout, headline), words], find_kin(layout)
        scores = layout.prose
        for network in self.networks:
            features = np.concatenate([*fixed, surroundings(layout, kin, scores)], dtype=np.float32)
            scores = network.probabilities(features.T)
        return scores

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"keys": self.lexicon.keys, "weights": self.lexicon.weights}
        for number, network in enumerate(self.networks):
            arrays |= nest(f"round{number}", network.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        networks = (Network.from_arrays(unnest(f"round{n}", arrays)) for n in range(_ROUNDS))
        return cls(Lexicon(arrays["keys"], arrays["weights"]), tuple(networks))


class BodyExample:
    """A page with the share of each block that is in its reference text."""

    def __init__(
        self, layout: Layout, headline: Headline, shares: Floats, site: str, weight: float
    ) -> None:
        self.layout, self.site = layout, site
        self.own = own_features(layout, headline)
        self.kin, self.cues = find_kin(layout), find_cues(layout)
        self.lexicon_fold = zlib.crc32(site.encode()) % _LEXICON_FOLDS

        # A block weighs what it can cost the page's score, so short articles count as long ones.
        costs = np.minimum((layout.words + 2) / (shares @ layout.words + 30), 0.25)
        costs *= _DRAWS * weight
        if headline.block >= 0:
            costs[headline.block] = 0
        plain_links = (layout.blocks.linked > 0.9) & (shares < 0.5)
        chances = np.minimum(1, costs * np.where(plain_links, 0.3, 1))
        drawn = np.random.default_rng(len(layout)).random(len(layout)) < chances
        self.rows: Ints = np.flatnonzero(drawn)
        self.labels, self.weights = shares[drawn] > 0.5, costs[drawn] / chances[drawn]


def fit_body(examples: Sequence[BodyExample]) -> BodyModel:
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    lexicons = _fit_lexicons(examples)
    # The networks must see word scores as they are on a site that the lexicon has never met.
    words = [lexicons[e.lexicon_fold].scores(e.cues, len(e.layout)) for e in examples]
    scores = [example.layout.prose for example in examples]
    networks = []
    for _ in range(_ROUNDS):
        tables = [
            np.concatenate([e.own, w, surroundings(e.layout, e.kin, s)], dtype=np.float32).T
            for e, w, s in zip(examples, words, scores, strict=True)
        ]
        drawn = np.concatenate([table[e.rows] for table, e in zip(tables, examples, strict=True)])
        network = fit_network(drawn, labels, weights=weights, hidden=32, penalty=0.3, epochs=8)
        networks.append(network)
        scores = [network.probabilities(table) for table in tables]
    mean = np.mean([lexicon.weights for lexicon in lexicons], axis=0)
    return BodyModel(Lexicon(lexicons[0].keys, mean), tuple(networks))


def _fit_lexicons(examples: Sequence[BodyExample]) -> list[Lexicon]:
    """Lexicon `n` is fitted without the sites of fold `n`."""
    from scipy.sparse import vstack

    keys = shared_keys([e.cues for e in examples], [e.site for e in examples])
    table = vstack([cue_table(keys, e.cues, e.rows) for e in examples], format="csr")
    known = np.concatenate([_obvious(e.layout)[e.rows] for e in examples])
    labels = np.concatenate([e.labels for e in examples])
    weights = np.concatenate([e.weights for e in examples])
    folds = np.concatenate([np.full(len(e.rows), e.lexicon_fold) for e in examples])
    return [
        Lexicon(keys, fit_weights(table[used], known[used], labels[used], weights[used]))
        for used in (folds != fold for fold in range(_LEXICON_FOLDS))
    ]


def _obvious(layout: Layout) -> Floats:
    prose = layout.prose
    return np.column_stack([prose, layout.blocks.linked, np.roll(prose, 1), np.roll(prose, -1)])
