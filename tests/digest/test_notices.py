"""Legal notices. All people, organisations and news here are fictional."""

import re
from random import Random

import numpy as np
import pytest
from digest.news import example_rows, said, story_of

import svodka
from svodka.compose.notices import Notices, may_hold_notice
from svodka.model import Article
from svodka.text import analyse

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


def test_a_quoted_name_is_put_into_the_nominative():
    (notice,) = notices_of(["Осуждён боец «Северного корпуса» (запрещён в РФ)."]).by_article()[0]
    assert notice == "* Северный корпус — запрещён в РФ."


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
    assert path.read_text("utf-8").count("стаж &lt; 2") >= 2


def notices_of(texts, others=()):
    """The notices of articles that are each a story of their own."""
    articles = [Article(text=text) for text in texts]
    others = [Article(text=text) for text in others]
    corpus = analyse(articles)
    return Notices(corpus, articles, np.arange(len(articles)), others=others)


PERSON, OTHER, FIRM, GROUP = "Игната Вымыслова", "Анну Небылову", "Nebyl", "«Северный корпус»"
BYSTANDERS = ["Петра Вымыслова", "Олега Зареченского", "Минюст", "Россию", "Верховный суд"]
SHAPES = [
    # Footnotes.
    ("Пришёл Игнат Вымыслов*.\n\n__* Иноагент.__", PERSON),
    ("Пришёл Игнат Вымыслов*.\n\n_*признан иноагентом_", PERSON),
    ("Пришёл Игнат Вымыслов*.\n\n*Признан иноагентом*", PERSON),
    ("Пришёл Игнат Вымыслов*.\n\n**\\* Признан Минюстом России иноагентом**", PERSON),
    ("Пришёл **Игнат Вымыслов***.\n\n***Признан иноагентом**", PERSON),
    ("**Пришёл Игнат Вымыслов* из Заречья\n**\n*****__Иноагент__", PERSON),
    ("Пришёл Игнат Вымыслов\\*.\n\n\\* Иноагент", PERSON),
    ("<p>Пришёл <b>Игнат Вымыслов</b>*.</p><p><i>* Иноагент.</i></p>", PERSON),
    ("<p>Пришёл Игнат Вымыслов<sup>1</sup>.</p><p><sup>1</sup> Иноагент.</p>", PERSON),
    ("Пришёл [Игнат Вымыслов](https://a.example/1) *\n\n⚠️ * — иноагент", PERSON),
    ("Пришёл Игнат Вымыслов¹.\n¹ Признан в РФ иностранным агентом.", PERSON),
    ("Пришёл Игнат Вымыслов1.\n1 Признан в РФ иностранным агентом.", PERSON),
    ("Пришёл Игнат Вымыслов [1].\n[1] Выполняет функции иностранного агента.", PERSON),
    ("Пришёл Игнат Вымыслов (*).\n(*) Внесён в перечень Росфинмониторинга.", PERSON),
    ("Пришёл Игнат Вымыслов†.\n† Иноагент", PERSON),
    ("Пришёл Игнат Вымыслов.* Зал был полон. * признан иноагентом", PERSON),
    ("* Признан иноагентом\nПришёл Игнат Вымыслов*.", PERSON),
    ("Пришёл Игнат Вымыслов*.\nПризнан иноагентом*", PERSON),
    ("Пришёл Игнат Вымыслов*.\n*Вымыслов — иноагент. Он с этим не согласен.", PERSON),
    ("Пришёл Игнат Вымыслов*.\n*Решением Верховного суда признан экстремистом", PERSON),
    ("Пришёл Игнат Вымыслов*.\nИгнат Вымыслов признан иноагентом.", PERSON),
    ("Пришли Игнат Вымыслов* и Анна Небылова*.\n* Иноагенты.", PERSON, OTHER),
    ("Пришли Игнат Вымыслов и Анна Небылова*.\n* Внесены в реестр иноагентов.", PERSON, OTHER),
    ("Игнат Вымыслов* ушёл из Nebyl**.\n* Иноагент. ** Запрещена в РФ.", PERSON, FIRM),
    ("Игнат Вымыслов¹ и Олег Зареченский² ушли.\n¹ Иноагент.\n² Наш автор.", PERSON),
    ("Nebyl* оштрафовали.\n\n__Nebyl* признана экстремистской организацией__", FIRM),
    ("Nebyl* оштрафовали.\n\n*Nebyl* — экстремистская организация", FIRM),
    ("Суд оштрафовал Nebyl*.\n\n*принадлежит Zeta, деятельность которой запрещена", FIRM),
    ("Штраф получила Nebyl.\n\n* Компания Nebyl запрещена на территории РФ", FIRM),
    ("Осуждён боец «Северного корпуса»*.\n*Запрещённая в России организация", GROUP),
    ('Осуждён боец "Северного корпуса*".\n*Террористическая организация', GROUP),
    ("Осуждён боец Северного корпуса*.\n*Запрещён в РФ", GROUP),
    ("Осуждён боец «Северного корпуса» (СВК)*.\n*Запрещён в РФ", GROUP, "СВК"),
    ("Монетовка* дала концерт.\n* Иноагент", "Монетовку"),
    ("«Туман»* закрылся.\n* СМИ-иноагент", "«Туман»"),
    ("Nebyl* was fined.\n* Designated as an extremist organization in Russia.", FIRM),
    ("Игнат Вымыслов* пришёл. (*признан иноагентом)", PERSON),
    ("Игнат Вымыслов[^1] пришёл.\n\n[^1]: Признан иноагентом", PERSON),
    ("Пришёл *Игнат Вымыслов.\n\n*Признан иноагентом", PERSON),
    ("Штраф у Nebyl Inc.* велик.\n*Запрещена по решению суда", FIRM),
    # After the name.
    ("Пришёл Игнат Вымыслов, которого в России считают иноагентом.", PERSON),
    ("Пришёл Игнат Вымыслов, имеющий статус иноагента.", PERSON),
    ("Штраф у Nebyl (запрещена).", FIRM),
    ("Осуждён боец «Северного корпуса» __(признан террористическим и запрещён)__.", GROUP),
    ("Осуждён боец «Северного корпуса» (СВК, запрещён в РФ).", GROUP, "СВК"),
    ("Пришёл **Игнат Вымыслов** *(в реестре «иноагентов»)*.", PERSON),
    ("Пришёл Игнат Вымыслов (Минюст (РФ) считает его иноагентом. — Ред.).", PERSON),
    ("Пришёл Игнат Вымыслов /признан в РФ иноагентом/.", PERSON),
    ("Пришёл Игнат Вымыслов, которого Минюст признал иноагентом.", PERSON),
    ("Пришёл Игнат Вымыслов, ранее внесённый в реестр иноагентов.", PERSON),
    ("Игнат Вымыслов, иноагент, пришёл.", PERSON),
    ("Пришли Игнат Вымыслов и Анна Небылова (оба признаны иноагентами).", PERSON, OTHER),
    ("Пришли Олег Зареченский и Игнат Вымыслов (признан иноагентом).", PERSON),
    ("Пришёл Олег Зареченский (брат Игната Вымыслова, признанного иноагентом).", PERSON),
    ("Фонд помощи морякам (признан нежелательной организацией) закрыт.", "Фонд помощи морякам"),
    ("ИГНАТ ВЫМЫСЛОВ (ИНОАГЕНТ) ПРОЧЁЛ ЛЕКЦИЮ", PERSON),
    ("A court fined Nebyl, which is banned in Russia.", FIRM),
    # Before the name.
    ("Всё написал иноагент Игнат Вымыслов.", PERSON),
    ("Всё написал **иноагент** [Игнат Вымыслов](https://a.example/1).", PERSON),
    ("Иноагенту Игнату Вымыслову грозит штраф.", PERSON),
    ("Задержали журналиста-иноагента Игната Вымыслова.", PERSON),
    ("Он говорил с иностранным агентом, историком Игнатом Вымысловым.", PERSON),
    ("Вышла книга иноагентов Игната Вымыслова и Анны Небыловой.", PERSON, OTHER),
    ("Об этом пишет СМИ-иноагент «Туман».", "«Туман»"),
    ("Он служил в экстремистской Nebyl.", FIRM),
    ("Он служил в запрещённой в России соцсети Nebyl.", FIRM),
    ("Пришёл включённый в реестр иноагентов рок-музыкант Игнат Вымыслов.", PERSON),
    ("Осуждён боец запрещённого «Северного корпуса».", GROUP),
    # No notice.
    ("Идёт суд. Он закрыт. Игнат Вымыслов защищал членов запрещённой в РФ организации.",),
    ("Пришёл Игнат Вымыслов (не признан иноагентом).",),
    ("Пришёл Игнат Вымыслов (исключён из реестра иноагентов).",),
    ("Пришёл бывший иноагент Игнат Вымыслов.",),
    ("Пришёл брат иноагента Игнат Вымыслов.",),
    ("Закон об иноагентах Игнат Вымыслов одобрил.",),
    ("Пришёл *Игнат Вымыслов*.\n*Закон об иноагентах принят.*",),
    ("Пришёл **Игнат Вымыслов**.\n**Минюст пополнил реестр иноагентов\n**",),
    ("Главное:\n* Игнат Вымыслов прочёл лекцию\n* Дума приняла закон об иноагентах",),
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape[0])
def test_a_notice_reaches_the_marked_names_and_no_others(shape):
    text, *marked = shape
    names = list(dict.fromkeys([*marked, PERSON, OTHER, FIRM, GROUP, *BYSTANDERS]))
    found = notices_of([text, *(f"Вчера обсуждали {name}." for name in names)]).by_article()
    assert [name for at, name in enumerate(names, 1) if at in found] == marked


def test_a_footnote_is_no_part_of_the_news_but_a_marked_sentence_is():
    text = "Nebyl* оштрафовали.\nNebyl* не спорит.\n\n__Nebyl* признана экстремистской__"
    notices = notices_of([text])
    assert notices.sentences.tolist() == [False, False, True]
    assert [p.text for p in notices.for_sentences([1])] == ["* Nebyl признана экстремистской."]


def test_a_name_keeps_each_status_that_some_source_gives_it():
    texts = [f"Пишет «Туман» ({s})." for s in ("иноагент", "иноагент", "признан нежелательным")]
    assert notices_of(texts).by_article()[1] == (
        "* Туман — иноагент.",
        "* Туман — признан нежелательным.",
    )


def test_a_surname_has_its_notice_where_the_full_name_stands_in_any_order():
    texts = ["Пришёл Павел Кравец (иноагент).", "Ждали Кравца.\nЭто Кравец Павел.", "Ждали Кравца."]
    notices = notices_of([*texts, "Ждали Павла Ильича Кравца."])
    assert sorted(notices.by_article()) == [0, 1, 3] and notices.for_sentences([1])


def test_a_name_that_is_a_common_word_is_marked_only_as_a_name():
    texts = ["Пишет «Туман» (иноагент).", "Туман накрыл город.", "«Туману» отказали."]
    assert sorted(notices_of(texts).by_article()) == [0, 2]


def test_an_article_left_out_still_gives_its_notice():
    marking = "Пришёл Игнат Вымыслов*.\n* Иноагент"
    notices = notices_of(["Ждали Игната Вымыслова."], [marking, "Шёл дождь."])
    (notice,) = notices.for_sentences([0])
    assert notice.text == "* Игнат Вымыслов. Иноагент."
    assert notice.article.text == "Ждали Игната Вымыслова."
    assert may_hold_notice(Article(text=marking)) and not may_hold_notice(notice.article)


@pytest.mark.parametrize(
    ("label", "count"),
    [("Игнат Вымыслов", 1), ("лекция, вымыслов", 1), ("NEBYL и Вымыслов", 2), ("Пётр Вымыслов", 0)],
)
def test_a_label_has_the_notices_of_its_names(label, count):
    notices = notices_of(["Игнат Вымыслов (иноагент) ушёл из Nebyl (запрещена в РФ)."])
    assert len(notices.for_label(label)) == count


def test_any_jumble_of_marks_and_statuses_is_read():
    pieces = [*"*¹1()«»,.—\n\nи", "**", "__", "<b>", "иноагент", "признаны", "Nebyl", "Игнат", "А."]
    pieces += ["запрещена в РФ", "(иноагенты)", ", признанный иноагентом"]
    random = Random(7)
    texts = [
        "".join(
            p + random.choice(["", " "]) for p in random.choices(pieces, k=random.randint(1, 14))
        )
        for _ in range(3000)
    ]
    found = notices_of(texts).by_article()
    assert found and all(re.search("агент|запрещ", n) for ns in found.values() for n in ns)


def test_a_capitalised_participle_does_not_become_a_sentence():
    text = f"{LEAD} Спектакль поставило движение «Полынья» (Запрещённое в России)."
    assert "* Полынья — запрещённое в России." in annotation("«Полынья» показала спектакль", text)


def test_a_view_on_unwanted_things_is_no_notice():
    text = f'{LEAD} "Мы избежим крайне нежелательных ограничений" — считает Вымыслов.'
    assert not svodka.digest({"title": "Вымыслов посетил театр", "text": text}).notices
