"""Objects, their report and corrections. The banks and their news are fictional."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import svodka

EXAMPLES = Path(__file__).parents[2] / "examples"
WEEK = {"since": "2026-10-05", "until": "2026-10-11"}
US = "Тишмабанк"


@pytest.fixture(scope="module")
def bank_folder(tmp_path_factory):
    workspace = svodka.Workspace.init(tmp_path_factory.mktemp("banks"), timezone="Europe/Moscow")
    workspace.add(EXAMPLES / "banks_ru.jsonl", archive=True, jobs=1)
    return workspace.folder


@pytest.fixture
def banks(start, bank_folder, tmp_path):
    shutil.copytree(bank_folder, tmp_path / "desk")
    return start()


@pytest.fixture
def followed(banks):
    shutil.copy(EXAMPLES / "objects.toml", banks.workspace.folder)
    return banks


def mentions(editor, **asked):
    answer = editor.http.post("/api/mentions", params=WEEK, json={"object": US, **asked})
    return answer.raise_for_status().json()


def correct(editor, **correction):
    editor.http.post("/api/corrections", json={"object": US, **correction}).raise_for_status()


def test_the_figures_are_those_of_the_document_and_each_leads_to_its_mentions(followed):
    first = mentions(followed, role="main", tone="neutral")["mentions"][0]
    correct(followed, id=first["id"], tone="negative", role="passing")
    shown = followed.get("report", **WEEK)["objects"]
    written = svodka.report(workspace=followed.workspace.folder, **WEEK)
    for figures, one in zip(shown, written.objects, strict=True):
        assert figures["counts"] == {key: getattr(one.counts, key) for key in figures["counts"]}
        assert figures["previous"]["articles"] == one.previous.articles
    (own,) = (m for m in written.mentions if (m.article.id, m.object) == (first["id"], US))
    assert (own.tone, own.role) == ("negative", "passing")

    for chart, keys in (
        ("days", "first_day last_day"),
        ("storylines", "storyline"),
        ("outlets", "outlet"),
    ):
        assert shown[0][chart]
        for bar in shown[0][chart]:
            asked = dict.fromkeys(keys.split(), bar["key"])
            assert mentions(followed, **asked, tone="negative")["total"] == bar["negative"]

    before = mentions(followed)["total"]
    followed.workspace.add({"title": "Тишмабанк открыл офис в Заречье", "published": "2026-10-08"})
    assert mentions(followed)["total"] == before + 1


@pytest.mark.parametrize(
    ("suffix", "opening"),
    [
        ("docx", b"PK"),
        ("xlsx", b"PK"),
        ("pdf", b"%PDF"),
        ("html", b"<!"),
        ("md", b"#"),
        ("json", b"{"),
    ],
)
def test_the_report_downloads(followed, suffix, opening):
    if suffix == "pdf":
        pytest.importorskip("typst")
    answer = followed.http.get(f"/api/report/document.{suffix}", params=WEEK)
    assert answer.content.startswith(opening)
    assert f"report-2026-10-05-2026-10-11.{suffix}" in answer.headers["Content-Disposition"]


def test_saving_objects_keeps_comments_and_corrections_and_refuses_a_stale_list(followed):
    id_ = mentions(followed, tone="neutral")["mentions"][0]["id"]
    correct(followed, id=id_, tone="positive")
    objects, text = followed.get("objects").values()
    objects[0]["name"] = "Банк на Тишме"
    body = {"objects": objects, "previous": text}
    saved = followed.http.put("/api/objects", json=body).json()
    assert saved["objects"] == objects and saved["text"].startswith("# Fictional banks")
    assert followed.http.put("/api/objects", json=body).status_code == 409
    found = mentions(followed, object="Банк на Тишме", tone="positive")["mentions"]
    assert id_ in [mention["id"] for mention in found]

    for wrong in ({"name": "Вектор", "query": "банк"}, {"name": "Луч", "query": "НЕ банк"}, {}):
        answer = followed.http.put("/api/objects", json={"objects": [*objects, wrong]})
        assert answer.status_code == 400
    assert followed.http.put("/api/objects", json={"objects": []}).json()["objects"] == []
    assert followed.workspace.draft().edition == 1


def test_an_analyst_follows_an_object_and_corrects_its_mentions(banks, visit):
    page = visit(banks, "report")
    page.get_by_role("link", name="Новый объект").click()
    page.get_by_label("Название").fill(US)
    expect(page.locator("#page h2")).to_contain_text("За 7 дней: 10")
    page.get_by_role("textbox", name="Запрос").fill("Тишмабанк И (")
    expect(page.locator(".notice.bad")).to_contain_text("Ошибка в запросе")
    page.get_by_role("textbox", name="Запрос").fill(US)
    page.get_by_label("о негативе").check()
    page.get_by_role("button", name="Сохранить").click()
    page.get_by_role("link", name="Открыть отчёт").click()
    assert banks.get("objects")["objects"] == [{"name": US, "query": US, "alert": ["negative"]}]

    rows = page.locator(".mention")
    expect(rows.first).to_be_visible()
    page.get_by_label("С", exact=True).fill("2026-10-12")
    page.get_by_label("По", exact=True).fill(WEEK["until"])
    page.get_by_role("button", name="Показать", exact=True).click()
    expect(page.locator(".notice.bad")).to_have_text("Дата «С» позже даты «По».")
    page.get_by_label("С", exact=True).fill(WEEK["since"])
    page.keyboard.press("Enter")

    (own,) = banks.get("report", **WEEK)["objects"]
    day = max(own["days"], key=lambda bar: bar["neutral"])
    page.locator(".chart button").nth(int(day["key"][-2:]) - 5).click()
    expect(rows).to_have_count(day["negative"] + day["neutral"] + day["positive"])
    page.locator(".mention-filters").get_by_role("button", name="Нейтрально").click()
    expect(rows).to_have_count(day["neutral"])

    role = rows.first.locator(".role").inner_text()
    for key in "j-m":
        page.keyboard.press(key)
    negative = page.locator(".objects td").nth(5)
    expect(negative).to_have_text(str(own["counts"]["negative"] + 1))
    expect(rows.first.locator(".role")).not_to_have_text(role)
    # It stays in the list of the neutral ones, and the keys stay on it.
    expect(rows).to_have_count(day["neutral"])
    expect(page.locator(".mention.negative.current")).to_contain_text("Исправлено вами")
    for key in "uu":
        page.keyboard.press(key)
    expect(negative).to_have_text(str(own["counts"]["negative"]))
    expect(rows.first.locator(".role")).to_have_text(role)

    page.keyboard.press("d")
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    assert download.value.suggested_filename == "report-2026-10-05-2026-10-11.docx"
    rows.first.locator("h3 a").click()
    expect(page.locator("#story h2")).to_be_visible()


def test_pruned_articles_leave_the_report(followed):
    # The oldest and the newest article are due, and so outlast the pruning.
    for title, day in (("Мост закрыли", "2026-09-01"), ("Театр открыли", "2026-10-12")):
        followed.workspace.add({"title": title, "published": day})
    before = mentions(followed)["total"]
    assert followed.workspace.prune("2026-10-09")
    assert mentions(followed)["total"] < before
