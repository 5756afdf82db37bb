"""The names of sources as a small corpus, so that `source:` has morphology and phrases too."""

import re
from collections.abc import Sequence

import numpy as np

from svodka.arrays import Ints
from svodka.hosts import site_of
from svodka.model import Article
from svodka.text import Corpus, analyse

# Without them "@channel" and "www.site.ru" would be taken for markup.
_SIGNS = re.compile(r"[\W_]+")


def analyse_sources(articles: Sequence[Article]) -> tuple[Corpus, Ints]:
    """A corpus with each source's name as a title and its host as a text; each article's row."""
    rows: dict[tuple[str, str], int] = {}
    row_of_article = [
        rows.setdefault((article.source or "", site_of(article.url) or ""), len(rows))
        for article in articles
    ]
    names = [
        Article(title=_SIGNS.sub(" ", name), text=_SIGNS.sub(" ", site)) for name, site in rows
    ]
    return analyse(names), np.array(row_of_article, np.intp)
