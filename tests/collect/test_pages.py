"""Fetching the pages of entries that lack their full text. All texts are fictional."""

from datetime import timedelta

import pytest
from loopback import STALL, Reply, article_page, item, redirect, rss
from outlet import article, articles, headline, paragraphs, teasers

from svodka.collect import Limits, Source, poll
from svodka.workers import Workers

MORNING = "2026-10-05T08:15:00+03:00"


def summaries(numbers):
    return rss(*(item(headline(n), f"/news/{n}", summary=f"Коротко о доме {n}.") for n in numbers))


def texts(collector):
    return sorted(article.text for article in collector.articles.values())


def is_whole(text):
    return text.endswith("утвердят бюджет.")


def test_the_page_gives_the_text_and_the_feed_the_rest(serve, collector):
    feed = rss(item("Дом готов", "/news/1", summary="Коротко.", published=MORNING))
    site = serve({"/rss": feed, "/other": feed} | articles([1]))
    (found,) = collector.poll(site.url("/rss")).found
    assert (found.article.title, found.article.published.isoformat()) == ("Дом готов", MORNING)
    assert all(paragraph in found.article.text for paragraph in paragraphs(1))
    collector.poll_all([site.url("/rss"), site.url("/other")])
    assert site.paths.count("/news/1") == 1


@pytest.mark.parametrize("trouble", [STALL, Reply(status=503)])
def test_a_missed_page_is_fetched_later_even_if_the_feed_has_moved_on(serve, collector, trouble):
    site = serve({"/rss": summaries([1, 2]), "/news/1": trouble} | articles([2]))
    polled = collector.poll(site.url("/rss"), deadline=1)
    assert (polled.error, polled.waiting) == (None, 1)
    assert "Коротко о доме 1." in texts(collector)
    site.routes |= {"/rss": summaries([2])} | articles([1])
    assert collector.poll(site.url("/rss")).waiting == 0
    assert list(map(is_whole, texts(collector))) == [True, True]


def test_slow_pages_cost_one_deadline_in_all(serve, collector):
    site = serve({"/rss": summaries(range(40)), "*": Reply(article(1), delay=0.7)})
    polled = collector.poll(site.url("/rss"), deadline=1, rate=50)
    assert len(site.paths) <= 1 + 3 * Limits().per_source
    assert polled.waiting >= 28


def test_pages_past_the_limit_wait_for_the_next_poll(serve, collector):
    site = serve({"/rss": summaries(range(5))} | articles(range(5)))
    assert [collector.poll(site.url("/rss"), pages=2).waiting for _ in range(3)] == [3, 1, 0]
    assert list(map(is_whole, texts(collector))) == [True] * 5


def test_a_long_crawl_delay_does_not_outlast_the_poll(serve, collector):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/rss": summaries([1])})
    polled = collector.poll(site.url("/rss"))
    assert (len(polled.found), polled.waiting, site.paths) == (1, 1, ["/rss"])


def test_a_page_that_stays_down_is_given_up_after_a_week(serve, collector):
    site = serve({"/rss": summaries([1]), "/news/1": Reply(status=501)})
    assert collector.poll(site.url("/rss")).waiting == 1
    collector.now += timedelta(days=8)
    polled = collector.poll(site.url("/rss"))
    assert polled.waiting == 0
    assert "gave up" in polled.report.warnings[0]


@pytest.mark.parametrize("reply", [Reply(status=403), redirect("/"), Reply(b"\0\1\2" * 100)])
def test_the_summary_stands_in_for_a_page_that_is_not_the_article(serve, collector, reply):
    site = serve({"/rss": summaries([1]), "/news/1": reply, "/": teasers(range(10, 30))})
    assert collector.poll(site.url("/rss")).waiting == 0
    assert texts(collector) == ["Коротко о доме 1."]


@pytest.mark.parametrize("link", ["/news/1", "/news/1-gotov"])
@pytest.mark.parametrize("is_up", [True, False])
def test_an_edit_is_fetched_again_and_never_costs_the_full_text(serve, collector, link, is_up):
    summary = "В Заречье закончился ремонт, который шёл с апреля."
    site = serve({"/rss": rss(item("Дом", "/news/1", summary=summary, published=MORNING))})
    site.routes |= articles([1])
    collector.poll(site.url("/rss"))
    (before,) = collector.articles.values()
    site.routes = {"/rss": rss(item("Дом готов", link, summary=summary, published=MORNING))}
    if is_up:
        site.routes[link] = article_page("Дом готов", ["Дом принят комиссией.", *paragraphs(1)])
    collector.poll(site.url("/rss"))
    (after,) = collector.articles.values()
    assert (after.id, after.title, after.url) == (before.id, "Дом готов", site.url(link))
    assert is_whole(after.text)
    assert ("комиссией" in after.text) == is_up


def test_articles_whose_pages_say_the_same_stay_apart(serve, collector):
    def entries(*numbers):
        return rss(*(item(headline(n), f"/news/{n}", published=MORNING) for n in numbers))

    site = serve({"*": article(1)})
    for numbers in (1,), (1, 2), (1, 2, 3, 4):
        site.routes["/rss"] = entries(*numbers)
        collector.poll(site.url("/rss"))
        assert collector.titles == sorted(map(headline, numbers))


def test_one_article_as_a_source(serve, collector):
    site = serve(articles([1]))
    polled = collector.poll(site.url("/news/1"))
    assert (polled.single, collector.titles) == (True, [headline(1)])
    assert collector.poll(site.url("/news/1")).found == ()
    assert site.paths == ["/news/1"]


def test_many_pages_give_the_same_on_any_number_of_cores(serve):
    site = serve({"/rss": summaries(range(120))} | articles(range(120)))
    limits = Limits(rate=10_000, per_source=16)
    one, two = (
        poll([Source(site.url("/rss"))], limits=limits, workers=Workers(jobs))[0].found
        for jobs in (1, 2)
    )
    assert one == two
    assert [is_whole(found.article.text) for found in two] == [True] * 120
