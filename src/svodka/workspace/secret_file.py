"""The passwords and tokens that were typed in the editor, each kept with the server that it is for.

They lie in a file of their own that only its owner can read, and that a backup leaves out.
"""

import os
from collections.abc import Mapping
from pathlib import Path

import orjson

from svodka.codec import to_json
from svodka.errors import InputError
from svodka.files import atomic
from svodka.messages import Message
from svodka.workspace.folder import read_text

SECRETS = ".secrets.json"

# For each login at a server, its password or token.
Secrets = Mapping[str, str]


def read_secrets(folder: Path) -> dict[str, str]:
    try:
        found = orjson.loads(read_text(folder / SECRETS) or "{}")
    except orjson.JSONDecodeError:
        # The error is not kept as a cause, since it holds the file's text.
        found = None
    if not (isinstance(found, dict) and all(isinstance(one, str) for one in found.values())):
        raise InputError(Message("settings.damaged_secrets", path=folder / SECRETS))
    return found


def write_secrets(folder: Path, secrets: Secrets) -> None:
    """Replace the file, if that changes it. The caller holds the lock on the settings."""
    if secrets != read_secrets(folder):
        with atomic(folder / SECRETS) as draft:
            draft.touch(0o600)
            draft.write_bytes(to_json(secrets))


def secret_for(login: str, secrets: Secrets, variable: str) -> str:
    """The secret that was typed for this login, or else the one in the environment."""
    return secrets.get(login) or os.environ.get(variable, "")
