"""How rare each term is in news at large, for inputs too small or too uniform to tell."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Floats, Hashes, Keys, find_sorted, short_keys
from svodka.similarity.vectors import count_matrix, document_frequencies
from svodka.stages.stories.reading import Reading
from svodka.text import Corpus, Lang

# A term in a smaller share of texts than e**-RAREST is not listed.
RAREST = 8.0
# A rarity is stored as a byte, in steps of 1 / _STEPS.
_STEPS = 8
_FEWEST_TEXTS = 4


@dataclass(frozen=True)
class Rarities:
    """Minus the logarithm of the share of texts that have a term, by the top of its hash."""

    keys: Keys
    steps: NDArray[np.uint8]

    def of(self, hashes: Hashes) -> Floats:
        places, listed = find_sorted(self.keys, short_keys(hashes))
        return np.where(listed, self.steps[places] / _STEPS, RAREST).astype(np.float32)

    @classmethod
    def count(cls, corpus: Corpus) -> Self:
        """Each term gets its rarity in the language that uses it most."""
        reading = Reading.of(corpus)
        shape = (len(corpus), len(reading.root_hashes))
        counts = count_matrix(reading.articles, reading.roots, shape)
        shares = np.zeros(counts.shape[1])
        for language in (Lang.RUSSIAN, Lang.ENGLISH):
            texts = counts[np.flatnonzero(corpus.languages == language)]
            found = document_frequencies(texts)
            # As if every text had 100 distinct terms, so that the languages are on one scale.
            shares = np.maximum(shares, found * (found >= _FEWEST_TEXTS) * 100 / max(1, texts.nnz))
        listed = np.flatnonzero(shares > np.exp(-RAREST))
        steps = np.round(-np.log(np.minimum(shares[listed], 0.5)) * _STEPS)
        return cls(short_keys(reading.root_hashes[listed]), steps.astype(np.uint8))
