"""The verb `order`."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from svodka.errors import check_choice
from svodka.model import Article
from svodka.options import Inputs, Options, workers_for
from svodka.pipeline.comparison import compare
from svodka.results import Rows
from svodka.stages.ordering.methods import METHODS, find_order


@dataclass(frozen=True, slots=True)
class OrderRow:
    """An article and its position in the order, from 0."""

    id: str
    position: int
    article: Article = field(repr=False)


def order(
    inputs: Inputs = None,
    *,
    method: str = "default",
    similarity: Any = "tfidf",
    vectors: Any = None,
    **options: Unpack[Options],
) -> Rows[OrderRow]:
    """Put texts in an order that keeps each theme together and related themes side by side.

    Args:
        inputs: the texts. With your own vectors or matrix they may be left out, and the ids are
            then row numbers.
        method: "default", or one of the published methods in docs/methods/digest.md.
        similarity: the name of a measure, or your own n × n matrix.
        vectors: your own row for each text, to be compared by cosine.
        **options: `timezone`, `columns`, `strict`, `jobs` and `progress`, as for `read`.

    Returns:
        A row for each text, in the new order.
    """
    check_choice("method", method, METHODS)
    texts = compare(inputs, similarity, vectors, options)
    found = find_order(texts.likeness, method, workers_for(options))
    articles = [texts.articles[text] for text in found.tolist()]
    return Rows([OrderRow(a.id, position, a) for position, a in enumerate(articles)], texts.report)
