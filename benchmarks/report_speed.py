"""What a weekly report on 20 objects costs: from files against a digest, and by archive size."""

import json
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from harness import SVODKA, arguments, print_table, race

import svodka
from svodka.workspace.store.articles import unpack_words

OBJECTS = (
    "ВТБ Сбер Т-Банк Альфа-Банк Газпромбанк Яндекс Apple Google Microsoft Telegram Ozon "
    "Wildberries Аэрофлот РЖД Газпром Роскомнадзор ЦБ Госдума МВД Собянин"
)
SIZES = 20_000, 500_000
WEEK = timedelta(days=7)


def from_files(scratch, posts, period, runs):
    """A digest of one week is the hardest measure, as the report reads the week before too."""
    rows = []
    for name, options in (("the whole file", []), ("the same week", period)):
        report = ["report", posts, "--objects", scratch / "objects.toml", *period]
        commands = {"digest": ["digest", posts, *options], "report": report}
        output = ["-o", scratch / "out.docx"]
        costs = race({key: [*SVODKA, *words, *output] for key, words in commands.items()}, runs)
        rows.append((name, *costs.values(), costs["report"].seconds / costs["digest"].seconds))
    print_table(("Digest of", "digest", "report on the week", "ratio"), rows)


def fill(folder, size):
    """Copy the stored articles with their index into earlier weeks, until there are `size`."""
    changes = {
        "articles": {
            "number": "number + :shift",
            "id": "id || '+' || :shift",
            "key": "key || '+' || :shift",
            "time": "time - :back",
        },
        "texts": {"article": "article + :shift"},
    }
    with closing(sqlite3.connect(folder / "svodka.db")) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        db.create_function("unpacked", 1, unpack_words)
        statements = [
            "INSERT INTO words (rowid, lemmas) SELECT article + :shift, unpacked(lemmas)"
            " FROM indexed_words WHERE article <= :count"
        ]
        for table, changed in changes.items():
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(name, name) for name in names)
            statements.append(
                f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {names[0]} <= :count"
            )
        (own,) = db.execute("SELECT max(number) FROM articles").fetchone()
        for shift in range(own, size, own):
            back = shift // own * 3 * WEEK.total_seconds()
            for statement in statements:
                db.execute(
                    statement, {"shift": shift, "count": min(own, size - shift), "back": back}
                )
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")


def from_workspaces(scratch, articles, period, runs):
    """Both workspaces hold the same two weeks, and copies of them further in the past."""
    commands = {}
    for size in SIZES:
        folder = scratch / f"archive-{size}"
        svodka.init(folder, timezone="UTC").add(articles, archive=True)
        fill(folder, size)
        options = ["--workspace", folder, "--objects", scratch / "objects.toml", *period]
        commands[f"{size:,} stored"] = [*SVODKA, "report", *options, "-o", folder / "out.docx"]
    costs = race(commands, runs)
    small, large = costs.values()
    print_table(("", *costs, "ratio"), [("report", small, large, large.seconds / small.seconds)])


def write_objects(folder):
    tables = (f'[[object]]\nname = "{one}"\nquery = "{one}"\n' for one in OBJECTS.split())
    (folder / "objects.toml").write_text("".join(tables), encoding="utf-8")
    return folder / "objects.toml"


def main():
    parser = arguments(__doc__)
    parser.add_argument("--posts", type=Path, help="in place of bulk/ru_posts.jsonl.gz")
    options = parser.parse_args()
    since, until = (datetime.fromisoformat(f"2024-11-{day}T00:00+00:00") for day in (16, 23))
    period = ["--since", "2024-11-16", "--until", "2024-11-22", "--timezone", "UTC"]
    given = svodka.read(options.posts or options.data / "bulk/ru_posts.jsonl.gz")
    # Some later days are kept back for scoring.
    articles = [article for article in given if article.published < until]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_objects(scratch)
        lines = (
            json.dumps({"id": a.id, "text": a.text, "source": a.source, "date": str(a.published)})
            for a in articles
        )
        (scratch / "posts.jsonl").write_text("\n".join(lines), encoding="utf-8")
        from_files(scratch, scratch / "posts.jsonl", period, options.runs)
        two_weeks = [article for article in articles if article.published >= since - WEEK]
        from_workspaces(scratch, two_weeks, period, options.runs)


if __name__ == "__main__":
    main()
