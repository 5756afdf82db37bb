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
from svodka.model import Article
from svodka.pipeline.rubric_sets import load_rubrics
from svodka.run_report import Report
from svodka.stages.rubrics import by_example as learner
from svodka.stages.rubrics import file_articles
from svodka.text import analyse

sys.path.append(str(Path(__file__).parent.parent))
from training.rubrics_labels import ENGLISH_SETS, RUSSIAN_SETS, labelled_articles

TRAINING_SETS = RUSSIAN_SETS + ENGLISH_SETS
SETS = ("en_reuters6", "en_bbc", "ru_ria", "ru_bsnlp", "ru_lenta_headlines")
EXAMPLES, LEAST_LEFT, MOST_SCORED = 20, 10, 5000
LONE_EXAMPLES, LONE_SCORED = 5, 500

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


def out_of_fold(name):
    """Switches off the built-in model, an input of the classifier, if it has learned the set."""
    weight = 0 if f"rubrics/{name}" in TRAINING_SETS else learner.GENERAL_WEIGHT
    return mock.patch.object(learner, "GENERAL_WEIGHT", weight)


def lone_rubric(data):
    """Each rubric in turn is the only one, and must pick its articles out of the rest."""
    table = []
    for name in SETS:
        examples, articles = split(load(data / "rubrics" / f"{name}.jsonl.gz"), 0)
        articles, scores = articles[:LONE_SCORED], []
        given = [Article(title=row.get("title", ""), text=row.get("text", "")) for row in articles]
        corpus = analyse(given)
        for rubric in dict.fromkeys(row["rubric"] for row in examples):
            own = [row for row in examples if row["rubric"] == rubric][:LONE_EXAMPLES]
            if wanted := {at for at, row in enumerate(articles) if row["rubric"] == rubric}:
                rubrics = load_rubrics(None, own, {}, Report())
                with out_of_fold(name):
                    found = set(file_articles(corpus, given, rubrics).scores.nonzero()[0])
                right = len(found & wanted)
                f1 = 2 * right / (len(found) + len(wanted))
                scores.append((right / max(len(found), 1), right / len(wanted), f1))
        table.append([name, *map(mean, zip(*scores, strict=True))])
    print_table(["Set", "Precision", "Recall", "F1"], table)


def by_example(data, draws):
    table = []
    for name in SETS:
        rows = load(data / "rubrics" / f"{name}.jsonl.gz")
        with out_of_fold(name):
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
    lone_rubric(options.data)
