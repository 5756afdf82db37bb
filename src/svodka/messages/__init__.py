"""Messages for users: a code with arguments, worded in English and Russian.

The code "readers.too_deep" is the table `[too_deep]` of readers.toml in this folder. Its `en` and
`ru` are format strings, in which `{rows:строка|строки|строк}` picks the plural form for a number.
"""

from collections.abc import Iterable
from functools import cache, partial, reduce
from pathlib import Path
from string import Formatter
from typing import Any, Literal, Self

Language = Literal["ru", "en"]


class Message(str):
    """A string in English that keeps its code and arguments, so that it can be translated.

    An argument that is a message is translated with it, and a list is joined with commas.
    """

    code: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, /, **arguments: Any) -> Self:
        message = super().__new__(cls, cls.finish(_word(code, arguments, "en")))
        message.code, message.arguments = code, arguments
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.code, **self.arguments), ()

    @staticmethod
    def finish(text: str) -> str:
        """The last step of wording in any language, which a subclass may replace."""
        return text


class Translation(str):
    """A message as it reads in one language, which can still be translated into the other."""

    message: str

    @classmethod
    def of(cls, message: str, language: Language) -> Self:
        translation = cls(translate(message, language))
        translation.message = message
        return translation


def translate(text: object, language: Language) -> str:
    """A message, or an error raised with one, in the language. Any other text is unchanged."""
    text = text.message if isinstance(text, Translation) else _message_of(text)
    if isinstance(text, Message):
        return text.finish(_word(text.code, text.arguments, language))
    return str(text)


def join_lines(lines: Iterable[str]) -> str:
    """Messages one under another, as a message."""
    return reduce(lambda first, second: Message("common.lines", first=first, second=second), lines)


def plural_form(count: int, language: Language) -> int:
    """Which form of a noun follows the count: one of two in English, of three in Russian."""
    if language == "en":
        return int(count != 1)
    return 2 if 11 <= count % 100 <= 14 else {1: 0, 2: 1, 3: 1, 4: 1}.get(count % 10, 2)


def _message_of(value: Any) -> Any:
    return value.args[0] if isinstance(value, Exception) and len(value.args) == 1 else value


def _word(code: str, arguments: dict[str, Any], language: Language) -> str:
    area, name = code.split(".")
    return _Formatter(language).vformat(catalogue(area)[name][language], (), arguments)


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    """The wordings of an area's messages, by name and language."""
    import tomllib

    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text(encoding="utf-8"))


class _Formatter(Formatter):
    def __init__(self, language: Language) -> None:
        self.language = language

    def format_field(self, value: Any, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[plural_form(value, self.language)]
        if isinstance(value, list | tuple):
            return ", ".join(self.format_field(item, spec) for item in value)
        if isinstance(_message_of(value), Message):
            return translate(value, self.language)
        text = format(value, spec)
        return text.replace(",", "\u00a0") if "," in spec and self.language == "ru" else text
