"""Reading, trying out and saving rubrics."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body

from svodka.web.routes import TheWorkspace
from svodka.web.views import Found

router = APIRouter(tags=["Rubrics"])

Tables = Annotated[list[dict[str, Any]], Body(embed=True)]


@dataclass(frozen=True)
class Rubrics:
    """The `[[rubric]]` tables of rubrics.toml, and the file's text."""

    rubrics: list[dict[str, Any]]
    text: str


@router.get("/rubrics")
def read_rubrics(workspace: TheWorkspace) -> Rubrics:
    """Each has a `name` and any of `query`, `any`, `all`, `none` and nested ones in `rubric`."""
    # The text is read first: if the file changes in between, the next save is refused.
    return Rubrics(text=workspace.read_rubrics(), rubrics=workspace.rubrics())


@router.put("/rubrics")
def save_rubrics(
    workspace: TheWorkspace,
    rubrics: Tables,
    previous: Annotated[str | None, Body()] = None,
) -> Rubrics:
    """Replace all rubrics. Given the `previous` text, answers 409 if the file has changed since."""
    workspace.set_rubrics(rubrics, previous=previous)
    return read_rubrics(workspace)


@router.post("/rubrics/preview")
def preview(workspace: TheWorkspace, rubrics: Tables, exact: bool = False) -> Found:
    """What a rubric would find in the draft. Give its parents, outermost first, and then itself."""
    return Found.of(workspace.preview_rubric(rubrics, exact=exact))
