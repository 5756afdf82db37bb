"""The methods of ordering, by name."""

from collections.abc import Callable

from svodka.arrays import Floats, Ints
from svodka.errors import InputError
from svodka.stages.ordering import placements, projections, tours
from svodka.stages.ordering.likeness import Likeness
from svodka.stages.ordering.thematic import thematic_order
from svodka.workers import SERIAL, Workers

# The n × n matrix of this many texts takes 400 MB.
MATRIX_LIMIT = 10_000

_ON_MATRIX: dict[str, Callable[[Floats], Ints]] = {
    "nn": tours.nearest_neighbour,
    "2opt": tours.two_opt,
    "2opt-tail": tours.two_opt_tail,
    "ppp": placements.adjacent_swaps,
    "ga": tours.genetic,
    "hier": placements.hierarchical,
    "rank": placements.manifold_rank,
}
_ON_COORDINATES = {"som": projections.kohonen, "projection": projections.projection}
METHODS = ("default", *_ON_MATRIX, *_ON_COORDINATES)


def find_order(likeness: Likeness, method: str, workers: Workers = SERIAL) -> Ints:
    if method == "default" or len(likeness) < 3:
        return thematic_order(likeness, workers)
    workers.tell(f"Ordering by {method}", 0)
    if method in _ON_COORDINATES:
        return _ON_COORDINATES[method](likeness)
    if len(likeness) > MATRIX_LIMIT:
        raise InputError(
            f"the method {method} compares all pairs and takes {MATRIX_LIMIT:,} texts at most,"
            f" not {len(likeness):,}; the default method has no limit"
        )
    return _ON_MATRIX[method](likeness.matrix())
