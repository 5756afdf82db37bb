"""No job keeps an edit waiting: transactions are small, analyse nothing, and give way."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

import svodka
from svodka.collect import World
from svodka.text import Corpus
from svodka.workspace.store import batches, grouping
from svodka.workspace.store.database import Database

BATCH = 8


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", BATCH)


@pytest.fixture
def transactions(monkeypatch):
    """For each transaction that writes: the rows that it changed, and whether it analysed text."""
    done, running = [], threading.local()

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "BEGIN IMMEDIATE":
                running.db, running.before, running.analysed = self, self.total_changes, False
            elif statement == "COMMIT":
                done.append((self.total_changes - running.before, running.analysed))
            return super().execute(statement, *values)

    def make_corpus(*values, **named):
        running.analysed = True
        make(*values, **named)

    connect, make = sqlite3.connect, Corpus.__init__
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Watched))
    monkeypatch.setattr(Corpus, "__init__", make_corpus)
    return done


def months_of(news, count):
    """The examples again in each of some earlier months, each with its own id and link."""
    return [
        replace(
            article,
            id=f"{article.id}-{month}",
            url=article.url and f"{article.url}-{month}",
            text=f"Выпуск {month}. {article.text}",
            published=article.published - timedelta(days=30 * month),
        )
        for month in range(count)
        for article in news.values()
    ]


def partition(workspace, level):
    groups = {}
    for article in workspace.export():
        groups.setdefault(article.extra[level], set()).add(article.id)
    return sorted(map(sorted, groups.values()))


def test_no_transaction_of_an_update_grows_with_the_input(
    workspace, news, small_batches, transactions
):
    articles = months_of(news, 6)
    workspace.add(articles)
    workspace.refresh()
    workspace.add([replace(articles[0], id="late", url=None, title="Ещё одна заметка")])
    workspace.refresh()
    assert len(articles) == 360 and len(transactions) > 100
    assert max(rows for rows, _ in transactions) < 250
    assert not any(analysed for _, analysed in transactions)


def test_pruning_deletes_a_batch_at_a_time(workspace, news, small_batches, transactions):
    workspace.add(months_of(news, 6), archive=True)
    transactions.clear()
    assert workspace.prune("2027-01-01") == 360
    assert max(rows for rows, _ in transactions) < 250
    assert not workspace.search("пожар")
    with closing(sqlite3.connect(workspace.folder / "svodka.db")) as db:
        for table in ("texts", "marks", "indexed_words", "profiles", "words('пожар')"):
            assert db.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_batches_give_the_stories_and_storylines_of_one_transaction(
    workspace, monday, tuesday, clock, tmp_path_factory, monkeypatch
):
    whole = svodka.Workspace.init(tmp_path_factory.mktemp("whole"), world=World(clock=clock))
    for desk in (whole, workspace):
        desk.add(monday)
        desk.add(tuesday)
        monkeypatch.setattr(batches, "BATCH", 4)
    for level in ("story", "storyline"):
        assert partition(workspace, level) == partition(whole, level)
    assert [card.title for card in workspace.draft().stories] == [
        card.title for card in whole.draft().stories
    ]


def test_a_backlog_is_grouped_linked_and_indexed_step_by_step(workspace, news, monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_NEW", 25)
    workspace.add(news.values(), jobs=2)
    for article in list(news.values())[::12]:
        word = max(filter(str.isalpha, article.text.split()), key=len)
        assert article.id in [hit.id for hit in workspace.search(word)]
    stories, storylines = partition(workspace, "story"), partition(workspace, "storyline")
    assert sum(map(len, stories)) == 60 > len(stories) > len(storylines)
    assert not workspace.draft().stale


def test_edits_that_compose_do_so_outside_their_transaction(workspace, news, transactions):
    workspace.add(news.values())
    one, other, third = sorted(workspace.draft().stories, key=lambda card: -card.articles)[:3]
    transactions.clear()
    merge = workspace.merge(one.id, other.id)
    assert workspace.story(one.id).card.articles == one.articles + other.articles
    workspace.split(one.id, workspace.story(one.id).members[-1].id)
    alone = next(card for card in workspace.draft().stories if card.storyline != third.storyline)
    workspace.link(alone.id, third.id)
    workspace.undo(merge.number)
    assert [analysed for _, analysed in transactions] == [False] * 4
    assert [edit.number for edit in workspace.edits()] == [3, 2]


def test_the_old_draft_stays_whole_until_the_new_one_is_written(
    workspace, monday, tuesday, small_batches, monkeypatch
):
    workspace.add(monday)
    before, seen = workspace.draft(view="all").stories, []
    workspace.add(tuesday)
    give_way = Database.give_way

    def look(database):
        seen.append(workspace.draft(view="all", refresh=False).stories)
        give_way(database)

    monkeypatch.setattr(Database, "give_way", look)
    after = workspace.draft(view="all").stories
    assert seen.count(before) > 5 and set(seen) == {before, after}
    with closing(sqlite3.connect(workspace.folder / "svodka.db")) as db:
        assert db.execute("SELECT count(*) FROM draft_rows").fetchone() == (len(after),)


def test_a_waiting_edit_goes_before_the_next_batch(workspace, news, monkeypatch):
    workspace.add(news["ru01"])
    database, is_waiting = Database(workspace.folder), threading.Event()

    class Waiting(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "BEGIN IMMEDIATE":
                is_waiting.set()
            return super().execute(statement, *values)

    editing, connect = threading.Thread(target=workspace.hide, args=[1]), sqlite3.connect
    with database.for_batches() as db:
        monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Waiting))
        with database.batch(db):
            editing.start()
            is_waiting.wait()
        with database.batch(db):
            edits = db.execute("SELECT count(*) FROM edits").fetchone()
    editing.join()
    assert edits == (1,)
