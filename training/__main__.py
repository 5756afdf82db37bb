"""Rebuild the models in src/svodka/models: python -m training DATA [NAME ...]"""

import argparse
import importlib
import sys
from pathlib import Path

from svodka import SvodkaError

# Each is a module of this folder with a function `rebuild(data)`. They run in this order.
MODELS = (
    "words",
    "names",
    "rubrics",
    "junk",
    "sentences",
    "importance",
    "stories",
    "storylines",
    "two_stage",
    "pages",
    "tone",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets; see docs/contributing.md")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(MODELS)}; by default all")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.names) - set(MODELS)):
        parser.error(f"no model is named {unknown[0]}; choose from {', '.join(MODELS)}")
    for name in arguments.names or MODELS:
        print(f"Rebuilding {name}", file=sys.stderr, flush=True)
        try:
            importlib.import_module(f"training.{name}").rebuild(arguments.data)
        except (SvodkaError, OSError, ModuleNotFoundError) as error:
            sys.exit(f"Cannot rebuild {name}: {error}. See docs/contributing.md for what it needs.")


if __name__ == "__main__":
    main()
