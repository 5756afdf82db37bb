"""Results join back to the frame that they came from. All the texts are fictional."""

import pickle
import random

import pandas as pd
import polars as pl
import pytest

import svodka
from svodka.scale import inputs

pytestmark = pytest.mark.filterwarnings("ignore::svodka.SvodkaWarning")


@pytest.fixture
def messy(news):
    """Row 1 has no text, row 3 is empty, row 4 repeats row 0, and the index repeats."""
    frame = news.iloc[[0, 1, 2, 3, 0, *range(4, len(news))]].reset_index(drop=True)
    frame = frame.astype({"id": "Int32", "source": "category"})
    frame.loc[1, ["title", "text"]] = None
    frame.loc[3] = None
    frame.index = [f"r{at // 2}" for at in range(len(frame))]
    return frame


@pytest.mark.parametrize(
    "verb", ["read", "stories", "reprints", "classify", "order", "names", "repeats"]
)
def test_every_row_the_index_and_the_dtypes_are_kept(messy, verb):
    joined = getattr(svodka, verb)(messy).join(messy)
    pd.testing.assert_frame_equal(joined[messy.columns], messy)
    assert joined.skipped.notna().to_numpy().nonzero()[0].tolist() == [1, 3, 4]
    assert joined.skipped.iloc[1] != joined.skipped.iloc[4]
    assert joined.drop(columns=[*messy.columns, "skipped"]).iloc[[1, 3, 4]].isna().all(axis=None)

    frame = pl.from_pandas(messy)
    other = getattr(svodka, verb)(frame).join(frame)
    assert other.select(frame.columns).equals(frame)
    assert other.columns == list(joined.columns)
    assert other["skipped"].is_not_null().arg_true().to_list() == [1, 3, 4]


@pytest.mark.parametrize("sharded", [False, True])
def test_each_row_gets_its_own_story_as_an_integer(messy, sharded, monkeypatch, tmp_path):
    monkeypatch.setattr(inputs, "is_large", lambda _: sharded)
    rows = svodka.stories(messy, jobs=1, work_dir=tmp_path)
    joined = rows.join(messy).dropna(subset="story")
    assert joined.story.dtype == "Int64"
    assert dict(zip(joined.id, joined.story, strict=True)) == {
        int(r.id): int(r.story) for r in rows
    }


@pytest.mark.parametrize("sharded", [False, True])
def test_fragments_are_plain_data_in_both_libraries(messy, sharded, monkeypatch, tmp_path):
    monkeypatch.setattr(inputs, "is_large", lambda _: sharded)
    rows = svodka.classify(messy, jobs=1, work_dir=tmp_path)
    rows.join(messy).to_parquet(tmp_path / "joined.parquet")
    joined = rows.join(pl.from_pandas(messy))
    saved = pl.read_parquet(tmp_path / "joined.parquet")
    assert joined["fragments"].to_list() == saved["fragments"].to_list()
    quoted = [
        [part["text"] for part in cell] for cell in joined["fragments"].drop_nulls().to_list()
    ]
    assert quoted == [[part.text for part in row.fragments] for row in rows]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_rows_that_differ_only_late_in_their_texts_are_told_apart(library):
    texts = ["Слово " * 100 + ending for ending in ("один", "двое", "трое")]
    rows = svodka.order(library({"title": ["Мост"] * 3, "text": texts}))
    joined = rows.join(library({"title": ["Мост"] * 3, "text": texts[::-1]}))
    ids = {row.article.text: row.id for row in rows}
    assert list(joined["id"]) == [ids[text] for text in texts[::-1]]


def test_a_frame_changed_in_place_is_not_taken_for_the_one_read(news):
    rows = svodka.reprints(news)
    news.loc[0, "text"] = "Другой текст"
    assert rows.join(news).skipped.dropna().to_dict() == {0: "not in the input"}


def test_a_sorted_filtered_or_longer_frame_is_matched_row_by_row(news):
    frame = news.drop(columns="id")
    rows = pickle.loads(pickle.dumps(svodka.stories(frame[:-1])))
    part = frame.sample(frac=1, random_state=1).drop(index=[0, 5]).assign(note=1)
    joined = rows.join(part)
    assert joined.skipped[len(frame) - 1] == "not in the input"
    assert joined.dropna(subset="id").id.to_dict() == {
        at: row.id for at, row in enumerate(rows) if at not in (0, 5)
    }
    with pytest.raises(svodka.UsageError, match="no row of this frame"):
        rows.join(frame.assign(text="другой текст"))


def test_columns_may_be_dropped_or_made_times_while_the_rest_tell_the_rows_apart(news):
    rows, expected = svodka.stories(news), svodka.stories(news).join(news).story[::-1]
    for frame in (news.assign(published=pd.to_datetime(news.published)), news[["id"]]):
        assert rows.join(frame[::-1]).story.equals(expected)
    with pytest.raises(svodka.UsageError, match="lacks columns"):
        rows.join(news[["source"]])


def test_ids_of_nineteen_digits_stay_integers(news):
    frame = pl.from_pandas(news.assign(id=news.id + 18 * 10**17))
    assert svodka.stories(frame).join(frame)["story"][0] == frame["id"][0]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("seed", range(10))
def test_any_choice_of_rows_gets_its_own_articles(library, seed):
    chance = random.Random(seed)
    records = [
        {"id": chance.randrange(12), "title": chance.choice("АБ"), "text": chance.choice("ВГД")}
        for _ in range(12)
    ]
    chosen = chance.choices(records, k=chance.randrange(1, 20))
    joined = svodka.read(library(records)).join(library(chosen))
    found = zip(joined["svodka_title"], joined["svodka_text"], joined["skipped"], strict=True)
    for record, (title, text, skipped) in zip(chosen, found, strict=True):
        if isinstance(skipped, str):
            assert records.count(record) > 1
        else:
            assert (title, text) == (record["title"], record["text"])


def test_repeated_ids_are_distinguished_and_own_columns_stay(news):
    frame = news[:3].assign(id=7, story="mine")
    joined = svodka.stories(frame).join(frame)
    assert sorted(joined.svodka_id) == ["7", "7#2", "7#3"]
    assert set(joined.story) == {"mine"}
    assert set(joined.svodka_story) <= set(joined.svodka_id)


def test_a_result_from_a_file_joins_by_id(news, tmp_path):
    news.to_csv(tmp_path / "news.csv", index=False)
    rows = svodka.reprints(tmp_path / "news.csv")
    frame = news.set_index("id")[::-1]
    assert rows.join(frame).original.to_dict() == {int(r.id): int(r.original) for r in rows}


def test_a_result_from_a_column_joins_by_position(messy):
    rows = svodka.names(messy.text)
    joined = rows.join(messy)
    assert "Озерянск" in joined.name.iloc[0]
    assert joined.name.iloc[1] is None
    with pytest.raises(svodka.UsageError, match="by position"):
        rows.join(messy[1:])


def test_tones_mentions_and_pages_join_too(examples):
    text = "Банк «Тишма» оштрафован за обман вкладчиков."
    frame = pd.DataFrame({"id": 1, "text": text, "start": [6, 500, 0], "end": [11, 501, 4]})
    joined = svodka.tone(frame).join(frame)
    assert joined.name[[0, 2]].tolist() == ["Тишма", "Банк"]
    assert joined.skipped.notna().tolist() == [False, True, False]

    banks = pl.read_ndjson(examples / "banks_ru.jsonl")
    found = svodka.mentions(banks, objects=examples / "objects.toml")
    pairs = found.join(banks).select("id", "object").rows()
    assert {(i, o) for i, own in pairs for o in own} == {(r.id, r.object) for r in found}

    pages = pd.DataFrame({"html": [None, f"<title>Штраф</title><p>{text}</p>"]})
    joined = svodka.extract(pages.html).join(pages)
    assert joined.title[1] == "Штраф"
    assert joined.skipped.notna().tolist() == [True, False]


def test_scores_cannot_be_joined(examples, news):
    with pytest.raises(svodka.UsageError, match="not about single articles"):
        svodka.evaluate("stories", examples / "news_ru.jsonl").join(news)
