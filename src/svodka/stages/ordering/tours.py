"""Vasilyev's methods that seek the greatest likeness of adjacent texts (C_TSP)."""

import numpy as np

from svodka.arrays import Floats, Ints

# A smaller gain is a rounding error, and taking it could loop for ever.
_LEAST_GAIN = 1e-6
_POPULATION = 64
_GENERATIONS = 1000


def nearest_neighbour(matrix: Floats) -> Ints:
    """From the first text, always go on to the most alike of those that are left."""
    order, barred = [0], np.zeros(len(matrix), np.float32)
    for _ in range(len(matrix) - 1):
        barred[order[-1]] = -np.inf
        order.append(int((matrix[order[-1]] + barred).argmax()))
    return np.array(order)


def two_opt(matrix: Floats) -> Ints:
    """In a random cycle, reconnect two links the other way for as long as that helps."""
    size = len(matrix)
    cycle = np.random.default_rng(0).permutation(size)
    cycle = np.append(cycle, cycle[0])
    links = matrix[cycle[:-1], cycle[1:]]
    least_gain, improved = _LEAST_GAIN * matrix.max(), True
    while improved:
        improved = False
        for a in range(size - 2):
            gains = matrix[cycle[a]][cycle[a + 2 : -1]] + matrix[cycle[a + 1]][cycle[a + 3 :]]
            gains -= links[a] + links[a + 2 :]
            if gains.max() > least_gain:
                b = a + 2 + gains.argmax()
                cycle[a + 1 : b + 1] = cycle[b:a:-1]
                links[a + 1 : b] = links[b - 1 : a : -1]
                links[[a, b]] = matrix[cycle[[a, b]], cycle[[a + 1, b + 1]]]
                improved = True
    return cycle[:-1]


def two_opt_tail(matrix: Floats) -> Ints:
    """The cycle of `two_opt`, opened at its weakest link."""
    cycle = two_opt(matrix)
    return np.roll(cycle, -matrix[np.roll(cycle, 1), cycle].argmin())


def genetic(matrix: Floats) -> Ints:
    """Breed random orders; of the parents and their children, the better half lives on."""
    random = np.random.default_rng(0)
    places = np.arange(len(matrix))

    def fitness(orders: Ints) -> Floats:
        return matrix[orders[:, :-1], orders[:, 1:]].sum(axis=1)

    def random_runs() -> Ints:
        return np.sort(random.integers(len(matrix), size=(2, _POPULATION, 1)), axis=0)

    orders = random.permuted(np.tile(places, (_POPULATION, 1)), axis=1)
    scores = fitness(orders)
    for _ in range(_GENERATIONS):
        first, last = random_runs()
        children = _cross(orders, random.permutation(orders), (first <= places) & (places <= last))
        # A mutation reverses one run.
        first, last = random_runs()
        mutated = np.where((first <= places) & (places <= last), first + last - places, places)
        children = np.take_along_axis(children, mutated, axis=1)
        scores = np.concatenate([scores, fitness(children)])
        best = np.argsort(-scores, kind="stable")[:_POPULATION]
        orders, scores = np.concatenate([orders, children])[best], scores[best]
    return orders[0]


def _cross(mothers: Ints, fathers: Ints, kept: np.ndarray) -> Ints:
    """The mother's texts stay in the `kept` places; the others follow the father's order."""
    taken = np.empty_like(kept)
    np.put_along_axis(taken, mothers, kept, axis=1)
    children = mothers.copy()
    children[~kept] = fathers[~np.take_along_axis(taken, fathers, axis=1)]
    return children
