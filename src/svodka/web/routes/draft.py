"""Reading the draft."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from svodka.codec import zone_name
from svodka.web.guard import UPLOAD_BYTES
from svodka.web.jobs import Job
from svodka.web.language import translated
from svodka.web.routes import TheJobs, TheLanguage, TheTimer, TheWorkspace
from svodka.web.views import StoryPage, linked
from svodka.workspace.morning import Morning, morning_of
from svodka.workspace.views import Counts, Doubt, Draft, View

router = APIRouter(tags=["Draft"])


@dataclass(frozen=True)
class Status:
    revision: str
    job: Job | None
    next_update: datetime | None
    timezone: str
    can_mail: bool
    upload_bytes: int
    morning: Morning


@router.get("/status")
def status(
    workspace: TheWorkspace, jobs: TheJobs, timer: TheTimer, language: TheLanguage
) -> Status:
    """Cheap enough to poll. `revision` changes with every edit, update or setting."""
    config = workspace.config
    return Status(
        workspace.revision(),
        translated(jobs.running, language),
        timer.next_update,
        zone_name(config.zone),
        config.has_readers,
        UPLOAD_BYTES,
        translated(morning_of(workspace.context), language),
    )


@router.get("/counts")
def counts(workspace: TheWorkspace) -> Counts:
    """How much the workspace holds."""
    return workspace.counts()


@router.get("/draft")
def draft(
    workspace: TheWorkspace,
    section: str | None = None,
    view: View = "shown",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=0)] = 50,
    refresh: bool = True,
) -> Draft:
    """The next edition's sections, and a page of its stories.

    Without `refresh`, a draft that is out of date comes as it is stored, marked `stale`.
    """
    page = workspace.draft(section, view=view, offset=offset, limit=limit, refresh=refresh)
    return replace(page, stories=tuple(map(linked, page.stories)), top=tuple(map(linked, page.top)))


@router.get("/stories/{story}")
def story(workspace: TheWorkspace, story: str) -> StoryPage:
    """Any story of the archive, with why each article is in it and the merged text."""
    return StoryPage.of(workspace.story(story))


@router.get("/doubts")
def doubts(workspace: TheWorkspace, limit: Annotated[int, Query(ge=0)] = 20) -> list[Doubt]:
    """Merges and splits to consider. Answer with a `merge`, `split` or `confirm` edit."""
    return [replace(d, cards=tuple(map(linked, d.cards))) for d in workspace.doubts(limit)]
