"""Training of the model that distinguishes ads and junk from news."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from svodka.model import Article
from svodka.stages.junk import AD, KINDS, NEWS, JunkModel
from svodka.stages.junk.ad_labels import find_ad_labels
from svodka.stages.junk.features import Features
from svodka.text import Corpus, analyse
from training.term_models import (
    LABELS,
    Design,
    labelled_days,
    read_labels,
    read_openings,
    read_set,
    with_texts,
)

# Data sets, and how many articles of each are used.
EDITED_NEWS = {
    "rubrics/ru_lenta_headlines": 3000,
    "rubrics/ru_ria": 600,
    "rubrics/ru_bsnlp": 300,
    "rubrics/en_bbc": 800,
    "stories/en_allsides": 400,
}
LEAST_COUNT = 3
INVERSE_PENALTY, FILLER_INVERSE_PENALTY = 10.0, 5.0
# Saved pages are mostly guides and lists, far more of them than any day's news has.
SET_WEIGHTS = {"pages/index": 0.3}


def examples(data: Path, labels: Path = LABELS) -> list[dict]:
    """Every article whose kind is known. A later source of labels overrules an earlier one."""
    posts = list(read_set(data, "bulk/ru_posts").values())
    paid = [posts[at] | {"kind": "ad"} for at in find_ad_labels([row["article"] for row in posts])]
    read = with_texts(data, read_labels(LABELS / "kinds.csv"))
    openings = with_texts(data, read_openings())
    # The other sources have no label for filler, and call it news.
    filler = {row["id"] for row in openings if row["kind"] != "news"}
    openings = [row | {"kind": "news"} if row["kind"] == "filler" else row for row in openings]
    shares = {row["id"]: row["share"] for row in openings}
    rows = edited_news(data) + paid + openings + read + labelled_days(data, labels)
    return [
        row | {"filler": id_ in filler or row["kind"] != "news", "share": shares.get(id_, 1)}
        for id_, row in {row["id"]: row for row in rows}.items()
    ]


def edited_news(data: Path) -> list[dict]:
    """Articles of newsrooms, taken for news unread. They teach how news looks outside Telegram."""
    rows = [
        row | {"kind": "news"}
        for name, most in EDITED_NEWS.items()
        for row in list(read_set(data, name).values())[:most]
    ]
    # Many a post is a headline and nothing else.
    for row in rows[::2]:
        if not row["article"].text:
            row["article"] = Article(row["id"], text=row["article"].title)
    return rows


def fit(corpus: Corpus, rows: list[dict]) -> JunkModel:
    """Fit to the corpus's rows, each with a `kind` and whether it is `filler`."""
    features, kinds = Features.of_articles(corpus), kinds_of(rows)
    design = Design.of(features.counts, features.hashes, LEAST_COUNT, True)
    no_news, every = kinds != NEWS, np.ones(len(rows), bool)
    weights = np.array([row.get("share", 1) * SET_WEIGHTS.get(row.get("set"), 1) for row in rows])
    tasks = (
        (every, no_news, INVERSE_PENALTY),
        (no_news, kinds == AD, INVERSE_PENALTY),
        (every, np.array([row["filler"] for row in rows]), FILLER_INVERSE_PENALTY),
    )

    def regression(matrix, chosen, answers, inverse_penalty):
        model = LogisticRegression(C=inverse_penalty, solver="liblinear", fit_intercept=False)
        return model.fit(matrix[chosen], answers[chosen], weights[chosen]).coef_[0]

    def regressions(matrix):
        return np.column_stack([regression(matrix, *task) for task in tasks])

    return JunkModel(*design.fit(regressions, features.style))


def kinds_of(rows: list[dict]) -> np.ndarray:
    return np.array([KINDS.index(row["kind"]) for row in rows])


def rebuild(data: Path) -> None:
    rows = examples(data)
    fit(analyse([row["article"] for row in rows]), rows).ship()
