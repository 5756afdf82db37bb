"""The objects, their report and their mentions."""

from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from svodka.about_us import Tone
from svodka.compose.report.figures import day_of
from svodka.compose.report.periods import LONGEST_PERIOD_DAYS
from svodka.compose.report.values import Mention, Period, Role
from svodka.render.report_files import render_report
from svodka.web.report_views import Figures, ListedMention, MentionPage
from svodka.web.routes import TheContext, TheJobs
from svodka.web.routes.documents import file_answer
from svodka.web.views import Found
from svodka.workers import Workers
from svodka.workspace import object_editing
from svodka.workspace.mention_review import corrected_report, review, whole_days
from svodka.workspace.mentions import correct

router = APIRouter(tags=["Objects and report"])


@dataclass(frozen=True)
class Objects:
    """Each has a `name`, a `query` and a list `alert`. `text` is that of objects.toml."""

    objects: list[dict[str, Any]]
    text: str


class Correction(BaseModel):
    """A null `tone` or `role` gives the automatic one back. One that is left out stays."""

    model_config = ConfigDict(extra="forbid")
    id: str
    object: str
    tone: Tone | None = None
    role: Role | None = None


class MentionFilter(BaseModel):
    """`storyline` and `outlet` are a bar's `key`. The ids in `kept` pass, in any case."""

    model_config = ConfigDict(extra="forbid")
    object: str
    first_day: date | None = None
    last_day: date | None = None
    tone: Tone | None = None
    role: Role | None = None
    storyline: str | None = None
    outlet: str | None = None
    kept: set[str] = set()
    offset: NonNegativeInt = 0
    limit: NonNegativeInt = 50

    def takes(self, mention: Mention, zone: tzinfo) -> bool:
        if mention.article.id in self.kept:
            return True
        if self.first_day or self.last_day:
            day = day_of(mention, zone)
            if not (day and (self.first_day or day) <= day <= (self.last_day or day)):
                return False
        names = "tone", "role", "storyline", "outlet"
        return all(getattr(self, name) in (None, getattr(mention, name)) for name in names)


def _period(
    context: TheContext,
    since: date | None = None,
    until: date | None = None,
    days: Annotated[int, Query(ge=1, le=LONGEST_PERIOD_DAYS, description="Without `since`.")] = 7,
) -> Period:
    return whole_days(context, since, until, days)


ThePeriod = Annotated[Period, Depends(_period)]


@router.get("/objects")
def read_objects(context: TheContext) -> Objects:
    """The objects that the workspace follows, your own first."""
    return Objects(*object_editing.read_objects(context))


@router.put("/objects")
def save_objects(
    context: TheContext,
    objects: Annotated[list[dict[str, Any]], Body()],
    previous: Annotated[str | None, Body()] = None,
) -> Objects:
    """Replace all objects. Given the `previous` text, answers 409 if the file has changed since."""
    object_editing.save_objects(context, objects, previous)
    return read_objects(context)


@router.post("/objects/preview")
def preview(
    context: TheContext,
    name: Annotated[str, Body()],
    query: Annotated[str, Body()],
    exact: bool = False,
) -> Found:
    """What an object's query finds in the last seven days."""
    return Found.of(object_editing.preview_object(context, {"name": name, "query": query}, exact))


@router.get("/report")
def figures(context: TheContext, jobs: TheJobs, period: ThePeriod) -> Figures:
    """Each object's figures for some whole days, by default the last seven."""
    with jobs.beside() as progress:
        return Figures.of(review(context, period, Workers(progress=progress)))


@router.get("/report/document.{format}", response_class=Response)
def document(
    context: TheContext,
    jobs: TheJobs,
    period: ThePeriod,
    format: Literal["docx", "pdf", "html", "xlsx", "md", "json"],
    inline: bool = False,
) -> Response:
    """The report as a file. With `inline`, a browser shows it rather than saves it."""
    with jobs.beside() as progress:
        report = corrected_report(context, period, Workers(progress=progress))
    data = render_report(report, f".{format}", context.config.template)
    name = f"report-{period.since:%Y-%m-%d}-{period.until:%Y-%m-%d}.{format}"
    return file_answer(data, name, inline)


@router.post("/mentions")
def mentions(context: TheContext, period: ThePeriod, asked: MentionFilter) -> MentionPage:
    """The mentions behind a figure of that period's report, the latest first."""
    seen = review(context, period, Workers())
    own = seen.corrected([one for one in seen.found.mentions if one.object == asked.object])
    found = [one for one in reversed(own) if asked.takes(one, seen.found.timezone)]
    page = found[asked.offset : asked.offset + asked.limit]
    return MentionPage([ListedMention.of(one, seen) for one in page], len(found))


@router.post("/corrections", status_code=204)
def correct_mention(context: TheContext, correction: Correction) -> None:
    """Correct the tone or the role of a mention for good."""
    changes = correction.model_dump(include={"tone", "role"}, exclude_unset=True)
    correct(context, correction.id, correction.object, changes)
