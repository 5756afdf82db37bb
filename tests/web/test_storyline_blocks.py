"""Storylines, ads and junk in the editor, in Chromium. The news is fictional."""

from playwright.sync_api import expect

AD = {
    "title": "Скидки на диваны «Сонет» до пятницы",
    "text": "Диваны привезём бесплатно. Реклама. ООО «Сонет», ИНН 7700000000, erid: 2VtzqTest",
    "published": "2026-10-06T18:00:00+03:00",
}


def card_of(page, words):
    return page.locator(".card").filter(has=page.get_by_role("heading", name=words))


def choose_edit(page, words, name):
    card_of(page, words).click(position={"x": 500, "y": 3})
    page.keyboard.press("l")
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def test_storylines_are_merged_split_and_hidden_as_blocks(editor, visit):
    page = visit(editor, "draft?section=Спорт")
    followers = page.locator(".follower h3")
    for words in ("обыграл", "тренера"):
        card_of(page, words).get_by_role("checkbox").check()
    page.get_by_role("button", name="В одну тему").click()
    expect(followers).to_have_text([editor.card("тренера")["title"]])
    expect(card_of(page, "обыграл")).to_contain_text("Тема: 2")

    choose_edit(page, "Пловчиха", "Перенести сюжет в другую тему")
    page.get_by_label("Найти тему").fill("обыграл")
    page.keyboard.press("Enter")
    expect(followers).to_have_count(2)
    choose_edit(page, "тренера", "Выделить сюжет")
    expect(followers).to_have_text([editor.card("Пловчиха")["title"]])

    card_of(page, "тренера").locator(".annotation").click()
    page.keyboard.press("Shift+K")
    expect(page.locator(".card h3").first).to_contain_text("тренера")
    choose_edit(page, "обыграл", "Скрыть тему")
    expect(page.locator(".card")).to_have_count(1)
    page.keyboard.press("u")
    expect(page.locator(".card")).to_have_count(3)


def test_a_card_recalls_the_last_edition(editor, visit):
    earlier = editor.card("обыграл")
    editor.workspace.publish()
    editor.workspace.add(
        {"title": "Стадион закроют на замену газона", "published": AD["published"]}
    )
    editor.post("edits", kind="link", story=editor.card("газона")["id"], storyline=earlier["id"])
    page = visit(editor)
    expect(page.locator(".recap")).to_have_text(f"Ранее (выпуск 1): {earlier['title']}")
    choose_edit(page, "газона", "Выделить сюжет")
    expect(page.locator(".recap")).to_have_count(0)


def test_an_ad_is_left_out_with_its_reason_and_can_come_back(editor, visit):
    editor.workspace.add(AD)
    reason = editor.card("диваны")["kind_reason"]
    page = visit(editor, "draft?view=rest")
    expect(card_of(page, "диваны").locator(".byline")).to_contain_text(f"Реклама{reason}")
    card_of(page, "диваны").get_by_role("button", name="Включить в документ").click()
    expect(card_of(page, "диваны")).to_have_count(0)
    assert editor.card("диваны")["shown"]


def test_reasons_are_in_the_editors_language_and_not_the_documents(editor, visit):
    editor.workspace.add(AD)
    top = editor.get("draft")["top"][0]
    page = visit(editor, f"draft?view=rest&story={top['id']}", locale="en-GB")
    expect(card_of(page, "диваны").locator(".byline")).to_contain_text("labelled as an ad")
    expect(page.locator("#story .why").first).to_contain_text("consequence")
    assert "последствия" in top["importance_reasons"][0]
