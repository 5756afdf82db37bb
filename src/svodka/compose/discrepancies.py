"""Figures on which the sources of a story differ."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from svodka.arrays import Bools, Ints, among, combine, first_equal, mix, ranges
from svodka.compose.grouping import Groups
from svodka.compose.sentences import SentenceRoles
from svodka.text import Corpus, Form, Token
from svodka.text.wordlists import word_pairs

_MOST_FIGURES, _MOST_VALUES = 3, 3
# Only the earliest mentions of a thing are compared, since each is compared with each.
_MOST_MENTIONS = 40
_LONGEST_SENTENCE, _MOST_DIGITS = 45, 15
# Further down, a figure is seldom about the news itself.
_LEAD_SENTENCES = 5
# Two sentences make one statement if they share this part of their words, and one of the words
# that stand this near to the figure.
_SAME_STATEMENT, _NEAR = 0.45, 2
_MAGNITUDES = {
    "тыс": 1e3,
    "tho": 1e3,
    "млн": 1e6,
    "миллион": 1e6,
    "mil": 1e6,
    "трл": 1e12,
    "три": 1e12,
}
_MAGNITUDES |= {"млр": 1e9, "миллиард": 1e9, "bil": 1e9, "tri": 1e12}
# A source is named within this many words of «сообщил».
_SOURCE_WORDS = 7
# A round number may stand for another that is within this share of it.
_ROUNDING = 0.1


class Figures(NamedTuple):
    """The numbers that count something which their story also counts otherwise."""

    tokens: Ints
    # The token of what is counted.
    things: Ints
    # Equal for the same thing in one story, and for the same amount of it.
    counted: Ints
    labels: Ints


class _Amount(NamedTuple):
    value: float
    # What its last significant digit counts.
    step: float

    def agrees_with(self, other: "_Amount") -> bool:
        """Whether the two are equal but for rounding: 3.5 and 3.47, or 300 and 312."""
        step = min(max(self.step, other.step), _ROUNDING * max(self.value, other.value))
        return abs(self.value - other.value) <= step * 0.999


class _Mention(NamedTuple):
    article: int
    sentence: int
    amount: _Amount
    words: frozenset[int]
    near: frozenset[int]
    # Names and months, but for the headline's and the source's. Others mean another count.
    scope: frozenset[int]


def disputed_figures(corpus: Corpus, groups: Groups) -> Figures:
    """The numbers on which the articles of a story may differ.

    «5 машин» and «5 человек» are different figures, and so are «5 млн» and «5 млрд».
    """
    in_company = (np.bincount(groups.stories) > 1)[groups.stories]
    numbers = np.flatnonzero(corpus.form_has(Form.NUMBER) & in_company[corpus.token_articles])
    magnitudes = corpus.listed("magnitudes").take(numbers + 1, mode="clip")
    things = numbers + 1 + magnitudes
    inside = things < corpus.sentence_starts[corpus.token_sentences[numbers] + 1]
    numbers, things = numbers[inside], things[inside]
    is_thing = ~corpus.form_has(Form.STOP | Form.CALENDAR) & ~corpus.has(Token.AFTER_PUNCTUATION)
    numbers, things = numbers[is_thing[things]], things[is_thing[things]]
    terms, stories = corpus.terms, groups.stories[corpus.token_articles[numbers]]
    counted = combine(mix(stories), mix(terms[things]))
    amounts = combine(mix(terms[numbers]), mix(terms[things - 1]))
    _, firsts, labels = np.unique(combine(counted, amounts), return_index=True, return_inverse=True)
    rivals, holders = np.unique(counted[firsts], return_counts=True)
    disputed = among(counted, rivals[holders > 1])
    kinds = np.searchsorted(rivals, counted[disputed])
    return Figures(numbers[disputed], things[disputed], kinds, labels[disputed])


def find_discrepancies(
    corpus: Corpus, groups: Groups, roles: SentenceRoles, figures: Figures, asked: Bools
) -> dict[int, list[list[int]]]:
    """By story of the `asked` articles, for each figure that differs, a sentence for each value."""
    tokens, things = figures.tokens, figures.things
    sentences, articles = corpus.token_sentences[tokens], corpus.token_articles[tokens]
    is_number = corpus.form_has(Form.NUMBER)
    in_range = is_number[tokens - 1] | is_number[things] | is_number.take(tokens - 2, mode="clip")
    _, uses, repeats = np.unique(
        combine(mix(sentences), mix(figures.counted)), return_inverse=True, return_counts=True
    )
    usable = (
        (roles.stands_alone & ~roles.background & (roles.words <= _LONGEST_SENTENCE))[sentences]
        & (sentences - corpus.article_sentences[articles] <= _LEAD_SENTENCES)
        & (asked & ~groups.superseded & ~groups.in_edition)[articles]
        & ~(corpus.listed("uncounted") | corpus.has(Token.HYPHENATED | Token.NAME))[things]
        & ~corpus.has(Token.HYPHENATED)[tokens]
        & ~in_range
        & (repeats[uses] == 1)
    )
    # Of the copies of a sentence only the first is compared.
    wordings = combine(corpus.sentence_hashes[sentences], mix(figures.labels))
    usable &= first_equal(combine(wordings, mix(usable * 1))) == np.arange(len(usable))
    words = np.where(corpus.content & ~is_number, corpus.terms, -1)
    cites = np.zeros(len(words), bool)
    cues = np.flatnonzero(roles.cues.tokens("claim", "report"))
    cites[ranges(np.maximum(cues - 1, 0), np.minimum(cues + _SOURCE_WORDS, len(words)))] = True
    limits = (corpus.form_has(Form.CALENDAR) | corpus.has(Token.NAME)) & ~cites

    def mention(at: int, amount: _Amount) -> _Mention:
        token, thing, sentence = int(tokens[at]), int(things[at]), int(sentences[at])
        begin, end = corpus.sentence_starts[sentence : sentence + 2].tolist()
        near = words[max(begin, token - _NEAR) : min(end, thing + _NEAR + 1)].tolist()
        headline = roles.headlines[articles[at]]
        subject = words[slice(*corpus.sentence_starts[headline : headline + 2])].tolist()
        subject = subject if headline != sentence else []
        counted = {-1, *words[token : thing + 1].tolist()}
        return _Mention(
            int(articles[at]),
            sentence,
            amount,
            frozenset(words[begin:end].tolist()) - {-1},
            frozenset(near) - counted,
            frozenset(corpus.terms[begin:end][limits[begin:end]].tolist()) - set(subject),
        )

    found: dict[int, list[list[int]]] = defaultdict(list)
    order = np.argsort(figures.counted, kind="stable")
    order = order[(np.bincount(figures.counted, usable) > 1)[figures.counted[order]]]
    for _, run in groupby(order.tolist(), figures.counted.tolist().__getitem__):
        given: dict[int, list[_Amount]] = defaultdict(list)
        mentions: list[_Mention] = []
        for at in run:
            if amount := _amount(corpus, tokens[at], things[at]):
                given[int(articles[at])].append(amount)
                if usable[at] and len(mentions) < _MOST_MENTIONS:
                    mentions.append(mention(at, amount))
        for rivals in _rivals(mentions, given):
            of_story = found[int(groups.stories[mentions[0].article])]
            is_new = not any(set(rivals) & set(other) for other in of_story)
            if is_new and len(of_story) < _MOST_FIGURES:
                of_story.append(rivals)
    return dict(found)


def _amount(corpus: Corpus, number: int, thing: int) -> _Amount | None:
    """The value of a number in digits or in a word, with the magnitude that follows it."""
    vocabulary = corpus.vocabulary
    lemma = vocabulary.lemmas[vocabulary.lemma_of_form[corpus.forms[number]]]
    whole, _, fraction = _numerals().get(lemma, lemma).partition(".")
    if not (whole + fraction).isdecimal() or len(whole + fraction) > _MOST_DIGITS:
        return None
    magnitude = vocabulary.forms[corpus.forms[thing - 1]]
    scale = next((size for start, size in _MAGNITUDES.items() if magnitude.startswith(start)), 1)
    scale = scale if thing > number + 1 else 1
    step = 10.0 ** (-len(fraction) if fraction else len(whole) - len(whole.rstrip("0")))
    return _Amount(float(f"{whole}.{fraction}") * scale, step * scale)


@cache
def _numerals() -> dict[str, str]:
    return word_pairs("numerals")


def _rivals(mentions: list[_Mention], given: dict[int, list[_Amount]]) -> Iterator[list[int]]:
    """The sentences that make one statement with different values; `given` is by article."""

    def differ(one: _Mention, other: _Mention) -> bool:
        # An article that gives both values counts two different things.
        return not (
            any(map(one.amount.agrees_with, given[other.article]))
            or any(map(other.amount.agrees_with, given[one.article]))
        )

    def same_statement(one: _Mention, other: _Mention) -> bool:
        enough = _SAME_STATEMENT * (len(one.words) + len(other.words)) / 2
        is_elsewhere = one.scope - other.words or other.scope - one.words
        return len(one.words & other.words) >= enough and bool(
            one.near & other.near and not is_elsewhere
        )

    printed: list[_Amount] = []
    for place, first in enumerate(mentions):
        if any(map(first.amount.agrees_with, printed)):
            continue
        rivals = [first]
        for other in mentions[place + 1 :]:
            if same_statement(first, other) and all(differ(rival, other) for rival in rivals):
                rivals.append(other)
        if len(rivals) > 1:
            printed += [rival.amount for rival in rivals]
            yield [rival.sentence for rival in [first, *rivals[1:][1 - _MOST_VALUES :]]]
