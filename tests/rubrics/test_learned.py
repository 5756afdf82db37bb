"""The built-in rubrics and rubrics by example. All texts are fictional."""

from pathlib import Path

import pytest

import svodka

GENERAL = [
    ("Политика", "Партия выдвинула кандидата на выборы губернатора"),
    ("В мире", "Парламент Португалии отправил правительство в отставку"),
    ("Экономика", "Выручка озёрского завода выросла на треть благодаря экспорту"),
    ("Общество", "В посёлке откроют детский сад и поликлинику"),
    ("Происшествия", "На трассе столкнулись два грузовика, пострадал водитель"),
    ("Наука и технологии", "Астрономы нашли воду в атмосфере далёкой планеты"),
    ("Спорт", "Хоккеисты «Озёрска» выиграли матч в овертайме"),
    ("Культура", "Театр покажет премьеру спектакля по забытой пьесе"),
    ("Politics", "Senate delays a vote on the governor's election bill"),
    ("World", "Rebels and the army agree to a ceasefire in northern Sudan"),
    ("Economy", "Lakeside Mills shares jump as quarterly profit doubles"),
    ("Society", "Parents and teachers ask for free school meals"),
    ("Incidents", "Two injured as a lorry crashes into a warehouse"),
    ("Science and technology", "Astronomers find water on a distant planet"),
    ("Sport", "Lakeside striker scores twice in the cup final"),
    ("Culture", "A forgotten opera returns to the theatre"),
]
EXAMPLES = [
    {"text": "Хоккеисты выиграли матч и вышли в финал.", "rubric": "Игры"},
    {"text": "Тренер хоккеистов доволен матчем.", "rubric": "игры "},
    {"text": "Хоккеисты проиграли матч на выезде.", "rubric": "Игры"},
    {"text": "Банк снизил ставки по кредитам.", "rubric": "Деньги"},
    {"text": "Банк повысил ставки по вкладам.", "rubric": "Деньги"},
    {"text": "Прибыль банка от кредитов выросла.", "rubric": "Деньги"},
]


def best(articles, **options):
    return [row.rubrics[0] if row.rubrics else None for row in svodka.classify(articles, **options)]


@pytest.mark.parametrize("cases", [GENERAL[:8], GENERAL[8:]], ids=["ru", "en"])
def test_built_in_rubrics_are_named_in_the_articles_language(cases):
    assert best([{"title": title} for _, title in cases]) == [name for name, _ in cases]


def test_language_names_the_built_in_rubrics_and_evaluate_takes_either_name():
    assert best(GENERAL[6][1], language="en") == ["Sport"]
    labelled = [{"title": title, "rubric": name} for name, title in GENERAL]
    total, *rows = svodka.evaluate("rubrics", labelled)
    assert (total.articles, total.accuracy, len(rows)) == (16, 1, 8)
    with pytest.raises(svodka.UsageError, match="language"):
        svodka.classify("Газ", language="de")


def test_built_in_rubrics_leave_alone_what_they_cannot_read():
    assert best(["12345", "Die Bahn fährt nicht und ist für Gäste zu spät."]) == [None, None]


def test_built_in_rubrics_ignore_links_and_the_rubric_field_and_show_their_reason():
    links = "\nЧитайте также:\n" + "Футболисты выиграли матч чемпионата\n" * 5
    text = "Это случилось вчера. Банк снизил ставки по кредитам." + links
    (row,) = svodka.classify({"text": text, "rubric": "Спорт"})
    assert row.rubrics == ["Экономика"]
    assert row.fragments[0].text == "Банк снизил ставки по кредитам."
    assert "кредитам" in row.fragments[0].words


@pytest.mark.parametrize(
    ("text", "rubric"),
    [("Футболист забил гол", "Игры"), ("Ипотека и депозиты подорожали", "Деньги")],
)
def test_one_article_that_shares_no_word_with_the_examples(text, rubric):
    assert best(text, examples=EXAMPLES) == [rubric]


def test_the_input_teaches_words_that_no_example_has():
    bridges = [f"Зюмбрики и кваргли: хоккеисты провели матч номер {n}." for n in range(3)]
    bridges += [f"Флумберы и дрынзы: банк выдал кредит номер {n}." for n in range(3)]
    found = best(["Зюмбрики и кваргли.", "Флумберы и дрынзы.", *bridges], examples=EXAMPLES)
    assert found[:2] == ["Игры", "Деньги"]


def test_a_lopsided_input_keeps_its_odd_one_in_any_order():
    articles = [f"Хоккеисты сыграли матч номер {n}." for n in range(200)] + ["Банк выдал кредит."]
    assert best(articles, examples=EXAMPLES) == ["Игры"] * 200 + ["Деньги"]
    forward = svodka.classify(articles, examples=EXAMPLES, jobs=1)
    backward = svodka.classify(articles[::-1], examples=EXAMPLES[::-1], jobs=2)
    assert [row.scores for row in forward] == [row.scores for row in backward][::-1]


@pytest.mark.parametrize("examples", [EXAMPLES, EXAMPLES[:1], [{"text": "и", "rubric": "Б"}]])
def test_with_examples_every_article_gets_a_rubric(examples):
    assert None not in best(["Выпал снег.", "…", "12345"], examples=examples)
    assert best([], examples=examples) == []


def test_a_digest_files_no_story_that_is_like_no_example():
    articles = ["Хоккеисты начали матч.", "Синоптики обещают снег и метель."]
    sections = svodka.digest(articles, examples=EXAMPLES).sections
    assert [section.title for section in sections if section.stories] == ["Игры", "Прочее"]


def test_queries_come_before_examples_and_share_their_rubrics():
    rubrics = [{"name": "Озёрск", "query": "Озёрск"}, {"name": "ДЕНЬГИ"}]
    rows = svodka.classify("Банк выдал кредит в Озёрске.", rubrics=rubrics, examples=EXAMPLES)
    assert rows[0].rubrics == ["Озёрск", "ДЕНЬГИ"]


def test_examples_need_labels_and_are_never_scored():
    with pytest.raises(svodka.InputError, match="named rubric"):
        svodka.classify("Газ", examples=["Текст без рубрики."])
    labelled = [*EXAMPLES, {"text": "Банк закрыт.", "Рубрика": "Деньги"}]
    rows = svodka.evaluate("rubrics", labelled, examples=[*EXAMPLES, {"text": "Без рубрики."}])
    assert rows[0].articles == 1
    assert [warning[-3:] for warning in rows.report.warnings] == [": 1", ": 6"]


@pytest.mark.parametrize("rubrics", [None, {"Погода": "снегопад"}])
def test_a_lone_learned_rubric_takes_only_what_is_like_its_examples(rubrics):
    news = Path(__file__).parents[2] / "examples" / "news_ru.jsonl"
    match = next(article for article in svodka.read(news) if "обыграл" in article.title)
    example = {"title": match.title, "text": match.text, "rubric": "Игры"}
    digest = svodka.digest(news, rubrics=rubrics, examples=[example])
    (games,) = (section for section in digest.sections if section.title == "Игры")
    titles = [story.title for story in games.stories]
    assert len(titles) <= 4 and any("обыграл" in title for title in titles)
