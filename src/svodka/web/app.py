"""The editor as an ASGI application."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

import svodka
from svodka.web.failures import explain_failures
from svodka.web.guard import Guard
from svodka.web.jobs import Jobs
from svodka.web.routes import (
    archive,
    collection,
    documents,
    draft,
    edits,
    examples,
    report,
    rubrics,
    settings,
)
from svodka.web.server import Access
from svodka.web.timer import Timer
from svodka.workspace.workspace import Workspace

STATIC = Path(__file__).parent / "static"


def create_app(
    workspace: Workspace, access: Access | None = None, every: timedelta | None = None
) -> FastAPI:
    """The editor of a workspace. `every` overrides the settings' interval between updates."""
    timer = Timer(workspace, every)
    jobs = Jobs(timer.start_due)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        jobs.start()
        yield
        jobs.stop()

    # FastAPI's own pages for the description would load scripts from another host.
    app = FastAPI(
        title="Svodka", version=svodka.__version__, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.workspace, app.state.jobs, app.state.timer = workspace, jobs, timer
    app.add_middleware(Guard, access=access or Access())
    explain_failures(app)
    areas = draft, edits, rubrics, examples, collection, archive, documents, report, settings
    for routes in areas:
        app.include_router(routes.router, prefix="/api")

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    # The Windows registry may give these other types, and a browser then ignores them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=STATIC))
    return app
