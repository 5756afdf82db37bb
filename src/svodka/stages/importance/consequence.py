"""What kind of news each article is, and of how much consequence, judged by its opening."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, Keys, find_sorted, hash_strings, short_keys
from svodka.learning.store import SHIPPED, load_model, nest, save_model, unnest
from svodka.learning.term_weights import Openings, TermWeights
from svodka.similarity.vectors import count_matrix
from svodka.text import Corpus, Form, Token

_FILE = SHIPPED / "importance.npz", "importance", 2
_WORDS_READ = 70
# A topic is looked for in this many first words, which is about a headline and a half.
_TOPIC_WORDS = 22
# One alone is often a figure of speech.
_LEAST_WEATHER_WORDS = 2
# Where a toll stands beside a word of death, the likeliest place first.
_TOLL_OFFSETS = np.array([-1, -2, 1, 2, 3])
_AGE_CUES = ("at", "aged", "age", "возрасте")


@dataclass(frozen=True)
class ImportanceModel:
    """A regression of an article's grade, from 0 to 4, and the weights that rank storylines."""

    # Kinds of news, each with the keys of its terms in both languages.
    topics: Mapping[str, Keys]
    terms: TermWeights
    # For the columns of `Leads.evidence`.
    evidence: Floats
    # For the columns of `weighing.ranking_features`.
    ranking: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_FILE)
        terms = TermWeights.from_arrays(arrays)
        return cls(unnest("topics", arrays), terms, arrays["evidence"], arrays["ranking"])

    def ship(self) -> None:
        arrays = self.terms.to_arrays() | nest("topics", self.topics)
        save_model(*_FILE, arrays | {"evidence": self.evidence, "ranking": self.ranking})

    def grades(self, leads: "Leads") -> Floats:
        vectors, weights = self.terms.factors(leads.counts, leads.corpus.vocabulary.term_hashes)
        return (vectors @ weights + leads.evidence @ self.evidence)[:, 0]


@dataclass(frozen=True)
class Leads:
    """The openings of some articles, a row for each."""

    corpus: Corpus
    # Rows by the corpus's terms.
    counts: csr_array
    # How many different words of each topic the opening has.
    topics: dict[str, Floats]
    # The number of the dead that it gives, or 0.
    tolls: Floats

    @classmethod
    def of(cls, corpus: Corpus, articles: Ints, topics: Mapping[str, Keys]) -> Self:
        begins, size = corpus.article_starts[articles], len(articles)
        openings = Openings.of(begins, corpus.article_starts[articles + 1], _WORDS_READ)
        rows, terms = openings.articles, openings.terms(corpus)
        keys = short_keys(corpus.vocabulary.term_hashes)
        words = ~corpus.vocabulary.has(Form.STOP | Form.NUMBER)[corpus.forms[openings.tokens]]
        words |= (corpus.flags[openings.tokens] & Token.NAME) != 0
        shape = size, len(keys)
        counts = count_matrix(rows[words], terms[words], shape, openings.prominence[words])
        early = openings.tokens - begins[rows] < _TOPIC_WORDS
        tokens, rows, terms = openings.tokens[early], rows[early], terms[early]
        present = count_matrix(rows, terms, shape)
        present.data[:] = 1
        in_topic = {name: find_sorted(own, keys)[1] for name, own in topics.items()}
        found = {name: present @ own.astype(np.float32) for name, own in in_topic.items()}
        tolls = np.zeros(size, np.float32)
        deaths = in_topic["deaths"][terms]
        np.maximum.at(tolls, rows[deaths], _counts_beside(corpus, tokens[deaths]))
        return cls(corpus, counts, found, tolls)

    @property
    def evidence(self) -> Floats:
        """What counts besides single words, and alike in both languages."""
        topics = [np.sqrt(np.minimum(count, 3)) for count in self.topics.values()]
        return np.column_stack(
            [*topics, np.log10(np.maximum(self.tolls, 1)), np.ones_like(self.tolls)]
        )

    @property
    def routine_weather(self) -> Bools:
        harm = self.topics["deaths"] + self.topics["harm"]
        others = sum(self.topics[name] for name in ("state", "war", "economy", "sport", "crime"))
        return (self.topics["weather"] >= _LEAST_WEATHER_WORDS + others) & (harm == 0)


def _counts_beside(corpus: Corpus, tokens: Ints) -> Floats:
    """For each token, the nearest number in its sentence that may count people, or 0."""
    vocabulary, last = corpus.vocabulary, len(corpus.forms) - 1
    before, near, after = (
        np.clip(tokens[:, None] + _TOLL_OFFSETS + step, 0, last) for step in (-1, 0, 1)
    )
    spellings = (vocabulary.forms[form] for form in corpus.forms[near].ravel().tolist())
    # Longer numbers are mostly years.
    values = [int(word) if word.isdecimal() and len(word) < 4 else 0 for word in spellings]
    is_count = corpus.token_sentences[near] == corpus.token_sentences[tokens, None]
    # «35-летний» and "died at 79" are ages, and «9 мая» is a date.
    is_count &= corpus.flags[after] & Token.HYPHENATED == 0
    is_count &= ~np.isin(vocabulary.form_hashes[corpus.forms[before]], hash_strings(_AGE_CUES))
    is_count &= vocabulary.flags[corpus.forms[after]] & Form.CALENDAR == 0
    counts = np.reshape(values, near.shape) * is_count
    return counts[np.arange(len(tokens)), (counts > 0).argmax(axis=1)].astype(np.float32)


def routine_weather(corpus: Corpus, articles: Ints) -> Bools:
    """Which of the articles are forecasts or reports of weather that has harmed nobody."""
    return Leads.of(corpus, articles, ImportanceModel.shipped().topics).routine_weather
