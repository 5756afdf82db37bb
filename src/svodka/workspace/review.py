"""What the analyst checks the grouping by: why each article is in its story, and the doubts."""

from dataclasses import replace

import numpy as np

from svodka.compose import Settings
from svodka.stages.stories import explain
from svodka.text import analyse
from svodka.workspace import edits
from svodka.workspace.articles import Stored, in_time_order, select
from svodka.workspace.database import Connection, single
from svodka.workspace.desk import cards, reworded, stored_stories
from svodka.workspace.drafting import Basis, for_few
from svodka.workspace.headlines import headlines_of
from svodka.workspace.layout import Layout
from svodka.workspace.views import Doubt, Member, StoryDetails

_UNSURE = 0.5


def story_details(db: Connection, story: int, layout: Layout, settings: Settings) -> StoryDetails:
    id_, rows = str(story), in_time_order(select(db, "story = ?", story))
    members = _members(db, rows)
    if id_ in layout:
        told = reworded(stored_stories(db, [id_])[id_], layout.values.get(id_, {}))
        return StoryDetails(told, cards(db, layout, [id_])[0], members)
    unfiltered = replace(for_few(settings), query=None, outlets=())
    told = next(Basis.whole(rows).compose(unfiltered).stories)
    values = {edit.kind: edit.value for edit in edits.standing(db, "story = ?", story)}
    return StoryDetails(reworded(told, values), None, members)


def find_doubts(db: Connection, layout: Layout, limit: int) -> list[Doubt]:
    """About the stories that the document shows, the likeliest first."""
    settled = {
        story
        for story, values in layout.values.items()
        if values.keys() & {"confirm", *edits.REGROUPINGS}
    }
    settled |= {str(s) for edit in edits.in_force(db) for s in edits.origins(edit)}
    merges = db.execute(
        "SELECT 'merge', max(probability), min(a.story, b.story), max(a.story, b.story)"
        " FROM articles a INDEXED BY articles_due JOIN doubts ON one = a.number"
        " JOIN articles b ON b.number = other"
        " WHERE a.edition IS NULL AND a.story != b.story GROUP BY 3, 4"
    ).fetchall()
    splits = db.execute(
        "SELECT 'split', 1 - confidence, story, id FROM articles INDEXED BY articles_due"
        " WHERE edition IS NULL AND confidence < ? AND original = number AND partner != number",
        (_UNSURE,),
    ).fetchall()
    doubts: list[Doubt] = []
    for kind, chance, story, other in sorted(merges + splits, key=lambda row: -row[1]):
        stories = [str(story), str(other)] if kind == "merge" else [str(story)]
        is_open = all(s in layout and s not in layout.hidden and s not in settled for s in stories)
        if len(doubts) < limit and is_open and any(s in layout.shown for s in stories):
            titles = [card.title for card in cards(db, layout, stories)]
            if kind == "split":
                if single(db, "SELECT count(*) FROM articles WHERE story = ?", story) < 2:
                    continue
                article = next(select(db, "id = ?", other)).article
                titles += headlines_of(analyse([article], morphology=False), [article])
            doubts.append(
                Doubt(kind, round(chance, 2), str(story), titles[0], str(other), titles[1])
            )
    return doubts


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
        for edit in edits.standing(db, "story = ?", rows[0].story)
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
            row.confidence,
            other(row.partner, row),
            tuple(words.get(at, ())),
            row.article.id in moved,
            row.edition,
            row.article,
        )
        for at, (row, headline) in enumerate(zip(rows, headlines_of(corpus, articles), strict=True))
    )
