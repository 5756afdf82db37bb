"""How well each phrase tells what a group of articles is about."""

import numpy as np

from svodka.arrays import Bools, Floats, Ints, owners, ranges, starts_of
from svodka.similarity.vectors import count_matrix, group_sums, tfidf_vectors
from svodka.stages.ordering.candidates import find_mentions, listed, opening_tokens
from svodka.stages.ordering.wording import word_phrase
from svodka.text import Corpus, Form

_TOKENS_READ = 250
_MENTIONS_READ = 20
_ROOT_LETTERS = 6

_LEAD_WEIGHT = 0.4
# By length in words: a longer phrase is rarer but says more.
_LENGTH_BONUS = np.array([0, 0.7, 2.8, 3.2, 2.8])
_NAME_BONUS = 1.2
_SUBJECT_BONUS = 3.0


class PhraseUses:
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
        """High for a whole phrase that many headlines of the group have, made of its key words."""
        mentions, corpus, phrases = self.mentions, self.corpus, self.phrase_of[self.examples]

        def articles_with(chosen: Bools) -> Ints:
            pairs = np.unique((self.use_of * len(self.articles) + mentions.holders)[chosen])
            return np.bincount(pairs // len(self.articles), minlength=len(self.examples))

        def share(values: Bools) -> Floats:
            return (np.bincount(self.phrase_of, values) / np.bincount(self.phrase_of))[phrases]

        headlines = articles_with(mentions.in_headline)
        articles = articles_with(np.ones(len(self.use_of), bool))
        support = headlines + _LEAD_WEIGHT * (articles - headlines)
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
        # Datelines, bylines and credits are in no headline.
        prominence = np.where((headlines > 0) | is_subject, 1, 0.2)
        wholeness = np.minimum(1, 0.02 + 3 * share(mentions.whole))
        return (support - 0.3) * self._keyness() ** 0.5 * bonus * prominence * wholeness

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
        """Headlines give a surname alone: add the first name, if the group has just one."""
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
        vocabulary, forms = (
            self.corpus.vocabulary,
            self.corpus.forms[self.begins[use] : self.ends[use]],
        )
        lemmas = vocabulary.lemma_of_form[forms[vocabulary.flags[forms] & Form.STOP == 0]]
        return frozenset(vocabulary.lemmas[lemma][:_ROOT_LETTERS] for lemma in lemmas.tolist())

    def text(self, use: int) -> str | None:
        begins = self.mentions.begins[self.use_of == use][:_MENTIONS_READ]
        return word_phrase(self.corpus, begins, self.ends[use] - self.begins[use])
