"""What a digest holds and in what order. All news here is fictional."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from digest.news import EXAMPLES, FIRE, example_rows, story_of
from hypothesis import given, settings
from hypothesis import strategies as st

import svodka

LIGHTHOUSE = {"name": "маяк", "aliases": ["@mayak"]}


def ids(digest):
    return sorted(article.id for story in digest.stories for article in story.articles)


@pytest.mark.parametrize("rubrics", [None, "auto", EXAMPLES / "rubrics.toml"])
@pytest.mark.parametrize("count", [0, 1, 2, 20, 60])
def test_every_article_stands_once(count, rubrics):
    rows = example_rows()[:count]
    digest = svodka.digest(rows, rubrics=rubrics)
    assert ids(digest) == sorted(row["id"] for row in rows)
    assert all(story.title and story.annotation for story in digest.stories)
    assert all(section.title for section in digest.sections)


def test_the_result_depends_on_neither_input_order_nor_jobs(tmp_path):
    rows = example_rows() + example_rows("news_en.jsonl")
    svodka.digest(rows, tmp_path / "a.json", jobs=1)
    random.Random(1).shuffle(rows)
    svodka.digest(rows, tmp_path / "b.json", jobs=2)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_labels_follow_the_language_of_most_articles():
    assert svodka.digest(EXAMPLES / "news_en.jsonl").title == "News digest"
    assert svodka.digest(FIRE).title == "Сводка новостей"
    assert svodka.digest(FIRE, language="en").title == "News digest"


def test_top_shows_the_most_important_and_keeps_the_rest():
    stories = list(svodka.digest(example_rows(), top=5).stories)
    shown = [story.importance for story in stories if story.shown]
    assert len(shown) == 5
    assert min(shown) >= max(story.importance for story in stories if not story.shown)


def test_order_by_importance_and_by_time():
    rubrics = {"Всё": "НЕ несуществующее"}
    by_importance = svodka.digest(example_rows(), rubrics=rubrics, order="importance")
    importance = [line.lead.importance for line in by_importance.storylines]
    assert importance == sorted(importance, reverse=True)
    by_time = svodka.digest(example_rows(), rubrics=rubrics, order="time").stories
    times = [min(article.published for article in story.articles) for story in by_time]
    assert times == sorted(times)


def test_a_long_section_opens_with_its_bigger_end():
    stories = list(svodka.digest(example_rows(), rubrics={"Всё": "НЕ несуществующее"}).stories)
    assert stories[0].importance >= stories[-1].importance


def test_unmatched_stories_go_last_or_are_counted():
    other = {"id": "other", "title": "Театр поставил сказку"}
    rubric = [{"name": "Пожары", "query": "пожар"}]
    kept = svodka.digest([*FIRE, other], rubrics=rubric)
    assert [section.title for section in kept.sections] == ["Пожары", "Прочее"]
    omitted = svodka.digest([*FIRE, other], rubrics={"unmatched": "omit", "rubric": rubric})
    assert (ids(omitted), omitted.left_out) == (["first", "second"], {"no_rubric": 1})


@pytest.mark.parametrize(
    ("options", "kept", "reason"),
    [
        ({"since": "05.10.2026 09:30"}, "second", "period"),
        ({"until": "2026-10-05 09:30"}, "first", "period"),
        ({"query": "профсоюзы"}, "second", "query"),
        ({"block": "речной курьер"}, "first", "blocked"),
    ],
)
def test_filters_count_what_they_leave_out(options, kept, reason):
    digest = svodka.digest(FIRE, timezone="Europe/Moscow", **options)
    assert (ids(digest), digest.left_out) == ([kept], {reason: 1})


def test_until_a_date_includes_that_day_and_since_counts_back_from_now():
    assert len(ids(svodka.digest(FIRE, until="2026-10-05", timezone="Europe/Moscow"))) == 2
    fresh = FIRE[0] | {"published": datetime.now(UTC) - timedelta(hours=2)}
    stale = FIRE[1] | {"published": datetime.now(UTC) - timedelta(hours=30)}
    assert ids(svodka.digest([fresh, stale], since="24h")) == ["first"]


def test_stray_dates_do_not_stretch_the_period():
    strays = [
        {"title": "Старое", "published": "1970-01-01"},
        {"title": "Новое", "published": "2099-01-01"},
    ]
    period = svodka.digest([*FIRE, *strays, {"title": "Без даты"}]).period
    assert [moment.isoformat() for moment in period] == [row["published"] for row in FIRE]


@pytest.mark.parametrize(
    ("first", "second", "outlets", "count"),
    [
        ({"source": "РИА Новости"}, {"url": "https://t.me/rian_ru/1"}, [], 1),
        ({"url": "https://www.a.example/1"}, {"url": "https://sport.a.example/2"}, [], 1),
        ({"source": "Маяк", "url": "https://a.example/1"}, {"source": "a.example"}, [], 1),
        ({"source": "Маяк"}, {"url": "https://t.me/s/mayak/7"}, [LIGHTHOUSE], 1),
        ({"url": "https://t.me/one/1"}, {"url": "https://t.me/two/1"}, [], 2),
        (
            {"source": "Маяк", "url": "https://a.example/1"},
            {"source": "Волна", "url": "https://a.example/2"},
            [],
            2,
        ),
    ],
)
def test_a_site_its_name_and_its_channel_are_one_outlet(first, second, outlets, count):
    articles = [FIRE[0] | {"source": None} | first, FIRE[1] | {"source": None} | second]
    assert story_of(svodka.digest(articles, outlets=outlets), "first").outlets == count


def test_weights_from_a_file_raise_a_story(tmp_path):
    play = {"id": "play", "title": "Театр поставил сказку", "source": "Афиша"}
    (tmp_path / "outlets.toml").write_text('[[outlet]]\nname = "Афиша"\nweight = 9', "utf-8")
    for outlets, first in ((None, "first"), (tmp_path / "outlets.toml", "play")):
        stories = svodka.digest([*FIRE, play], outlets=outlets).stories
        assert max(stories, key=lambda story: story.importance).id == first


@pytest.mark.parametrize(
    "options",
    [
        {"order": "size"},
        {"top": 0},
        {"since": "скоро"},
        {"query": "(нефть"},
        {"colour": "red"},
        {"outlets": [{"name": "Маяк", "weight": "много"}]},
        {"since": "2026-02-01", "until": "2026-01-01"},
    ],
)
def test_a_wrong_call_is_a_usage_error(options):
    with pytest.raises(svodka.UsageError):
        svodka.digest(FIRE, **options)


WORDS = st.sampled_from(
    ["Мост", "Он", "открыт.", "«да.", "(иноагент)", "**a**", "<p>", "Фото:", *"5*\n!😀"]
)
TEXTS = st.lists(WORDS, max_size=25).map(" ".join)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(TEXTS, TEXTS), max_size=8), st.sampled_from([None, "auto", {"А": "мост"}])
)
def test_any_texts_give_a_digest_of_them_all(fields, rubrics):
    rows = [{"id": str(n), "title": title, "text": text} for n, (title, text) in enumerate(fields)]
    rows.append({"id": "last", "text": "?"})
    digest = svodka.digest(rows, rubrics=rubrics)
    assert ids(digest) == sorted(article.id for article in svodka.read(rows))
    assert all(story.title for story in digest.stories)
