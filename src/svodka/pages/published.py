"""When a page was published: by its metadata, else by its date line, else by its address."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, tzinfo

import numpy as np

from svodka.dates import find_date, parse_date
from svodka.pages.declared import as_text
from svodka.pages.survey import Survey
from svodka.pages.tokens import word_lists
from svodka.text.flags import Char

_IN_ADDRESS = re.compile(r"[/_-]((?:19|20)\d\d)[/_-]?([01]\d)[/_-]?([0-3]\d)(?!\d)")
_UPDATE = re.compile(r"updated?|modified|обновл|изменен|aktualis", re.IGNORECASE)
# Earlier dates on a web page are placeholders, or the subject of its text.
_EARLIEST_YEAR = 1991
_DATE_LINE_WORDS = 25
_LINES_TRIED = 12


def find_published(
    survey: Survey, url: str | None, zone: tzinfo, fetched: datetime | None
) -> datetime | None:
    day_first = survey.language != "en"

    def read(texts: Iterator[str]) -> datetime | None:
        for text in texts:
            moment = parse_date(text, zone, now=fetched, day_first=day_first) or find_date(
                text, zone, now=fetched, day_first=day_first
            )
            if moment and moment.year >= _EARLIEST_YEAR and (fetched or not _is_ahead(moment)):
                return moment
        return None

    declared = read(_declared(survey))
    if declared and declared.time() != time():
        return declared
    shown = read(_date_lines(survey))
    if declared:
        # The date line may add the time to a declared day.
        return shown if shown and shown.date() == declared.date() else declared
    return shown or read("-".join(day) for day in _IN_ADDRESS.findall(url or ""))


def _is_ahead(moment: datetime) -> bool:
    return moment.timestamp() > datetime.now(UTC).timestamp() + 86_400


def _declared(survey: Survey) -> Iterator[str]:
    declared = survey.layout.declared
    yield as_text(declared.article.get("datePublished"))
    names = word_lists("fields")["published"].split()
    yield from (declared.meta[name] for name in names if name in declared.meta)
    yield from (as_text(thing.get("datePublished")) for thing in declared.things)


def _date_lines(survey: Survey) -> Iterator[str]:
    """Texts that may hold the date, the nearest to the article's start or end first."""
    layout, blocks = survey.layout, survey.layout.blocks
    distances = survey.distances_from_edges
    stamps = {}
    if blocks.notes.times:
        values, pieces = zip(*blocks.notes.times, strict=True)
        stamps = dict(
            zip(blocks.block_of(np.array(pieces)).tolist()[::-1], values[::-1], strict=True)
        )
    has_figures = layout.share_of_words((layout.wording.words.inside & Char.DIGIT) != 0) > 0
    dated = layout.inside("date")
    dated[list(stamps)] = True
    possible = dated | has_figures & (layout.words <= _DATE_LINE_WORDS)
    possible[survey.body[:1]] = True
    costs = distances - 3 * dated + 6 * layout.inside("comment", "related", "caption", "side")
    costs[survey.body] += 4
    costs[max(survey.headline.block, 0)] += 8
    lines = np.flatnonzero(possible & (distances < 25))
    nearest = lines[np.argsort(costs[lines], kind="stable")][:_LINES_TRIED].tolist()
    for block in sorted(nearest, key=lambda n: costs[n] + 5 * bool(_UPDATE.match(blocks.texts[n]))):
        if block in stamps:
            yield stamps[block]
        first, end = blocks.piece_starts[block : block + 2]
        line = " ".join(blocks.notes.pieces[first:end]).strip()
        yield line[:200] if layout.words[block] <= _DATE_LINE_WORDS else line[:40]
