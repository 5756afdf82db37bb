"""Masking HTML and Markdown in a text without moving any character.

Markup is overwritten with an invisible filler, so offsets into the masked text hold for the
user's own text too.
"""

import html
import re
from collections.abc import Callable

from svodka.html_tags import BLOCK_TAGS, CELL_TAGS, ENTITY, HIDDEN_ELEMENT, INLINE_TAGS, TAG_END

FILLER = "\u2060"

# Needs no closing: a link ends at a space, less any punctuation that belongs to the sentence.
# A pattern that opens with a set of letters is searched for several times quicker.
_LINK = re.compile(
    r"[hwtpbHWTPB](?i:(?<=h)ttps?://|(?<=w)ww\.|(?<=t)\.me/|(?<=p)ic\.twitter\.com/|(?<=b)it\.ly/)"
    r"[^\s<>«»\"]*[^\s<>«»\".,;:!?)]"
)
_LINK_SIGNS = ("://", "www.", ".me/", ".com/", ".ly/")
_UNPRINTABLE = re.compile("[\u00ad\u200b\ufeff\ufffe\uffff\x00-\x08\x0e-\x1b\x7f]")


def _hide(match: re.Match[str]) -> str:
    return FILLER * len(match[0])


def _break_line(match: re.Match[str]) -> str:
    return "\n\n".ljust(len(match[0]), FILLER)


def _keep_label(match: re.Match[str]) -> str:
    return (FILLER + match[1]).ljust(len(match[0]), FILLER)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]), FILLER)


# A pattern runs only on texts that hold its sign: most hold none, and `in` is far quicker.
_RULES: list[tuple[str, re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (sign, re.compile(pattern, re.I | re.M), replace)
    for sign, pattern, replace in (
        ("</", HIDDEN_ELEMENT, _hide),
        ("<!", r"<!--(?>(?:[^<-]++|<(?!!--)|-(?!->))*)-->|<!doctype[^<>]*>", _hide),
        ("<", f"</?(?:{BLOCK_TAGS}|{CELL_TAGS}){TAG_END}", _break_line),
        ("<", f"</?(?:{INLINE_TAGS}){TAG_END}", _hide),
        ("![", r"!\[[^\[\]]*+\]\([^()]*+\)", _hide),
        ("](", r"\[([^\[\]]*+)\]\((?:[^()\s]++|\([^()\s]*+\))*+(?: \"[^\"()]*+\")?\)", _keep_label),
        ("**", r"\*\*+", _hide),
        ("__", r"__+", _hide),
        ("~~", r"~~", _hide),
        ("`", r"`+", _hide),
        ("# ", r"^#{1,6} ", _hide),
        # A channel's signature: a handle that ends a line outside any sentence.
        ("@", r"@(?<![^\W_]@)(?<![^\W_] @)[a-z]\w{3,}+[ \u2060]*+$", _hide),
        ("&", ENTITY, _unescape),
    )
]


def mask_markup(text: str) -> str:
    for sign, pattern, replace in _RULES:
        # A search for one character is the quickest of all.
        if sign[0] in text and sign in text:
            text = pattern.sub(replace, text)
    return text


def blank_links(text: str) -> str:
    """Overwrite bare links with spaces, so that they give no words."""
    if "/" not in text and ("w" not in text or "www." not in text):
        return text
    if any(sign in text for sign in _LINK_SIGNS):
        return _LINK.sub(lambda match: " " * len(match[0]), text)
    return text


def readable(masked: str) -> str:
    """A piece of masked text as one line of plain text."""
    text = masked.replace(FILLER, "")
    # Most pieces need nothing more, and these two checks are far quicker than a pattern.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_UNPRINTABLE.sub("", text).split())
