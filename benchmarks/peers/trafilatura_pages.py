"""trafilatura at its fastest with metadata: a JSON line for each page in a folder."""

import sys
from pathlib import Path

import trafilatura

if __name__ == "__main__":
    for path in sorted(Path(sys.argv[1]).rglob("*.html")):
        print(
            trafilatura.extract(
                path.read_bytes(),
                fast=True,
                with_metadata=True,
                include_comments=False,
                output_format="json",
            )
        )
