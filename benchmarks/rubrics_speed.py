"""What 200 query rubrics add to a digest, and rubrics by example beside a linear SVM."""

import gzip
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from harness import SVODKA, arguments, load, peer, print_table, race
from rubrics_quality import split

SHAPES = (
    "({} ИЛИ {} ИЛИ {} ИЛИ {}) НЕ {}",
    '({} | {} | "{} {}"~3) ({} | {} | {})',
    '{:.5}* | "{} {}" | заголовок:{}',
    "({} | {} | !{}) -{} -источник:{}",
)


def rubric_file(posts, count):
    """Queries of every kind, over words that are common in the posts."""
    words = Counter(word for post in posts for word in re.findall(r"\b[а-я]{5,}\b", post["text"]))
    common, chance = [word for word, _ in words.most_common(3000)], random.Random(0)
    queries = (SHAPES[n % len(SHAPES)].format(*chance.sample(common, 7)) for n in range(count))
    return "".join(f"[[rubric]]\nname = 'R{n}'\nquery = '{q}'\n" for n, q in enumerate(queries))


def write(path, rows):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode(), 1))
    return path


def compare(commands, runs):
    costs = race(commands, runs)
    first = next(iter(costs.values())).seconds
    rows = [[name, cost.seconds, cost.seconds / first] for name, cost in costs.items()]
    print_table(["Command", "Seconds", "Against the first"], rows)


def main():
    options = arguments(__doc__).parse_args()
    posts = options.data / "bulk" / "ru_posts.jsonl.gz"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rubrics = folder / "rubrics.toml"
        rubrics.write_text(rubric_file(load(posts), 200), encoding="utf-8")
        digest = [*SVODKA, "digest", posts, "-o", folder / "digest.json"]
        commands = {
            "digest, built-in rubrics": digest,
            "digest, 200 query rubrics": [*digest, "--rubrics", rubrics],
        }
        compare(commands, options.runs)

        examples, _ = split(load(options.data / "rubrics" / "ru_ria.jsonl.gz"), 0)
        taught = write(folder / "examples.jsonl.gz", examples)
        news = options.data / "bulk" / "ru_news.jsonl.gz"
        commands = {
            "TF-IDF and a linear SVM": peer("rubrics_svm", taught, news),
            "classify --examples": [*SVODKA, "classify", news, "--examples", taught],
            "classify, built-in rubrics": [*SVODKA, "classify", news],
        }
        compare(commands, options.runs)


if __name__ == "__main__":
    main()
