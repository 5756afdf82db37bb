"""Going on from an earlier result of `stories`. All the texts are fictional."""

import json

import pandas as pd
import polars as pl
import pytest

import svodka
from svodka.pipeline import continuation, related
from svodka.scale import inputs


@pytest.fixture
def days(news):
    """Every second article comes a day late, so most stories go on."""
    return news[::2], news[1::2]


def ids_of(rows):
    return {row.id: (row.story, row.storyline) for row in rows}


def partition(rows):
    return {frozenset(r.id for r in rows if r.story == row.story) for row in rows}


def test_earlier_articles_keep_their_ids_and_new_ones_join_them(news, days):
    earlier = svodka.stories(days[0])
    today = svodka.stories(days[1], previous=earlier)
    both = svodka.stories(news[::-1], previous=earlier)
    assert ids_of(both) == ids_of(earlier) | ids_of(today)
    assert partition(both) == partition(svodka.stories(news))
    assert today.join(days[1]).story.iloc[0] == 100
    assert len({(row.story, row.storyline) for row in both}) == len({row.story for row in both})


def test_ids_last_even_where_the_model_disagrees(news, days):
    table = days[0].assign(story=[f"s{at}" for at in range(len(days[0]))], storyline="all")
    rows = svodka.stories(news, previous=table).join(news)
    assert rows.story[::2].tolist() == table.story.tolist()
    assert set(rows.storyline[::2]) == {"all"}
    assert rows.story[1] in set(table.story)
    assert rows.storyline[1] == "all"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_saved_table_serves_as_well(news, days, tmp_path, suffix):
    earlier = svodka.stories(days[0])
    earlier.write(path := tmp_path / f"earlier.{suffix}")
    assert svodka.stories(news, previous=path) == svodka.stories(news, previous=earlier)


def test_a_joined_frame_serves_as_well_without_ids(days):
    first, second = (day.drop(columns="id").assign(story="mine") for day in days)
    earlier = svodka.stories(first)
    expected = ids_of(svodka.stories(second, previous=earlier))
    for table in (earlier.join(first), pl.from_pandas(earlier.join(first))):
        assert ids_of(svodka.stories(second, previous=table)) == expected


def test_the_command_goes_on_from_headlines_alone(cli, days, tmp_path):
    for name, day in zip("ab", days, strict=True):
        day.to_csv(tmp_path / f"{name}.csv", index=False)
    cli("stories", "a.csv", "-o", "first.csv")
    lines = cli("stories", "b.csv", "--previous", "first.csv").stdout.splitlines()
    assert json.loads(lines[0])["story"] == "100"
    cli("stories", "b.csv", "--previous", "first.csv", "-o", "first.csv", status=2)


def test_of_many_earlier_articles_the_related_ones_are_taken(news, monkeypatch):
    monkeypatch.setattr(related, "_FEWEST_TEXTS", 4)
    earlier = svodka.stories(news.drop(index=1))
    assert svodka.stories(news[1:2], previous=[earlier[:10], earlier[10:]])[0].story == "100"


@pytest.mark.parametrize("sharded", [False, True])
def test_only_the_earlier_articles_that_may_go_on_are_analysed(
    news, monkeypatch, tmp_path, sharded
):
    monkeypatch.setattr(inputs, "is_large", lambda _: sharded)
    first = svodka.stories(news.drop(index=[1, 9]), jobs=1, work_dir=tmp_path)
    second = svodka.stories(news.drop(index=1), previous=first)
    analysed = []

    def analyse(articles, workers):
        analysed.extend(articles)
        return svodka.text.analyse(articles, workers)

    monkeypatch.setattr(related, "_FEWEST_TEXTS", 0)
    for module in (related, continuation):
        monkeypatch.setattr(module, "analyse", analyse)
    for previous in (first, second):
        analysed.clear()
        assert svodka.stories(news[1:2], previous=previous)[0].story == "100"
        assert len(analysed) < 10


def test_a_saved_table_links_posts_without_titles(days, tmp_path):
    first, second = (day.drop(columns="title") for day in days)
    earlier = svodka.stories(first)
    earlier.write(tmp_path / "earlier.csv")
    rows = svodka.stories(second, previous=tmp_path / "earlier.csv")
    assert rows[0].story == "100"
    assert ids_of(svodka.stories(first, previous=tmp_path / "earlier.csv")) == ids_of(earlier)


def test_the_order_of_rows_does_not_matter(days):
    expected = list(svodka.stories(days[1], previous=svodka.stories(days[0])))
    found = svodka.stories(days[1][::-1], previous=svodka.stories(days[0][::-1]))
    assert list(found)[::-1] == expected


def test_an_empty_previous_result_is_a_first_day(news):
    expected = ids_of(svodka.stories(news))
    for nothing in ([], svodka.stories([]), pd.DataFrame()):
        assert ids_of(svodka.stories(news, previous=nothing)) == expected


def test_ids_that_start_afresh_each_day_are_refused(days):
    first, second = (day.assign(id=range(len(day))) for day in days)
    with pytest.raises(svodka.InputError, match="same ids for other articles"):
        svodka.stories(second, previous=svodka.stories(first))
    with pytest.raises(svodka.UsageError, match="a result of stories"):
        svodka.stories(second, previous=svodka.reprints(first))
