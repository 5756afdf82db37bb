"""The labels that the law or an outlet's own rules put on paid content."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from svodka.model import Article

_FIRM = r"(?:ООО|ОАО|ПАО|АО|ИП|АНО|ЧОУ|НКО|Рекламодатель)\b"
# The signs of a label, its pattern, and its name if that is not the matched text.
_LABELS = [
    # The token of the Russian register of ads. The bare word is found in news about ads.
    (
        ("rid", "RID"),
        re.compile(r"(?<![A-Za-z])(?:[eE]rid|ERID)(?:%3D|[\s:=]{1,3})(?=[a-z]{0,60}[A-Z\d])\w{8}"),
        "erid",
    ),
    (
        ("еклам", "РЕКЛАМА"),
        re.compile(rf"(?<![«\"“])(?:Реклама|РЕКЛАМА)[.,|:]\s*(?:{_FIRM}|.{{0,80}}?\b(?:ИНН|ОГРН))"),
        "Реклама",
    ),
    (
        ("#",),
        re.compile(r"(?<![\w«\"“/])#(?:реклама|промо|ad|sponsored)\b(?=[\W_]*$)", re.I | re.M),
        None,
    ),
    (
        ("еклам", "ponsored", "Paid "),
        re.compile(
            r"^[^\w\n]*(?:На правах рекламы|(?:Sponsored|Paid) (?:[cC]ontent|[pP]ost))[^\w\n]*$",
            re.M,
        ),
        None,
    ),
]


class AdLabel(NamedTuple):
    """A label as a reader would name it, and its offset in the text; 0 if it stands elsewhere."""

    name: str
    offset: int


def find_ad_labels(articles: Sequence[Article]) -> dict[int, AdLabel]:
    """The first label of each article that has one, by ascending position."""
    texts = [article.text for article in articles]
    heads = [f"{article.url} {article.title}" for article in articles]
    # A pattern runs only on articles that hold one of the signs: most hold none, and `in` is quick.
    suspects = {
        at
        for sign in {sign for signs, _, _ in _LABELS for sign in signs}
        for fields in (heads, texts)
        for at, field in enumerate(fields)
        if sign in field
    }
    return {at: label for at in sorted(suspects) if (label := _first_label(articles[at]))}


def _first_label(article: Article) -> AdLabel | None:
    """The first label in the article's address, title or text, with the links of its markup."""
    for field in (article.url or "", article.title, article.text):
        found = [
            AdLabel(name or match[0].strip(" \t\r*_.()[]"), match.start())
            for signs, pattern, name in _LABELS
            if any(sign in field for sign in signs) and (match := pattern.search(field))
        ]
        if found:
            first = min(found, key=lambda label: label.offset)
            return first if field is article.text else first._replace(offset=0)
    return None
