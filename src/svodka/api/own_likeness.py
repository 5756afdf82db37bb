"""From the user's own vectors or similarity matrix to what the ordering methods read."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from svodka.arrays import Floats, unit
from svodka.errors import InputError
from svodka.similarity.vectors import unit_rows
from svodka.stages.ordering.likeness import Likeness


def likeness_of_vectors(vectors: Any) -> Likeness:
    rows = _table(vectors, "vectors")
    return Likeness(unit_rows(rows) if isinstance(rows, csr_array) else unit(rows))


def likeness_of_matrix(similarity: Any) -> Likeness:
    matrix = _table(similarity, "similarity")
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"similarity must be square, not {matrix.shape[0]:,} × {matrix.shape[1]:,};"
            " pass rows of features as vectors="
        )
    matrix = (matrix + matrix.T) / 2
    return Likeness(csr_array(matrix) if issparse(matrix) else matrix, is_matrix=True)


def _table(given: Any, name: str) -> csr_array | Floats:
    try:
        table = csr_array(given.astype(np.float32)) if issparse(given) else np.asarray(given, "f4")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of numbers: {error}") from error
    if table.shape == (0,):
        return np.zeros((0, 0), np.float32)
    if table.ndim != 2:
        raise InputError(f"{name} must have a row for each text, not the shape {table.shape}")
    broken = np.flatnonzero(~np.isfinite(table.sum(axis=1)))
    if len(broken):
        raise InputError(f"{name}, row {broken[0]}: a value is missing or infinite")
    return table
