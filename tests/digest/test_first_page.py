"""Storylines, importance, ads and rubric limits in a digest. All text is fictional."""

import json
import random

import pytest
from digest.news import example_rows

import svodka

AD = {
    "id": "ad",
    "source": "Речной курьер",
    "published": "2026-10-06T12:00:00+03:00",
    "text": "Откройте вклад в «Озерянск-банке» и получите подарок! Подробности по ссылке.\n"
    "Реклама. ООО «Вымысел», ИНН 7700000000, erid: 2VtzqxYz",
}


def shown_in(digest, title):
    (section,) = [section for section in digest.sections if section.title == title]
    return [line for line in section.storylines if line.lead.shown]


def test_an_ad_stays_in_the_data_but_not_in_the_document(tmp_path):
    rows = [*example_rows(), AD]
    digest = svodka.digest(rows, [tmp_path / "out.md", tmp_path / "out.json"])
    (story,) = [story for story in digest.stories if story.id == "ad"]
    assert (story.kind, story.shown) == ("ad", False)
    assert "маркировка рекламы" in story.kind_reason
    assert "Откройте вклад" not in (tmp_path / "out.md").read_text("utf-8")
    assert json.loads((tmp_path / "out.json").read_bytes())["counts"]["articles"] == len(rows)

    svodka.digest(rows, tmp_path / "out.md", junk=True)
    assert "Откройте вклад" in (tmp_path / "out.md").read_text("utf-8")


def test_a_storyline_is_one_block_and_has_one_place_among_the_top():
    rows = example_rows()
    digest = svodka.digest(rows)
    assert len(digest.storylines) == sum(len(section.storylines) for section in digest.sections)
    assert len({story.storyline for story in digest.top}) == len(digest.top) > 0
    assert all(story.importance_reasons for story in digest.top)
    of_article = {a.id: story.storyline for story in digest.stories for a in story.articles}
    random.Random(0).shuffle(rows)
    assert {row.id: row.storyline for row in svodka.stories(rows, jobs=1)} == of_article


def test_top_counts_storylines_and_takes_the_most_important():
    storylines = svodka.digest(example_rows(), top=5).storylines
    shown = [line.lead.importance for line in storylines if line.lead.shown]
    assert len(shown) == 5
    assert min(shown) >= max(line.lead.importance for line in storylines if not line.lead.shown)


def test_a_built_in_rubric_takes_a_max_and_a_weight():
    usual = svodka.digest(example_rows())
    assert len(shown_in(usual, "Экономика")) > 1 and shown_in(usual, "Спорт")
    limits = [{"name": "экономика", "max": 1}, {"name": "Спорт", "weight": 1000}]
    digest = svodka.digest(example_rows(), rubrics=limits)
    assert [s.title for s in digest.sections] == [s.title for s in usual.sections]
    assert len(shown_in(digest, "Экономика")) == 1
    assert digest.top[0] in [line.lead for line in shown_in(digest, "Спорт")]


@pytest.mark.parametrize("limit", [{"weight": -1}, {"weight": "2"}, {"max": 1.5}, {"max": True}])
def test_a_wrong_limit_is_named(limit):
    with pytest.raises(svodka.UsageError, match=f"'Спорт': {next(iter(limit))} is"):
        svodka.digest(example_rows(), rubrics=[{"name": "Спорт", **limit}])


def test_under_own_rubrics_only_matching_articles_count():
    rows = example_rows()
    largest = max(svodka.digest(rows).stories, key=lambda story: story.size)
    named = next(row for row in rows if row["id"] == largest.id)
    named["text"] += " Спонсором стал банк «Янтарь»."
    fined = [
        {
            "id": f"fine{n}",
            "source": f"Издание {n}",
            "published": f"2026-10-06T1{n}:30:00+03:00",
            "title": title,
            "text": f"{title}. Банк нарушил правила выдачи кредитов, сообщил регулятор.",
        }
        for n, title in enumerate(
            [
                "Центробанк оштрафовал банк «Янтарь» на 40 млн рублей",
                "Банк «Янтарь» заплатит Центробанку штраф в 40 млн рублей",
                "Штраф в 40 млн рублей назначен банку «Янтарь» Центробанком",
            ]
        )
    ]
    digest = svodka.digest([*rows, *fined], rubrics={"Банки": "Янтарь"}, order="importance")
    assert [line.id for line in shown_in(digest, "Банки")] == ["fine0", largest.storyline]


def test_storylines_are_scored_and_trained_on_a_column(tmp_path):
    found = {row.id: row.storyline for row in svodka.stories(example_rows())}
    rows = [row | {"storyline": found[row["id"]]} for row in example_rows()]
    assert svodka.evaluate("storylines", rows)[0].bcubed_f1 == pytest.approx(1)
    (trained,) = svodka.train("storylines", rows, tmp_path / "own.npz")
    assert trained.storylines == len(set(found.values()))
    (scores,) = svodka.evaluate("storylines", rows, storyline_model=tmp_path / "own.npz")
    assert scores.bcubed_f1 > 0.9


def test_the_flood_example_has_a_storyline_a_discrepancy_a_correction_and_an_ad():
    digest = svodka.digest(example_rows("flood_ru.jsonl"), detail="full")
    flood = max(digest.storylines, key=lambda storyline: len(storyline.stories))
    assert len(flood.stories) == 3 and flood.lead.id == "dam01" and flood.lead.discrepancies
    assert ["840 млн" in story.title for story in digest.stories if story.corrects] == [True]
    assert [story.id for story in digest.stories if not story.shown] == ["dam11"]


@pytest.mark.parametrize(
    "text",
    [
        "Кот гуляет по набережной и ловит голубей",
        "Главное за день: парламент принял закон о налогах, президент подписал бюджет",
    ],
)
def test_a_doubtful_story_fills_no_place_in_a_long_digest(text):
    trifle = {"id": "trifle", "text": text}

    def is_shown(rows, **options):
        (story,) = [
            s for s in svodka.digest([*rows, trifle], **options).stories if s.id == "trifle"
        ]
        assert story.kind == "news"
        return story.shown

    generator = random.Random(0)
    words = ["".join(generator.choices("бвгдклмнпрстаоеиу", k=8)) for _ in range(300)]
    many = [{"title": " ".join(words[at::60]), "text": "Решение принято."} for at in range(60)]
    assert not is_shown(many)
    assert is_shown(many, top="all") and is_shown(many, junk=True) and is_shown(many[:10])


def test_a_digest_of_doubtful_stories_alone_is_not_empty():
    generator = random.Random(0)
    words = ["".join(generator.choices("бвгдклмнпрстаоеиу", k=8)) for _ in range(400)]
    rows = [{"title": f"Подкаст: {' '.join(words[at::80])}"} for at in range(80)]
    assert sum(line.lead.shown for line in svodka.digest(rows).storylines) == 50
