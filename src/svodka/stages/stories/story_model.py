"""The story model: its networks and the general rarity of words, and its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Floats, Hashes, Keys, find_sorted, short_keys
from svodka.errors import InputError
from svodka.learning.network import Network
from svodka.learning.store import SHIPPED, load_model, nest, save_model, unnest
from svodka.messages import Message
from svodka.similarity.vectors import count_matrix, document_frequencies
from svodka.stages.stories.words import ContentWords
from svodka.text import Corpus, Lang

MODEL_FILE = SHIPPED / "stories.npz"
_KIND, _VERSION = "stories", 1
_REQUIRED = {"rarities.keys", "rarities.steps", "articles.weights1", "groups.weights1"}

# A term in a smaller share of texts than e**-_RAREST is not listed.
_RAREST = 8.0
# A rarity is stored as a byte, in steps of 1 / _STEPS.
_STEPS = 8
_FEWEST_TEXTS = 4
# Shares are scaled as if every text had this many terms, so that the languages are comparable.
_TERMS_PER_TEXT = 100


@dataclass(frozen=True)
class Rarities:
    """How rare each root is in news at large: minus the log of the share of texts that have it.

    It steadies the weights of an input that is small, or that one event fills.
    """

    keys: Keys
    steps: NDArray[np.uint8]

    def of(self, hashes: Hashes) -> Floats:
        places, listed = find_sorted(self.keys, short_keys(hashes))
        return np.where(listed, self.steps[places] / _STEPS, _RAREST).astype(np.float32)

    @classmethod
    def count(cls, corpus: Corpus) -> Self:
        """Count the rarities; each root gets that of the language that uses it most."""
        words = ContentWords.of(corpus)
        shape = (len(corpus), len(words.root_hashes))
        counts = count_matrix(words.articles, words.roots, shape)
        shares = np.zeros(counts.shape[1])
        for language in (Lang.RUSSIAN, Lang.ENGLISH):
            texts = counts[np.flatnonzero(corpus.languages == language)]
            found = document_frequencies(texts)
            found *= found >= _FEWEST_TEXTS
            shares = np.maximum(shares, found * _TERMS_PER_TEXT / max(1, texts.nnz))
        listed = np.flatnonzero(shares > np.exp(-_RAREST))
        steps = np.round(-np.log(np.minimum(shares[listed], 0.5)) * _STEPS)
        return cls(short_keys(words.root_hashes[listed]), steps.astype(np.uint8))


@dataclass(frozen=True)
class StoryModel:
    rarities: Rarities
    # They score whether two articles are one story, and whether two groups of articles are.
    articles: Network
    groups: Network
    # From a few cheap features, whether `articles` could give a pair any chance at all.
    # Without it, as in a user's model, every pair is scored in full.
    screen: Network | None = None

    def save(self, path: Path) -> None:
        arrays = nest("rarities", vars(self.rarities))
        arrays |= nest("articles", self.articles.to_arrays())
        arrays |= nest("groups", self.groups.to_arrays())
        arrays |= nest("screen", self.screen.to_arrays() if self.screen else {})
        save_model(path, _KIND, _VERSION, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_model(path, _KIND, _VERSION)
        if not arrays.keys() >= _REQUIRED:
            raise InputError(Message("stages.incomplete_model", path=str(path)))
        screen = unnest("screen", arrays)
        return cls(
            Rarities(arrays["rarities.keys"], arrays["rarities.steps"]),
            Network.from_arrays(unnest("articles", arrays)),
            Network.from_arrays(unnest("groups", arrays)),
            Network.from_arrays(screen) if screen else None,
        )


@cache
def shipped_model() -> StoryModel:
    return StoryModel.load(MODEL_FILE)
