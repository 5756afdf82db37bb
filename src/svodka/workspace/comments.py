"""Keeping the user's comments when a file of named tables, such as rubrics.toml, is rewritten."""

import re
from collections import defaultdict
from itertools import pairwise

_BEFORE_TABLE = re.compile(r"(?m)^(?=[ \t]*\[)")
_COMMENT = re.compile(r"(?m)^[ \t]*(#.*)")
_NAME = re.compile(r"""(?im)^[ \t]*name[ \t]*=[ \t]*(["'])(.*?)\1""")


def with_comments(tables: str, old: str) -> str:
    """The tables with the old comments, each above its table or, if that is gone, at the end."""
    head, *blocks = _BEFORE_TABLE.split(old)
    comments: dict[str, list[str]] = defaultdict(list)
    for block, following in pairwise([*blocks, ""]):
        comments[_name_in(following)] += _COMMENT.findall(block)
    parts = [head.strip()]
    for block in _BEFORE_TABLE.split(tables)[1:]:
        parts.append("\n".join([*comments.pop(_name_in(block), []), block.strip()]))
    parts += ["\n".join(lines) for lines in comments.values()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _name_in(block: str) -> str:
    name = _NAME.search(block)
    return name[2] if name else ""
