"""Finding where the names of one article begin and end, around the places of its notices."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from svodka.compose import legal_wording as legal
from svodka.model import Article
from svodka.stages.ordering.inflection import phrase_in_nominative
from svodka.text import Corpus, Form, Token, readable
from svodka.text.markup import FILLER
from svodka.text.russian import nominative, without_endings

# In words: the longest name, and how far before its notice a name may stand.
_LONGEST_NAME, FARTHEST_BEFORE = 10, 6

OPENING_QUOTE, _CLOSING_QUOTE = re.compile('[«"„“][^\\w]*$'), re.compile('^[^\\w\\s]*[»"“”]')
_INSIDE_NAME = re.compile(f"[ \xa0{FILLER}]*|[-‑'’.×&]|\\. ")
_BESIDE_NAME = re.compile(f'[ \xa0{FILLER}*_\\\\«»"„“”¹²³,.)]*')
_PARTICLES = {"аль", "аш", "ан", "ат", "ад", "ас", "ибн", "бен", "фон", "ван", "де", "of", "for"}
_FLEETING_VOWEL = re.compile("(?<=..)[ео](?=[цкл]$)")
_GLUED_MARK = re.compile(r"(?<=[^\W\d]{4})\d$")


@lru_cache(maxsize=50_000)
def name_stem(form: str) -> str:
    """A key that is the same for a word in all its cases: «Павел», «Павла», «Павлом»."""
    stem = without_endings(_GLUED_MARK.sub("", form))
    return "лев" if stem == "льв" else _FLEETING_VOWEL.sub("", stem)


class ArticleWords:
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
        # By the stem of its last word, the fullest form in which the article gives a name.
        self.full_names: dict[str, range | None] = {}

    def in_full(self, name: range) -> range:
        """A lone surname stands for the full name that its article gives."""
        if len(name) > 1 or self.is_quoted(name):
            return name
        stem = name_stem(self.forms[name[0]])
        if stem not in self.full_names:
            same = (at for at, form in enumerate(self.forms) if form[:3] == stem[:3])
            names = (self.ending_at(at) for at in same if name_stem(self.forms[at]) == stem)
            full = (n for n in names if len(n) > 1 and self.form_flags[n[0]] & Form.FIRST_NAME)
            self.full_names[stem] = next(full, None)
        return self.full_names[stem] or name

    def aliases(self, name: range) -> Iterator[range]:
        """The other of the two names in «Северный корпус» (СК)."""
        after, before = self.gap(name.stop), self.gap(name.start)
        if (
            "(" in after
            and self.is_capitalised(name.stop)
            and self.flags[name.stop] & Token.ALL_CAPS
        ):
            alias = range(name.stop, name.stop + 1)
            if self.is_markable(alias) and self.gap(alias.stop).startswith((")", ",")):
                yield alias
        elif "(" in before and after.startswith(")"):
            yield from self.name_before(self.ends[name.start - 1], reach=1)

    def name_before(self, position: int, reach: int) -> list[range]:
        """The name that ends at a position or, past plain words, at most `reach` words earlier."""
        last = bisect_left(self.begins, position) - 1
        if last < 0 or not _BESIDE_NAME.fullmatch(self.text[self.ends[last] : position]):
            return []
        name = self.ending_at(last)
        if self.is_quoted(name) or self.is_capitalised(name[0]):
            return [name]
        for word in range(name.start - 1, max(last - FARTHEST_BEFORE, 0) - 1, -1):
            if self.form_flags[word + 1] & Form.VERB or self.gap(word + 1).strip(f' -»"{FILLER}'):
                break
            if self.is_capitalised(word):
                earlier, flags = self.ending_at(word), self.form_flags[word]
                is_common = flags & (Form.NOUN | Form.ADJECTIVE) and not flags & Form.PROPER
                is_title = flags & Form.ADJECTIVE or legal.BEARER.fullmatch(self.forms[word])
                is_title = is_title or not self.flags[word] & Token.OPENING
                if is_common and is_title and len(earlier) == 1 and not self.is_quoted(earlier):
                    # «Фонд помощи морякам» has one capital.
                    return [range(word, last + 1)]
                if last - word < reach and (self.is_quoted(earlier) or self.is_proper(word)):
                    return [earlier]
                break
        return [name] if reach == 1 else []

    def ending_at(self, last: int) -> range:
        """The name whose last word is given: a quotation, or a run of capitalised words."""
        if _CLOSING_QUOTE.match(self.gap(last + 1)):
            for first in range(last, max(last - _LONGEST_NAME, -1), -1):
                if OPENING_QUOTE.search(self.gap(first)):
                    return range(first, last + 1)
        first = last
        while self.flags[first] & Token.HYPHENATED and not self.is_capitalised(first):
            first -= 1
        if (first < last and not self.is_proper(first)) or not self.is_capitalised(first):
            return range(first, last + 1)
        # Of «ЛГБТ-движение» or «Петров-младший», the name is the part with a capital.
        last = first
        while first > last - _LONGEST_NAME and self._continues(first):
            first -= 1
        while self.forms[first] in _PARTICLES and not self.is_capitalised(first):
            first += 1
        return range(first, last + 1)

    def starting_at(self, first: int) -> range:
        """The name whose first word is given."""
        if OPENING_QUOTE.search(self.gap(first)):
            for end in range(first + 1, min(first + _LONGEST_NAME, len(self.forms)) + 1):
                if _CLOSING_QUOTE.match(self.gap(end)):
                    return range(first, end)
        end = first + 1
        while end < len(self.forms) and self._continues(end, opens_name=end == first + 1):
            is_particle = self.forms[end] in _PARTICLES and self.is_capitalised(end + 1)
            if not self.is_capitalised(end) and not is_particle:
                break
            end += 1
        return range(first, end)

    def _continues(self, word: int, opens_name: bool = False) -> bool:
        """Whether a word belongs to the same name as the word before."""
        if word == 0 or self.sentences[word] != self.sentences[word - 1]:
            return False
        gap, before = self.gap(word), self.form_flags[word - 1]
        if not _INSIDE_NAME.fullmatch(gap) or (gap == ". " and len(self.forms[word - 1]) > 1):
            return False
        if not self.is_capitalised(word - 1):
            return self.forms[word - 1] in _PARTICLES
        if gap.strip(f" \xa0{FILLER}"):
            return True
        # «Президент России Иван Петров» holds two names, and «Певица Анна» one.
        is_first_name = self.form_flags[word] & Form.FIRST_NAME and not before & Form.FIRST_NAME
        is_plain = self.flags[word - 1] & Token.OPENING and not self.is_proper(word - 1)
        is_plain = is_plain and not opens_name and not self.forms[word - 1].isascii()
        changes_script = self.forms[word].isascii() != self.forms[word - 1].isascii()
        is_label = before & Form.STOP or self.forms[word - 1].startswith("иноагент")
        return not (is_first_name or is_plain or changes_script or is_label)

    def listed_with(self, name: range, step: int) -> list[range]:
        """The name and those listed after it or, with a `step` of -1, before it."""
        names = [name]
        while len(names) < _LONGEST_NAME:
            word = names[-1].stop if step > 0 else names[-1].start - 1
            if not 0 < word < len(self.forms) - 1:
                break
            if self.forms[word] in ("и", "and"):
                word += step
            elif "," not in self.gap(word + (step < 0)):
                break
            listed = self.starting_at(word) if step > 0 else self.ending_at(word)
            if not self.is_quoted(listed) and not self.is_proper(listed[0]):
                break
            names.append(listed)
        return list(filter(self.is_markable, names))

    def gap(self, word: int) -> str:
        """What stands between a word and the one before; `word` may be one past the last."""
        begin = self.ends[word - 1] if word else 0
        return self.masked[begin : self.begins[word] if word < len(self.forms) else None]

    def base_form(self, name: range) -> str:
        written = readable(self.masked[self.begins[name[0]] : self.ends[name[-1]]])
        written = _GLUED_MARK.sub("", written[:1].upper() + written[1:])
        words = written.split()
        if len(words) > 1 and words[1].isalpha() and words[1].islower():
            return phrase_in_nominative(words, [words]) or written
        return nominative(written)

    def is_capitalised(self, word: int) -> bool:
        return word < len(self.flags) and bool(self.flags[word] & Token.CAPITALISED)

    def is_proper(self, word: int) -> bool:
        """Whether a word has a capital that the start of a sentence does not explain."""
        is_named = self.flags[word] & Token.NAME or not self.flags[word] & Token.OPENING
        is_latin = self.forms[word].isascii() and not self.form_flags[word] & Form.STOP
        return self.is_capitalised(word) and bool(is_named or is_latin)

    def is_person(self, name: range) -> bool:
        return any(self.form_flags[word] & Form.PERSON for word in name)

    def is_quoted(self, name: range) -> bool:
        opens = OPENING_QUOTE.search(self.gap(name.start))
        return bool(opens and _CLOSING_QUOTE.match(self.gap(name.stop)))

    def is_markable(self, name: range) -> bool:
        """Whether a name is other than a place, an authority or the status itself."""
        if legal.is_status_word(self.forms[name[0]]):
            return False
        if self.is_quoted(name):
            return True
        following = self.forms[name.stop] if name.stop < len(self.forms) else ""
        is_place = all(self.form_flags[word] & (Form.PLACE | Form.ADJECTIVE) for word in name)
        is_place = is_place and self.form_flags[name[-1]] & Form.PLACE
        is_court = self.form_flags[name[-1]] & Form.ADJECTIVE and following.startswith("суд")
        return not (is_place or is_court or legal.AUTHORITY.fullmatch(self.forms[name[0]]))
