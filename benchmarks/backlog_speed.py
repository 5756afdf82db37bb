"""A workspace that takes a very large input at once, with the memory of all its processes."""

import sys
import tempfile
from pathlib import Path

from generate import generate
from harness import arguments, print_table
from scale_speed import measure


def steps(articles, document):
    return {
        "add": ["add", articles],
        "draft": ["draft"],
        "edit hide": ["edit", "hide", 1],
        "digest --publish": ["digest", "--publish", "-o", document],
        "digest --edition 1": ["digest", "--edition", 1, "-o", document.with_stem("again")],
        "prune": ["prune", "--before", "1d"],
    }


def main():
    parser = arguments(__doc__)
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--beside", type=Path, help="a Python that has another version of Svodka")
    given = parser.parse_args()
    versions = {"Svodka": sys.executable} | ({"Beside": given.beside} if given.beside else {})
    with tempfile.TemporaryDirectory() as scratch:

        def cost(version, words):
            folder = Path(scratch, version)
            return measure([versions[version], "-m", "svodka", *words, "--workspace", folder])[0]

        for version in versions:
            cost(version, ["init"])
        commands = steps(generate(given.data, given.size), Path(scratch, "out.docx"))
        rows = (
            [f"`{name}`", *(cost(version, words) for version in versions)]
            for name, words in commands.items()
        )
        print_table([f"{given.size:,} articles", *versions], rows)


if __name__ == "__main__":
    main()
