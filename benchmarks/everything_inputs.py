"""The generated articles in the other shapes that commands take: labelled, as pages, as feeds."""

import gzip
import re
from contextlib import contextmanager
from datetime import timedelta
from html import escape
from itertools import islice

import orjson
from collect_common import loopback
from generate import PER_DAY, START
from harness import load

import svodka
from svodka.files import atomic

FEED_ENTRIES = 100
TEASERS, MENU_LINKS = 20, 60
# The generator leaves abbreviations, Latin names and the commonest words as they are.
OBJECTS = ("ВТБ", "РЖД", "ЦБ", "МВД", "США", "Apple", "Google", "Microsoft", "Ozon", "Москва")
_NAME = re.compile(r"(?<=[a-zа-я] )[A-ZА-Я]\w+")
_SENTENCE_CHARACTERS = 200


def labelled(articles):
    """With Svodka's own groups and rubrics as labels, which serve for timing and nothing else."""
    path = articles.with_name(f"with-labels-{articles.name}")
    if not path.exists():
        rows = zip(load(articles), svodka.stories(articles), svodka.classify(articles), strict=True)
        with atomic(path) as draft, gzip.open(draft, "wb", 1) as file:
            for row, grouped, filed in rows:
                labels = {"story": grouped.story, "storyline": grouped.storyline}
                labels["rubric"] = next(iter(filed.rubrics), "Общество")
                file.write(orjson.dumps(row | labels) + b"\n")
    return path


def two_days(articles, folder):
    """The saved stories of the first nine tenths, and a file of the last tenth."""
    rows = sorted(load(articles), key=lambda row: row["published"])
    cut = len(rows) * 9 // 10
    svodka.stories(rows[:cut]).write(saved := folder / "previous.parquet")
    return saved, _write(rows[cut:], folder / "today.jsonl")


def named(articles, folder):
    """A row for `tone` from each article: its opening, and the first name or word there."""
    rows = []
    for row in load(articles):
        text = f"{row['title'] or ''} {row['text']}"[:_SENTENCE_CHARACTERS]
        start, end = (_NAME.search(text) or re.search(r"\S+", text)).span()
        rows.append({"id": row["id"], "text": text, "start": start, "end": end})
    return _write(rows, folder / "names.jsonl")


def _write(rows, path):
    path.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    return path


def write_objects(folder, alerts=()):
    tables = (f'[[object]]\nname = "{o}"\nquery = "{o}"\nalert = {list(alerts)}\n' for o in OBJECTS)
    (path := folder / "objects.toml").write_text("".join(tables), "utf-8")
    return path


def last_week(size):
    """The options for the last seven days of so many generated articles."""
    last = START + timedelta(days=(size - 1) // PER_DAY)
    return {"since": f"{last - timedelta(days=6):%F}", "until": f"{last:%F}"}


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
