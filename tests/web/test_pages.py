"""The editor's pages in Chromium. The news is fictional."""

import json
import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
DRAGGED_FILE = """text => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "news.json"));
  return transfer;
}"""
PLACES = (
    "doubts",
    "search?query=завод",
    "editions",
    "rubrics",
    "sources",
    "report",
    "objects",
    "settings",
    "draft?story=1",
)


def titles(editor):
    return [card["title"] for card in editor.get("draft")["stories"]]


def expect_titles(page, wanted):
    expect(page.locator(".card h3")).to_have_text(wanted)


def press_in_russian_layout(page, letter, code):
    page.locator("#page").dispatch_event("keydown", {"key": letter, "code": code})


def test_the_keyboard_edits_and_undoes_in_either_layout(editor, visit):
    first, second, third, fourth, *rest = titles(editor)
    page = visit(editor)
    for key in ("j", "h", "h"):
        page.keyboard.press(key)
    expect_titles(page, [third, fourth, *rest])
    press_in_russian_layout(page, "г", "KeyU")
    press_in_russian_layout(page, "г", "KeyU")
    expect_titles(page, [first, second, third, fourth, *rest])

    press_in_russian_layout(page, "л", "KeyK")
    page.keyboard.press("Shift+K")
    expect_titles(page, [second, first, third, fourth, *rest])
    page.keyboard.press("a")
    page.get_by_role("textbox", name="Аннотация").fill("Своими словами.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("r")
    page.keyboard.type("спо")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Спорт")
    moved = editor.card(second)
    assert (moved["section"], moved["annotation"]) == ("Спорт", "Своими словами.")

    press_in_russian_layout(page, ".", "Slash")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_long_draft_comes_as_it_is_scrolled_and_keeps_its_place(empty, visit):
    start = datetime(2026, 1, 1, 12, tzinfo=UTC)
    # A month apart, so that each is a story of its own.
    days = [start - timedelta(30 * number) for number in range(50)]
    with (empty.workspace.folder / "svodka.toml").open("a", encoding="utf-8") as settings:
        settings.write("junk = true\n")
    empty.workspace.add([{"title": f"Заметка за {day:%m.%Y}", "published": day} for day in days])
    empty.workspace.set_rubrics([{"name": "Заметки", "query": "заметка"}])
    all_titles = [card["title"] for card in empty.get("draft", limit=100)["stories"]]
    page = visit(empty)
    cards = page.locator(".card")
    expect(cards).to_have_count(40)
    cards.last.scroll_into_view_if_needed()
    expect_titles(page, all_titles)
    cards.last.click(position={"x": 400, "y": 5})
    page.keyboard.press("h")
    expect_titles(page, all_titles[:-1])
    expect(cards.last).to_be_in_viewport()


def test_dragging_reorders(editor, visit):
    first, second, *rest = titles(editor)
    page = visit(editor)
    cards = page.locator(".card")
    cards.nth(1).drag_to(cards.first, target_position={"x": 200, "y": 10})
    expect_titles(page, [second, first, *rest])


def test_two_tabs_keep_each_others_edits_and_undo_their_own(editor, visit):
    first, second, *rest = titles(editor)
    one, other = visit(editor), visit(editor)
    one.keyboard.press("j")
    one.keyboard.press("t")
    one.get_by_role("textbox", name="Заголовок").fill("Из первой вкладки")
    other.locator(".card .annotation").nth(1).click()
    other.get_by_role("button", name="Скрыть").click()
    expect_titles(one, [first, *rest])

    one.keyboard.press("Enter")
    expect_titles(one, ["Из первой вкладки", *rest])
    other.keyboard.press("u")
    expect_titles(other, ["Из первой вкладки", second, *rest])


def test_a_doubt_is_answered_with_one_key(editor, visit):
    # What the model doubts changes with the model, so the page is given a doubt of the test's.
    one, other = cards = editor.get("draft")["stories"][:2]
    doubt = {"kind": "merge", "probability": 0.4, "story": one["id"], "other": other["id"]}
    page = visit(editor)
    page.route("**/api/doubts?*", lambda route: route.fulfill(json=[doubt | {"cards": cards}]))
    page.get_by_role("link", name="Сомнения").click()
    expect(page.locator(".doubt h3")).to_have_text([one["title"], other["title"]])
    page.keyboard.press("y")
    expect(page.locator("#toasts")).to_contain_text("Ответ сохранён")
    assert editor.get(f"stories/{other['id']}")["id"] == one["id"]


def test_a_dropped_article_stays_text(empty, visit):
    row = {"title": "Мост", "text": "Мост открыт.", "source": MARKUP, "url": "javascript:alert(1)"}
    page = visit(empty)
    dropped = page.evaluate_handle(DRAGGED_FILE, json.dumps([row]))
    page.locator("#page").dispatch_event("drop", {"dataTransfer": dropped})
    page.get_by_role("link", name="Мост").click()
    empty.post("edits", kind="retitle", story=empty.card("Мост")["id"], text=MARKUP)
    page.reload()
    expect(page.locator("#story h2")).to_have_text(MARKUP)
    expect(page.locator(":is(#page, #story) :is(img, script, a[href^=javascript])")).to_have_count(
        0
    )


def test_search_draws_mentions_and_opens_a_story(editor, visit):
    page = visit(editor, "search")
    page.get_by_role("searchbox").fill("губернатор")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=re.compile("^6 окт")).click()
    expect(page.get_by_label("По", exact=True)).to_have_value("2026-10-06")
    page.locator(".entries h3 a").first.click()
    expect(page.locator("#story")).to_contain_text(re.compile("губернатор", re.IGNORECASE))

    page.get_by_role("link", name="Карта").click()
    expect(page.frame_locator("iframe").locator("#map")).to_be_visible()


def test_a_nested_rubric_keeps_its_word_lists(editor, visit):
    child = {"name": "Школы", "any": ["школьник", "школа"]}
    editor.workspace.set_rubrics([{"name": "Общество", "rubric": [child]}])
    page = visit(editor, "rubrics")
    page.get_by_role("button", name="Школы").click()
    expect(page.locator("mark").first).to_contain_text(re.compile("школ", re.IGNORECASE))
    page.get_by_label("Название").fill("Учёба")
    page.get_by_role("button", name="Сохранить").click()
    expect(page.locator("#sidebar")).to_contain_text("Учёба")
    assert editor.card("обеды")["section"] == "Общество / Учёба"


def test_on_a_phone_in_english_every_page_fits_and_is_labelled(editor, visit):
    editor.http.put("/api/objects", json={"objects": [{"name": "Завод", "query": "завод"}]})
    page = visit(editor, locale="en-GB", viewport={"width": 360, "height": 700}, has_touch=True)
    page.get_by_role("button", name="Menu").tap()
    page.get_by_role("link", name="Sources").tap()
    expect(page.get_by_role("heading", name="No sources yet")).to_be_visible()
    for place in PLACES:
        shown = page.locator("#page > *").element_handle()
        page.goto(f"{editor.url}#/{place}")
        shown.wait_for_element_state("hidden")
        for part in page.locator("#page, #story").all():
            assert part.evaluate("part => part.scrollWidth <= part.clientWidth"), place
        outline = page.locator("body").aria_snapshot()
        assert not re.search(r"- (button|link|textbox|searchbox|checkbox|combobox)(?! \")", outline)


def test_both_languages_have_the_same_words(empty, visit):
    keys = (
        "name => import(`./static/js/words/${name}.js`).then(words => Object.keys(words.default))"
    )
    page = visit(empty)
    assert page.evaluate(keys, "ru") == page.evaluate(keys, "en")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("heading", name="Your first digest")).to_be_visible()


def test_a_lost_server_is_told_and_the_typed_text_stays(editor, visit):
    page = visit(editor)
    page.keyboard.press("j")
    page.keyboard.press("t")
    page.get_by_role("textbox", name="Заголовок").fill("Не потерять")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Сервер редактора не отвечает")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator(".card h3").first).to_have_text("Не потерять")
