"""Every command, Python function and output format on generated inputs of three sizes."""

import statistics
import sys
import tempfile
import warnings
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from timeit import default_timer

from everything_jobs import PARTS
from harness import SVODKA, arguments, print_table, race

import svodka

WAYS = ("command", "python", "peer")
# Past this size a job is run once.
LARGE = 10_000


def seconds(call):
    start = default_timer()
    call()
    return default_timer() - start


def costs_of(job, ways, runs):
    """The job's cost as a command, its seconds as a function, and its peer's cost."""
    racers = {"command": job.words and [*SVODKA, *job.words], "peer": job.peer}
    costs = race({way: words for way, words in racers.items() if words and way in ways}, runs)
    times = [seconds(job.call) for _ in range(runs if "python" in ways else 0)]
    return costs.get("command"), statistics.median(times) if times else None, costs.get("peer")


def measured(part, data, size, names, ways, runs):
    """The name and the costs of each of a part's jobs that is among `names`, or of all."""
    with tempfile.TemporaryDirectory() as folder, closing(part(data, size, Path(folder))) as jobs:
        for job in jobs:
            if names is None or job.name in names:
                yield job.name, costs_of(job, ways, 1 if job.is_step else runs)
            elif job.is_step:
                costs_of(job, ways, 1)
            if names and job.name == names[-1]:
                return


def cells(costs, sizes):
    """Three times for each size, and the command's memory at the last."""
    for size in sizes:
        ours, function, theirs = costs.get(size, [None] * 3)
        yield from map(figure, (ours and ours.seconds, function, theirs and theirs.seconds))
    yield f"{ours.mebibytes:,.0f}" if ours else ""


def figure(value):
    return "" if value is None else f"{value:.{0 if value >= 10 else 2 if value >= 0.01 else 3}f}"


def main():
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 2_000, 200_000])
    parser.add_argument("--rows", nargs="+", default=["*"], help="such as order or '*xlsx'")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    options = parser.parse_args()
    warnings.simplefilter("ignore", svodka.SvodkaWarning)
    # A round that is not kept names the rows, and makes the functions' imports.
    rows = {
        part: [name for name, _ in measured(part, options.data, 20, None, ["python"], 1)]
        for part in PARTS
    }
    every = [name for names in rows.values() for name in names]
    for pattern in options.rows:
        if not any(fnmatchcase(name, pattern) for name in every):
            parser.error(f"no row is {pattern!r}; the rows are: {'; '.join(every)}")
    table = {name: {} for name in every if any(fnmatchcase(name, p) for p in options.rows)}
    for size in options.sizes:
        runs = options.runs if size <= LARGE else 1
        for part, names in rows.items():
            if chosen := [name for name in names if name in table]:
                for name, costs in measured(part, options.data, size, chosen, options.ways, runs):
                    print(f"{size:,}: {name}:", *costs, file=sys.stderr)
                    table[name][size] = costs
    columns = [name for size in options.sizes for name in (f"**{size:,}**", "Python", "Peer")]
    lines = ([f"`{name}`", *cells(costs, options.sizes)] for name, costs in table.items())
    print_table(["Seconds", *columns, "MiB"], lines)


if __name__ == "__main__":
    main()
