"""A later version that says otherwise is the one printed. All text is fictional."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest
from digest.news import said

import svodka

WATER = (
    "Воду из-под крана в Озерянске можно пить",
    "Воду из-под крана в Озерянске можно пить, сообщила санитарная служба. "
    "Пробы взяли в 12 точках городской сети после жалоб жителей на запах. "
    "Результаты проверки переданы в администрацию города и водоканал. "
    "Совет депутатов одобрил покупку новых фильтров за 14 млн рублей. "
    "Повторные анализы специалисты проведут 9 октября. Горячая линия работает круглосуточно.",
)
DRUG = (
    "Regulator approves Norvex heart drug",
    "The medicines regulator has approved the Norvex heart drug, the company said on Monday. "
    "The agency reviewed data from three clinical trials involving several thousand patients. "
    "Analysts had expected the decision by the end of the quarter. Shares rose 4 percent.",
)
CRASH = ("", "В аварии на Озерянском шоссе пострадали 5 человек, сообщили в областной больнице.")


def article(number, text, *changes, hour=None, **fields):
    title, body = text
    for old, new in changes:
        assert old in title + body
        title, body = title.replace(old, new), body.replace(old, new)
    published = datetime(2026, 10, 5, 5, tzinfo=UTC) + timedelta(hours=hour or number)
    return {
        "id": f"a{number}",
        "title": title,
        "text": body,
        "source": f"Издание {number}",
        "url": f"https://s{number}.example/n",
        "published": published.isoformat(),
    } | fields


CORRECTIONS = {
    "opposite": (WATER, [("можно пить", "нельзя пить")], "нельзя пить", "можно пить"),
    "negation": (WATER, [("линия работает", "линия не работает")], "не работает", "линия работает"),
    "opposite verb": (WATER, [("одобрил", "отклонил")], "отклонил", "одобрил"),
    "figure": (WATER, [("14 млн", "41 млн")], "41 млн", "14 млн"),
    "magnitude": (WATER, [("14 млн", "14 млрд")], "14 млрд", "14 млн"),
    "date": (WATER, [("9 октября", "19 октября")], "19 октября", " 9 октября"),
    "short post": (CRASH, [("5 человек", "7 человек")], "7 человек", "5 человек"),
    "not": (DRUG, [("has approved", "has not approved")], "not approved", "has approved"),
    "contraction": (DRUG, [("has approved", "hasn't approved")], "t approved", "has approved"),
    "english verb": (DRUG, [("rose", "fell")], "fell", "rose"),
    "unlisted verb": (DRUG, [("approve", "shelve")], "shelved", "approved"),
    "marked": (
        DRUG,
        [("Regulator", "CORRECTED: Regulator"), ("Analysts had", "Nobody had")],
        "Nobody had",
        "Analysts had",
    ),
}


@pytest.mark.parametrize("detail", ["brief", "full"])
@pytest.mark.parametrize("case", CORRECTIONS)
def test_the_later_version_is_printed_and_marked(case, detail, tmp_path):
    text, changes, right, stale = CORRECTIONS[case]
    rows = [article(1, text), article(2, text, *changes)]
    digest = svodka.digest(rows, tmp_path / "out.md", detail=detail)
    (story,) = digest.stories
    assert story.corrects == "article"
    assert [[a.id for a in entry.superseded] for entry in story.coverage] == [["a1"]]
    document = (tmp_path / "out.md").read_text("utf-8")
    assert right in document
    assert stale not in document
    assert ("Correction" if text is DRUG else "Уточнение") in document


@pytest.mark.parametrize(
    "change",
    [
        ("санитарная", "санитраная"),
        ("сообщила", "заявила"),
        ("12 точках", "двенадцати точках"),
        ("14 млн", "14 000 000"),
        ("в 12 точках", "не менее чем в 12 точках"),
        (" Горячая линия работает круглосуточно.", " Жалоб больше нет."),
    ],
)
def test_a_typo_or_another_wording_is_no_correction(change):
    rows = [article(1, WATER), article(2, WATER, change)]
    (story,) = svodka.digest(rows).stories
    assert story.corrects is None
    assert story.size == 2 and not story.coverage[0].superseded


def test_a_late_copy_of_the_old_text_does_not_undo_the_correction(tmp_path):
    fix = ("можно пить", "нельзя пить")
    rows = [article(1, WATER), article(2, WATER, fix), article(3, WATER), article(4, WATER, fix)]
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        digest = svodka.digest(rows, tmp_path / "out.json")
        ((entry,),) = (story.coverage for story in digest.stories)
        assert [a.id for a in entry.articles] == ["a2", "a4", "a1", "a3"]
        assert json.loads((tmp_path / "out.json").read_bytes())["counts"]["articles"] == 4
    originals = {row.id: row.original for row in svodka.reprints(rows)}
    assert originals == {"a1": "a1", "a2": "a2", "a3": "a1", "a4": "a2"}


def test_a_marked_correction_wins_even_if_it_is_dated_earlier():
    fixed = article(1, WATER, ("можно пить", "нельзя пить"))
    fixed["title"] = f"ИСПРАВЛЕНО: {fixed['title']}"
    (story,) = svodka.digest([fixed, article(2, WATER)]).stories
    assert "нельзя пить" in story.title
    assert "можно" not in said(story.text)


def test_the_next_report_of_a_series_is_no_correction():
    rows = [article(1, WATER), article(2, WATER, ("12 точках", "15 точках"), hour=24 * 7)]
    assert [story.corrects for story in svodka.digest(rows).stories if story.corrects] == []


def test_a_page_that_changes_a_name_corrects_itself():
    first = article(1, WATER)
    edited = article(2, WATER, ("Озерянске", "Заречье"), url=first["url"], source=first["source"])
    (story,) = svodka.digest([first, edited]).stories
    assert story.corrects == "article"
    assert "Заречье" in story.title


SUM = (
    "The agency reviewed",
    "It cost 2 billion crowns ($210 million) and 255,000 hours. It reviewed",
)


@pytest.mark.parametrize(
    "change",
    [
        ("$210", "$330"),
        ("255,000", "2,55,000"),
        ("the company said", "the company on Sunday (Monday in Asia) said"),
    ],
)
def test_a_local_edition_is_no_correction(change):
    rows = [article(1, DRUG, SUM), article(2, DRUG, SUM, change)]
    assert [story.corrects for story in svodka.digest(rows).stories] == [None]


def test_a_page_may_correct_its_own_conversion():
    first = article(1, DRUG, SUM)
    second = article(2, DRUG, SUM, ("$210", "$330"), url=first["url"])
    assert [story.corrects for story in svodka.digest([first, second]).stories] == ["article"]


@pytest.mark.parametrize(("figure", "mark"), [("87", None), ("58", "article"), ("850", "article")])
def test_a_price_that_passes_the_next_mark_is_an_update(figure, mark):
    price = "", "Цена акций завода «Маяк» обновила максимум, превысив 85 рублей, сообщила биржа."
    (story,) = svodka.digest([article(1, price), article(2, price, ("85", figure))]).stories
    assert figure in story.title and story.corrects == mark


@pytest.mark.parametrize("change", [("4 per", "6 per"), ("March 25", "March 23")])
def test_a_late_figure_or_date_in_a_rewritten_copy_is_no_correction(change):
    rewording = [
        ("reviewed", "looked at"),
        ("involving", "with"),
        ("had expected", "were waiting for"),
        ("the company said", "Norvex itself announced"),
    ]
    title, text = DRUG
    text += " The company makes its medicines at two plants and sells them in many countries." * 2
    text += " The trial began on March 25 in three hospitals."
    rows = [article(1, (title, text)), article(2, (title, text), *rewording, change)]
    (story,) = svodka.digest(rows).stories
    assert story.corrects is None and change[1] in said(story.text)
