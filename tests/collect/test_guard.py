"""Where links and redirects may lead. All texts are fictional.

Every name resolves to the loopback interface, so even a broken guard reaches only servers of
these tests. Other addresses are given to the predicate alone, which opens no connection.
"""

import ipaddress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Reply, item, redirect, rss

from svodka.collect import Source, World, poll

FEED = rss(item("Мост открыт", "/news/1", text="В Заречье открыли мост через Светлую."))
is_public = World().is_public

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192
    168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00:ec2::254 ff0e::1 ::7f00:1
    64:ff9b:1::a00:1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["5.6.7.8", "2a00:1::1"])
def test_public_addresses(address):
    assert is_public(address)


@given(st.ip_addresses(v=4))
def test_wrapping_in_ipv6_changes_nothing(address):
    six_to_four = ipaddress.IPv6Address(b"\x20\x02" + address.packed + bytes(10))
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}", str(six_to_four)):
        assert is_public(wrapped) == is_public(str(address))


@pytest.mark.parametrize("host", ["inner.test", "news.test", "127.0.0.1", "2130706433", "127.1"])
def test_content_cannot_lead_to_another_private_service(serve, collector, host):
    inner = serve({"*": FEED})
    link = inner.url("/secret", host)
    site = serve(
        {
            "/moved": redirect(link),
            "/rss": rss(item("Мост открыт", link, summary="Коротко.")),
            "/index.xml": f"<sitemapindex><sitemap><loc>{link}</loc></sitemap></sitemapindex>",
        }
    )
    urls = [site.url(path, "news.test") for path in ("/moved", "/index.xml", "/rss")]
    moved, index, feed = collector.poll_all(urls)
    assert inner.requests == []
    assert moved.error
    assert index.error
    assert feed.found[0].article.text == "Коротко."


def test_robots_cannot_redirect_there_either(serve, collector):
    inner = serve()
    site = serve({"/robots.txt": redirect(inner.url("/secret")), "/rss": FEED})
    assert "not a public address" in collector.poll(site.url("/rss")).error
    assert inner.requests == []


def test_one_typed_host_is_not_open_to_another_source(serve, collector):
    inner = serve({"/rss": FEED})
    site = serve({"/rss": redirect(inner.url("/secret"))})
    _, outer = collector.poll_all([inner.url("/rss"), site.url("/rss")])
    assert "not a public address" in outer.error
    assert inner.paths == ["/rss"]


def test_an_online_list_vouches_for_its_own_host_alone(serve, collector):
    inner, site = serve({"/rss": FEED}), serve({"/rss": FEED})
    outlines = "".join(f'<outline xmlUrl="{each.url("/rss")}"/>' for each in (site, inner))
    site.routes["/feeds.opml"] = f"<opml><body>{outlines}</body></opml>"
    own, foreign = poll(collector.poll(site.url("/feeds.opml")).listed)
    assert own.found
    assert "not a public address" in foreign.error
    assert inner.requests == []
    assert poll([Source(inner.url("/rss"))])[0].found


def test_only_http_is_followed(serve, collector, tmp_path):
    (tmp_path / "feed.xml").write_text(FEED, encoding="utf-8")
    site = serve({"/rss": redirect((tmp_path / "feed.xml").as_uri())})
    assert "not to an http or https address" in collector.poll(site.url("/rss")).error


def test_a_public_host_is_reached_at_the_address_that_was_judged(serve, collector):
    collector.world["is_public"] = lambda address: True
    mirror = serve({"/rss": FEED})
    site = serve({"/rss": redirect(mirror.url("/rss", "mirror.test"))})
    polled = collector.poll(site.url("/rss"))
    assert polled.found[0].article.url == mirror.url("/news/1", "mirror.test")
    assert collector.looked_up == ["mirror.test"]


def test_every_address_of_a_name_must_be_public(serve, collector):
    verdicts = iter([True, False])
    collector.world = {
        "resolve": lambda _: ["127.0.0.1"] * 2,
        "is_public": lambda _: next(verdicts),
    }
    inner = serve({"/rss": FEED})
    site = serve({"/rss": redirect(inner.url("/rss", "mixed.test"))})
    assert "not a public address" in collector.poll(site.url("/rss")).error


def test_the_same_rules_hold_behind_a_proxy(serve, collector, monkeypatch):
    proxy, direct = serve(), serve({"/rss": FEED})
    feed, moved = proxy.url("/rss", "news.test"), proxy.url("/moved", "news.test")
    proxy.routes = {feed: FEED, moved: redirect(proxy.url("/secret", "inner.test"))}
    monkeypatch.setenv("http_proxy", proxy.url("", "anna:hush@127.0.0.1"))
    monkeypatch.setenv("no_proxy", "direct.test")
    results = collector.poll_all([feed, moved, direct.url("/rss", "direct.test")])
    assert [bool(polled.found) for polled in results] == [True, False, True]
    assert "not a public address" in results[1].error
    assert sorted(proxy.paths) == [moved, feed]
    assert all("Proxy-Authorization" in request.headers for request in proxy.requests)


def test_https_goes_through_the_proxy_too(serve, collector, monkeypatch):
    proxy = serve({"*": Reply(status=407)})
    monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.port}")
    monkeypatch.delenv("no_proxy")
    assert "proxy answered HTTP 407" in collector.poll(f"https://news.test:{proxy.port}/").error
    assert proxy.paths == [f"news.test:{proxy.port}"]
