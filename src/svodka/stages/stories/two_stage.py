"""Skorniakov, Laskina and Turdakov's two-stage method (2020) and its ablations."""

import numpy as np

from svodka.arrays import Ints
from svodka.errors import InputError, check_choice
from svodka.learning.network import Network
from svodka.learning.store import SHIPPED, load_model
from svodka.similarity import cosine
from svodka.stages.stories.two_stage_blocks import blocks, components, entity_keys, shingle_keys
from svodka.stages.stories.two_stage_features import Lemmatised
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

_KEYS = {
    "two-stage": (shingle_keys, entity_keys),
    "shingles": (shingle_keys,),
    "entities": (entity_keys,),
    "shingles+entities": (shingle_keys, entity_keys),
}
METHODS = tuple(_KEYS)

MOST_ARTICLES = 5_000
# The classifier rejects all pairs below this cosine, so their costly features are not computed.
COSINE_FLOOR = 0.08

MODEL_FILE = SHIPPED / "two_stage.npz"
MODEL_KIND, MODEL_VERSION = "two-stage stories", 1


def two_stage(corpus: Corpus, method: str = "two-stage", workers: Workers = SERIAL) -> Ints:
    """Each article's story, as the index of its first article."""
    check_choice("the method", method, METHODS)
    if method == "two-stage" and len(corpus) > MOST_ARTICLES:
        raise InputError(
            f"the two-stage method compares all pairs, so it takes {MOST_ARTICLES:,} articles "
            f"at most, not {len(corpus):,}; the default method has no such limit"
        )
    rough = blocks(*(keys(corpus) for keys in _KEYS[method]))
    if method != "two-stage":
        return rough
    texts = Lemmatised.of(corpus)
    pairs = np.argwhere(inside_blocks(rough) & (cosine(texts.vectors) >= COSINE_FLOOR))
    classifier = Network.from_arrays(load_model(MODEL_FILE, MODEL_KIND, MODEL_VERSION))
    left, right = pairs[classifier.logits(texts.features(pairs, workers)) > 0].T
    return components(left, right, len(corpus))


def inside_blocks(rough: Ints) -> np.ndarray:
    """The matrix that marks each pair of one block, once."""
    return np.triu(rough[:, None] == rough, 1)
