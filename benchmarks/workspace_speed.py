"""What a large archive and a large draft cost: adding, opening the draft, edits and search."""

import json
import shutil
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path
from timeit import timeit

from harness import SVODKA, arguments, load, print_table, race

import svodka
from svodka.workspace.store.articles import unpack_words

ADDED = 500
WHOLE = 10**9
WEEK = 7 * 86_400
QUERIES = ("коронавирус", "(полиция ИЛИ суд) НЕ футбол", '"день победы"')


# Adding half a million articles in earnest takes many minutes, so real rows are copied.
COPYING = (
    "INSERT INTO articles (number, id, key, arrived, collected, time, grouped, story, original,"
    " partner, confidence, edition) SELECT number + :shift, id || '+' || :shift,"
    " key || '+' || :shift, arrived, 1, time - :back, 1, story + :apart, original + :shift,"
    " partner + :shift, confidence, 0 FROM articles WHERE number <= :count",
    "INSERT INTO texts SELECT article + :shift, title, url, source,"
    " date(substr(published, 1, 10), -:back || ' seconds') || substr(published, 11), extra,"
    " substr(text, 1, :text), other_fields FROM texts WHERE article <= :count",
    "INSERT INTO stories SELECT number + :apart, merged_into + :apart, storyline + :apart,"
    " linked_to + :apart, linked_by FROM stories WHERE number <= :stories",
    "INSERT INTO words (rowid, lemmas) SELECT article + :shift, substr(lemmas, 1, :words)"
    " FROM originals WHERE article <= :count",
)


def fill(folder, size, indexed):
    """Put copies of the stored articles into earlier weeks, until there are `size`.

    Past the latest 20,000, which are all that a timed command reads, a copy keeps only the start
    of its text, and `indexed` characters of its entry in the index.
    """
    with closing(sqlite3.connect(folder / "svodka.db")) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        db.execute("PRAGMA cache_size = -200000")
        db.create_function("unpacked", 1, unpack_words)
        db.execute(
            "CREATE TEMP TABLE originals AS"
            " SELECT article, unpacked(lemmas) lemmas FROM indexed_words"
        )
        (own,) = db.execute("SELECT max(number) FROM articles").fetchone()
        (stories,) = db.execute("SELECT max(number) FROM stories").fetchone()
        for shift in range(own, size, own):
            values = {"shift": shift, "count": min(own, size - shift), "back": shift // own * WEEK}
            values |= {"stories": stories, "apart": shift // own * stories}
            text, words = (WHOLE, WHOLE) if shift < 20_000 else (100, indexed)
            for statement in COPYING:
                db.execute(statement, values | {"text": text, "words": words})
        db.execute("INSERT INTO marks SELECT abs(random() >> 8), number FROM articles ORDER BY 1")
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")


def adding(scratch, articles, sizes, runs):
    """Whole processes. Each run adds other articles, to both workspaces alike."""
    folders = {size: scratch / f"archive-{size}" for size in sizes}
    for size, folder in folders.items():
        svodka.init(folder).add(articles[: -ADDED * runs], archive=True)
        fill(folder, size, indexed=200)
    seconds = {size: [] for size in sizes}
    for run in reversed(range(runs)):
        batch = articles[len(articles) - ADDED * (run + 1) :][:ADDED]
        (scratch / "new.jsonl").write_text("\n".join(map(json.dumps, batch)), encoding="utf-8")
        command = [*SVODKA, "add", scratch / "new.jsonl", "--workspace"]
        for size, cost in race({size: [*command, folders[size]] for size in sizes}, 1).items():
            seconds[size].append(cost.seconds)
    small, large = (statistics.median(seconds[size]) for size in sizes)
    print_table(
        ("", *(f"{size:,} stored" for size in sizes), "ratio"),
        [(f"`svodka add` of {ADDED} articles", f"{small:.2f} s", f"{large:.2f} s", large / small)],
    )
    for folder in folders.values():
        shutil.rmtree(folder)


def editing(scratch, articles, sizes):
    """Calls of the Python API in a running process, as the browser editor makes them."""
    workspaces = []
    for drafted, archived in sizes:
        workspace = svodka.init(scratch / f"drafted-{drafted}")
        workspace.add(articles[-archived:-drafted], archive=True)
        workspace.add(articles[-drafted:])
        fill(workspace.folder, archived, indexed=WHOLE)
        workspaces.append(steps_in(workspace))
    rows = []
    for name in workspaces[0]:
        # In turn, so that drift in the machine's speed hits both alike.
        rounds = [[timeit(steps[name], number=1) for steps in workspaces] for _ in range(15)]
        small, large = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
        rows.append((name, f"{small:.1f} ms", f"{large:.1f} ms", large / small))
    headings = (f"{drafted:,} drafted, {archived:,} stored" for drafted, archived in sizes)
    print_table(("", *headings, "ratio"), rows)


def steps_in(workspace):
    one, other = sorted(workspace.draft().stories, key=lambda card: abs(card.articles - 3))[:2]
    return {
        "opening the draft": lambda: workspace.draft(limit=50),
        "an edit": lambda: workspace.retitle(one.id, "Другой заголовок"),
        "a merge and its undoing": lambda: workspace.undo(workspace.merge(one.id, other.id).number),
        "a story": lambda: workspace.story(one.id),
    } | {f"search: `{q}`": lambda q=q: workspace.search_page(q) for q in QUERIES}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--largest", type=int, default=500_000, help="articles in the archive")
    given = parser.parse_args()
    articles = sorted(load(given.data / "bulk/ru_news.jsonl.gz"), key=lambda a: a["published"])
    with tempfile.TemporaryDirectory() as scratch:
        adding(Path(scratch), articles, (20_000, given.largest), given.runs)
        editing(Path(scratch), articles, ((200, 2_000), (len(articles), given.largest * 2 // 5)))


if __name__ == "__main__":
    main()
