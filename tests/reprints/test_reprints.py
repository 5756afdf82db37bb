"""What is and is not a reprint. All texts are fictional."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svodka
from svodka.stages.reprints import METHODS, find_reprints
from svodka.text import analyse

BRIDGE = [
    "В Заречье после долгого ремонта открыли мост через реку Светлую, который связывает центр "
    "города с промышленным районом.",
    "Рабочие заменили опоры, уложили новое покрытие и расширили тротуары с обеих сторон.",
    "По словам подрядчика, работы удалось закончить раньше срока благодаря сухой осени.",
    "Автобусы вернутся на прежние маршруты уже завтра, а грузовикам придётся подождать до зимы.",
    "Жители соседних улиц просили установить шумозащитные экраны, но денег на них не нашлось.",
    "Следующим в очереди на ремонт стоит путепровод у вокзала, где давно осыпается бетон.",
]
TEXT = " ".join(BRIDGE)
TITLE = "В Заречье открыли мост через Светлую"
LIBRARY = (
    "Городская библиотека получила в дар собрание старинных карт от семьи местного краеведа. "
    "Самые ценные листы отправят реставраторам, остальные покажут на выставке в читальном зале. "
    "Копии обещают выложить в открытый доступ."
)
HARVEST = (
    "Фермеры южных районов собрали рекордный урожай яблок и теперь ищут, где его хранить. "
    "Свободных складов почти не осталось, поэтому часть плодов уйдёт на сок по низкой цене. "
    "Кооператив просит помочь с холодильниками."
)
NOTICE = (
    "Материал носит справочный характер и не является рекомендацией, редакция не отвечает за "
    "решения, принятые читателями на его основе, а также за содержание сайтов, на которые ведут "
    "ссылки. Подписаться на наш канал можно в любое время."
)


def originals(*items, **options):
    """The position of each item's original; items are published a minute apart."""
    rows = [
        {"id": str(n), "published": f"2026-10-05T10:{n:02}:00+03:00"}
        | (item if isinstance(item, dict) else {"text": item})
        for n, item in enumerate(items)
    ]
    return [int(row.original) for row in svodka.reprints(rows, **options)]


def nonsense(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("бвгдклмнпрстаеиоу", k=7)) for _ in range(count)]


COPIES = {
    "exact": TEXT,
    "other case and punctuation": TEXT.upper().replace(",", " —"),
    "look-alike letters": TEXT.replace("о", "o").replace("ра", "р\u00adа\u0301"),
    "markup": "".join(f"<p>{sentence}</p>" for sentence in BRIDGE),
    "reworded": TEXT.replace("долгого", "затяжного").replace("удалось", "смогли"),
    "end cut": " ".join(BRIDGE[:3]),
    "lead cut": " ".join(BRIDGE[1:]),
    "wrapped": f"ЗАРЕЧЬЕ, 5 октября. Наш корреспондент передаёт:\n{TEXT}\nЧитайте нас каждый день.",
    "cut and wrapped": f"Срочно в номер.\n{' '.join(BRIDGE[:4])}\nПросмотров: 17.",
    "inside a longer text": f"{LIBRARY}\n{TEXT}\n{HARVEST}",
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_copies_are_folded_in_either_order(copy):
    assert originals(TEXT, copy) == originals(copy, TEXT) == [0, 0]


def test_a_new_headline_does_not_hide_a_copy():
    renamed = {"title": "Дождались: проезд свободен", "text": TEXT}
    post = f"**{TITLE}**\n\n{TEXT}"
    assert originals({"title": TITLE, "text": TEXT}, LIBRARY, renamed, post) == [0, 1, 0, 0]


def test_the_original_is_the_earliest_and_undated_articles_come_last():
    rows = [
        {"id": "a", "text": TEXT},
        {"id": "b", "text": TEXT, "published": "2026-10-05T12:00:00+03:00"},
        {"id": "c", "text": COPIES["end cut"], "published": "2026-10-05T13:00:00+05:00"},
    ]
    assert [(row.id, row.original) for row in svodka.reprints(rows)] == [(i, "c") for i in "abc"]


def weather(city, degrees=7):
    return (
        f"В {city} завтра ожидается облачная погода с прояснениями, днём воздух прогреется до "
        f"{degrees} градусов. Ветер будет западным и умеренным, к вечеру возможен небольшой дождь. "
        "Синоптики советуют водителям соблюдать дистанцию, а пешеходам не забывать зонты. "
        "Атмосферное давление останется в пределах нормы, магнитных бурь не предвидится."
    )


def rate(day, price):
    return {
        "title": f"Курс доллара на {day} октября — {price}",
        "text": "Банк установил официальный курс доллара на следующий день по итогам торгов. "
        "Участники рынка связывают движение валюты с ценами на сырьё и налоговым периодом.",
    }


def forecast(city):
    return (
        f"Forecasters expect heavy rain in {city} through the weekend, with strong winds along the "
        "coast. Drivers are advised to keep their distance and to avoid flooded roads, and ferry "
        "passengers should check the timetable before they set out."
    )


DIFFERENT = {
    "retelling": (
        TEXT,
        "Мост через реку Светлую в Заречье снова открыт: ремонт завершили досрочно. У переправы "
        "новые опоры и покрытие, тротуары стали шире. Автобусы пойдут по ней завтра.",
    ),
    "shared quotation": (
        "Губернатор приехал на открытие школы и ответил там на вопросы родителей о дорогах и "
        f"транспорте. «{TEXT}»",
        "Депутаты раскритиковали отчёт чиновников, зачитав на заседании отрывок из него под смех "
        f"всего зала. «{TEXT}»",
    ),
    "shared background": (
        {"title": "Библиотеке подарили карты", "text": f"Краевед сделал подарок городу. {TEXT}"},
        {"title": "Яблоки негде хранить", "text": f"Фермеры жалуются на нехватку складов. {TEXT}"},
    ),
    "empty bodies": ({"title": "Мост открыт"}, {"title": "Библиотека закрыта"}),
    "no words": ("🔥🔥", "👍"),
    "one word apart": (
        {"title": "Суд Заречья арестовал директора завода по делу о растрате"},
        {"title": "Суд Заречья оправдал директора завода по делу о растрате"},
    ),
    "stub bodies": (
        {"title": "Мост открыт", "text": NOTICE, "source": "Вестник"},
        {"title": "Библиотека закрыта", "text": NOTICE, "source": "Вестник"},
    ),
    "another day": (rate(5, "81,2"), rate(6, "82,0")),
    "another city": (weather("Туле"), weather("Казани")),
    "another city as the subject": (f"Тула{weather('')[2:]}", f"Казань{weather('')[2:]}"),
    "another figure": (weather("Туле", 7), weather("Туле", 12)),
    "another city in English": (forecast("Boston"), forecast("Seattle")),
}


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_different_texts_stay_apart(pair):
    assert originals(*pair) == originals(*reversed(pair)) == [0, 1]


def test_each_templated_report_keeps_its_own_copies():
    reports = [weather(city) for city in ("Туле", "Казани", "Самаре")]
    copies = [report.replace("небольшой", "слабый") for report in reports]
    assert originals(*reports, *copies) == [0, 1, 2, 0, 1, 2]


def test_a_round_up_joins_none_of_its_items():
    round_up = f"{TEXT}\n{LIBRARY}\n{HARVEST}"
    again = f"Главное за день\n{round_up}"
    assert originals(TEXT, LIBRARY, HARVEST, round_up, again) == [0, 1, 2, 3, 3]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("layout", ["{news}\n{notice}", "{notice}\n{news}"])
def test_a_sources_notice_adds_no_likeness(layout, count):
    news = ("Мост открыли после долгого ремонта.", LIBRARY[:60], HARVEST[:60])[:count]
    posts = [{"text": layout.format(news=n, notice=NOTICE), "source": "Вестник"} for n in news]
    assert originals(*posts) == list(range(count))


def test_the_stage_needs_no_morphology():
    texts = [*COPIES.values(), *(weather(city) for city in ("Туле", "Казани", "Туле"))]
    articles = [svodka.Article(text=text) for text in texts]
    found = [find_reprints(analyse(articles, morphology=on)).tolist() for on in (True, False)]
    assert found == [[0] * 10 + [10, 11, 10]] * 2


def test_resemblance_does_not_chain():
    words = nonsense(0, 1_000)
    found = originals(*(" ".join(words[start : start + 100]) for start in range(0, 900, 20)))
    assert len(set(found)) < len(found)
    assert all(20 * (position - original) <= 50 for position, original in enumerate(found))


@pytest.mark.parametrize("dropped", [0, 2])
def test_thousands_of_copies_are_one_group(dropped):
    chance, words = random.Random(0), TEXT.split()
    rows = []
    for number in range(3_000):
        gaps = chance.sample(range(len(words)), dropped)
        text = " ".join(word for at, word in enumerate(words) if at not in gaps)
        rows.append({"id": f"{number:04}", "text": text})
    assert {row.original for row in svodka.reprints(rows)} == {"0000"}


@given(st.lists(st.lists(st.sampled_from([*BRIDGE, "5", "Тула", "…"]), min_size=1), max_size=8))
def test_originals_are_originals_in_any_input_order(texts):
    rows = [{"id": str(number), "text": " ".join(text)} for number, text in enumerate(texts)]
    rows.append({"id": "last", "title": TITLE})
    found = {row.id: row.original for row in svodka.reprints(rows)}
    assert all(found[original] == original <= copy for copy, original in found.items())
    assert found == {row.id: row.original for row in svodka.reprints(rows[::-1], jobs=1)}


@pytest.mark.parametrize("method", METHODS)
def test_every_method_folds_an_exact_copy_and_nothing_unrelated(method):
    assert originals(TEXT, LIBRARY, "🔥", TEXT, "👍", method=method) == [0, 1, 2, 0, 4]
    assert originals("🔥", method=method) == [0]


@pytest.mark.parametrize("method", [method for method in METHODS if method != "whole-text"])
def test_every_method_but_whole_text_survives_a_small_edit(method):
    words = nonsense(1, 600)
    text = "\n\n".join(" ".join(words[start : start + 10]) for start in range(0, 600, 10))
    assert originals(text, LIBRARY, f"{text} конец", method=method) == [0, 1, 0]


def test_command(cli, tmp_path):
    rows = [{"id": "a", "text": TEXT}, {"id": "b", "text": COPIES["reworded"]}]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    printed = map(json.loads, cli("reprints", "news.jsonl").stdout.splitlines())
    assert [(row["id"], row["original"]) for row in printed] == [("a", "a"), ("b", "a")]
    assert "winnowing" in cli("reprints", "news.jsonl", "--method", "magic", status=2).stderr


def test_help_names_every_method(cli):
    help_text = "".join(cli("reprints", "--help").stdout.split())
    assert all(method in help_text for method in METHODS)
