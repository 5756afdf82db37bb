"""Fitting a `Network` with a hidden layer, by Adam with dropout, which scikit-learn lacks."""

from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.learning.network import Network, sigmoid

_BATCH_SIZE, _LEARNING_RATE, _WARM_UP = 256, 4e-3, 30
# A rare sign that is scaled to unit variance is huge where it occurs, and outvotes all others.
_LEAST_SCALE = 0.3


@dataclass(frozen=True)
class Recipe:
    """How to fit: `members` networks of `hidden` units each, whose logits are averaged."""

    hidden: int
    members: int
    epochs: int
    # The share of features that is hidden from each example, so that no one of them decides.
    dropout: float
    weight_decay: float


def fit_hidden_layer(features: Floats, labels: Bools, weights: Floats, recipe: Recipe) -> Network:
    mean, scale = features.mean(axis=0), np.maximum(features.std(axis=0), _LEAST_SCALE)
    scaled = ((features - mean) / scale).astype(np.float32)
    shares = (weights / weights.mean()).astype(np.float32)
    fits = [_fit_member(scaled, labels, shares, recipe, seed) for seed in range(recipe.members)]
    firsts, lasts, first_biases, last_biases = zip(*fits, strict=True)
    # Side by side, the members are one wider network. Its first layer takes over the scaling.
    first = np.hstack(firsts) / scale[:, None]
    layers = first, np.vstack(lasts) / recipe.members
    biases = np.concatenate(first_biases) - mean @ first, np.mean(last_biases, axis=0)
    return Network(
        tuple(layer.astype(np.float32) for layer in layers),
        tuple(bias.astype(np.float32) for bias in biases),
    )


def _fit_member(
    features: Floats, labels: Bools, weights: Floats, recipe: Recipe, seed: int
) -> list[Floats]:
    """The two layers and the two biases of one network."""
    chance, width = np.random.default_rng(seed), features.shape[1]
    size = min(_BATCH_SIZE, len(labels))
    shapes = (width, recipe.hidden), (recipe.hidden, 1)
    first, last = (chance.standard_normal(s, np.float32) / s[0] ** 0.5 for s in shapes)
    first_bias, last_bias = (np.zeros(shape[1], np.float32) for shape in shapes)
    arrays: list[Floats] = [first, last, first_bias, last_bias]
    means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    # Drawing a mask for each batch would take longer than the rest of a step.
    masks = (chance.random((16 * size, width)) > recipe.dropout) / np.float32(1 - recipe.dropout)
    order = np.concatenate([chance.permutation(len(labels)) for _ in range(recipe.epochs)])
    batches = order[: len(order) // size * size].reshape(-1, size)
    for step, batch in enumerate(batches, 1):
        inputs = features[batch] * masks[chance.integers(15 * size) :][:size]
        values = np.maximum(inputs @ first + first_bias, 0)
        errors = sigmoid(values @ last + last_bias) - labels[batch, None]
        errors *= weights[batch, None] / size
        inner = errors @ last.T * (values > 0)
        slopes = inputs.T @ inner, values.T @ errors, inner.sum(axis=0), errors.sum(axis=0)
        rate = _LEARNING_RATE * min(step / _WARM_UP, 1) * (1 - step / len(batches))
        for array, slope, mean, square in zip(arrays, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array -= rate * mean / (np.sqrt(square) + 1e-7)
        first *= 1 - rate * recipe.weight_decay
        last *= 1 - rate * recipe.weight_decay
    return arrays
