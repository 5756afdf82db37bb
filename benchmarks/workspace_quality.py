"""Stories of a workspace that is fed hour by hour, against those of one batch run."""

import tempfile
from itertools import groupby

import numpy as np
from harness import arguments, print_table

import svodka
from svodka.learning.partition_scores import bcubed


def numbers(labels):
    return np.unique(list(labels), return_inverse=True)[1]


def feed(workspace, articles):
    """Each article's story id as it was first given, and as it is at the end."""
    first = {}
    for _, hour in groupby(articles, lambda article: article.published.timestamp() // 3600):
        workspace.add(list(hour), jobs=1)
        last = {article.id: article.extra["story"] for article in workspace.export()}
        first = last | first
    return first, last


def main():
    data = arguments(__doc__).parse_args().data
    articles = sorted(svodka.read(data / "stories/ru_news.jsonl.gz"), key=lambda a: a.published)
    true = numbers(article.extra["story"] for article in articles)
    batch = numbers(row.story for row in svodka.stories(articles, jobs=1))
    with tempfile.TemporaryDirectory() as folder:
        workspace = svodka.init(folder)
        first, last = feed(workspace, articles)
        leads_to = {old: workspace.story_id(old) for old in set(first.values())}
    # A row whose link a later row repeats is stored once; it counts as a story of its own.
    hourly = numbers(last.get(article.id, f"alone {article.id}") for article in articles)
    print_table(
        ("", "share or score"),
        [
            ("B-cubed F1, batch", bcubed(true, batch).f1),
            ("B-cubed F1, hour by hour", bcubed(true, hourly).f1),
            ("articles stored", len(last) / len(articles)),
            ("first id leads to the story", np.mean([leads_to[first[a]] == last[a] for a in last])),
            ("first id is the story's own", np.mean([first[a] == last[a] for a in last])),
        ],
    )


if __name__ == "__main__":
    main()
