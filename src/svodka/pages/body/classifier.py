"""The model that finds the blocks of an article's body.

Each network in turn sees a block, and the previous scores of the blocks around it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints
from svodka.learning.hidden_layer import Recipe, fit_hidden_layer
from svodka.learning.network import Network, adapt_network
from svodka.learning.store import Arrays, nest, unnest
from svodka.pages.body.alignment import block_labels
from svodka.pages.body.features import own_features
from svodka.pages.body.headline import Headline
from svodka.pages.body.relations import Relations, find_relations
from svodka.pages.body.surroundings import Surroundings
from svodka.pages.body.vocabulary import SiteCounts, Vocabulary, seen_buckets
from svodka.pages.parsing.layout import Layout

_ROUNDS = 2
# About so many blocks of a page are drawn for training.
_DRAWS = 50
_RECIPE = Recipe(hidden=16, members=3, epochs=6, dropout=0.25, weight_decay=0.3)


@dataclass(frozen=True)
class BlockTable:
    """A page's blocks as the networks see them."""

    layout: Layout
    own: Floats
    relations: Relations
    surroundings: Surroundings

    @classmethod
    def of(cls, layout: Layout, headline: Headline) -> Self:
        relations = find_relations(layout)
        return cls(
            layout, own_features(layout, headline), relations, Surroundings(layout, relations)
        )

    def first_guess(self) -> Floats:
        """Scores to start from: high for running text, low in side matter and in teasers."""
        layout = self.layout
        elsewhere = layout.inside("comment", "footer", "popup", "related", "side", "invisible")
        elements, around = layout.blocks.elements, self.relations.ancestors[0]
        long_links = elements.sums((layout.blocks.linked > 0.9) & (layout.words > 3))[around]
        in_teaser = 2 * long_links >= elements.sums(layout.prose)[around] + 0.5
        return layout.prose * np.where(elsewhere | in_teaser, 0.2, 1)

    def wording(self, vocabulary: Vocabulary) -> Floats:
        return np.array(vocabulary.features(self.layout, self.relations), np.float32)

    def features(self, wording: Floats, scores: Floats) -> Floats:
        """All features, a row for each block."""
        return np.concatenate([self.own, self.surroundings.features(scores), wording]).T


@dataclass(frozen=True)
class BodyModel:
    networks: tuple[Network, ...]
    vocabulary: Vocabulary

    def scores(self, table: BlockTable) -> Floats:
        """Each block's probability of being in the body."""
        scores, wording = table.first_guess(), table.wording(self.vocabulary)
        for network in self.networks:
            scores = network.probabilities(table.features(wording, scores))
        return scores

    def to_arrays(self) -> Arrays:
        arrays = {name: row.astype(np.float16) for name, row in vars(self.vocabulary).items()}
        for number, network in enumerate(self.networks):
            arrays |= nest(f"round{number}", network.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            tuple(Network.from_arrays(unnest(f"round{n}", arrays)) for n in range(_ROUNDS)),
            Vocabulary(*(arrays[name].astype(np.float32) for name in ("words", "labels"))),
        )


class BodyExample:
    """Blocks drawn from a page, given the share of each that is in its reference text."""

    def __init__(
        self, table: BlockTable, headline: Headline, shares: Floats, site: str, weight: float
    ) -> None:
        layout = table.layout
        wanted, known = block_labels(layout, table.relations, shares)
        if headline.block >= 0:
            known[headline.block] = False
        # A block weighs what it can cost the page's score, so short articles count as long ones.
        costs = np.minimum((layout.words + 2) / (wanted @ layout.words + 30), 0.25)
        costs *= _DRAWS * weight * known
        # Links are many and easy; short lines of text are light and hard.
        plain_links = (layout.blocks.linked > 0.9) & ~wanted
        short_lines = (layout.words < 8) & (layout.blocks.linked < 0.5)
        chances = np.minimum(1, costs * np.select([plain_links, short_lines], [0.3, 2], 1))
        self.table, self.site, self.wanted, self.known = table, site, wanted, known
        self.buckets: Ints = seen_buckets(layout, wanted, known)
        self.drawn = np.random.default_rng(len(layout)).random(len(layout)) < chances
        self.labels = wanted[self.drawn]
        self.weights = costs[self.drawn] / chances[self.drawn]


def fit_body(examples: Sequence[BodyExample], start: BodyModel | SiteCounts) -> BodyModel:
    """Adapt a model to the examples, or fit one afresh with the vocabulary of these counts."""
    examples = sorted(examples, key=lambda example: example.site)
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    vocabulary = start.vocabulary if isinstance(start, BodyModel) else start.vocabulary()
    wordings = []
    for site, group in groupby(examples, lambda example: example.site):
        unseen = vocabulary if isinstance(start, BodyModel) else start.vocabulary(without=site)
        wordings += [example.table.wording(unseen) for example in group]
    scores = [example.table.first_guess() for example in examples]
    networks = []
    for number in range(_ROUNDS):
        pages = [
            e.table.features(*rest) for e, *rest in zip(examples, wordings, scores, strict=True)
        ]
        drawn = np.concatenate([page[e.drawn] for page, e in zip(pages, examples, strict=True)])
        if isinstance(start, BodyModel):
            network = adapt_network(start.networks[number], drawn, labels, weights, penalty=1)
        else:
            network = fit_hidden_layer(drawn, labels, weights, _RECIPE)
        networks.append(network)
        scores = [network.probabilities(page) for page in pages]
    return BodyModel(tuple(networks), vocabulary)
