"""Composing the draft: whole or, if it is too large for memory, in pieces.

The storylines of a large draft are dealt out to pieces, so that each is a fair sample of the whole
period, and each piece is composed as a digest. Those that the pieces show are then composed once
more together, which decides what the draft shows and in what order.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from math import ceil
from typing import Any, NamedTuple

from svodka.about_us import AboutUs
from svodka.codec import encode
from svodka.compose.marked_names import MarkedName
from svodka.compose.notices import MarkedTexts, may_hold_notice
from svodka.compose.recount import ChartLabels, recount, without_texts
from svodka.compose.settings import Settings
from svodka.messages import Message
from svodka.model import Article, Digest, Reason
from svodka.text import analyse, main_language
from svodka.workers import SERIAL, Workers
from svodka.workspace.draft.composing import Selection, marked_names, storyline_sizes
from svodka.workspace.draft.outline import Outline
from svodka.workspace.draft.rows import Row, rows_of
from svodka.workspace.store.database import Connection, single
from svodka.workspace.store.storylines import number_in

# The most due articles that are composed whole, and the articles of one piece.
_MOST_WHOLE, _PIECE = 40_000, 12_000
# Two processes with a piece each, and their parent, fit in 2 GiB.
_MOST_PROCESSES = 2
# The articles from which the language is judged.
_LANGUAGE_SAMPLE = 2_000

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


class Drafted(NamedTuple):
    """A composed draft, or a piece of one, but for its stories."""

    outline: Outline
    labels: ChartLabels
    marked: list[MarkedName]
    signatures: dict[str, int]
    # The articles of each storyline, without their texts.
    articles: dict[str, list[Article]]


def compose_draft(
    db: Connection, settings: Settings, workers: Workers, write: Callable[[list[Row]], None]
) -> Drafted:
    """Compose the draft and `write` its stories. A story's later row replaces an earlier one."""
    due = single(db, "SELECT count(*) FROM articles WHERE edition IS NULL")
    # Without `top` a document has every story, so all must fit in memory in any case.
    if due <= _MOST_WHOLE or not settings.top:
        drafted, rows = _compose(settings, workers, (), Selection.of_draft(db))
        write(rows)
        return drafted

    sizes = storyline_sizes(db)
    count, by_size = ceil(sum(sizes.values()) / _PIECE), sorted(sizes, key=sizes.__getitem__)
    dealt = [by_size[first::count] for first in range(min(count, len(by_size)))]
    if not settings.language:
        sample = Selection.of_storylines(db, by_size[:: ceil(due / _LANGUAGE_SAMPLE)]).rows
        corpus = analyse([row.article for row in sample], morphology=False)
        settings = replace(settings, language=main_language(corpus))
    # A piece's themes would be of no use; what has none goes under the general rubrics.
    rubrics = None if settings.rubrics == "auto" else settings.rubrics
    plain, pieces = replace(settings, rubrics=rubrics, order="importance"), []

    def selections(step: str) -> Iterator[Selection]:
        for done, storylines in enumerate(dealt):
            workers.report_progress(step, done, len(dealt))
            yield Selection.of_storylines(db, storylines)

    with _spreading(workers) as spread:
        suspects = (
            [row.article for row in one.rows if may_hold_notice(row.article)]
            for one in selections(Message("scale.finding_notices"))
        )
        marked = marked_names(chain.from_iterable(spread(_read_marks, suspects)))
        composing = partial(_compose, plain, SERIAL, marked)
        for piece, rows in spread(composing, selections(Message("digest.composing"))):
            write(rows)
            pieces.append(piece)
    finalists = Selection.of_storylines(db, _finalists(pieces, sizes, settings.top or 0))
    final, rows = _compose(replace(settings, watchlist=None), workers, marked, finalists)
    write(rows)
    return _joined(pieces, final, list(sizes), settings)


@contextmanager
def _spreading(workers: Workers) -> Iterator[Spread]:
    """Yield a `map` over processes that takes a task only when one is about to be free."""
    if workers.count == 1:
        yield map
        return
    with Workers(_MOST_PROCESSES).process_pool() as pool:

        def spread(function: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
            running: deque[Future[Any]] = deque()
            for task in tasks:
                running.append(pool.submit(function, task))
                if len(running) > _MOST_PROCESSES:
                    yield running.popleft().result()
            yield from (future.result() for future in running)

        yield spread


def _read_marks(articles: list[Article]) -> list[MarkedName]:
    markings = MarkedTexts.of(analyse(articles), articles).markings
    return marked_names(name for _, found in markings for name in found.names)


def _compose(
    settings: Settings, workers: Workers, others: Sequence[MarkedName], selection: Selection
) -> tuple[Drafted, list[Row]]:
    digest, labels, marked = selection.compose(settings, workers, others)
    by_storyline = groupby(digest.stories, lambda story: story.storyline)
    articles = {id_: without_texts(stories) for id_, stories in by_storyline}
    drafted = Drafted(
        Outline.of(digest, settings), labels, marked, selection.signatures(), articles
    )
    return drafted, list(rows_of(digest, settings, patched=False))


def _finalists(pieces: list[Drafted], sizes: dict[int, int], top: int) -> list[int]:
    """The storylines that the pieces show, the most important first, while there is room."""
    outlines = [piece.outline for piece in pieces]
    weights = {id_: max(one.blocks[id_].values()) for one in outlines for id_ in one.shown}
    chosen: list[int] = []
    room = 2 * _PIECE
    for number in map(number_in, sorted(weights, key=lambda id_: -weights[id_])):
        if (room := room - sizes[number]) < 0 and len(chosen) >= 2 * top:
            break
        chosen.append(number)
    return chosen


def _joined(
    pieces: list[Drafted], final: Drafted, by_time: list[int], settings: Settings
) -> Drafted:
    """The draft that shows what the final does, with all other storylines of the pieces."""
    outlines, chosen = [piece.outline for piece in pieces], final.outline
    blocks = {id_: block for one in (*outlines, chosen) for id_, block in one.blocks.items()}
    articles = {id_: own for one in (*pieces, final) for id_, own in one.articles.items()}
    held, labels = list(chain(*articles.values())), ChartLabels.joined([p.labels for p in pieces])
    digests = [outline.empty_digest() for outline in outlines]
    left_out: Counter[Reason] = sum((Counter(digest.left_out) for digest in digests), Counter())
    left_out["nothing_new"] += sum(outline.articles for outline in outlines) - len(held)
    header = replace(
        recount(chosen.empty_digest(), held, labels, settings.outlets),
        left_out=dict(+left_out),
        about_us=_about_us(digests),
    )
    final_stories = set(chain(*chosen.blocks.values()))
    outline = replace(
        chosen,
        header=encode(header),
        sections=_sections(outlines, chosen, blocks, by_time, settings),
        blocks=blocks,
        routine=[i for o in outlines for i in o.routine if i not in chosen.blocks] + chosen.routine,
        junk=[i for o in outlines for i in o.junk if i not in final_stories] + chosen.junk,
        articles=len(held),
    )
    signatures = {id_: value for piece in pieces for id_, value in piece.signatures.items()}
    return Drafted(outline, labels, final.marked, signatures, articles)


def _sections(
    outlines: list[Outline],
    final: Outline,
    blocks: dict[str, dict[str, float]],
    by_time: list[int],
    settings: Settings,
) -> list[tuple[str, int, list[str]]]:
    """The final's sections. What they do not show follows by importance, or all goes by time."""
    sections: dict[tuple[str, int, int], list[str]] = {}
    for outline in (final, *outlines):
        # Rubrics under different parents may have the same title.
        seen: Counter[tuple[str, int]] = Counter()
        for title, level, storylines in outline.sections:
            seen[title, level] += 1
            own = [id_ for id_ in storylines if outline is final or id_ not in final.blocks]
            if own or outline is final:
                sections.setdefault((title, level, seen[title, level]), []).extend(own)
    places = {number: place for place, number in enumerate(by_time)}

    def rank(id_: str) -> tuple[bool, float]:
        if settings.order == "time":
            return False, places[number_in(id_)]
        return (False, 0) if id_ in final.shown else (True, -max(blocks[id_].values()))

    return [(title, level, sorted(own, key=rank)) for (title, level, _), own in sections.items()]


def _about_us(digests: list[Digest]) -> AboutUs | None:
    """The pieces' blocks as one: storylines with a negative mention first, then the largest."""
    parts = [digest.about_us for digest in digests if digest.about_us]
    if not parts:
        return None
    stories = chain.from_iterable(part.stories for part in parts)
    storylines = [list(own) for _, own in groupby(stories, lambda story: story.storyline)]
    storylines.sort(
        key=lambda own: (not any(s.negative for s in own), -sum(len(s.articles) for s in own))
    )
    rivals = zip(*(part.rivals for part in parts), strict=True)
    return replace(
        parts[0],
        notices=max((part.notices for part in parts), key=len),
        stories=tuple(chain.from_iterable(storylines)),
        ads=sum(part.ads for part in parts),
        rivals=tuple((same[0][0], sum(count for _, count in same)) for same in rivals),
    )
