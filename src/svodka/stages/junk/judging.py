"""The kind of each article and of each story: news, ad or junk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Self

import numpy as np

from svodka.arrays import Floats, Ints, best_in_groups, first_equal
from svodka.learning.network import sigmoid
from svodka.learning.store import SHIPPED, load_model, save_model
from svodka.learning.term_weights import TermWeights
from svodka.messages import Message
from svodka.model import Article
from svodka.stages.junk.ad_labels import find_ad_labels
from svodka.stages.junk.features import Features, paragraph_starts
from svodka.stages.junk.genres import announces_filler
from svodka.text import Corpus, Form, Lang

KINDS = ("news", "ad", "junk")
NEWS, AD, JUNK = range(3)

_FILE = SHIPPED / "junk.npz", "ads and junk", 2
# Above a half, because losing real news is the worse error.
_LEAST_PROBABILITY = 0.85
# A story that this many outlets wrote in their own words stays, unless it is labelled as paid.
_INDEPENDENT_OUTLETS = 3
# An appended ad has this many words besides its label, and the news before it is this sure.
_APPENDED_WORDS, _MOST_DOUBT_BEFORE_AD = 12, 0.25
_WORDS_IN_REASON = 4
# The probability of filler under a headline such as "5 things to know".
_ANNOUNCED_FILLER = 0.9


@dataclass(frozen=True)
class JunkModel:
    """Logistic regressions: whether an article is no news, if so whether an ad, and if filler."""

    terms: TermWeights
    style: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_model(*_FILE)
        return cls(TermWeights.from_arrays(arrays), arrays["style"])

    def ship(self) -> None:
        save_model(*_FILE, self.terms.to_arrays() | {"style": self.style})

    def probabilities(self, features: Features) -> Floats:
        vectors, weights = self.terms.factors(features.counts, features.hashes)
        return sigmoid(vectors @ weights + features.style @ self.style)


@dataclass(frozen=True)
class Verdicts:
    """What each article is taken for."""

    # `NEWS`, `AD` or `JUNK`; `KINDS` has their names.
    kinds: Ints
    # That the article is an ad or junk. It is 1 under an ad's label.
    probabilities: Floats
    # That it is filler: either of those, or a round-up, podcast, column or feature. Such news is
    # never called junk, but it reports no event.
    filler: Floats
    # The articles that are labelled as paid, with the label.
    labels: dict[int, str]


@dataclass(frozen=True)
class Kinds(Verdicts):
    """The result of the junk stage, which can give the reasons for its verdicts."""

    corpus: Corpus
    model: JunkModel

    def reasons(self, articles: Ints) -> list[Message | None]:
        """Why each of the articles is an ad or junk; None for news."""
        judged = [at for at in articles.tolist() if self.kinds[at] != NEWS]
        words = _weightiest_words(self.corpus.take(np.array(judged, np.int64)), self.model)
        reasons = {at: self._reason(at, own) for at, own in zip(judged, words, strict=True)}
        return [reasons.get(at) for at in articles.tolist()]

    def _reason(self, article: int, words: list[str]) -> Message:
        if article in self.labels:
            return Message("importance.ad_label", label=self.labels[article])
        if not words:
            return Message("importance.no_report")
        if self.kinds[article] == AD:
            return Message("importance.ad_words", words=words)
        return Message("importance.junk_words", words=words)


def find_junk(corpus: Corpus, articles: Sequence[Article], model: JunkModel | None = None) -> Kinds:
    """Judge each article by itself. `articles` are those of the corpus, whose links are masked.

    A text in another language than Russian or English is news, unless it is labelled as paid.
    """
    model = model or JunkModel.shipped()
    is_readable = corpus.languages != Lang.OTHER
    no_news, ad, filler = model.probabilities(Features.of_articles(corpus)).T * is_readable
    kinds = np.where(no_news < _LEAST_PROBABILITY, NEWS, np.where(ad > 0.5, AD, JUNK))

    found = find_ad_labels(articles)
    labelled = np.array(list(found), np.int64)
    offsets = [label.offset for label in found.values()]
    doubts = _doubts_before_appended_ads(corpus.take(labelled), offsets, model)
    paid = doubts > _MOST_DOUBT_BEFORE_AD
    kinds[labelled], no_news[labelled] = np.where(paid, AD, NEWS), np.where(paid, 1, doubts)
    filler = np.maximum(filler, _ANNOUNCED_FILLER * announces_filler(corpus))
    filler[labelled] = no_news[labelled]
    labels = {at: found[at].name for at in labelled[paid].tolist()}
    return Kinds(kinds, no_news, np.maximum(filler, no_news), labels, corpus, model)


def story_kinds(kinds: Verdicts, stories: Ints, originals: Ints, outlets: Ints) -> Ints:
    """The kind of each story. `stories` and `outlets` number each article's own, from 0.

    `originals` has the earliest article with the same text. A story is judged by the mean of its
    texts, reprints apart. It is news, however they read, if several outlets wrote their own
    without an ad's label. Storylines may be given in place of stories.
    """
    count = int(stories.max(initial=-1)) + 1
    texts = first_equal(stories * len(stories) + originals) == np.arange(len(stories))
    sizes = np.maximum(np.bincount(stories[texts], minlength=count), 1)
    mean = np.bincount(stories[texts], kinds.probabilities[texts], count) / sizes
    texts[list(kinds.labels)] = False
    writers = np.unique(np.column_stack([stories[texts], outlets[texts]]), axis=0)
    independent = np.bincount(writers[:, 0], minlength=count) >= _INDEPENDENT_OUTLETS
    ads, junk = (np.bincount(stories, kinds.kinds == kind, count) for kind in (AD, JUNK))
    is_news = independent | (mean < _LEAST_PROBABILITY)
    return np.where(is_news, NEWS, np.where(ads >= junk, AD, JUNK))


def _doubts_before_appended_ads(corpus: Corpus, offsets: list[int], model: JunkModel) -> Floats:
    """For articles with a label: the probability that what stands before the ad is no news.

    It is 1 where the label is the whole article's. An ad counts as appended if it takes later
    paragraphs and shares no word with what stands before it.
    """
    starts = paragraph_starts(corpus)
    words = ~corpus.form_has(Form.STOP | Form.NUMBER)
    ends = corpus.article_starts[:-1].copy()
    for article, offset in enumerate(offsets):
        begin, end = corpus.article_starts[article : article + 2]
        body = corpus.body_starts[article]
        label = body + np.searchsorted(corpus.token_spans[body:end, 0], offset, "right")
        own = starts[slice(*np.searchsorted(starts, [body, label]))]
        # The label may be a paragraph of its own, under the words that it refers to.
        pitch = own[own <= label - _APPENDED_WORDS][-1:]
        if len(pitch) and pitch[0] - begin >= _APPENDED_WORDS and pitch[0] > body:
            parts = slice(begin, pitch[0]), slice(pitch[0], label)
            before, after = (corpus.terms[part][words[part]] for part in parts)
            if not len(np.intersect1d(before, after)):
                ends[article] = pitch[0]
    doubts = model.probabilities(Features.of(corpus, np.arange(len(corpus)), ends))[:, 0]
    return np.where(ends > corpus.article_starts[:-1], doubts, 1)


def _weightiest_words(corpus: Corpus, model: JunkModel) -> list[list[str]]:
    """For each article, the forms of the words that speak most against its being news."""
    features, vocabulary = Features.of_articles(corpus), corpus.vocabulary
    rows, forms = features.openings.articles, corpus.forms[features.openings.tokens]
    if not len(rows):
        return [[] for _ in range(len(corpus))]
    vectors, weights = model.terms.factors(features.counts, features.hashes)
    vectors.sort_indices()
    scores = np.sum([vectors[rows, at] * weights[at, 0] for at in features.word_columns], axis=0)
    scores *= ~vocabulary.has(Form.STOP | Form.NUMBER)[forms]
    best = best_in_groups(rows * len(features.hashes) + features.word_columns[0], scores)
    best = best[scores[best] > 0]
    best = best[np.lexsort((-scores[best], rows[best]))]
    starts = np.searchsorted(rows[best], np.arange(len(corpus) + 1)).tolist()
    ranked = forms[best].tolist()
    return [
        [vocabulary.forms[form] for form in ranked[begin:end][:_WORDS_IN_REASON]]
        for begin, end in pairwise(starts)
    ]
