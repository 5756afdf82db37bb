"""What is compared of each article: its words in several weightings, and its phrases."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, combine
from svodka.stages.stories.rarity import Rarities
from svodka.stages.stories.reading import LONGEST_TEXT, Reading
from svodka.stages.stories.roles import Roles
from svodka.stages.stories.round_ups import announced_round_ups
from svodka.stages.stories.tables import Table
from svodka.stages.stories.timeline import credible_times
from svodka.stages.stories.uses import ITEM_BITS, Sources, Uses
from svodka.text import Corpus, Lang

# In content words.
_OPENING = 12
_LEAD = 30
_PHRASES = 120
# The shipped rarities count as this many texts beside the window's own.
_PRIOR_TEXTS = 100
# The words of an event that fills the window keep this share of their general rarity.
_RARITY_KEPT = 0.25


class Channel(IntEnum):
    """The weightings of `Profiles.words`."""

    # Alone, it tells best whether two texts are one story.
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
    """A row for each article, or for each group of articles."""

    words: Table
    phrases: Table
    sources: Table
    # In hours; NaN if unknown.
    times: Floats
    # Columns that say what kind of text it is, and in how large a window.
    kinds: Floats
    round_ups: Bools

    @classmethod
    def of(cls, corpus: Corpus, rarities: Rarities) -> Self:
        reading, sources = Reading.of(corpus), Sources.of(corpus)
        hours = credible_times(corpus.times) / 3600
        named = np.flatnonzero(sources.telling > 0.5)
        uses = Uses.count(reading.articles, reading.roots, reading.places, sources)
        return cls(
            _words(reading, uses, rarities),
            _phrases(reading, sources),
            Table.build(named, sources.numbers[named], [np.ones(len(named))], len(corpus)),
            hours,
            _kinds(reading, uses, hours),
            announced_round_ups(corpus),
        )

    def centroids(self, members: csr_array) -> Self:
        dated = ~np.isnan(self.times)
        with np.errstate(invalid="ignore"):
            times = (members @ np.where(dated, self.times, 0)) / (members @ dated.astype(float))
        tables = (self.words, self.phrases, self.sources)
        words, phrases, sources = (table.centroids(members) for table in tables)
        return type(self)(
            words, phrases, sources, times, members @ self.kinds, members @ self.round_ups > 0
        )


def _words(reading: Reading, uses: Uses, rarities: Rarities) -> Table:
    size = len(reading.corpus)
    # A word is judged by its first use in the article.
    first = reading.starts[uses.articles] + uses.places
    head, lead = reading.in_head[first], uses.places < _LEAD
    roles = Roles.of(reading.corpus, reading.tokens[first])

    general = rarities.of(reading.root_hashes)[uses.columns]
    local = np.log((size + _PRIOR_TEXTS + 1) / (uses.spread + _PRIOR_TEXTS * np.exp(-general)))
    local = np.maximum(local, _RARITY_KEPT * general)
    blend, rarity = (local + general) / 2, local**1.6 / 3 * uses.worth
    early = _earliness(uses.places)
    # The exponent above and these factors are a rounded fit of the gist's cosine to the labels.
    for chosen, factor in (
        (head, 1.2),
        (uses.counts > 1, 1.3),
        (roles.number | roles.calendar, 1.35),
        (roles.place, 1.2),
        (roles.describing, 0.8),
    ):
        early *= 1 + np.float32(factor - 1) * chosen
    channels = {
        Channel.GIST: early * rarity,
        Channel.GENERAL: early * general,
        Channel.HEAD: blend * head,
        Channel.LEAD: rarity * lead,
        Channel.NAMES: early * local * roles.name,
        Channel.PLACES: early * np.sqrt(blend) * (roles.place & lead),
        Channel.DATES: early * (roles.day | roles.calendar),
        Channel.HEAD_PLACES: roles.place & head,
        Channel.HEAD_DAYS: roles.day & head,
        Channel.FRAME: early * ~(roles.name | roles.number),
    }
    return Table.build(uses.articles, uses.columns, [channels[c] for c in Channel], size)


def _kinds(reading: Reading, uses: Uses, hours: Floats) -> Floats:
    corpus, size = reading.corpus, len(hours)
    # A round-up does not come back to the words that it opens with.
    opening = uses.places < _OPENING
    recurring = np.bincount(uses.articles[opening & (uses.counts > 1)], minlength=size)
    columns = [
        corpus.languages == Lang.ENGLISH,
        corpus.title_lengths > 0,
        np.log1p(np.diff(reading.starts)),
        recurring / _OPENING,
        # A time on the hour is most often a date alone.
        hours % 1 == 0,
        np.full(size, np.log(np.clip(size, 1, 1000))),
    ]
    return np.column_stack(columns).astype(np.float32)


def _phrases(reading: Reading, sources: Sources) -> Table:
    """Pairs of consecutive content words."""
    size = len(reading.corpus)
    seconds = np.flatnonzero((reading.places > 0) & (reading.places < _PHRASES))
    hashes = combine(*(reading.root_hashes[reading.roots[at]] for at in (seconds - 1, seconds)))
    phrases = (hashes >> (64 - ITEM_BITS)).astype(np.int64)
    uses = Uses.count(reading.articles[seconds], phrases, reading.places[seconds], sources)
    weights = np.log((size + _PRIOR_TEXTS) / uses.spread) * uses.worth * _earliness(uses.places)
    return Table.build(uses.articles, uses.columns, [weights], size)


def _earliness(places: Ints) -> Floats:
    return ((1 + np.arange(LONGEST_TEXT, dtype=np.float32) / 5) ** -0.4)[places]
