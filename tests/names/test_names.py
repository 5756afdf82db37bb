"""Names with their kinds, base forms and entities. All texts are fictional."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svodka
from svodka import Article
from svodka.text import analyse, find_names


def rows_of(*texts):
    return svodka.names([{"id": str(at), "text": text} for at, text in enumerate(texts)])


def names_in(*texts):
    return [(row.name, row.kind) for row in rows_of(*texts)]


def test_names_come_with_their_kinds_in_their_base_forms():
    text = "Вчера в Нижнем Новгороде наградили мэра Твери Анну Орлову и людей из МЧС."
    assert names_in(text) == [
        ("Нижний Новгород", "place"),
        ("Тверь", "place"),
        ("Анна Орлова", "person"),
        ("МЧС", "organisation"),
    ]


def test_english_names_have_kinds():
    text = "Jane Holt, who runs Harbour Foods Inc., met workers in Boston. Holt said little."
    assert names_in(text) == [
        ("Jane Holt", "person"),
        ("Harbour Foods Inc", "organisation"),
        ("Boston", "place"),
        ("Jane Holt", "person"),
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Об этом сказали в Банке России.", "Банк России"),
        (
            "Он возглавил Российскую ассоциацию речных перевозчиков.",
            "Российская ассоциация речных перевозчиков",
        ),
        ("Акции компании «Северные паромы» подорожали.", "Северные паромы"),
        ("Дожди идут в Зубарской области.", "Зубарская область"),
        ("Паром ходит по Зубарскому озеру.", "Зубарское озеро"),
        ("Об этом сообщает РИА «Новости».", "РИА «Новости»"),
        ("Съезд прошёл в Ростове-на-Дону.", "Ростов-на-Дону"),
        ("Премию вручили Лидии Зубаревой-Орловой.", "Лидия Зубарева-Орлова"),
        ("Клуб продлил договор с Полем Нгомбой.", "Поль Нгомба"),
    ],
)
def test_a_name_is_whole(text, name):
    assert rows_of(text)[0].name == name


def test_a_place_inside_an_organisation_is_named_too():
    assert names_in("Об этом заявили в МВД России.") == [
        ("МВД России", "organisation"),
        ("Россия", "place"),
    ]


def test_a_surname_and_its_cases_are_the_person_that_the_article_names():
    text = "Завод купил Эрик Ласк. У Ласка уже три завода. Рабочие написали Ласку письмо."
    assert names_in(text) == [("Эрик Ласк", "person")] * 3


def test_two_people_with_one_surname_stay_apart():
    text = "Выступил Иван Зубарев. Зубарев говорил долго. Ему ответил Олег Зубарев."
    assert [name for name, _ in names_in(text)] == ["Иван Зубарев", "Иван Зубарев", "Олег Зубарев"]


def test_a_surname_goes_to_the_person_of_its_gender():
    text = "Приехали Мария Зубарева и Пётр Зубарев. Затем Зубаревой показали школу."
    assert names_in(text)[-1] == ("Мария Зубарева", "person")


def test_the_whole_input_shows_whose_a_lone_surname_is():
    texts = [
        f"{day} приехал Эрик Ласк. У Ласка было мало времени." for day in ("Утром", "Днём", "Ночью")
    ]
    assert set(names_in(*texts, "Рабочие ждут ответа господина Ласка.")) == {
        ("Эрик Ласк", "person")
    }


def test_an_abbreviation_is_the_name_that_it_follows_in_brackets():
    text = "Выступила Всемирная ассоциация паромщиков (ВАПР). В ВАПР ждут роста перевозок."
    names = names_in(text)
    assert len(names) == 3
    assert len(set(names)) == 1


def test_an_outlet_is_a_source_only_where_it_is_mostly_cited():
    texts = [
        "Мост открыли утром, сообщает РИА Новости. Его строила компания «Мостовик».",
        "The port will close, a spokesman for Harbour Foods told Reuters.",
    ]
    names = find_names(analyse([Article(text, text=text) for text in texts]))
    sources = {names.base_form(at): bool(names.is_source[at]) for at in range(len(names))}
    assert sources == {
        "РИА Новости": True,
        "Мостовик": False,
        "Harbour Foods": False,
        "Reuters": True,
    }


def test_a_footer_and_an_ordinary_abbreviation_give_no_rows():
    news = ["Как пишут СМИ, мост открыли.", "В СМИ спорят о ценах на хлеб.", "Театр ответил СМИ."]
    footer = " Все новости ищите в канале Ивана Зубарева."
    assert not svodka.names([{"text": text + footer, "source": "Маяк"} for text in news])


def test_the_command_gives_places_in_the_fields_with_time_and_source(cli, tmp_path):
    articles = [
        {
            "id": "b",
            "title": "В Твери открыли мост",
            "text": "<p>Его осмотрел <b>Иван Зубарев</b>.</p>",
            "source": "Маяк",
            "published": "2026-03-02T10:00:00+03:00",
        },
        {
            "id": "a",
            "text": "Дожди идут в Москве.",
            "source": "Вестник",
            "published": "2026-03-01T10:00:00+03:00",
        },
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, articles)))
    rows = list(map(json.loads, cli("names", "news.jsonl").stdout.splitlines()))
    by_id = {article["id"]: article for article in articles}
    written = [by_id[row["id"]][row["field"]][row["start"] : row["end"]] for row in rows]
    assert written == ["Твери", "Иван Зубарев", "Москве"]
    assert [(row["source"], row["published"][:10]) for row in rows[1:]] == [
        ("Маяк", "2026-03-02"),
        ("Вестник", "2026-03-01"),
    ]


PIECES = st.sampled_from(
    [
        *"«»\"().,-\n:'  ",
        *[
            "Иван ",
            "Зубарева ",
            "МВД ",
            "России ",
            "Российской ",
            "ассоциации ",
            "в ",
            "U.S.",
            "Acme ",
            "Inc",
            "s ",
            "19",
            "Ї",
            "中",
        ],
    ]
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=5))
def test_mentions_lie_in_one_sentence_whatever_the_order_of_articles(fields):
    def found(fields):
        corpus = analyse([Article("", title, text) for title, text in fields])
        names = find_names(corpus)
        sentences = corpus.token_sentences
        assert np.array_equal(sentences[names.begins], sentences[names.ends - 1])
        assert (names.begins < names.ends).all()
        assert len(names.is_source) == len(names.is_reported) == len(names)
        return sorted((names.base_form(at), names.kind(at)) for at in range(len(names)))

    assert found(fields) == found(fields[::-1])


def test_the_overview_counts_entities_and_leaves_out_cited_outlets():
    texts = [
        "Завод в Твери купил Эрик Ласк, сообщает РИА Новости. У Ласка уже три завода.",
        "Рабочие написали письмо Эрику Ласку, передаёт РИА Новости. Они просят новый цех.",
        "Как пишет РИА Новости, в Твери закрыли мост. Ремонт оплатит фонд Эрика Ласка.",
    ]
    digest = svodka.digest([{"text": text} for text in texts])
    assert digest.overview.names == (("Эрик Ласк", 3), ("Тверь", 2))


def test_an_adjective_made_from_an_unknown_name_keeps_its_noun():
    names = [name for name, _ in names_in("Ночью прорвало Верхнетишминскую плотину.")]
    assert names == ["Верхнетишминская плотина"]
