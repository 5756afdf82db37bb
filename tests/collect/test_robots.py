"""robots.txt by RFC 9309. All texts are fictional."""

from urllib.parse import quote

import pytest
from loopback import STALL, Reply, item, redirect, rss

FEED = rss(item("Мост открыт", "/news/1", text="В Заречье открыли мост через Светлую."))
ALL = "User-agent: *\n"
NOTHING_ALLOWED = ALL + "Disallow: /"
FILLER = "# " + "-" * 1021 + "\n"

CASES = {
    "longest allows": (ALL + "Disallow: /news\nAllow: /news/rss", True),
    "longest forbids": (ALL + "Allow: /news\nDisallow: /news/rss", False),
    "tie": (ALL + "Disallow: /news\nAllow: /news", True),
    "star": (ALL + "Disallow: /*.xml", False),
    "end matches": (ALL + "Disallow: /*.xml$", False),
    "end does not": (ALL + "Disallow: /news/rss$", True),
    "case of paths": (ALL + "Disallow: /NEWS", True),
    "mark": ("\ufeff" + NOTHING_ALLOWED, False),
    "own group wins": (NOTHING_ALLOWED + "\nUser-agent: svodka\nAllow: /", True),
    "own group forbids": ("User-agent: SVODKA\nDisallow: /news", False),
    "other group": ("User-agent: Mozilla\nDisallow: /", True),
    "401": (Reply(NOTHING_ALLOWED, 401), True),
    "403": (Reply(NOTHING_ALLOWED, 403), True),
    "500": (Reply(status=500), False),
    "503": (Reply(status=503), False),
    "no answer": (STALL, False),
    "within 500 KiB": (ALL + FILLER * 499 + "Disallow: /news\n" + FILLER * 100, False),
    "past 500 KiB": (ALL + FILLER * 500 + "Disallow: /news\n", True),
    "cut in a rule": ((ALL + "#").ljust(500 * 1024 - 12, "-") + "\nDisallow: /private", True),
}


@pytest.mark.parametrize(("robots", "allowed"), CASES.values(), ids=CASES)
def test_rules(serve, collector, robots, allowed):
    site = serve({"/robots.txt": robots, "/news/rss.xml": FEED})
    polled = collector.poll(site.url("/news/rss.xml"), deadline=1)
    assert site.paths == ["/news/rss.xml"] * allowed
    assert polled.found if allowed else "robots.txt" in polled.error


@pytest.mark.parametrize(("redirects", "allowed"), [(5, False), (6, True)])
def test_five_redirects_are_followed(serve, collector, redirects, allowed):
    hops = ["/robots.txt", *(f"/hop{number}" for number in range(redirects))]
    routes = dict(zip(hops, [*map(redirect, hops[1:]), NOTHING_ALLOWED], strict=True))
    site = serve(routes | {"/rss": FEED})
    assert bool(collector.poll(site.url("/rss")).found) == allowed


def test_a_redirect_does_not_get_round_the_rules(serve, collector):
    site = serve({"/robots.txt": ALL + "Disallow: /закрыто", "/rss": redirect(quote("/закрыто"))})
    assert collector.poll(site.url("/rss")).error == "forbidden by robots.txt"
    assert site.paths == ["/rss"]
