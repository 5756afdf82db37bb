"""A small BERT encoder in numpy, which scores the three tones at the position of the name."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from svodka.learning.network import softmax
from svodka.learning.store import Arrays, unnest
from svodka.stages.tone.pieces import SIDE_PIECES, Window

Floats = NDArray[np.float32]

HEADS = 12
_PADDING_SCORE = np.float32(-1e4)


class Encoder:
    """The network of a model file, whose matrices are whole numbers with a scale for each row."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._layers = [_Layer(unnest(f"layers.{n}", arrays)) for n in range(arrays["depth"])]

    def scores(self, windows: Sequence[Window]) -> Floats:
        """A row of three scores for each window. Windows of about one length are quickest."""
        arrays = self._arrays
        lengths = np.array([len(window.pieces) for window in windows])
        name_at = np.array([window.name_at for window in windows])
        positions = np.arange(lengths.max())
        is_piece = positions < lengths[:, None]
        pieces = np.zeros(is_piece.shape, int)
        pieces[is_piece] = np.concatenate([window.pieces for window in windows])
        padding = (_PADDING_SCORE * ~is_piece)[:, None, None]

        states = arrays["pieces"][pieces] * arrays["pieces_scale"][pieces]
        states = _normalised(states + arrays["positions"][positions], unnest("norm", arrays))
        distance = positions - name_at[:, None] + SIDE_PIECES + 1
        states += arrays["distances"].take(distance, axis=0, mode="clip")
        for layer in self._layers[:-1]:
            states = layer.apply(states, states, padding)
        # Only the name's own state is needed of the last layer.
        names = states[np.arange(len(windows)), name_at, None]
        return self._layers[-1].apply(names, states, padding)[:, 0] @ arrays["head"]


class _Layer:
    def __init__(self, arrays: Arrays) -> None:
        self._parts = {
            name: unnest(name, arrays) for name in {key.partition(".")[0] for key in arrays}
        }
        for part in self._parts.values():
            if "weight_scale" in part:
                part["weight"] = part["weight"] * part["weight_scale"]

    def apply(self, wanted: Floats, states: Floats, padding: Floats) -> Floats:
        """The next states of the `wanted` pieces, each of which attends to all `states`."""
        query, key, value = (
            self._linear(name, source).reshape(*source.shape[:2], HEADS, -1).swapaxes(1, 2)
            for name, source in (("query", wanted), ("key", states), ("value", states))
        )
        shares = softmax(query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5 + padding)
        mixed = self._linear("mix", (shares @ value).swapaxes(1, 2).reshape(wanted.shape))
        mixed = _normalised(wanted + mixed, self._parts["mix_norm"])
        changes = self._linear("narrow", _gelu(self._linear("widen", mixed)))
        return _normalised(mixed + changes, self._parts["narrow_norm"])

    def _linear(self, name: str, states: Floats) -> Floats:
        part = self._parts[name]
        # One product of two matrices is much quicker than one for each window.
        result = states.reshape(-1, states.shape[-1]) @ part["weight"].T
        result += part["bias"]
        return result.reshape(*states.shape[:2], -1)


def _normalised(states: Floats, part: Arrays) -> Floats:
    states = states - states.mean(-1, keepdims=True)
    states /= np.sqrt(np.vecdot(states, states)[..., None] / states.shape[-1] + 1e-12)
    states *= part["weight"]
    states += part["bias"]
    return states


def _gelu(values: Floats) -> Floats:
    """The GELU function by its usual approximation through tanh, computed in place."""
    gate = values * values
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    values *= gate
    values *= 0.5
    return values
