"""Reviewing the grouping: why each article is in its story, and merges or splits to consider."""

from dataclasses import replace
from typing import Literal

import numpy as np

from svodka.compose.settings import Settings
from svodka.stages.stories import explain
from svodka.text import analyse
from svodka.workspace.draft.composing import Selection, settings_keeping_all
from svodka.workspace.draft.layout import Layout
from svodka.workspace.draft.pages import cards, reworded, stored_stories
from svodka.workspace.headlines import headlines_of
from svodka.workspace.store import edits
from svodka.workspace.store.articles import Stored, follow, in_time_order, select
from svodka.workspace.store.database import LISTED, Connection, dumps
from svodka.workspace.views import Doubt, Member, StoryDetails

# Even an unsure article is mostly in the right story, so a split's chance counts from here down.
_UNSURE = 0.5
_LEAST_CHANCE = 0.1


def story_details(db: Connection, story: int, layout: Layout, settings: Settings) -> StoryDetails:
    id_, rows = str(story), in_time_order(select(db, "story = ?", story))
    members = _members(db, rows)
    if id_ in layout:
        composed = reworded(stored_stories(db, [id_])[id_], layout.values.get(id_, {}))
        return StoryDetails(composed, cards(db, layout, [id_])[0], members)
    unfiltered = replace(settings_keeping_all(settings), query=None, outlets=())
    composed = next(Selection.of_rows(db, rows).compose_part(unfiltered).stories)
    values = {edit.kind: edit.value for edit in edits.active(db, "story = ?", story)}
    return StoryDetails(reworded(composed, values), None, members)


def find_doubts(db: Connection, layout: Layout, limit: int) -> list[Doubt]:
    """The doubts about the stories that the document shows, the likeliest first."""
    confirmed, apart, inside = _answers(db)
    closed = layout.hidden | confirmed
    shown = dumps([int(story) for story in layout.shown if story not in closed])
    merges = db.execute(
        "SELECT 'merge', max(probability), CAST(min(a.story, b.story) AS TEXT),"
        " CAST(max(a.story, b.story) AS TEXT) FROM doubts"
        " CROSS JOIN articles a ON a.number = one CROSS JOIN articles b ON b.number = other"
        f" WHERE a.story != b.story AND (a.story IN {LISTED} OR b.story IN {LISTED}) GROUP BY 3, 4",
        (shown, shown),
    )
    splits = db.execute(
        "SELECT 'split', ? - confidence, CAST(story AS TEXT), id FROM articles a"
        f" WHERE story IN {LISTED} AND edition IS NULL AND confidence < ? AND original = number"
        " AND story = (SELECT story FROM articles WHERE number = a.partner AND number != a.number)",
        (_UNSURE, shown, _UNSURE - _LEAST_CHANCE),
    )
    found = [row for row in merges if all(s in layout and s not in closed for s in row[2:])]
    found = [row for row in found if frozenset(row[2:]) not in apart]
    found += [row for row in splits if row[2] in layout and row[3] not in inside]
    found = sorted(found, key=lambda row: -row[1])[: max(limit, 0)]

    to_split = dumps([other for kind, *_, other in found if kind == "split"])
    articles = [row.article for row in select(db, f"id IN {LISTED}", to_split)]
    texts = headlines_of(analyse(articles, morphology=False), articles) if articles else []
    headlines = {article.id: text for article, text in zip(articles, texts, strict=True)}
    ids = {story for kind, _, *ends in found for story in ends[: 2 if kind == "merge" else 1]}
    card_of = {card.id: card for card in cards(db, layout, list(ids))}

    def doubt(kind: Literal["merge", "split"], chance: float, story: str, other: str) -> Doubt:
        both = (card_of[story], card_of[other]) if kind == "merge" else (card_of[story],)
        other_title = both[-1].title if kind == "merge" else headlines[other]
        return Doubt(kind, round(chance, 2), story, both[0].title, other, other_title, both)

    return [doubt(*row) for row in found]


def _answers(db: Connection) -> tuple[set[str], set[frozenset[str]], set[str]]:
    """The stories confirmed whole in this edition, the pairs kept apart, and the articles kept."""
    confirmed: set[str] = set()
    apart, inside = set(), set()
    edition = edits.next_edition(db)
    for edit in edits.active(db, "kind IN ('confirm', 'split')"):
        stories = frozenset(str(follow(db, story)) for story in edits.stories_of(edit))
        if edit.value is True:
            confirmed.update(stories if edit.edition == edition else ())
            continue
        apart.add(stories)
        if "article" in edit.value:
            inside.add(edit.value["article"])
    return confirmed, apart, inside


def _members(db: Connection, rows: list[Stored]) -> tuple[Member, ...]:
    articles = [row.article for row in rows]
    corpus = analyse(articles)
    places = {row.number: at for at, row in enumerate(rows)}
    own = np.arange(len(rows))
    partners = np.array([places.get(row.partner, at) for at, row in enumerate(rows)])
    paired = np.flatnonzero(partners != own)
    words = dict(zip(paired.tolist(), explain(corpus, paired, partners[paired]), strict=True))
    moved = {
        id_
        for edit in edits.active(db, "story = ?", rows[0].story)
        for ids in edits.origins(edit).values()
        for id_ in ids
    }

    def other(number: int, row: Stored) -> str | None:
        return articles[places[number]].id if number in places and number != row.number else None

    return tuple(
        Member(
            row.article.id,
            headline,
            other(row.original, row),
            round(row.confidence, 2),
            other(row.partner, row),
            tuple(words.get(at, ())),
            row.article.id in moved,
            row.edition,
            row.article,
        )
        for at, (row, headline) in enumerate(zip(rows, headlines_of(corpus, articles), strict=True))
    )
