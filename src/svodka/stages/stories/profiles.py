"""What is compared of each article: its words in several weightings, phrases and spellings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    code_points,
    combine,
    owners,
    ranges,
    run_starts,
    starts_of,
)
from svodka.stages.stories.rarity import Rarities
from svodka.stages.stories.tables import Table
from svodka.text import Corpus, Form, Token

CHANNELS = (
    "gist", "local", "general", "head", "lead", "plain", "names", "head_names", "places",
    "numbers", "head_numbers", "dates",
)  # fmt: skip

# All lengths are in content words. News says what happened first; the rest is not read.
_LONGEST_TEXT = 300
_LONGEST_HEAD = 16
_LEAD = 30
_PHRASES = 120
_SPELLED = 20
# The shipped rarities count as this many texts beside the window's own.
_PRIOR_TEXTS = 100


@dataclass(frozen=True)
class Profiles:
    """A row for each article, or for each group of articles."""

    words: Table
    phrases: Table
    spellings: Table
    sources: Table
    # Mean, in hours; NaN if unknown.
    times: Floats

    def centroids(self, members: csr_array) -> Self:
        dated = ~np.isnan(self.times)
        with np.errstate(invalid="ignore"):
            times = (members @ np.where(dated, self.times, 0)) / (members @ dated.astype(float))
        tables = (self.words, self.phrases, self.spellings, self.sources)
        words, phrases, spellings, sources = (table.centroids(members) for table in tables)
        return type(self)(words, phrases, spellings, sources, times)


@dataclass(frozen=True)
class _Reading:
    """The content tokens that are read, with each one's article and place among them."""

    tokens: Ints
    articles: Ints
    places: Ints
    in_head: Bools


def profile(corpus: Corpus, times: Floats, rarities: Rarities) -> Profiles:
    reading = _read(corpus)
    named = np.flatnonzero(corpus.sources)
    return Profiles(
        _words(corpus, reading, rarities),
        _phrases(corpus, reading),
        _spellings(corpus, reading),
        _hashed_table(named, corpus.sources[named], len(corpus)),
        times / 3600,
    )


def _read(corpus: Corpus) -> _Reading:
    content = np.flatnonzero(corpus.content)
    starts = np.searchsorted(content, corpus.article_starts)
    lengths = np.minimum(np.diff(starts), _LONGEST_TEXT)
    tokens = content[ranges(starts[:-1], starts[:-1] + lengths)]
    starts = starts_of(lengths)
    articles = owners(starts)
    firsts = starts[articles]
    places = np.arange(len(tokens)) - firsts
    # The head is the title or else the first sentence, run on if it says next to nothing.
    sentences = corpus.token_sentences[tokens]
    last = np.minimum(firsts + 2, starts[articles + 1] - 1)
    return _Reading(
        tokens, articles, places, (sentences <= sentences[last]) & (places < _LONGEST_HEAD)
    )


def _words(corpus: Corpus, reading: _Reading, rarities: Rarities) -> Table:
    size, term_count = len(corpus), len(corpus.vocabulary.term_hashes)
    keys = reading.articles.astype(np.int64) * term_count + corpus.terms[reading.tokens]
    keys, places = np.divmod(np.sort(keys * _LONGEST_TEXT + reading.places), _LONGEST_TEXT)
    runs = run_starts(keys)
    rows, terms = np.divmod(keys[runs[:-1]], term_count)
    # A word is judged by its first use.
    place = places[runs[:-1]]
    first = np.searchsorted(reading.articles, np.arange(size))[rows] + place
    tokens, head = reading.tokens[first], reading.in_head[first]
    flags = corpus.vocabulary.flags[corpus.forms[tokens]]
    following = corpus.vocabulary.flags[corpus.forms.take(tokens + 1, mode="clip")]
    name, number = corpus.flags[tokens] & Token.NAME != 0, flags & Form.NUMBER != 0
    date = (flags & Form.CALENDAR != 0) | (number & (following & Form.CALENDAR != 0))
    number &= ~date

    general = rarities.of(corpus.vocabulary.term_hashes)
    found = np.bincount(terms, minlength=term_count) + _PRIOR_TEXTS * np.exp(-general)
    local = np.log((size + _PRIOR_TEXTS + 1) / found).astype(np.float32)
    general, local = general[terms], local[terms]
    rarity = 0.6 * local + 0.4 * general
    repeats = 1 + np.log(np.diff(runs), dtype=np.float32)
    early = repeats * (0.3 + 1 / (1 + place.astype(np.float32) / 15))
    gist = early * rarity
    channels = {
        "gist": gist,
        "local": repeats * local,
        "general": early * general,
        "head": rarity * head,
        "lead": rarity * (place < _LEAD),
        "plain": gist * ~(name | number | date),
        "names": gist * name,
        "head_names": rarity * (name & head),
        "places": early * np.sqrt(rarity) * (name & (flags & Form.PLACE != 0) & (place < _LEAD)),
        "numbers": gist * number,
        "head_numbers": rarity * (number & head),
        "dates": early * date,
    }
    return Table.build(rows, terms, np.stack([channels[name] for name in CHANNELS], axis=1), size)


def _phrases(corpus: Corpus, reading: _Reading) -> Table:
    """Pairs of consecutive content words."""
    seconds = np.flatnonzero((reading.places > 0) & (reading.places < _PHRASES))
    hashes = corpus.vocabulary.term_hashes[corpus.terms[reading.tokens]]
    pairs = combine(hashes[seconds - 1], hashes[seconds])
    return _hashed_table(reading.articles[seconds], pairs, len(corpus))


def _spellings(corpus: Corpus, reading: _Reading) -> Table:
    """Runs of four letters in the opening words: «Белоруссия» meets «белорусский»."""
    opening = np.flatnonzero(reading.places < _SPELLED)
    vocabulary = corpus.vocabulary
    lemmas, uses = np.unique(
        vocabulary.lemma_of_form[corpus.forms[reading.tokens[opening]]], return_inverse=True
    )
    spelled = [f" {vocabulary.lemmas[lemma][:7]:<3}" for lemma in lemmas.tolist()]
    starts = starts_of([len(word) for word in spelled])
    letters = code_points("".join(spelled)).astype(np.uint64)
    runs = combine(letters[:-3] << 32 | letters[1:-2], letters[2:-1] << 32 | letters[3:])
    begins, ends = starts[uses], starts[uses + 1] - 3
    articles = np.repeat(reading.articles[opening], ends - begins)
    return _hashed_table(articles, runs[ranges(begins, ends)], len(corpus))


def _hashed_table(articles: Ints, hashes: Hashes, size: int) -> Table:
    """One channel: whether an article has the hash, weighted by how few do."""
    # An article's number takes the place of the lowest bits, so that one plain sort does.
    low = np.uint64((1 << 24) - 1)
    keys = np.sort(hashes & ~low | articles.astype(np.uint64))
    keys = keys[run_starts(keys)[:-1]]
    starts = run_starts(keys & ~low)
    found = np.diff(starts)
    weights = np.repeat(np.log((size + _PRIOR_TEXTS * 5) / (found + 2), dtype=np.float32), found)
    by_row = csr_array((weights, (keys & low).astype(np.int64), starts), (len(found), size)).tocsc()
    return Table.build(owners(by_row.indptr), by_row.indices, by_row.data[:, None], size)
