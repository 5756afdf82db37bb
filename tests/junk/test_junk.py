"""Ads, junk and news, with the shipped model. All texts are fictional."""

import random

import numpy as np
import pytest

from svodka.messages import translate
from svodka.model import Article
from svodka.stages.junk import KINDS, find_junk, story_kinds
from svodka.text import analyse

FIRE = (
    "В Озерянске при пожаре на складе пострадали три человека, сообщили в МЧС. Огонь потушили к "
    "утру, прокуратура начала проверку."
)
PITCH = (
    "Хотите выучить английский за месяц? Записывайтесь на бесплатный вебинар и получите скидку 50% "
    "на курс по промокоду. Успейте, переходите по ссылке!"
)
HOROSCOPE = "Гороскоп на завтра: астрологи советуют Тельцам и другим знакам зодиака отдохнуть."
LABEL = "Реклама. ООО «Ромашка», ИНН 0000000000"
LAUNCH = "Банк «Озерянский» открыл отделение на набережной, сообщила пресс-служба."


def judge(*articles):
    articles = [Article(text=given) if isinstance(given, str) else given for given in articles]
    return find_junk(analyse(articles), articles)


def kind_of(article):
    return KINDS[judge(article).kinds[0]]


@pytest.mark.parametrize(
    "article",
    [
        f"{LAUNCH}\n\n{LABEL}",
        f"{LAUNCH}\n\nРеклама. Рекламодатель: банк «Озерянский»",
        f"erid: 2VtzqAbCd12\n\n{LAUNCH}",
        f"{LAUNCH} [Подробнее](https://bank.example/?utm_source=tg&erid=LjN8KaBcD)",
        f'{LAUNCH} <a href="https://bank.example/?erid=LjN8KaBcD">Подробнее</a>',
        f"{LAUNCH}\n#реклама",
        f"{LAUNCH}\nНа правах рекламы",
        Article(text=LAUNCH, url="https://vestnik.example/1?erid=LjN8KaBcD"),
        "Lakeside Bank opened a branch on the embankment on Monday.\nSponsored content",
    ],
)
def test_a_label_makes_an_ad_of_what_reads_like_news(article):
    kinds = judge(article)
    assert (KINDS[kinds.kinds[0]], kinds.probabilities[0]) == ("ad", 1)
    assert kinds.reasons(np.array([0]))[0].code == "importance.ad_label"


@pytest.mark.parametrize(
    "article",
    [
        FIRE,
        LAUNCH,
        f"{FIRE}\n\nПодписаться на канал | Прислать новость",
        f"{FIRE}\n\n{PITCH}",
        f"{FIRE}\n\n{PITCH}\n\n{LABEL} erid: 2VtzqAbCd12",
        "Суд оштрафовал блогера за рекламу без токена erid и пометки «Реклама. ИНН», сообщила ФАС.",
        "Рынок интернет-рекламы за год вырос на 20%, сообщила ассоциация агентств.",
        Article(title="Мэр Озерянска ушёл в отставку"),
        Article(title="Meridian Airlines cuts 300 jobs", text="The company said so on Monday."),
        "Die Feuerwehr löschte den Brand, teilte die Polizei mit. Es wurde niemand verletzt.",
    ],
)
def test_news_stays(article):
    assert kind_of(article) == "news"


def test_unlabelled_ads_and_junk_are_found_and_explained_by_their_own_words():
    english = Article(
        title="Your daily horoscope: tips for Taurus, Leo and Virgo",
        text="You will feel your best today. Take your time, and you may find what you want.",
    )
    kinds = judge(PITCH, FIRE, HOROSCOPE, english)
    assert [KINDS[kind] for kind in kinds.kinds] == ["ad", "news", "junk", "junk"]
    ad, news, junk, _ = kinds.reasons(np.arange(4))
    assert news is None
    assert all(word in PITCH.lower() for word in ad.arguments["words"])
    assert translate(junk, "ru").startswith("не похоже на новость: ")
    assert "астрологи" in junk


@pytest.mark.parametrize(
    "headline",
    [
        "Главные новости дня: парламент принял бюджет, в порту загорелся склад",
        "🎧 Подкаст «Что нового». Парламент принял бюджет",
        "Morning briefing: budget passes, port fire is out",
        "5 things the budget changes in Ozeryansk",
        "Opinion: the council's budget is a mistake",
    ],
)
def test_a_round_up_or_a_column_is_filler_but_no_junk(headline):
    kinds = judge(Article(title=headline), FIRE, Article(title="Council passes 5 budget laws"))
    assert [KINDS[kind] for kind in kinds.kinds] == ["news"] * 3
    assert kinds.filler[0] > 0.8 > 0.3 > kinds.filler[1:].max()


def test_an_article_is_judged_alike_in_any_company():
    pieces = [FIRE, PITCH, HOROSCOPE, LABEL, "", "🙂", "\n\n", "erid: 2VtzqAbCd12", "Ok."]
    chance = random.Random(0)
    articles = [
        Article(title=chance.choice(pieces), text="\n".join(chance.choices(pieces, k=size % 4)))
        for size in range(40)
    ]
    together = judge(*articles)
    alone = [judge(article).probabilities[0] for article in articles]
    assert together.probabilities == pytest.approx(alone, abs=1e-4)
    reasons = together.reasons(np.arange(len(articles)))
    assert [reason is None for reason in reasons] == (together.kinds == 0).tolist()


@pytest.mark.parametrize(
    ("texts", "originals", "outlets", "expected"),
    [
        ([HOROSCOPE] * 3, [0, 1, 2], [0, 1, 2], "news"),
        ([HOROSCOPE] * 3, [0, 0, 0], [0, 1, 2], "junk"),
        ([HOROSCOPE] * 3, [0, 1, 2], [0, 0, 0], "junk"),
        ([f"{LAUNCH}\n{LABEL}"] * 3, [0, 1, 2], [0, 1, 2], "ad"),
        ([f"{LAUNCH}\n{LABEL}"] * 5 + [LAUNCH], [0, 0, 0, 0, 0, 5], [0, 1, 2, 3, 4, 5], "news"),
    ],
)
def test_a_story_stays_if_independent_outlets_carry_it(texts, originals, outlets, expected):
    stories = np.zeros(len(texts), int)
    [kind] = story_kinds(judge(*texts), stories, np.array(originals), np.array(outlets))
    assert KINDS[kind] == expected


def test_no_articles():
    kinds, none = judge(), np.zeros(0, int)
    assert (len(kinds.kinds), kinds.reasons(none)) == (0, [])
    assert len(story_kinds(kinds, none, none, none)) == 0
