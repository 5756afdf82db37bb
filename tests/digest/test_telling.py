"""Headlines, annotations and merged texts. All news here is fictional."""

import pytest
from digest.news import FIRE, said, story_of

import svodka

BACKGROUND = "Порт Заречья построили полвека назад, и с тех пор его ни разу не ремонтировали."


def only_story(articles, **options):
    (story,) = svodka.digest(articles, **options).stories
    return story


def test_merged_text_keeps_both_figures_and_says_the_rest_once():
    story = only_story(FIRE)
    text = said(story.text)
    assert "3 человека" in text and "5 человек" in text
    assert text.count("Портовой") == 1
    assert text.lower().count("пожарные") == 1
    assert {passage.article.id for passage in story.text} == {"first", "second"}


def test_an_added_sentence_comes_with_the_one_it_refers_to():
    text = said(only_story(FIRE, outlets=[{"name": "Вестник Заречья", "weight": 9}]).text)
    assert "Директор предприятия прервал отпуск. Он пообещал" in text


def test_captions_datelines_and_appeals_are_not_news():
    article = FIRE[1] | {"text": f"Общество\nЗАРЕЧЬЕ, 5 окт — Курьер.\n{FIRE[1]['text']}"}
    story = only_story([FIRE[0], article])
    for passages in (story.text, story.annotation):
        assert not any(
            junk in said(passages) for junk in ("Фото", "Подписы", "ЗАРЕЧЬЕ", "Общество")
        )


def test_a_post_is_headed_by_its_first_sentence_without_markup():
    story = only_story(
        "18+\n**В Заречье открыли [новый мост](https://a.example/1).**\n\n"
        "Движение пустили в полдень\n\nСтройка шла четыре года."
    )
    assert story.title == "В Заречье открыли новый мост"
    assert said(story.annotation) == "Движение пустили в полдень. Стройка шла четыре года."


def test_a_title_that_looks_like_markup_stays_as_typed():
    assert only_story({"title": "<script>a</script> **b**"}).title == "<script>a</script> **b**"


def test_the_significant_fragment_is_in_the_annotation_and_bold():
    filler = [f"Депутаты обсудили пункт повестки под номером {n} и приняли его." for n in range(8)]
    last = "В конце заседания вспомнили о долгах атомной станции."
    article = {"title": "Совет принял бюджет", "text": "\n".join([*filler, last])}
    story = only_story(article, rubrics={"Энергетика": '"атомная станция"'})
    assert said(story.annotation) == " ".join([*filler[:2], last])
    bold = [p.text[begin:end] for p in story.annotation for begin, end in p.highlights]
    assert bold == ["атомной станции"]


def test_background_is_printed_once_across_stories():
    articles = [
        {
            "title": "Капитан буксира спас рыбака",
            "text": f"Рыбак выпал из лодки утром. {BACKGROUND}",
        },
        {
            "title": "Таможня нашла партию янтаря",
            "text": f"Янтарь везли под видом щебня. {BACKGROUND}",
        },
    ]
    stories = list(svodka.digest(articles, granularity=0).stories)
    assert len(stories) == 2
    assert sum(said(story.text).count(BACKGROUND) for story in stories) == 1


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("Игнат Вымыслов (признан в РФ иноагентом)", ""),
        ("Игнат Вымыслов*", "\n* Внесён в реестр иноагентов."),
        ("Игнат Вымыслов**", "\n** Внесён в реестр иноагентов."),
        ("Игнат Вымыслов", "\nВымыслов признан иноагентом."),
    ],
)
def test_a_legal_notice_follows_the_name_into_every_annotation(name, ending):
    lead = " ".join(
        f"Зрители заполнили {n}-й ряд старого городского театра задолго до начала."
        for n in range(5)
    )
    digest = svodka.digest(
        [
            {
                "id": "marked",
                "title": "Вымыслов прочёл лекцию",
                "text": f"{lead} Лекцию прочёл {name}.{ending}",
            },
            {
                "id": "bare",
                "title": "Вышел сборник задач",
                "text": "Задачи по химии собрал Игнат Вымыслов. Тираж невелик, всего сто книг.",
            },
            {
                "id": "namesake",
                "title": "Вратарь отбил пенальти",
                "text": "Ворота защищал Пётр Вымыслов. Матч кончился вничью.",
            },
        ]
    )
    assert said(story_of(digest, "marked").annotation).count("иноагент") == 1
    assert said(story_of(digest, "bare").annotation).count("иноагент") == 1
    assert "иноагент" not in said(story_of(digest, "namesake").annotation)


def test_a_disclaimer_stays_with_quoted_text_and_is_no_headline():
    disclaimer = "ДАННЫЙ МАТЕРИАЛ СОЗДАН ИЗДАНИЕМ, ВЫПОЛНЯЮЩИМ ФУНКЦИИ ИНОСТРАННОГО АГЕНТА."
    story = only_story(f"{disclaimer}\nВ Заречье открыли мост. Движение пустили в полдень.")
    assert story.title == "В Заречье открыли мост"
    assert said(story.annotation) == f"Движение пустили в полдень. {disclaimer}"


def test_repeats_lists_shared_passages_with_their_offsets():
    more = "Ремонт причалов обещают начать будущей весной после ледохода."
    texts = {
        "a": f"Рыбак спасён. {BACKGROUND} {more}",
        "b": f"{BACKGROUND} {more} Янтарь нашли.",
        "c": "Ничего общего с прочими тут нет и не было.",
    }
    (repeat,) = svodka.repeats([{"id": key, "text": text} for key, text in texts.items()])
    assert (repeat.text, repeat.count) == (f"{BACKGROUND} {more}", 2)
    assert [texts[o.id][o.start : o.end] for o in repeat.occurrences] == [repeat.text] * 2


def test_repeats_finds_sentences_that_changed_places():
    more = "Ремонт причалов обещают начать будущей весной после ледохода."
    found = svodka.repeats([f"{BACKGROUND} {more}", f"{more} {BACKGROUND}"])
    assert {(repeat.text, repeat.count) for repeat in found} == {(BACKGROUND, 2), (more, 2)}
