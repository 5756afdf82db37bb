"""Writing a key phrase the way a heading needs it: in the nominative, in ordinary letter case."""

import re
from collections import Counter
from itertools import compress

from svodka.arrays import Ints
from svodka.stages.ordering.grammar import name_in_nominative, phrase_in_nominative
from svodka.text import Corpus, Form, Token

_RUSSIAN = re.compile("[а-яё]", re.IGNORECASE)
# What may stand between the words of a phrase; a quotation mark or a bracket may not.
_PLAIN = re.compile(r"[\w\s'’.&-]+")
# A participle or an adverb at the end, but not "seed", "family" or "rally".
_ENGLISH_NO_NOUN = re.compile(r"\b[a-z]{2,}(?:[^e\W]ed|[^iplaoe\W]ly|[a-z]ally|[tv]ely)$")
_LONGEST_ACRONYM = 4


def word_phrase(corpus: Corpus, begins: Ints, length: int) -> str | None:
    """The phrase that is mentioned at `begins`; None if its words make no noun phrase."""
    # Running text shows the letter case better than a headline or the start of a sentence.
    calm = begins[~corpus.in_title[begins] & (corpus.flags[begins] & Token.OPENING == 0)]
    mentions = [_spelling(corpus, begin, length) for begin in (calm if len(calm) else begins)]
    written = Counter(mentions).most_common(1)[0][0]
    begin = (calm if len(calm) else begins)[mentions.index(written)]
    flags = corpus.flags[begin : begin + length]
    forms = corpus.vocabulary.flags[corpus.forms[begin : begin + length]]

    if not _PLAIN.fullmatch(written):
        return None
    if not _RUSSIAN.search(written):
        return None if _ENGLISH_NO_NOUN.search(written) else written
    every = [_spelling(corpus, begin, length) for begin in begins]
    if (flags & Token.NAME).all() and not (flags[1:] & Token.NAME_START).any():
        opening = corpus.flags[begins] & Token.OPENING != 0
        return name_in_nominative(every, list(compress(every, opening)))
    # A person's name alone makes a better heading than with the word before it.
    if (forms[1:] & Form.PERSON)[flags[1:] & Token.NAME != 0].any():
        return None
    return phrase_in_nominative(written.split(), [mention.split() for mention in every])


def _spelling(corpus: Corpus, begin: int, length: int) -> str:
    """The mention without the capitals that only its place gave it."""
    text = " ".join(corpus.token_text(begin, begin + length).split())
    shouted = corpus.sentence_text(corpus.token_sentences[begin]).isupper()
    if text.isascii() and not shouted and (corpus.flags[begin : begin + length] & Token.NAME).any():
        return text
    for token in range(begin, begin + length):
        word, flags = corpus.token_text(token), corpus.flags[token]
        proper = corpus.vocabulary.flags[corpus.forms[token]] & (Form.PROPER | Form.UNKNOWN)
        loud = word.isupper() and len(word) > _LONGEST_ACRONYM
        if shouted and proper:
            text = text.replace(word, word.title() if loud else word, 1)
        elif shouted or (not flags & Token.NAME and (word.istitle() or loud)):
            text = text.replace(word, word.lower(), 1)
    return text
