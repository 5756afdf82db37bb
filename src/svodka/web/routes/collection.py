"""Sources, uploads and updates."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, UploadFile

from svodka.errors import InputError
from svodka.messages import Language, Message
from svodka.web import work
from svodka.web.jobs import Job, Jobs, Work
from svodka.web.language import translated
from svodka.web.routes import TheJobs, TheLanguage, TheWorkspace
from svodka.web.uploads import Uploads
from svodka.workspace.errors import NotFound
from svodka.workspace.views import SourceHealth

router = APIRouter(tags=["Collection"])

Wait = Annotated[bool, Query(description="If false, answer at once; follow /api/jobs/{id}.")]


@router.get("/sources")
def sources(workspace: TheWorkspace, language: TheLanguage) -> list[SourceHealth]:
    """The sources with their health."""
    return translated(list(workspace.sources()), language)


@router.post("/sources")
def add_sources(
    workspace: TheWorkspace,
    jobs: TheJobs,
    language: TheLanguage,
    addresses: Annotated[list[str], Body(embed=True, min_length=1)],
    wait: Wait = True,
) -> Job:
    """Add feeds, sites, Telegram channels or single articles by address, and collect them."""
    return run_job(jobs, work.adding_sources(workspace, addresses), wait, language)


@router.delete("/sources", status_code=204)
def remove_source(workspace: TheWorkspace, url: str) -> None:
    """Stop collecting a source. Its articles stay."""
    workspace.remove(url)


@router.post("/files")
def add_files(
    workspace: TheWorkspace,
    jobs: TheJobs,
    language: TheLanguage,
    files: list[UploadFile],
    wait: Wait = True,
) -> Job:
    """Add the articles of files in any format that Svodka reads, or the feeds of an OPML list."""
    return run_job(jobs, work.adding_files(workspace, Uploads(files)), wait, language)


@router.post("/update")
def update(workspace: TheWorkspace, jobs: TheJobs, language: TheLanguage, wait: Wait = True) -> Job:
    """Collect every source. One that fails is named in the outcome, and fails nothing else."""
    return run_job(jobs, work.updating(workspace), wait, language)


@router.post("/refresh")
def refresh(
    workspace: TheWorkspace, jobs: TheJobs, language: TheLanguage, wait: Wait = True
) -> Job:
    """Compose the draft again if it is stale."""
    return run_job(jobs, work.refreshing(workspace), wait, language)


@router.get("/jobs/{id}")
def job(jobs: TheJobs, language: TheLanguage, id: int) -> Job:
    """The progress of a job and, once it is finished, its outcome or error."""
    if found := jobs.get(id):
        return translated(found, language)
    raise NotFound(Message("web.no_job", id=id))


def run_job(jobs: Jobs, task: Work, wait: bool, language: Language) -> Job:
    job = jobs.submit(task)
    if wait:
        jobs.wait_for(job)
        if job.error:
            raise InputError(job.error)
    return translated(job, language)
