"""The command line's help, usage errors and messages, in English and under a Russian locale."""

import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from svodka.cli import app
from svodka.cli.help import help_name
from svodka.messages import catalogue

NEWS = Path(__file__).parents[1] / "examples/news_ru.jsonl"


def contexts(context):
    yield context
    for name, command in getattr(context.command, "commands", {}).items():
        yield from contexts(click.Context(command, context, name))


COMMANDS = list(contexts(click.Context(app, info_name="svodka")))


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.setenv("LC_MESSAGES", "ru_RU.UTF-8")


def test_every_command_and_option_has_its_help_and_no_help_is_unused():
    names = {
        (context.command_path, option and option.name): help_name(context, option)
        for context in COMMANDS
        for option in [None, *context.command.get_params(context)]
        if not isinstance(option, click.Argument)
    }
    assert [place for place, name in names.items() if name is None] == []
    assert set(catalogue("help")) - set(names.values()) == set()
    assert all(re.search("[а-я]", entry["ru"]) for entry in catalogue("help").values())


@pytest.mark.parametrize("context", COMMANDS, ids=lambda context: context.command_path)
def test_russian_help_has_no_english_placeholder(russian, context):
    shown = CliRunner().invoke(app, [*context.command_path.split()[1:], "--help"]).stdout
    assert "Показать эту справку" in shown
    assert set(re.findall(r"\b[A-Z]{3,}\b", shown)) <= {"DOCX", "HTML", "OPML", "TOML", "WARC"}


def test_clicks_own_words_are_russian_too(russian, cli):
    shown = cli("--help").stdout
    assert shown.startswith("Использование: svodka [ПАРАМЕТРЫ] КОМАНДА")
    assert "Параметры:" in shown
    assert re.search(r"Команды:.*digest +Составить сводку", shown, re.DOTALL)
    assert "[по умолчанию: 8000;" in " ".join(cli("serve", "-h").stdout.split())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("digets", "Команды 'digets' нет."),
        ("read", "Не указан аргумент 'ДАННЫЕ...'"),
        ("report x", "Не указан параметр '-o'"),
        ("read x --strikt", "Параметра '--strikt' нет. Возможно, нужно '--strict'?"),
        ("read x --jobs", "После '--jobs' нужно значение."),
        ("read x --jobs 0", "Неверное значение '--jobs': 0 не входит в пределы"),
        ("read x --columns title", "в виде ПОЛЕ=ИМЯ"),
        ("draft --view top", "указано 'top', а допустимы 'shown'"),
        ("remove a b", "Лишний аргумент: b"),
    ],
)
def test_a_usage_error_is_russian(russian, cli, line, said):
    shown = cli(*line.split(), status=2).stderr
    assert "Try" not in shown
    assert said in shown.partition("Ошибка: ")[2]


def test_messages_are_russian_and_rows_are_the_same(cli, monkeypatch):
    english = cli("read", NEWS)
    monkeypatch.setenv("LC_MESSAGES", "ru_RU.UTF-8")
    russian = cli("read", NEWS)
    assert re.fullmatch(r"Read \d+ articles, skipped 0.\n", english.stderr)
    assert re.fullmatch(r"Прочитано публикаций: \d+, пропущено: 0.\n", russian.stderr)
    assert russian.stdout == english.stdout
    assert re.match("Ошибка: .*[а-я]", cli("read", "missing.csv", status=1).stderr)


@pytest.mark.parametrize(
    ("variables", "word"),
    [
        ({"LANG": "ru_RU.UTF-8"}, "Показать"),
        ({"LANG": "ru"}, "Показать"),
        ({"LANG": "Russian_Russia.1251"}, "Показать"),
        ({"LANG": "rue_UA"}, "Show"),
        ({"LANG": "ru_RU.UTF-8", "LC_MESSAGES": "en_GB"}, "Show"),
        ({"LC_MESSAGES": "en_GB", "LC_ALL": "ru_UA"}, "Показать"),
    ],
)
def test_the_locale_chooses_the_language(variables, word):
    shown = CliRunner().invoke(app, ["--help"], env={"LC_MESSAGES": None} | variables).stdout
    assert f"--help  {word}" in re.sub(" {2,}", "  ", shown)
