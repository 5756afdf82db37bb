"""The settings that the editor shows, and saving them into svodka.toml among the user's own."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svodka.codec import zone_name
from svodka.collect.identity import short_hash
from svodka.compose.settings import DEFAULT_TOP
from svodka.errors import SvodkaError, UsageError, check_choice
from svodka.files import atomic
from svodka.messages import Message
from svodka.pipeline.digest_options import make_settings
from svodka.readers.settings.toml_tables import lowered
from svodka.run_report import Report
from svodka.workspace.config import Config, config_of, read_config
from svodka.workspace.context import Context
from svodka.workspace.errors import Outdated
from svodka.workspace.folder import SETTINGS, editing
from svodka.workspace.publish.channel import Channel
from svodka.workspace.publish.delivery import open_channel
from svodka.workspace.secret_file import Secrets, read_secrets, write_secrets
from svodka.workspace.toml_editing import set_key

TEMPLATES = "uploaded-templates"

_DOCUMENT_KEYS = {"title": "", "language": "", "top": DEFAULT_TOP, "detail": "brief"}
# A Bot API server is left out: whoever could change it would be sent the token.
_CHANNEL_KEYS = {
    "mail": ("host", "port", "security", "user", "from", "to", "alerts_to", "attach"),
    "telegram": ("to", "alerts_to"),
}


@dataclass(frozen=True)
class EditableSettings:
    """`values` are by key, such as "title" or "mail.host"; null for one that is not set."""

    values: dict[str, Any]
    # Changes with any of the values.
    version: str
    # The name of its file.
    template: str | None
    # The channels that have their password or token.
    secrets: tuple[str, ...]


def read_settings(context: Context) -> EditableSettings:
    with context.database.alone("settings"):
        config, secrets = context.config, read_secrets(context.folder)
    channels = _sound_channels(context, config, secrets)
    ready = tuple(name for name, one in channels.items() if one.login and _has_secret(one))
    values = _values(config)
    template = config.template.name if config.template else None
    return EditableSettings(values, short_hash(values), template, ready)


def save_settings(
    context: Context, changes: Mapping[str, Any], typed: Mapping[str, str], previous: str | None
) -> None:
    """Change some values, if all are still those of the version `previous`. None unsets one.

    `typed` has a password or token for any of the channels.
    """
    folder = context.folder
    with context.database.alone("settings"):
        before, secrets = read_config(folder), read_secrets(folder)
        values = _values(before)
        if previous is not None and previous != short_hash(values):
            raise Outdated(Message("settings.changed"))
        for name in typed:
            check_choice("secrets", name, _CHANNEL_KEYS)
        with editing(folder / SETTINGS) as document:
            for key, value in changes.items():
                check_choice("changes", key, values)
                set_key(document, key, value)
            after = config_of(document.unwrap(), folder, Message("settings.settings"))
            choices = {key: after.choices[key] for key in _DOCUMENT_KEYS if key in after.choices}
            make_settings(choices, {}, Report())
            secrets |= _new_secrets(context, before, after, typed)
            # First, so that no crash leaves a new server to get the environment's password.
            write_secrets(folder, secrets)
        gone = _logins(context, before) - _logins(context, after)
        write_secrets(folder, {login: one for login, one in secrets.items() if login not in gone})


def save_template(context: Context, file: Path) -> None:
    """Copy a Word file into the workspace as the template of its documents, if it can be one."""
    from svodka.render.word.template import open_template

    open_template(file)
    copy = Path(TEMPLATES, file.name)
    with context.database.alone("settings"), editing(context.folder / SETTINGS) as document:
        # If this fails, `atomic` says why the file cannot be written.
        with suppress(OSError):
            (context.folder / TEMPLATES).mkdir()
        with atomic(context.folder / copy) as draft:
            shutil.copyfile(file, draft)
        set_key(document, "template", copy.as_posix())


def unset_template(context: Context) -> None:
    with context.database.alone("settings"), editing(context.folder / SETTINGS) as document:
        set_key(document, "template", None)


def _values(config: Config) -> dict[str, Any]:
    schedule = config.schedule
    return {
        **{key: config.choices.get(key, default) for key, default in _DOCUMENT_KEYS.items()},
        "timezone": zone_name(config.zone),
        **{
            f"{name}.{key}": lowered(getattr(config, name)).get(key)
            for name, keys in _CHANNEL_KEYS.items()
            for key in keys
        },
        "schedule.time": schedule.time and f"{schedule.time:%H:%M}",
        "schedule.days": list(schedule.days),
        "schedule.every": schedule.every,
    }


def _new_secrets(
    context: Context, before: Config, after: Config, typed: Mapping[str, str]
) -> Secrets:
    """Check the channels that have changed, and give the typed secrets by their logins."""
    new = {}
    places = {"mail": Message("settings.mail"), "telegram": "Telegram"}
    for name, place in places.items():
        if getattr(before, name) == getattr(after, name) and not typed.get(name):
            continue
        channel = open_channel(context, name, after, {}, Report(), place)
        if not (channel and channel.login):
            if typed.get(name):
                raise UsageError(Message("settings.unused_secret", place=place))
        elif typed.get(name):
            new[channel.login] = typed[name]
            if not _has_secret(open_channel(context, name, after, new, Report())):
                raise UsageError(Message("settings.bad_token"))
        elif name == "mail" and channel.login not in _logins(context, before):
            # Neither a stored password nor the environment's goes to another server unasked.
            raise UsageError(Message("settings.retype_password"))
    return new


def _sound_channels(context: Context, config: Config, secrets: Secrets) -> dict[str, Channel]:
    """The channels that are set up without a fault, by name."""
    channels = {}
    for name in _CHANNEL_KEYS:
        with suppress(SvodkaError):
            if channel := open_channel(context, name, config, secrets, Report()):
                channels[name] = channel
    return channels


def _logins(context: Context, config: Config) -> set[str]:
    return {channel.login for channel in _sound_channels(context, config, {}).values()}


def _has_secret(channel: Channel | None) -> bool:
    with suppress(UsageError):
        if channel:
            channel.check_secret()
            return True
    return False
