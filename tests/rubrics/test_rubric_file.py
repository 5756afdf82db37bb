"""Rubrics by query, from rubrics.toml and from Python. All texts are fictional."""

import json

import pytest

import svodka

RUBRICS = """
[[rubric]]
name = "Энергетика"
query = '(нефть ИЛИ газ ИЛИ "атомная станция"~2) НЕ футбол'

[[rubric.rubric]]
name = "Аварии"
any = ["авария", "утечка"]

[[rubric]]
name = "Город"

[[rubric.rubric]]
name = "Аварии"
all = ["авария", "трамвайная линия"]
none = ["учения"]
"""
NINTH = "<p>Совет заседал.</p>" * 8 + "<p>😀 Решено закупить <b>нефть</b> и газ.</p>"
ARTICLES = [
    {"id": "ninth", "title": "Итоги совета", "text": NINTH, "rubric": "Энергетика"},
    {"id": "leak", "title": "Утечка газа", "text": "Улица закрыта.", "rubric": "энергетика"},
    {"id": "tram", "text": "На трамвайной линии авария.", "rubric": "Город / Аварии"},
    {"id": "drill", "text": "На учениях отработали аварию на трамвайной линии.", "rubric": "Город"},
    {"id": "ball", "text": "Газ оплатит футбол."},
]


@pytest.fixture
def rubrics(tmp_path):
    path = tmp_path / "rubrics.toml"
    path.write_text(RUBRICS, encoding="utf-8")
    return path


def test_a_child_narrows_its_parent_and_comes_before_it(rubrics):
    assert {row.id: row.rubrics for row in svodka.classify(ARTICLES, rubrics=rubrics)} == {
        "ninth": ["Энергетика"],
        "leak": ["Энергетика / Аварии", "Энергетика"],
        "tram": ["Город / Аварии", "Город"],
        "drill": [],
        "ball": [],
    }


def test_fragments_point_into_the_users_own_text(rubrics):
    ninth, leak, *_ = svodka.classify(ARTICLES, rubrics=rubrics)
    (fragment,) = ninth.fragments
    assert fragment.text == NINTH[fragment.start : fragment.end]
    assert fragment.text == "Решено закупить <b>нефть</b> и газ."
    assert (fragment.field, fragment.words) == ("text", ("нефть", "газ"))
    assert [(f.field, f.words) for f in leak.fragments] == [
        ("title", ("Утечка",)),
        ("title", ("газа",)),
    ]


def test_the_better_match_comes_first_and_ties_keep_the_order():
    rubrics = {"Б": "газ", "А": ["газ"], "В": "мост"}
    (row,) = svodka.classify({"title": "Мост", "text": "Под ним газ."}, rubrics=rubrics)
    assert row.rubrics == ["В", "Б", "А"]
    assert row.scores[0] > row.scores[1] == row.scores[2]


def test_plain_lists_have_no_operators_and_may_be_typed_as_one_string():
    rubrics = [{"name": "Книги", "any": "война и мир, не навреди"}]
    rows = svodka.classify(["Война, а потом мир.", "Читали «Войну и мир»."], rubrics=rubrics)
    assert [row.rubrics for row in rows] == [[], ["Книги"]]


@pytest.mark.parametrize(
    "data",
    [
        RUBRICS.encode("utf-8-sig"),
        RUBRICS.encode("utf-16"),
        RUBRICS.replace("\n", "\r\n").encode("cp1251"),
        RUBRICS.replace(" ", "\u00a0").encode(),
        RUBRICS.replace("name", "Name").replace("rubric", "RUBRIC").encode(),
    ],
    ids=["bom", "utf-16", "windows", "no-break spaces", "letter case"],
)
def test_the_file_as_people_save_it(rubrics, data):
    clean = svodka.classify(ARTICLES, rubrics=rubrics)
    rubrics.write_bytes(data)
    assert svodka.classify(ARTICLES, rubrics=rubrics) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no [[rubric]]"),
        ("[[rubric]]\nname = Газ", "line 2"),
        ("[[rubrics]]\nname = 'Газ'", "did you mean rubric?"),
        ("[[rubric]]\nname = 'Газ'\nqeury = 'газ'", "did you mean query?"),
        ("[[rubric]]\nquery = 'газ'", "no name"),
        ("[[rubric]]\nname = 'Газ'", "nothing can get into it"),
        ("[[rubric]]\nname = 'Газ'\nquery = 'газ И (нефть'", "'Газ': mistake in the query at pos"),
        ("[[rubric]]\nname = 'Газ'\nquery = ['газ']", "one string"),
        ("[[rubric]]\nname = 'Газ'\nany = [1]", "list of words"),
        ("[[rubric]]\nname = 'Газ'\nany = ['газ']\n" * 2, "two rubrics"),
        ("[[rubric]]\nname = 'Газ'\nany = ['газ']\nunmatched = 'omit'", "belongs at the top"),
        ("[[rubric]]\nname = 'Газ'\nany = ['газ ИЛИ нефть']", "no operators"),
        ("unmatched = 'never'", '"last" or "omit"'),
        pytest.param("rubric = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(rubrics, text, message):
    rubrics.write_text(text, encoding="utf-8")
    with pytest.raises(svodka.UsageError) as caught:
        svodka.classify(ARTICLES, rubrics=rubrics)
    assert str(rubrics) in str(caught.value)
    assert message in str(caught.value)


def test_evaluate_counts_a_child_for_its_parent(rubrics):
    rows = svodka.evaluate("rubrics", ARTICLES, rubrics=rubrics)
    assert [(row.rubric, row.articles, row.accuracy) for row in rows] == [
        (None, 4, 0.75),
        ("Энергетика", 2, 1),
        ("Город", 2, 0.5),
        ("Город / Аварии", 1, 1),
    ]
    assert (rows[2].precision, rows[2].recall) == (1, 0.5)
    with pytest.raises(svodka.InputError, match="nothing to score"):
        svodka.evaluate("rubrics", ARTICLES[-1:], rubrics=rubrics)


def test_commands(cli, rubrics):
    lines = "\n".join(map(json.dumps, ARTICLES))
    printed = cli("classify", "-", "--rubrics", rubrics, stdin=lines).stdout
    first = json.loads(printed.splitlines()[0])
    assert (first["id"], first["rubrics"]) == ("ninth", ["Энергетика"])
    assert first["fragments"][0]["words"] == ["нефть", "газ"]
    printed = cli("evaluate", "rubrics", "-", "--rubrics", rubrics, stdin=lines).stdout
    assert json.loads(printed.splitlines()[0])["accuracy"] == 0.75
    rubrics.write_text("[[rubric]]\nname = 'Gas'\nquery = 'gas OR'", encoding="utf-8")
    assert "position 5" in cli("classify", "-", "--rubrics", rubrics, stdin=lines, status=2).stderr


def test_fragments_go_into_a_polars_frame():
    pytest.importorskip("polars")
    frame = svodka.classify(["Нефть дорожает.", "Идёт снег."], rubrics={"Э": "нефть"}).to_polars()
    assert frame["fragments"][0][0]["text"] == "Нефть дорожает."
