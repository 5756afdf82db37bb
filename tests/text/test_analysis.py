"""Words, lemmas, sentences and names. All texts are fictional."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svodka import Article
from svodka.text import Lang, analyse
from svodka.text.russian import analyser
from svodka.workers import Workers


def corpus_of(*texts):
    return analyse([Article(str(number), text=text) for number, text in enumerate(texts)])


def forms(text):
    corpus = corpus_of(text)
    return [corpus.vocabulary.forms[form] for form in corpus.forms]


def lemmas(text):
    corpus = corpus_of(text)
    vocabulary = corpus.vocabulary
    return [vocabulary.lemmas[lemma] for lemma in vocabulary.lemma_of_form[corpus.forms]]


def sentences(text):
    corpus = corpus_of(text)
    return [corpus.sentence_text(sentence) for sentence in range(len(corpus.sentence_spans))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Люди шли с мёдом из Москвы", "человек идти с мед из москва"),
        ("The children bought mice", "the child buy mouse"),
        ("Уряд ухвалив нові рішення і закони", "уряд ухвалив нові рішення і закони"),
        ("Die Kinder sind mit den Eltern", "die kinder sind mit den eltern"),
    ],
)
def test_lemmas(text, expected):
    assert lemmas(text) == expected.split()


def test_an_unknown_name_has_one_lemma_in_all_cases():
    assert len(set(lemmas("Зубарск Зубарска Зубарску Зубарском Зубарске"))) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mocквa и пpaвдa", "москва и правда"),
        ("пра\u00adви\u00adтель\u00adство", "правительство"),
        ("за\u0301мок", "замок"),
        ("новы\u0438\u0306 край", "новый край"),
        ("1 500 000 руб., 81,2 и 18:00", "1500000 руб 81.2 и 18:00"),
        ("в 2020 300 домов", "в 2020 300 домов"),
        (
            '<p class="x">Мост <b>от</b>крыт&nbsp;вчера</p><script>var a</script>',
            "мост открыт вчера",
        ),
        ("**Мост** [открыт](https://a.example/b_(c)) www.a.example/news", "мост открыт"),
        ("если a <b и c> d", "если a b и c d"),
        ("Мост открыт. @zarechye_news", "мост открыт"),
    ],
)
def test_words(text, expected):
    assert forms(text) == expected.split()


@pytest.mark.parametrize(
    "parts",
    [
        ["Мэр сказал: «Мост готов. Едем завтра».", "Жители рады."],
        ["Дом стоит на ул. Ленина в г. Заречье.", "Его снесут."],
        ["Это т. н. Старый мост, т.е. Горбатый.", "Там лавки и т. д.", "Их снесут."],
        ["Здесь бывал А. С. Пушкин.", "Музей закрыт."],
        ["Нужно 5 млн руб. в год.", "Денег нет!", "Что делать?"],
        ["Это было в 2020 г.", "Потом мост закрыли."],
        ["«Мы ждём. Ждёт и завод «Маяк», — сказал он.", "«Маяк» молчит."],
        ["Mr. Holt met the U.S. Navy on Jan. 5.", '"We agree. We sign," he said.'],
        ["Norvex Ltd. Chairman Ann Holt left Maiak Corp.", "But few noticed."],
        ["1. Первый пункт плана.", "Второй не нужен."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_lines_end_sentences_unless_the_text_is_wrapped():
    assert sentences("Мост открыт\nЖители рады") == ["Мост открыт", "Жители рады"]
    wrapped = "The port said it\nwill close the\nNorth pier today.\n    Work starts soon."
    assert sentences(wrapped) == [
        "The port said it will close the North pier today.",
        "Work starts soon.",
    ]


def test_a_stray_line_break_ends_no_sentence_but_a_list_stays_apart():
    line = "Мэр Заречья сказал во вторник, что старый мост через Вымку закроют перед"
    rest = ["Да.", "Нет.", "Итак."]
    text = "\n".join([*rest, line, " ледоходом."])
    assert sentences(text) == [*rest, f"{line} ледоходом."]
    items = [f"{line} праздником", "паром отменят", "причал снесут"]
    assert sentences("\n".join([*rest * 2, *items])) == [*rest * 2, *items]


def test_language_is_decided_for_each_article():
    corpus = corpus_of("Вышел новый iPhone Pro", "The bridge is open", "Міст відкрили у неділю")
    assert corpus.languages.tolist() == [Lang.RUSSIAN, Lang.ENGLISH, Lang.OTHER]


@pytest.mark.parametrize(
    ("word", "expected"), [("пристань", "пристань"), ("нашли", "найти"), ("сыпь", "сыпь")]
)
def test_a_form_is_not_read_as_a_command_if_it_can_be_anything_else(word, expected):
    assert corpus_of(word).vocabulary.lemmas == [expected]


def test_lemmas_agree_with_the_dictionary_that_the_table_is_made_from():
    words = [
        "люди",
        "шёл",
        "ёжиками",
        "лучше",
        "побольше",
        "наилучшего",
        "стали",
        "петрова",
        "сданы",
        "львов",
        "идя",
    ]
    for word in words:
        known = {parse.normal_form.replace("ё", "е") for parse in analyser().parse(word)}
        assert set(corpus_of(word).vocabulary.lemmas) <= known


def test_a_footer_is_boilerplate_but_a_reprinted_text_is_not():
    footer = " Все новости Заречья ищите в нашем канале."
    news = ["Мост открыли утром.", "Цены на хлеб выросли.", "Театр уехал на гастроли."]
    corpus = analyse([Article(text, text=text + footer, source="Маяк") for text in news])
    assert corpus.boilerplate.tolist() == [False, True] * 3
    copies = [Article(str(n), f"Копия {n}", news[0] + footer, source="Маяк") for n in range(9)]
    assert not analyse(copies).boilerplate.any()


def test_analysis_depends_on_neither_workers_nor_other_articles():
    articles = [
        Article(str(n), f"Выпуск {n}", f"Завод «Маяк» выпустил {n} лодок. " * 150)
        for n in range(200)
    ]
    whole = analyse(articles, Workers(2))
    assert np.array_equal(whole.forms, analyse(articles).forms)
    taken, alone = whole.take(np.array([7, 150])), analyse([articles[7], articles[150]])
    assert np.array_equal(taken.sentence_hashes, alone.sentence_hashes)
    assert np.array_equal(taken.flags, alone.flags)


PIECES = st.sampled_from(
    [
        *'аБz9 .,!«»"-:\n\r*_[]()<>&@#\u0301\u0306\u00ad\x00İ中😀',
        "<p>",
        "&amp;",
        "http://a.b",
        "ул.",
    ]
)
TEXTS = st.lists(PIECES, max_size=40).map("".join) | st.text(max_size=40)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=6))
def test_tokens_lie_in_order_inside_their_sentences(fields):
    corpus = analyse([Article("", title, text) for title, text in fields])
    assert [len(text) for text in corpus.texts] == [len(text) for _, text in fields]
    assert set(corpus.body_starts) <= set(corpus.sentence_starts)
    assert np.bincount(corpus.sentence_articles, corpus.sentence_in_title, 1).max() <= 1
    for sentence, (begin, end) in enumerate(corpus.sentence_spans):
        first, last = corpus.sentence_starts[sentence : sentence + 2]
        offsets = [0, begin, *corpus.token_spans[first:last].ravel(), end]
        assert offsets == sorted(offsets)
        assert end <= len(corpus.sentence_field(sentence))


def test_a_sentence_glued_to_a_latin_word_is_parted():
    parts = ["Вышла версия Maiak-19.", "Оказалось, её ждали в Harbour.", "Жители рады."]
    assert sentences("".join(parts)) == parts


@pytest.mark.parametrize(
    "parts",
    [
        ["Об этом пишут Заречные Новости.", "Далее мост закроют."],
        ["Об этом пишут Заречные Новости.", "С мая мост закрыт."],
        ["The pier opens in June.", "Travellers are glad."],
        ["Об этом пишет Маяк.Деньги сегодня."],
    ],
)
def test_a_glued_sentence_is_parted_and_a_brand_is_not(parts):
    assert sentences("".join(parts)) == parts


def test_a_russian_post_that_is_mostly_code_is_russian():
    code = " ".join(f"print(value{number})" for number in range(30))
    assert corpus_of(f"Вот как вывести все значения: {code}").languages[0] == Lang.RUSSIAN


def test_looking_words_up_loads_no_analyser():
    code = (
        "import sys, svodka; from svodka.text import analyse, find_names;"
        "find_names(analyse(svodka.read('Mice ran. Мыши бежали в Зубарск.'))).entities;"
        "assert not {'pymorphy3', 'simplemma'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
