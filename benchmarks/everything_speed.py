"""Every command, Python function and output format on generated inputs of three sizes."""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import generate
from harness import SVODKA, arguments, peer, print_table, race

import svodka

VERBS = ("read", "reprints", "stories", "order", "classify", "repeats", "digest", "map")
OUTPUTS = {"digest": "out.docx", "map": "out.html"}
# With the most articles that each can take in a laptop's memory and in minutes.
PEERS = {
    "reprints": ("datasketch_lsh", 200_000),
    "stories": ("tfidf_linkage", 20_000),
    "order": ("scipy_order", 5_000),
    "digest": ("tfidf_linkage", 20_000),
}
DIGESTS = ("docx", "html", "pdf", "md", "atom", "xlsx", "json")
TABLES = ("jsonl", "csv", "xlsx", "parquet")
# Past this size start-up is nothing, and a Python function takes what its command does.
LARGE = 50_000


def seconds(function, *values):
    start = time.perf_counter()
    function(*values)
    return f"{time.perf_counter() - start:.3f} s"


def commands(path, size, folder, runs):
    for verb in VERBS:
        racers = {
            f"`svodka {verb}`": [*SVODKA, verb, path, "-o", folder / OUTPUTS.get(verb, "out.jsonl")]
        }
        name, most = PEERS.get(verb, ("", 0))
        if size <= most:
            racers[f"its peer, `{name}` ({verb})"] = peer(name, path)
        yield from race(racers, runs).items()


def workspace_commands(path, folder):
    """Each changes the workspace, so each runs once."""
    place = ["--workspace", folder / "workspace"]
    subprocess.run([*SVODKA, "init", *place], check=True, capture_output=True)
    for label, words in (
        ("add", ["add", path]),
        ("search", ["search", "москва"]),
        ("export", ["export", "-o", folder / "out.jsonl"]),
        ("backup", ["backup", folder / "copy"]),
    ):
        yield from race({f"`svodka {label}`": [*SVODKA, *words, *place]}, 1).items()


def functions(path, size, folder):
    if size < LARGE:
        for verb in VERBS:
            # The first call also imports, which the commands' figures already show.
            getattr(svodka, verb)(path)
            yield f"`svodka.{verb}()`", seconds(getattr(svodka, verb), path)
    digest, rows = svodka.digest(path), svodka.read(path)
    for suffix in DIGESTS:
        yield f"digest to .{suffix}", seconds(digest.write, folder / f"out.{suffix}")
    for suffix in TABLES:
        yield f"articles to .{suffix}", seconds(rows.write, folder / f"out.{suffix}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 2_000, 200_000])
    options = parser.parse_args()
    table = {}
    for size in options.sizes:
        path, runs = generate(options.data, size), options.runs if size < LARGE else 1
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for label, cost in itertools.chain(
                commands(path, size, folder, runs),
                workspace_commands(path, folder),
                functions(path, size, folder),
            ):
                print(f"{size:,}: {label}: {cost}", file=sys.stderr)
                table.setdefault(label, {})[size] = cost
    print_table(
        ["Articles", *(f"{size:,}" for size in options.sizes)],
        [(label, *(row.get(size, "") for size in options.sizes)) for label, row in table.items()],
    )


if __name__ == "__main__":
    main()
