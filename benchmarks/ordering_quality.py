"""The default order against SciPy's on samples, and Vasilyev's tables 2 (time) and 3 (quality)."""

import time
from statistics import geometric_mean
from unittest import mock

import numpy as np
from harness import arguments, load, print_table
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

import svodka
from svodka.similarity import tfidf
from svodka.stages.ordering import thematic
from svodka.stages.ordering.methods import METHODS, find_order
from svodka.stages.ordering.scores import normalised_variance, same_label_share, tour_similarity
from svodka.stages.ordering.similarities import SIMILARITIES, Similarities
from svodka.text import analyse, chronological

SETS = ("en_reuters6", "en_bbc", "ru_ria", "ru_bsnlp", "ru_lenta_headlines")
# The default's settings were chosen without these. Their labels come from other programs.
FURTHER_SETS = ("en_news", "ru_posts")
SAMPLE_SIZES = (100, 200, 300, 500, 700, 1000) * 4
TABLE_TEXTS = 2000


def labelled(data, name):
    if name in SETS:
        return load(data / f"rubrics/{name}.jsonl.gz")
    labels = {row["id"]: row["rubric"] for row in load(data / f"rubrics/{name}_machine.jsonl.gz")}
    rows = load(data / f"bulk/{name}.jsonl.gz")
    return [row | {"rubric": labels[row["id"]]} for row in rows if row["id"] in labels]


def prepare(rows):
    articles = svodka.read(rows).rows
    return articles, analyse(articles), np.array([article.extra["rubric"] for article in articles])


def scipy_order(likeness):
    distances = squareform(np.maximum(1 - likeness.matrix(), 0), checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))


def against_scipy(rows):
    """Ours and SciPy's: normalised variance, neighbours with one label, adjacent likeness.

    SciPy gets Svodka's plain TF-IDF of stems, and both orders are measured by that same TF-IDF.
    """
    articles, corpus, labels = prepare(rows)
    plain = Similarities(tfidf(corpus))
    places = {article.id: place for place, article in enumerate(articles)}
    ours = np.array([places[row.id] for row in svodka.order(articles)])
    return [
        [
            normalised_variance(labels[order]),
            same_label_share(labels[order]),
            tour_similarity(plain.reordered(order)),
        ]
        for order in (ours, scipy_order(plain))
    ]


def print_samples(data, names, seed):
    means = {}
    for name in names:
        rows, random = labelled(data, name), np.random.default_rng(seed)
        samples = ([rows[i] for i in random.permutation(len(rows))[:size]] for size in SAMPLE_SIZES)
        means[name] = np.exp(np.log([against_scipy(sample) for sample in samples]).mean(axis=0))
    means["geometric mean"] = np.apply_along_axis(geometric_mean, 0, list(means.values()))
    print_table(
        ["set", "variance", "SciPy's", "ratio", "one label", "SciPy's", "adjacent likeness, ratio"],
        [
            [name, ours[0], theirs[0], ours[0] / theirs[0], ours[1], theirs[1], ours[2] / theirs[2]]
            for name, (ours, theirs) in means.items()
        ],
    )


def print_paper_tables(data):
    quality, seconds = {}, {}
    for name in SETS:
        articles, corpus, labels = prepare(labelled(data, name)[:TABLE_TEXTS])
        # The order in which the verb sees the texts, so that the figures are the command's.
        by_time = np.array(chronological(articles))
        corpus, labels = corpus.take(by_time), labels[by_time]
        for similarity, vectors in SIMILARITIES.items():
            likeness = Similarities(vectors(corpus))
            for method in (*METHODS, "SciPy", "shuffle") if similarity == "tfidf" else METHODS:
                start = time.perf_counter()
                order = arrange(likeness, method)
                if similarity == "tfidf":
                    seconds.setdefault(method, []).append(time.perf_counter() - start)
                score = normalised_variance(labels[order])
                quality.setdefault(method, {}).setdefault(similarity, []).append(score)
    print_table(["seconds", *SETS], [[method, *row] for method, row in seconds.items()])
    print_table(
        ["method", "similarity", *SETS],
        [[method, name, *row] for method, rows in quality.items() for name, row in rows.items()],
    )


def print_large_set(data):
    """All the headlines, ordered in parts as any large input is, and as one graph."""
    articles, corpus, labels = prepare(labelled(data, "ru_lenta_headlines"))
    likeness, plain = Similarities(SIMILARITIES["tfidf"](corpus)), Similarities(tfidf(corpus))
    rows = []
    for name, most in (("in parts", thematic._MOST_AT_ONCE), ("at once", len(articles))):
        with mock.patch.object(thematic, "_MOST_AT_ONCE", most):
            order = find_order(likeness, "default")
        found, adjacent = labels[order], tour_similarity(plain.reordered(order)) / len(order)
        rows.append([name, normalised_variance(found), same_label_share(found), adjacent])
    print_table(
        [f"{len(articles):,} headlines", "variance", "one label", "adjacent likeness"], rows
    )


def arrange(likeness, method):
    if method == "shuffle":
        return np.random.default_rng(0).permutation(len(likeness))
    return scipy_order(likeness) if method == "SciPy" else find_order(likeness, method)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=2026, help="of the samples")
    parser.add_argument("--paper", action="store_true", help="print the paper's tables instead")
    parser.add_argument("--large", action="store_true", help="score a large input instead")
    given = parser.parse_args()
    if given.large:
        print_large_set(given.data)
    elif given.paper:
        print_paper_tables(given.data)
    else:
        print_samples(given.data, SETS, given.seed)
        print_samples(given.data, FURTHER_SETS, given.seed)
        ours, theirs = against_scipy(labelled(given.data, "en_reuters6"))
        print_table(
            ["all of en_reuters6", "variance", "one label", "adjacent likeness"],
            [["default", *ours], ["SciPy", *theirs]],
        )
