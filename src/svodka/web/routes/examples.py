"""The examples that rubrics learn from."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Query, UploadFile

from svodka.model import Article
from svodka.stages.rubrics.rubric import name_key
from svodka.text import analyse
from svodka.web import work
from svodka.web.jobs import Job
from svodka.web.routes import TheContext, TheJobs, TheLanguage, TheWorkspace
from svodka.web.routes.collection import Wait, run_job
from svodka.web.uploads import Uploads
from svodka.workspace import examples
from svodka.workspace.headlines import headlines_of
from svodka.workspace.rubric_editing import learn_from

router = APIRouter(tags=["Rubrics"])


@dataclass(frozen=True)
class ListedExample:
    id: str
    headline: str


@dataclass(frozen=True)
class Examples:
    """`counts` are by rubric, and include the examples of a file that svodka.toml names."""

    counts: dict[str, int]
    # Whether the digest has the built-in rubrics, as it does until there are any of your own.
    built_in: bool
    # Of the rubric that was asked for, the latest first.
    examples: list[ListedExample]


@router.get("/examples")
def read_examples(
    context: TheContext, rubric: str = "", limit: Annotated[int, Query(ge=0)] = 50
) -> Examples:
    """How many examples each rubric has, and those of one `rubric`, such as «Газпром / Суды»."""
    stored = reversed(examples.stored_examples(context) if rubric else [])
    own = [one for one in stored if name_key(one.rubric) == name_key(rubric)][:limit]
    articles = [Article(title=one.title, text=one.text) for one in own]
    headlines = headlines_of(analyse(articles), articles) if own else []
    listed = [ListedExample(one.id, text) for one, text in zip(own, headlines, strict=True)]
    return Examples(examples.count_examples(context), examples.uses_built_in(context), listed)


@router.post("/examples")
def add_stories(
    context: TheContext,
    rubric: Annotated[str, Body()],
    stories: Annotated[list[str], Body(min_length=1)],
) -> Examples:
    """Make stories examples of a rubric, which may be new.

    Built-in rubrics become your own, each with up to 30 of its stories as examples.
    """
    learn_from(context, examples.story_examples(context, stories, rubric))
    return read_examples(context, rubric)


@router.post("/examples/files")
def add_files(
    workspace: TheWorkspace,
    jobs: TheJobs,
    language: TheLanguage,
    files: list[UploadFile],
    rubric: str | None = None,
    wait: Wait = True,
) -> Job:
    """Add articles as examples of `rubric` or, without it, of those in their column `rubric`."""
    return run_job(jobs, work.adding_examples(workspace, Uploads(files), rubric), wait, language)


@router.delete("/examples", status_code=204)
def remove(context: TheContext, rubric: str, id: str | None = None) -> None:
    """Remove an example or, without an `id`, all those of a rubric and of its nested ones."""
    examples.remove_examples(context, rubric, id)
