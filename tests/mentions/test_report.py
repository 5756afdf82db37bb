"""The report from files, on the fictional banks of the examples."""

import json
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from python_calamine import CalamineWorkbook

import svodka

OUTAGE = [{"id": id_, "object": "Тишмабанк", "tone": "negative"} for id_ in ("b14", "b15")]


@pytest.fixture(scope="module")
def report(banks, week, examples):
    return svodka.report(banks, releases=examples / "releases_ru.jsonl", corrections=OUTAGE, **week)


def written(report, path):
    report.write(path)
    return path.read_text(encoding="utf-8").replace("\u00a0", " ")


def sheets(report, path):
    report.write(path)
    book = CalamineWorkbook.from_path(path)
    tables = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
    return {
        name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        for name, rows in tables.items()
    }


def test_the_figures_of_each_object(report):
    own, rival, _ = report.objects
    counts = own.counts
    assert (counts.articles, counts.originals, counts.reprints, counts.outlets) == (10, 8, 2, 5)
    assert (counts.main, counts.share, counts.reach) == (8, 10 / 14, 192_100)
    assert (own.previous.articles, rival.previous.articles) == (2, 3)
    assert (rival.counts.articles, rival.counts.ads) == (2, 1)
    assert own.by_day == (3, 1, 1, 4, 0, 1, 0)
    assert [peak.day.day for peak in own.peaks] == [5, 8]
    assert "сбо" in own.peaks[1].storyline.lead.headline


def test_json_has_the_counts_of_the_verb_mentions(report, banks, week, tmp_path):
    data = json.loads(written(report, tmp_path / "report.json"))
    rows = svodka.mentions(banks, corrections=OUTAGE, **week)
    assert [(m["id"], m["object"]) for m in data["mentions"]] == [(r.id, r.object) for r in rows]
    assert sum(one["share"] for one in data["objects"]) == pytest.approx(1)
    for one in data["objects"]:
        own = [row for row in rows if row.object == one["name"]]
        assert one["articles"] == len(own)
        assert +Counter(one["tone"]) == Counter(row.tone for row in own)
        assert sorted(i for line in one["storylines"] for i in line["ids"]) == [r.id for r in own]
        earlier = [m for m in data["previous_mentions"] if m["object"] == one["name"]]
        assert one["previous"]["articles"] == len(earlier)


def test_the_order_of_the_input_changes_nothing(banks, week):
    assert svodka.report(banks[::-1], **week) == svodka.report(banks, **week)


def test_negative_storylines_come_first_with_who_picked_them_up(report, tmp_path):
    text = written(report, tmp_path / "report.md")
    negative = text[text.index("### Негатив") : text.index("### Другие темы")]
    assert "сбой" in negative
    assert "Первым: [Город сегодня]" in negative
    assert "(+15 мин)" in negative
    assert "**Вера Лодыгина**" in text


def test_a_guess_is_marked_as_automatic_and_a_given_tone_is_not(banks, week, tmp_path):
    assert "автоматически у 14 из 14" in written(svodka.report(banks, **week), tmp_path / "a.md")
    given = [replace(article, extra={"Тональность": "негатив"}) for article in banks]
    text = written(svodka.report(given, **week), tmp_path / "b.md")
    assert "негатив, из входных данных" in text
    assert "определена автоматически" not in text


def test_who_carried_each_press_release(report):
    carried, ignored = report.releases
    assert [(p.mention.article.id, p.likeness, p.delay) for p in carried.pickups] == [
        ("b08", "verbatim", timedelta(minutes=25)),
        ("b09", "verbatim", timedelta(minutes=70)),
        ("b10", "retold", timedelta(minutes=340)),
    ]
    assert not ignored.pickups


def test_xlsx_has_a_row_for_each_mention_and_the_objects_by_day(report, tmp_path):
    tables = sheets(report, tmp_path / "report.xlsx")
    assert [row["ID"] for row in tables["Упоминания"]] == [m.article.id for m in report.mentions]
    assert [row["Тишмабанк"] for row in tables["По дням"]] == [3, 1, 1, 4, 0, 1, 0]
    assert [row["ID"] for row in tables["Реклама"]] == ["b19"]


def test_the_workbook_comes_back_with_corrections_in_its_own_column(report, banks, week, tmp_path):
    rows = sheets(report, tmp_path / "report.xlsx")["Упоминания"]
    guesses = [row for row in rows if row["Откуда тональность"] == "автоматически"]
    with pytest.raises(svodka.InputError, match="Corrected tone"):
        svodka.mentions(banks, corrections=guesses, **week)
    guesses[0]["Исправленная тональность"] = "позитив"
    labels = svodka.mentions(banks, corrections=guesses, labels=True, **week)
    assert [(label.id, label.tone) for label in labels] == [(guesses[0]["ID"], "positive")]
    kept = svodka.mentions(banks, corrections=tmp_path / "report.xlsx", labels=True, **week)
    assert [label.id for label in kept] == ["b14", "b15"]


@pytest.mark.parametrize("first", [7, 5])
def test_no_change_is_shown_if_the_input_lacks_the_period_before(banks, week, tmp_path, first):
    stray = svodka.Article(
        "old", text="Тишмабанк открылся.", published=datetime(2020, 1, 1, 9, tzinfo=UTC)
    )
    for articles in (banks[first:], [stray, *banks[7:]]):
        report = svodka.report(articles, **week)
        data = json.loads(written(report, tmp_path / "report.json"))
        assert [one["previous"]["articles"] for one in data["objects"]] == [None] * 3
        text = written(report, tmp_path / "report.md")
        assert "не охватывают предыдущий период" in text
        assert "(+8)" not in text


def test_the_period_is_the_last_seven_days_by_default():
    now = datetime.now(UTC)
    articles = [
        {"text": f"Тишмабанк открыл офис номер {n}.", "date": now - timedelta(days=n, hours=12)}
        for n in range(20)
    ]
    (own,) = svodka.report(articles, objects={"Тишмабанк": "Тишмабанк"}).objects
    assert (own.counts.articles, own.previous.articles) == (7, 7)


@pytest.mark.parametrize("year", [2020, datetime.now(UTC).year + 1])
def test_an_input_far_from_today_is_reported_up_to_its_last_day(banks, week, year):
    old = [replace(article, published=article.published.replace(year=year)) for article in banks]
    report = svodka.report(old, objects=week["objects"], timezone=week["timezone"])
    assert [moment.day for moment in report.period] == [5, 11]
    assert report.objects[0].counts.articles == 10


@pytest.mark.parametrize("suffix", [".docx", ".html", ".md", ".xlsx", ".json"])
def test_a_report_without_mentions_or_dates_is_still_written(tmp_path, suffix):
    for text, count in (("A rink has opened.", 0), ("Norbank has opened a branch.", 1)):
        report = svodka.report([text], tmp_path / f"r{suffix}", objects={"Norbank": "Norbank"})
        assert (report.language, report.objects[0].counts.articles) == ("en", count)
        assert (tmp_path / f"r{suffix}").stat().st_size


def test_a_marked_name_keeps_its_legal_notice(banks, week, tmp_path):
    day = banks[10].published
    marking = "Иван Громов (признан в России иностранным агентом) выпустил книгу о реках."
    naming = "Блогер Иван Громов подал в суд на Тишмабанк."
    more = [svodka.Article(str(n), text=t, published=day) for n, t in enumerate((marking, naming))]
    report = svodka.report([*banks, *more], **week)
    assert "иностранным агентом" in written(report, tmp_path / "report.html")
    (row,) = (row for row in sheets(report, tmp_path / "r.xlsx")["Упоминания"] if row["ID"] == "1")
    assert "иностранным агентом" in row["Маркировка"]


def test_the_users_text_stays_text(tmp_path):
    name = "<script>alert(1)</script>"
    article = {"title": "=Norbank & <i x", "text": "Norbank lends.", "source": name}
    report = svodka.report([article], objects={name: "Norbank"})
    assert name not in written(report, tmp_path / "report.html")
    assert sheets(report, tmp_path / "r.xlsx")["Mentions"][0]["Headline"].startswith("=Norbank")


def test_the_command_writes_word_in_the_users_template_and_pdf(examples, tmp_path):
    command = [sys.executable, "-m", "svodka", "report", examples / "banks_ru.jsonl"]
    command += ["--objects", examples / "objects.toml", "--template", examples / "letterhead.docx"]
    command += ["--until", "2026-10-11", "--timezone", "Europe/Moscow"]
    command += ["-o", tmp_path / "r.docx", "-o", tmp_path / "r.pdf"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Тишмабанк 10" in result.stderr
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    with zipfile.ZipFile(tmp_path / "r.docx") as package:
        assert "Доля голоса" in package.read("word/document.xml").decode()
        assert any(name.startswith("word/header") for name in package.namelist())


def test_a_wrong_call_is_refused_before_the_work(banks, week, tmp_path):
    with pytest.raises(svodka.UsageError, match=r"\.docx"):
        svodka.report(banks, tmp_path / "report.txt", **week)
    with pytest.raises(svodka.UsageError, match="objects="):
        svodka.report(banks)
    with pytest.raises(svodka.UsageError, match="10 years"):
        svodka.report(banks, **week | {"since": "1990-01-01"})
