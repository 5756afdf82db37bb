"""Workspaces that reach only the tests' own loopback servers. All news here is fictional."""

import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

import svodka
from svodka.collect import World

EXAMPLES = Path(__file__).parents[2] / "examples"


class Clock:
    now = datetime(2026, 10, 7, 5, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def workspace(tmp_path, clock):
    made = svodka.Workspace.init(tmp_path, timezone="Europe/Moscow", world=World(clock=clock))
    with (tmp_path / "svodka.toml").open("a", encoding="utf-8") as file:
        file.write("\n[collection]\nrate = 10000\ndeadline = 10\n")
    return made


@pytest.fixture
def configure(workspace):
    """Put lines at the top of svodka.toml, or a table at its end."""

    def write(text):
        path = workspace.folder / "svodka.toml"
        parts = [text, path.read_text(encoding="utf-8")]
        path.write_text("\n".join(parts[::-1] if text[0] == "[" else parts), encoding="utf-8")

    return write


@pytest.fixture(scope="session")
def news():
    """Two days of the examples, by id."""
    return {article.id: article for article in svodka.read(EXAMPLES / "news_ru.jsonl")}


@pytest.fixture(scope="session")
def monday(news):
    return [article for article in news.values() if article.published.day == 5]


@pytest.fixture(scope="session")
def tuesday(news):
    return [article for article in news.values() if article.published.day == 6]


@pytest.fixture
def story_of(workspace):
    return lambda id_: next(a.extra["story"] for a in workspace.export() if a.id == id_)


@pytest.fixture(scope="session")
def ids_in():
    return lambda digest: sorted(a.id for story in digest.stories for a in story.articles)


@pytest.fixture
def kills():
    """A longer run takes a greater number from the environment."""
    return int(os.environ.get("SVODKA_KILLS", "3"))
