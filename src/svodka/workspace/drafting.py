"""Computing the draft, and keeping the stored one in step with merges and splits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from svodka.arrays import first_equal
from svodka.compose import Groups, Settings, compose_digest
from svodka.compose.outlets import identify_outlets
from svodka.model import Digest, Story, count_articles
from svodka.stages.rubrics import RubricSet
from svodka.workers import SERIAL, Workers
from svodka.workspace import edits
from svodka.workspace.articles import LISTED, Stored, follow, in_time_order, select
from svodka.workspace.codec import Json, encode_story
from svodka.workspace.database import Connection, Database, dumps, recall, single
from svodka.workspace.outline import Outline

_OUTLETS_NAMED = 5
_DUE_STORIES = "(SELECT story FROM articles WHERE edition IS NULL)"


@dataclass(frozen=True)
class Basis:
    """The stored articles that a digest is made from, in time order, and which are only context."""

    rows: list[Stored]
    told: list[bool]

    @classmethod
    def of_draft(cls, db: Connection, stories: Sequence[int] | None = None) -> "Basis":
        """What is due, in all stories or the given ones, and what editions have told of them."""
        among, values = (_DUE_STORIES, ()) if stories is None else (LISTED, (dumps(stories),))
        rows = in_time_order(select(db, f"story IN {among} AND (edition IS NULL OR told)", *values))
        return cls(rows, [row.edition is not None for row in rows])

    @classmethod
    def of_period(cls, db: Connection, since: datetime, until: datetime | None) -> "Basis":
        """All articles of a period, published in editions or not."""
        bounds = since.timestamp(), until.timestamp() if until else float("inf")
        return cls.whole(select(db, "story AND time BETWEEN ? AND ?", *bounds))

    @classmethod
    def whole(cls, stored: Iterable[Stored]) -> "Basis":
        rows = in_time_order(stored)
        return cls(rows, [False] * len(rows))

    def compose(self, settings: Settings, workers: Workers = SERIAL) -> Digest:
        rows = self.rows
        groups = Groups(
            first_equal(np.array([row.original for row in rows], np.int64)),
            np.array([row.story for row in rows], np.int64),
            np.array([row.confidence for row in rows], float),
            np.array(self.told, bool),
            {row.story: str(row.story) for row in rows},
        )
        return compose_digest([row.article for row in rows], settings, workers, groups)


def version_of(db: Connection, recipe: str) -> str:
    """What the draft would be computed from now. `recipe` stands for the settings."""
    return f"{recall(db, 'changes', 0)}-{recipe}"


def redraft(database: Database, settings: Settings, recipe: str, workers: Workers) -> None:
    """The caller holds the lock on updates. Edits go on meanwhile."""
    with database.reading() as db:
        version, basis = version_of(db, recipe), Basis.of_draft(db)
        before = _regroupings(db)
    digest = basis.compose(settings, workers)
    rows = _rows(list(digest.stories), settings)
    with database.writing() as db:
        db.execute("DELETE FROM draft")
        db.executemany("INSERT INTO draft VALUES (?, ?, ?)", rows)
        Outline.of(digest, version).save(db)
        after = _regroupings(db)
        for number in sorted(before.keys() ^ after.keys()):
            retell(db, (before | after)[number], settings)


def retell(db: Connection, stories: list[int], settings: Settings) -> None:
    """Tell again only the stories that a merge, a split or its undoing has changed."""
    outline = Outline.load(db)
    if outline is None:
        return
    current = list(dict.fromkeys(follow(db, story) for story in stories))
    old = list(dict.fromkeys(stories + current))
    in_draft = f"FROM draft WHERE story IN {LISTED}"
    size = single(db, f"SELECT sum(json_extract(card, '$.articles')) {in_draft}", dumps(old))
    if size is None:
        return
    digest = Basis.of_draft(db, current).compose(for_few(settings, outline.frame))
    told = sorted(digest.stories, key=lambda story: current.index(int(story.id)))
    db.execute(f"DELETE {in_draft}", (dumps(old),))
    db.executemany("INSERT INTO draft VALUES (?, ?, ?)", _rows(told, settings))
    outline.replace(list(map(str, old)), [story.id for story in told])
    gained = count_articles(told) - size
    outline.articles += gained
    # Articles leave the draft for a story that has told it all, or come from those left out.
    left_out = outline.frame["left_out"]
    for reason in ("nothing_new", "no_rubric"):
        taken = min(gained, left_out.get(reason, 0))
        left_out[reason], gained = left_out.get(reason, 0) - taken, gained - taken
    outline.frame["left_out"] = {reason: count for reason, count in left_out.items() if count}
    outline.save(db)


def for_few(settings: Settings, frame: Json | None = None) -> Settings:
    """Settings that tell a few stories and drop none. The user's rubrics give the bold words."""
    own = settings.rubrics if isinstance(settings.rubrics, RubricSet) else None
    return replace(
        settings,
        language=frame["language"] if frame else settings.language,
        rubrics=own and replace(own, keep_unmatched=True),
        order="time",
        top=None,
    )


def _regroupings(db: Connection) -> dict[int, list[int]]:
    made = edits.standing(db, f"kind IN {edits.REGROUPINGS}")
    return {edit.number: edits.stories_of(edit) for edit in made}


def _rows(stories: list[Story], settings: Settings) -> list[tuple[int, str, str]]:
    articles = [article for story in stories for article in story.articles]
    outlets = identify_outlets(articles, settings.outlets)
    names = {article.id: outlet.name for article, outlet in zip(articles, outlets, strict=True)}
    return [(int(s.id), dumps(_card(s, names)), dumps(encode_story(s))) for s in stories]


def _card(story: Story, outlets: dict[str, str]) -> Json:
    highlights, start = [], 0
    for passage in story.annotation:
        highlights += [(start + begin, start + end) for begin, end in passage.highlights]
        start += len(passage.text) + 1
    best, size = story.coverage[0].article, story.size
    names = filter(None, dict.fromkeys(outlets[article.id] for article in story.articles))
    return {
        "id": story.id,
        "title": story.title,
        "annotation": " ".join(passage.text for passage in story.annotation),
        "highlights": highlights,
        "url": best.url,
        "published": best.published and best.published.isoformat(),
        "outlet_names": list(names)[:_OUTLETS_NAMED],
        "outlets": story.outlets,
        "articles": size,
        "reprints": size - len(story.coverage),
        "continued": story.continued,
    }
