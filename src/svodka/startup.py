"""Settings for processes of our own. A program that imports Svodka keeps its own."""

import atexit
import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader

# SciPy copies every name of numpy, which imports these too: half of the time of its own import.
_UNUSED = {f"numpy.{name}" for name in ("ctypeslib", "f2py", "fft", "polynomial", "testing")}


def tune_process() -> None:
    # Millions of objects are kept, and they make no cycles.
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, _Postponer())


@contextmanager
def collector_slowed() -> Iterator[None]:
    """Run the garbage collector seldom: it would go over all the articles again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 100, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class _Postponer:
    """Lets an unused module be imported without running it until something in it is needed."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _UNUSED else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec
