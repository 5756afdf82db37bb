"""Finding the words that are on an article's page but not part of its story.

These are «Читайте также» with its links, and the source's appeals to follow it. Each article is
judged by its own words alone, so that a query matches it whatever else is read with it.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from svodka.arrays import Bools, Ints, distinct, ranges
from svodka.query.phrases import find_phrases, union
from svodka.text import Corpus, Token
from svodka.text.markup import FILLER

# In words.
_LONGEST_LINE_OF_LINKS = 60
_LONGEST_HEADLINE = 25
_LONGEST_APPEAL = 45
_LONGEST_SIGNATURE = 3
_MOST_LINKS = 15
# A slogan without a call to act is an appeal only among this many last sentences.
_CLOSING_SENTENCES = 4


def find_asides(corpus: Corpus) -> Bools:
    """For each token, whether it is in an aside."""
    return corpus.remembered(_find_asides)


def _find_asides(corpus: Corpus) -> Bools:
    aside = np.zeros(len(corpus.forms), bool)
    appeals, _ = _find_cues(corpus, _lists()["appeals"])
    appeals = np.append(appeals, _find_promotions(corpus))
    ends = corpus.sentence_starts[corpus.token_sentences[appeals] + 1]
    aside[ranges(_with_lead_ins(corpus, appeals), ends)] = True
    begins, ends = _find_cues(corpus, _lists()["links"])
    if len(begins):
        lines = np.append(np.flatnonzero(corpus.has(Token.PARAGRAPH_START)), len(aside))
        for begin, end in zip(begins.tolist(), ends.tolist(), strict=True):
            if not aside[begin]:
                aside[begin : _end_of_links(corpus, lines, end)] = True
    return aside


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """The alternatives of a list of patterns, in which PLATFORM is any of the platforms."""
    platform = rf"(?:{'|'.join(_lists()['platforms'])})\b"
    return re.compile("|".join(_lists()[name]).replace("PLATFORM", platform))


def _find_cues(corpus: Corpus, cues: list[str]) -> tuple[Ints, Ints]:
    """The first token of each cue that opens with a capital in a text, and the one after it."""
    parts = []
    for cue, begins in zip(
        cues, find_phrases(corpus, [cue.removesuffix(":") for cue in cues]), strict=True
    ):
        ends = begins + len(cue.split())
        counts = corpus.flags[begins] & (Token.CAPITALISED | Token.PARAGRAPH_START) != 0
        if cue.endswith(":"):
            is_last = ends == corpus.article_starts[corpus.token_articles[begins] + 1]
            counts &= is_last | (
                corpus.flags.take(ends, mode="clip") & Token.AFTER_PUNCTUATION != 0
            )
        parts.append(np.stack([begins, ends])[:, counts & ~corpus.in_title[begins]])
    begins, ends = np.hstack(parts)
    # Of two cues at one place, the longer comes first.
    order = np.lexsort((-ends, begins))
    return begins[order], ends[order]


def _with_lead_ins(corpus: Corpus, appeals: Ints) -> Ints:
    """Where each appeal begins, counting a question or the channel's name that leads up to it."""
    before = np.maximum(corpus.token_sentences[appeals] - 1, 0)
    begins, ends = corpus.sentence_starts[before], corpus.sentence_starts[before + 1]
    opens_line = corpus.flags[np.stack([begins, appeals])] & Token.PARAGRAPH_START != 0
    is_name = opens_line[0] & ~opens_line[1] & (ends - begins <= _LONGEST_SIGNATURE)
    # «Вестник. Подписаться», where the appeal is a bare link.
    is_name &= np.diff(corpus.sentence_starts)[corpus.token_sentences[appeals]] == 1
    is_lead_in = (ends == appeals) & (is_name | (corpus.sentence_endings[before] == ord("?")))
    is_lead_in &= before > corpus.article_sentences[corpus.token_articles[appeals]]
    return np.where(is_lead_in, begins, appeals)


def _find_promotions(corpus: Corpus) -> Ints:
    """The first tokens of the sentences that send the reader to the source's page on a platform."""
    tokens = union(find_phrases(corpus, _lists()["platforms"]))
    sentences = distinct(corpus.token_sentences[tokens])
    articles = corpus.sentence_articles[sentences]
    words = corpus.sentence_starts[sentences + 1] - corpus.sentence_starts[sentences]
    # The first sentence is the headline.
    is_fit = (sentences > corpus.article_sentences[articles]) & (words <= _LONGEST_APPEAL)
    is_closing = corpus.article_sentences[articles + 1] - sentences <= _CLOSING_SENTENCES
    found = [
        sentence
        for sentence, closing in zip(sentences[is_fit].tolist(), is_closing[is_fit], strict=True)
        if _is_promotion(corpus, sentence, closing)
    ]
    return corpus.sentence_starts[found]


def _is_promotion(corpus: Corpus, sentence: int, is_closing: bool) -> bool:
    text = corpus.sentence_text(sentence).lower().replace("ё", "е")
    if _pattern("credits").match(text):
        return True
    if _pattern("menus").fullmatch(text):
        # A lone name may be an item of a list of companies, unless it is a link.
        end = corpus.token_spans[corpus.sentence_starts[sentence + 1] - 1, 1]
        return "|" in text or FILLER * 8 in corpus.sentence_field(sentence)[end : end + 12]
    if _pattern("own_pages").search(text) or (is_closing and _pattern("slogans").search(text)):
        return not _pattern("reports").search(text)
    is_call = _pattern("calls").search(text) and _pattern("venues").search(text)
    return bool(is_call) and not _pattern("reports").search(text)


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
