"""Giving the server's messages in the language that a request asks for."""

import errno
import os
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

from starlette.datastructures import Headers

from svodka.codec import field_values
from svodka.messages import Language, Message, translate

Value = TypeVar("Value")

# Messages quote the system's words for a failure, which Python gives in English.
_SYSTEM_CAUSES = {
    os.strerror(number): Message(code, cause=os.strerror(number))
    for number, code in {
        errno.ENOENT: "web.system_no_file",
        errno.EACCES: "web.system_no_access",
        errno.EPERM: "web.system_no_access",
        errno.EROFS: "web.system_read_only",
        errno.ENOSPC: "web.system_no_space",
        errno.EISDIR: "web.system_is_folder",
    }.items()
}


def language_of(headers: Headers) -> Language:
    """Russian if Accept-Language puts it first, and English otherwise."""
    return "ru" if headers.get("accept-language", "").lower().startswith("ru") else "en"


def worded(text: object, language: Language) -> str:
    """A message, or an error raised with one, in the language."""
    words = translate(text, language)
    for cause, message in _SYSTEM_CAUSES.items():
        words = words.replace(cause, translate(message, language))
    return words


def translated(value: Value, language: Language) -> Value:
    """A copy of an answer, in which every message is worded in the language."""
    found: Any = value
    if isinstance(value, Message):
        found = worded(value, language)
    elif isinstance(value, list | tuple):
        found = type(value)(translated(item, language) for item in value)
    elif is_dataclass(value) and not isinstance(value, type):
        found = replace(
            value, **{k: translated(v, language) for k, v in field_values(value).items()}
        )
    return found
