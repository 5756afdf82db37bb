"""Legal notices. All people, organisations and news here are fictional."""

import re

import pytest
from digest.news import example_rows, said, story_of

import svodka

LEAD = " ".join(
    f"Зрители заполнили {n}-й ряд старого городского театра задолго до начала." for n in range(5)
)


def annotation(title, text):
    (story,) = svodka.digest({"title": title, "text": text}).stories
    return said(story.annotation)


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("Игнат Вымыслов (признан в РФ иноагентом)", ""),
        ("Игнат Вымыслов (иностранный агент)", ""),
        ("Игнат Вымыслов [признан иноагентом]", ""),
        ("Игнат Вымыслов, признанный в России иноагентом", ""),
        ("признанный иноагентом Игнат Вымыслов", ""),
        ("Игнат Вымыслов*", "\n* Внесён в реестр иноагентов."),
        ("Игнат Вымыслов *", "\n* — иностранный агент"),
        ("Игнат Вымыслов**", "\n** Внесён в реестр иноагентов."),
        ("Игнат Вымыслов", "\nВымыслов признан иноагентом."),
        ("Игнат Вымыслов", "\nМинюст внёс Вымыслова в реестр иноагентов."),
    ],
)
def test_a_notice_follows_the_name_into_every_annotation(name, ending):
    articles = {
        "marked": ("Вымыслов прочёл лекцию", f"{LEAD} Лекцию прочёл {name}.{ending}"),
        "bare": ("Вышел сборник задач", "Задачи по химии собрал Игнат Вымыслов. Тираж невелик."),
        "namesake": ("Вратарь отбил пенальти", "Ворота защищал Пётр Вымыслов. Матч шёл час."),
    }
    digest = svodka.digest(
        [{"id": key, "title": title, "text": text} for key, (title, text) in articles.items()],
        granularity=0,
    )
    marks = [said(story_of(digest, key).annotation).count("агент") for key in articles]
    assert marks == [1, 1, 0]


@pytest.mark.parametrize(
    "notice",
    [
        "деятельность в РФ запрещена",
        "экстремистская организация",
        "признана нежелательной",
        "числится в перечне террористов и экстремистов",
    ],
)
def test_an_organisation_keeps_its_notice_word_for_word(notice):
    text = f"{LEAD} Зал сняла компания Nebyl ({notice})."
    assert annotation("Nebyl провела лекцию", text).endswith(f"* Nebyl — {notice}.")


def test_a_notice_before_a_name_is_put_into_the_nominative():
    text = f"{LEAD} Зал сдали запрещённой в России экстремистской организации Nebyl."
    assert annotation("Nebyl провела лекцию", text).endswith(
        "* Nebyl — запрещённая в России экстремистская организация."
    )


def test_each_of_two_names_gets_its_notice():
    mark = "(признан иноагентом)"
    text = f"Выступил Игнат Вымыслов {mark}. {LEAD} Пришёл и Пётр Небылов {mark}."
    quoted = annotation("Вымыслов и Небылов прочли лекцию", text)
    assert quoted.count("иноагентом") == 2 and "* Пётр Небылов — признан" in quoted


def test_bold_type_is_no_footnote():
    news = "Суд признал движение экстремистским и запретил его."
    quoted = annotation("Решение суда", f"Выступил **Игнат Вымыслов** из Заречья.\n**{news}**")
    assert quoted == f"Выступил Игнат Вымыслов из Заречья. {news}"


def test_a_disclaimer_stays_with_quoted_text_and_is_no_headline():
    disclaimer = "ДАННЫЙ МАТЕРИАЛ СОЗДАН ИЗДАНИЕМ, ВЫПОЛНЯЮЩИМ ФУНКЦИИ ИНОСТРАННОГО АГЕНТА."
    (story,) = svodka.digest(f"{disclaimer}\nВ Заречье открыли мост. Его строили год.").stories
    assert story.title == "В Заречье открыли мост"
    assert said(story.annotation).endswith(f"Его строили год. {disclaimer}")


@pytest.mark.parametrize(
    ("marked", "bare"), [("Игнат Подвальный", "Подвального"), ("Игнат Вымыслов", "Вымыслова")]
)
def test_a_surname_that_is_also_a_word_is_marked_in_any_case(marked, bare):
    text = f"{LEAD} Лекцию прочёл {marked} (признан иноагентом)."
    assert annotation(f"Зал слушал {bare}", text).endswith("— признан иноагентом.")


def test_a_long_register_of_starred_names_is_read():
    entry = "Выступил Игнат Вымыслов*, историк.\n* Признан иноагентом.\n"
    assert annotation("Лекции", entry * 2000).count("иноагентом") == 1


MARKED = {
    "title": "Игнат Вымыслов прочёл лекцию в городском театре",
    "text": f"Выступил Игнат Вымыслов (признан иноагентом). {LEAD}",
}


def marked_headlines(digest, path):
    """For each place where the headline stands, whether its notice comes before the next story."""
    digest.write(path)
    after = path.read_text("utf-8").split(MARKED["title"])[1:]
    return ["признан иноагентом" in re.split(r"\n#|\n\d\. ", text)[0] for text in after]


@pytest.mark.parametrize("detail", ["headlines", "brief", "full"])
def test_a_headline_has_its_notice_in_its_section_and_among_the_top_stories(detail, tmp_path):
    outlets = [{"name": "Вестник Заречья", "weight": 50}]
    news = [*example_rows(), MARKED | {"source": "Вестник Заречья"}]
    digest = svodka.digest(news, detail=detail, outlets=outlets)
    assert marked_headlines(digest, tmp_path / "digest.md") == [True, True]


def test_an_edition_keeps_the_notice_under_an_annotation_of_ones_own(tmp_path):
    workspace = svodka.Workspace.init(tmp_path / "press")
    workspace.add(MARKED)
    workspace.annotate(workspace.draft().stories[0].id, "Зал был полон.")
    workspace.publish()
    (story,) = workspace.edition(1).stories
    assert said(story.annotation) == "Зал был полон. * Игнат Вымыслов — признан иноагентом."
    assert story.coverage[0].notices == ("* Игнат Вымыслов — признан иноагентом.",)


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_notice_among_the_top_stories_stays_text(suffix, tmp_path):
    marked = MARKED | {"text": f"Выступил Игнат Вымыслов (иноагент, стаж < 2 лет). {LEAD}"}
    outlets = [{"name": "Вестник Заречья", "weight": 50}]
    news = [*example_rows(), marked | {"source": "Вестник Заречья"}]
    svodka.digest(news, path := tmp_path / f"digest{suffix}", detail="headlines", outlets=outlets)
    assert path.read_text("utf-8").count("стаж &lt; 2") == 2
