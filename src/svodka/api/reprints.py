"""The verb `reprints`."""

from dataclasses import dataclass, field
from typing import Unpack

from svodka.api.analysed import read_and_analyse
from svodka.api.options import Inputs, Options
from svodka.api.rows import Rows
from svodka.model import Article
from svodka.stages.reprints import DEFAULT_METHOD, check_method, find_reprints


@dataclass(frozen=True, slots=True)
class ReprintRow:
    id: str
    # The id of the earliest article with this text; the article's own if it is no reprint.
    original: str
    article: Article = field(repr=False)


def reprints(
    inputs: Inputs, *, method: str = DEFAULT_METHOD, **options: Unpack[Options]
) -> Rows[ReprintRow]:
    """Find exact, edited, trimmed and wrapped copies, and name the original of each article."""
    check_method(method)
    given = read_and_analyse(inputs, options, morphology=method != DEFAULT_METHOD)
    originals = find_reprints(given.corpus, method=method, workers=given.workers)
    return given.in_input_order(
        [
            ReprintRow(article.id, given.articles[original].id, article)
            for article, original in zip(given.articles, originals.tolist(), strict=True)
        ]
    )
