"""The stories of a digest as rows of the stored draft."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from svodka.codec import encode
from svodka.compose.outlets import identify_outlets
from svodka.compose.settings import Settings
from svodka.messages import translate
from svodka.model import Article, Digest, Language, Story
from svodka.workspace.store.database import Connection, dumps, with_rows
from svodka.workspace.store.storylines import number_in
from svodka.workspace.views import Card, Reasons

_OUTLETS_NAMED = 5


class Row(NamedTuple):
    """A row of the view `draft`, which the migrations describe."""

    story: int
    patch: int
    card: str
    articles: str
    notices: str
    fields: str


def rows_of(digest: Digest, settings: Settings, *, patched: bool) -> Iterator[Row]:
    """A row for each story; with `patched`, to lie over those of the whole draft."""
    articles = [article for story in digest.stories for article in story.articles]
    outlets = identify_outlets(articles, settings.outlets)
    names = {article.id: outlet.name for article, outlet in zip(articles, outlets, strict=True)}
    for story in digest.stories:
        named: dict[str, Article] = {}
        fields = dumps(encode(story, named))
        card = dumps(encode(_card(story, names, digest.language)))
        notices = {id_: digest.notices[id_] for id_ in named if id_ in digest.notices}
        patch = number_in(story.storyline) if patched else 0
        yield Row(int(story.id), patch, card, dumps(list(named)), dumps(notices), fields)


def insert_rows(db: Connection, generation: int, rows: Iterable[Row]) -> None:
    with_rows(db, "REPLACE INTO draft_rows VALUES {}", [(generation, *row) for row in rows])


def _card(story: Story, outlets: dict[str, str], language: Language) -> Card:
    highlights, start = [], 0
    for passage in story.annotation:
        highlights += [(start + begin, start + end) for begin, end in passage.highlights]
        start += len(passage.text) + 1
    best = story.coverage[0].article
    names = filter(None, dict.fromkeys(outlets[article.id] for article in story.articles))
    return Card(
        story.id,
        story.title,
        " ".join(passage.text for passage in story.annotation),
        tuple(highlights),
        best.url,
        best.published,
        outlet_names=tuple(names)[:_OUTLETS_NAMED],
        outlets=story.outlets,
        articles=story.size,
        reprints=sum(len(entry.reprints) for entry in story.coverage),
        continued=story.continued,
        corrects=story.corrects,
        storyline=story.storyline,
        linked_by=story.linked_by,
        repeats=story.repeats,
        marginal=story.marginal,
        recap=story.recap,
        kind=story.kind,
        kind_reason=story.kind_reason,
        importance_reasons=story.importance_reasons,
        translated_reasons=_reasons(story, "en" if language == "ru" else "ru"),
    )


def _reasons(story: Story, language: Language) -> Reasons | None:
    if not (story.kind_reason or story.importance_reasons):
        return None
    important = tuple(translate(reason, language) for reason in story.importance_reasons)
    return Reasons(language, translate(story.kind_reason, language), important)
