"""The tone model: from names in texts to tones, confidences and the guesses to rely on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from svodka.learning.network import softmax
from svodka.learning.store import SHIPPED, Arrays, load_model
from svodka.messages import Message
from svodka.stages.tone.encoder import Encoder, Floats
from svodka.stages.tone.pieces import Vocabulary, Window
from svodka.workers import SERIAL, Workers

TONES = ("negative", "neutral", "positive")
# Each has a bias and a threshold of its own. Whatever is not in Cyrillic counts as English.
LANGUAGES = ("en", "ru")
MODEL_FILE = SHIPPED / "tone.npz"
KIND, VERSION = "tone", 2

_BATCH = 16
_CYRILLIC = re.compile("[а-яА-Я]")


@dataclass(frozen=True)
class Tones:
    """The best guess for each name, and its probability.

    `is_sure` marks a confidence at which four in five negative or positive guesses are right.
    """

    tones: list[str]
    confidence: NDArray[np.float64]
    is_sure: NDArray[np.bool_]


class ToneModel:
    def __init__(self, arrays: Arrays) -> None:
        texts = arrays["piece_texts"].tolist()
        self._vocabulary = Vocabulary(texts, arrays["piece_scores"].tolist())
        self._cyrillic = {number for number, text in enumerate(texts) if _CYRILLIC.search(text)}
        self._encoder = Encoder(arrays)
        self._biases, self._thresholds = arrays["biases"], arrays["thresholds"]

    def guess(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int], workers: Workers
    ) -> Tones:
        scores, languages = self.scores(texts, starts, ends, workers)
        probabilities = softmax(scores)
        confidence = probabilities.max(1).astype(float)
        tones = [TONES[best] for best in probabilities.argmax(1)]
        return Tones(tones, confidence, confidence >= self._thresholds[languages])

    def scores(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int], workers: Workers
    ) -> tuple[Floats, list[int]]:
        """For each name, the scores of `TONES` and the position of its language in `LANGUAGES`."""
        windows = [self._vocabulary.window(*span) for span in zip(texts, starts, ends, strict=True)]
        # A reprinted sentence is read once, and the batches do not depend on the input's order.
        distinct = sorted(set(windows), key=lambda window: (len(window.pieces), window))
        batches = [distinct[first : first + _BATCH] for first in range(0, len(distinct), _BATCH)]
        parts = workers.threads(self._encoder.scores, batches, Message("tone.guessing"))
        positions = {window: position for position, window in enumerate(distinct)}
        scores = np.concatenate(parts)[[positions[window] for window in windows]]
        languages = list(map(self._language, windows))
        return scores + self._biases[languages], languages

    def _language(self, window: Window) -> int:
        return LANGUAGES.index("en" if self._cyrillic.isdisjoint(window.pieces) else "ru")


@cache
def _shipped_model() -> ToneModel:
    return ToneModel(load_model(MODEL_FILE, KIND, VERSION))


def find_tone(
    texts: Sequence[str], starts: Sequence[int], ends: Sequence[int], workers: Workers = SERIAL
) -> Tones:
    """The tone of each text towards the name at `text[start:end]`."""
    if not len(texts):
        return Tones([], np.zeros(0), np.zeros(0, bool))
    return _shipped_model().guess(texts, starts, ends, workers)
