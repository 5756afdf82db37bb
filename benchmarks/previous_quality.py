"""Going on from the earlier days' results, against one run over all the days.

The shipped models have been trained on these sets, so only the differences between the columns
say anything. The sets of two days are cut into four parts, so that more stories cross a cut.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from harness import arguments, load, print_table

import svodka
from svodka.learning.partition_scores import bcubed

# The file, its label, and the number of parts.
SETS = (
    ("stories/ru_news", "story", 4),
    ("stories/ru_posts", "story", 4),
    ("desk/ru_news", "storyline", 4),
    ("desk/ru_week", "storyline", 5),
)
WAYS = ("one run", "rows", "joined frame", "saved table", "each part alone")


def going_on(parts, way, folder):
    """The rows of all the parts, each of which goes on from those before it."""
    rows, previous = [], []
    for number, part in enumerate(parts):
        result = svodka.stories(part, previous=previous or None, jobs=1)
        rows += result
        if way == "rows":
            previous.append(result)
        elif way == "joined frame":
            previous.append(result.join(part))
        elif way == "saved table":
            previous.append(Path(folder, f"{number}.csv"))
            result.write(previous[-1])
    return rows


def scores(path, label, count, ways):
    frame = pd.DataFrame(load(path))
    frame = frame.iloc[pd.to_datetime(frame.published, utc=True).argsort(kind="stable")]
    truth = frame.pop(label).tolist()
    frame = frame.filter(["id", "title", "text", "url", "source", "published"])
    parts = [frame.iloc[own] for own in np.array_split(np.arange(len(frame)), count)]
    for way in ways:
        with tempfile.TemporaryDirectory() as folder:
            rows = going_on([frame] if way == "one run" else parts, way, folder)
        yield bcubed(truth, [getattr(row, label) for row in rows]).f1


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    given = parser.parse_args()
    warnings.simplefilter("ignore", svodka.SvodkaWarning)
    print_table(
        ["B-cubed F1", *given.ways],
        (
            [f"{name}, {label}", *scores(given.data / f"{name}.jsonl.gz", label, n, given.ways)]
            for name, label, n in SETS
        ),
    )
