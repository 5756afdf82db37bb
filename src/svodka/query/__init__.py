"""The one query language, for rubrics, `--query` and the archive's search."""

from svodka.query.fts import fts_expression, index_words
from svodka.query.matcher import Match, Matcher
from svodka.query.parser import QueryError, parse, parse_term
from svodka.query.tree import And, Not, Or, Query

__all__ = [
    "And",
    "Match",
    "Matcher",
    "Not",
    "Or",
    "Query",
    "QueryError",
    "fts_expression",
    "index_words",
    "parse",
    "parse_term",
]
