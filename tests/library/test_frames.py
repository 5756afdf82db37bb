"""Tables, warnings and options as a notebook's user meets them. All the texts are fictional."""

import pickle
import warnings
from functools import partial

import pandas as pd
import polars as pl
import pytest

import svodka

TEXT = "В Озерянске открыли новый мост через Тишму."


def test_mixed_offsets_make_one_datetime_column():
    times = ["2026-10-05T06:00+03:00", "2026-10-05T07:00+03:00", "2026-10-05T06:00-05:00", None]
    rows = svodka.read([{"text": f"{TEXT} {at}", "published": t} for at, t in enumerate(times)])
    published = rows.to_pandas().published
    assert published.dt.hour[:3].tolist() == [6, 7, 14]
    assert pd.isna(published[3])
    assert rows.to_polars()["published"].dt.hour().to_list() == [3, 4, 11, None]


@pytest.mark.parametrize("verb", ["read", "stories", "reprints", "classify", "names", "order"])
def test_an_empty_result_keeps_its_columns(verb):
    full, empty = getattr(svodka, verb)(TEXT), getattr(svodka, verb)([])
    assert list(empty.to_pandas()) == empty.to_polars().columns == list(full.to_pandas())
    assert empty.to_polars().schema == full.to_polars().schema
    assert empty.to_polars().schema["published"] == pl.Datetime("us", "UTC")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_an_empty_table_has_its_header(tmp_path, suffix):
    empty = svodka.stories([])
    empty.write(path := tmp_path / f"empty.{suffix}")
    read = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "parquet": pd.read_parquet,
    }[suffix]
    assert list(read(path)) == list(empty.to_pandas())


def test_a_digest_gives_tables_of_stories_and_storylines(news):
    digest = svodka.digest(news, timezone="Europe/Moscow")
    stories, storylines = digest.to_pandas().set_index("story"), digest.to_polars("storylines")
    assert stories["size"].sum() == storylines["size"].sum() == len(news)
    assert storylines["stories"].sum() == len(stories)
    fire = stories.loc["100"]
    assert (fire.rubric, fire.first_outlet) == ("Происшествия", "Тишма-информ")
    assert fire.headline == next(story.title for story in digest.stories if story.id == "100")
    assert fire["first"] == pd.Timestamp("2026-10-05T06:40+03:00")
    assert fire.span_hours == pytest.approx((fire["last"] - fire["first"]).seconds / 3600, abs=0.01)


@pytest.mark.parametrize("verb", ["stories", "digest"])
def test_losses_raise_one_warning_and_show_in_a_notebook(verb):
    given = [{"text": TEXT, "published": "<когда-то>"}, {"text": "", "source": "Вестник"}]
    with pytest.warns(svodka.SvodkaWarning, match="(?s)item 2.*когда-то") as caught:
        result = getattr(svodka, verb)(given)
    assert [warning.filename for warning in caught] == [__file__]
    assert "&lt;когда-то&gt;" in result._repr_html_().rpartition("<pre>")[2]
    with warnings.catch_warnings(action="error"):
        getattr(svodka, verb)(TEXT)


def test_a_command_reports_losses_without_a_python_warning(cli):
    result = cli("read", "-", stdin='{"text": "Мост открыт"}\n{"text": "", "id": 2}\n')
    assert "skipped 1" in result.stderr
    assert "SvodkaWarning" not in result.stderr


def test_progress_true_shows_a_bar(news, capsys):
    svodka.stories(news, progress=True)
    assert "%|" in capsys.readouterr().err


def test_a_misspelt_option_gets_a_suggestion_from_the_verbs_own():
    with pytest.raises(svodka.UsageError, match="did you mean 'granularity'"):
        svodka.stories(TEXT, granularty=0.3)
    with pytest.raises(svodka.UsageError, match="did you mean 'rubrics'"):
        svodka.evaluate("rubrics", TEXT, rubrcs="rubrics.toml")
    with pytest.raises(svodka.UsageError, match="it takes inputs, min_words, timezone"):
        svodka.repeats(TEXT, zzz=1)
    with pytest.raises(svodka.InputError, match=r"check columns=$") as caught:
        svodka.read([{"text": TEXT}], columns={"title": "Тема"})
    assert caught.value.code == "readers.no_column"


def test_errors_name_options_as_python_does_in_both_languages():
    with pytest.raises(svodka.InputError) as caught:
        svodka.read(pd.DataFrame({"a": [1], "b": [2]}))
    error = pickle.loads(pickle.dumps(caught.value))
    assert 'columns={"title": NAME, "text": NAME}' in str(error)
    assert 'columns={"title": ИМЯ, "text": ИМЯ}' in svodka.messages.translate(error, "ru")
    with pytest.raises(svodka.UsageError, match="with objects=FILE"):
        svodka.mentions(TEXT)


def test_a_verb_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(svodka.stories)) is svodka.stories


def test_the_parts_of_a_digest_print_in_short(news):
    digest = svodka.digest(news)
    story = digest.top[0]
    assert story.title in repr(story)
    parts = [story, *story.coverage, *digest.sections, *digest.storylines]
    assert max(len(repr(part)) for part in parts) < 200


def test_analyse_takes_what_the_verbs_take(news, examples):
    titles = svodka.text.analyse(svodka.read(news)).titles
    assert svodka.text.analyse(news).titles == titles
    assert svodka.text.analyse(str(examples / "news_ru.jsonl")).titles == titles
    assert svodka.text.analyse(TEXT).texts == svodka.text.analyse([TEXT]).texts == [TEXT]


def test_no_mentions_keep_their_columns(examples):
    assert "tone" in svodka.mentions(TEXT, objects=examples / "objects.toml").to_pandas()
