"""Reading the stored draft with the edits laid over it: as pages of cards, or as a digest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import orjson

from svodka.compose import Settings, recount
from svodka.errors import check_choice
from svodka.model import Digest, Passage, Section, Story
from svodka.workers import Workers
from svodka.workspace import edits
from svodka.workspace.articles import LISTED, select
from svodka.workspace.codec import Json, article_ids, decode_frame, decode_story, moment_of, pairs
from svodka.workspace.database import Connection, column, dumps
from svodka.workspace.errors import NotFound
from svodka.workspace.layout import Layout, Shelf
from svodka.workspace.outline import Outline
from svodka.workspace.views import Card, Draft, DraftSection, Kind, View


def draft_page(
    db: Connection, outline: Outline, section: str | None, view: View, page: slice
) -> Draft:
    check_choice("view", view, get_args(View))
    layout = Layout(outline, edits.in_force(db))
    shelves = layout.shelves if section is None else [find_section(layout, section)]
    stories = [story for shelf in shelves for story in layout.stories(shelf, view)]
    frame = decode_frame(outline.frame)
    hidden = sum(card["articles"] for card in _stored(db, "card", list(layout.hidden)))
    return Draft(
        edition=edits.next_edition(db),
        title=frame.title,
        language=frame.language,
        period=frame.period,
        articles=outline.articles - hidden,
        sections=_sections(layout),
        stories=cards(db, layout, stories[page]),
        total=len(stories),
        left_out={**frame.left_out, **({"hidden": hidden} if hidden else {})},
        failed_sources=(),
        version=outline.version,
        stale=False,
    )


def find_section(layout: Layout, name: str) -> Shelf:
    if (shelf := layout.find(name)) is None:
        names = ", ".join(shelf.name for shelf in layout.shelves[:20])
        raise NotFound(f"there is no rubric {name!r}; the draft has {names or 'none'}")
    return shelf


def cards(db: Connection, layout: Layout, stories: Sequence[str]) -> tuple[Card, ...]:
    openers: dict[str, str] = {}
    for shelf in set(map(layout.home, stories)):
        openers |= layout.subheadings(shelf)
    stored = {card["id"]: card for card in _stored(db, "card", stories)}

    def card(story: str) -> Card:
        data, values = stored[story], layout.values.get(story, {})
        rewritten = values.get("annotate") is not None
        data |= {
            "title": values.get("retitle") or data["title"],
            "annotation": values["annotate"] if rewritten else data["annotation"],
            "highlights": () if rewritten else pairs(data["highlights"]),
            "published": moment_of(data["published"]),
            "outlet_names": tuple(data["outlet_names"]),
        }
        return Card(
            **data,
            section=layout.home(story).name,
            subheading=openers.get(story),
            shown=story in layout.shown,
            hidden=story in layout.hidden,
            pinned=story in layout.pinned,
            top=story in layout.top,
            edited=tuple(kind for kind, value in values.items() if value not in (None, False)),
        )

    return tuple(map(card, stories))


def stored_stories(db: Connection, ids: Sequence[str]) -> dict[str, Story]:
    tellings = _stored(db, "telling", ids)
    needed = dumps(list({id_ for telling in tellings for id_ in article_ids(telling)}))
    articles = {row.article.id: row.article for row in select(db, f"id IN {LISTED}", needed)}
    return {telling["id"]: decode_story(telling, articles) for telling in tellings}


def edited_digest(
    outline: Outline,
    stories: Mapping[str, Story],
    layout: Layout,
    settings: Settings,
    workers: Workers,
) -> Digest:
    sections = []
    for shelf in layout.shelves:
        openers = layout.subheadings(shelf)
        placed = tuple(
            replace(
                reworded(stories[id_], layout.values.get(id_, {})),
                subheading=openers.get(id_),
                shown=id_ in layout.shown,
            )
            for id_ in shelf.stories
            if id_ not in layout.hidden
        )
        sections.append(Section(shelf.title, placed, shelf.level))
    by_id = {story.id: story for section in sections for story in section.stories}
    digest = decode_frame(outline.frame, tuple(sections), tuple(by_id[id_] for id_ in layout.top))
    if not layout.hidden:
        return digest
    hidden = sum(stories[id_].size for id_ in layout.hidden)
    # The charts must not show the names of what was hidden.
    digest = recount(digest, settings, workers)
    return replace(digest, left_out={**digest.left_out, "hidden": hidden})


def reworded(story: Story, values: Mapping[Kind, Any]) -> Story:
    if title := values.get("retitle"):
        story = replace(story, title=title)
    if (text := values.get("annotate")) is not None:
        # The headline's legal notices outlast the annotation that carried them.
        best = story.coverage[0]
        parts = [text, *(notice for notice in best.notices if notice not in text)]
        story = replace(story, annotation=tuple(Passage(p, best.article) for p in parts if p))
    return story


def _sections(layout: Layout) -> tuple[DraftSection, ...]:
    shown, hidden = (
        Counter(layout.home(story) for story in stories if story in layout)
        for stories in (layout.shown, layout.hidden)
    )
    return tuple(
        DraftSection(
            s.name, s.title, s.level, shown[s], len(s.stories) - shown[s] - hidden[s], hidden[s]
        )
        for s in layout.shelves
    )


def _stored(db: Connection, part: str, stories: Sequence[str]) -> list[Json]:
    listed = dumps(list(map(int, stories)))
    return list(
        map(orjson.loads, column(db, f"SELECT {part} FROM draft WHERE story IN {LISTED}", listed))
    )
