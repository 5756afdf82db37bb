"""A small binary classifier: fitted by scikit-learn, applied with numpy alone."""

from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Bools, Floats
from svodka.errors import import_extra
from svodka.learning.store import Arrays
from svodka.messages import Message

Float = TypeVar("Float", bound=np.floating)

# A last layer has under 200 weights: more examples cost much memory and change it little.
_MOST_ADAPTING_EXAMPLES = 200_000
_BATCH_SIZE, _LEARNING_RATE = 512, 3e-3


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def softmax(logits: NDArray[Float]) -> NDArray[Float]:
    """Probabilities along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Network:
    """A binary classifier of ReLU layers; with no hidden layer it is logistic regression."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def last_layer(self, features: Floats) -> Floats:
        """The values that the logit is a weighted sum of."""
        values = features
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = values @ weights
            values += bias
            np.maximum(values, 0, out=values)
        return values

    def logits(self, features: Floats) -> Floats:
        return (self.last_layer(features) @ self.weights[-1] + self.biases[-1])[:, 0]

    def probabilities(self, features: Floats) -> Floats:
        return sigmoid(self.logits(features))

    def to_arrays(self) -> Arrays:
        return {f"weights{depth}": w for depth, w in enumerate(self.weights)} | {
            f"bias{depth}": bias for depth, bias in enumerate(self.biases)
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        depths = range(len(arrays) // 2)
        return cls(
            tuple(arrays[f"weights{depth}"] for depth in depths),
            tuple(arrays[f"bias{depth}"] for depth in depths),
        )


def fit_network(
    features: Floats,
    labels: Bools,
    *,
    weights: Floats | None = None,
    hidden: int = 0,
    members: int = 1,
    penalty: float = 1.0,
    epochs: int = 30,
) -> Network:
    """Fit logistic regression or, with `hidden` units, the mean logit of `members` networks."""
    linear = import_extra("sklearn.linear_model", "train", Message("evaluation.training"))
    mean, scale = features.mean(axis=0), features.std(axis=0)
    scale[scale < 1e-6] = 1
    scaled = ((features - mean) / scale).astype(np.float32)
    if hidden:
        fits = [
            _fit_member(scaled, labels, weights, hidden, penalty, epochs, seed)
            for seed in range(members)
        ]
        first, last, first_bias, last_bias = zip(*fits, strict=True)
        # Side by side, the members are one wider network.
        layers = [np.hstack(first), np.vstack(last) / members]
        biases = [np.concatenate(first_bias), np.mean(last_bias, axis=0)]
    else:
        fit = linear.LogisticRegression(C=1 / penalty, max_iter=500)
        fit.fit(scaled, labels, sample_weight=weights)
        layers, biases = [fit.coef_.T], [fit.intercept_]
    # The first layer takes over the scaling, so that raw features go in.
    biases[0] = biases[0] - (mean / scale) @ layers[0]
    layers[0] = layers[0] / scale[:, None]
    return Network(
        tuple(layer.astype(np.float32) for layer in layers),
        tuple(bias.astype(np.float32) for bias in biases),
    )


def _fit_member(
    features: Floats,
    labels: Bools,
    weights: Floats | None,
    hidden: int,
    penalty: float,
    epochs: int,
    seed: int,
) -> list[Floats]:
    """Fit one network; returns its two layers and two biases, averaged over the later epochs."""
    from sklearn.neural_network import MLPClassifier

    fit = MLPClassifier(
        (hidden,),
        alpha=penalty,
        batch_size=min(_BATCH_SIZE, len(labels)),
        learning_rate_init=_LEARNING_RATE,
        random_state=np.random.RandomState(seed),
    )
    states = []
    for _ in range(epochs):
        fit.partial_fit(features, labels, sample_weight=weights, classes=[False, True])
        states.append([array.copy() for array in (*fit.coefs_, *fit.intercepts_)])
    return [np.mean(history, axis=0) for history in zip(*states[epochs // 2 :], strict=True)]


def adapt_network(
    network: Network, features: Floats, labels: Bools, weights: Floats, *, penalty: float
) -> Network:
    """Refit the last layer, held to its present weights, so that few labels do no harm."""
    from scipy.optimize import minimize

    if not len(labels):
        return network
    if len(labels) > _MOST_ADAPTING_EXAMPLES:
        drawn = np.random.default_rng(0).permutation(len(labels))[:_MOST_ADAPTING_EXAMPLES]
        weights = weights[drawn] * (len(labels) / len(drawn))
        features, labels = features[drawn], labels[drawn]
    values, logits = network.last_layer(features).astype(float), network.logits(features)
    mean = values.mean(axis=0)
    # The units share one scale: one that hardly varies on these examples should hardly change.
    scale = np.sqrt(values.var(axis=0).sum()) + 1
    design = np.column_stack([(values - mean) / scale, np.ones(len(values))])

    def loss(change: Floats) -> tuple[float, Floats]:
        shifted = logits + design @ change
        value = weights @ (np.logaddexp(0, shifted) - labels * shifted)
        slope = (weights * (sigmoid(shifted) - labels)) @ design
        return float(value + penalty * change @ change / 2), slope + penalty * change

    change = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    weight = network.weights[-1] + change[:-1, None] / scale
    bias = network.biases[-1] + change[-1] - mean @ change[:-1] / scale
    return Network(
        (*network.weights[:-1], weight.astype(np.float32)),
        (*network.biases[:-1], bias.astype(np.float32)),
    )
