"""What the public functions take as texts."""

from collections.abc import Iterable

from svodka.errors import UsageError
from svodka.model import Article
from svodka.text import Corpus, analyse

Texts = Corpus | str | Article | Iterable[str | Article]


def as_corpus(texts: Texts) -> Corpus:
    """Analyse strings or articles; do it once to take several kinds of fingerprint."""
    if isinstance(texts, Corpus):
        return texts
    items = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    articles = []
    for position, item in enumerate(items):
        if not isinstance(item, str | Article):
            raise UsageError(f"text {position} is {type(item).__name__}, not a string or Article")
        articles.append(Article(text=item) if isinstance(item, str) else item)
    return analyse(articles)


def require_positive(**settings: int) -> None:
    for name, value in settings.items():
        if value < 1:
            raise UsageError(f"{name} must be 1 or more, not {value}")
