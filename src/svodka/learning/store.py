"""Model files: named arrays in NumPy's .npz format, never pickled."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svodka.errors import InputError
from svodka.files import atomic

Arrays = dict[str, NDArray[Any]]

SHIPPED = Path(__file__).parent.parent / "models"


def save_model(path: Path, kind: str, version: int, arrays: Mapping[str, NDArray[Any]]) -> None:
    contents: dict[str, Any] = {"kind": kind, "version": version, **arrays}
    with atomic(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **contents)


def load_model(path: Path, kind: str, version: int) -> Arrays:
    try:
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        found_kind, found_version = str(arrays.pop("kind")), int(arrays.pop("version"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a Svodka model file") from error
    if found_kind != kind:
        raise InputError(f"{path}: a model of {found_kind}, where one of {kind} is needed")
    if found_version != version:
        raise InputError(f"{path}: model format {found_version}; this Svodka reads {version}")
    return arrays


def nest(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """Name the arrays of one part of a model, so that several parts share a file."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): a for name, a in arrays.items() if name.startswith(start)}
