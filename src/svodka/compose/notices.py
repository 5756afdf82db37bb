"""Legal notices, such as foreign-agent marks, which must follow a name wherever it is quoted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from svodka.arrays import Bools
from svodka.compose.groups import Groups
from svodka.model import Article, Passage
from svodka.text import Corpus, Form, Names, readable

# The lemmas that any notice holds one of, to find the few sentences worth a closer look.
_SIGNS = (
    *("иноагент", "агент", "экстремист", "террорист", "запре", "нежелательн"),
    *("agent", "extremist", "terrorist", "undesirable", "ban"),
)
_STATUS = (
    r"иноагент|иностранн\w+ агент|экстремист|террорист|нежелательн\w+ (?:организац|в Р|на террит)"
    r"|запрещ[её]н\w* (?:в|на территории) (?:РФ|Росси)"
    r"|foreign agent|extremist|terrorist|undesirable organi[sz]ation|banned in Russia"
)
_DECREE = (
    r"призна[нл]|внес[её]н|включ[её]н|выполня\w+ функци|запрещ[её]н|иноагент"
    r"|designated|recogni[sz]ed|listed|labell?ed|banned"
)
_NOTICE = re.compile(f"(?=.*(?:{_STATUS}))(?=.*(?:{_DECREE}))", re.IGNORECASE | re.DOTALL)
_BRACKETS = re.compile(r"[»\"*\s\u2060]{0,5}\(([^()]{8,250})\)")
_STAR = re.compile(r"[»\"]?\*+")
_DISCLAIMER = re.compile(
    r"(?:данн|настоящ)\w+ (?:сообщени|материал)|this (?:message|material)", re.I
)
_LONGEST_NOTICE = 60


@dataclass(frozen=True)
class Notice:
    passage: Passage
    # The words that must be in a quotation for it to carry the notice already.
    wording: str


class Notices:
    """Within a story a surname brings its notice; across stories, only the full name does."""

    def __init__(
        self, corpus: Corpus, articles: Sequence[Article], groups: Groups, names: Names
    ) -> None:
        self._corpus, self._articles, self._groups, self._names = corpus, articles, groups, names
        self._by_sentence: dict[int, list[Notice]] = defaultdict(list)
        # Footnotes and disclaimers: they are no part of the news, and go only with their names.
        self.sentences: Bools = np.zeros(len(corpus.sentence_spans), bool)
        self._mention_sentences = corpus.token_sentences[names.begins]
        self._spread([link for sentence in self._suspects() for link in self._read(sentence)])

    def owed(
        self, quoted: list[int], title: str, passages: tuple[Passage, ...]
    ) -> tuple[Passage, ...]:
        """The notices that the quoted sentences call for, and that the story does not yet say."""
        notices = [notice for s in quoted for notice in self._by_sentence.get(s, ())]
        if not notices:
            return ()
        said = " ".join([title, *(passage.text for passage in passages)])
        return tuple({n.wording: n.passage for n in notices if n.wording not in said}.values())

    def _suspects(self) -> list[int]:
        corpus, vocabulary = self._corpus, self._corpus.vocabulary
        signs = np.array([lemma.startswith(_SIGNS) for lemma in vocabulary.lemmas], bool)
        sentences = np.unique(corpus.token_sentences[signs[vocabulary.lemma_of_form][corpus.forms]])
        return [s for s in sentences.tolist() if _NOTICE.match(corpus.sentence_text(s))]

    def _read(self, sentence: int) -> Iterator[tuple[int, Notice]]:
        """The mentions that a sentence attaches a notice to."""
        corpus = self._corpus
        owner = int(corpus.sentence_articles[sentence])
        article, field = self._articles[owner], corpus.sentence_field(sentence)
        text, own = corpus.sentence_text(sentence), self._mentions(sentence, sentence + 1)
        for mention in own:
            brackets = _BRACKETS.match(field, self._end(mention))
            if brackets and _NOTICE.match(brackets[1]):
                wording = readable(brackets[1])
                named = f"* {self._names.base_form(mention)} — {wording[0].lower()}{wording[1:]}."
                yield mention, Notice(Passage(named, article), wording[1:])
        if corpus.sentence_in_title[sentence] or len(text.split()) > _LONGEST_NOTICE:
            return

        notice = Notice(Passage(text, article), text)
        begin = int(corpus.sentence_spans[sentence, 0])
        first, end = corpus.article_sentences[owner : owner + 2].tolist()
        if _DISCLAIMER.search(text, 0, 40):
            self.sentences[sentence] = True
            for other in range(first, end):
                self._by_sentence[other].append(notice)
        elif stars := re.search(r"(?<![^\s])\*+(?=[\s—–-]*$)", self._original(owner, begin)):
            self.sentences[sentence] = True
            notice = Notice(Passage(f"{stars[0]} {text}", article), text)
            for mention in self._mentions(first, sentence):
                if self._stars_after(mention, article) == stars[0]:
                    yield mention, notice
        elif own and sentence >= max(end - 2, first + 2) and self._opens(own[0], sentence):
            # A closing line in the outlet's own voice: «Иван Петров признан иностранным агентом».
            yield own[0], notice

    def _opens(self, mention: int, sentence: int) -> bool:
        return bool(self._names.begins[mention] - self._corpus.sentence_starts[sentence] <= 2)

    def _spread(self, links: list[tuple[int, Notice]]) -> None:
        if not links:
            return
        corpus, names = self._corpus, self._names
        stories = self._groups.stories[corpus.token_articles[names.begins]].tolist()
        last_terms = corpus.terms[names.ends - 1]
        hashes, lengths = names.hashes.tolist(), (names.ends - names.begins).tolist()
        flags = corpus.vocabulary.flags[corpus.forms[names.ends - 1]]
        everywhere: dict[int, Notice] = {}
        in_story: dict[tuple[int, int], tuple[int, Notice]] = {}
        for mention, notice in links:
            if flags[mention] & Form.PLACE:
                continue
            in_story.setdefault((stories[mention], last_terms[mention]), (mention, notice))
            # A lone Russian word may be a common surname.
            if lengths[mention] > 1 or self._is_brand(mention):
                everywhere.setdefault(hashes[mention], notice)
        marked_terms = [term for _, term in in_story]
        for mention in np.flatnonzero(np.isin(last_terms, marked_terms)).tolist():
            found = everywhere.get(hashes[mention])
            if nearby := in_story.get((stories[mention], last_terms[mention])):
                marked, notice = nearby
                namesake = min(lengths[mention], lengths[marked]) > 1
                found = notice if hashes[mention] == hashes[marked] or not namesake else found
            if found:
                self._by_sentence[int(self._mention_sentences[mention])].append(found)

    def _is_brand(self, mention: int) -> bool:
        token = self._names.begins[mention]
        written = self._corpus.token_text(token)
        before = self._corpus.sentence_field(self._mention_sentences[mention])[
            : self._corpus.token_spans[token, 0]
        ]
        return written.isascii() or written.isupper() or before.endswith(("«", '"'))

    def _mentions(self, first_sentence: int, end_sentence: int) -> range:
        return range(*np.searchsorted(self._mention_sentences, [first_sentence, end_sentence]))

    def _end(self, mention: int) -> int:
        return int(self._corpus.token_spans[self._names.ends[mention] - 1, 1])

    def _original(self, article: int, end: int) -> str:
        """The few characters before an offset as typed, since masking hides a double star."""
        return self._articles[article].text[max(0, end - 8) : end]

    def _stars_after(self, mention: int, article: Article) -> str:
        in_title = self._corpus.sentence_in_title[self._mention_sentences[mention]]
        stars = _STAR.match(article.title if in_title else article.text, self._end(mention))
        return stars[0].lstrip('»"') if stars else ""
