"""`svodka order` against the SciPy script on Reuters texts, as whole processes."""

import gzip
import json
import tempfile
from pathlib import Path

from harness import SVODKA, arguments, load, peer, print_table, race

parser = arguments(__doc__)
parser.add_argument("--texts", type=int, default=5000)
parser.set_defaults(runs=1)
given = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "texts.jsonl.gz"
    with gzip.open(path, "wt", encoding="utf-8") as file:
        for row in load(given.data / "bulk/en_reuters.jsonl.gz")[: given.texts]:
            print(json.dumps(row), file=file)
    commands = {
        "Svodka": [*SVODKA, "order", path],
        # How long leaf ordering takes depends on the tree's shape, and so on the vectors.
        "SciPy, stems without stop words": peer("scipy_order", path, "--stems"),
        "SciPy, all words as written": peer("scipy_order", path),
    }
    costs = race(commands, given.runs)

print_table(
    [f"{given.texts:,} texts", "seconds", "MiB", "time against Svodka's"],
    [
        [name, cost.seconds, round(cost.mebibytes), cost.seconds / costs["Svodka"].seconds]
        for name, cost in costs.items()
    ],
)
