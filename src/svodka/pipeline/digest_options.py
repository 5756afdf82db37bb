"""From the arguments of `digest` to its settings."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from svodka.dates import parse_date, resolve_zone
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.model import Article, Detail, Language
from svodka.options import Inputs, Options
from svodka.readers.settings.outlets import outlets_from_tables, read_outlet_file
from svodka.run_report import Report

if TYPE_CHECKING:
    from svodka.compose.outlets import Outlet
    from svodka.compose.settings import Order, Settings
    from svodka.pipeline.rubric_sets import Rubrics
    from svodka.readers.settings.objects import Objects

Moment = str | date | datetime | timedelta | None

GROUPING_OPTIONS = ("method", "granularity", "model", "storyline_model")

_AGO = re.compile(r"(\d{1,5}) ?([hdwчдн])", re.IGNORECASE)
_HOURS = {"h": 1, "ч": 1, "d": 24, "д": 24, "w": 168, "н": 168}
_CLOCK = re.compile(r"\d:\d\d")


class Choices(TypedDict, total=False):
    """What goes into a digest and how it is laid out; `DIGEST_HELP` describes each."""

    title: str | None
    language: Language | None
    rubrics: "Rubrics"
    examples: Inputs
    objects: "Objects | None"
    order: "Order | None"
    detail: Detail | None
    top: int | Literal["all"] | None
    junk: bool | None
    method: str | None
    granularity: float | None
    model: str | PathLike[str] | None
    storyline_model: str | PathLike[str] | None
    since: Moment
    until: Moment
    query: str | None
    outlets: str | PathLike[str] | Sequence[Mapping[str, Any]] | None
    block: str | Sequence[str] | None


class DigestOptions(Choices, Options, total=False):
    """All the options of `digest`."""


DIGEST_HELP = """
    title: The document's title.
    language: That of the labels, "ru" or "en"; by default that of most articles.
    rubrics: A rubrics.toml, names with their queries, or "auto"; by default eight general ones.
    examples: Articles with a `rubric` field, to learn rubrics from.
    objects: An objects.toml, or names with their queries, to open with what is said of the first.
    order: Of the stories in a section: "theme" (the default), "importance" or "time".
    detail: Under a headline: "headlines" for nothing, "brief" (the default) or "full".
    top: How many storylines a document shows, or "all"; by default 150.
    junk: Show ads and junk too.
    method, granularity, model, storyline_model: How articles are grouped, as in `stories`.
    since, until: A date, a time, or "24h" or "7d" before now.
    query: Keep only the articles that match it.
    outlets: A TOML file, or a list of dicts, of outlets' aliases and weights.
    block: A source to leave out, by name, site or channel, or a list of them.
"""


def split_options(given: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
    """The choices that were made, and the options for reading."""
    names = Choices.__annotations__
    choices = {name: value for name, value in given.items() if name in names and value is not None}
    return choices, {name: value for name, value in given.items() if name not in names}


def make_settings(
    choices: dict[str, Any], options: Options, report: Report, *, headings: bool = False
) -> "Settings":
    """Check the choices and turn them into settings. Call it before the input is read."""
    from svodka.compose.grouping import GroupingSettings
    from svodka.compose.settings import Settings
    from svodka.pipeline.rubric_sets import load_rubrics, without_other
    from svodka.query import parse
    from svodka.readers.settings.objects import load_objects
    from svodka.stages.mentions import Watchlist

    choices = dict(choices)
    zone = resolve_zone(options.get("timezone"))
    rubrics, examples = choices.pop("rubrics", None), choices.pop("examples", None)
    if rubrics == "auto" and examples is not None:
        raise UsageError(Message("digest.auto_takes_no_examples"))
    choices["rubrics"] = (
        "auto"
        if rubrics == "auto"
        else without_other(load_rubrics(rubrics, examples, options, report, headings=headings))
    )
    if "objects" in choices:
        choices["watchlist"] = Watchlist(load_objects(choices.pop("objects")))
    block = choices.get("block", ())
    choices["block"] = tuple(filter(str.strip, [block] if isinstance(block, str) else block))
    choices["outlets"] = _outlets(choices.get("outlets", []), choices["block"])
    grouping = (choices.pop(name, None) for name in GROUPING_OPTIONS)
    choices["grouping"] = GroupingSettings.from_options(*grouping)
    if choices.get("top") == "all":
        choices["top"] = None
    if "query" in choices:
        choices["query"] = parse(choices["query"])
    for name in ("since", "until"):
        if name in choices:
            choices[name] = read_moment(choices[name], zone, end_of_day=name == "until")
    return Settings(timezone=zone, **choices)


def check_blocks(settings: "Settings", articles: Sequence[Article], report: Report) -> None:
    """Warn of each name under `block` that leaves nothing out, as it is likely misspelt."""
    from svodka.compose.outlets import unmatched_names

    for name in (
        unmatched_names(settings.block, articles, settings.outlets) if settings.block else ()
    ):
        report.warn(Message("digest.nothing_blocked", name=name))


def read_moment(value: Moment, zone: tzinfo, *, end_of_day: bool = False) -> datetime:
    """A date, a time, or a stretch back from now such as "24h" or "7d"."""
    now = datetime.now(zone)
    if isinstance(value, str) and (ago := _AGO.fullmatch(value.strip())):
        value = timedelta(hours=int(ago[1]) * _HOURS[ago[2].lower()])
    if isinstance(value, timedelta):
        return now - min(value, timedelta(days=365_000))
    text = value.isoformat() if isinstance(value, date) else str(value)
    moment = parse_date(text, zone) or parse_date(text, zone, now=now)
    if moment is None:
        raise UsageError(Message("digest.bad_time", text=text))
    if end_of_day and moment.time() == time.min and not _CLOCK.search(text):
        return datetime.combine(moment, time.max, moment.tzinfo)
    return moment


def _outlets(outlets: Any, blocked: Sequence[str]) -> "tuple[Outlet, ...]":
    from svodka.compose.outlets import Outlet

    if isinstance(outlets, str | PathLike):
        listed = read_outlet_file(Path(outlets))
    else:
        listed = outlets_from_tables(outlets, "outlets")
    return (*listed, *(Outlet(name, blocked=True) for name in blocked))
