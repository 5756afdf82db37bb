"""What the benchmarks share: the data folder, whole-process timing, and Markdown tables."""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SVODKA = [sys.executable, "-m", "svodka"]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data sets; see docs/methods/README.md")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each command")
    return parser


def load(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rb") as file:
        return [json.loads(line) for line in file]


def peer(name: str, *values: object) -> list[object]:
    """The command that runs a script of `peers/`."""
    return [sys.executable, Path(__file__).parent / "peers" / f"{name}.py", *values]


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the largest single process.
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:,.0f} MiB"


def race(commands: Mapping[str, Sequence[object]], runs: int) -> dict[str, Cost]:
    """Run the commands in turn, so that drift in the machine's speed hits all alike."""
    rounds = [{name: _run(command) for name, command in commands.items()} for _ in range(runs)]
    return {
        name: Cost(
            statistics.median(costs[name].seconds for costs in rounds),
            max(costs[name].mebibytes for costs in rounds),
        )
        for name in commands
    }


# A child's peak memory starts from its parent's, so a bare interpreter starts each command.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


def _run(command: Sequence[object]) -> Cost:
    result = subprocess.run(
        [sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True
    )
    if result.returncode:
        sys.exit(f"{command} failed:\n{result.stderr}")
    seconds, peak = map(float, result.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
