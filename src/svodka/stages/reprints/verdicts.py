"""Deciding whether two articles are the same text, by their bodies and their titles."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, batches, distinct, ranges, segment_sums, starts_of
from svodka.messages import Message
from svodka.similarity.fingerprints import Fingerprints
from svodka.stages.reprints.lexicon import Lexicon
from svodka.stages.reprints.shingled import SHORT_BODY, Overlap, ShingledCorpus, overlap
from svodka.stages.reprints.templates import facts_exchanged, facts_replaced
from svodka.workers import Workers

# Shares of the shorter article that must stand in the longer one.
_SIMILAR_TEXT = 0.5
_COPIED_UNDER_SAME_TITLE = 0.6
_COPIED = 0.7
_COPIED_WHOLE = 0.9
# Shares of the longer article: below these the shorter one is a mere item or aside in it.
_PART = 0.2
_PART_UNDER_UNRELATED_TITLE = 0.4
_MOST = 0.6
# Shares of a title's words.
_SAME = 0.9
_SIMILAR = 0.45
_RELATED = 0.3
# Numbers of words.
_EDITED_OPENING = 3
_HEADER = 12
_ITEM = 8
_SENTENCE = 20
_PARAGRAPH = 40

_BATCH_TOKENS = 500_000


@dataclass(frozen=True)
class Verdicts:
    """Whether articles are copies of one another, with an entry for each pair."""

    longer: Ints
    # Much of the shorter one stands in the longer one, and no fact differs.
    similar: Bools
    copies: Bools
    # The shorter one could be one item of the longer one, between these of its own words.
    item: Bools
    item_begin: Ints
    item_end: Ints

    @classmethod
    def of(cls, shingled: ShingledCorpus, first: Ints, second: Ints, workers: Workers) -> Self:
        swap = shingled.sizes[first] > shingled.sizes[second]
        shorter, longer = np.where(swap, second, first), np.where(swap, first, second)
        tokens, _ = shingled.corpus.tokens_of(distinct(np.append(first, second)))
        lexicon = Lexicon.of(shingled.corpus, tokens)
        parts = workers.threads(
            lambda batch: _judge(shingled, lexicon, shorter[batch], longer[batch]),
            batches(shingled.sizes[shorter] + shingled.sizes[longer], _BATCH_TOKENS),
            Message("digest.comparing_reprints"),
        )
        return cls(longer, *map(np.concatenate, zip(*parts, strict=True)))

    def links(self, count: int) -> Bools:
        """The copies, less those that tie a round-up to its items, which lie apart in it."""
        first_end, last_begin = np.full(count, np.iinfo(np.int64).max), np.zeros(count, np.int64)
        np.minimum.at(first_end, self.longer[self.item], self.item_end[self.item])
        np.maximum.at(last_begin, self.longer[self.item], self.item_begin[self.item])
        round_up = last_begin + _EDITED_OPENING >= first_end
        return self.copies & ~(self.item & round_up[self.longer])


def _judge(
    shingled: ShingledCorpus, lexicon: Lexicon, shorter: Ints, longer: Ints
) -> tuple[Bools, Bools, Bools, Ints, Ints]:
    corpus = shingled.corpus
    short, long = overlap(shingled, shorter, longer), overlap(shingled, longer, shorter)
    tokens, _ = corpus.tokens_of(distinct(np.append(shorter, longer)))
    stems = lexicon.stem_sets(tokens)
    similar = short.share >= _SIMILAR_TEXT
    similar &= ~facts_exchanged(lexicon, np.stack([shorter, longer]), (short, long), stems)
    similar[similar] = ~facts_replaced(shingled, lexicon, shorter[similar], longer[similar])

    titles = Titles.of(lexicon, shorter, longer, stems)
    one_source = (corpus.sources[shorter] == corpus.sources[longer]) & (corpus.sources[longer] != 0)
    # A paywall's or a player's notice may stand in place of two different bodies.
    ends_in_notice = corpus.boilerplate[corpus.article_sentences[shorter + 1] - 1]
    may_be_stub = one_source | ends_in_notice | (short.words < _SENTENCE)
    similar &= ~(titles.longer_unrelated & titles.shorter_unrelated & may_be_stub)

    copied = np.where(
        titles.same,
        short.share >= _COPIED_UNDER_SAME_TITLE,
        # What two posts of one source share is more likely its notice than a copied text.
        (short.share >= np.where(one_source, _COPIED_WHOLE, _COPIED))
        & _shares_opening(short, long, titles.different, one_source)
        & _is_main_part(short, long, titles.longer_unrelated),
    )
    # In a text of a few words, every word counts.
    long_enough = np.minimum(short.words, long.words) >= SHORT_BODY
    copied = np.where(long_enough, copied, (short.share == 1) & (long.share == 1))
    item = (short.share >= _MOST) & (short.words >= _ITEM) & (long.share < _COPIED) & ~titles.same
    return similar, similar & copied, item, long.begin, long.end


def _shares_opening(short: Overlap, long: Overlap, other_titles: Bools, one_source: Bools) -> Bools:
    """Articles that share only a quotation or background each open in their own words."""
    own_opening = np.minimum(short.begin, long.begin)
    allowed = np.where(other_titles, _EDITED_OPENING, _HEADER)
    # In a single sentence the first words are its subject.
    return own_opening <= np.where(one_source | (short.words < _SENTENCE), 0, allowed)


def _is_main_part(short: Overlap, long: Overlap, unrelated_title: Bools) -> Bools:
    """The shorter article is the longer one's beginning, or enough of its middle."""
    leading = long.begin <= _HEADER
    enough = long.share >= np.where(unrelated_title, _PART_UNDER_UNRELATED_TITLE, _PART)
    teaser = leading & ~unrelated_title & (short.words >= _SENTENCE)
    # One sentence deep in a later article is its background.
    weighty = (short.words >= _PARAGRAPH) | (long.share >= _MOST)
    weighty |= (short.words >= _SENTENCE) & (short.share >= _COPIED_WHOLE)
    return teaser | (enough & (leading | weighty))


@dataclass(frozen=True)
class Titles:
    """How alike two titles are, with an entry for each pair. All is false if one is missing."""

    same: Bools
    different: Bools
    # This article's title has little to do with anything in the other article.
    shorter_unrelated: Bools
    longer_unrelated: Bools

    @classmethod
    def of(cls, lexicon: Lexicon, shorter: Ints, longer: Ints, stems: Fingerprints) -> Self:
        """Compare the titles of the pairs. `stems` are those of the whole articles."""
        corpus, articles = lexicon.corpus, distinct(np.append(shorter, longer))
        titles = lexicon.stem_sets(
            ranges(corpus.article_starts[articles], corpus.body_starts[articles])
        )
        shares = _share(lexicon, shorter, longer, titles), _share(lexicon, longer, shorter, titles)
        return cls(
            same=np.fmax(*shares) >= _SAME,
            different=np.maximum(*shares) < _SIMILAR,
            shorter_unrelated=_share(lexicon, shorter, longer, stems) < _RELATED,
            longer_unrelated=_share(lexicon, longer, shorter, stems) < _RELATED,
        )


def _share(lexicon: Lexicon, articles: Ints, others: Ints, stems: Fingerprints) -> Floats:
    """The share of each title's words that are among the other article's `stems`; NaN if none."""
    corpus = lexicon.corpus
    lengths = corpus.title_lengths[articles]
    tokens = ranges(corpus.article_starts[articles], corpus.body_starts[articles])
    informative = lexicon.is_content(tokens)
    found = stems.has(np.repeat(others, lengths), lexicon.stems(tokens)) & informative
    total = segment_sums(informative, starts_of(lengths))
    return segment_sums(found, starts_of(lengths)) / np.where(total, total, np.nan)
