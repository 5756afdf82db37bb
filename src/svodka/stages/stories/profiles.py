"""What is compared of each article: its words in several weightings, its phrases and facts."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, combine, run_starts
from svodka.errors import InputError
from svodka.messages import Message
from svodka.query.phrases import find_phrases
from svodka.stages.stories.channels import ChannelMatrix
from svodka.stages.stories.facts import lead_facts
from svodka.stages.stories.story_model import Rarities
from svodka.stages.stories.timeline import credible_times
from svodka.stages.stories.words import LONGEST_TEXT, ContentWords, Roles
from svodka.text import Corpus, Lang
from svodka.text.wordlists import word_list
from svodka.workers import SERIAL, Workers

# An item, an article and a place share one integer, so that a plain sort orders them all.
_ARTICLE_BITS, _PLACE_BITS = 21, LONGEST_TEXT.bit_length()
_ITEM_BITS = 63 - _ARTICLE_BITS - _PLACE_BITS
_MOST_ARTICLES = 2_000_000
_HOUR = 3600
# The column of `Profiles.text_features` that holds the log of the length.
LENGTH = 2

# The lengths, in content words, of the opening, the lead, and the part that phrases come from.
_OPENING, _LEAD, _PHRASES = 12, 30, 120
# A round-up is announced within this many first words.
_ROUND_UP_WORDS = 6
# The shipped rarities count as this many texts beside the window's own.
_PRIOR_TEXTS = 100
# The words of an event that fills the window keep this share of their general rarity.
_RARITY_KEPT = 0.25

# The weights of a word: a rounded fit of the gist's cosine to labelled stories. The shipped
# networks depend on them, so rebuild the model after a change.
_RARITY_POWER, _RARITY_SCALE = 1.6, 3
_POSITION_SCALE, _POSITION_POWER = 5, -0.4
_IN_HEAD, _REPEATED, _NUMBER_OR_DATE, _PLACE, _VERB_OR_ADJECTIVE = 1.2, 1.3, 1.35, 1.2, 0.8
# What a word loses if no other article has it, and if only the article's own source does.
_UNIQUE_DISCOUNT, _ONE_SOURCE_DECAY = 0.9, 1.2


@dataclass(frozen=True)
class _Sources:
    """Each article's source, as a number."""

    numbers: Ints
    # From 0 to 1: low if the source is unknown, or if nearly all articles have it.
    informativeness: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        _, numbers, counts = np.unique(corpus.sources, return_inverse=True, return_counts=True)
        informativeness = (corpus.sources != 0) * (1 - (counts[numbers] / len(corpus)) ** 4)
        return cls(numbers, informativeness.astype(np.float32))


@dataclass(frozen=True)
class _Occurrences:
    """The distinct items (words or phrases) of each article, in the order of the articles."""

    articles: Ints
    # The item's rank among all items.
    columns: Ints
    # Of the first use, among the article's content words.
    places: Ints
    counts: Ints
    # How many articles use the item.
    frequencies: Floats
    # From 0 to 1: low for what no other article has, and for what mostly one source uses.
    specificity: Floats

    @classmethod
    def count(cls, articles: Ints, items: Ints, places: Ints, sources: _Sources) -> Self:
        size = len(sources.numbers)
        if size > _MOST_ARTICLES:
            raise InputError(Message("stages.too_many_undated", count=size, limit=_MOST_ARTICLES))
        by_source = np.argsort(sources.numbers, kind="stable").astype(np.int32)
        keys = items.astype(np.int64) << _ARTICLE_BITS | np.argsort(by_source)[articles]
        keys = np.sort(keys << _PLACE_BITS | places)
        runs = run_starts(keys >> _PLACE_BITS)
        keys, counts = keys[runs[:-1]], np.diff(runs).astype(np.int16)
        places = (keys & (1 << _PLACE_BITS) - 1).astype(np.int16)
        keys >>= _PLACE_BITS
        items, articles = keys >> _ARTICLE_BITS, by_source[keys & (1 << _ARTICLE_BITS) - 1]

        starts = run_starts(items)
        frequencies = _run_lengths(starts)
        in_source = _run_lengths(run_starts(items << _ARTICLE_BITS | sources.numbers[articles]))
        one_source = (in_source - 1) / frequencies * sources.informativeness[articles]
        specificity = (1 - _UNIQUE_DISCOUNT / frequencies) * np.exp(-_ONE_SOURCE_DECAY * one_source)

        entries = np.arange(len(items), dtype=np.int32)
        by_article = csr_array((entries, articles, starts), (len(starts) - 1, size)).tocsc()
        order, columns = by_article.data, by_article.indices.astype(np.int32)
        per_entry = (values[order] for values in (places, counts, frequencies, specificity))
        return cls(articles[order], columns, *per_entry)


def _run_lengths(starts: Ints) -> Floats:
    """For each element, the length of its run."""
    lengths = np.diff(starts)
    return np.repeat(lengths.astype(np.float32), lengths)


class Channel(IntEnum):
    """The weightings of `Profiles.words`."""

    # The weighting that, alone, best predicts whether two texts are one story.
    GIST = 0
    # By the shipped rarities, so the same in any window.
    GENERAL = auto()
    HEAD = auto()
    LEAD = auto()
    NAMES = auto()
    PLACES = auto()
    DATES = auto()
    HEAD_PLACES = auto()
    HEAD_DAYS = auto()
    # The words around names and numbers, common or rare: all that a template has.
    FRAME = auto()


@dataclass(frozen=True)
class Profiles:
    """The data that features are computed from: a row for each article, or for each group."""

    words: ChannelMatrix
    phrases: ChannelMatrix
    facts: ChannelMatrix
    sources: ChannelMatrix
    # In hours; NaN if unknown.
    times: Floats
    # Features of a text alone, such as its language and length, and the window's size.
    text_features: Floats
    round_ups: Bools

    @classmethod
    def of(cls, corpus: Corpus, rarities: Rarities, workers: Workers = SERIAL) -> Self:
        words, sources = ContentWords.of(corpus), _Sources.of(corpus)
        times = credible_times(corpus.times)
        named = np.flatnonzero(sources.informativeness > 0.5)
        with workers.beside(lambda: (_phrase_weights(words, sources), lead_facts(words))) as others:
            items = _Occurrences.count(words.articles, words.roots, words.places, sources)
            weights = _word_weights(words, items, rarities)
        return cls(
            weights,
            *others.result(),
            ChannelMatrix.build(named, sources.numbers[named], [np.ones(len(named))], len(corpus)),
            times / _HOUR,
            _text_features(words, items, times),
            _round_ups(corpus),
        )

    def centroids(self, members: csr_array) -> Self:
        """The mean profiles of groups; `members` has each group's shares of the articles."""
        dated = ~np.isnan(self.times)
        with np.errstate(invalid="ignore"):
            times = (members @ np.where(dated, self.times, 0)) / (members @ dated.astype(float))
        matrices = (self.words, self.phrases, self.facts, self.sources)
        words, phrases, facts, sources = (matrix.centroids(members) for matrix in matrices)
        features, round_ups = members @ self.text_features, members @ self.round_ups > 0
        return type(self)(words, phrases, facts, sources, times, features, round_ups)


def _word_weights(words: ContentWords, items: _Occurrences, rarities: Rarities) -> ChannelMatrix:
    size = len(words.corpus)
    # A word is judged by its first use in the article.
    first = words.starts[items.articles] + items.places
    head, lead = words.in_head[first], items.places < _LEAD
    roles = Roles.of(words.corpus, words.tokens[first])
    name = roles.name | words.opening_names[first]

    general = rarities.of(words.root_hashes)[items.columns]
    smoothed = items.frequencies + _PRIOR_TEXTS * np.exp(-general)
    local = np.maximum(np.log((size + _PRIOR_TEXTS + 1) / smoothed), _RARITY_KEPT * general)
    blend, rarity = (local + general) / 2, local**_RARITY_POWER / _RARITY_SCALE * items.specificity
    early = _earliness(items.places)
    for chosen, factor in (
        (head, _IN_HEAD),
        (items.counts > 1, _REPEATED),
        (roles.number | roles.calendar, _NUMBER_OR_DATE),
        (roles.place, _PLACE),
        (roles.describing, _VERB_OR_ADJECTIVE),
    ):
        early *= 1 + np.float32(factor - 1) * chosen
    channels = {
        Channel.GIST: early * rarity,
        Channel.GENERAL: early * general,
        Channel.HEAD: blend * head,
        Channel.LEAD: rarity * lead,
        Channel.NAMES: early * local * name,
        Channel.PLACES: early * np.sqrt(blend) * (roles.place & lead),
        Channel.DATES: early * (roles.day | roles.calendar),
        Channel.HEAD_PLACES: roles.place & head,
        Channel.HEAD_DAYS: roles.day & head,
        Channel.FRAME: early * ~(name | roles.number),
    }
    return ChannelMatrix.build(items.articles, items.columns, [channels[c] for c in Channel], size)


def _text_features(words: ContentWords, items: _Occurrences, times: Floats) -> Floats:
    corpus, size = words.corpus, len(times)
    # A round-up does not come back to the words that it opens with.
    opening = items.places < _OPENING
    recurring = np.bincount(items.articles[opening & (items.counts > 1)], minlength=size)
    columns = [
        corpus.languages == Lang.ENGLISH,
        corpus.title_lengths > 0,
        np.log1p(np.diff(words.starts)),
        recurring / _OPENING,
        # A date alone. Midnight in another zone than the reader's comes on the hour.
        ~np.isnan(times) & (~corpus.has_time | (times % _HOUR == 0)),
        np.full(size, np.log(np.clip(size, 1, 1000))),
    ]
    return np.column_stack(columns).astype(np.float32)


def _phrase_weights(words: ContentWords, sources: _Sources) -> ChannelMatrix:
    """The weights of each article's pairs of consecutive content words."""
    size = len(words.corpus)
    seconds = np.flatnonzero((words.places > 0) & (words.places < _PHRASES))
    hashes = combine(*(words.root_hashes[words.roots[at]] for at in (seconds - 1, seconds)))
    phrases = (hashes >> (64 - _ITEM_BITS)).astype(np.int64)
    items = _Occurrences.count(words.articles[seconds], phrases, words.places[seconds], sources)
    rarity = np.log((size + _PRIOR_TEXTS) / items.frequencies)
    weights = rarity * items.specificity * _earliness(items.places)
    return ChannelMatrix.build(items.articles, items.columns, [weights], size)


def _earliness(places: Ints) -> Floats:
    """A weight that falls from 1 as a word stands later in its article."""
    positions = np.arange(LONGEST_TEXT, dtype=np.float32)
    return ((1 + positions / _POSITION_SCALE) ** _POSITION_POWER)[places]


def _round_ups(corpus: Corpus) -> Bools:
    """Whether each article opens with a phrase such as «Главное за день»."""
    phrases = [phrase.replace("_", " ") for phrase in word_list("story_round_ups")]
    found = np.zeros(len(corpus), bool)
    for phrase, firsts in zip(phrases, find_phrases(corpus, phrases), strict=True):
        articles = corpus.token_articles[firsts]
        early = firsts + len(phrase.split()) <= corpus.article_starts[articles] + _ROUND_UP_WORDS
        early &= corpus.token_sentences[firsts] == corpus.article_sentences[articles]
        found[articles[early]] = True
    return found
