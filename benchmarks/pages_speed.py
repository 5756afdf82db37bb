"""`svodka extract` against trafilatura on the saved pages, and on pages past every limit."""

import random
import tempfile
from pathlib import Path

from harness import SVODKA, arguments, peer, print_table, race
from pages_common import saved_pages

SMALL_PAGES = 20
ODD_PAGES = {
    "50 MB": b"<p>" + b"word " * 10_000_000,
    "100,000 nested tags": b"<div>" * 100_000,
    "1,900 unclosed style tags": b"<p>"
    + b"".join(b"<b id=%d>" % number for number in range(1900))
    + b"<p>a" * 2000,
    "binary": random.Random(0).randbytes(100_000),
    "empty": b"",
}


def against_trafilatura(pages, folder, runs):
    for row, content in pages:
        (folder / f"{row['id']}.html").write_bytes(content)
    commands = {
        "trafilatura, fast, with metadata": peer("trafilatura_pages", folder),
        "svodka extract --jobs 1": [*SVODKA, "extract", folder, "--jobs", 1],
        "svodka extract": [*SVODKA, "extract", folder],
    }
    costs = race(commands, runs)
    theirs = next(iter(costs.values())).seconds
    for name, cost in costs.items():
        yield name, cost.seconds, round(len(pages) / cost.seconds), f"{theirs / cost.seconds:.1f}×"


def beside_a_sound_page(sound, folder, runs):
    (folder / "sound.html").write_bytes(sound)
    for name, content in {"none": None, **ODD_PAGES}.items():
        if content is not None:
            (folder / "odd.html").write_bytes(content)
        yield name, race({name: [*SVODKA, "extract", folder]}, runs)[name].seconds


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every n-th page")
    given = parser.parse_args()
    pages = saved_pages(given.data)[:: given.every]
    small = sorted(pages, key=lambda page: len(page[1]))[:SMALL_PAGES]
    for chosen in (pages, small):
        with tempfile.TemporaryDirectory() as folder:
            print_table(
                [f"{len(chosen):,} pages", "Seconds", "Pages a second", "Ratio"],
                against_trafilatura(chosen, Path(folder), given.runs),
            )
    with tempfile.TemporaryDirectory() as few:
        print_table(
            ["Odd file beside one page", "Seconds"],
            beside_a_sound_page(pages[0][1], Path(few), given.runs),
        )
