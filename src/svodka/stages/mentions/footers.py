"""Finding the closing lines that a source attaches to many of its articles, whatever they say.

The raw texts are compared, so articles that were never analysed count too. A mention therefore
does not depend on the period that was asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from svodka.model import Article
from svodka.text import source_name

_BREAK = re.compile(r"(?:\n|<br ?/?>|</?p>|[.!?] )(?:\s|<br ?/?>|</?p>)*")
# A source may close several articles with the same reminder, which is part of the news.
_BACKGROUND = ("ранее", "напомн", "напомин", "до этого", "previously", "earlier")
_SHORTEST_FOOTER, _LONGEST_FOOTER = 10, 600
_MOST_LINES = 5
# Two articles of a source often share background; three seldom do.
_ARTICLES = 3
# Without a source's name the repeats may be different outlets quoting one statement.
_ARTICLES_WITHOUT_SOURCE = 8


def footer_starts(articles: Sequence[Article], others: Iterable[Article] = ()) -> list[int]:
    """Where the footer begins in each article's text; the text's length if it has none."""
    endings = set(map(ending_of, articles))
    related = [other for other in others if ending_of(other) in endings]
    closings = [_closings(article) for article in (*articles, *related)]
    # For each closing of a source, the different texts that end with it.
    bodies: dict[tuple[str, str], set[int]] = defaultdict(set)
    for article, own in zip((*articles, *related), closings, strict=True):
        for start, closing in own:
            bodies[source_name(article), closing].add(hash(article.text[:start]))
    starts = []
    for article, own in zip(articles, closings, strict=False):
        source, footer = source_name(article), len(article.text)
        for start, closing in own:
            if len(bodies[source, closing]) < (_ARTICLES if source else _ARTICLES_WITHOUT_SOURCE):
                break
            if closing.lower().startswith(_BACKGROUND):
                break
            footer = start
        starts.append(footer)
    return starts


def could_be_footer(article: Article, offset: int) -> bool:
    """Whether a place in the article's text is among its last lines."""
    closings = _closings(article) if len(article.text) - offset <= _LONGEST_FOOTER else []
    return bool(closings) and offset >= closings[-1][0]


def ending_of(article: Article) -> str:
    """The last characters, by which most articles are ruled out at once."""
    return article.text.rstrip()[-_SHORTEST_FOOTER:]


def _closings(article: Article) -> list[tuple[int, str]]:
    """The text from each of its last lines or sentences on, with the offset, the shortest first."""
    text = article.text.rstrip()
    breaks = _BREAK.finditer(text, max(len(text) - _LONGEST_FOOTER, 1))
    starts = [found.end() for found in breaks if len(text) - found.end() >= _SHORTEST_FOOTER]
    return [(start, text[start:]) for start in starts[: -_MOST_LINES - 1 : -1]]
