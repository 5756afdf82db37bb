"""Reading one article for the names that it marks with a legal notice."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from svodka.compose import legal_wording as legal
from svodka.model import Article
from svodka.stages.ordering.inflection import phrase_in_nominative
from svodka.text import Corpus, Form, Token, readable
from svodka.text.markup import FILLER
from svodka.text.russian import analyser, nominative, without_endings

# In words: the longest name, and how far from its notice a name may stand.
_LONGEST_NAME, _FARTHEST_BEFORE, _FARTHEST_AFTER = 10, 6, 4
# A closing line is among this many last sentences, or twice as many if it has a line of its own.
_CLOSING_SENTENCES = 2

# In characters: how far a notice reaches on either side of its status word.
_REACH = 400

_OPENING_QUOTE, _CLOSING_QUOTE = re.compile('[«"„“][^\\w]*$'), re.compile('^[^\\w\\s]*[»"“”]')
_INSIDE_NAME = re.compile(f"[ \xa0{FILLER}]*|[-‑'’.×&]|\\. ")
_BESIDE_NAME = re.compile(f'[ \xa0{FILLER}*_\\\\«»"„“”¹²³,.)]*')
_PARTICLES = {"аль", "аш", "ан", "ат", "ад", "ас", "ибн", "бен", "фон", "ван", "де", "of", "for"}
_COMPANY_ENDINGS = {"inc", "llc", "ltd", "corp", "gmbh", "platforms"}
_FLEETING_VOWEL = re.compile("(?<=..)[ео](?=[цкл]$)")
_GLUED_MARK = re.compile(r"(?<=[^\W\d]{4})\d$")


@lru_cache(maxsize=50_000)
def name_stem(form: str) -> str:
    """A key that is the same for a word in all its cases: «Павел», «Павла», «Павлом»."""
    stem = without_endings(_GLUED_MARK.sub("", form))
    return "лев" if stem == "льв" else _FLEETING_VOWEL.sub("", stem)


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


class _Reader:
    """Title and text are joined into one string, and a name is a range of the article's words."""

    def __init__(self, corpus: Corpus, number: int, article: Article) -> None:
        self.corpus = corpus
        title = corpus.titles[number] + "\n"
        self.masked = title + corpus.texts[number]
        self.text = legal.with_stars(self.masked, f"{article.title}\n{article.text}")
        tokens = slice(*corpus.article_starts[number : number + 2])
        spans = corpus.token_spans[tokens] + len(title) * ~corpus.in_title[tokens, None]
        self.begins, self.ends = spans.T.tolist()
        self.forms = [corpus.vocabulary.forms[form] for form in corpus.forms[tokens].tolist()]
        self.form_flags = corpus.vocabulary.flags[corpus.forms[tokens]].tolist()
        self.flags = corpus.flags[tokens].tolist()
        self.sentences = corpus.token_sentences[tokens].tolist()
        self.statuses = [at for at, form in enumerate(self.forms) if legal.is_status_word(form)]
        # By the stem of its last word, the fullest form in which the article gives a name.
        self.full_names: dict[str, range | None] = {}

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
            names = self._listed_with(names[0], -1)
        for name in [*names, *own]:
            is_named = name_stem(self.forms[name[-1]]) in named
            as_is = is_named or (own and not self._is_capitalised(name[0]))
            text = wording if as_is else legal.with_name(self._base_form(name), wording)
            yield from self._marked([name], f"{shown} {text}", -1)

    def _inline(self) -> Iterator[MarkedName]:
        stretches = self._around_statuses()
        for statement in chain(*(legal.after_names(self.masked, *span) for span in stretches)):
            names = self._name_before(statement.begin, _FARTHEST_BEFORE)
            own = self._subjects(statement) if statement.text[:1].isupper() else []
            if names and self._is_person(names[0]) and not self._is_quoted(names[0]):
                names = self._unless_about_others(names[0], statement, own)
            if names and legal.PLURAL.search(statement.text):
                names = self._listed_with(names[0], -1)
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
        others = (name for at in inner for name in self._name_before(at, 1))
        return [] if own or any(self._is_proper(name[0]) for name in others) else [person]

    def _named(self, names: list[range], wording: str) -> Iterator[MarkedName]:
        for name in filter(self._is_markable, names):
            text = legal.with_name(self._base_form(name), wording)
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
            for words in (self._in_full(name), *self._aliases(name)):
                flags, is_quoted = self.form_flags[words[0]], self._is_quoted(words)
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
                is_lower = not any(map(self._is_capitalised, words))
                is_ambiguous = len(stems) == 1 and not is_distinct
                last = words[-1]
                has_surname = self._is_capitalised(last) and not self.form_flags[last] & Form.PLACE
                key = Name(stems, is_lower, is_quoted, is_ambiguous, has_surname)
                yield MarkedName(key, notice, sentence)

    def _in_full(self, name: range) -> range:
        """A lone surname stands for the full name that its article gives."""
        if len(name) > 1 or self._is_quoted(name):
            return name
        stem = name_stem(self.forms[name[0]])
        if stem not in self.full_names:
            same = (at for at, form in enumerate(self.forms) if form[:3] == stem[:3])
            names = (self._ending_at(at) for at in same if name_stem(self.forms[at]) == stem)
            full = (n for n in names if len(n) > 1 and self.form_flags[n[0]] & Form.FIRST_NAME)
            self.full_names[stem] = next(full, None)
        return self.full_names[stem] or name

    def _aliases(self, name: range) -> Iterator[range]:
        """The other of the two names in «Северный корпус» (СК)."""
        after, before = self._gap(name.stop), self._gap(name.start)
        if (
            "(" in after
            and self._is_capitalised(name.stop)
            and self.flags[name.stop] & Token.ALL_CAPS
        ):
            alias = range(name.stop, name.stop + 1)
            if self._is_markable(alias) and self._gap(alias.stop).startswith((")", ",")):
                yield alias
        elif "(" in before and after.startswith(")"):
            yield from self._name_before(self.ends[name.start - 1], reach=1)

    def _name_at(self, mark: legal.Mark) -> list[range]:
        """The name that bears a mark: the one before it, unless it leads a name as in «*Meta»."""
        word = bisect_left(self.begins, mark.position)
        leads = self._is_capitalised(word) and self._gap(word).rstrip('«"').endswith(" *")
        return [self._starting_at(word)] if leads else self._name_before(mark.position, reach=1)

    def _name_before(self, position: int, reach: int) -> list[range]:
        """The name that ends at a position or, past plain words, at most `reach` words earlier."""
        last = bisect_left(self.begins, position) - 1
        if last < 0 or not _BESIDE_NAME.fullmatch(self.text[self.ends[last] : position]):
            return []
        name = self._ending_at(last)
        if self._is_quoted(name) or self._is_capitalised(name[0]):
            return [name]
        for word in range(name.start - 1, max(last - _FARTHEST_BEFORE, 0) - 1, -1):
            if self.form_flags[word + 1] & Form.VERB or self._gap(word + 1).strip(f' -»"{FILLER}'):
                break
            if self._is_capitalised(word):
                earlier, flags = self._ending_at(word), self.form_flags[word]
                is_common = flags & (Form.NOUN | Form.ADJECTIVE) and not flags & Form.PROPER
                is_title = flags & Form.ADJECTIVE or legal.BEARER.fullmatch(self.forms[word])
                is_title = is_title or not self.flags[word] & Token.OPENING
                if is_common and is_title and len(earlier) == 1 and not self._is_quoted(earlier):
                    # «Фонд помощи морякам» has one capital.
                    return [range(word, last + 1)]
                if last - word < reach and (self._is_quoted(earlier) or self._is_proper(word)):
                    return [earlier]
                break
        return [name] if reach == 1 else []

    def _ending_at(self, last: int) -> range:
        """The name whose last word is given: a quotation, or a run of capitalised words."""
        if _CLOSING_QUOTE.match(self._gap(last + 1)):
            for first in range(last, max(last - _LONGEST_NAME, -1), -1):
                if _OPENING_QUOTE.search(self._gap(first)):
                    return range(first, last + 1)
        first = last
        while self.flags[first] & Token.HYPHENATED and not self._is_capitalised(first):
            first -= 1
        if (first < last and not self._is_proper(first)) or not self._is_capitalised(first):
            return range(first, last + 1)
        # Of «ЛГБТ-движение» or «Петров-младший», the name is the part with a capital.
        last = first
        while first > last - _LONGEST_NAME and self._continues(first):
            first -= 1
        while self.forms[first] in _PARTICLES and not self._is_capitalised(first):
            first += 1
        return range(first, last + 1)

    def _starting_at(self, first: int) -> range:
        """The name whose first word is given."""
        if _OPENING_QUOTE.search(self._gap(first)):
            for end in range(first + 1, min(first + _LONGEST_NAME, len(self.forms)) + 1):
                if _CLOSING_QUOTE.match(self._gap(end)):
                    return range(first, end)
        end = first + 1
        while end < len(self.forms) and self._continues(end, opens_name=end == first + 1):
            is_particle = self.forms[end] in _PARTICLES and self._is_capitalised(end + 1)
            if not self._is_capitalised(end) and not is_particle:
                break
            end += 1
        return range(first, end)

    def _continues(self, word: int, opens_name: bool = False) -> bool:
        """Whether a word belongs to the same name as the word before."""
        if word == 0 or self.sentences[word] != self.sentences[word - 1]:
            return False
        gap, before = self._gap(word), self.form_flags[word - 1]
        if not _INSIDE_NAME.fullmatch(gap) or (gap == ". " and len(self.forms[word - 1]) > 1):
            return False
        if not self._is_capitalised(word - 1):
            return self.forms[word - 1] in _PARTICLES
        if gap.strip(f" \xa0{FILLER}"):
            return True
        # «Президент России Иван Петров» holds two names, and «Певица Анна» one.
        is_first_name = self.form_flags[word] & Form.FIRST_NAME and not before & Form.FIRST_NAME
        is_plain = self.flags[word - 1] & Token.OPENING and not self._is_proper(word - 1)
        is_plain = is_plain and not opens_name and not self.forms[word - 1].isascii()
        changes_script = self.forms[word].isascii() != self.forms[word - 1].isascii()
        is_label = before & Form.STOP or self.forms[word - 1].startswith("иноагент")
        return not (is_first_name or is_plain or changes_script or is_label)

    def _names_after(self, statement: legal.Statement) -> list[range]:
        """The names that a status introduces: «иноагента, галериста Ивана Петрова»."""
        status = bisect_left(self.begins, statement.end) - 1
        participle = legal.LONG_PARTICIPLE.match(statement.text)
        head = participle[0].lower() if participle else self.forms[status]
        is_plural = head.endswith(("ые", "ых", "ыми")) or legal.PLURAL.match(head)
        for word in range(status + 1, min(status + 1 + _FARTHEST_AFTER, len(self.forms))):
            gap = self._gap(word).strip(f' \xa0{FILLER}«»"„“')
            gap = "" if self.flags[word] & Token.HYPHENATED else gap
            is_apposition = gap == "," and word == status + 1 and not self._is_capitalised(word)
            if self.sentences[word] != self.sentences[status] or (gap and not is_apposition):
                break
            is_quoted = bool(_OPENING_QUOTE.search(self._gap(word)))
            if self._is_capitalised(word) or (is_quoted and self.forms[word][0].isdigit()):
                name = self._starting_at(word)
                if not is_quoted and not _agree(head, self.forms[word]):
                    break
                if not is_plural:
                    return [name]
                names = self._listed_with(name, 1)
                return names if len(names) > 1 or self._is_person(name) else []
            is_prefix = self._gap(word + 1) == "-"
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
            is_quoted = _OPENING_QUOTE.search(self._gap(word)) and self._is_capitalised(word)
            if is_new and (is_quoted or self._is_proper(word)):
                names.append(self._starting_at(word))
        return list(filter(self._is_markable, names))

    def _listed_with(self, name: range, step: int) -> list[range]:
        """The name and those listed after it or, with a `step` of -1, before it."""
        names = [name]
        while len(names) < _LONGEST_NAME:
            word = names[-1].stop if step > 0 else names[-1].start - 1
            if not 0 < word < len(self.forms) - 1:
                break
            if self.forms[word] in ("и", "and"):
                word += step
            elif "," not in self._gap(word + (step < 0)):
                break
            listed = self._starting_at(word) if step > 0 else self._ending_at(word)
            if not self._is_quoted(listed) and not self._is_proper(listed[0]):
                break
            names.append(listed)
        return list(filter(self._is_markable, names))

    def _whole_sentences(self, statement: legal.Statement) -> list[int]:
        """The sentences that begin inside the statement."""
        starts = (word for word in self._words(statement) if self.flags[word] & Token.OPENING)
        return [self.sentences[w] for w in starts if self.sentences[w] != self.sentences[w - 1]]

    def _words(self, statement: legal.Statement) -> range:
        return range(*(bisect_left(self.begins, at) for at in (statement.begin, statement.end)))

    def _gap(self, word: int) -> str:
        """What stands between a word and the one before; `word` may be one past the last."""
        begin = self.ends[word - 1] if word else 0
        return self.masked[begin : self.begins[word] if word < len(self.forms) else None]

    def _base_form(self, name: range) -> str:
        written = readable(self.masked[self.begins[name[0]] : self.ends[name[-1]]])
        written = _GLUED_MARK.sub("", written[:1].upper() + written[1:])
        words = written.split()
        if len(words) > 1 and words[1].isalpha() and words[1].islower():
            return phrase_in_nominative(words, [words]) or written
        return nominative(written)

    def _is_capitalised(self, word: int) -> bool:
        return word < len(self.flags) and bool(self.flags[word] & Token.CAPITALISED)

    def _is_proper(self, word: int) -> bool:
        """Whether a word has a capital that the start of a sentence does not explain."""
        is_named = self.flags[word] & Token.NAME or not self.flags[word] & Token.OPENING
        is_latin = self.forms[word].isascii() and not self.form_flags[word] & Form.STOP
        return self._is_capitalised(word) and bool(is_named or is_latin)

    def _is_person(self, name: range) -> bool:
        return any(self.form_flags[word] & Form.PERSON for word in name)

    def _is_quoted(self, name: range) -> bool:
        opens = _OPENING_QUOTE.search(self._gap(name.start))
        return bool(opens and _CLOSING_QUOTE.match(self._gap(name.stop)))

    def _is_markable(self, name: range) -> bool:
        """Whether a name is other than a place, an authority or the status itself."""
        if legal.is_status_word(self.forms[name[0]]):
            return False
        if self._is_quoted(name):
            return True
        following = self.forms[name.stop] if name.stop < len(self.forms) else ""
        is_place = all(self.form_flags[word] & (Form.PLACE | Form.ADJECTIVE) for word in name)
        is_place = is_place and self.form_flags[name[-1]] & Form.PLACE
        is_court = self.form_flags[name[-1]] & Form.ADJECTIVE and following.startswith("суд")
        return not (is_place or is_court or legal.AUTHORITY.fullmatch(self.forms[name[0]]))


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
