"""Analysed text: the arrays that every stage reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    combine,
    hash_ranges,
    numbered,
    owners,
    ranges,
    segment_sums,
    starts_of,
)
from svodka.text.flags import Form, Token
from svodka.text.markup import readable
from svodka.text.vocabulary import Vocabulary

# Two articles of a source often share background; three seldom do.
_ARTICLES = 3
# Without a source's name the repeats may be different outlets quoting one statement.
_ARTICLES_WITHOUT_SOURCE = 8
# If what an article repeats is most of it, and is more statements or words than a notice
# has, the article is a copy instead.
_STATEMENT_WORDS = 7
_LONGEST_NOTICE = 60


@dataclass(frozen=True, repr=False)
class Corpus:
    """Analysed articles, as flat arrays of their tokens and sentences.

    The tokens of all articles lie end to end; in each article the title's come first.
    A span is a pair of character offsets into the article's title or text, whichever holds the
    token or sentence. A title is one sentence.
    """

    vocabulary: Vocabulary

    # For each article. Titles and texts have their markup masked; offsets hold for the originals.
    titles: list[str]
    texts: list[str]
    languages: Ints
    # Seconds since 1970, or NaN.
    times: Floats
    # False for a date without a time, and for no date.
    has_time: Bools
    # A hash of the source's name or else of the link's host; 0 if there is neither.
    sources: Hashes
    # A hash of the link, or 0.
    links: Hashes
    article_starts: Ints
    title_lengths: Ints

    # For each token.
    forms: Ints
    flags: NDArray[np.uint8]
    # The `Mark` before the token in the upper four bits, and the one after it in the lower.
    marks: NDArray[np.uint8]
    token_spans: Ints

    # For each sentence.
    sentence_starts: Ints
    sentence_spans: Ints
    # The code of the last character, which distinguishes a statement from a question or a heading.
    sentence_endings: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.titles)

    def has(self, flag: int) -> Bools:
        """The tokens that have any of the given `Token` flags."""
        return (self.flags & flag) != 0

    def form_has(self, flag: int) -> Bools:
        """The tokens whose form has any of the given `Form` flags."""
        return (self._form_flags & flag) != 0

    def listed(self, name: str) -> Bools:
        """The tokens whose form, as written, is in one of the word lists."""
        return self.vocabulary.listed(name).take(self.forms)

    @cached_property
    def _form_flags(self) -> NDArray[np.uint16]:
        return self.vocabulary.flags.take(self.forms)

    @cached_property
    def terms(self) -> Ints:
        return self.vocabulary.term_of_form.take(self.forms)

    @cached_property
    def token_articles(self) -> Ints:
        return owners(self.article_starts)

    @cached_property
    def token_sentences(self) -> Ints:
        return owners(self.sentence_starts)

    @cached_property
    def body_starts(self) -> Ints:
        return self.article_starts[:-1] + self.title_lengths

    @cached_property
    def in_title(self) -> Bools:
        mask = np.zeros(len(self.forms), bool)
        mask[ranges(self.article_starts[:-1], self.body_starts)] = True
        return mask

    @cached_property
    def article_sentences(self) -> Ints:
        """The `starts` of the articles among the sentences."""
        return np.searchsorted(self.sentence_starts, self.article_starts)

    @cached_property
    def sentence_articles(self) -> Ints:
        return owners(self.article_sentences)

    @cached_property
    def sentence_in_title(self) -> Bools:
        return self.in_title[self.sentence_starts[:-1]]

    @cached_property
    def sentence_hashes(self) -> Hashes:
        """Equal for sentences of the same words, whatever their case and punctuation."""
        words = self.vocabulary.form_hashes.take(self.forms)
        return hash_ranges(words, self.sentence_starts[:-1], self.sentence_starts[1:])

    @cached_property
    def boilerplate(self) -> Bools:
        """The sentences that a source attaches to many of its articles in this corpus."""
        return _find_boilerplate(self)

    @cached_property
    def content(self) -> Bools:
        """The tokens that say what an article is about: no stop words, no boilerplate."""
        stop = self.form_has(Form.STOP) & ~self.has(Token.NAME)
        return ~stop & ~np.repeat(self.boilerplate, np.diff(self.sentence_starts))

    def remembered(self, find: Callable[[Self], Bools]) -> Bools:
        """The mask that `find` gives for this corpus, found once for all the stages that ask."""
        if find not in self._masks:
            self._masks[find] = find(self)
            self._masks[find].flags.writeable = False
        return self._masks[find]

    @cached_property
    def _masks(self) -> dict[object, Bools]:
        return {}

    def sentence_field(self, sentence: int) -> str:
        """The masked title or text that the sentence's span points into."""
        fields = self.titles if self.sentence_in_title[sentence] else self.texts
        return fields[self.sentence_articles[sentence]]

    def sentence_text(self, sentence: int) -> str:
        begin, end = self.sentence_spans[sentence].tolist()
        return readable(self.sentence_field(sentence)[begin:end])

    def token_text(self, first: int, end: int | None = None) -> str:
        """A token, or the tokens from `first` up to `end` of one sentence, as written."""
        last = first if end is None else end - 1
        field = self.sentence_field(self.token_sentences[first])
        return readable(field[self.token_spans[first, 0] : self.token_spans[last, 1]])

    def tokens_of(self, articles: Ints) -> tuple[Ints, Ints]:
        """The tokens of the given articles end to end, and their `starts`."""
        begins, ends = self.article_starts[articles], self.article_starts[articles + 1]
        return ranges(begins, ends), starts_of(ends - begins)

    def take(self, articles: Ints) -> Self:
        """The corpus of the given articles, with the same vocabulary."""
        tokens, starts = self.tokens_of(articles)
        sentences = ranges(self.article_sentences[articles], self.article_sentences[articles + 1])
        return type(self)(
            self.vocabulary,
            [self.titles[article] for article in articles.tolist()],
            [self.texts[article] for article in articles.tolist()],
            self.languages[articles],
            self.times[articles],
            self.has_time[articles],
            self.sources[articles],
            self.links[articles],
            starts,
            self.title_lengths[articles],
            self.forms.take(tokens),
            self.flags.take(tokens),
            self.marks.take(tokens),
            self.token_spans.take(tokens, axis=0),
            starts_of(self.sentence_starts[sentences + 1] - self.sentence_starts[sentences]),
            self.sentence_spans.take(sentences, axis=0),
            self.sentence_endings[sentences],
        )


def _find_boilerplate(corpus: Corpus) -> Bools:
    """The sentences that one source repeats in articles that are otherwise different."""
    articles, starts = corpus.sentence_articles, corpus.article_sentences
    lengths = np.diff(corpus.sentence_starts)
    in_body = ~corpus.sentence_in_title
    _, passages = numbered(combine(corpus.sources[articles], corpus.sentence_hashes))
    needed = np.where(corpus.sources[articles] == 0, _ARTICLES_WITHOUT_SOURCE, _ARTICLES)
    repeated = in_body & (np.bincount(passages)[passages] >= needed)

    # Articles differ if the sentences that they do not repeat differ.
    own_text = np.zeros(len(corpus), np.uint64)
    np.add.at(own_text, articles[~repeated], corpus.sentence_hashes[~repeated])
    repeated_words = segment_sums(lengths * repeated, starts)
    own_words = segment_sums(lengths * (in_body & ~repeated), starts)
    statements = segment_sums(repeated & (lengths >= _STATEMENT_WORDS), starts)
    is_long = (statements > np.where(corpus.sources == 0, 1, 2)) | (
        repeated_words > _LONGEST_NOTICE
    )
    is_copy = (own_words == 0) | (is_long & (repeated_words > own_words))
    in_originals = repeated & ~is_copy[articles]
    different = _count_distinct(
        passages[in_originals], own_text[articles[in_originals]], len(passages)
    )
    return repeated & (different[passages] >= needed)


def _count_distinct(groups: Ints, values: Hashes, size: int) -> Ints:
    firsts, _ = numbered(combine(groups.astype(np.uint64), values))
    return np.bincount(groups[firsts], minlength=size)
