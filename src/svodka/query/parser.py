"""From the text of a query to its tree. NOT binds tightest, then AND, then OR."""

import re
from typing import NamedTuple

from svodka.errors import UsageError
from svodka.query.tree import And, Field, Not, Or, Query, Term

MAX_LENGTH = 100_000
MAX_DEPTH = 50
MAX_SLACK = 1000
_CONTEXT_SHOWN = 40

_OPERATORS = {"и": "and", "and": "and", "или": "or", "or": "or", "не": "not", "not": "not"}
_FIELDS: dict[str, Field] = {
    "заголовок": "title",
    "title": "title",
    "источник": "source",
    "source": "source",
}
_LEXEME = re.compile(
    r"""(?P<open>\() | (?P<close>\)) | (?P<and>&&?) | (?P<or>\|\|?)
    | (?P<not>(?<![»”"])[-−–—](?=[^\s)]))
    | (?P<field>[^\W\d_]++:)
    | (?P<phrase>!?(?:"[^"]*+" | «(?:[^«»]++|«[^«»]*+»)*+» | [“„][^“”„"]*+[”“"])(?:~[^\s()&|]*+)?)
    | (?P<word>(?:[^\s()&|"«»“”„,;~]++ | (?<=\d),(?=\d))++)
    | (?P<stray>\S)""",
    re.VERBOSE,
)
_QUOTES = '"«»“”„'
_LETTER = re.compile(r"[^\W_]")
_MISPLACED_STAR = re.compile(r"(?<![^\W_])\*|\*(?=[^\W_])")
_OPERATOR_IN_LIST = re.compile(r"\b(?:ИЛИ|OR|AND)\b|\||~|(?<!\S)-(?=[^\W\d])")
_SINGLE_QUOTE = re.compile(r"['‘][^'’]*$")

_UNPAIRED_QUOTE = ("this quotation mark has no pair", 'write a phrase as "a b" or «a b»')
_STRAY = {
    ",": ("a comma is no operator", "write OR (ИЛИ) for either word, or a space for both"),
    ";": ("a semicolon is no operator", "write OR (ИЛИ) for either word, or a space for both"),
    "~": ("~ must come right after a phrase", 'write "a b"~3'),
}


class QueryError(UsageError):
    """A mistake in a query. `position` counts characters from 0; the message counts from 1."""

    def __init__(self, query: str, position: int, problem: str, hint: str) -> None:
        super().__init__(query, position, problem, hint)
        self.query, self.position, self.problem, self.hint = query, position, problem, hint

    def __str__(self) -> str:
        begin = max(0, self.position - _CONTEXT_SHOWN)
        near = self.query[begin : self.position + _CONTEXT_SHOWN]
        shown = "".join(sign if sign.isprintable() else " " for sign in near)
        return (
            f"mistake in the query at position {self.position + 1}: {self.problem}\n"
            f"  {shown}\n  {' ' * (self.position - begin)}^\nHint: {self.hint}."
        )


class _Lexeme(NamedTuple):
    kind: str
    text: str
    position: int


def parse(text: str) -> Query:
    """Raises `QueryError`, a kind of `UsageError`."""
    return _Parser(text).query()


def parse_term(text: str) -> Query:
    """An item of a plain list: a word or a phrase, in which «и» and «не» are words too."""
    _check_length(text)
    if operator := _OPERATOR_IN_LIST.search(text):
        hint = "give each word as an item of its own, or write a query"
        raise QueryError(text, operator.start(), "a plain list has no operators", hint)
    _check_words(text, text, 0)
    return Term(text)


def _check_length(query: str) -> None:
    if len(query) > MAX_LENGTH:
        problem = f"the query is longer than {MAX_LENGTH:,} characters"
        raise QueryError(query, MAX_LENGTH, problem, "split it into several")


def _check_words(query: str, words: str, position: int) -> None:
    if star := _MISPLACED_STAR.search(words):
        problem = "* must end a word"
        raise QueryError(query, position + star.start(), problem, "write a beginning, as in нефт*")
    if not _LETTER.search(words):
        hint = "only letters and digits are searched for; to exclude a word, write -word"
        raise QueryError(query, position, "there is no word here", hint)


class _Parser:
    def __init__(self, text: str) -> None:
        _check_length(text)
        self.text = text
        lexemes = [_Lexeme(str(m.lastgroup), m[0], m.start()) for m in _LEXEME.finditer(text)]
        self.ahead = [_Lexeme("end", "", len(text))] + [
            lexeme._replace(kind=_OPERATORS.get(lexeme.text.lower(), lexeme.kind))
            for lexeme in reversed(lexemes)
        ]
        self.last = _Lexeme("start", "", 0)

    def query(self) -> Query:
        query = self.any_of("anywhere", 0)
        if self.take("close"):
            raise self.mistake("this parenthesis closes nothing", "remove it, or add ( before it")
        return query

    def take(self, kind: str) -> bool:
        if self.ahead[-1].kind != kind:
            return False
        self.last = self.ahead.pop()
        return True

    def mistake(self, problem: str, hint: str, at: _Lexeme | None = None) -> QueryError:
        return QueryError(self.text, (at or self.last).position, problem, hint)

    def any_of(self, field: Field, depth: int) -> Query:
        parts = [self.all_of(field, depth)]
        while self.take("or"):
            parts.append(self.all_of(field, depth))
        return Or(tuple(parts)) if len(parts) > 1 else parts[0]

    def all_of(self, field: Field, depth: int) -> Query:
        parts = [self.operand(field, depth)]
        while self.take("and") or self.ahead[-1].kind not in ("or", "close", "end"):
            parts.append(self.operand(field, depth))
        return And(tuple(parts)) if len(parts) > 1 else parts[0]

    def operand(self, field: Field, depth: int) -> Query:
        if depth > MAX_DEPTH:
            raise self.mistake(f"nested more than {MAX_DEPTH} deep", "use fewer parentheses")
        if self.take("not"):
            return Not(self.operand(field, depth + 1))
        if self.take("field"):
            return self.operand(self.field(), depth + 1)
        if self.take("word"):
            return self.word(field)
        if self.take("phrase"):
            return self.phrase(field)
        if self.take("open"):
            opening = self.last
            query = self.any_of(field, depth + 1)
            if not self.take("close"):
                raise self.mistake("this parenthesis is never closed", "add ) after it", opening)
            return query
        if self.take("stray"):
            raise self.mistake(*_STRAY.get(self.last.text, _UNPAIRED_QUOTE))
        raise self.missing_word()

    def field(self) -> Field:
        name = self.last.text[:-1].lower()
        if name not in _FIELDS:
            hint = f"the fields are {', '.join(_FIELDS)}; put a word with a colon in quotes"
            raise self.mistake(f"there is no field {name!r}", hint)
        return _FIELDS[name]

    def word(self, field: Field) -> Term:
        _, text, position = self.last
        if _SINGLE_QUOTE.match(text):
            raise self.mistake("single quotes make no phrase", _UNPAIRED_QUOTE[1])
        _check_words(self.text, text, position)
        return Term(text, field)

    def phrase(self, field: Field) -> Term:
        _, text, position = self.last
        exact = text.startswith("!")
        closing = max(map(text.rfind, _QUOTES))
        words, nearness = text[exact + 1 : closing], text[closing + 1 :]
        _check_words(self.text, words, position + exact + 1)
        if not nearness:
            return Term(words, field, None, exact)
        if not re.fullmatch("~[0-9]{1,9}", nearness) or int(nearness[1:]) > MAX_SLACK:
            problem = f"~ needs a number of words from 0 to {MAX_SLACK}"
            raise QueryError(self.text, position + closing + 1, problem, _STRAY["~"][1])
        return Term(words, field, int(nearness[1:]), exact)

    def missing_word(self) -> QueryError:
        hint = "add a word; to search for an operator's own word, put it in quotes"
        if self.last.kind != "start":
            return self.mistake(f"a word is missing after {self.last.text!r}", hint)
        if self.take("end"):
            return self.mistake("the query is empty", "write at least one word")
        following = self.ahead[-1]
        return self.mistake(f"a word is missing before {following.text!r}", hint, following)
