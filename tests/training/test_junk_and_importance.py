"""`python -m training DATA junk importance` on fictional texts and labels."""

import csv
import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
NEWS = EXAMPLES / "news_ru.jsonl"
EDITED = "rubrics/ru_lenta_headlines rubrics/ru_ria rubrics/ru_bsnlp rubrics/en_bbc"
OTHER_SETS = "stories/en_allsides bulk/ru_posts bulk/en_news pairs/en_semeval pages/index"
NO_NEWS = {
    "ad": "Купите наши окна со скидкой, звоните и закажите {} штук сегодня!",
    "junk": "Доброе утро, друзья! Всем хорошего настроения и {} котиков!",
}


def add_labelled_days(clone):
    """The examples as labelled days, on which sport matters most, unlike in the shipped model."""
    news = list(map(json.loads, NEWS.read_bytes().splitlines()))
    for name in f"{EDITED} {OTHER_SETS}".split():
        clone.write(name, news)
    sport = {row["id"] for row in news if row["rubric"] == "Спорт"}
    rows = [row | {"kind": "news", "storyline": row["story"]} for row in news]
    for row in rows:
        row["top"] = [f"{row['published'][:10]}/1"] if row["id"] in sport else []
    rows += [
        {"id": f"{kind}{number}", "text": text.format(number), "kind": kind, "storyline": kind}
        for kind, text in NO_NEWS.items()
        for number in range(20)
    ]
    clone.write("desk/ru_week", rows)
    clone.write("desk/ru_news", [])
    with (clone.folder / "training/labels/grades.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["set", "id", "matter", "grade", "ranked"])
        table.writerows(
            ["desk/ru_week", row["id"], row["story"], 4 * (row["id"] in sport), ""] for row in news
        )
    return sport


def test_both_models_are_rebuilt_from_their_labels(clone):
    sport = add_labelled_days(clone)
    clone.rebuild("junk", "junk.npz")
    clone.rebuild("importance", "importance.npz")
    rows = [{"id": kind, "text": text.format(77)} for kind, text in NO_NEWS.items()]
    code = (
        f"import svodka; digest = svodka.digest([*svodka.read({str(NEWS)!r}), *{rows!a}]);"
        "kinds = {s.id: s.kind for s in digest.stories if s.kind != 'news'};"
        "import json; print(json.dumps([digest.top[0].id, kinds]))"
    )
    first, left_out = json.loads(clone.python("-c", code).stdout)
    assert first in sport
    assert left_out == {"ad": "ad", "junk": "junk"}
