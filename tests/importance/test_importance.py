"""The importance of storylines, with the shipped model. All texts are fictional."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from svodka.messages import translate
from svodka.model import Article
from svodka.stages.importance import Carriers, routine_weather, weigh_storylines
from svodka.text import analyse

LAW = "Парламент принял закон о повышении налогов, президент подписал бюджет"
MATCH = "Футбольный клуб «Озерянск» выиграл матч, тренер похвалил форварда"
FORECAST = "Синоптики обещают в Озерянске дождь и мокрый снег"


def weigh(texts, storylines, times=None, **given):
    """By default each article is its own text, story and outlet."""
    times = times or [None] * len(texts)
    corpus = analyse([Article(title=t, published=at) for t, at in zip(texts, times, strict=True)])
    own = dict.fromkeys(("stories", "originals", "outlets"), range(len(texts)))
    arrays = {name: np.array(values) for name, values in (own | given).items()}
    return weigh_storylines(corpus, Carriers(np.array(storylines), **arrays))


@pytest.mark.parametrize(
    ("serious", "light"),
    [
        (LAW, MATCH),
        (LAW, FORECAST),
        (LAW, "Певица показала новое платье на концерте и рассказала о свадьбе"),
        ("Senate passes tax bill as government warns of recession", "Striker joins football club"),
        ("Missile strike kills dozens as ceasefire talks collapse", "Singer shares wedding photos"),
    ],
)
def test_consequence_outweighs_a_somewhat_wider_spread(serious, light):
    found = weigh([serious] * 2 + [light] * 4, [0, 0, 1, 1, 1, 1])
    assert found.scores[0] > found.scores[1] > 0


def test_own_reports_count_more_than_reprints_or_one_outlet():
    found = weigh(
        [LAW] * 9,
        [0, 0, 0, 1, 1, 1, 2, 2, 2],
        originals=[0, 1, 2, 3, 3, 3, 6, 7, 8],
        outlets=[0, 1, 2, 3, 4, 5, 6, 6, 6],
    )
    assert found.scores[0] > max(found.scores[1:])
    assert found.spread.independent.tolist() == [3, 1, 1]


def test_outlets_that_keep_copying_each_other_count_as_a_network():
    # Outlets 0 and 1 print three other texts together.
    found = weigh(
        [LAW] * 4 + [MATCH] * 6,
        [0, 0, 1, 1, 2, 2, 3, 3, 4, 4],
        originals=[0, 1, 2, 3, 4, 4, 6, 6, 8, 8],
        outlets=[0, 1, 2, 3, 0, 1, 0, 1, 0, 1],
    )
    assert found.scores[1] > found.scores[0]
    assert "2 источника, из них независимых: 1" in [translate(r, "ru") for r in found.reasons(0)]


def test_weights_and_reach_count():
    assert np.diff(weigh([LAW] * 2, [0, 1], weights=[1.0, 3.0]).scores) > 0
    found = weigh([LAW] * 4, [0, 1, 2, 3], reach=[0, 100, 1_000, 1_000_000])
    assert (np.diff(found.scores / found.novelty) > 0).all()
    assert found.reasons(3)[-1] == "reach of 1,000,000"
    usual, unknown = weigh([LAW] * 2, [0, 1], reach=[500, np.nan]).scores
    assert usual == unknown == weigh([LAW], [0], reach=[np.nan]).scores[0]


@pytest.mark.parametrize(
    ("template", "counts"),
    [
        ("При крушении поезда под Озерянском погибли {} пассажиров", True),
        ("Train crash kills passengers: {} dead near Ozeryansk", True),
        ("Под Озерянском погиб {}-летний дом культуры", False),
        ("Veteran tortoise is dead at {} in Ozeryansk", False),
    ],
)
def test_a_higher_toll_weighs_more_and_an_age_does_not(template, counts):
    few, many = (weigh([template.format(number)], [0]).grades[0] for number in (5, 150))
    assert many > few + 0.1 if counts else many == pytest.approx(few)


def test_a_word_of_death_alone_is_weighed():
    assert weigh(["Погиб"], [0]).scores[0] > 0


def test_likely_junk_sinks():
    sure, doubtful, ad = (weigh([LAW], [0], junk=[junk]).scores[0] for junk in (0, 0.6, 1))
    assert sure > doubtful > ad > 0


def test_only_the_articles_that_match_count():
    counted = [True] + [False] * 5 + [True] * 2 + [False]
    found = weigh([LAW] * 9, [0] * 6 + [1] * 2 + [2], counted=counted)
    assert found.scores[1] > found.scores[0] > found.scores[2] == 0
    assert found.reasons(2) == ["no new or matching article"]


def test_a_new_development_outweighs_a_retelling():
    found = weigh(
        [LAW] * 4, [0, 0, 1, 1], stories=[0, 0, 1, 2], in_edition=[True, False, True, False]
    )
    assert found.scores[1] > 2 * found.scores[0] / found.novelty[0]
    assert "mostly retells an earlier edition" in found.reasons(0)


def test_a_lesser_storyline_on_the_same_matter_gives_way():
    found = weigh([LAW, LAW, f"{LAW} на год", MATCH], [0, 0, 1, 2])
    assert found.novelty.tolist() == pytest.approx([1, 0.1, 1])
    assert found.reasons(1)[-1] == "close to a more important storyline"


def test_older_news_weighs_a_little_less():
    now = datetime(2026, 10, 6, 8, tzinfo=UTC)
    found = weigh([LAW] * 3, [0, 1, 2], [now - timedelta(7), now, None])
    old, new, undated = found.scores / found.novelty
    assert (old, undated) == pytest.approx((0.7 * new, new))


def test_reasons_name_the_kind_of_news():
    found = weigh([LAW, LAW, MATCH, FORECAST], [0, 0, 1, 2])
    assert "acts of state" in found.reasons(0)[0]
    assert found.reasons(0)[1:] == ["2 outlets", "2 developments"]
    assert found.reasons(1) == ["of little consequence: sport", "1 outlet"]
    assert found.routine_weather.tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (FORECAST, True),
        ("Weather forecast: rain and wind on Tuesday", True),
        ("Сильный ветер и снегопад: в Озерянске погибли два человека", False),
        ("Rain and wind cause flood, thousands evacuated", False),
        ("Потепление в отношениях: послы провели переговоры", False),
    ],
)
def test_routine_weather(title, expected):
    assert routine_weather(analyse([Article(title=title)]), np.array([0])).tolist() == [expected]


def test_empty_articles_and_no_articles():
    assert np.isfinite(weigh(["", "🙂"], [0, 1]).scores).all()
    assert weigh([LAW], [0], counted=[False]).scores.tolist() == [0]
    none = np.zeros(0, int)
    assert len(weigh_storylines(analyse([]), Carriers(none, none, none, none)).scores) == 0
