"""What a call from a user's program adds to a verb: checks of options, a bar and a warning."""

import inspect
import re
import sys
import warnings
from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from functools import wraps
from typing import Any, cast, get_args

from svodka.errors import SvodkaError
from svodka.messages import Message
from svodka.options import Verb, check_options, option_names
from svodka.pipeline.progress import ProgressBars
from svodka.results import Rows
from svodka.run_report import Report, SvodkaWarning

# A whole command in backticks is matched only to be left as it is.
_FLAG = re.compile(
    r"`[^`]*`|(?<![\w-])--(ads|columns|edition|objects|pairs|publish|work-dir|workspace)\b"
    r"(?: (\w+=[A-ZА-Я]+(?:,\w+=[A-ZА-Я]+)*)| (FILE|ФАЙЛ))?"
)
_SWITCHES = ("ads", "publish")
_LINES_WARNED = 12
# These call a verb only to read what a user has passed to them.
_ON_USERS_BEHALF = ("svodka.text.", "svodka.similarity.")


def public(verb: Verb) -> Verb:
    """The function or method as `svodka` offers it."""
    known = option_names(verb)
    known = known and [name for name in known if name != "self"]
    returned = get_args(inspect.signature(verb).return_annotation)
    row_type = next(filter(is_dataclass, returned), None)

    @wraps(verb)
    def call(*arguments: Any, **options: Any) -> Any:
        # The command line and the editor show the report themselves, and a verb warns only once.
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if caller.startswith("svodka.") and not caller.startswith(_ON_USERS_BEHALF):
            return verb(*arguments, **options)
        if known is not None:
            check_options(verb.__name__, options, known)
        with ProgressBars(always=True) as bars:
            if isinstance(options.get("progress"), bool):
                options["progress"] = bars if options["progress"] else None
            try:
                result = verb(*arguments, **options)
            except SvodkaError as error:
                error.args = tuple(map(_in_python_spelling, error.args))
                raise
        if isinstance(report := getattr(result, "report", None), Report):
            report.warnings[:] = map(_in_python_spelling, report.warnings)
            if lines := report.details():
                warnings.warn(_summary(lines), SvodkaWarning, stacklevel=2)
        if isinstance(result, Rows) and row_type:
            return replace(result, row_type=row_type)
        return result

    if "." not in verb.__qualname__:
        # Pickling looks a function up by its module and name.
        call.__module__ = "svodka"
    return cast(Verb, call)


def _summary(lines: list[str]) -> str:
    rest: Iterable[str] = [Message("library.see_report")] if lines[_LINES_WARNED:] else []
    return "\n".join(map(_in_python_spelling, [*lines[:_LINES_WARNED], *rest]))


class _PythonMessage(Message):
    """A message with `columns={"title": NAME}` in place of `--columns title=NAME`."""

    @staticmethod
    def finish(text: str) -> str:
        return _FLAG.sub(_as_argument, text)


def _as_argument(flag: re.Match[str]) -> str:
    name, pairs, value = flag.groups("")
    if pairs:
        value = "{" + re.sub(r"(\w+)=", r'"\1": ', pairs.replace(",", ", ")) + "}"
    value = "True" if name in _SWITCHES else value
    return f"{name.replace('-', '_')}={value}" if name else flag[0]


def _in_python_spelling(text: Any) -> Any:
    if isinstance(text, Message) and "--" in text:
        return _PythonMessage(text.code, **text.arguments)
    return text
