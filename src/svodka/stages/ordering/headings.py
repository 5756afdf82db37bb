"""Naming groups of articles by the key phrases that set them apart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from svodka.arrays import Bools, Floats, Ints, owners, ranges, starts_of
from svodka.similarity.vectors import count_matrix, group_sums, tfidf_vectors
from svodka.stages.ordering.inflection import heading_phrase
from svodka.stages.ordering.noun_phrases import find_mentions, listed, opening_tokens
from svodka.text import Corpus, Form

_ARTICLES_READ = 400
_SHORTLIST = 30
# A further phrase must score this share of the first.
_WORTH_ADDING = 0.15
_LONGEST_HEADING = 56

_TOKENS_READ = 250
_MENTIONS_READ = 20
_ROOT_LETTERS = 6

_LEAD_WEIGHT = 0.4
# By length in words: a longer phrase is rarer but says more.
_LENGTH_BONUS = np.array([0, 0.7, 2.8, 3.2, 2.8])
_NAME_BONUS = 1.2
_SUBJECT_BONUS = 3.0
# Datelines, bylines and credits are in no headline.
_NO_HEADLINE_WEIGHT = 0.2
# What is taken off every phrase's support, so that a single mention counts for little.
_SUPPORT_DISCOUNT = 0.3
# The weight of a phrase that is never whole, and how it grows with the share of whole mentions.
_LEAST_WHOLENESS, _WHOLENESS_SLOPE = 0.02, 3


def key_phrases(corpus: Corpus, groups: Sequence[Ints], *, most: int = 3) -> list[str]:
    """A heading of up to `most` phrases for each group of articles; empty if it has no noun.

    No phrase is in two headings.
    """
    if not len(groups):
        return []
    samples = [group[:: 1 + len(group) // _ARTICLES_READ] for group in groups]
    uses = _PhraseUses(corpus, samples)
    scores = uses.scores()
    ranked = np.lexsort((-scores, uses.groups))
    bounds = np.searchsorted(uses.groups, np.arange(len(groups) + 1))
    shortlists = [ranked[begin:end][:_SHORTLIST] for begin, end in pairwise(bounds)]

    headings = [_Heading() for _ in groups]
    taken = set()
    # A phrase goes to the group that has the best claim to it.
    for use in sorted(np.concatenate(shortlists).tolist(), key=lambda use: -scores[use]):
        heading = headings[uses.groups[use]]
        if len(heading.phrases) == most or scores[use] <= heading.least_score:
            continue
        fuller = uses.in_full(use)
        roots, articles = uses.roots(fuller), uses.articles_of(use)
        if roots in taken or not heading.gains_from(roots, articles):
            continue
        text = uses.text(fuller)
        if text and len(", ".join([*heading.phrases, text])) <= _LONGEST_HEADING:
            heading.add(text, roots, articles, scores[use])
            taken.add(roots)
    return [_capitalised(", ".join(heading.phrases)) for heading in headings]


def shared_phrases(corpus: Corpus, articles: Ints, fewest: int) -> dict[str, set[int]]:
    """The names and set phrases in `fewest` headlines or more, with those articles' positions."""
    uses = _PhraseUses(corpus, [articles])
    mentions = uses.mentions
    lengths = mentions.ends - mentions.begins
    # A lone noun has too many meanings, and a lone first name too many bearers.
    is_first_name = corpus.form_has(Form.FIRST_NAME)[mentions.begins] & (lengths == 1)
    counted = mentions.in_headline & mentions.whole & (mentions.is_name | (lengths > 1))
    counted &= ~is_first_name
    pairs = np.unique((uses.use_of * len(articles) + mentions.holders)[counted])
    used, holders = np.divmod(pairs, len(articles))
    # «Петров» and «Иван Петров» are one name, but "US" is not "UK-US".
    named: dict[int, set[int]] = defaultdict(set)
    for use in np.unique(used).tolist():
        fuller = uses.in_full(use)
        is_person = corpus.vocabulary.flags[corpus.forms[uses.begins[fuller]]] & Form.FIRST_NAME
        named[fuller if is_person else use].update(holders[used == use].tolist())
    shared = ((uses.text(use), held) for use, held in named.items() if len(held) >= fewest)
    return {_capitalised(text): held for text, held in shared if text}


@dataclass
class _Heading:
    phrases: list[str] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)
    articles: set[int] = field(default_factory=set)
    least_score: float = 0.0

    def gains_from(self, roots: frozenset[str], articles: set[int]) -> bool:
        """Whether a phrase adds to the heading. A third one must cover other articles."""
        others = len(articles - self.articles) > len(articles) / 2
        return not roots & self.roots and (len(self.phrases) < 2 or others)

    def add(self, phrase: str, roots: frozenset[str], articles: set[int], score: float) -> None:
        self.phrases.append(phrase)
        self.roots |= roots
        self.articles |= articles
        self.least_score = self.least_score or _WORTH_ADDING * score


def _capitalised(heading: str) -> str:
    """The heading with a capital, unless its first word has one inside, like «iPhone»."""
    return heading[:1].upper() + heading[1:] if heading.partition(" ")[0].islower() else heading


class _PhraseUses:
    """Each phrase in each group that mentions it, group after group."""

    def __init__(self, corpus: Corpus, groups: list[Ints]) -> None:
        self.corpus = corpus
        self.articles = np.concatenate(groups).astype(np.int64)
        self.group_of = owners(starts_of([len(group) for group in groups])).astype(np.int64)
        self.mentions = mentions = find_mentions(corpus, self.articles)
        self.phrase_of = np.unique(mentions.phrases, return_inverse=True)[1]
        keys = self.group_of[mentions.holders] * len(self.phrase_of) + self.phrase_of
        _, self.examples, self.use_of = np.unique(keys, return_index=True, return_inverse=True)
        self.groups = self.group_of[mentions.holders[self.examples]]
        self.begins, self.ends = mentions.begins[self.examples], mentions.ends[self.examples]

    def scores(self) -> Floats:
        """The score of each use: high for a whole phrase of key words that many headlines have."""
        mentions, corpus, phrases = self.mentions, self.corpus, self.phrase_of[self.examples]

        def articles_with(chosen: Bools) -> Ints:
            pairs = np.unique((self.use_of * len(self.articles) + mentions.holders)[chosen])
            return np.bincount(pairs // len(self.articles), minlength=len(self.examples))

        def share(values: Bools) -> Floats:
            return (np.bincount(self.phrase_of, values) / np.bincount(self.phrase_of))[phrases]

        headlines = articles_with(mentions.in_headline)
        articles = articles_with(np.ones(len(self.use_of), bool))
        support = headlines + _LEAD_WEIGHT * (articles - headlines) - _SUPPORT_DISCOUNT
        lengths = self.ends - self.begins
        is_subject = (lengths == 1) & listed(
            corpus.vocabulary, corpus.forms[self.begins], "subjects"
        )
        bonus = np.select(
            [is_subject, share(mentions.is_name) > 0.5],
            [_SUBJECT_BONUS, _NAME_BONUS],
            # Words that met once are no set phrase.
            np.where(articles > 1, _LENGTH_BONUS[lengths], _LENGTH_BONUS[1]),
        )
        prominence = np.where((headlines > 0) | is_subject, 1, _NO_HEADLINE_WEIGHT)
        wholeness = np.minimum(1, _LEAST_WHOLENESS + _WHOLENESS_SLOPE * share(mentions.whole))
        return support * self._keyness() ** 0.5 * bonus * prominence * wholeness

    def _keyness(self) -> Floats:
        """How much more the words of each phrase weigh in its group's texts than in the others'."""
        corpus, size = self.corpus, len(self.articles)
        tokens, holders = opening_tokens(corpus, self.articles, _TOKENS_READ)
        content = corpus.content[tokens]
        frequencies = np.bincount(corpus.terms, minlength=len(corpus.vocabulary.term_hashes))
        vectors = tfidf_vectors(
            count_matrix(holders[content], corpus.terms[tokens[content]], (size, len(frequencies))),
            np.log(2 + 2 * len(corpus) / (frequencies + 1)),
        )
        sizes = np.bincount(self.group_of)
        sums = group_sums(self.group_of, vectors)
        sums.sort_indices()

        words, uses = ranges(self.begins, self.ends), owners(starts_of(self.ends - self.begins))
        meaningful = corpus.content[words]
        terms, uses = corpus.terms[words[meaningful]], uses[meaningful]
        groups = self.groups[uses]
        inside = sums[groups, terms]
        outside = (sums.sum(axis=0)[terms] - inside) / np.maximum(size - sizes[groups], 1)
        inside = inside / sizes[groups]
        return np.bincount(uses, inside**3 / (inside + outside) ** 2) / np.bincount(uses)

    def in_full(self, use: int) -> int:
        """The use of the full name for a lone surname, if the group has just one; else `use`."""
        mentions, terms = self.mentions, self.corpus.terms
        if self.ends[use] - self.begins[use] > 1 or not mentions.is_name[self.examples[use]]:
            return use
        longer = (self.groups == self.groups[use]) & (self.ends - self.begins == 2)
        longer &= mentions.is_name[self.examples] & (
            terms[self.ends - 1] == terms[self.begins[use]]
        )
        return int(longer.argmax()) if longer.sum() == 1 else use

    def articles_of(self, use: int) -> set[int]:
        return set(self.mentions.holders[self.use_of == use].tolist())

    def roots(self, use: int) -> frozenset[str]:
        """The first letters of the words, which «мошенники» and «мошенничество» have in common."""
        vocabulary = self.corpus.vocabulary
        forms = self.corpus.forms[self.begins[use] : self.ends[use]]
        lemmas = vocabulary.lemma_of_form[forms[vocabulary.flags[forms] & Form.STOP == 0]]
        return frozenset(vocabulary.lemmas[lemma][:_ROOT_LETTERS] for lemma in lemmas.tolist())

    def text(self, use: int) -> str | None:
        begins = self.mentions.begins[self.use_of == use][:_MENTIONS_READ]
        return heading_phrase(self.corpus, begins, self.ends[use] - self.begins[use])
