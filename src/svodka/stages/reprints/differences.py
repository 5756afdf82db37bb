"""Comparing two near copies word by word, to see whether the later one says otherwise."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz.distance import OSA, Indel

from svodka.arrays import Bools, among, hash_strings
from svodka.stages.reprints.changed_figures import changed_figure, is_regrouped, numeral
from svodka.stages.reprints.changes import (
    Change,
    Edit,
    likeliest_reading,
    listed,
    pattern,
    rules,
    with_neighbours,
    words_of,
)
from svodka.text import Corpus, Form, Token
from svodka.text.wordlists import word_list

# An edit of more words than this rewrites a phrase, and its words cannot be compared one by one.
_LONGEST_EDIT = 5
# The unchanged words that an edit must have beside it.
_CONTEXT_WORDS = 3
# Headlines are often written anew; they are compared only if this share of the words is the same.
_SAME_HEADLINE = 0.5
# A report says what it is about in its title and in this many first words.
_OPENING_WORDS = 25


def is_changeable(corpus: Corpus) -> Bools:
    """The forms that a correction most often changes: numbers and negations."""
    negations = among(corpus.vocabulary.form_hashes, hash_strings(list(listed("negations"))))
    return negations | corpus.vocabulary.has(Form.NUMBER)


@dataclass(frozen=True)
class Differences:
    """How a later article differs from an earlier one."""

    # The share of the shorter article's words that the other has in the same order.
    shared: float
    edits: list[Edit]
    # Both have a headline, and the two are not alike.
    other_headline: bool

    @classmethod
    def between(
        cls, corpus: Corpus, earlier: int, later: int, least_shared: float
    ) -> "Differences":
        """Compare word forms. Articles that share less than `least_shared` get no list of edits."""
        starts, bodies = corpus.article_starts, corpus.body_starts
        compared, shared, size, other_headline = [], 0, 0, False
        for begins, ends in ((starts, bodies), (bodies, starts[1:])):
            old, new = (range(begins[at], ends[at]) for at in (earlier, later))
            same, spans = _align(*(corpus.forms[r.start : r.stop].tolist() for r in (old, new)))
            shorter = min(len(old), len(new))
            if begins is starts and same < _SAME_HEADLINE * shorter:
                other_headline = True
            elif shorter:
                shared, size = shared + same, size + shorter
                compared.append((old, new, spans))
        edits = []
        for old, new, spans in compared if shared >= least_shared * size else ():
            for removed, added, is_local in spans:
                before, after = old[removed], new[added]
                change = _classify(corpus, before, after) if is_local else Change.PASSAGE
                token = min(after.start, new.stop - 1)
                place = token - int(bodies[later])
                edits.append(Edit(change, token, place < 0, place < _OPENING_WORDS))
        return cls(shared / max(size, 1), edits, other_headline)

    def of_kind(self, *changes: Change) -> list[Edit]:
        return [edit for edit in self.edits if edit.change in changes]


def _align(old: list[int], new: list[int]) -> tuple[int, Iterator[tuple[slice, slice, bool]]]:
    """The number of common words, and each edit: its two sides and whether it is a local one."""
    blocks = [(b.a, b.b, b.size) for b in Indel.editops(old, new).as_matching_blocks()]
    *common, end = blocks

    def spans() -> Iterator[tuple[slice, slice, bool]]:
        old_at = new_at = context = 0
        for old_start, new_start, size in [*common, end]:
            removed, added = old_start - old_at, new_start - new_at
            # One common word amid longer edits is a coincidence.
            if size == 1 and max(removed, added) > _LONGEST_EDIT:
                continue
            if removed or added:
                is_local = max(removed, added) <= _LONGEST_EDIT and context + size >= _CONTEXT_WORDS
                yield slice(old_at, old_start), slice(new_at, new_start), is_local
            old_at, new_at, context = old_start + size, new_start + size, size

    return sum(size for _, _, size in common), spans()


def _classify(corpus: Corpus, before: range, after: range) -> Change:
    """What the replacement of some tokens by others does; either side may be empty."""
    old, new = words_of(corpus, before), words_of(corpus, after)
    if "".join(old) == "".join(new) and not any(word[0].isdigit() for word in old):
        return Change.SPELLING
    if old and new and is_regrouped(corpus, before, after):
        return Change.SPELLING
    if not (old and new) and _is_sentence(corpus, before or after):
        return Change.PASSAGE
    negated = sum(_is_negation(corpus, token) for token in (*before, *after)) % 2 == 1
    lost, gained = _unmatched(old, new), _unmatched(new, old)
    # «Не одобрил» for «отклонил» says the same, and so does «нельзя» for «не разрешено».
    opposed = any(_are_opposite(one, other) for one in old for other in new)
    if opposed and not (negated and len(old) + len(new) > 2):
        return Change.REVERSAL
    if negated and not opposed and not (lost or gained):
        return Change.REVERSAL
    if old and new and (figure := changed_figure(corpus, before, after, lost + gained)):
        return figure
    if not (lost or gained) and len(old) == len(new):
        return Change.SPELLING
    if lost and gained:
        if _has_name(corpus, before, lost) and _has_name(corpus, after, gained):
            return Change.NAME
        if len(old) == len(new) == 1 and not any(map(pattern("reporting_verbs").match, old + new)):
            return Change.WORD
    return Change.STYLE


def _is_negation(corpus: Corpus, token: int) -> bool:
    previous, word, following = with_neighbours(corpus, token)
    if word == "t":
        return previous.endswith("n")
    return word in listed("negations") and following not in listed("not_negated")


def _is_sentence(corpus: Corpus, tokens: range) -> bool:
    sentence = corpus.token_sentences[tokens[-1]]
    return corpus.sentence_starts[sentence] >= tokens.start and (
        corpus.sentence_starts[sentence + 1] == tokens.stop
    )


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """The content words that the other side lacks, even in another form or misspelt."""
    stop_words, negations = word_list("stop_words"), listed("negations")
    return [
        word
        for word in words
        if len(word) > 1
        and word not in stop_words
        and word not in negations
        and not numeral(word)[0].isdigit()
        and not any(_are_alike(word, other) for other in others)
    ]


def _are_alike(one: str, other: str) -> bool:
    """Two forms of a word, or a word and a slip of the pen."""
    shorter = min(len(one), len(other))
    # The first letters of a word are its abbreviation: "Jan" and "January".
    stem = max(shorter - 3, min(shorter, 4), 3)
    slips = 1 if shorter < 8 else 2
    return one[:stem] == other[:stem] or OSA.distance(one, other, score_cutoff=slips) <= slips


def _are_opposite(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.removesuffix(short) in rules()["negative_prefixes"]:
        return True
    ours, theirs = _polarities(one), _polarities(other)
    return not ours & theirs and any((pair, 1 - side) in theirs for pair, side in ours)


@lru_cache(maxsize=50_000)
def _polarities(word: str) -> frozenset[tuple[int, int]]:
    """The pairs of opposites that hold the word, each with the side that it is on."""
    patterns = _opposites(word.isascii())
    return frozenset((pair, side) for pair, side, words in patterns if words.fullmatch(word))


@cache
def _opposites(english: bool) -> list[tuple[int, int, re.Pattern[str]]]:
    return [
        (pair, side, re.compile(words))
        for pair, patterns in enumerate(rules()["opposites"])
        for side, words in enumerate(patterns)
        if words.isascii() == english
    ]


def _has_name(corpus: Corpus, tokens: range, words: list[str]) -> bool:
    return any(
        word in words and corpus.flags[token] & Token.CAPITALISED
        for token, word in zip(tokens, words_of(corpus, tokens), strict=True)
    )


def is_russian_verb(corpus: Corpus, token: int) -> bool:
    reading = likeliest_reading(corpus.vocabulary.forms[corpus.forms[token]])
    return bool(reading) and reading.tag.POS in ("VERB", "INFN", "PRTS")
