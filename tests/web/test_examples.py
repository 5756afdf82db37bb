"""Rubrics by example in the editor. The news is fictional."""

import pickle

from playwright.sync_api import expect

TABLE = """Заголовок;Рубрика
Хоккейный клуб выиграл матч чемпионата;Игры
Футболисты забили три гола в финале кубка;игры
Банк снизил ставки по кредитам для заводов;Деньги
Завод увеличил выручку и прибыль;Деньги
Без рубрики;
"""
DRAGGED_FILE = """text => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "примеры.csv"));
  return transfer;
}"""


def upload(editor, text, **parameters):
    return editor.http.post(
        "/api/examples/files", params=parameters, files={"files": ("a.csv", text)}
    )


def sections(editor):
    return {one["name"]: one["shown"] for one in editor.get("draft")["sections"]}


def test_examples_follow_their_rubric_and_are_stored_once(editor):
    refusal = upload(editor, "Заголовок\nПогода в выходные испортится\n")
    assert refusal.status_code == 400 and "Рубрика" in refusal.text
    for _ in range(2):
        outcome = upload(editor, TABLE).json()["outcome"]
    assert (outcome["examples"], outcome["articles"], len(outcome["notes"])) == (4, 0, 1)
    assert upload(editor, "Заголовок\nПловец побил рекорд\n", rubric="ИГРЫ").is_success
    assert editor.get("examples")["counts"] == {"Игры": 3, "Деньги": 2}

    editor.workspace.set_rubrics([{"name": "Деньги", "rubric": [{"name": "Спорт"}]}])
    assert editor.get("examples")["counts"] == {"Деньги": 2, "Деньги / Спорт": 3}
    assert sections(editor)["Деньги / Спорт"] > 0
    assert upload(editor, "Заголовок\nВ театре прошла премьера\n", rubric="Прочее").is_success
    assert editor.get("examples")["counts"]["Прочее"] == 1
    assert [one["name"] for one in editor.get("draft")["sections"]].count("Прочее") == 1
    editor.http.delete("/api/examples", params={"rubric": "Прочее"}).raise_for_status()
    editor.workspace.backup(copy := editor.workspace.folder.parent / "copy")
    assert (copy / "rubric-examples.jsonl").exists()

    editor.http.delete("/api/examples", params={"rubric": "Деньги"}).raise_for_status()
    assert editor.get("examples")["counts"] == {}
    assert pickle.loads(pickle.dumps(editor.workspace)).counts().articles == 60


def test_the_examples_of_a_file_in_the_settings_stay_in_force(editor):
    (editor.workspace.folder / "own.csv").write_text(TABLE, encoding="utf-8")
    path = editor.workspace.folder / "svodka.toml"
    path.write_text(f'examples = "own.csv"\n{path.read_text("utf-8")}', encoding="utf-8")
    editor.post("examples", rubric="Деньги", stories=[editor.card("Вольтарис")["id"]])
    assert editor.get("examples")["counts"] == {"Игры": 2, "Деньги": 3}


def test_a_file_dropped_on_the_rubrics_becomes_examples_and_not_news(editor, visit):
    before = editor.get("counts")
    page = visit(editor, "rubrics")
    transfer = page.evaluate_handle(DRAGGED_FILE, TABLE)
    page.locator("#page").dispatch_event("drop", {"dataTransfer": transfer})
    page.get_by_role("dialog").get_by_role("button", name="Загрузить").click()
    expect(page.locator("#toasts")).to_contain_text("Добавлено 4\u00a0примера")
    expect(page.locator(".rubric-list span")).to_have_text(["Игры", "Деньги"])
    assert editor.get("counts") == before

    page.get_by_role("button", name="Игры").click()
    page.get_by_role("button", name="Убрать из примеров").first.click()
    expect(page.locator(".examples h2")).to_have_text("1\u00a0пример")
    expect(page.locator(".rubric-list small").first).to_contain_text("сюжет")


def test_a_story_starts_a_rubric_beside_the_built_in_ones(editor, visit):
    before, story = sections(editor), editor.card("Вольтарис")
    page = visit(editor)
    page.locator(f'.card[data-id="{story["id"]}"] .byline').click(position={"x": 1, "y": 1})
    page.keyboard.press("e")
    page.get_by_role("button", name="Новая рубрика").click()
    page.get_by_label("Название").fill("Заводы")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Продолжить").click()
    expect(page.locator("#sidebar a.rubric", has_text="Заводы")).to_be_visible()
    assert editor.card("Вольтарис")["section"] == "Заводы"
    after = sections(editor)
    assert [*before, "Заводы"] == list(after)[: len(before) + 1]
    assert after["Спорт"] == before["Спорт"]
