"""What differs on Windows and macOS. Most of it passes trivially elsewhere. Texts are fictional."""

import json
import shutil
import signal
import socket
import sys
import threading
import time
import unicodedata
from pathlib import Path

import pytest
from loopback import STALL

import svodka
from svodka.collect import Limits, Source, poll

EXAMPLES = Path(__file__).parents[2] / "examples"
NEWS = EXAMPLES / "news_ru.jsonl"
TEXT = "В Заречье открыли мост через Светлую. Его строили четыре года, и теперь путь стал короче."

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses this")


def ids(result):
    return sorted(json.loads(line)["id"] for line in result.stdout.splitlines())


def write_notes(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / f"{name}.txt").write_text(f"{TEXT} {name}", encoding="utf-8")


def test_wildcards_that_the_shell_left_are_expanded(cli, tmp_path):
    write_notes(tmp_path / "почта [май]", "мост 1", "мост 2", "парк")
    pattern = Path("почта [май]", "мост*.txt")
    assert ids(cli("read", pattern)) == ["мост 1", "мост 2"]
    assert "no such file" in cli("read", "*.csv", status=1).stderr


def test_an_output_that_a_wildcard_matches_is_kept(cli, tmp_path):
    copy = Path(shutil.copy(NEWS, tmp_path))
    assert "also an input" in cli("read", "*.jsonl", "-o", copy.name, status=2).stderr
    assert copy.read_bytes() == NEWS.read_bytes()


def test_brackets_are_part_of_a_name(cli, tmp_path):
    write_notes(tmp_path, "мост[1]", "мост1")
    assert ids(cli("read", "мост[1].txt")) == ["мост[1]"]


def test_queries_and_titles_are_not_taken_for_wildcards_or_variables(cli, tmp_path):
    write_notes(tmp_path, "зареченское")
    title = "$PATH и $$"
    cli("digest", "зареченское.txt", "--query", "зареч*", "--title", title, "-o", "out.json")
    digest = json.loads((tmp_path / "out.json").read_bytes())
    assert digest["title"] == title
    assert TEXT[:20] in str(digest)


def test_a_tilde_that_the_shell_left_is_the_home_folder(cli, tmp_path, monkeypatch):
    (home := tmp_path / "Ирина").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    cli("read", NEWS, "-o", Path("~", "статьи.csv"))
    assert (home / "статьи.csv").exists()


def test_a_name_in_decomposed_form_gives_the_usual_id(tmp_path):
    write_notes(tmp_path, unicodedata.normalize("NFD", "Новый район"))
    assert [article.id for article in svodka.read(tmp_path)] == ["Новый район"]


def another_spelling(path):
    """Where case matters, a hard link is the nearest thing."""
    other = path.with_name(path.name.title())
    if not other.exists():
        other.hardlink_to(path)
    return other


def test_an_input_is_not_overwritten_under_another_spelling(cli, tmp_path):
    copy = Path(shutil.copy(NEWS, tmp_path))
    assert "also an input" in cli("read", copy, "-o", another_spelling(copy), status=2).stderr


def test_a_template_is_not_overwritten_under_another_spelling(tmp_path):
    copy = Path(shutil.copy(EXAMPLES / "letterhead.docx", tmp_path))
    with pytest.raises(svodka.UsageError, match="it is the template"):
        svodka.digest(NEWS, another_spelling(copy), template=copy)


@on_windows
def test_a_time_in_the_name_of_an_output_is_explained(tmp_path):
    with pytest.raises(svodka.OutputError, match="allows no ':'"):
        svodka.digest(NEWS, tmp_path / "сводка 08:00.docx")
    assert not any(tmp_path.iterdir())


@on_windows
def test_a_digest_that_is_open_in_word_stops_the_edition(tmp_path):
    import _winapi

    workspace = svodka.init(tmp_path / "Обзор #1 100%")
    workspace.add([{"title": "Мост открыт", "text": TEXT}])
    page, document = tmp_path / "today.html", tmp_path / "today.docx"
    document.write_bytes(b"yesterday")
    access, share_reading = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 1
    word = _winapi.CreateFile(str(document), access, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(svodka.OutputError, match="open in Word"):
            workspace.publish([document, page])
    finally:
        _winapi.CloseHandle(word)
    assert document.read_bytes() == b"yesterday"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["today.docx", "Обзор #1 100%"]
    assert workspace.publish(document).edition == 1


def test_backslashes_in_settings_are_explained(tmp_path):
    (tmp_path / "svodka.toml").write_text(r'template = "C:\Бланки\наш.docx"', encoding="utf-8")
    with pytest.raises(svodka.UsageError, match="backslashes"):
        svodka.Workspace(tmp_path).digest()


def test_dates_before_1970(tmp_path):
    days = ["1899-12-30", "1961-04-12", "2026-10-05"]
    articles = [{"text": f"{TEXT} {n}", "published": day} for n, day in enumerate(days)]
    outputs = [tmp_path / f"old.{kind}" for kind in ("docx", "html", "xlsx", "atom", "json")]
    svodka.digest(articles, outputs)
    assert all(day in outputs[-1].read_text("utf-8") for day in days)
    workspace = svodka.init(tmp_path / "press")
    workspace.add(articles)
    assert len(workspace.search("мост")) == len(days)


@pytest.mark.parametrize("encoding", ["cp866", "cp1251", "utf-16"])
def test_text_as_a_windows_shell_saves_it(tmp_path, encoding):
    (tmp_path / "мост.txt").write_bytes(f"Мост открыт\r\n{TEXT}\r\n".encode(encoding))
    (article,) = svodka.read(tmp_path)
    assert (article.title, article.text) == ("Мост открыт", TEXT)


@pytest.mark.parametrize("encoding", ["cp866", "cp1251", "cp1252"])
def test_pipes_carry_utf8_under_any_code_page(cli, monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    text = f"{TEXT} 100 ₽"
    assert json.loads(cli("read", "-", stdin=json.dumps({"text": text})).stdout)["text"] == text
    assert "no such file" in cli("read", "100 ₽.csv", status=1).stderr


def test_a_busy_port_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = cli("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "try another --port" in message
    assert "Unknown error" not in message


def test_ctrl_c_does_not_wait_for_a_silent_server(serve):
    def press_ctrl_c(request):
        # As on Windows, the signal comes in a thread of its own and wakes no other.
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        return STALL

    site, deadline = serve({"/rss": press_ctrl_c}), 20
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        poll([Source(site.url("/rss"))], limits=Limits(rate=10_000, deadline=deadline))
    assert time.monotonic() - started < deadline / 2
