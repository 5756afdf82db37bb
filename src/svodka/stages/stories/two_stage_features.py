"""The six features by which the two-stage method judges a pair of texts."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array
from zstandard import ZstdCompressor

from svodka.arrays import Floats, Ints, batches
from svodka.similarity import Fingerprints, cosine, jaccard
from svodka.similarity.vectors import count_matrix, tfidf_vectors
from svodka.stages.stories.two_stage_blocks import lemmas
from svodka.text import Corpus
from svodka.workers import Workers

# An edit distance is quadratic in the length of the texts, too.
_MOST_WORDS = 2_000
_BATCH_PAIRS = 5_000
_CODE_POINTS = 0x110000


@dataclass(frozen=True)
class Lemmatised:
    """Each article as its lemmas, less stop words, in the forms that the features read."""

    bags: Fingerprints
    vectors: csr_array
    letters: list[str]
    # One character for each word, so that an edit distance counts words.
    words: list[str]
    encoded: list[bytes]
    compressed_sizes: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        vocabulary, count = corpus.vocabulary, len(corpus)
        articles, words = lemmas(corpus)
        starts = np.searchsorted(articles, np.arange(count + 1)).tolist()
        texts = [words[begin:end][:_MOST_WORDS].tolist() for begin, end in pairwise(starts)]
        letters = [" ".join([vocabulary.lemmas[word] for word in text]) for text in texts]
        encoded = [text.encode() for text in letters]
        return cls(
            Fingerprints.collect(articles, vocabulary.lemma_hashes[words], count),
            tfidf_vectors(count_matrix(articles, words, (count, len(vocabulary.lemmas)))),
            letters,
            ["".join([chr(word % _CODE_POINTS) for word in text]) for text in texts],
            encoded,
            _compressed_sizes(encoded),
        )

    def features(self, pairs: Ints, workers: Workers) -> Floats:
        """Jaccard, Dice, cosine, Levenshtein by words and by letters, compression distance."""
        parts = [pairs[batch] for batch in batches(np.ones(len(pairs), np.int8), _BATCH_PAIRS)]
        return np.concatenate(workers.threads(self._features, parts, "Comparing pairs"))

    def _features(self, pairs: Ints) -> Floats:
        left, right = pairs.T.tolist()
        overlap = jaccard(self.bags, pairs)
        edits = [
            cpdist(
                [texts[one] for one in left],
                [texts[other] for other in right],
                scorer=Levenshtein.normalized_distance,
            )
            for texts in (self.words, self.letters)
        ]
        together = _compressed_sizes(self.encoded[a] + self.encoded[b] for a, b in pairs.tolist())
        apart = self.compressed_sizes[pairs]
        compression = (together - apart.min(axis=1)) / apart.max(axis=1)
        dice = 2 * overlap / (1 + overlap)
        columns = [overlap, dice, cosine(self.vectors, pairs), *edits, compression]
        return np.stack(columns, axis=1, dtype=np.float32)


def _compressed_sizes(texts: Iterable[bytes]) -> Ints:
    compress = ZstdCompressor().compress
    return np.array([len(compress(text)) for text in texts], np.int64)
