"""The workspace from the command line, and its verbs as functions. The news is fictional."""

import json
import subprocess
import sys
from functools import partial

import pytest

import svodka


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_morning_from_the_command_line(cli, tmp_path):
    (tmp_path / "news.csv").write_text(
        "id,title,published\n1,Мост через Тишму открыли,05.10.2026 09:00\n", encoding="utf-8"
    )
    there = "--workspace", "press"
    cli("init", *there, "--timezone", "Asia/Omsk", "--title", "Утро")
    assert "New articles: 1" in cli("add", "news.csv", *there).stderr
    (story,) = rows(cli("draft", *there))
    assert "hide off" in cli("edit", "hide", story["id"], "--off", *there).stderr
    cli("edit", "move", story["id"], story["section"], *there)
    assert [row["rubric"] for row in rows(cli("export", "--labels", *there))] == [story["section"]]
    cli("edit", "retitle", story["id"], "Мост открыт", *there)
    assert "edition 1" in cli("digest", "--publish", "-o", "a.md", *there).stderr
    assert "Мост открыт" in (tmp_path / "a.md").read_text(encoding="utf-8")
    cli("digest", "--edition", "last", "-o", "b.md", *there)
    assert (tmp_path / "a.md").read_bytes() == (tmp_path / "b.md").read_bytes()
    (hit,) = rows(cli("search", "моста", *there))
    assert (hit["id"], hit["published"]) == ("1", "2026-10-05T09:00:00+06:00")


def test_other_commands_take_the_zone_of_the_workspace_they_run_in(cli, tmp_path):
    svodka.init(tmp_path, timezone="+11:00")
    (row,) = rows(cli("read", "-", stdin='{"title": "Мост", "published": "2026-10-05 09:00"}'))
    assert row["published"] == "2026-10-05T09:00:00+11:00"


def test_the_verbs_are_functions(tmp_path, monkeypatch, news):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(svodka.UsageError, match="give an INPUT"):
        svodka.digest()
    with pytest.raises(svodka.UsageError, match="svodka init"):
        svodka.update()
    svodka.init(title="Утро")
    svodka.add(news["ru01"])
    assert svodka.init(title="Иное").draft().title == svodka.draft().title == "Утро"
    assert svodka.digest(publish=True).edition == svodka.editions()[0].number == 1
    assert [row.id for row in svodka.search("склад")] == [row.id for row in svodka.export()]
    assert svodka.prune("2026-12-01") == 1 and not svodka.export()


@pytest.mark.parametrize(
    "call",
    [
        {"inputs": "Текст новости", "publish": True},
        {"send": True},
        {"edition": 1, "title": "Иное"},
        {"edition": 2},
        {"granularity": 0.2},
        {"model": "stories.npz"},
    ],
)
def test_a_contradictory_call_publishes_nothing(workspace, call):
    workspace.publish()
    with pytest.raises(svodka.UsageError):
        svodka.digest(workspace=workspace.folder, **call)
    assert len(workspace.editions()) == 1


def test_a_method_warns_once_of_skipped_rows_and_draws_a_bar(workspace, capsys):
    rows = [{"title": "В Заречье открыли мост"}, {"url": "https://outlet.example/empty"}]
    for add in (workspace.add, partial(svodka.add, workspace=workspace.folder)):
        with pytest.warns(svodka.SvodkaWarning, match="row 2|item 2") as caught:
            add(rows, progress=True)
        assert [warning.filename for warning in caught] == [__file__]
    assert "Storing" in capsys.readouterr().err
    with pytest.raises(svodka.UsageError, match="progress"):
        workspace.update(progres=True)


def test_commands_that_group_and_compose_nothing_do_not_load_scipy(workspace, news):
    workspace.add(news["ru01"])
    script = """
import sys, svodka
desk = svodka.Workspace()
desk.update(), desk.hide(1), desk.editions(), desk.sources(), desk.prune("2020-01-01")
sys.exit("scipy" in sys.modules or not list(svodka.export()))
"""
    subprocess.run([sys.executable, "-c", script], cwd=workspace.folder, check=True)
