"""`svodka reprints` against datasketch's MinHashLSH, and on ever more copies of one text."""

import json
import random
import tempfile
from pathlib import Path

from harness import SVODKA, arguments, load, peer, print_table, race


def against_datasketch(path, runs):
    commands = {"ours": [*SVODKA, "reprints", path], "peer": peer("datasketch_lsh", path)}
    ours, theirs = (cost.seconds for cost in race(commands, runs).values())
    return [path.name.split(".")[0], ours, theirs, f"{theirs / ours:.1f}×"]


def on_edited_copies(words, count, runs):
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copies.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for number in range(count):
                dropped = chance.sample(range(len(words)), 3)
                text = " ".join(word for at, word in enumerate(words) if at not in dropped)
                print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=file)
        cost = race({"ours": [*SVODKA, "reprints", path]}, runs)["ours"]
    return [f"{count:,}", cost.seconds, round(cost.mebibytes)]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["ru_news", "ru_posts"], help="of bulk/")
    parser.add_argument("--copies", nargs="+", type=int, default=[2_500, 5_000, 10_000])
    given = parser.parse_args()
    paths = [given.data / "bulk" / f"{name}.jsonl.gz" for name in given.sets]
    print_table(
        ["Set", "svodka reprints, s", "datasketch, s", "Ratio"],
        (against_datasketch(path, given.runs) for path in paths),
    )
    texts = (row.get("text", "").split() for row in load(paths[0]))
    words = next(text for text in texts if len(text) >= 150)[:150]
    print_table(
        ["Edited copies of one text", "Seconds", "MiB"],
        (on_edited_copies(words, count, given.runs) for count in given.copies),
    )
