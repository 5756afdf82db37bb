"""How much later a digest of 200 sources appears when a third of them are down, slow or garbage."""

import json
import random
import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path

from collect_common import loopback
from harness import SVODKA, arguments, load, print_table, race

from svodka.collect import Limits

SOURCES = 200
ENTRIES = 10
DEADLINE = Limits().deadline
Reply, STALL = loopback.Reply, loopback.STALL


def outlet(rows):
    """A feed of summaries, and their pages."""
    items, routes = [], {}
    for number, row in enumerate(rows):
        link, title, text = f"/news/{number}", row["title"], row["text"]
        items.append(loopback.item(title, link, summary=f"{text[:150]}…"))
        routes[link] = loopback.article_page(title, text.splitlines())
    return routes | {"/rss": loopback.rss(*items)}


def faults(healthy):
    feed = healthy["/rss"]
    slowly = DEADLINE * 0.8
    return [
        {"/robots.txt": STALL},
        {"/rss": STALL},
        {"/rss": Reply(feed, drip=1)},
        {"/rss": feed, "*": STALL},
        {"/robots.txt": Reply(status=404, delay=slowly), "/rss": Reply(feed, delay=slowly)},
        {path: Reply(body, delay=DEADLINE * 0.3) for path, body in healthy.items()},
        {"*": Reply(status=500)},
        {"*": Reply(status=429, headers={"Retry-After": "3600"})},
        {"*": loopback.redirect("/rss")},
        {"*": Reply(random.Random(0).randbytes(100_000))},
        {"*": Reply(raw=b"no HTTP here\r\n\r\n")},
        None,
    ]


def start(routes, servers):
    if routes:
        return servers.enter_context(loopback.Server(routes)).url("/rss")
    # Bound but not listening, so it refuses connections.
    down = servers.enter_context(socket.socket())
    down.bind(("127.0.0.1", 0))
    return f"http://127.0.0.1:{down.getsockname()[1]}/rss"


def main():
    parser = arguments(__doc__)
    parser.set_defaults(runs=1)
    options = parser.parse_args()
    rows = load(options.data / "bulk" / "ru_news.jsonl.gz")
    rows = [row for row in rows if row.get("title") and row.get("text")]
    outlets = [outlet(rows[at * ENTRIES : (at + 1) * ENTRIES]) for at in range(SOURCES)]
    with ExitStack() as servers, tempfile.TemporaryDirectory() as folder:
        healthy = [start(routes, servers) for routes in outlets]
        mixed = list(healthy)
        for count, at in enumerate(range(0, SOURCES, 3)):
            kinds = faults(outlets[at])
            mixed[at] = start(kinds[count % len(kinds)], servers)
        runs = {"all healthy": healthy, "a third faulty": mixed}
        outputs = {name: Path(folder, f"{name}.json") for name in runs}
        commands = {name: [*SVODKA, "digest", *runs[name], "-o", outputs[name]] for name in runs}
        costs = race(commands, options.runs)
        digests = {name: json.loads(path.read_bytes()) for name, path in outputs.items()}
    print_table(
        ["Sources", "Seconds", "Articles", "Sources reported"],
        (
            [name, costs[name].seconds, count_articles(digest), len(digest["failed_sources"])]
            for name, digest in digests.items()
        ),
    )
    delay = costs["a third faulty"].seconds - costs["all healthy"].seconds
    print(f"Delay: {delay:.1f} s; one request's deadline: {DEADLINE:g} s.")


def count_articles(digest):
    stories = (story for section in digest["sections"] for story in section["stories"])
    return sum(1 + len(each["reprints"]) for story in stories for each in story["articles"])


if __name__ == "__main__":
    main()
