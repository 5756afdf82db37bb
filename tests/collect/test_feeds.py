"""Polling a feed again and again. All texts are fictional."""

from datetime import timedelta

import pytest
from loopback import Reply, item, redirect, rss

from svodka.collect import Source, poll

BRIDGE = (
    "В Заречье открыли мост через Светлую. Его строили три года, и он обошёлся в 2 млрд рублей."
)
SCHOOL = "Школа на улице Садовой примет первых учеников в ноябре, сообщили в управе района."
MORNING = "Mon, 05 Oct 2026 09:30:00 +0300"


def numbered(*numbers):
    return rss(
        *(
            item(
                f"Новость {n}", f"/news/{n}", text=f"Текст {n}.", published=f"2026-10-05T{n:02}:10Z"
            )
            for n in numbers
        )
    )


def test_only_what_is_new_comes_back(serve, collector):
    site = serve({"/rss": numbered(2, 1)})
    first = collector.poll(site.url("/rss"))
    assert (first.title, len(first.found)) == ("Вестник Заречья", 2)
    site.routes["/rss"] = numbered(3, 2, 1)
    collector.prune()
    second = collector.poll(site.url("/rss"))
    assert [found.article.title for found in second.found] == ["Новость 3"]
    assert not second.overflowed
    assert not second.stale


def test_validators_survive_a_bare_304_and_an_old_etag_hides_nothing(serve, collector):
    validators = {"ETag": '"v1"', "Last-Modified": "Mon, 05 Oct 2026 02:00:00 GMT"}
    site = serve()
    for reply in Reply(numbered(1), 200, validators), Reply(status=304):
        site.routes["/rss"] = reply
        assert collector.poll(site.url("/rss")).error is None
    site.routes["/rss"] = Reply(numbered(2, 1), 200, validators)
    collector.poll(site.url("/rss"))
    assert site.requests[-1].headers["If-None-Match"] == '"v1"'
    assert site.requests[-1].headers["If-Modified-Since"] == validators["Last-Modified"]
    assert collector.titles == ["Новость 1", "Новость 2"]


def test_a_poll_whose_result_was_not_saved_can_be_repeated(serve, collector):
    site = serve({"/rss": numbered(1)})
    source = Source(site.url("/rss"), state=collector.poll(site.url("/rss")).state)
    site.routes["/rss"] = Reply(numbered(2, 1), headers={"ETag": '"v2"'})
    assert [len(poll([source])[0].found) for _ in range(2)] == [1, 1]
    assert "If-None-Match" not in site.requests[-1].headers


@pytest.mark.parametrize("tag", ["yandex:full-text", "turbo:content", "content:encoded"])
def test_a_full_text_spares_the_page(serve, collector, tag):
    entry = f"<item><title>Мост</title><link>/news/1</link><{tag}>{BRIDGE}</{tag}></item>"
    spaces = '<rss xmlns:yandex="http://news.yandex.ru" xmlns:turbo="http://turbo.yandex.ru" '
    site = serve({"/rss": rss(entry).replace("<rss ", spaces)})
    assert collector.poll(site.url("/rss")).found[0].article.text == BRIDGE
    assert site.paths == ["/rss"]


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("cp1251", "cp-1251"), ("koi8-r", "koi8-r"), ("utf-8", "windows-1251")],
)
def test_encodings(serve, collector, encoding, label):
    body = rss(item("Мост", "/news/1", text=BRIDGE)).replace("utf-8", label).encode(encoding)
    site = serve({"/rss": Reply(body, headers={"Content-Type": f"text/xml; charset={label}"})})
    assert collector.poll(site.url("/rss")).found[0].article.text == BRIDGE


def test_links_count_from_the_final_address(serve, collector):
    site = serve({"/rss": redirect("/new/rss"), "/new/rss": rss(item("Мост", "1", text=BRIDGE))})
    assert collector.poll(site.url("/rss")).found[0].article.url == site.url("/new/1")


def versions(serve, collector, *feeds):
    site = serve()
    for feed in feeds:
        site.routes["/rss"] = feed
        collector.poll(site.url("/rss"))
    return collector.titles


@pytest.mark.parametrize(
    "link",
    [
        "http://vestnik.example/news/1?utm_source=rss&utm_medium=feed",
        "http://vestnik.example/news/1#comments",
        "https://www.vestnik.example/news/1/",
    ],
)
def test_spellings_of_one_link_are_one_article(serve, collector, link):
    first = item("Мост", "http://vestnik.example/news/1", text=BRIDGE, guid="a")
    second = item("Мост открыт", link, text=SCHOOL, guid="b")
    assert versions(serve, collector, rss(first), rss(second)) == ["Мост открыт"]


@pytest.mark.parametrize("published", [MORNING, "Mon, 05 Oct 2026 10:45:00 +0300"])
def test_an_edited_headline_with_a_new_slug_and_guid(serve, collector, published):
    text = f"{BRIDGE} {SCHOOL}"
    before = rss(item("Мост откроют", "/most-otkroyut", text=text, guid="a", published=MORNING))
    after = rss(item("Мост открыт", "/most-otkryt", text=text, guid="b", published=published))
    assert versions(serve, collector, before, after) == ["Мост открыт"]


def test_a_reused_guid_joins_nothing(serve, collector):
    bridge = item("Мост", "/news/1", text=BRIDGE, guid="1", published=MORNING)
    school = item("Школа", "/news/2", text=SCHOOL, guid="1", published=MORNING)
    assert versions(serve, collector, rss(bridge), rss(school)) == ["Мост", "Школа"]


def test_one_template_for_two_cities_is_two_articles(serve, collector):
    text = "Погода в {} на понедельник: облачно, днём до +7, ветер западный, без осадков."
    feeds = [
        rss(item(f"Погода в {city}", f"/weather/{n}", text=text.format(city), published=MORNING))
        for n, city in enumerate(["Заречье", "Светлогорье"])
    ]
    assert len(versions(serve, collector, *feeds)) == 2


@pytest.mark.parametrize("link", [None, "/", "/live#{}"])
def test_entries_without_links_of_their_own_stay_apart(serve, collector, link):
    bridge = item("Мост", link and link.format(1), summary=BRIDGE)
    school = item("Школа", link and link.format(2), summary=SCHOOL)
    assert versions(serve, collector, *[rss(bridge, school)] * 2) == ["Мост", "Школа"]


def test_an_overflow_is_reported(serve, collector):
    site = serve({"/rss": numbered(2, 1)})
    assert not collector.poll(site.url("/rss")).overflowed
    site.routes["/rss"] = numbered(9, 8)
    assert collector.poll(site.url("/rss")).overflowed


@pytest.mark.parametrize("feed", [numbered(1), rss(item("Без даты", "/news/1", text=BRIDGE))])
def test_a_silent_feed_goes_stale(serve, collector, feed):
    url = serve({"/rss": feed}).url("/rss")
    assert not collector.poll(url).stale
    collector.now += timedelta(days=15)
    assert collector.poll(url).stale


def test_a_maintenance_page_is_an_error_and_no_reason_to_start_over(serve, collector):
    site = serve({"/rss": numbered(1)})
    collector.poll(site.url("/rss"))
    site.routes["/rss"] = "<html><body><p>Идут работы</p></body></html>"
    assert "no longer a feed" in collector.poll(site.url("/rss")).error
    site.routes["/rss"] = numbered(2, 1)
    assert len(collector.poll(site.url("/rss")).found) == 1


def test_a_telegram_channel_is_read_back_to_the_last_poll(serve, collector):
    def page(last):
        posts = "".join(
            f'<div class="tgme_widget_message" data-post="zarechye/{n}">'
            f'<div class="tgme_widget_message_text js-message_text">Запись номер {n}</div>'
            f'<a class="tgme_widget_message_date" href="https://t.me/zarechye/{n}">'
            f'<time datetime="2026-10-05T{n:02}:00:00+00:00"></time></a></div>'
            for n in (last - 1, last)
        )
        older = f'href="/s/zarechye?before={last - 1}"'
        more = f'<link rel="prev" {older}><a class="tme_messages_more" data-before="1" {older}></a>'
        return f'<html><body class="tgme_channel_history">{more * (last > 2)}{posts}</body></html>'

    site = serve({f"/s/zarechye?before={n + 1}": page(n) for n in (2, 4, 6)})
    for last in (4, 8):
        site.routes["/s/zarechye"] = page(last)
        polled = collector.poll(site.url("/s/zarechye"))
        assert (len(collector.articles), polled.overflowed) == (last, False)
    assert site.paths.count("/s/zarechye?before=3") == 1
