"""The query syntax: mistakes, limits, and properties of random queries over fictional texts."""

import sqlite3
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svodka import Article, UsageError
from svodka.query import Matcher, QueryError, fts_expression, index_words, parse
from svodka.text import analyse


@pytest.mark.parametrize(
    ("query", "position", "problem"),
    [
        ("  ", 2, "empty"),
        ("нефть И (газ", 8, "never closed"),
        ("нефть) газ", 5, "closes nothing"),
        ("нефть ИЛИ", 6, "missing after 'ИЛИ'"),
        ("ИЛИ газ", 0, "missing before 'ИЛИ'"),
        ("нефть ()", 6, "missing after '('"),
        ('газ "атомная станция', 4, "no pair"),
        ("газ 'атомная станция'", 4, "single quotes"),
        ("нефть, газ", 5, "comma"),
        ("нефть - газ", 6, "no word"),
        ('газ ""', 5, "no word"),
        ("*фть", 0, "* must end"),
        ('"атом не*ть"', 8, "* must end"),
        ("газ~2", 3, "after a phrase"),
        ('"а б"~много', 5, "number"),
        ("газ автор:Иванов", 4, "no field 'автор'"),
        ("title:", 0, "missing after"),
        ("(" * 5000 + "газ", 50, "nested"),
        ("-" * 5000 + "газ", 50, "nested"),
        pytest.param("газ " * 30_000, 100_000, "longer", id="long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_a_position_and_a_hint(query, position, problem):
    with pytest.raises(UsageError) as caught:
        parse(query)
    assert caught.value.position == position
    assert problem in caught.value.problem
    assert f"position {position + 1}" in str(caught.value)
    assert "Hint: " in str(caught.value)


FORMS = {"нефть": "нефтью", "Байден": "Байдена", "child": "children", "81,2": "81.2"}
CONTENTS = [set(words) for size in range(5) for words in combinations(FORMS, size)]
ARTICLES = [
    Article(text=" и ".join(["Сводка", *(FORMS[word] for word in FORMS if word in words)]))
    for words in CONTENTS
]
EVERY = frozenset(range(len(ARTICLES)))


@pytest.fixture(scope="module")
def search():
    corpus = analyse(ARTICLES)
    matcher = Matcher(corpus, ARTICLES)
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE archive USING fts5(words, tokenize=ascii, detail=none)")
    rows = enumerate(index_words(corpus, ARTICLES))
    database.executemany("INSERT INTO archive (rowid, words) VALUES (?, ?)", rows)

    def run(text):
        """The true matches, and the candidates that FTS5 gives."""
        query = parse(text)
        expression, candidates = fts_expression(query), EVERY
        if expression is not None:
            rows = database.execute("SELECT rowid FROM archive(?)", [expression])
            candidates = {row for (row,) in rows}
        return set(matcher.match(query).articles.tolist()), candidates

    yield run
    database.close()


def word_query(word, spelling):
    return spelling.format(word), {at for at in EVERY if word in CONTENTS[at]}


def larger(queries):
    def joined(operators, combine):
        return st.builds(
            lambda a, operator, b: (f"({a[0]}{operator}{b[0]})", combine(a[1], b[1])),
            queries,
            st.sampled_from(operators),
            queries,
        )

    negations = st.sampled_from(["-", "НЕ ", "NOT ", "not "])
    return (
        joined([" ", " И ", " AND ", "&", "\nи "], set.intersection)
        | joined([" ИЛИ ", " OR ", "|", " || "], set.union)
        | st.builds(lambda no, a: (no + a[0], set(EVERY - a[1])), negations, queries)
    )


SPELLINGS = st.sampled_from(["{}", '"{}"', "«{}»~1", "{}*", "title:{}"])


@given(st.recursive(st.builds(word_query, st.sampled_from(list(FORMS)), SPELLINGS), larger))
def test_queries_follow_set_algebra_and_fts_loses_no_match(search, case):
    text, expected = case
    matches, candidates = search(text)
    assert matches == expected
    assert matches <= candidates


PIECES = [*"()\"«»“~*!-|&:, \n\0'^2ё́中²😀", " И ", " OR ", "НЕ ", "source:", "NEAR", *FORMS]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=8).map("".join))
def test_any_text_is_a_query_or_a_clear_mistake(search, text):
    try:
        matches, candidates = search(text)
    except QueryError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert matches <= candidates


def test_fts_narrows_and_takes_the_deepest_and_longest_queries(search):
    matches, candidates = search("Байден child -нефть")
    assert (len(matches), len(candidates)) == (2, 4)
    assert len(search("(нефть (child | " * 25 + "Байден" + "))" * 25)[0]) == 6
    assert len(search(" | ".join(["нефть", *(f"слово{n}" for n in range(2000))]))[1]) == 8
