"""`extract`, `evaluate pages` and `train pages`. All pages are fictional."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pages.fictional_pages import HEADLINE, LEAD, PARAGRAPHS, TOPICS, article, listing, paragraphs

import svodka


def write(path, markup):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(markup, encoding="utf-8")


@pytest.fixture
def labelled(tmp_path):
    """Six pages of each kind, in folders that name it."""
    for n in range(6):
        body = paragraphs((PARAGRAPHS * 2)[n % 4 :][: 2 + n % 3])
        write(tmp_path / f"pages/article/a{n}.html", article(headline=TOPICS[n], body=body))
        write(tmp_path / f"pages/navigation/n{n}.html", listing(count=5 + n))
    return tmp_path / "pages"


def test_extract_goes_on_past_bad_files(cli, tmp_path):
    write(tmp_path / "pages/bridge.html", article())
    write(tmp_path / "pages/city.html", listing())
    write(tmp_path / "pages/deep.html", "<div>" * 100_000)
    write(tmp_path / "pages/empty.html", "")
    (tmp_path / "pages/binary.html").write_bytes(bytes(range(256)) * 40)
    result = cli("extract", "pages")
    bridge, city = map(json.loads, result.stdout.splitlines())
    assert (bridge["id"], bridge["kind"], bridge["title"]) == ("bridge", "article", HEADLINE)
    assert bridge["text"].startswith(bridge["lead"])
    assert (city["kind"], city["links"][0]) == ("navigation", "/news/0")
    assert city["teasers"][0]["headline"] == TOPICS[0]
    assert all(name in result.stderr for name in ("deep.html", "empty.html", "binary.html"))


def test_one_bad_file_is_an_error(tmp_path):
    write(tmp_path / "deep.html", "<div>" * 100_000)
    with pytest.raises(svodka.InputError, match=r"deep\.html: tags are nested too deep"):
        svodka.extract(tmp_path / "deep.html")


def test_markup_in_place_of_files():
    rows = svodka.extract([article(), listing().encode("cp1251", "ignore")], method="structure")
    assert [row.kind for row in rows] == ["article", "navigation"]
    assert len({row.id for row in rows}) == 2


def test_other_verbs_skip_and_count_navigation_pages(labelled):
    articles = svodka.read(labelled)
    assert [found.title for found in articles] == TOPICS[:6]
    assert articles.report.skipped == {"navigation page": 6}


def test_evaluate_scores_every_method_and_draws_the_analysis(cli, labelled, tmp_path):
    result = cli("evaluate", "pages", labelled, "--plot", "kinds.svg")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    scores = {(row["method"], row["whole_page"]): row["balanced_accuracy"] for row in rows}
    assert (len(scores), scores["learned", False], scores["og:type", False]) == (9, 1, 0.5)
    dots = ElementTree.parse(tmp_path / "kinds.svg").findall(".//{*}circle")
    assert len(dots) == 12 * 3 * 3


def test_labels_from_a_table(labelled, tmp_path):
    text = " ".join([LEAD, *PARAGRAPHS[:2]])
    rows = ["ID;Kind;Domain;Text", f"a0.html;Статья;one.example;{text}", "n0;navigation;;"]
    write(tmp_path / "labels.csv", "\n".join(rows))
    scores = svodka.evaluate("pages", labelled, labels=tmp_path / "labels.csv")
    assert (scores[0].articles, scores[0].navigation_pages, scores[0].text_f1) == (1, 1, 1)
    assert scores.report.skipped == {"page without a label": 10}


def test_training_learns_the_users_labels(labelled, tmp_path):
    swapped = [
        {"id": f"{letter}{n}", "kind": kind}
        for letter, kind in (("a", "navigation"), ("n", "article"))
        for n in range(6)
    ]
    ranking = svodka.train("pages", labelled, tmp_path / "mine.npz", labels=swapped)
    assert " pages, " in str(ranking.report)
    assert sum(row.added_to_combined for row in ranking if row.language == "ru") == 8
    assert svodka.extract(listing(), model=tmp_path / "mine.npz")[0].kind == "article"
    assert svodka.evaluate("pages", labelled, labels=swapped)[0].balanced_accuracy == 0
    assert svodka.evaluate("pages", labelled, labels=swapped, folds=3)[0].balanced_accuracy > 0.8


def test_a_model_of_format_1_gives_what_it_gave():
    # Trained by the release of that format on these fictional pages, with the kinds swapped.
    rows = svodka.extract([article(), listing()], model=Path(__file__).parent / "format_1.npz")
    assert [row.probability for row in rows] == pytest.approx([0.6364, 0.4118], abs=1e-3)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([{"id": "a0", "kind": "blog"}], "id a0: kind is article or navigation"),
        ([{"id": "other", "kind": "article"}], "no page has a label"),
        ([{"id": "a0", "kind": "article"}], "both articles and navigation pages"),
    ],
)
def test_unusable_labels_are_explained(labelled, tmp_path, labels, cause):
    with pytest.raises(svodka.InputError, match=cause):
        svodka.train("pages", labelled, tmp_path / "mine.npz", labels=labels)
    assert not (tmp_path / "mine.npz").exists()
