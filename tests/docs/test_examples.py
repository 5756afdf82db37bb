"""The examples of the manual, run as they are written, but with fictional sites on loopback."""

import os
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from loopback import item, rss
from mail_server import Mailbox, serving
from manual import PAGES, ROOT, blocks
from outlet import articles, headline, paragraphs, teasers

import svodka
from svodka.cli import app
from svodka.scale import sizes

# They install, test or measure, or need the server that tests/web/test_manual.py gives them.
NOT_RUN = ("pip ", "bash ", "python ", "systemctl ", "loginctl ", "dask ", "api=", "curl ")
# The reports that the reader has corrected and saved under another name, by that name.
SAVED_AS = {"checked.xlsx": "report.xlsx", "проверено.xlsx": "отчёт.xlsx"}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The examples, without the list of real feeds."""
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("*.opml")
    )
    # What the editor's page has the reader download.
    shutil.copy(ROOT / "examples/news_ru.jsonl", tmp_path / "labels.jsonl")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def on_loopback(serve, clone):
    """Turns the addresses in an example into those of a fictional outlet."""
    site = serve({"/": teasers(range(2))} | articles(range(2)))
    entry = item(headline(2), site.url("/news/2"), text=" ".join(paragraphs(2)))
    site.routes |= {"/rss": rss(entry), "/channel": rss(entry)}
    (clone / "examples/feeds.opml").write_text(
        f'<opml><body><outline xmlUrl="{site.url("/rss")}"/></body></opml>', "utf-8"
    )

    def substitute(code):
        code = re.sub(r"(https://\w+\.example|\bt\.me)/", site.url(), code)
        code = re.sub(r"tcp://\S+", "local", code)
        assert not re.search(r"://(?!127\.0\.0\.1:)", code), "an example names a real address"
        return code

    return substitute


def correct_a_tone(report, saved_as):
    book = openpyxl.load_workbook(report)
    [header] = [cell for cell in book.active[1] if cell.value == "Исправленная тональность"]
    header.offset(row=1).value = "негатив"
    book.save(saved_as)


def run_command(line):
    line = re.sub(r"^python run\.py (?!test)", "svodka ", line)
    if line.startswith(NOT_RUN):
        return
    program, *arguments = shlex.split(re.sub(r"^\w+='[^']*' ", "", line), comments=True)
    if program == "cd":
        os.chdir(*arguments)
        return
    if program == "cp":
        shutil.copy(*arguments)
        return
    assert program == "svodka", line
    for name in SAVED_AS.keys() & arguments:
        correct_a_tone(SAVED_AS[name], name)
    if arguments[0] == "serve":
        app.commands["serve"].make_context("serve", arguments[1:])
        return
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.stderr}"
    assert not re.search("Warning|Source failed|Stories: 0", result.stderr), (
        f"{line}\n{result.stderr}"
    )
    assert all(Path(name).stat().st_size for name in re.findall(r" -o (\S+)", line))


def save_settings(code):
    """Write a settings file under the name that its first line gives."""
    path = Path(re.match(r"# (\w+\.toml)\n", code)[1])
    path.write_text(code, "utf-8")
    return path


def run_page(page, clone, on_loopback):
    names = {}
    for language, code in blocks(page, "sh", "python", "toml"):
        os.chdir(clone)
        if language == "python":
            exec(compile(on_loopback(code), page, "exec"), names)
        elif language == "sh":
            for line in on_loopback(code).splitlines():
                run_command(line)
        # A workspace's own settings name servers that do not exist.
        elif not code.startswith("# svodka.toml"):
            save_settings(code)


SENDING = [page for page in PAGES if page.endswith("scheduling.md")]
LARGE = "docs/large-inputs.md"
OTHERS = [page for page in PAGES if blocks(page, "sh", "python") and page not in (*SENDING, LARGE)]


@pytest.mark.parametrize("page", OTHERS)
def test_the_examples_of_a_page_run_in_turn(page, clone, on_loopback):
    run_page(page, clone, on_loopback)


@pytest.mark.parametrize("page", SENDING)
def test_the_examples_of_sending_send_one_message(page, clone, on_loopback):
    mailbox = Mailbox()
    with serving(mailbox) as port:
        Path("svodka.toml").write_text(
            f'[mail]\nhost = "127.0.0.1"\nport = {port}\nsecurity = "none"\n'
            'from = "press@firm.test"\nto = ["director@firm.test"]\n'
        )
        svodka.init(clone).add("examples/news_ru.jsonl")
        run_page(page, clone, on_loopback)
    assert mailbox.recipients == ["director"]


def test_the_examples_of_large_inputs_run_in_shards(clone, on_loopback, monkeypatch):
    monkeypatch.setattr(sizes, "SHARD_WEIGHT", 40_000)
    run_page(LARGE, clone, lambda code: on_loopback(code).replace("local", "local --jobs 1"))
    assert Path("work").is_dir()
    assert Path("shared").is_dir()


@pytest.mark.parametrize(
    "code",
    [pytest.param(code, id=page) for page in PAGES for _, code in blocks(page, "toml")],
)
def test_a_settings_file_is_accepted(code, clone):
    news = {"title": "Мэр сообщил о тарифе на газ в Тишмабанке", "source": "vestnik.example"}
    path = save_settings(code)
    if path.stem == "objects":
        assert svodka.mentions(news, objects=path)
        return
    if path.stem == "svodka":
        shutil.copy("examples/letterhead.docx", clone)
        svodka.init(clone)
        svodka.add(news)
        digest = svodka.digest(output="digest.docx")
    else:
        digest = svodka.digest(news, **{path.stem: path})
    assert len(list(digest.stories)) == 1
