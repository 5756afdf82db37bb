"""The names and numbers in each article's lead, by which look-alike events differ.

They are compared as whole terms, because «Краснодар» and «Красноярск» have one root.
"""

from enum import IntEnum, auto

import numpy as np

from svodka.arrays import Bools, Ints, among, hash_strings, numbered
from svodka.stages.stories.channels import ChannelMatrix
from svodka.stages.stories.words import ContentWords, Roles
from svodka.text import Corpus, Form, Token
from svodka.text.flags import Mark
from svodka.text.wordlists import word_hashes

# In content words: the part whose facts count, and the part in which another text may state them.
FACTS_LEAD, _SEARCHED = 40, 120
NO_FACT = -1
_THE = hash_strings(["the"])[0]


class Fact(IntEnum):
    PLACE = 0
    PERSON = auto()
    # An organisation, a product, or a name of unknown kind.
    OTHER_NAME = auto()
    # A number that says which one is meant: «школа № 5», "flight 370".
    IDENTIFIER = auto()
    # Any other number but a day. It may change while the event stays the same.
    QUANTITY = auto()


def lead_facts(words: ContentWords) -> ChannelMatrix:
    """A row of terms for each article; in the channel of each `Fact`, those of its lead weigh 1."""
    corpus, kinds = words.corpus, fact_kinds(words)
    # The 5 of «школа № 5» is another term than that of «5 октября».
    terms = 2 * corpus.vocabulary.term_of_form[corpus.forms[words.tokens]]
    terms += kinds == Fact.IDENTIFIER
    is_fact = np.zeros(2 * len(corpus.vocabulary.term_hashes), bool)
    is_fact[terms[kinds != NO_FACT]] = True

    used = np.flatnonzero(is_fact[terms] & (words.places < _SEARCHED))
    width = len(is_fact)
    entries = words.articles[used].astype(np.int64) * width + terms[used]
    # A term has the kind of its first use in the article.
    firsts, _ = numbered(entries)
    entries, kinds = entries[firsts], kinds[used[firsts]]
    # The kind of a name is often unknown, so one more channel has all that is no quantity.
    channels = [*(kinds == kind for kind in Fact), (kinds != NO_FACT) & (kinds != Fact.QUANTITY)]
    return ChannelMatrix.build(entries // width, entries % width, channels, len(corpus))


def fact_kinds(words: ContentWords) -> Ints:
    """Each word's `Fact`; NO_FACT for other words, and for all past the lead."""
    lead = np.flatnonzero(words.places < FACTS_LEAD)
    corpus, tokens = words.corpus, words.tokens[lead]
    roles, flags = Roles.of(corpus, tokens), corpus.vocabulary.flags[corpus.forms[tokens]]
    kinds = np.full(len(tokens), NO_FACT, np.int8)
    names = np.flatnonzero(roles.name | words.opening_names[lead])
    kinds[names[~_are_outlets(corpus, tokens[names])]] = Fact.OTHER_NAME
    kinds[roles.name & (flags & Form.PERSON != 0)] = Fact.PERSON
    kinds[roles.place] = Fact.PLACE
    numbers = np.flatnonzero(roles.number & ~roles.day)
    identifiers = _are_identifiers(corpus, tokens[numbers])
    kinds[numbers] = np.where(identifiers, Fact.IDENTIFIER, Fact.QUANTITY)
    all_kinds = np.full(len(words.tokens), NO_FACT, np.int8)
    all_kinds[lead] = kinds
    return all_kinds


def _are_outlets(corpus: Corpus, names: Ints) -> Bools:
    """The names that closely follow a word such as «сообщает», or stand apart as "(AP)" does."""
    found = np.isin(corpus.marks[names], [m << 4 | m for m in (Mark.BRACKET, Mark.SIGN)])
    for distance in (1, 2):
        found |= _has_neighbour(corpus, names, -distance, "citing_before")
    return found


def _are_identifiers(corpus: Corpus, numbers: Ints) -> Bools:
    """The numbers that say which thing is meant, and do not count things."""
    before, after = np.maximum(numbers - 1, 0), np.minimum(numbers + 1, len(corpus.forms) - 1)
    mark_before, mark_after = corpus.marks[numbers] >> 4, corpus.marks[numbers] & 15
    is_after_name = corpus.flags[before] & Token.NAME != 0
    # «Дом 12», "flight 370", «улица Ленина, 12».
    found = _has_neighbour(corpus, numbers, -1, "story_numbered") & (mark_before != Mark.COMMA)
    found |= is_after_name & (mark_before == Mark.COMMA)
    # But not «в доме 12 квартир», nor "on the bus 12 people".
    is_noun = corpus.vocabulary.flags[corpus.forms[after]] & (Form.NOUN | Form.ADJECTIVE) != 0
    is_determined = corpus.vocabulary.form_hashes[corpus.forms[before - 1]] == _THE
    found &= ~((is_noun | is_determined) & (mark_after == Mark.SPACE))
    # «Ту-154», «5-я школа», "12 Elm Street".
    found |= is_after_name & (mark_before == Mark.HYPHEN)
    is_ordinal = (mark_after == Mark.HYPHEN) & (np.diff(corpus.token_spans[after])[:, 0] <= 2)
    found |= is_ordinal & _has_neighbour(corpus, numbers, 2, "story_numbered")
    found |= _has_neighbour(corpus, numbers, 2, "story_streets") & (
        corpus.flags[after] & Token.NAME != 0
    )
    is_signed = corpus.flags[numbers] & Token.AFTER_PUNCTUATION != 0
    for place in np.flatnonzero(found | is_signed).tolist():
        begin = corpus.token_spans[numbers[place], 0]
        field = corpus.sentence_field(corpus.token_sentences[numbers[place]])
        has_sign = field[max(begin - 2, 0) : begin].rstrip().endswith(("№", "#"))
        # A number in words always counts.
        found[place] = (found[place] or has_sign) and field[begin].isdigit()
    return found


def _has_neighbour(corpus: Corpus, tokens: Ints, step: int, name: str) -> Bools:
    """Whether the word at that distance from each token has its form or lemma in a word list."""
    vocabulary, listed = corpus.vocabulary, word_hashes(name)
    neighbours = np.clip(tokens + step, 0, len(corpus.forms) - 1)
    forms = corpus.forms[neighbours]
    is_listed = among(vocabulary.lemma_hashes[vocabulary.lemma_of_form[forms]], listed)
    is_listed |= among(vocabulary.form_hashes[forms], listed)
    return is_listed & (corpus.token_sentences[neighbours] == corpus.token_sentences[tokens])
