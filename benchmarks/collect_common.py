"""What the collection benchmarks share: the tests' loopback server and a closed world."""

import os
import sys
import tarfile
from pathlib import Path

from harness import load

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import loopback

__all__ = ["closed_world", "loopback", "saved_pages"]

os.environ["no_proxy"] = "*"


def closed_world():
    """Saved pages link to real sites. Here no name resolves and no address is public."""
    from svodka.collect import World

    return World(resolve=lambda host: [], is_public=lambda address: False)


def saved_pages(data):
    """The index's row and the bytes of every saved page."""
    rows = {row["id"]: row for row in load(data / "pages" / "index.jsonl.gz")}
    for name in ("ru", "other"):
        with tarfile.open(data / "pages" / f"{name}.tar.xz") as archive:
            for member in archive:
                if member.isfile():
                    yield rows[Path(member.name).stem], archive.extractfile(member).read()
