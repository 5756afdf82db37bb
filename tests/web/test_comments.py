"""What people wrote in their TOML files outlasts a save in the editor. All is fictional."""

import random
import re
import tomllib

import pytest

import svodka

RUBRICS = """# Рубрики пресс-службы.
unmatched = "omit"  # лишнее не нужно

# Главная.
[[rubric]]  # для директора
name = "Заводы"  # не «Промышленность»
query = '''
завод ИЛИ
#цех
'''  # спросить Ольгу
# weight = 2

[[rubric.rubric]]
Name = "Суды"
any = [
  "иск",  # и встречный
  # "жалоба",
  "арбитраж",  # только московский
]

# С марта.
[[rubric]]
name = "Спорт"
query = "хоккей"  # без футбола
"""


def comments(text):
    return sorted(re.findall(r"# ([^#\n]+)$", text, re.MULTILINE))


def save(editor, name, tables):
    return editor.http.put(f"/api/{name}", json={name: tables}).raise_for_status().json()


def test_a_change_to_a_rubric_touches_only_its_line(empty):
    empty.workspace.save_rubrics(RUBRICS)
    rubrics = empty.get("rubrics")["rubrics"]
    assert save(empty, "rubrics", rubrics)["text"] == RUBRICS
    rubrics[0]["name"], rubrics[1]["query"] = "Цеха", "теннис"
    rubrics[0]["rubric"][0]["any"].append("приговор")
    expected = RUBRICS.replace('"Заводы"', '"Цеха"').replace("хоккей", "теннис")
    expected = expected.replace("московский\n", 'московский\n  "приговор",\n')
    assert save(empty, "rubrics", rubrics)["text"] == expected


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_changes_loses_a_comment(tmp_path, seed):
    workspace, chance = svodka.Workspace.init(tmp_path), random.Random(seed)
    workspace.save_rubrics(RUBRICS)
    for step in range(8):
        rubrics = workspace.rubrics() or [{"name": "Новая"}]
        chance.shuffle(rubrics)
        changes = [
            {"name": f"[{step}] \"#'"},
            {"query": f"мост{step}\n#цех"},
            {"any": chance.sample(["иск", "арбитраж", "суд"], chance.randint(1, 3))},
            {"max": step},
        ]
        rubrics[0] |= chance.choice(changes)
        if chance.random() < 0.3:
            rubrics += rubrics[0].pop("rubric", [])
        elif chance.random() < 0.3:
            rubrics.pop()
        workspace.set_rubrics(rubrics)
        assert workspace.rubrics() == rubrics
        assert comments(text := workspace.read_rubrics()) == comments(RUBRICS)
        assert tomllib.loads(text)["unmatched"] == "omit"


@pytest.mark.parametrize(
    "text",
    [
        '[[{0}]] # Один\nname = "Луч" # Два\nquery = "Луч" # Три',
        '# Один\n{0} = [ # Два\n  {{name = "Луч", query = "Луч"}}, # Три\n]',
        '\ufeff# Один\r\n[{0}]\r\n# Два\r\nNAME = "Луч"\r\nquery\u00a0= "Луч"\r\n\r\n# Три\r\n',
        '# Один\r[[{0}]]\rname = "Луч" # Два\rquery = "Луч" # Три\r',
    ],
)
@pytest.mark.parametrize("key", ["object", "rubric"])
def test_tables_in_any_layout_can_be_saved(empty, text, key):
    name = f"{key}s"
    (empty.workspace.folder / f"{name}.toml").write_bytes(text.format(key).encode())
    saved = save(empty, name, [{"name": "Вектор", "query": "банк"}, *empty.get(name)[name]])
    assert [table["name"] for table in saved[name]] == ["Вектор", "Луч"]
    assert comments(saved["text"]) == ["Два", "Один", "Три"]


def test_recipients_and_sources_keep_their_comments(empty):
    (path := empty.workspace.folder / "svodka.toml").write_text(
        '[mail]\nhost = "a.test"\nfrom = "p@a.test"\n'
        'to = [\n  "a@a.test",  # Директор\n  "b@a.test",  # До мая\n]\n'
        '[[source]]\nurl = "https://a.test/rss"\n\n# Главный\n[[source]]\nurl = "https://b.test/"\n',
        encoding="utf-8",
    )
    empty.set(mail__to=["c@a.test", "a@a.test"]).raise_for_status()
    empty.workspace.remove("https://a.test/rss")
    assert empty.workspace.config.mail["to"] == ["c@a.test", "a@a.test"]
    assert comments(text := path.read_text("utf-8")) == ["Главный", "Директор", "До мая"]
    assert '\n  "a@a.test",  # Директор' in text
