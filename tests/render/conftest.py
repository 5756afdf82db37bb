"""A small digest built by hand. All its text is fictional."""

import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import docx
import pytest

from svodka.model import Article, Coverage, Digest, Overview, Passage, Section, Story
from svodka.render import render_digest

MOSCOW = ZoneInfo("Europe/Moscow")
NOON = datetime(2026, 10, 5, 12, 30, tzinfo=MOSCOW)


def make_story(name, title, *, text="Подробности сообщат позже.", article=None, **fields):
    article = article or Article(name, title, text, f"https://v.example/{name}", "Вестник", NOON)
    passages = (Passage(text, article),)
    return Story(name, title, (Coverage(article, title),), passages, passages, **fields)


@pytest.fixture
def story():
    return make_story


@pytest.fixture
def digest_of():
    def build(*stories, language="ru", **fields):
        return Digest("Сводка", language, (Section("Раздел", stories),), timezone=MOSCOW, **fields)

    return build


@pytest.fixture
def word_lines():
    def read(digest):
        document = docx.Document(io.BytesIO(render_digest(digest, ".docx")))
        return [paragraph.text.replace("\xa0", " ") for paragraph in document.paragraphs]

    return read


@pytest.fixture
def digest():
    best = Article("a", "Мост", "…", "https://v.example/1", "Вестник", NOON, {"тон": "+"})
    other = Article("b", "Новый мост", "…", "https://k.example/2", "Курьер", NOON)
    reprint = Article("c", "Мост", "…", "https://l.example/3", "Лента", NOON)
    lead = Passage("Через Тишму открыли мост.", best, ((20, 24),))
    bridge = Story(
        "bridge",
        "В Озерянске открыли мост",
        (Coverage(best, "Мост", (reprint,)), Coverage(other, "Новый мост")),
        annotation=(lead,),
        text=(lead, Passage("Его строили три года.", best), Passage("Длина — 800 м.", other)),
        outlets=3,
        subheading="Дороги",
        continued=True,
    )
    unshown = make_story("fair", "Открылась ярмарка", shown=False)
    hours = tuple((NOON.replace(minute=0) + timedelta(hours=n), n % 5) for n in range(30))
    return Digest(
        "Сводка новостей",
        "ru",
        (
            Section("Экономика", ()),
            Section("Транспорт", (bridge, unshown), level=2),
            Section("Наука", ()),
            Section("Спорт", (make_story("match", "«Маяк» выиграл матч"),)),
        ),
        top=(bridge,),
        period=(NOON, NOON + timedelta(days=1)),
        timezone=MOSCOW,
        outlets=3,
        overview=Overview(hours, (("Вестник", 3), ("Курьер", 1), ("Лента", 1))),
        left_out={"period": 21},
        failed_sources=(("down.example", "timed out"),),
    )
