"""What a day's digest shows, on days that the junk and importance models were not trained on.

All counts are of storylines. One is an ad or junk if most of its articles are labelled so.
"""

import sys
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
from harness import arguments, print_table

from svodka.compose.choice import Evidence, choose_storylines
from svodka.compose.selection import select_articles
from svodka.compose.settings import Settings
from svodka.stages.importance import ImportanceModel
from svodka.stages.junk import NEWS, JunkModel
from svodka.stages.rubrics import file_articles, general_rubrics
from svodka.text import analyse
from svodka.workers import SERIAL

sys.path.insert(0, str(Path(__file__).parent.parent))

from training import importance, junk
from training.importance import by_day, top_ranks
from training.term_models import LABELS, labelled_days, read_openings, read_set

SLOTS = 7
# The wholly labelled days of each row, which are left out of training together.
PARTS = {
    "posts, 18-22 November": ["ru_week"],
    "posts, set aside": ["ru_posts_november", "ru_posts_december"],
    "Russian news": ["ru_news"],
    "English news, set aside": ["en_news"],
}


def further_days(data: Path) -> list[dict]:
    """The posts of the days whose only labels for scoring are their top matters."""
    tops = {row["id"]: row["top"] for row in read_openings() if row["top"]}
    days = {top.partition("/")[0] for top in tops.values()}
    posts = read_set(data, "bulk/ru_posts").values()
    labels = ("top", "storyline")
    return [row | dict.fromkeys(labels, tops.get(row["id"])) for row in posts if row["day"] in days]


def count_day(rows: list[dict]) -> Counter:
    selection = select_articles([row["article"] for row in rows], Settings(), None, SERIAL)
    groups, rubrics = selection.groups, general_rubrics("en")
    filing = file_articles(selection.corpus, selection.articles, rubrics)
    has_news = np.ones(groups.count, bool)
    choice = choose_storylines(Evidence.of(selection), has_news, rubrics, filing, Settings())
    storylines = groups.storylines[groups.stories]
    members: list[list[dict]] = [[] for _ in choice.shown]
    for row, storyline in zip(rows, storylines, strict=True):
        members[storyline].append(row)

    def matters(chosen) -> int:
        return len({rank for at in chosen for row in members[at] for rank in top_ranks(row)})

    def repeats(chosen) -> int:
        labels = [Counter(row.get("storyline") or at for row in members[at]) for at in chosen]
        return len(labels) - len({own.most_common(1)[0][0] for own in labels})

    is_junk = np.array([row.get("kind", "news") != "news" for row in rows])
    are_junk = np.bincount(storylines, is_junk) > np.bincount(storylines) / 2
    left_out = np.bincount(groups.storylines, choice.kinds == NEWS) == 0
    doubtful = ~left_out & (np.bincount(groups.storylines, choice.may_show) == 0)
    top, every = choice.contenders[:SLOTS], matters(range(len(members)))
    return Counter(
        matters=every,
        by_size=matters(np.argsort(-np.bincount(storylines), kind="stable")[:SLOTS]),
        found=matters(top),
        repeated=repeats(top),
        called_junk=every - matters(np.flatnonzero(~left_out)),
        unshown=every - matters(np.flatnonzero(choice.shown)),
        shown=choice.shown.sum(),
        junk_shown=(are_junk & choice.shown).sum(),
        blocks=len(choice.contenders),
        repeated_blocks=repeats(choice.contenders),
        left_out=left_out.sum(),
        junk_left_out=(are_junk & left_out).sum(),
        doubtful=doubtful.sum(),
        doubtful_news=(doubtful & ~are_junk).sum(),
    )


def _day(row: dict) -> tuple[bool, str]:
    """The Russian and the English news are of the same days."""
    return "/en_" in row["set"], row["day"]


def count_parts(data: Path, labels: Path) -> dict[str, Counter]:
    examples, labelled = junk.examples(data, labels), labelled_days(data, labels)
    corpus = analyse([row["article"] for row in examples])
    graded, lasting = importance.graded_articles(data), importance.lasting_terms(data)
    parts = {name: [row for row in labelled if row["part"] in own] for name, own in PARTS.items()}
    totals = {}
    for name, scored in (parts | {"posts, nine more days": further_days(data)}).items():
        days = set(map(_day, scored))
        kept = np.flatnonzero([_day(row) not in days for row in examples])
        kinds = junk.fit(corpus.take(kept), [examples[at] for at in kept])
        others = ([row for row in own if _day(row) not in days] for own in (graded, labelled))
        weighing = importance.fit(*others, lasting)
        with (
            mock.patch.object(JunkModel, "shipped", return_value=kinds),
            mock.patch.object(ImportanceModel, "shipped", return_value=weighing),
        ):
            totals[name] = sum(map(count_day, by_day(scored)), Counter())
    return totals


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--labels", type=Path, default=LABELS, help="the wholly labelled days")
    given = parser.parse_args()
    totals = count_parts(given.data, given.labels)
    columns = {
        "Matters": "matters",
        "By size": "by_size",
        "Svodka": "found",
        "Repeated slots": "repeated",
        "Called junk": "called_junk",
        "Not shown": "unshown",
    }
    rows = [[name, *map(own.__getitem__, columns.values())] for name, own in totals.items()]
    print_table(["Days", *columns], [row for row in rows if row[1]])
    header = ["Days", "Shown", "Junk among them", "Repeats among them", "Left out", "Rightly"]
    rows = [
        [
            name,
            own["shown"],
            own["junk_shown"] / own["shown"],
            own["repeated_blocks"] / own["blocks"],
            own["left_out"],
            own["junk_left_out"] / max(own["left_out"], 1),
            own["doubtful"],
            own["doubtful_news"],
        ]
        for name, own in totals.items()
        if name in PARTS
    ]
    print_table([*header, "Doubtful", "News among them"], rows)


if __name__ == "__main__":
    main()
