"""What sharding costs in B-cubed F1: labelled sets in one window, and forced into small shards.

Both runs use the shipped model, so only their difference means anything.
"""

from datetime import datetime, timedelta
from unittest.mock import patch

import numpy as np
from harness import arguments, load, print_table

import svodka
from svodka.learning.partition_scores import bcubed
from svodka.scale import sizes
from svodka.stages.stories import timeline

DAYS = 60
# As many as a day of 100,000 articles gets, and 200,000 undated ones; theirs are far larger.
BLOCKS = 4, 8


def over_many_days(rows):
    """Move each story as a whole, by up to `DAYS` days."""
    random = np.random.default_rng(0)
    shifts = {story: int(random.integers(DAYS)) for story in sorted({r["story"] for r in rows})}
    return [
        row
        | {"published": datetime.fromisoformat(row["published"]) + timedelta(shifts[row["story"]])}
        for row in rows
    ]


def undated(rows, every=1):
    return [row if at % every else row | {"published": None} for at, row in enumerate(rows)]


def score(rows, **options):
    _, true = np.unique([row["story"] for row in rows], return_inverse=True)
    _, found = np.unique([r.story for r in svodka.stories(rows, **options)], return_inverse=True)
    return bcubed(true, found).f1


def sharded_score(rows, blocks):
    weight = sum(map(sizes.weight_of, svodka.read(rows)))
    with (
        patch.object(sizes, "SHARD_WEIGHT", 3 * weight // blocks + 3),
        patch.object(timeline, "_OWN_ARTICLES", (100, 120_000)),
        patch.object(timeline, "_OVERLAP_ARTICLES", (10, 30_000)),
    ):
        return score(rows, jobs=1)


def main():
    data, table = arguments(__doc__).parse_args().data, []
    for name in ("ru_news", "ru_posts", "en_allsides"):
        rows = load(data / "stories" / f"{name}.jsonl.gz")
        layouts = {"undated": undated(rows)}
        if all(row.get("published") for row in rows):
            spread = over_many_days(rows)
            layouts |= {
                "as published": rows,
                f"over {DAYS} days": spread,
                f"over {DAYS} days, a tenth undated": undated(spread, 10),
            }
        for layout, articles in layouts.items():
            whole = score(articles)
            changes = (f"{sharded_score(articles, blocks) - whole:+.4f}" for blocks in BLOCKS)
            table.append([name, layout, whole, *changes])
    print_table(["Set", "Dates", "One window", *(f"{count} blocks" for count in BLOCKS)], table)


if __name__ == "__main__":
    main()
