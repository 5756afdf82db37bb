"""Errors of rubrics by example beside a linear SVM's, and accuracy of the built-in rubrics."""

import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from unittest import mock

from harness import arguments, load, print_table
from peers.rubrics_svm import predict

import svodka
from svodka.stages.rubrics import by_example as learner

sys.path.append(str(Path(__file__).parent.parent))
from training.rubrics_labels import ENGLISH_SETS, RUSSIAN_SETS, labelled_articles

TRAINING_SETS = RUSSIAN_SETS + ENGLISH_SETS
SETS = ("en_reuters6", "en_bbc", "ru_ria", "ru_bsnlp", "ru_lenta_headlines")
EXAMPLES, LEAST_LEFT, MOST_SCORED = 20, 10, 5000

# Editors' sections under our names. RIA's «Безопасность» has no counterpart.
SECTIONS = {
    "ru_ria": {"Наука": "Наука и технологии"},
    "en_bbc": {"business": "Economy", "tech": "Science and technology", "entertainment": "Culture"},
}


def split(rows, seed):
    """Examples and articles to score, from the rubrics that are large enough for both."""
    by_rubric = defaultdict(list)
    for row in random.Random(seed).sample(rows, len(rows)):
        by_rubric[row["rubric"]].append(row)
    large = [group for group in by_rubric.values() if len(group) >= EXAMPLES + LEAST_LEFT]
    rest = [row for group in large for row in group[EXAMPLES:]]
    scored = random.Random(seed).sample(rest, min(len(rest), MOST_SCORED))
    return [row for group in large for row in group[:EXAMPLES]], scored


def errors(examples, articles):
    ours = [row.rubrics[0] for row in svodka.classify(articles, examples=examples)]
    return [
        mean(float(found != row["rubric"]) for found, row in zip(rubrics, articles, strict=True))
        for rubrics in (predict(examples, articles), ours)
    ]


def by_example(data, draws):
    table = []
    for name in SETS:
        rows = load(data / "rubrics" / f"{name}.jsonl.gz")
        # The built-in model is one of the classifier's inputs. Where it has learned from the set
        # itself, it would flatter the figure, so there it is switched off.
        weight = 0 if f"rubrics/{name}" in TRAINING_SETS else learner.GENERAL_WEIGHT
        with mock.patch.object(learner, "GENERAL_WEIGHT", weight):
            results = [errors(*split(rows, seed)) for seed in range(draws)]
        svm, ours = map(mean, zip(*results, strict=True))
        table.append([name, svm, ours, ours / svm])
    svm, ours, ratio = (mean(row[column] for row in table) for column in (1, 2, 3))
    table += [["mean", svm, ours, ours / svm], ["mean of the ratios", "", "", ratio]]
    print_table(["Set", "SVM's errors", "Svodka's", "Ratio"], table)


def built_in(data):
    table = []
    for name, renamed in SECTIONS.items():
        rows = load(data / "rubrics" / f"{name}.jsonl.gz")
        rows = [row | {"rubric": renamed.get(row["rubric"], row["rubric"])} for row in rows]
        total = svodka.evaluate("rubrics", rows)[0]
        table.append([name, "editors", total.articles, total.accuracy])
    for name in TRAINING_SETS:
        items = [i for i in labelled_articles(data, (name,)) if i.for_scoring and i.share]
        if len(items) >= 100:
            rows = svodka.classify([item.article for item in items], language="en")
            found = [row.rubrics[0] if row.rubrics else "none" for row in rows]
            accuracy = mean(float(best in i.allowed) for best, i in zip(found, items, strict=True))
            table.append([name, "model-labelled", len(items), accuracy])
    print_table(["Set", "Labels", "Articles", "Accuracy"], table)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--draws", type=int, default=8, help="random choices of the examples")
    options = parser.parse_args()
    built_in(options.data)
    by_example(options.data, options.draws)
