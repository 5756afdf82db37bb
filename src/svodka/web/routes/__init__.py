"""The JSON API, a module for each area. A route's docstring is its entry in /openapi.json."""

from typing import Annotated

from fastapi import Depends, Request

from svodka.messages import Language
from svodka.web.jobs import Jobs
from svodka.web.language import language_of
from svodka.web.timer import Timer
from svodka.workspace.context import Context
from svodka.workspace.workspace import Workspace


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


async def _context(request: Request) -> Context:
    return request.app.state.workspace.context


async def _timer(request: Request) -> Timer:
    return request.app.state.timer


async def _jobs(request: Request) -> Jobs:
    return request.app.state.jobs


async def _language(request: Request) -> Language:
    return language_of(request.headers)


TheLanguage = Annotated[Language, Depends(_language)]
TheWorkspace = Annotated[Workspace, Depends(_workspace)]
TheJobs = Annotated[Jobs, Depends(_jobs)]
TheContext = Annotated[Context, Depends(_context)]
TheTimer = Annotated[Timer, Depends(_timer)]
