"""The main job from the command line. All news here is fictional."""

import io
import json
import os
import signal
import subprocess
import sys

import docx
import pytest
from digest.news import EXAMPLES, example_rows

import svodka


def test_digest_writes_every_output(cli, tmp_path):
    result = cli(
        "digest", EXAMPLES / "news_ru.jsonl", "-o", "d.docx", "-o", "d.html", "-o", "d.json"
    )
    assert "Read 60 articles" in result.stderr and not result.stdout
    data = json.loads((tmp_path / "d.json").read_text("utf-8"))
    stories = [story for section in data["sections"] for story in section["stories"]]
    articles = [article for story in stories for article in story["articles"]]
    reprints = [reprint for article in articles for reprint in article["reprints"]]
    assert reprints
    assert sorted(a["id"] for a in articles + reprints) == sorted(r["id"] for r in example_rows())
    assert len(docx.Document(tmp_path / "d.docx").paragraphs) > 2 * len(stories)
    assert "Перепечатки" in (tmp_path / "d.html").read_text("utf-8")


def test_help_loads_no_numeric_library():
    command = [sys.executable, "-X", "importtime", "-m", "svodka", "--help"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "digest" in result.stdout
    assert not any(name in result.stderr for name in ("numpy", "scipy", "pandas", "sklearn"))


@pytest.mark.parametrize(("output", "status"), [("missing/d.docx", 1), ("d.rtf", 2)])
def test_a_bad_output_is_named_before_any_work(cli, tmp_path, output, status):
    result = cli("digest", "absent.jsonl", "-o", "good.html", "-o", output, status=status)
    assert os.path.normpath(output) in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "d.html").write_text("yesterday", "utf-8")
    command = [sys.executable, "-m", "svodka", "digest", "-", "-o", "d.html"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, cwd=tmp_path
    ) as run:
        # More than a pipe holds, so that the command is surely at work when this returns.
        run.stdin.write((EXAMPLES / "news_ru.jsonl").read_bytes() * 5)
        run.stdin.flush()
        run.send_signal(signal.SIGINT)
        errors = run.communicate()[1]
    assert run.returncode == 1 and b"Traceback" not in errors
    assert [(p.name, p.read_text("utf-8")) for p in tmp_path.iterdir()] == [("d.html", "yesterday")]


@pytest.mark.parametrize(
    "call",
    [
        ("reprints", "news/a.jsonl", "-o", "news/../news/a.jsonl"),
        ("stories", "news", "-o", "news/a.jsonl"),
        ("evaluate", "rubrics", "news/a.jsonl", "-o", "news/a.jsonl"),
    ],
)
def test_an_input_is_never_written_over(cli, tmp_path, call):
    path = tmp_path / "news" / "a.jsonl"
    path.parent.mkdir()
    path.write_text('{"text": "Мост открыт."}', "utf-8")
    assert "input" in cli(*call, status=2).stderr
    assert path.read_text("utf-8") == '{"text": "Мост открыт."}'


def test_python_does_not_write_a_digest_over_its_input(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('[{"text": "Мост открыт."}]', "utf-8")
    with pytest.raises(svodka.UsageError, match="also an input"):
        svodka.digest(str(path), path)


def test_an_open_file_is_not_taken_for_a_list_of_texts():
    with pytest.raises(svodka.UsageError, match="StringIO"):
        svodka.digest(io.StringIO('{"text": "Мост открыт."}'))


def test_help_survives_an_output_without_cyrillic(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "--columns" in cli("read", "--help").stdout


@pytest.mark.parametrize(
    "run",
    [
        svodka.read,
        svodka.stories,
        lambda name: svodka.reprints(svodka.read(name))[:1],
        lambda name: svodka.classify("Мост открыт.", examples=name),
        lambda name: svodka.evaluate(
            "stories", [{"id": "x", "text": "Мост."}, {"id": "y", "text": "Сад."}], pairs=name
        ),
    ],
)
def test_rows_are_not_written_over_what_their_run_read(run, tmp_path, monkeypatch):
    table = "text,rubric,a,b,same\nМост открыт.,Город,x,y,no\nМатч сыгран.,Спорт,y,x,no\n"
    path = tmp_path / "a.csv"
    path.write_text(table, "utf-8")
    monkeypatch.chdir(tmp_path)
    rows = run("a.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(svodka.UsageError, match="also an input"):
        rows.write(path)
    assert path.read_text("utf-8") == table


def test_a_finished_digest_is_not_written_over_its_input(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("Мост открыт.", "utf-8")
    with pytest.raises(svodka.UsageError, match="also an input"):
        svodka.digest(path).write(path)
