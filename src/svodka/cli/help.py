"""Commands whose help is in messages/help.toml, which is read only when help is shown."""

import re
from collections.abc import Iterable
from typing import Any

import click

from svodka.cli.language import click_wording, language
from svodka.messages import catalogue


def help_name(context: click.Context, option: click.Option | None = None) -> str | None:
    """The table of help.toml for the context's command, or for one of its options.

    An option's is that of the command, else that of the command's group, else the shared one.
    """
    path = _path(context)
    if option is None:
        names = [" ".join(path) or "svodka"]
    else:
        flag = max(option.opts, key=len)
        names = [" ".join([*path[:depth], flag]) for depth in range(len(path), -1, -1)]
    return next((name for name in names if name in catalogue("help")), None)


def _path(context: click.Context) -> list[str]:
    return [*_path(context.parent), context.command.name or ""] if context.parent else []


def _text(context: click.Context, option: click.Option | None = None) -> str | None:
    name = help_name(context, option)
    return name and catalogue("help")[name][language()]


def _with_placeholders_worded(text: str) -> str:
    return re.sub(r"[A-Z]+( RANGE)?", lambda word: click_wording(word[0]), text)


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, _with_placeholders_worded(args), prefix)

    def write_dl(self, rows: Iterable[tuple[str, str]], *more: Any, **options: Any) -> None:
        worded = [(_with_placeholders_worded(term), meaning) for term, meaning in rows]
        super().write_dl(worded, *more, **options)


class _Context(click.Context):
    formatter_class = _Formatter


class WordedCommand(click.Command):
    """A command whose help and usage line are in the user's language."""

    context_class = _Context

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(context, args)
        except click.BadParameter as error:
            if isinstance(error.param, click.Argument):
                error.param_hint = _with_placeholders_worded(error.param.get_error_hint(context))
            raise

    def format_help(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = _text(context) or self.help
        for option in self.get_params(context):
            if isinstance(option, click.Option):
                option.help = _text(context, option) or option.help
        for command in getattr(self, "commands", {}).values():
            if text := _text(click.Context(command, context)):
                command.short_help = text.partition("\n")[0]
        super().format_help(context, formatter)
