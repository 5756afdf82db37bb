"""Which stories get a line in a chronology, and which denies the lead. All news is fictional."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from svodka.compose.digest import compose_digest
from svodka.compose.grouping import Groups
from svodka.compose.settings import Settings
from svodka.model import Article

START = datetime.fromisoformat("2026-10-05T01:00Z")
BREACH = (
    "В Заречье прорвало дамбу водохранилища. Вода затопила огороды и дорогу у плотины.",
    "Дамбу водохранилища прорвало в Заречье. Затоплены огороды и дорога рядом с плотиной.",
    "Прорыв дамбы водохранилища произошёл в Заречье. Вода у плотины затопила дорогу и огороды.",
)


def followers(*texts, as_one=False, lead=BREACH):
    """The stories of the posts, which come after the lead of their storyline."""
    posts = [
        Article(str(at), "", text, source=f"СМИ {at}", published=START + timedelta(hours=at))
        for at, text in enumerate((*lead, *texts))
    ]
    own = np.arange(len(posts))
    labels = np.where(own < len(lead), 0, len(lead) if as_one else own)
    groups = Groups(own, labels, own * 0 + 1, own < 0, storyline_labels=own * 0)
    (storyline,) = compose_digest(posts, Settings(), groups=groups).storylines
    first, *rest = storyline.stories
    assert first is storyline.lead and not (first.marginal or first.repeats or first.denies)
    return rest


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("Спасатели эвакуировали 40 жителей после прорыва дамбы в Заречье.", ""),
        (
            "Старая дамба водохранилища в Заречье рухнула под напором паводка, у плотины вода.",
            "repeats",
        ),
        ("В Заречье открыли выставку старинных самоваров и пряников.", "marginal"),
        ("Мэрия опровергла сообщения о прорыве дамбы водохранилища в Заречье.", "denies"),
        ("Мэрия Заречья опровергла слухи о повышении платы за проезд.", "marginal"),
    ],
)
def test_a_story_is_judged_against_its_lead(text, marks):
    (story,) = followers(text)
    assert " ".join(n for n in ("repeats", "marginal", "denies") if getattr(story, n)) == marks


def test_a_widely_reported_story_keeps_its_line_in_a_storyline_of_another_matter():
    texts = [
        f"В Луговом {verb} выставку старинных самоваров и пряников."
        for verb in ("открыли", "показали", "устроили", "развернули")
    ]
    (story,) = followers(*texts, as_one=True, lead=BREACH * 3)
    assert story.size == 4 and not story.marginal


def test_a_confirmation_overtakes_a_denial():
    denial, _ = followers(
        "Мэрия опровергла сообщения о прорыве дамбы водохранилища в Заречье.",
        "Губернатор подтвердил прорыв дамбы в Заречье и ввёл режим ЧС.",
    )
    assert not denial.denies
