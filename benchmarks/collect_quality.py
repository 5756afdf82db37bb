"""What a crawl keeps of a site without a feed that is assembled from the saved pages.

The front page links to every navigation page, and each article takes the place of a headline on
one navigation page or on two. Each page is judged by a model that has not seen its domain.
"""

import random
import string
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from collect_common import loopback
from harness import arguments, print_table
from pages_common import fold_models, saved_pages
from selectolax.lexbor import LexborHTMLParser
from yarl import URL

import svodka.pages
from svodka.collect import Limits, Source, World, poll
from svodka.decoding import decode

# Saved pages link to real sites. Here no name resolves and no address is public.
CLOSED_WORLD = World(resolve=lambda host: [], is_public=lambda address: False)
# One poll takes the whole site, with no pauses. The pages keep their other links, which are dead.
LIMITS = Limits(rate=1e6, pages=100_000, total=3600, deadline=120)


def relinked(content, links):
    """The page with its longest links led to `links`, and without its feeds."""
    page = LexborHTMLParser(decode(content))
    for element in page.css("base, link[rel=alternate]"):
        element.decompose()
    anchors = sorted(page.css("body a[href]"), key=lambda anchor: -len(anchor.text(strip=True)))
    for anchor, link in zip(anchors, links, strict=False):
        anchor.attrs["href"] = link
    return page.html, links[len(anchors) :]


def path_of(row, chance):
    """The page's own path in a folder with a meaningless name; a number if the data has none."""
    if not row.get("url"):
        return f"/{chance.randrange(10**8, 10**9)}"
    folder = "".join(chance.choices(string.ascii_lowercase, k=7))
    return f"/{folder}{URL(row['url']).raw_path_qs}"


def assemble(site, pages, mentions):
    """Serve the pages; return their index rows by address."""
    chance = random.Random(0)
    paths = [path_of(row, chance) for row, _ in pages]
    rows = {path: row for path, (row, _) in zip(paths, pages, strict=True)}
    site.routes = {path: content for path, (_, content) in zip(paths, pages, strict=True)}
    navigation = [path for path in paths if rows[path]["kind"] == "navigation"]
    links = defaultdict(list)
    for path in paths:
        if rows[path]["kind"] == "article":
            for parent in chance.sample(navigation, mentions):
                links[parent].append(path)
    spare = []
    for path in navigation:
        # What a page has no room for goes on the next one.
        site.routes[path], spare = relinked(site.routes[path], spare + links[path])
    site.routes["/"] = loopback.navigation_page(dict.fromkeys(navigation + spare, "Раздел"))
    return {site.url(path): row for path, row in rows.items()}


def crawl(pages, mentions, model_for):
    read_page = svodka.pages.read_page
    with loopback.Server() as site:
        rows = assemble(site, pages, mentions)

        def out_of_fold(content, *, url, **options):
            model = model_for(rows[url]["domain"] if url in rows else "")
            return read_page(content, url=url, model=model, **options)

        with patch("svodka.pages.read_page", out_of_fold):
            (polled,) = poll([Source(site.url())], limits=LIMITS, world=CLOSED_WORLD)
    assert not polled.error, polled.error
    kept = [rows[found.article.url]["kind"] for found in polled.found]
    articles = sum(row["kind"] == "article" for row in rows.values())
    shares = kept.count("article") / articles, kept.count("navigation") / len(kept)
    return [articles, len(rows) - articles, mentions, *shares]


def main():
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the folds' models")
    options = parser.parse_args()
    pages, model_for = saved_pages(options.data), fold_models(options.data, cache=options.cache)
    russian = [page for page in pages if page[0]["lang"] == "ru"]
    print_table(
        [
            "Pages",
            "Articles",
            "Navigation",
            "Links to an article",
            "Articles kept",
            "Navigation in it",
        ],
        (
            [name, *crawl(chosen, mentions, model_for)]
            for name, chosen in {"Russian": russian, "All": pages}.items()
            for mentions in (2, 1)
        ),
    )


if __name__ == "__main__":
    main()
