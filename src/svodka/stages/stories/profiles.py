"""What is compared of each article: its words in several weightings, and its phrases."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, combine
from svodka.stages.stories.rarity import Rarities
from svodka.stages.stories.reading import LONGEST_TEXT, Reading
from svodka.stages.stories.tables import Table
from svodka.stages.stories.timeline import credible_times
from svodka.stages.stories.uses import ITEM_BITS, Sources, Uses
from svodka.text import Corpus, Form, Lang, Token

# The channel of `Profiles.words` that alone tells best whether two texts are one story.
GIST = 0

# In content words.
_LEAD = 30
_PHRASES = 120
# The shipped rarities count as this many texts beside the window's own.
_PRIOR_TEXTS = 100
# The words of an event that fills the window keep this share of their general rarity.
_RARITY_KEPT = 0.25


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

    @classmethod
    def of(cls, corpus: Corpus, rarities: Rarities) -> Self:
        reading, sources = Reading.of(corpus), Sources.of(corpus)
        hours = credible_times(corpus.times) / 3600
        named = np.flatnonzero(sources.telling > 0.5)
        kinds = [
            corpus.languages == Lang.ENGLISH,
            corpus.title_lengths > 0,
            np.log1p(np.diff(reading.starts)),
            # A time on the hour is most often a date alone.
            hours % 1 == 0,
            np.full(len(corpus), np.log(np.clip(len(corpus), 1, 1000))),
        ]
        return cls(
            _words(reading, sources, rarities),
            _phrases(reading, sources),
            Table.build(named, sources.numbers[named], [np.ones(len(named))], len(corpus)),
            hours,
            np.column_stack(kinds).astype(np.float32),
        )

    def centroids(self, members: csr_array) -> Self:
        dated = ~np.isnan(self.times)
        with np.errstate(invalid="ignore"):
            times = (members @ np.where(dated, self.times, 0)) / (members @ dated.astype(float))
        tables = (self.words, self.phrases, self.sources)
        words, phrases, sources = (table.centroids(members) for table in tables)
        return type(self)(words, phrases, sources, times, members @ self.kinds)


def _words(reading: Reading, sources: Sources, rarities: Rarities) -> Table:
    size = len(reading.corpus)
    uses = Uses.count(reading.articles, reading.roots, reading.places, sources)
    # A word is judged by its first use in the article.
    first = reading.starts[uses.articles] + uses.places
    head, lead = reading.in_head[first], uses.places < _LEAD
    name, place, number, date, describing = _parts(reading.corpus, reading.tokens[first])

    general = rarities.of(reading.root_hashes)[uses.columns]
    local = np.log((size + _PRIOR_TEXTS + 1) / (uses.spread + _PRIOR_TEXTS * np.exp(-general)))
    local = np.maximum(local, _RARITY_KEPT * general)
    blend, rarity = (local + general) / 2, local**1.6 / 3 * uses.worth
    early = _earliness(uses.places)
    # The exponent above and these factors are a rounded fit of the gist's cosine to the labels.
    for chosen, factor in (
        (head, 1.2),
        (uses.counts > 1, 1.3),
        (number | date, 1.35),
        (place, 1.2),
        (describing, 0.8),
    ):
        early *= 1 + np.float32(factor - 1) * chosen
    channels = [
        early * rarity,
        early * general,
        blend * head,
        rarity * lead,
        early * local * name,
        early * np.sqrt(blend) * (place & lead),
        early * date,
        np.float32(4) * (date & head),
    ]
    return Table.build(uses.articles, uses.columns, channels, size)


def _parts(corpus: Corpus, tokens: Ints) -> tuple[Bools, Bools, Bools, Bools, Bools]:
    """Which tokens are names, places, numbers, parts of dates, and verbs or adjectives."""
    flags = corpus.vocabulary.flags[corpus.forms[tokens]]
    name = corpus.flags[tokens] & Token.NAME != 0
    number, date = flags & Form.NUMBER != 0, flags & Form.CALENDAR != 0
    numbers = tokens[number]
    before, after = (
        corpus.vocabulary.flags[corpus.forms.take(numbers + step, mode="clip")] & Form.CALENDAR != 0
        for step in (-1, 1)
    )
    english = corpus.languages[corpus.token_articles[numbers]] == Lang.ENGLISH
    date[number] = after | (before & english)
    describing = flags & (Form.VERB | Form.ADJECTIVE) != 0
    return name, name & (flags & Form.PLACE != 0), number & ~date, date, describing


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
