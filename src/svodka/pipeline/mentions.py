"""The arguments and the results that `mentions` and `report` share, from files or a workspace."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict

import numpy as np

from svodka.about_us import Tone, ToneSource
from svodka.compose.report.columns import parse_tone
from svodka.compose.report.periods import in_bounds, moment_of
from svodka.compose.report.scanning import Candidates
from svodka.compose.report.values import Mention, MentionReport, Role
from svodka.compose.settings import Settings
from svodka.errors import InputError
from svodka.files import check_not_input
from svodka.messages import Message
from svodka.model import Article
from svodka.options import Inputs, Options
from svodka.pipeline.digest_options import Moment
from svodka.pipeline.documents import File, framed
from svodka.readers.tables import read_table
from svodka.render.report_files import render_report, write_report
from svodka.results import Rows
from svodka.run_report import Report
from svodka.stages.mentions import Corrections, Object, Watchlist
from svodka.stages.rubrics.rubric import name_key
from svodka.workers import Workers

_CORRECTION_COLUMNS = (
    ("object", "объект"),
    ("tone", "тональность"),
    ("tone source", "откуда тональность"),
    ("corrected tone", "исправленная тональность"),
)
# Under "Tone source": nothing, or the mark of an earlier correction in any of the outputs.
_USERS_OWN = ("", "user", "corrected", "исправлено вручную")


class _Filters(TypedDict, total=False):
    since: Moment
    until: Moment
    outlets: Any
    block: str | Sequence[str] | None


class MentionOptions(_Filters, Options, total=False):
    """The options that `mentions` and `report` share with `digest`."""


MENTION_HELP = """
    objects: An objects.toml, names with their queries, or a list of dicts with the keys of an
        `[[object]]`; the first is your own. By default, the workspace's objects.toml.
    corrections: A table of your own tones, with the columns `id`, `object` and `tone`.
    workspace: The workspace's folder, by default the current one; only without `inputs`.
    since, until: A date, a time, or "24h" or "7d" before now.
    outlets: A TOML file, or a list of dicts, of outlets' aliases.
    block: A source to leave out, by name, site or channel, or a list of them.
"""


@dataclass(frozen=True, slots=True)
class MentionRow:
    """One article that names one object. The name is `sentence[start:end]`."""

    id: str
    object: str
    role: Role
    tone: Tone
    sentence: str
    quoted: bool
    # Who speaks for the object, if a person is named, and the sentences that give the words.
    speaker: str | None
    quote: str | None
    tone_source: ToneSource
    confidence: float | None
    start: int
    end: int
    ad: bool
    outlet: str | None
    reach: int | None
    article: Article = field(repr=False)

    @classmethod
    def of(cls, mention: Mention) -> Self:
        quote = mention.quote
        return cls(
            mention.article.id,
            mention.object,
            mention.role,
            mention.tone,
            mention.sentence,
            quote is not None,
            (quote.speaker or None) if quote else None,
            quote.text if quote else None,
            mention.tone_source,
            mention.confidence,
            mention.start,
            mention.end,
            mention.is_ad,
            mention.outlet or None,
            mention.reach,
            mention.article,
        )


@dataclass(frozen=True, slots=True)
class ToneLabel:
    """A tone that the user has corrected, as a row that `svodka tone` and training read."""

    id: str
    object: str
    text: str
    start: int
    end: int
    tone: Tone


@dataclass(frozen=True, repr=False)
class ReportDocument(MentionReport):
    """A report with the account of its run, which writes itself and shows in a notebook."""

    report: Report = field(default_factory=Report, compare=False)

    @classmethod
    def of(cls, composed: MentionReport, report: Report) -> Self:
        values = {f.name: getattr(composed, f.name) for f in fields(MentionReport)}
        values["failed_sources"] = tuple(report.failed_sources)
        return cls(**values, report=report)

    def write(self, path: File, *, template: File | None = None) -> None:
        """Write the format that the suffix names; `template` is a DOCX to take styles from."""
        check_not_input([Path(path)], self.report.paths)
        write_report(self, Path(path), Path(template) if template else None, self.report)

    def __repr__(self) -> str:
        counts = ", ".join(f"{one.name} ({one.counts.articles})" for one in self.objects)
        return f"<{self.title}: {counts}>"

    def _repr_html_(self) -> str:
        return framed(render_report(self, ".html"), 40)


def list_mentions(
    articles: Sequence[Article], watchlist: Watchlist, settings: Settings, workers: Workers
) -> list[Mention]:
    """The mentions in those of the chronological articles that are in the settings' period."""
    times = np.array([moment_of(article, settings.timezone) for article in articles])
    wanted = in_bounds(times, settings.since, settings.until)
    return Candidates.find(articles, wanted, watchlist, settings, workers).mentions()


def mention_rows(
    mentions: Sequence[Mention], report: Report, *, ads: bool, labels: bool
) -> Rows[Any]:
    """The rows of `mentions`: with ads only if asked for, or else the corrections as labels."""
    if labels:
        corrected = (m for m in mentions if m.tone_source == "user")
        return Rows(
            [
                ToneLabel(m.article.id, m.object, m.sentence, m.start, m.end, m.tone)
                for m in corrected
            ],
            report,
            ToneLabel,
        )
    if not ads and (count := sum(mention.is_ad for mention in mentions)):
        report.warn(Message("mentions.ads_left_out", count=count))
    return Rows([MentionRow.of(m) for m in mentions if ads or not m.is_ad], report, MentionRow)


def read_corrections(table: Inputs, objects: Sequence[Object], report: Report) -> Corrections:
    """The tones in a table with the columns `id`, `object` and `tone`; none if it is None.

    In a table that Svodka wrote, a guessed or supplied tone is no correction: only what the user
    has typed under "Corrected tone" is.
    """
    if table is None:
        return {}
    try:
        rows = read_table(table, ("id", "object", "tone"), report, "corrections")
    except InputError as error:
        try:
            rows = read_table(table, ("id", "объект", "тональность"), report, "corrections")
        except InputError:
            raise error from None
    corrections = {}
    for row in rows:
        name, tone, source, corrected = (
            row.text(english) or row.text(russian) for english, russian in _CORRECTION_COLUMNS
        )
        if given := corrected or (tone if source in _USERS_OWN else ""):
            name, checked = check_correction(name, given, objects, row.place)
            corrections[row.text("id"), name] = checked
    if not corrections:
        raise InputError(Message("mentions.no_corrections", place=rows[0].place))
    return corrections


def check_correction(
    name: str, tone: str, objects: Sequence[Object], place: str
) -> tuple[str, Tone]:
    """The object's name as its file spells it, and the tone in English."""
    known = {name_key(one.name): one.name for one in objects}
    if name_key(name) not in known:
        names = list(known.values())
        raise InputError(Message("mentions.unknown_object", place=place, name=name, known=names))
    if not (parsed := parse_tone(tone)):
        raise InputError(Message("mentions.bad_tone", place=place, value=tone))
    return known[name_key(name)], parsed


def warn_of_unknown_ids(corrections: Corrections, known: Iterable[str], report: Report) -> None:
    """Warn of corrections for articles that the input lacks, since the ids are likely mistyped."""
    if corrections and (unknown := sorted({id_ for id_, _ in corrections}.difference(known))):
        report.warn(Message("mentions.unknown_ids", count=len(unknown), first=unknown[0]))


def protect(report: Report, *files: object) -> None:
    """Keep any output from being written over those of the arguments that are paths."""
    report.paths += [Path(file) for file in files if isinstance(file, str | PathLike)]
