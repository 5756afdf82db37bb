"""The generated articles in the other shapes that commands take: labelled, as pages, as feeds."""

import gzip
from contextlib import contextmanager
from html import escape
from itertools import islice

import orjson
from collect_common import loopback
from harness import load

import svodka
from svodka.files import atomic

FEED_ENTRIES = 100
TEASERS, MENU_LINKS = 20, 60


def labelled(articles):
    """With Svodka's own stories and rubrics as labels, which serve for timing and nothing else."""
    path = articles.with_name(f"labelled-{articles.name}")
    if not path.exists():
        rows = zip(load(articles), svodka.stories(articles), svodka.classify(articles), strict=True)
        with atomic(path) as draft, gzip.open(draft, "wb", 1) as file:
            for row, grouped, filed in rows:
                labels = {"story": grouped.story, "rubric": next(iter(filed.rubrics), "Общество")}
                file.write(orjson.dumps(row | labels) + b"\n")
    return path


def pages(articles):
    """A folder with a page for each article, of which every fourth is a list of headlines."""
    folder = articles.with_name(f"pages-{articles.name.partition('.')[0]}")
    if not folder.exists():
        rows, draft = load(articles), folder.with_suffix(".part")
        for at, row in enumerate(rows):
            links = {f"/{r['id']}": _headline(r) for r in rows[at : at + TEASERS]}
            if at % 4:
                kind = "article"
                page = loopback.article_page(_headline(row), row["text"].splitlines())
            else:
                kind, page = "navigation", loopback.navigation_page(links)
            (draft / kind).mkdir(parents=True, exist_ok=True)
            path = draft / kind / f"{row['id']}.html"
            path.write_text(page.replace("</main>", f"</main>{_frame(links)}"), "utf-8")
        draft.replace(folder)
    return folder


def _frame(links):
    """What a small site has around each text: other headlines, and a menu."""
    teasers = (
        f'<div class="item"><a href="{link}">{escape(title)}</a><time>09:30</time></div>'
        for link, title in links.items()
    )
    menu = (f'<li class="link"><a href="/{n}/">Раздел {n}</a></li>' for n in range(MENU_LINKS))
    return f'<div class="right">{"".join(teasers)}</div><ul class="bottom">{"".join(menu)}</ul>'


def _headline(row):
    return row["title"] or row["text"][:80]


@contextmanager
def feeds(articles):
    """Serve the articles whole in RSS feeds on loopback, and yield the feeds' addresses."""
    with loopback.Server() as site:
        items = (
            loopback.item(
                _headline(row),
                site.url(f"/{row['id']}"),
                text=row["text"],
                published=row["published"],
            )
            for row in load(articles)
        )
        while entries := list(islice(items, FEED_ENTRIES)):
            name = str(len(site.routes))
            site.routes[f"/{name}.xml"] = loopback.rss(*entries, title=name).encode()
        yield [site.url(path) for path in site.routes]
