"""The language of the command line, and saying things in it."""

import locale
import os
import re

import click

from svodka.messages import Language, catalogue, translate


def language() -> Language:
    """Russian if the user's locale is, and English otherwise."""
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls the locale "Russian_Russia".
    name = next(filter(None, named), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if re.match(r"ru(ssian)?(?![a-z])", name.lower()) else "en"


def worded(text: object) -> str:
    """A message or an error in the user's language."""
    return translate(text, language())


def say(*lines: object) -> None:
    """Print messages on standard error, in the user's language."""
    for line in lines:
        click.echo(worded(line), err=True)


def click_wording(english: str) -> str:
    """One of click's own phrases or placeholders in the user's language."""
    entries = catalogue("click").values()
    return next((entry[language()] for entry in entries if entry["en"] == english), english)


def translate_click() -> None:
    """Have click take its phrases from our messages.

    It would ask gettext, which reads only compiled catalogues and chooses the language itself.
    """
    gettext = {
        "_": click_wording,
        "ngettext": lambda one, many, count: click_wording(one if count == 1 else many),
    }
    for module in (click.core, click.exceptions, click.formatting, click.parser, click.types):
        vars(module).update(gettext)
