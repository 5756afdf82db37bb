"""A sharded digest or report says what one made in memory does. All text is fictional."""

import gc
import json
import pickle
from pathlib import Path

import pytest

import svodka
from svodka.model import LazyStories

EXAMPLES = Path(__file__).parents[2] / "examples"
BANKS = {"objects": EXAMPLES / "objects.toml"}


@pytest.fixture
def mixed(news):
    """The invented stories, and a region's and its banks' news in real words."""
    return [*news, EXAMPLES / "news_ru.jsonl", EXAMPLES / "banks_ru.jsonl"]


def outline(digest):
    """What a digest decides, with the stories of each section in no order."""
    sections = {
        (section.title, section.level): {
            story.id: (story.storyline, story.kind, [article.id for article in story.articles])
            for story in section.stories
        }
        for section in digest.sections
    }
    counts = digest.period, digest.outlets, digest.overview.timeline, digest.overview.outlets
    return sections, counts, digest.left_out, digest.language


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"story_column": "event", "order": "time"},
        {"since": "2026-03-05", "until": "2026-04-15", "block": "outlet 2"},
        {"query": "НЕ source:2"},
        {"rubrics": {"Первое": "ба* ИЛИ ви*", "Второе": "ма*"}},
        {"rubrics": "auto", "top": 20},
    ],
)
def test_a_digest_has_the_same_stories_and_counts(news, shrink, options):
    # Invented words read as filler.
    options = options | {"junk": True}
    whole = svodka.digest(news, **options)
    sharded = svodka.digest(news, **options, **shrink(100_000))
    if options.get("rubrics") == "auto":
        assert {s.id for s in sharded.stories} == {s.id for s in whole.stories}
    else:
        assert outline(sharded) == outline(whole)
    assert sum(s.shown for s in sharded.stories) == sum(s.shown for s in whole.stories) > 0


@pytest.mark.parametrize("every", [1, 7])
def test_undated_articles_and_rubrics_that_leave_stories_out(news, shrink, tmp_path, every):
    articles = [a if at % every else a | {"published": None} for at, a in enumerate(news)]
    rubrics = tmp_path / "rubrics.toml"
    rubrics.write_text('unmatched = "omit"\n[[rubric]]\nname = "Первое"\nquery = "ба*"', "utf-8")
    whole = svodka.digest(articles, rubrics=rubrics)
    assert outline(svodka.digest(articles, rubrics=rubrics, **shrink())) == outline(whole)
    assert 0 < whole.left_out["no_rubric"] < len(news)


def test_only_what_is_shown_is_composed_for_a_document(news, shrink, tmp_path):
    mixed = [*news, EXAMPLES / "banks_ru.jsonl"]
    steps, options = set(), {"top": 12, "story_column": "event", **BANKS}
    whole = svodka.digest(mixed, tmp_path / "whole.md", **options)
    options |= shrink() | {"progress": lambda label, *_: steps.add(label)}
    formats = [tmp_path / f"sharded.{suffix}" for suffix in ("md", "docx", "html", "atom")]
    sharded = svodka.digest(mixed, formats, **options)
    assert not any("not shown" in step for step in steps)
    assert sharded.top[0].id == whole.top[0].id
    assert sharded.about_us == whole.about_us and whole.about_us.stories
    ours, theirs = (path.read_text("utf-8") for path in (formats[0], tmp_path / "whole.md"))
    assert ours.splitlines()[:6] == theirs.splitlines()[:6]
    assert ours.split("Примечания")[1] == theirs.split("Примечания")[1]


def test_data_formats_hold_every_article_once(mixed, shrink, tmp_path):
    ids = sorted(article.id for article in svodka.read(mixed))
    outputs = [tmp_path / "digest.json", tmp_path / "digest.xlsx"]
    digest = svodka.digest(mixed, outputs, top=5, **shrink())
    data = json.loads(outputs[0].read_bytes())
    stories = [story for section in data["sections"] for story in section["stories"]]
    entries = [entry for story in stories for entry in story["articles"]]
    held = [a["id"] for e in entries for a in (e, *e["reprints"], *e["superseded"])]
    assert sorted(held) == ids
    assert data["counts"]["articles"] == len(ids)
    assert data["counts"]["stories"] == len(stories) == len(digest.to_pandas())
    assert data["counts"]["storylines"] == len(data["storylines"])
    assert sum(line["shown"] for line in data["storylines"]) == 5
    assert all(story["title"] and story["text"] for story in stories)


def test_a_digest_depends_on_neither_order_nor_jobs(news, shrink):
    options = shrink() | {"top": 10, "junk": True}
    one = svodka.digest(news, **options).abridged()
    assert svodka.digest(news[::-1], **options | {"jobs": 2}).abridged().sections == one.sections


def test_stories_on_disk_act_as_a_tuple(news, shrink):
    options = shrink()
    digest = svodka.digest(news, top=3, junk=True, **options)
    stories = max((section.stories for section in digest.sections), key=len)
    assert isinstance(stories, LazyStories)
    listed = tuple(stories)
    assert (stories[-1], stories[5:60:7], len(stories)) == (listed[-1], listed[5:60:7], len(listed))
    assert pickle.loads(pickle.dumps(digest.sections)) == digest.sections
    del digest, stories
    gc.collect()
    assert not list(options["work_dir"].iterdir())


@pytest.mark.parametrize(
    "period", [{}, {"since": "2026-03-02"}, {"since": "2026-03-02", "until": "2026-03-03"}]
)
def test_a_notice_follows_a_name_from_any_shard(news, shrink, period):
    notice = "Иван Вымыслов признан иностранным агентом."
    marking = {
        "id": "marking",
        "title": "Театр кукол показал новую сказку о лисе и журавле",
        "text": f"Зал был полон детей. Музыку к спектаклю написал Иван Вымыслов*.\n* {notice}",
    }
    naming = {
        "id": "naming",
        "title": "Через реку Тишму открыли железнодорожный мост",
        "text": "Стройка заняла три года. Первый поезд снял на видео Иван Вымыслов.",
    }
    dated = [marking | {"published": "2026-03-01"}, naming | {"published": "2026-03-02"}]
    digest = svodka.digest([*news, *dated], top=1, junk=True, **period, **shrink())
    assert notice in digest.notices["naming"][0]
    (story,) = (
        # By its index a story is read alone, without the article that gave the notice.
        section.stories[at]
        for section in digest.sections
        for at, story in enumerate(section.stories)
        if story.id == "naming"
    )
    assert notice in story.text[-1].text


def test_filters_that_leave_little_give_the_digest_of_a_small_input(mixed, shrink):
    options = {"query": "Тишмабанк ИЛИ губернатор", **BANKS}
    whole = svodka.digest(mixed, **options)
    assert svodka.digest(mixed, **options, **shrink()) == whole
    assert not svodka.digest(mixed, query="несуществующее", **shrink()).top


def test_mistakes_are_named_as_for_a_small_input(news, shrink):
    with pytest.raises(svodka.SvodkaError, match="event"):
        svodka.digest(news, story_column="cluster", **shrink())
    with pytest.warns(match="nobody"):
        svodka.digest(news, block="nobody", **shrink())


@pytest.mark.parametrize("weight", [150_000, 12_000])
def test_a_report_is_the_same(news, shrink, tmp_path, weight):
    inputs = [*news, EXAMPLES / "banks_ru.jsonl"]
    options = {"releases": EXAMPLES / "releases_ru.jsonl", **BANKS}
    whole = svodka.report(inputs, tmp_path / "whole.json", **options)
    listed = svodka.mentions(inputs, **BANKS)
    small = shrink(weight)
    assert list(svodka.mentions(inputs, **BANKS, **small)) == list(listed) != []
    sharded = svodka.report(inputs, tmp_path / "sharded.json", **options, **small)
    assert whole.mentions and whole.releases[0].pickups
    assert [one.counts for one in sharded.objects] == [one.counts for one in whole.objects]
    assert [len(r.pickups) for r in sharded.releases] == [len(r.pickups) for r in whole.releases]
    if weight == 150_000:
        assert sharded == whole


def test_a_report_on_an_object_that_nobody_names(news, shrink):
    whole = svodka.report(news, objects={"Никто": "несуществующее"})
    assert svodka.report(news, objects={"Никто": "несуществующее"}, **shrink()) == whole
