"""What a document says about stories, counts and dates. All text is fictional."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from lxml import html

from svodka.model import Article, Coverage, Overview, Passage
from svodka.render import render_digest

at = datetime.fromisoformat


@pytest.mark.parametrize(
    ("language", "count", "expected"),
    [
        ("ru", 1, "1 публикация"),
        ("ru", 3, "3 публикации"),
        ("ru", 11, "11 публикаций"),
        ("ru", 112, "112 публикаций"),
        ("ru", 4621, "4 621 публикация"),
        ("en", 1, "1 article"),
        ("en", 4621, "4,621 articles"),
    ],
)
def test_plurals(digest_of, word_lines, language, count, expected):
    lines = word_lines(digest_of(language=language, left_out={"blocked": count}))
    assert lines[-1].endswith(f": {expected}.")


@pytest.mark.parametrize(
    ("since", "until", "expected"),
    [
        ("2026-10-05T08:00+03:00", "2026-10-05T20:00+03:00", "5 октября 2026 года"),
        ("2026-10-05T08:00+03:00", "2026-10-05T22:00Z", "5–6 октября 2026 года"),
        ("2026-09-30T08:00Z", "2026-10-01T08:00Z", "30 сентября – 1 октября 2026 года"),
        ("2026-12-31T08:00Z", "2027-01-01T08:00Z", "31 декабря 2026 – 1 января 2027 года"),
    ],
)
def test_period(digest_of, word_lines, since, until, expected):
    assert word_lines(digest_of(period=(at(since), at(until))))[1] == expected


@pytest.mark.parametrize(
    ("published", "expected"),
    [
        ("2026-10-05T22:15Z", "v.example · 6 октября, 01:15"),
        ("2026-10-05T00:00+10:00", "v.example · 5 октября"),
        ("1970-01-01T00:00Z", "v.example · 1 января 1970"),
        ("9999-12-31T23:59Z", "v.example · 31 декабря 9999"),
    ],
)
def test_times_are_local_and_dates_stay_dates(story, digest_of, word_lines, published, expected):
    article = Article(url="https://www.v.example/1", published=at(published))
    period = (at("2026-10-05T08:00Z"),) * 2
    assert expected in word_lines(digest_of(story("s", "Мост", article=article), period=period))


@pytest.mark.parametrize(
    ("detail", "expected"),
    [
        ("headlines", []),
        ("brief", ["Через Тишму открыли мост.", "Также пишут: Курьер", "Перепечатки (1): Лента"]),
        (
            "full",
            [
                "Через Тишму открыли мост. Его строили три года.",
                "Длина — 800 м. (Курьер)",
                "Также пишут:",
                "Курьер, 5 октября, 12:30 — Новый мост",
                "Перепечатки (1): Лента",
            ],
        ),
    ],
)
def test_detail(digest, word_lines, detail, expected):
    lines = word_lines(replace(digest, detail=detail))
    start = lines.index("В Озерянске открыли мост") + 2
    assert lines[start : lines.index("Ещё 1 сюжет раздела не вошёл в документ.")] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Мост открыт. Едут машины.", "Едут машины."),
        ("Мост открыт\nЕдут машины.", "Едут машины."),
        ("Мост открыт для машин.", "Мост открыт для машин."),
    ],
)
def test_the_full_text_does_not_repeat_the_headline(story, digest_of, word_lines, text, expected):
    assert word_lines(digest_of(story("s", "Мост открыт", text=text), detail="full"))[5:] == [
        expected
    ]


def test_a_story_of_thousands_of_articles_stays_short(story, digest_of, word_lines):
    articles = [Article(url=f"https://s{n // 2}.example/{n}") for n in range(5000)]
    coverage = tuple(Coverage(article, "Мост", (article,)) for article in articles)
    lines = word_lines(digest_of(replace(story("s", "Мост"), coverage=coverage)))
    assert lines[-2].startswith("Также пишут: s1.example, s2.example, s3.example")
    assert lines[-2].endswith("s12.example и ещё 4 986")
    assert lines[-1].startswith("Перепечатки (5 000): ")
    assert len("".join(lines)) < 600


def test_articles_of_one_outlet_are_numbered(story, digest_of, word_lines):
    coverage = tuple(Coverage(Article(url=f"https://v.example/{n}"), "Мост") for n in range(3))
    lines = word_lines(digest_of(replace(story("s", "Мост"), coverage=coverage)))
    assert lines[-1] == "Ещё в том же источнике: v.example (1, 2)"


def test_a_subheading_outlives_its_story(story, digest_of, word_lines):
    digest = digest_of(story("a", "Мост", subheading="Дороги", shown=False), story("b", "Тоннель"))
    assert word_lines(digest)[2:5] == ["Раздел", "Дороги", "Тоннель"]


def test_a_section_with_no_story_shown_is_only_named(story, digest_of, word_lines):
    lines = word_lines(digest_of(story("a", "Мост", shown=False)))
    assert "Раздел" not in lines
    assert lines[-1] == "Целиком не вошли разделы: «Раздел»."


def test_overlapping_highlights_repeat_no_text(story, digest_of):
    passage = Passage("Атомная станция открыта.", Article(), ((8, 15), (0, 10)))
    digest = digest_of(replace(story("s", "АЭС"), annotation=(passage,)))
    assert "<b>Атомная станция</b> открыта." in render_digest(digest, ".html").decode()


def test_a_long_timeline_is_merged_without_loss(story, digest_of):
    hours = tuple((at("2026-10-05T00:00+03:00") + timedelta(hours=n), 1) for n in range(70))
    page = html.fromstring(render_digest(digest_of(overview=Overview(hours)), ".html"))
    assert page.xpath("//*[@class='columns']//span/text()") == ["3"] * 23 + ["1"]
    assert page.xpath("//*[@class='ticks']/span/text()")[1] == "5 октября 2026, 12:00"


def test_the_site_of_a_well_known_outlet_prints_as_its_name(story, digest_of, word_lines):
    assert "ТАСС" in word_lines(digest_of(story("s", "Мост", article=Article(source="tass.ru"))))
