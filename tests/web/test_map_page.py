"""The map in the editor."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

LIGHT, DARK = "rgb(255, 255, 255)", "rgb(21, 24, 29)"


def test_a_circle_opens_the_pane_and_an_edit_keeps_the_search(editor, visit):
    card = editor.card("обыграл")
    page = visit(editor, "map")
    frame = page.frame_locator("iframe")
    frame.get_by_role("searchbox").fill("обыграли")
    expect(frame.locator("output")).to_have_text("Найдено сюжетов: 1")
    frame.locator(".island a:not(.missed)").click()
    expect(page.locator("#story h2")).to_have_text(card["title"])
    expect(frame.locator("#details")).to_be_hidden()

    editor.workspace.retitle(card["id"], "Гостей обыграют снова")
    expect(frame.locator(".island a.open")).to_have_attribute("aria-label", "Гостей обыграют снова")
    expect(frame.locator("output")).to_have_text("Найдено сюжетов: 1")

    frame.locator("h1").click()
    page.keyboard.press("Escape")
    expect(page.locator("#story")).to_be_hidden()
    expect(frame.locator(".island a.open")).to_have_count(0)


@pytest.mark.parametrize(
    ("system", "usual", "other"), [("light", LIGHT, DARK), ("dark", DARK, LIGHT)]
)
def test_the_map_follows_the_theme(editor, visit, system, usual, other):
    page = visit(editor, "map", color_scheme=system)
    paper = page.frame_locator("iframe").locator("body")
    expect(paper).to_have_css("background-color", usual)
    page.get_by_role("button", name="Светлое или тёмное оформление").click()
    expect(paper).to_have_css("background-color", other)
    page.reload()
    expect(paper).to_have_css("background-color", other)
