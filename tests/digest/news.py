"""Small fictional inputs for the digest's tests."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def example_rows(name="news_ru.jsonl"):
    return [json.loads(line) for line in (EXAMPLES / name).read_text("utf-8").splitlines()]


def said(passages):
    return " ".join(passage.text for passage in passages)


def story_of(digest, article_id):
    (story,) = [s for s in digest.stories if article_id in {a.id for a in s.articles}]
    return story


FIRE = [
    {
        "id": "first",
        "source": "Вестник Заречья",
        "published": "2026-10-05T09:00:00+03:00",
        "title": "В Заречье сгорел склад завода «Маяк»",
        "text": "Ночью в Заречье сгорел склад готовой продукции завода «Маяк» на Портовой улице. "
        "При пожаре на складе пострадали 3 человека. Огонь охватил 900 квадратных метров. "
        "Пожарные тушили склад до утра.\nФото: пресс-служба",
    },
    {
        "id": "second",
        "source": "Речной курьер",
        "published": "2026-10-05T10:00:00+03:00",
        "title": "Склад завода «Маяк» сгорел в Заречье ночью",
        "text": "Склад завода «Маяк» на Портовой улице в Заречье сгорел этой ночью. "
        "На складе при пожаре пострадали 5 человек. Тушили склад пожарные до самого утра. "
        "Директор предприятия прервал отпуск. "
        "Он пообещал выплатить семьям компенсации через профсоюз «Волна».\n"
        "Подписывайтесь на наш канал!",
    },
]
