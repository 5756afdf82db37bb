"""Reading the stored draft with the edits applied: as pages of cards, or as a digest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, get_args

import orjson

from svodka.codec import decode
from svodka.errors import check_choice
from svodka.messages import Message
from svodka.model import Passage, Story
from svodka.workspace.draft.layout import Layout, SectionLayout
from svodka.workspace.draft.outline import Outline
from svodka.workspace.errors import NotFound
from svodka.workspace.store import edits
from svodka.workspace.store.articles import select
from svodka.workspace.store.batches import in_batches
from svodka.workspace.store.database import LISTED, Connection, dumps, single
from svodka.workspace.views import Card, Draft, DraftSection, Kind, View

Shown = TypeVar("Shown", Story, Card)

_SECTIONS_NAMED = 20
_READ_AT_ONCE = 200
# An annotation of the analyst's that is no longer also stands under a top story.
_LONGEST_FACT = 300


def draft_page(
    db: Connection, outline: Outline, name: str | None, view: View, page: slice
) -> Draft:
    """The draft with a page of its stories: those of the section `name`, or of all."""
    check_choice("view", view, get_args(View))
    layout = Layout(outline, edits.in_force(db))
    sections = layout.sections if name is None else [find_section(layout, name)]
    stories = [story for section in sections for story in layout.stories(section, view)]
    header = outline.empty_digest()
    hidden = sum(card["articles"] for card in _stored(db, "card", list(layout.hidden)))
    return Draft(
        edition=edits.next_edition(db),
        title=header.title,
        language=header.language,
        period=header.period,
        articles=outline.articles + outline.gained - hidden,
        sections=_sections(layout),
        stories=cards(db, layout, stories[page]),
        total=len(stories),
        left_out={**header.left_out, **({"hidden": hidden} if hidden else {})},
        failed_sources=(),
        version=outline.version,
        stale=False,
        top=cards(db, layout, layout.top),
    )


def find_section(layout: Layout, name: str) -> SectionLayout:
    if (section := layout.find(name)) is None:
        names = [section.name for section in layout.sections[:_SECTIONS_NAMED]]
        known = names or Message("workspace.no_sections")
        raise NotFound(Message("workspace.no_rubric", name=name, known=known))
    return section


def cards(db: Connection, layout: Layout, stories: Sequence[str]) -> tuple[Card, ...]:
    openers: dict[str, str] = {}
    for section in set(map(layout.home, stories)):
        openers |= layout.subheadings(section)
    stored = {card["id"]: card for card in _stored(db, "card", stories)}
    blocks = {id_: layout.block(id_) for id_ in {layout.storyline_of[s] for s in stories}}

    def card(story: str) -> Card:
        data, storyline = stored[story], layout.storyline_of[story]
        values = layout.values.get(storyline, {}) | layout.values.get(story, {})
        if values.get("annotate") is not None:
            data |= {"annotation": values["annotate"], "highlights": ()}
        block = blocks[storyline]
        return replace(
            placed(decode(Card, data), layout, block[0], openers),
            title=values.get("retitle") or data["title"],
            section=layout.home(story).name,
            hidden=story in layout.hidden,
            pinned=storyline in layout.pinned and story == block[0],
            top=story in layout.top,
            edited=tuple(kind for kind, value in values.items() if value not in (None, False)),
            storyline_stories=len(block),
            leads=story == block[0],
        )

    return tuple(map(card, stories))


def placed(story: Shown, layout: Layout, lead: str, openers: Mapping[str, str]) -> Shown:
    """A story or its card with the fields that the layout decides."""
    is_kept = story.id not in layout.junk and (
        layout.is_showing(story.id) or layout.is_showing(story.storyline)
    )
    fields = {
        "subheading": openers.get(story.id),
        "shown": story.id in layout.shown,
        "repeats": story.repeats and story.id != lead and not layout.is_showing(story.id),
        "marginal": story.marginal and story.id != lead and not layout.is_showing(story.id),
        **({"kind": "news", "kind_reason": ""} if is_kept else {}),
    }
    changes: Any = {name: new for name, new in fields.items() if getattr(story, name) != new}
    return replace(story, **changes) if changes else story


def stored_stories(db: Connection, ids: Sequence[str]) -> dict[str, Story]:
    needed = dumps([id_ for named in _stored(db, "articles", ids) for id_ in named])
    # By number, they are read in the order in which they lie in the file.
    rows = select(db, f"number IN (SELECT number FROM articles WHERE id IN {LISTED})", needed)
    articles = {row.article.id: row.article for row in rows}
    return {fields["id"]: decode(Story, fields, articles) for fields in _stored(db, "fields", ids)}


def reworded(story: Story, values: Mapping[Kind, Any]) -> Story:
    """The story with the analyst's headline and annotation, if there are any."""
    if title := values.get("retitle"):
        story = replace(story, title=title)
    if (text := values.get("annotate")) is not None:
        # The headline's legal notices stood in the automatic annotation, and must stay.
        best = story.coverage[0]
        parts = [text, *(notice for notice in best.notices if notice not in text)]
        annotation = tuple(Passage(part, best.article) for part in parts if part)
        fact = annotation if 0 < len(text) <= _LONGEST_FACT else ()
        # The line of routine reports prints no annotation.
        story = replace(story, annotation=annotation, fact=fact, routine=False)
    return story


def _sections(layout: Layout) -> tuple[DraftSection, ...]:
    shown, hidden = (Counter(map(layout.home, ids)) for ids in (layout.shown, layout.hidden))
    storylines = Counter(map(layout.home, {layout.storyline_of[id_] for id_ in layout.shown}))
    return tuple(
        DraftSection(
            s.name,
            s.title,
            s.level,
            shown=shown[s],
            rest=sum(len(layout.blocks[id_]) for id_ in s.storylines) - shown[s] - hidden[s],
            hidden=hidden[s],
            storylines=storylines[s],
        )
        for s in layout.sections
    )


def _stored(db: Connection, part: str, stories: Sequence[str]) -> Iterator[Any]:
    """A column of the stories' rows. A patch's row takes the place of the whole draft's."""
    # SQLite takes the bare column from the row with the maximum.
    latest = f"SELECT {part}, max(patch) FROM draft WHERE story IN {LISTED} GROUP BY story"
    # Row by row, the interpreter lock would go to a running update after each.
    joined = f"SELECT '[' || group_concat({part}) || ']' FROM ({latest})"
    for batch in in_batches(list(map(int, stories)), _READ_AT_ONCE):
        yield from orjson.loads(single(db, joined, dumps(batch)) or "[]")
