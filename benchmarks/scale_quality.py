"""What sharding costs in B-cubed F1, at its real sizes and when forced into small shards.

It also scores a set whose two days repeat with other rare words, and compares sharded digests.
Every run uses the shipped model, so only the differences mean anything. It needs 5 GiB.
"""

import json
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import numpy as np
from generate import PER_DAY, START, Pool, generate
from harness import arguments, load, print_table

import svodka
from svodka.learning.partition_scores import bcubed
from svodka.scale import sizes
from svodka.stages.stories import timeline

PARTS = "hidden", "forced", "repeated", "digests"
DIGESTS = "ru_news", "en_news"
# So many of the commonest words are the same in every copy of a repeated set.
KEPT_WORDS = 300, 1500
SETS = "ru_news", "ru_posts", "en_allsides"
DAYS = 40
# As many as a day of 100,000 articles gets, and 200,000 undated ones; theirs are far larger.
BLOCKS = 4, 8
NO_LIMIT = 10**12


def is_dated(rows):
    return all(row.get("published") for row in rows)


def redated(rows, place):
    """`place` makes a row's time after the start from its time after the first row's."""
    times = [datetime.fromisoformat(row["published"]).replace(tzinfo=UTC) for row in rows]
    first = min(times)
    return [
        row | {"published": START + place(row, time - first)}
        for row, time in zip(rows, times, strict=True)
    ]


def over_many_days(rows):
    """Move each story as a whole, by up to `DAYS` days."""
    random = np.random.default_rng(0)
    shifts = {story: int(random.integers(DAYS)) for story in sorted({r["story"] for r in rows})}
    return redated(rows, lambda row, time: time + timedelta(shifts[row["story"]]))


def in_one_day(rows):
    """The dated sets are two days long."""
    return redated(rows, lambda _, time: time / 2)


def undated(rows, every=1):
    return [row if at % every else row | {"published": None} for at, row in enumerate(rows)]


def stories(rows, **options):
    return {row.id: row.story for row in svodka.stories(rows, **options)}


def f1(labelled, found):
    _, true = np.unique([row["story"] for row in labelled], return_inverse=True)
    _, given = np.unique([found[row["id"]] for row in labelled], return_inverse=True)
    return bcubed(true, given).f1


def among_generated(data, sets):
    """Hide the sets in large inputs, less the articles that were generated from theirs."""
    dated = {name: rows for name, rows in sets.items() if is_dated(rows)}
    for layout, path, chosen, arrange in (
        (f"{DAYS} days", generate(data, DAYS * PER_DAY), dated, over_many_days),
        ("one day", generate(data, 100_000, 100_000), dated, in_one_day),
        ("undated", generate(data, 200_000, None), sets, undated),
    ):
        labelled = [row for rows in chosen.values() for row in arrange(rows)]
        twins = {row.get("url") for row in labelled} - {None}
        everything = labelled + [row for row in load(path) if row["url"] not in twins]
        with (
            patch.object(sizes, "SHARD_WEIGHT", NO_LIMIT),
            patch.object(timeline, "_OWN_ARTICLES", (NO_LIMIT, NO_LIMIT)),
        ):
            whole = stories(everything)
        sharded = stories(everything)
        for name, rows in chosen.items():
            before, after = f1(rows, whole), f1(rows, sharded)
            yield f"{len(everything):,}, {layout}", name, before, f"{after - before:+.4f}"


def in_small_blocks(rows, blocks):
    weight = sum(map(sizes.weight_of, svodka.read(rows)))
    with (
        patch.object(sizes, "SHARD_WEIGHT", 3 * weight // blocks + 3),
        patch.object(timeline, "_OWN_ARTICLES", (100, 120_000)),
        patch.object(timeline, "_OVERLAP_ARTICLES", (10, 30_000)),
    ):
        return stories(rows, jobs=1)


def forced(sets):
    for name, rows in sets.items():
        layouts = {"undated": undated(rows)}
        if is_dated(rows):
            layouts |= {
                "as published": rows,
                f"{DAYS} days, a tenth undated": undated(over_many_days(rows), 10),
            }
        for layout, articles in layouts.items():
            whole = f1(rows, stories(articles))
            changes = (f1(rows, in_small_blocks(articles, count)) - whole for count in BLOCKS)
            yield name, layout, whole, *(f"{change:+.4f}" for change in changes)


def repeated(rows, copies, kept_words):
    """The two days of a set again and again, each time with other rare words and other stories."""
    pool, dated = Pool(rows, kept_words), redated(rows, lambda _, time: time)
    return [
        row
        | json.loads(b"{%b}" % fields)
        | {
            "id": f"{copy}-{row['id']}",
            "url": row.get("url") and f"{row['url']}?{copy}",
            "story": f"{copy}-{row['story']}",
            "published": row["published"] + timedelta(2 * copy),
        }
        for copy in range(copies)
        for row, fields in zip(dated, pool.retold(copy), strict=True)
    ]


def in_repeating_days(sets, copies):
    for name, rows in sets.items():
        for kept_words in KEPT_WORDS if is_dated(rows) else ():
            once, many = (repeated(rows, count, kept_words) for count in (1, copies))
            yield name, kept_words, f1(once, stories(once)), len(many), f1(many, stories(many))


def decisions(digest):
    """The articles of the storylines that are shown, and those of the top ones."""
    storylines = [line for line in digest.abridged().storylines if line.lead.shown]
    top = {story.storyline for story in digest.top}
    return [
        [{a.id for story in line.stories for a in story.articles} for line in lines]
        for lines in (storylines, [line for line in storylines if line.id in top])
    ]


def digests(data):
    """How many storylines of a digest in memory are mostly in one that a sharded digest has."""
    for name in DIGESTS:
        articles = svodka.read(data / "bulk" / f"{name}.jsonl.gz")
        whole = decisions(svodka.digest(articles))
        with patch.object(sizes, "SHARD_WEIGHT", sum(map(sizes.weight_of, articles)) // 2):
            sharded = decisions(svodka.digest(articles, jobs=1))
        same = (
            f"{sum(any(2 * len(a & b) > len(a) for b in theirs) for a in ours)} of {len(ours)}"
            for ours, theirs in zip(whole, sharded, strict=True)
        )
        yield name, *same


def main():
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--copies", type=int, default=15, help="400 make a million of ru_news")
    given = parser.parse_args()
    sets = {name: load(given.data / "stories" / f"{name}.jsonl.gz") for name in SETS}
    if "hidden" in given.parts:
        print_table(["Articles", "Set", "One window", "Sharded"], among_generated(given.data, sets))
    if "forced" in given.parts:
        print_table(["Set", "Dates", "One window", *(f"{n} blocks" for n in BLOCKS)], forced(sets))
    if "repeated" in given.parts:
        header = ["Set", "Words kept", "One copy", "Articles", f"{given.copies} copies"]
        print_table(header, in_repeating_days(sets, given.copies))
    if "digests" in given.parts:
        print_table(["Set", "Shown in both", "Top in both"], digests(given.data))


if __name__ == "__main__":
    main()
