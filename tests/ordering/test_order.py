"""Ordering and its scores, on fictional and generated texts."""

import json
import random
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

import svodka
from svodka.stages.ordering import thematic

METHODS = ["default", "nn", "2opt", "2opt-tail", "ppp", "ga", "hier", "rank", "som", "projection"]
THEMES = {
    "нефть": "нефть баррель скважина танкер добыча экспорт топливо трубопровод",
    "газ": "газ кубометр хранилище месторождение экспорт топливо трубопровод",
    "хоккей": "хоккей шайба клюшка лёд вратарь тренер чемпионат",
    "футбол": "футбол мяч пенальти стадион вратарь тренер чемпионат",
    "театр": "театр спектакль сцена режиссёр пьеса премьера антракт",
}


def texts(per_theme=12):
    chance = random.Random(1)
    rows = [
        {"text": " ".join(chance.sample(words.split(), 5)), "rubric": theme}
        for theme, words in THEMES.items()
        for _ in range(per_theme)
    ]
    chance.shuffle(rows)
    return [row | {"id": f"t{number:04}"} for number, row in enumerate(rows)]


def themes_of(rows):
    return [theme for theme, _ in groupby(row.article.extra["rubric"] for row in rows)]


def numbers(rows):
    return [int(row.id) for row in rows]


def line(size):
    """Points on a line in random order, and their similarity."""
    places = np.random.default_rng(3).permutation(size)
    return places, np.exp(-np.abs(places - places[:, None]) / 5)


@pytest.mark.parametrize("per_theme", [4, 12, 400])
def test_default_keeps_themes_whole_and_related_ones_together(per_theme):
    themes = themes_of(svodka.order(texts(per_theme)))
    assert sorted(themes) == sorted(THEMES)
    assert abs(themes.index("нефть") - themes.index("газ")) == 1
    assert abs(themes.index("хоккей") - themes.index("футбол")) == 1


@pytest.mark.parametrize("kind", ["words", "own vectors", "one text"])
def test_many_texts_are_ordered_in_parts(kind, monkeypatch):
    for name, size in (("_MOST_AT_ONCE", 400), ("_PART", 150), ("_SMALLEST_SAMPLE", 300)):
        monkeypatch.setattr(thematic, name, size)
    rows, vectors = texts(150), None
    if kind == "own vectors":
        vectors = np.eye(len(THEMES))[[list(THEMES).index(row["rubric"]) for row in rows]]
        vectors += np.random.default_rng(0).normal(0, 0.05, vectors.shape)
    elif kind == "one text":
        rows = [row | {"text": "одно и то же"} for row in rows]
    found = svodka.order(rows, vectors=vectors, jobs=1)
    assert len({row.id for row in found}) == len(rows)
    assert found == svodka.order(rows, vectors=vectors, jobs=2)
    if kind != "one text":
        assert len(themes_of(found)) <= len(THEMES) + 4


def test_texts_like_no_other_split_no_theme():
    strays = [{"text": word, "rubric": "прочее"} for word in ("вулкан", "рояль", "ёжик")]
    assert len(themes_of(svodka.order(texts() + strays))) == len(THEMES) + 1


@pytest.mark.parametrize("similarity", ["tfidf", "kgram", "kgram+tfidf"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_beats_a_shuffle(method, similarity):
    found, shuffled = svodka.evaluate(
        "order", texts(), method=[method, "shuffle"], similarity=similarity
    )
    assert found.same_label_neighbours > shuffled.same_label_neighbours
    assert found.c_tsp > shuffled.c_tsp


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "words",
    [[], ["нефть"], ["нефть", "газ"], ["нефть дорожает"] * 70, ["вулкан", "рояль", "ёж", "и", "7"]],
    ids=["none", "one", "two", "identical", "unrelated"],
)
def test_degenerate_input_gets_a_valid_order(method, words):
    rows = svodka.order([{"id": n, "text": text} for n, text in enumerate(words)], method=method)
    assert sorted(numbers(rows)) == [row.position for row in rows] == list(range(len(words)))


def test_order_depends_on_neither_input_order_nor_jobs():
    rows = texts(40)
    assert [r.id for r in svodka.order(rows, jobs=1)] == [
        r.id for r in svodka.order(rows[::-1], jobs=2)
    ]


def test_containment_sees_word_order_where_tfidf_does_not():
    rows = ["кошка ловит серую мышь", "мышь серую ловит кошка"]
    assert svodka.evaluate("order", rows)[0].c_tsp == pytest.approx(1)
    assert svodka.evaluate("order", rows, similarity="kgram")[0].c_tsp == 0
    assert svodka.evaluate("order", rows, similarity="kgram+tfidf")[0].c_tsp == pytest.approx(0.5)


@pytest.mark.parametrize("form", [np.array, csr_array, np.ndarray.tolist, lambda m: m - 7])
def test_own_matrix_is_put_back_in_line(form):
    places, matrix = line(120)
    found = places[numbers(svodka.order(similarity=form(matrix)))]
    assert abs(np.corrcoef(found, np.arange(120))[0, 1]) > 0.98


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_own_vectors_follow_the_rows_as_given(form):
    rows = [row | {"text": "одно и то же"} for row in texts()][::-1]
    vectors = np.eye(len(THEMES))[[list(THEMES).index(row["rubric"]) for row in rows]]
    vectors += np.random.default_rng(0).normal(0, 0.05, vectors.shape)
    assert len(themes_of(svodka.order(rows, vectors=form(vectors)))) == len(THEMES)


def test_nearest_neighbour_and_rank_start_from_the_first_text():
    matrix = [[0, 1, 2, 9], [1, 0, 3, 8], [2, 3, 0, 1], [9, 8, 1, 0]]
    assert numbers(svodka.order(similarity=matrix, method="nn")) == [0, 3, 1, 2]
    chain = [[0, 0, 9, 0], [0, 0, 0, 1], [9, 0, 0, 2], [0, 1, 2, 0]]
    assert numbers(svodka.order(similarity=chain, method="rank")) == [0, 2, 3, 1]


def test_local_searches_end_where_no_move_helps():
    matrix = np.random.default_rng(5).random((25, 25))
    matrix += matrix.T

    cycle = numbers(svodka.order(similarity=matrix, method="2opt-tail"))
    links = list(pairwise([*cycle, cycle[0]]))
    assert min(links, key=matrix.__getitem__) == links[-1]
    for at, (a, b) in enumerate(links):
        for c, d in links[at + 2 :]:
            assert matrix[a, c] + matrix[b, d] <= matrix[a, b] + matrix[c, d] + 1e-4

    def cost(order):
        places = np.argsort(order)
        return (matrix * np.abs(places - places[:, None])).sum()

    row = numbers(svodka.order(similarity=matrix, method="ppp"))
    for at in range(len(row) - 1):
        assert cost([*row[:at], row[at + 1], row[at], *row[at + 2 :]]) >= cost(row) - 1e-3


@given(
    arrays(np.int8, st.tuples(st.integers(1, 12), st.integers(1, 4))), st.sampled_from(METHODS[:4])
)
def test_any_vectors_give_a_permutation(vectors, method):
    for form in (np.array, csr_array):
        found = svodka.order(vectors=form(vectors), method=method)
        assert sorted(numbers(found)) == list(range(len(vectors)))


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_costs_follow_the_papers_formulas(form):
    vectors = np.random.default_rng(2).random((9, 4))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    matrix = vectors @ vectors.T
    for own in ({"vectors": form(vectors)}, {"similarity": form(matrix)}):
        [scores] = svodka.evaluate("order", None, method="input", **own)
        assert scores.c_tsp == pytest.approx(sum(matrix[i, i + 1] for i in range(8)), 1e-4)
        assert scores.c_ppp == pytest.approx(
            sum(abs(i - j) * matrix[i, j] for i in range(9) for j in range(9)), 1e-4
        )
        assert scores.normalised_variance is None


@pytest.mark.parametrize(
    ("labels", "variance", "neighbours"),
    [("aabb", 1, 2 / 3), ("abab", 0.25, 0), ("a-abb", 1, 2 / 3), ("aAbb", 1, 2 / 3)],
)
def test_scores_by_label(labels, variance, neighbours):
    rows = [{"text": f"текст {n}", "Тип": label.strip("-")} for n, label in enumerate(labels)]
    [scores] = svodka.evaluate("order", rows, method="input", label="тип")
    assert scores.normalised_variance == pytest.approx(variance)
    assert scores.same_label_neighbours == pytest.approx(neighbours)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "best"}, svodka.UsageError, "2opt-tail"),
        ({"similarity": "bm25"}, svodka.UsageError, "kgram"),
        ({"vectors": [[1]], "similarity": [[1]]}, svodka.UsageError, "not both"),
        ({"vectors": [[1], [2], [3]]}, svodka.InputError, "3 rows for 2 texts"),
        ({"vectors": [[1], [np.nan]]}, svodka.InputError, "row 1"),
        ({"vectors": [[1], [1, 2]]}, svodka.InputError, "table of numbers"),
        ({"similarity": [[1, 2, 3], [1, 2, 3]]}, svodka.InputError, "square"),
    ],
)
def test_wrong_calls_are_explained(options, error, message):
    with pytest.raises(error, match=message):
        svodka.order(["нефть дорожает", "газ дешевеет"], **options)


def test_methods_on_a_matrix_state_their_limit():
    with pytest.raises(svodka.InputError, match="10,000 texts at most"):
        svodka.order(vectors=np.ones((10_001, 1)), method="2opt")


def test_command_line(cli):
    given = "\n".join(json.dumps(row) for row in texts())
    rows = [json.loads(row) for row in cli("order", "-", stdin=given).stdout.splitlines()]
    assert [row["position"] for row in rows] == list(range(60))
    assert len(list(groupby(row["rubric"] for row in rows))) == len(THEMES)

    scores = cli("evaluate", "order", "-", "--method=default", "--method=input", stdin=given)
    ordered, as_given = map(json.loads, scores.stdout.splitlines())
    assert ordered["normalised_variance"] == pytest.approx(1)
    assert as_given["normalised_variance"] < 0.1
