"""What is quoted says what the source said. All news here is fictional."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from digest.news import FIRE, said

import svodka
from svodka.compose.digest import compose_digest
from svodka.compose.grouping import Groups
from svodka.compose.outlets import identify_outlets
from svodka.compose.settings import Settings
from svodka.model import Article

BODY = "Старый мост через Вымку в Заречье закроют на ремонт до декабря. Объезд пойдёт по плотине."
CLAIM = "Мост через Вымку в Заречье закроют на ремонт"


def digest_of(*articles, carried=0):
    """The digest of articles as one story, of which an edition has carried the first few."""
    given = [
        replace(a if isinstance(a, Article) else Article(**a), id=str(at), source=f"СМИ {at}")
        for at, a in enumerate(articles)
    ]
    own = np.arange(len(given))
    return compose_digest(
        given, Settings(), groups=Groups(own, own * 0, own * 0 + 1, own < carried)
    )


def story(*articles):
    (found,) = digest_of(*articles).stories
    return found


def post(text):
    return story({"text": text})


@pytest.mark.parametrize(
    "worse",
    [
        "Названа причина ремонта моста через Вымку в Заречье",
        "«Мост через Вымку в Заречье закроют на ремонт»",
        "Мост через Вымку в Заречье закроют на ремотн",
        "Мост через Вымку в Заречье закроют нахер на ремонт",
        "Закроют ли мост через Вымку в Заречье на ремонт?",
    ],
)
def test_a_plain_statement_heads_the_story(worse):
    assert story(*({"title": title, "text": BODY} for title in (worse, CLAIM))).title == CLAIM


@pytest.mark.parametrize(
    "better",
    [f"{CLAIM}, заявил мэр", f"{CLAIM} — Минтранс", "Мэрия опровергла ремонт моста через Вымку"],
)
def test_an_attribution_or_a_denial_beats_the_bare_claim(better):
    titles = (CLAIM, "В Заречье на ремонт закроют мост через Вымку", better)
    assert story(*({"title": title, "text": BODY} for title in titles)).title == better


def test_a_denial_that_events_have_overtaken_does_not_head_the_story():
    towns = ("Заречье", "городе", "центре", "субботу")
    titles = ["Мэрия опровергла ремонт моста через Вымку"]
    titles += [f"Мост через Вымку в {town} закрыли на ремонт" for town in towns]
    assert "закрыли" in story(*({"title": title, "text": BODY} for title in titles)).title


def test_a_teaser_with_no_sibling_gives_way_to_its_lead():
    found = story({"title": "Назван срок ремонта моста в Заречье", "text": BODY})
    assert found.title == "Старый мост через Вымку в Заречье закроют на ремонт до декабря"
    assert said(found.annotation) == "Объезд пойдёт по плотине."


def test_a_cut_headline_keeps_its_speaker():
    clauses = ", ".join(f"причал номер {n} перестроят за счёт города" for n in range(12))
    title = post(f"Порт закроют, {clauses}, заявил Иван Петров.").title
    assert title.endswith("…, заявил Иван Петров") and len(title) < 220


def test_a_long_headline_is_whole_or_loses_only_an_aside():
    piers = ", ".join(f"причал номер {n} перестроят за счёт города" for n in range(4))
    aside = "а также " + "обновят краны и склады на левом берегу, " * 3
    assert post(f"Порт закроют, {piers}, {aside}и дорогу.").title == f"Порт закроют, {piers}"
    for ending in ("заявил Иван Петров", "если совет даст денег"):
        whole = f"Порт закроют, {piers}, {aside}{ending}"
        assert post(f"{whole}.").title == whole


@pytest.mark.parametrize("fragment", ["За долги перед городом.", "Набрав 19 голосов «за»."])
def test_a_fragment_is_not_the_fact(fragment):
    fact = "Решение принял городской совет."
    found = post(f"Ивана Петрова сняли с должности директора порта. {fragment} {fact}")
    assert said(found.fact) == fact


def test_a_standfirst_gives_way_to_the_lead_that_repeats_it():
    lead = "Объезд старого моста с понедельника пойдёт по плотине, сообщила мэрия Заречья."
    found = story({"title": CLAIM, "text": f"Объезд пойдёт по плотине.\n{lead}"})
    assert said(found.annotation) == lead


def test_an_item_of_a_round_up_is_not_annotated_with_the_next():
    other = "Губернатор Иван Петров открыл новую школу."
    found = post(f"Главное к утру\n\n{CLAIM}. Объезд пойдёт по плотине.\n\n{other}")
    assert (found.title, said(found.annotation)) == (CLAIM, "Объезд пойдёт по плотине.")


def test_the_next_paragraph_does_not_stand_for_a_lost_list():
    lead = "The harbour board named the piers that it will close in May."
    text = f"{lead} The worst piers are:\nOther piers in poor repair are Elm and Oak."
    assert said(story({"title": "Port to shut for repairs", "text": text}).annotation) == lead


def test_a_closing_quip_is_left_out():
    found = post(f"{CLAIM}\nОбъезд пойдёт по плотине. Идеальное место для пробок.")
    assert said(found.annotation) == "Объезд пойдёт по плотине."


@pytest.mark.parametrize(
    "other",
    [
        "Цена акций завода «Маяк» на утренних торгах в понедельник впервые дошла до 860 рублей.",
        "Губернатор Иван Петров в понедельник открыл новую школу в посёлке Лесном.",
    ],
)
def test_another_figure_or_matter_is_not_borrowed(other):
    headline = "Цена акций завода «Маяк» обновила исторический рекорд, превысив отметку 870 рублей"
    found = story({"title": headline}, {"title": "Что нового?", "text": other})
    assert found.title == headline and not found.fact


@pytest.mark.parametrize(
    "opening",
    [
        *("⚡️СРОЧНО! ", "❗️ Молния: ", "Новости нашего города\n", "Вы готовы к пробкам?\n"),
        *("Тем временем ", "Кстати, ", "Дожили: "),
    ],
)
def test_a_post_is_headed_by_its_fact(opening):
    found = post(f"{opening}{CLAIM} 🚧\nОбъезд пойдёт по плотине.")
    assert (found.title, said(found.annotation)) == (CLAIM, "Объезд пойдёт по плотине.")


def test_the_speaker_stays():
    rest = "Об этом заявил мэр Иван Петров. По его словам, работы завершатся в декабре."
    found = post(f"{CLAIM}\n\n{rest}")
    assert said(found.annotation) == said(found.fact) == rest


def test_a_list_is_kept_or_counted():
    short = post("Губернатор лишил наград:\n\n— Ивана Иванова;\n— Анну Сидорову.\n\nУказ подписан.")
    assert short.title == "Губернатор лишил наград"
    assert said(short.annotation) == "Ивана Иванова; Анну Сидорову."
    lines = "".join(f"\n• дом номер {n} по Речной улице" for n in range(30))
    text = said(post(f"В Заречье отключат воду.\nБез воды останутся:{lines}").annotation)
    assert text.endswith(f"улице; [и ещё {30 - text.count('дом номер')}]")


def test_a_quotation_is_not_broken_off_before_its_speaker():
    lead = "Мэр Заречья ответил на жалобы водителей."
    speech = "«Мост давно пора чинить.\n" + "Работы будет много.\n" * 5 + "Потерпите», — сказал он."
    assert said(story({"title": CLAIM, "text": f"{lead}\n{speech}"}).annotation) == lead


def test_a_sentence_is_not_joined_to_one_that_it_did_not_follow():
    text = (
        "Пожар на складе начался в полночь. Мы приехали туда только к шести утра. "
        "Крыша к этому времени уже рухнула. Причину пожара выясняет прокуратура."
    )
    found = story({"title": "В Заречье сгорел склад", "text": text})
    expected = "Пожар на складе начался в полночь. […] Причину пожара выясняет прокуратура."
    assert said(found.annotation) == expected


@pytest.mark.parametrize(
    "dateline",
    [
        *("Port Ember: ", "May 2 (UPI) -- ", "EMBER, Ark. -- ", "EMBER, Norland – "),
        *("PORT, May 2 — ", "Port Ember | ", "PORT — ", "EMBER, North Norland – "),
        "By Ann Lee and Tom Reed",
    ],
)
def test_datelines_are_left_out(dateline):
    text = "The harbour board sold its old crane on Friday."
    assert said(story({"title": "Port sheds assets", "text": dateline + text}).annotation) == text


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("750 млн рублей", "750 миллионов рублей", False),
        ("300 рублей", "312 рублей", False),
        ("восемь млн рублей", "8 000 000 рублей", False),
        ("5 млн рублей", "5 млрд рублей", True),
        ("40 млн рублей", "70 млн рублей", True),
    ],
)
def test_only_different_amounts_are_a_discrepancy(one, other, differ):
    leads = ("Работы оплатит город", "Деньги нашли в бюджете области")
    articles = [
        {"title": CLAIM, "text": f"{lead}. На ремонт моста выделят {amount}."}
        for lead, amount in zip(leads, (one, other), strict=True)
    ]
    assert bool(story(*articles).discrepancies) == differ


def test_counts_of_different_places_are_no_discrepancy():
    articles = [
        {"title": "Ветер повалил деревья", "text": f"{lead}. В {town} ветер повалил {n} деревьев."}
        for lead, town, n in (("Шторм утих", "Заречье", 15), ("Дороги чистят", "Озерянске", 40))
    ]
    assert not story(*articles).discrepancies


def test_a_late_retelling_is_no_news_but_a_new_figure_is():
    first = {key: FIRE[0][key] for key in ("title", "text")}
    retold = {
        "title": "Склад завода «Маяк» выгорел в Заречье",
        "text": "Пожар уничтожил склад завода «Маяк» в Заречье. Пострадали 3 человека. "
        "Предприятие выпускало якоря для Северной верфи с 1997 по 2007 год.",
    }
    assert digest_of(first, retold, carried=1).left_out == {"nothing_new": 1}
    later = {"title": "После пожара на «Маяке» в больнице остаются 7 человек", "text": ""}
    (found,) = digest_of(first, retold, later, carried=1).stories
    assert found.title == later["title"] and "1997" not in said(found.text)


def test_the_merged_text_of_a_long_article_is_its_lead():
    text = " ".join(f"Депутаты обсудили пункт под номером {n} и приняли его." for n in range(200))
    merged = said(story({"title": "Совет принял бюджет", "text": text}).text)
    assert text.startswith(merged) and 400 < len(merged) < 1000


def test_an_outlet_is_named_in_unicode():
    rows = [{"title": CLAIM, "url": "https://xn--80aswg.xn--p1ai/1"}, {"title": "Пошёл снег"}]
    assert [found.title for found in svodka.digest(rows, block="сайт.рф").stories] == ["Пошёл снег"]
    (outlet,) = identify_outlets([Article(url=rows[0]["url"])])
    assert outlet.name == "сайт.рф"


def test_a_title_that_only_promises_gives_way_to_the_attributed_lead():
    lead = "Мост через Вымку закроют на ремонт до декабря, заявил мэр Заречья Иван Петров"
    found = story({"title": "Мэр высказался о судьбе моста", "text": f"{lead}. {BODY[-26:]}"})
    assert found.title == lead and "Петров" not in said(found.annotation)


def test_an_english_teaser_gives_way_to_its_lead():
    lead = "The harbour board will close the Elm pier on Friday for six weeks of repairs"
    text = f"{lead}. Ferries will leave from the Oak pier."
    found = story({"title": "Here's what you need to know about the Elm pier", "text": text})
    assert (found.title, said(found.annotation)) == (lead, "Ferries will leave from the Oak pier.")


def test_a_lead_that_only_promises_is_not_the_annotation():
    fact = "Работы обойдутся городу в 40 млн рублей."
    text = f"Мэр Заречья поделился своим мнением о ситуации. {fact}"
    assert said(story({"title": CLAIM, "text": text}).annotation) == fact


def test_a_pronoun_does_not_open_an_annotation_without_what_it_means():
    text = "В Заречье открылась выставка. На ней сорок картин. Вход свободный."
    found = story({"title": "Илья Громов открыл выставку", "text": text})
    assert said(found.annotation).startswith("В Заречье открылась выставка.")


def test_an_annotation_does_not_say_a_thing_twice():
    lead = "Объезд с понедельника пойдёт по плотине и по Речной улице."
    text = f"{lead} По плотине и Речной улице объезд пойдёт уже с понедельника."
    assert said(story({"title": CLAIM, "text": text}).annotation).count("плотине") == 1


def test_a_view_keeps_whose_it_is():
    credit = "К такому выводу пришли инженеры Северного института."
    found = post(f"Мост через Вымку не выдержит весеннего паводка. {credit}")
    assert said(found.fact) == credit


def test_a_text_in_another_language_keeps_its_title_and_lead():
    title, text = "Η γέφυρα κλείνει για επισκευές", "Οι εργασίες θα διαρκέσουν έως τον Δεκέμβριο."
    found = story({"title": title, "text": text})
    assert (found.title, said(found.annotation)) == (title, text)


@pytest.mark.parametrize("gap", ["\n", "\n\n", " \n\n"])
def test_a_speaker_on_a_line_above_stays_in_the_headline(gap):
    speech = "«Старый мост через Вымку не выдержит ещё одного весеннего паводка»"
    assert post(f"**⚡️Иван Петров:**{gap}__{speech}__").title == f"Иван Петров: {speech}"
    assert post(f"Иван Петров:{gap}{speech[1:-1]}.").title == f"Иван Петров: {speech[1:-1]}"


def test_the_ellipsis_that_opens_a_quotation_does_not_close_the_annotation():
    lead = "Мэр Заречья Иван Петров заявил, что объезд старого моста пойдёт по плотине."
    text = said(story({"title": CLAIM, "text": f'{lead} "…Потерпите", — сказал он.'}).annotation)
    assert not text.endswith("…")


def test_a_denial_in_the_words_of_the_headline_is_no_repeat():
    denial = "Мост через Вымку в Заречье на ремонт не закроют, считают в мэрии."
    assert denial in said(post(f"{CLAIM}, пишут СМИ. {denial}").annotation)


def test_a_headline_has_the_words_on_which_the_articles_agree():
    plain = "Мэр Петров пригрозил перевозчикам штрафами за срыв расписания автобусов"
    found = story(
        {"text": "«Ищите другой город!», — заявил Петров. Он оштрафует перевозчиков за автобусы."},
        {"text": f"{plain}. Проверки начнутся в декабре."},
        {"text": "Перевозчиков ждут штрафы за срыв расписания автобусов, пригрозил мэр Петров."},
    )
    assert "штраф" in found.title and "расписания" in found.title


def test_a_speakers_words_do_not_head_a_post_without_the_speaker():
    found = post(
        "Петров: Всё идёт не так, как хотелось бы.\n\nПодрядчик сорвал ремонт моста в Заречье."
    )
    assert found.title.startswith("Петров: ")


@pytest.mark.parametrize(
    ("headline", "rest"),
    [
        (CLAIM, "Также отмечается, что проезд в автобусах подорожает до 45 рублей."),
        (CLAIM, "Соглашение о содержании переправы было подписано в 2009 году."),
        (f"{CLAIM}, заявил мэр Петров", "Если бы река обмелела, всё могло бы быть по-другому."),
        (f"{CLAIM}, заявил мэр Петров", "Его слова приводит пресс-служба городской администрации."),
    ],
)
def test_nothing_is_better_than_a_side_remark_under_the_headline(headline, rest):
    found = story(
        Article(text=f"{headline}.\n\n{rest}", published=datetime(2026, 10, 5, tzinfo=UTC))
    )
    assert not found.fact and rest not in said(found.annotation)


def test_a_mocking_footnote_is_no_legal_notice():
    footnote = "*запрещённое, экстремистское, злое, плохое"
    found = post(f"В Заречье задержали байкера*.\n\nОн ехал по плотине без прав.\n\n{footnote}")
    assert "плохое" not in said(found.annotation) and not found.coverage[0].notices


def test_an_entity_is_quoted_as_its_sign():
    found = post(f"{CLAIM}.\n\nРаботы за 40 млн рублей выполнит фирма Brig &amp; Sons.")
    assert said(found.annotation).endswith("Brig & Sons.")
