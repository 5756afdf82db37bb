"""The answers to requests that fail, each in the language of its request."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from svodka.errors import InputError, SvodkaError, UsageError
from svodka.messages import Message
from svodka.query import QueryError
from svodka.web.guard import HEADERS
from svodka.web.language import language_of, worded
from svodka.workspace.errors import NotFound, Outdated

_STATUSES = {NotFound: 404, Outdated: 409, UsageError: 400, InputError: 400, SvodkaError: 500}
# The framework's own refusals.
_REFUSALS = {404: Message("web.no_address"), 405: Message("web.wrong_method")}


def explain_failures(app: FastAPI) -> None:
    app.exception_handler(SvodkaError)(_explain)
    app.exception_handler(HTTPException)(_explain_refusal)
    app.exception_handler(RequestValidationError)(_explain_request)
    app.exception_handler(Exception)(_explain_fault)


async def _explain(request: Request, error: SvodkaError) -> JSONResponse:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    language = language_of(request.headers)
    body: dict[str, object] = {"detail": worded(error, language), "code": error.code}
    if isinstance(mistake := error.__cause__ or error, QueryError):
        problem, hint = (worded(text, language) for text in (mistake.problem, mistake.hint))
        body |= {"position": mistake.position, "problem": problem, "hint": hint}
    return JSONResponse(body, status)


async def _explain_refusal(request: Request, error: HTTPException) -> JSONResponse:
    usual = _REFUSALS.get(error.status_code, Message("web.unreadable_request"))
    detail = error.detail if isinstance(error.detail, Message) else usual
    body = {"detail": worded(detail, language_of(request.headers)), "code": detail.code}
    return JSONResponse(body, error.status_code, error.headers)


async def _explain_request(request: Request, error: RequestValidationError) -> JSONResponse:
    """As FastAPI does, but without the input, which may be huge, secret or not fit for JSON."""
    language, faults = language_of(request.headers), []
    for fault in error.errors():
        field = ".".join(map(str, fault["loc"]))
        message = Message("web.wrong_field", field=field, cause=fault["msg"])
        faults.append(
            {"loc": fault["loc"], "msg": worded(message, language), "type": fault["type"]}
        )
    return JSONResponse({"detail": faults}, 422)


async def _explain_fault(request: Request, error: Exception) -> JSONResponse:
    """The server logs the error. This answer does not pass the guard, so it has its headers."""
    detail = Message("web.internal_error", cause=type(error).__name__)
    body = {"detail": worded(detail, language_of(request.headers)), "code": detail.code}
    return JSONResponse(body, 500, HEADERS)
