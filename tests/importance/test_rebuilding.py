"""Fitting both models to the fictional examples."""

import json
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from svodka.model import Article
from svodka.stages.importance import Carriers, weigh_storylines
from svodka.stages.junk import JUNK, KINDS, NEWS, find_junk
from svodka.text import analyse

ROOT = Path(__file__).parents[2]


@pytest.fixture
def rows(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT), *sys.path])
    found = list(map(json.loads, (ROOT / "examples" / "news_ru.jsonl").read_bytes().splitlines()))
    for row in found:
        time = datetime.fromisoformat(row["published"])
        row["article"] = Article(row["id"], row["title"], row["text"], None, row["source"], time)
    return found


def test_importance_follows_the_grades_that_it_is_fitted_to(rows):
    from training.importance import fit, numbered

    # The opposite of the shipped model's taste.
    sport = np.array([row["rubric"] == "Спорт" for row in rows])
    graded = [
        row
        | {"set": "made-up", "day": row["published"][:10], "matter": row["story"]}
        | {"grade": 4 * is_sport, "ranked": "yes"}
        for row, is_sport in zip(rows, sport, strict=True)
    ]
    model = fit(graded, [], np.zeros(0, np.uint64))
    stories, own = numbered([row["story"] for row in rows]), np.arange(len(rows))
    corpus = analyse([row["article"] for row in rows])
    found = weigh_storylines(corpus, Carriers(stories, stories, own, own), model)
    assert found.grades.argmax() in stories[sport]


def test_junk_follows_the_kinds_that_it_is_fitted_to(rows):
    from training.junk import fit

    articles = [row["article"] for row in rows]
    corpus = analyse(articles)
    kinds = np.array([{"Спорт": 2, "Культура": 1}.get(row["rubric"], NEWS) for row in rows])
    labels = [{"kind": KINDS[kind], "filler": kind != NEWS} for kind in kinds]
    found = find_junk(corpus, articles, fit(corpus, labels))
    assert found.probabilities[kinds == JUNK].min() > found.probabilities[kinds == NEWS].max()
