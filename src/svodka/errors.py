"""The errors that Svodka raises on purpose. Their messages are written for the user."""

import importlib
from collections.abc import Iterable
from types import ModuleType


class SvodkaError(Exception):
    """The job could not be done."""


class InputError(SvodkaError):
    """An input is missing, broken or past a limit."""


class OutputError(SvodkaError):
    """An output cannot be written."""


class UsageError(SvodkaError, ValueError):
    """The call itself is wrong, whatever the input."""


def check_choice(option: str, value: object, choices: Iterable[str]) -> None:
    if value not in (allowed := list(choices)):
        raise UsageError(f"{option} is one of {', '.join(allowed)}, not {value!r}")


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SvodkaError(
            f"{purpose} needs the '{extra}' extra: install Svodka as svodka[{extra}] ({error})"
        ) from error
