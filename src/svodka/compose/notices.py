"""Legal notices, such as foreign-agent marks, which must follow a name wherever it is printed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from svodka.arrays import Bools, Ints
from svodka.compose import legal_wording as legal
from svodka.compose.article_words import name_stem
from svodka.compose.marked_names import MarkedName, Markings, Name, read_markings
from svodka.model import Article, Passage
from svodka.query.phrases import Postings, phrase_starts, union
from svodka.text import Corpus, Form, Lang, Token, analyse
from svodka.text.form_search import forms_opening_with


class _Notice(NamedTuple):
    text: str
    statuses: frozenset[str]
    # The article that gave it, or -1 for one outside the corpus.
    article: int


def may_hold_notice(article: Article) -> bool:
    """Whether the article has any of the words of a notice. It is cheap, and errs towards yes."""
    text = f"{article.title}\n{article.text}".lower()
    return any(word in text for word in legal.STATUS_WORDS)


class MarkedTexts(NamedTuple):
    """What articles say of legal statuses. It does not depend on how they are grouped."""

    # By article; -1 stands for any outside the corpus.
    markings: list[tuple[int, Markings]]
    # Footnotes and disclaimers: they are no part of the news, and go only with their names.
    sentences: Bools

    @classmethod
    def of(
        cls, corpus: Corpus, articles: Sequence[Article], others: Sequence[Article] = ()
    ) -> Self:
        """`others` are articles outside the corpus, whose notices count all the same."""
        markings = list(_read(corpus, articles))
        sentences = np.zeros(len(corpus.sentence_spans), bool)
        for _, found in markings:
            sentences[found.footnotes + found.disclaimers] = True
        if others := list(filter(may_hold_notice, others)):
            markings += [(-1, found) for _, found in _read(analyse(others), others)]
        return cls(markings, sentences)

    def first_markers(self) -> dict[str, int]:
        """The first article that gives each name each set of statuses, by a key for the two.

        As `others`, these few stand for all the articles of the corpus.
        """
        firsts: dict[str, int] = {}
        for article, markings in self.markings:
            for name, text, _ in markings.names:
                firsts.setdefault(repr((name, sorted(legal.statuses(text)))), article)
        return firsts


class Notices:
    """The notices that the sentences of a corpus call for.

    A full name brings its notice anywhere. A surname does so only in a story that marks it or has
    the full name. `marked` is what the articles and `others` say, if they have been read already.
    """

    def __init__(
        self,
        corpus: Corpus,
        articles: Sequence[Article],
        stories: Ints,
        others: Sequence[Article] = (),
        marked: MarkedTexts | None = None,
    ) -> None:
        self._corpus, self._articles, self._stories = corpus, articles, stories
        marked = marked or MarkedTexts.of(corpus, articles, others)
        self.sentences = marked.sentences
        self._disclaimers: dict[int, str] = {}
        # For each name, the first notice of each article for each set of statuses.
        self._notices: dict[Name, dict[tuple[int, frozenset[str]], _Notice]] = defaultdict(dict)
        # By sentence: the last words and statuses that it gives itself, and what it calls for.
        self._given: dict[int, set[tuple[str, str]]] = defaultdict(set)
        self._called_for: dict[int, list[tuple[str, _Notice]]] = defaultdict(list)
        self._mentioned: list[Name] = []

        for article, markings in marked.markings:
            if markings.disclaimers and article >= 0:
                self._disclaimers[article] = corpus.sentence_text(markings.disclaimers[0])
            self._add(markings.names, article)
        if self._notices:
            finder = _NameFinder(corpus, self._notices)
            for name in self._notices:
                self._spread(name, finder)

    @cached_property
    def _with_notices(self) -> set[int]:
        """The sentences that call for a notice or a disclaimer; most stories quote none."""
        disclaimed = np.isin(self._corpus.sentence_articles, list(self._disclaimers))
        return {*self._called_for, *np.flatnonzero(disclaimed).tolist()}

    def for_sentences(self, sentences: list[int]) -> tuple[Passage, ...]:
        """The notices that the quoted sentences call for and do not give themselves."""
        if self._with_notices.isdisjoint(sentences):
            return ()
        given = {status for sentence in sentences for status in self._given.get(sentence, ())}
        owners = {s: int(self._corpus.sentence_articles[s]) for s in sentences if s >= 0}
        found: dict[str, int] = {}
        for sentence, owner in owners.items():
            for notice in _missing(self._called_for.get(sentence, ()), given):
                found.setdefault(notice.text, notice.article if notice.article >= 0 else owner)
        found |= {self._disclaimers[at]: at for at in owners.values() if at in self._disclaimers}
        return tuple(Passage(text, self._articles[at]) for text, at in found.items())

    def by_article(self) -> dict[int, tuple[str, ...]]:
        """The notices that each article's title or text calls for, if it calls for any."""
        calls: dict[int, list[tuple[str, _Notice]]] = defaultdict(list)
        for sentence in sorted(self._called_for):
            calls[int(self._corpus.sentence_articles[sentence])] += self._called_for[sentence]
        found = {article: _texts(called) for article, called in calls.items()}
        for article, disclaimer in self._disclaimers.items():
            found[article] = (*found.get(article, ()), disclaimer)
        return found

    def for_label(self, text: str) -> tuple[str, ...]:
        """The notices of the marked names in a label, such as a sub-heading, in any letter case."""
        stems = {name_stem(word) for word in legal.WORD.findall(text.lower().replace("ё", "е"))}
        names = [name for name in self._mentioned if name.stems[-1] in stems]
        if text.islower():
            # Without its capital, «Дождь» is only rain.
            names = [name for name in names if len(name.stems) > 1 or not name.is_quoted]
        if not names:
            return ()
        finder = _NameFinder(analyse([Article(title=text)]), names, any_case=True)
        return _texts(
            (name.stems[-1], notice)
            for name in names
            if len(finder.in_full(name)) or len(finder.surnames(name))
            for notice in self._notices[name].values()
        )

    def _add(self, names: list[MarkedName], article: int) -> None:
        for name, text, sentence in names:
            statuses = legal.statuses(text) or frozenset(["banned"])
            self._notices[name].setdefault((article, statuses), _Notice(text, statuses, article))
            if article >= 0 and sentence >= 0:
                self._given[sentence] |= {(name.stems[-1], status) for status in statuses}

    def _spread(self, name: Name, finder: "_NameFinder") -> None:
        """Attach a name's notices to its mentions, in the words of the nearest source."""
        corpus, stories = self._corpus, self._stories
        by_article = defaultdict(list)
        by_story: dict[int, dict[frozenset[str], _Notice]] = defaultdict(dict)
        anywhere: dict[frozenset[str], _Notice] = {}
        for notice in self._notices[name].values():
            anywhere.setdefault(notice.statuses, notice)
            if notice.article >= 0:
                by_article[notice.article].append(notice)
                by_story[int(stories[notice.article])].setdefault(notice.statuses, notice)
        distinct = finder.distinct(name)
        known = np.append(list(by_story), stories[corpus.token_articles[distinct]])
        short = union([finder.in_full(name), finder.surnames(name)])
        tokens = union([distinct, short[np.isin(stories[corpus.token_articles[short]], known)]])
        if len(tokens):
            self._mentioned.append(name)
        for sentence in np.unique(corpus.token_sentences[tokens]).tolist():
            article = int(corpus.sentence_articles[sentence])
            in_story = by_story.get(int(stories[article]), {})
            notices = [*by_article.get(article, ()), *in_story.values(), *anywhere.values()]
            self._called_for[sentence] += [(name.stems[-1], notice) for notice in notices]


def _read(corpus: Corpus, articles: Sequence[Article]) -> Iterator[tuple[int, Markings]]:
    """The markings of the articles that speak of a status."""
    is_sign = forms_opening_with(corpus.vocabulary, legal.STATUS_LINE)
    sentences = np.unique(corpus.token_sentences[np.flatnonzero(is_sign.take(corpus.forms))])
    suspects = [s for s in sentences.tolist() if legal.statuses(corpus.sentence_text(s))]
    for at in np.unique(corpus.sentence_articles[suspects]).tolist():
        yield at, read_markings(corpus, at, articles[at])


def _missing(
    calls: Iterable[tuple[str, _Notice]], given: set[tuple[str, str]]
) -> Iterator[_Notice]:
    """The notices that give a name a status that it does not have yet; `given` gains those."""
    for stem, notice in calls:
        if new := {(stem, status) for status in notice.statuses} - given:
            given |= new
            yield notice


def _texts(calls: Iterable[tuple[str, _Notice]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(notice.text for notice in _missing(calls, set())))


class _NameFinder:
    """Finds marked names by their words, so that it does not matter what else passes for a name.

    Each search gives ascending tokens.
    """

    def __init__(self, corpus: Corpus, names: Iterable[Name], any_case: bool = False) -> None:
        self._corpus, self._any_case = corpus, any_case
        stems = {stem for name in names for stem in name.stems}
        self._numbers = {stem: number for number, stem in enumerate(stems)}
        # A form begins with its stem, but for a fleeting vowel and for «Льва».
        beginnings: dict[str, tuple[str, ...]] = {"ль": ("льв",)}
        for stem in stems:
            beginnings[stem[:2]] = (*beginnings.get(stem[:2], ()), stem[:-1] or stem)
        self._stems = np.array(
            [
                self._numbers.get(name_stem(form), -1)
                if (own := beginnings.get(form[:2])) and form.startswith(own)
                else -1
                for form in corpus.vocabulary.forms
            ],
            np.int32,
        )
        tokens = np.flatnonzero((self._stems >= 0)[corpus.forms])
        self._postings = Postings(self._stems[corpus.forms[tokens]], tokens, len(stems))

    def in_full(self, name: Name) -> Ints:
        """The mentions that have all the words of the name; a lone surname has no other."""
        corpus = self._corpus
        places = [self._postings.of([self._numbers[stem]]) for stem in name.stems]
        tokens = phrase_starts(corpus, places)
        if len(places) > 1 and not name.is_quoted:
            # «Петров Иван» and «Иван Ильич Петров» are «Иван Петров».
            middles = places[0] + 1
            middles = middles[self._has_form(middles, Form.PERSON)]
            tokens = union(
                [
                    tokens,
                    phrase_starts(corpus, [places[-1], places[0]]),
                    phrase_starts(corpus, [places[0], middles, places[-1]]),
                ]
            )
        return tokens if name.is_lower_case else self._capitalised(tokens)

    def distinct(self, name: Name) -> Ints:
        """The mentions that mean the name in any story."""
        tokens = self.in_full(name)
        if len(name.stems) > 1:
            return tokens
        if name.is_ambiguous:
            return tokens[:0]
        tokens = tokens[~self._after_first_name(tokens)]
        if name.stems[0].isascii():
            # In a Russian text, Latin words in a row are one name: «Opel Astra».
            corpus = self._corpus
            is_russian = corpus.languages[corpus.token_articles[tokens]] == Lang.RUSSIAN
            return tokens[~(is_russian & np.array([*map(self._ends_latin_name, tokens)], bool))]
        if not name.is_quoted:
            return tokens
        # «Дождь» is a name where it has its quotes, or a capital inside a sentence.
        flags = self._corpus.flags[tokens]
        quoted = np.array([self._is_quoted(token) for token in tokens.tolist()], bool)
        return tokens[quoted | (flags & Token.NAME != 0)]

    def surnames(self, name: Name) -> Ints:
        """The mentions of a longer name's last word that no other first name precedes."""
        tokens = self._postings.of([self._numbers[name.stems[-1]]])
        if len(name.stems) == 1 or not name.has_surname:
            return tokens[:0]
        tokens = self._capitalised(tokens)
        return tokens[~self._after_first_name(tokens)]

    def _capitalised(self, tokens: Ints) -> Ints:
        """Lower case does for a word of no dictionary and, in a label, for any word."""
        has_capital = self._corpus.flags[tokens] & Token.CAPITALISED != 0
        return tokens[has_capital | self._has_form(tokens, Form.UNKNOWN) | self._any_case]

    def _after_first_name(self, tokens: Ints) -> Bools:
        """Whether a capitalised personal name stands right before each token."""
        flags = self._corpus.flags
        adjoins = flags[tokens] & (Token.AFTER_PUNCTUATION | Token.HYPHENATED) == 0
        has_capital = self._any_case | (flags[tokens - 1] & Token.CAPITALISED != 0)
        return adjoins & has_capital & self._has_form(tokens - 1, Form.PERSON)

    def _has_form(self, tokens: Ints, flag: int) -> Bools:
        corpus = self._corpus
        return corpus.vocabulary.flags[corpus.forms.take(tokens, mode="clip")] & flag != 0

    def _ends_latin_name(self, token: int) -> bool:
        corpus = self._corpus
        before = corpus.vocabulary.forms[corpus.forms[token - 1]]
        adjoins = not corpus.flags[token] & Token.AFTER_PUNCTUATION
        is_name = corpus.flags[token - 1] & Token.CAPITALISED and before != "the"
        return bool(adjoins and is_name and before.isascii())

    def _is_quoted(self, token: int) -> bool:
        field = self._corpus.sentence_field(self._corpus.token_sentences[token])
        return field.endswith(("«", '"', "„", "“"), 0, self._corpus.token_spans[token, 0])
