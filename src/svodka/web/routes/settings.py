"""The settings, the test message, and what the schedule has done."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Body, UploadFile
from pydantic import StrictInt

from svodka.web.jobs import Job
from svodka.web.language import translated
from svodka.web.routes import TheContext, TheLanguage, TheTimer
from svodka.web.uploads import Uploads
from svodka.workspace import settings_editing
from svodka.workspace.morning import note_schedule
from svodka.workspace.publish.trial import send_trial, trial_recipients
from svodka.workspace.settings_editing import EditableSettings

router = APIRouter(tags=["Settings"])

Channel = Literal["mail", "telegram"]
Value = str | StrictInt | list[str | StrictInt] | None


@dataclass(frozen=True)
class Timetable:
    """`fixed_minutes` is the interval of `--every`, which overrides that of the settings."""

    next_update: datetime | None
    last_update: Job | None
    fixed_minutes: int | None


@router.get("/settings")
def read_settings(context: TheContext) -> EditableSettings:
    """No answer ever has a password or a token."""
    return settings_editing.read_settings(context)


@router.patch("/settings")
def save_settings(
    context: TheContext,
    changes: Annotated[dict[str, Value], Body()],
    secrets: Annotated[dict[Channel, str] | None, Body()] = None,
    previous: Annotated[str | None, Body()] = None,
) -> EditableSettings:
    """Change some values. Given the `previous` version, answers 409 if any has changed since.

    Another mail server, port, encryption or user needs its password in `secrets`.
    """
    typed = {str(name): secret for name, secret in (secrets or {}).items()}
    settings_editing.save_settings(context, changes, typed, previous)
    note_schedule(context, try_again=True)
    return read_settings(context)


@router.put("/settings/template")
def save_template(context: TheContext, file: UploadFile) -> EditableSettings:
    """Give documents the styles, header and footer of this Word file."""
    with Uploads([file]) as uploads:
        settings_editing.save_template(context, *uploads.paths)
    return read_settings(context)


@router.delete("/settings/template")
def unset_template(context: TheContext) -> EditableSettings:
    """Give documents Svodka's own look again. The template's file stays."""
    settings_editing.unset_template(context)
    return read_settings(context)


@router.get("/settings/{channel}/test")
def test_recipients(context: TheContext, channel: Channel) -> list[str]:
    """Those to whom a test message may go: the saved recipients and, by mail, the sender."""
    return trial_recipients(context, channel)


@router.post("/settings/{channel}/test", status_code=204)
def send_test(
    context: TheContext,
    language: TheLanguage,
    channel: Channel,
    recipient: Annotated[str, Body(embed=True)],
) -> None:
    """Send a test message with the saved settings."""
    send_trial(context, channel, recipient, language)


@router.get("/schedule")
def schedule(timer: TheTimer, language: TheLanguage) -> Timetable:
    """When the next update is due, and how the last went. /api/status has the morning edition."""
    minutes = int(every.total_seconds()) // 60 if (every := timer.fixed_interval) else None
    found = Timetable(timer.next_update, timer.last_update, minutes)
    return translated(found, language)
