"""A site's address as a source: discovery, sitemaps and the crawl. All texts are fictional."""

import gzip
import json
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from loopback import Reply, item, redirect, rss
from outlet import article, articles, headline, teasers

import svodka.pages

FEED = rss(item("Мост открыт", "/news/most", text="В Заречье открыли мост через Светлую."))
DECLARED = '<link rel="alternate" type="application/rss+xml" href="{}">'
NEWS = (
    "<news:news><news:publication><news:name>Вестник</news:name></news:publication>"
    "<news:publication_date>2026-10-04T20:00:00Z</news:publication_date>"
    "<news:title>Дом готов</news:title></news:news>"
)


def sitemap(entries, root="urlset", tag="url"):
    return (
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
        'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">'
        + "".join(f"<{tag}><loc>{link}</loc>{more}</{tag}>" for link, more in entries.items())
        + f"</{root}>"
    )


def index(*links):
    return sitemap(dict.fromkeys(links, ""), "sitemapindex", "sitemap")


def headlines(numbers):
    return sorted(map(headline, numbers))


def test_a_declared_feed_is_found_and_remembered(serve, collector):
    head = DECLARED.format("/export.xml") + DECLARED.format("/comments/feed/")
    site = serve({"/": teasers(range(12), head=head), "/export.xml": FEED})
    assert collector.poll(site.url()).title == "Вестник Заречья"
    collector.poll(site.url())
    assert collector.titles == ["Мост открыт"]
    assert site.paths == ["/", "/export.xml", "/export.xml"]


@pytest.mark.parametrize(("menu", "path"), [(["/rss2/all.xml"], "/rss2/all.xml"), ([], "/feed")])
def test_an_undeclared_feed_is_found(serve, collector, menu, path):
    collector.poll(serve({"/": teasers(range(12), menu), path: FEED}).url())
    assert collector.titles == ["Мост открыт"]


def test_a_feed_that_moves_is_found_again(serve, collector):
    site = serve({"/": teasers(range(12), head=DECLARED.format("/old")), "/old": FEED})
    collector.poll(site.url())
    moved = rss(item("Школа открыта", "/news/shkola", text="На Садовой открыли школу."))
    site.routes = {"/": teasers(range(12), head=DECLARED.format("/new")), "/new": moved}
    assert collector.poll(site.url()).error is None
    assert collector.titles == ["Мост открыт", "Школа открыта"]


def test_a_news_sitemap_is_found_in_robots(serve, collector):
    site = serve({"/": teasers(range(12)), "/news.xml": sitemap({"/news/1": NEWS})} | articles([1]))
    site.routes["/robots.txt"] = (
        f"Sitemap: {site.url('/all.xml')}\nSitemap: {site.url('/news.xml')}"
    )
    (found,) = collector.poll(site.url()).found
    assert (found.article.title, found.article.source) == ("Дом готов", "Вестник")
    assert found.article.published.isoformat() == "2026-10-04T20:00:00+00:00"
    assert site.paths == ["/", "/news.xml", "/news/1"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_index_that_lists_itself_and_a_part_that_may_be_packed(serve, collector, pack):
    part = sitemap({"/news/1": "<lastmod>2026-10-05</lastmod>", "/": ""})
    site = serve(
        {
            "/sitemap.xml": index("/sitemap.xml", "/part.xml.gz"),
            "/part.xml.gz": Reply(
                pack(part.encode()), headers={"Content-Type": "application/gzip"}
            ),
            "/news/1": article(1, published="2020-03-02T10:00:00+03:00"),
            "/": teasers(range(12)),
        }
    )
    polled = collector.poll(site.url("/sitemap.xml"))
    assert [found.article.published.year for found in polled.found] == [2020]
    assert polled.report.skipped == {"navigation page": 1}
    assert site.paths.count("/sitemap.xml") == 1
    assert collector.poll(site.url("/sitemap.xml")).found == ()
    assert site.paths.count("/") == site.paths.count("/news/1") == 1


def test_of_a_large_sitemap_the_newest_pages_are_read(serve, collector):
    days = {f"/news/{n}": f"<lastmod>2026-09-{n:02}</lastmod>" for n in (3, 30, 1, 29, 2)}
    site = serve({"/sitemap.xml": sitemap(days)} | articles(range(31)))
    polled = collector.poll(site.url("/sitemap.xml"), pages=2)
    assert collector.titles == headlines([29, 30])
    assert "newest 2 pages" in polled.report.warnings[0]


def test_a_site_without_a_feed_is_crawled_and_each_article_fetched_once(serve, collector):
    site = serve(articles(range(30)))
    site.routes["/"] = teasers(range(10), ["/city", "/logo.png", "http://elsewhere.test/"])
    site.routes["/city"] = teasers(range(8, 20))
    collector.poll(site.url())
    assert collector.titles == headlines(range(20))
    assert "/logo.png" not in site.paths
    assert collector.looked_up == []

    site.requests.clear()
    collector.prune()
    site.routes["/city"] = teasers(range(10, 22))
    assert collector.poll(site.url()).error is None
    assert sorted(site.paths) == ["/", "/city", "/news/20", "/news/21"]

    collector.now += timedelta(days=15)
    assert collector.poll(site.url()).stale


def test_a_doubtful_page_is_judged_by_its_address_and_hides_no_links(serve, collector, monkeypatch):
    read_page = svodka.pages.read_page
    probabilities = {"/blog": 0.8, "/news/123456": 0.3, "/about": 0.3}

    def doubting(content, *, url, **options):
        page = read_page(content, url=url, **options)
        probability = probabilities.get(urlsplit(url).path, page.probability)
        kind = "article" if probability >= 0.5 else "navigation"
        return replace(page, kind=kind, probability=probability)

    monkeypatch.setattr("svodka.pages.read_page", doubting)
    site = serve(articles([*range(20), 123456]) | {"/about": article(30)})
    site.routes |= {"/": teasers(range(10), probabilities), "/blog": teasers(range(10, 20))}
    collector.poll(site.url())
    assert set(collector.titles) >= set(headlines([*range(20), 123456]))
    assert headline(30) not in collector.titles


def test_a_section_is_not_left_for_the_rest_of_the_site(serve, collector):
    site = serve({"/city/": teasers(range(12), ["/sport/"]), "/sport/": teasers(range(20, 32))})
    site.routes |= articles(range(32))
    collector.poll(site.url("/city/"))
    assert collector.titles == headlines(range(12))


def test_one_page_under_two_addresses_is_one_article(serve, collector):
    site = serve({"/": teasers(range(12), ["/news/1?print=1"]), "/news/1?print=1": article(1)})
    site.routes |= articles(range(12))
    collector.poll(site.url())
    assert sorted(each.url for each in collector.articles.values()) == sorted(
        site.url(f"/news/{number}") for number in range(12)
    )


def test_endless_pagination_and_calendars_end(serve, collector):
    def endless(request):
        return teasers(range(12), [f"{request.path.rstrip('/')}/{day}" for day in range(1, 29)])

    site = serve({"*": endless} | articles(range(12)))
    polled = collector.poll(site.url(), pages=60, depth=50)
    assert collector.titles == headlines(range(12))
    assert len(site.paths) <= 65
    assert polled.waiting == 0


def test_a_crawl_follows_the_front_page_to_its_new_home(serve, collector):
    collector.world["is_public"] = lambda address: True
    home = serve({"/": teasers(range(12))} | articles(range(12)))
    collector.poll(serve({"/": redirect(home.url("/", "new.test"))}).url())
    assert collector.titles == headlines(range(12))


@pytest.mark.parametrize("body", ["", "{}", "Идут работы", b"\x89PNG\0\0\0" * 50, "<rss><chan"])
def test_garbage_is_an_error(serve, collector, body):
    polled = collector.poll(serve({"/rss": body}).url("/rss"))
    assert polled.found == ()
    assert "Error" not in polled.error


def test_a_digest_from_a_sites_address(serve, cli, tmp_path):
    site = serve({"/": teasers(range(10), head=DECLARED.format("/rss")), "/rss": FEED})
    result = cli("digest", site.url(), site.url("/gone"), "-o", "today.json")
    digest = json.loads((tmp_path / "today.json").read_bytes())
    assert [story["title"] for part in digest["sections"] for story in part["stories"]] == [
        "В Заречье открыли мост через Светлую"
    ]
    assert "HTTP 404" in result.stderr
