"""Time `svodka.read` against the bare read of each format's library, as whole processes.

The articles of a bulk set are repeated under new ids, each copy with its own text, so that no
format gains by storing a string once. Both sides end with every value as a Python object.
"""

import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from harness import arguments, load, peer, print_table, race

LIBRARIES = {".jsonl": "orjson", ".csv": "csv", ".xlsx": "python-calamine", ".parquet": "pyarrow"}
READ = "import sys, svodka; assert len(svodka.read(sys.argv[1])) == int(sys.argv[2])"


def write_tables(data: Path, count: int, folder: Path) -> None:
    import svodka

    rows = svodka.read(
        {**row, "id": str(number), "text": f"{row.get('text', '')} {number}"}
        for number, row in enumerate(islice(cycle(load(data)), count))
    )
    for suffix in LIBRARIES:
        rows.write(folder / f"articles{suffix}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--set", default="ru_news", help="the name of a set in bulk/")
    parser.add_argument("--write-to", type=Path, help="only write the tables, to this folder")
    options = parser.parse_args()
    if options.write_to:
        data = options.data / "bulk" / f"{options.set}.jsonl.gz"
        write_tables(data, options.articles, options.write_to)
        return
    results = []
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts from its parent's, so the tables are made in another process.
        subprocess.run([sys.executable, *sys.argv, "--write-to", folder], check=True)
        for suffix, library in LIBRARIES.items():
            path = Path(folder, f"articles{suffix}")
            commands = {
                "svodka": [sys.executable, "-c", READ, path, options.articles],
                "bare": peer("bare_read", path),
            }
            ours, bare = race(commands, options.runs).values()
            ratio, memory = ours.seconds / bare.seconds, round(ours.mebibytes)
            results.append([suffix, library, ours.seconds, bare.seconds, ratio, memory])
    print_table(["Format", "Library", "Svodka, s", "Bare read, s", "Ratio", "Svodka, MiB"], results)


if __name__ == "__main__":
    main()
