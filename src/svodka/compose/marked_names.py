"""Reading one article for the names that it marks with a legal notice."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from svodka.compose import legal_wording as legal
from svodka.compose.article_words import FARTHEST_BEFORE, OPENING_QUOTE, ArticleWords, name_stem
from svodka.model import Article
from svodka.text import Corpus, Form, Token
from svodka.text.markup import FILLER
from svodka.text.russian import analyser

# In words: how far after its notice a name may stand.
_FARTHEST_AFTER = 4
# A closing line is among this many last sentences, or twice as many if it has a line of its own.
_CLOSING_SENTENCES = 2

# In characters: how far a notice reaches on either side of its status word.
_REACH = 400

_COMPANY_ENDINGS = {"inc", "llc", "ltd", "corp", "gmbh", "platforms"}


class Name(NamedTuple):
    """A name, as it is recognised in other texts."""

    stems: tuple[str, ...]
    # It was written in lower case, or in quotes.
    is_lower_case: bool
    is_quoted: bool
    # It is one word that others may bear too: a surname or a common noun.
    is_ambiguous: bool
    # Its last word may stand for all of it.
    has_surname: bool


class MarkedName(NamedTuple):
    """A name with its notice, as it is printed."""

    name: Name
    notice: str
    # The sentence that gives the notice in its own words, or -1 for a footnote.
    sentence: int


class Markings(NamedTuple):
    """What an article says of legal statuses."""

    names: list[MarkedName]
    # The sentences that are footnotes, and those in which the outlet speaks of itself.
    footnotes: list[int]
    disclaimers: list[int]


def read_markings(corpus: Corpus, number: int, article: Article) -> Markings:
    """The names that an article of the corpus marks, with its footnotes and disclaimers."""
    return _Reader(corpus, number, article).read()


class _Reader(ArticleWords):
    """Reads an article's footnotes, brackets, clauses and closing lines for notices."""

    def __init__(self, corpus: Corpus, number: int, article: Article) -> None:
        super().__init__(corpus, number, article)
        self.statuses = [at for at, form in enumerate(self.forms) if legal.is_status_word(form)]

    def read(self) -> Markings:
        found = Markings([], [], [])
        self._read_footnotes(found)
        footnotes = set(found.footnotes)
        for sentence in sorted({self.sentences[word] for word in self.statuses} - footnotes):
            text = self.corpus.sentence_text(sentence)
            is_short = len(text.split()) <= legal.LONGEST_NOTICE
            stands_alone = is_short and not self.corpus.sentence_in_title[sentence]
            if stands_alone and legal.is_disclaimer(text):
                found.disclaimers.append(sentence)
        skipped = footnotes | set(found.disclaimers)
        inline = [marked for marked in self._inline() if marked.sentence not in skipped]
        found.names.extend(inline)
        found.names.extend(self._closing_lines(skipped | {marked.sentence for marked in inline}))
        return found

    def _read_footnotes(self, found: Markings) -> None:
        """A mark refers to the next footnote with its sign or, if there is none, to the last."""
        marks = legal.find_marks(self.text)
        footnotes = dict(legal.find_footnotes(self.text, marks))
        waiting: dict[str, list[range]] = defaultdict(list)
        last = {mark.sign: mark for mark in marks if footnotes.get(mark)}
        for mark in chain(marks, (mark for mark in last.values() if waiting[mark.sign])):
            if mark not in footnotes:
                waiting[mark.sign] += self._name_at(mark)
                continue
            sign = mark.sign
            # Bold type that runs over lines leaves pairs of stars beside a mark.
            if not waiting[sign] and sign.startswith("*") and len(sign) % 2:
                sign = next((s for s in ("*", "***") if waiting[s]), "*")
            if statement := footnotes[mark]:
                names = waiting.pop(sign, [])
                own = self._subjects(statement)
                is_first_line = self._words(statement).start == 0
                if names or (len(sign) == 1 and not sign.isdigit() and not is_first_line):
                    found.footnotes.extend(self._whole_sentences(statement))
                    found.names.extend(self._footnoted(mark, sign, names, own, statement.text))

    def _footnoted(
        self, mark: legal.Mark, sign: str, names: list[range], own: list[range], wording: str
    ) -> Iterator[MarkedName]:
        """A quotation may have the name without its mark, so a notice must say whose it is."""
        shown = sign if sign == mark.sign and sign.startswith("*") else "*"
        named = {name_stem(self.forms[word]) for name in own for word in name}
        if len(names) == 1 and legal.PLURAL.search(wording):
            names = self.listed_with(names[0], -1)
        for name in [*names, *own]:
            is_named = name_stem(self.forms[name[-1]]) in named
            as_is = is_named or (own and not self.is_capitalised(name[0]))
            text = wording if as_is else legal.with_name(self.base_form(name), wording)
            yield from self._marked([name], f"{shown} {text}", -1)

    def _inline(self) -> Iterator[MarkedName]:
        stretches = self._around_statuses()
        for statement in chain(*(legal.after_names(self.masked, *span) for span in stretches)):
            names = self.name_before(statement.begin, FARTHEST_BEFORE)
            own = self._subjects(statement) if statement.text[:1].isupper() else []
            if names and self.is_person(names[0]) and not self.is_quoted(names[0]):
                names = self._unless_about_others(names[0], statement, own)
            if names and legal.PLURAL.search(statement.text):
                names = self.listed_with(names[0], -1)
            agrees = legal.LONG_PARTICIPLE.match(statement.text) and statement.is_clause
            wording = legal.in_nominative(statement.text) if agrees else statement.text
            yield from self._named([name for name in names if name not in own], wording)
            for name in own:
                yield from self._marked([name], f"* {wording}", self.sentences[name[0]])
        for statement in chain(*(legal.before_names(self.masked, *span) for span in stretches)):
            if names := self._names_after(statement):
                yield from self._named(names, legal.in_nominative(statement.text))

    def _around_statuses(self) -> list[list[int]]:
        """The stretches of the text that a notice may stand in. The rest need not be searched."""
        stretches: list[list[int]] = []
        for word in self.statuses:
            begin, end = max(self.begins[word] - _REACH, 0), self.ends[word] + _REACH
            if stretches and begin <= stretches[-1][1]:
                stretches[-1][1] = end
            else:
                stretches.append([begin, end])
        return stretches

    def _unless_about_others(
        self, person: range, statement: legal.Statement, own: list[range]
    ) -> list[range]:
        """The person, unless the notice after the name is that of a relative or an organisation."""
        if statement.is_clause and legal.GROUP.search(statement.text) and person.start:
            # «…в штабе Ивана Петрова, запрещённом как экстремистская организация».
            return [range(person.start - 1, person.stop)]
        inner = (s.begin + statement.begin + 1 for s in legal.after_names(statement.text))
        others = (name for at in inner for name in self.name_before(at, 1))
        return [] if own or any(self.is_proper(name[0]) for name in others) else [person]

    def _named(self, names: list[range], wording: str) -> Iterator[MarkedName]:
        for name in filter(self.is_markable, names):
            text = legal.with_name(self.base_form(name), wording)
            yield from self._marked([name], f"* {text}", self.sentences[name[0]])

    def _closing_lines(self, skipped: set[int]) -> Iterator[MarkedName]:
        """Notices in the outlet's own voice: «Иван Петров признан иностранным агентом»."""
        last = self.sentences[-1]
        lead = self.sentences[0] + int(self.corpus.sentence_in_title[self.sentences[0]])
        for sentence in range(max(last + 1 - 2 * _CLOSING_SENTENCES, lead + 1), last + 1):
            text = self.corpus.sentence_text(sentence)
            begin = bisect_left(self.sentences, sentence)
            end = bisect_left(self.sentences, sentence + 1)
            is_closing = last - sentence < _CLOSING_SENTENCES
            if sentence in skipped or not legal.is_decree(text):
                continue
            if not is_closing and not self.flags[begin] & Token.PARAGRAPH_START:
                continue
            names = self._subjects(legal.Statement(text, self.begins[begin], self.ends[end - 1]))
            is_short = end - begin <= legal.LONGEST_NOTICE
            if names and is_short and names[0].start - begin <= _FARTHEST_AFTER:
                yield from self._marked(names, text, sentence)

    def _marked(self, names: Iterable[range], notice: str, sentence: int) -> Iterator[MarkedName]:
        notice = notice if notice.endswith((".", "!")) else f"{notice}."
        for name in names:
            for words in (self.in_full(name), *self.aliases(name)):
                flags, is_quoted = self.form_flags[words[0]], self.is_quoted(words)
                is_brand = self.forms[words[0]].isascii() or self.flags[words[0]] & Token.ALL_CAPS
                is_proper = flags & (Form.UNKNOWN | Form.PROPER) and not flags & Form.PLACE
                is_distinct = is_quoted or is_brand or (is_proper and not flags & Form.PERSON)
                # Initials are left out, since other texts give the first name or nothing.
                spelled = [self.forms[word] for word in words]
                while len(spelled) > 1 and len(spelled[0]) == 1 and not is_quoted:
                    del spelled[0]
                    is_distinct = False
                while len(spelled) > 1 and spelled[-1] in _COMPANY_ENDINGS:
                    del spelled[-1]
                stems = tuple(map(name_stem, spelled))
                is_lower = not any(map(self.is_capitalised, words))
                is_ambiguous = len(stems) == 1 and not is_distinct
                last = words[-1]
                has_surname = self.is_capitalised(last) and not self.form_flags[last] & Form.PLACE
                key = Name(stems, is_lower, is_quoted, is_ambiguous, has_surname)
                yield MarkedName(key, notice, sentence)

    def _name_at(self, mark: legal.Mark) -> list[range]:
        """The name that bears a mark: the one before it, unless it leads a name as in «*Meta»."""
        word = bisect_left(self.begins, mark.position)
        leads = self.is_capitalised(word) and self.gap(word).rstrip('«"').endswith(" *")
        return [self.starting_at(word)] if leads else self.name_before(mark.position, reach=1)

    def _names_after(self, statement: legal.Statement) -> list[range]:
        """The names that a status introduces: «иноагента, галериста Ивана Петрова»."""
        status = bisect_left(self.begins, statement.end) - 1
        participle = legal.LONG_PARTICIPLE.match(statement.text)
        head = participle[0].lower() if participle else self.forms[status]
        is_plural = head.endswith(("ые", "ых", "ыми")) or legal.PLURAL.match(head)
        for word in range(status + 1, min(status + 1 + _FARTHEST_AFTER, len(self.forms))):
            gap = self.gap(word).strip(f' \xa0{FILLER}«»"„“')
            gap = "" if self.flags[word] & Token.HYPHENATED else gap
            is_apposition = gap == "," and word == status + 1 and not self.is_capitalised(word)
            if self.sentences[word] != self.sentences[status] or (gap and not is_apposition):
                break
            is_quoted = bool(OPENING_QUOTE.search(self.gap(word)))
            if self.is_capitalised(word) or (is_quoted and self.forms[word][0].isdigit()):
                name = self.starting_at(word)
                if not is_quoted and not _agree(head, self.forms[word]):
                    break
                if not is_plural:
                    return [name]
                names = self.listed_with(name, 1)
                return names if len(names) > 1 or self.is_person(name) else []
            is_prefix = self.gap(word + 1) == "-"
            if not is_prefix and not _describes(head, self.forms[word]):
                break
        return []

    def _subjects(self, statement: legal.Statement) -> list[range]:
        """The names to which a statement itself gives a status."""
        begin, end = statement.begin, statement.end
        if verb := legal.ACTIVE_VERB.search(self.text, begin, end):
            begin = verb.end()
        elif verb := legal.PASSIVE_VERB.search(self.text, begin, end):
            end = verb.start()
        else:
            return []
        names: list[range] = []
        for word in self._words(legal.Statement("", begin, end)):
            is_new = not names or word >= names[-1].stop
            is_quoted = OPENING_QUOTE.search(self.gap(word)) and self.is_capitalised(word)
            if is_new and (is_quoted or self.is_proper(word)):
                names.append(self.starting_at(word))
        return list(filter(self.is_markable, names))

    def _whole_sentences(self, statement: legal.Statement) -> list[int]:
        """The sentences that begin inside the statement."""
        starts = (word for word in self._words(statement) if self.flags[word] & Token.OPENING)
        return [self.sentences[w] for w in starts if self.sentences[w] != self.sentences[w - 1]]

    def _words(self, statement: legal.Statement) -> range:
        return range(*(bisect_left(self.begins, at) for at in (statement.begin, statement.end)))


def _agree(status: str, word: str) -> bool:
    """Whether a word may be in the case of the status before it, unlike «мать иноагента Анна»."""
    if not status.startswith(("иноагент", "агент")) or not analyser().word_is_known(word):
        return True
    cases = {reading.tag.case for reading in analyser().parse(status.removeprefix("ино"))}
    readings = [reading.tag for reading in analyser().parse(word)]
    singular = [tag for tag in readings if tag.number == "sing"] or readings
    # A verb may give the status a case of its own: «признали иноагентом Ивана».
    return "ablt" in cases or any(tag.case in cases for tag in singular)


def _describes(status: str, word: str) -> bool:
    """Whether a word may stand between a status and its name, as «журналист» or «издание» do."""
    tag = analyser().parse(word)[0].tag
    is_bearer = tag.animacy == "anim" or legal.BEARER.fullmatch(word) or tag.POS == "ADJF"
    return bool(is_bearer) and _agree(status, word)
