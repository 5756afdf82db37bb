"""An analyst's whole morning in Chromium, from an empty folder. The news is fictional."""

import json
import re
from pathlib import Path

import docx
from loopback import Server, item, rss
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "examples" / "news_ru.jsonl"
LATE = {
    "id": "late",
    "title": "Пасечники Заречья собрали рекордный урожай липового мёда",
    "text": "Пасеки района дали сорок тонн мёда. Пчеловоды объясняют это долгим цветением лип.",
    "published": "2026-10-06T18:00:00+03:00",
}


def feed_of(site, rows):
    return rss(
        *(
            item(
                row["title"],
                site.url(f"/{row['id']}"),
                text=row["text"],
                published=row["published"],
            )
            for row in rows
        )
    )


def test_edits_outlast_an_update_and_reach_the_word_file(empty, visit):
    rows = [json.loads(line) for line in EXAMPLE.read_bytes().splitlines()]
    page = visit(empty)
    toast, pane = page.locator("#toasts"), page.locator("#story")

    def card(words):
        return page.locator(".card").filter(has=page.get_by_role("heading", name=words))

    with Server({"/rss": lambda _: feed_of(site, rows)}) as site:
        page.get_by_label("Сайты, ленты").fill(site.url("/rss"))
        page.get_by_role("button", name="Добавить и собрать").click()
        expect(toast).to_contain_text(re.compile(r"^\d+.нов"))
        page.get_by_role("button", name="Обновить", exact=True).click()
        expect(toast).to_contain_text("Новых публикаций нет")

        page.get_by_role("link", name="Рубрики").click()
        page.get_by_label("Название").fill("Промышленность")
        page.get_by_role("textbox", name="Запрос").fill("аккумулятор ИЛИ")
        expect(page.get_by_role("alert")).to_contain_text("не хватает слова")
        page.get_by_role("textbox", name="Запрос").fill("аккумулятор")
        expect(page.locator("mark").first).to_contain_text("аккумулятор")
        expect(page.get_by_text("В черновике:")).to_contain_text("публикац")
        page.get_by_role("button", name="Сохранить").click()
        industry = page.locator("#sidebar").get_by_role("link", name="Промышленность")
        expect(industry).to_be_visible()
        page.get_by_role("link", name="Черновик").click()

        kept, absorbed = empty.card("обыграл"), empty.card("Тихая пристань")
        for story in (kept, absorbed):
            card(story["title"]).get_by_role("checkbox").check()
        page.get_by_role("button", name="Объединить").click()
        expect(toast).to_contain_text("Сюжеты объединены")
        merged = empty.get(f"stories/{absorbed['id']}")["card"]
        assert merged["articles"] == kept["articles"] + absorbed["articles"]

        card(merged["title"]).locator(".annotation").click()
        page.keyboard.press("t")
        page.get_by_role("textbox", name="Заголовок").fill("Спорт и кино за день")
        page.keyboard.press("Enter")
        card("Спорт и кино за день").drag_to(industry)
        expect(toast).to_contain_text("Перенесено в рубрику «Промышленность»")

        plant = empty.card("Вольтарис")
        card(plant["title"]).get_by_role("heading").get_by_role("link").click()
        pane.get_by_role("checkbox").last.check()
        pane.get_by_role("button", name="Отделить").click()
        expect(toast).to_contain_text("Выделено в новый сюжет")
        parts = [
            empty.get(f"stories/{id_}") for id_ in (plant["id"], empty.get("edits")[0]["story"])
        ]

        rows.append(LATE)
        page.get_by_role("button", name="Обновить", exact=True).click()
        expect(toast).to_contain_text("1 новая публикация")

    page.get_by_role("button", name="Скачать").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    with download.value.path().open("rb") as file:
        paragraphs = docx.Document(file).paragraphs
    headings = [each.text for each in paragraphs if each.style.name.startswith("Heading")]

    in_rubric = headings[headings.index("Промышленность") : headings.index("Прочее")]
    assert in_rubric[1] == "Спорт и кино за день"
    assert parts[0]["title"] != parts[1]["title"]
    assert {part["title"] for part in parts} <= set(in_rubric)
    assert not {kept["title"], absorbed["title"]} & set(headings)
    assert LATE["title"] in headings

    page.get_by_role("button", name="Выпустить").click()
    page.get_by_role("dialog").get_by_role("button", name="Выпустить").click()
    expect(page.get_by_role("link", name="Выпуск № 1")).to_be_visible()
    page.get_by_role("link", name="Черновик").click()
    expect(page.get_by_text("Нового пока нет")).to_be_visible()
