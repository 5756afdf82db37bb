"""Dates, authors, outlets and addresses. All pages and names are fictional."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from pages.fictional_pages import article, english_article, json_ld, meta

from svodka.pages import read_page

MOSCOW = ZoneInfo("Europe/Moscow")
FETCHED = datetime(2024, 3, 7, 12, tzinfo=MOSCOW)
NEWS = {"@type": "NewsArticle"}


def published(markup, **options):
    moment = read_page(markup, zone=MOSCOW, **options).published
    return moment and moment.isoformat(timespec="minutes")


def line(text):
    return f'<div class="date">{text}</div>'


@pytest.mark.parametrize(
    "parts",
    [
        {"head": meta("article:published_time", "2024-03-05T14:30:00+03:00")},
        {"head": json_ld(**{"@graph": [NEWS | {"datePublished": "2024-03-05T14:30"}]})},
        {"byline": '<time datetime="2024-03-05T14:30+03:00">во вторник</time>'},
        {"byline": line("5 марта 2024, 14:30")},
        {"byline": "<div><span>14:30</span><span>05.03.2024</span></div>"},
        {"byline": line("Обновлено 06.03.2024 09:00") + line("05.03.2024 14:30")},
        {"byline": line("5 марта 2024, 14:30"), "head": meta("date", "2024-03-05")},
        {"byline": line("5 марта 2024, 14:30"), "head": meta("date", "2099-01-01T00:01")},
        {"head": json_ld(**NEWS, datePublished="2024-03-05T14:30", dateModified="2025-01-01")},
        {
            "byline": line("Опубликовано 5 марта 2024, 14:30"),
            "head": json_ld(**NEWS, datePublished="2025-01-01T10:00"),
        },
    ],
)
def test_the_time_of_publication(parts):
    assert published(article(**parts)) == "2024-03-05T14:30+03:00"


def test_yesterday_is_counted_from_the_fetch():
    markup = article(byline=line("Вчера, 15:33"))
    assert published(markup, fetched=FETCHED) == "2024-03-06T15:33+03:00"
    assert published(markup) is None


def test_the_address_gives_the_date_only_if_nothing_else_does():
    url = "https://vestnik.example/2021/02/03/most"
    assert published(article(), url=url) == "2021-02-03T00:00+03:00"
    assert published(article(head=meta("date", "2024-03-05")), url=url).startswith("2024-03-05")
    assert published(article(), url=url.replace("2021", "2031"), fetched=FETCHED) is None


@pytest.mark.parametrize(("locale", "day"), [("en_GB", "03-05"), ("en_US", "05-03"), ("en", None)])
def test_slashes_follow_the_country(locale, day):
    found = published(english_article(line("05/03/2024"), meta("og:locale", locale)))
    assert (found and found[5:10]) == day


@pytest.mark.parametrize(
    "parts",
    [
        {"head": json_ld(**NEWS, author=[{"name": "Вера Мостова"}, "Илья Паромов"])},
        {"head": meta("author", "Вера Мостова, Илья Паромов")},
        {"byline": "<p>Авторы: <a href=/1>Вера Мостова</a> и <a href=/2>Илья Паромов</a></p>"},
        {"byline": '<span class="author">Вера Мостова, Илья Паромов, корреспондент</span>'},
        {
            "head": meta("og:site_name", "Вестник") + meta("author", "Вестник"),
            "byline": "<p>Текст: Вера Мостова, Илья Паромов</p>",
        },
    ],
)
def test_authors(parts):
    assert read_page(article(**parts)).authors == ("Вера Мостова", "Илья Паромов")


def test_an_english_byline_with_a_date():
    found = read_page(english_article("<p>By Ann Harbour on March 5, 2024</p>"))
    assert (found.authors, found.published.day) == (("Ann Harbour",), 5)
    assert "Ann Harbour" not in found.text


def test_the_outlet_and_the_canonical_address():
    head = meta("og:site_name", "Вестник") + '<link rel="canonical" href="/news/1">'
    found = read_page(article(head=head), url="https://www.vestnik.example/amp/1")
    assert (found.outlet, found.url) == ("Вестник", "https://www.vestnik.example/news/1")
    assert (found.to_article("1").source, found.to_article("1").url) == (found.outlet, found.url)


@pytest.mark.parametrize("canonical", ["https://vestnik.example/", "javascript:go()", "http://["])
def test_a_canonical_address_that_cannot_be_right(canonical):
    url = "https://www.vestnik.example/news/1"
    found = read_page(article(head=f'<link rel="canonical" href="{canonical}">'), url=url)
    assert (found.url, found.outlet) == (url, "vestnik.example")


@pytest.mark.parametrize("thing", ["{", "[[[[1]]]]", '{"@type": "Article", "author": [[null], 5]}'])
def test_broken_json_ld_is_passed_over(thing):
    found = read_page(article(head=f'<script type="application/ld+json">{thing}</script>'))
    assert (found.kind, found.authors) == ("article", ())
