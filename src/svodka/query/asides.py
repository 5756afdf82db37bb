"""Finding the words that are on an article's page but not part of its story.

These are «Читайте также» with its links, appeals to subscribe, and the source's footer.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Ints, among, hash_strings, range_sums, ranges
from svodka.text import Corpus, Token

# In words.
_LONGEST_LINE_OF_LINKS = 60
_LONGEST_HEADLINE = 25
_MOST_LINKS = 15


def find_asides(corpus: Corpus) -> Bools:
    """For each token, whether it is in an aside."""
    aside = np.zeros(len(corpus.forms), bool)
    appeals, _ = _find_cues(corpus, _cues()["appeals"])
    aside[ranges(appeals, corpus.sentence_starts[corpus.token_sentences[appeals] + 1])] = True
    begins, ends = _find_cues(corpus, _cues()["links"])
    if len(begins):
        lines = np.append(np.flatnonzero(corpus.has(Token.PARAGRAPH_START)), len(aside))
        for begin, end in zip(begins.tolist(), ends.tolist(), strict=True):
            if not aside[begin]:
                aside[begin : _end_of_links(corpus, lines, end)] = True
    return aside | np.repeat(_footers(corpus, aside), np.diff(corpus.sentence_starts))


@cache
def _cues() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _find_cues(corpus: Corpus, cues: Sequence[str]) -> tuple[Ints, Ints]:
    """The first token of each cue that opens with a capital in a text, and the one after it."""
    spelled = [hash_strings(cue.removesuffix(":").split()) for cue in cues]
    hashes = corpus.vocabulary.form_hashes
    openers = np.flatnonzero(among(hashes, np.array([words[0] for words in spelled]))[corpus.forms])
    stands_out = (corpus.flags[openers] & (Token.CAPITALISED | Token.PARAGRAPH_START)) != 0
    openers = openers[stands_out & ~corpus.in_title[openers]]
    limits = corpus.article_starts[corpus.token_articles[openers] + 1]
    ends = np.zeros(len(openers), np.int64)
    for cue, words in zip(cues, spelled, strict=True):
        end = openers + len(words)
        found = end <= limits
        for offset, word in enumerate(words):
            found[found] = hashes[corpus.forms[openers[found] + offset]] == word
        if cue.endswith(":"):
            parted = (corpus.flags.take(end, mode="clip") & Token.AFTER_PUNCTUATION) != 0
            found &= parted | (end == limits)
        ends[found] = end[found]
    return openers[ends > 0], ends[ends > 0]


def _end_of_links(corpus: Corpus, lines: Ints, cue_end: int) -> int:
    """`lines` are the first tokens of all lines."""
    limit = int(corpus.article_starts[corpus.token_articles[cue_end - 1] + 1])
    if cue_end == limit:
        return limit
    # The first link stands on the cue's line or else on the next.
    line = np.searchsorted(lines, cue_end, side="right")
    first_end = int(corpus.sentence_starts[corpus.token_sentences[cue_end] + 1])
    # More sentences on that line are the article going on, unless they are few and the last.
    runs_on = first_end < lines[line] and lines[line - 1] != cue_end and lines[line] < limit
    if runs_on or lines[line] - cue_end > _LONGEST_LINE_OF_LINKS:
        return first_end
    starts = lines[line : line + _MOST_LINKS]
    starts = starts[starts <= limit]
    is_short = np.diff(starts) <= _LONGEST_HEADLINE
    # Under a heading of its own, short lines that end the article are links even with full stops.
    if lines[line - 1] == cue_end and starts[-1] == limit and is_short.all():
        return limit
    for begin, end, short in zip(starts.tolist(), starts[1:].tolist(), is_short, strict=False):
        if not short or _ends_with_full_stop(corpus, corpus.token_sentences[end - 1]):
            return begin
    return int(starts[-1])


def _ends_with_full_stop(corpus: Corpus, sentence: int) -> bool:
    return corpus.sentence_text(sentence).rstrip('»"”)').endswith(".")


def _footers(corpus: Corpus, aside: Bools) -> Bools:
    """The boilerplate sentences that end an article. Repeated background inside it is story."""
    story = ~corpus.boilerplate & ~aside[corpus.sentence_starts[1:] - 1]
    ends = corpus.article_sentences[corpus.sentence_articles + 1]
    return corpus.boilerplate & (range_sums(story, np.arange(len(story)), ends) == 0)
