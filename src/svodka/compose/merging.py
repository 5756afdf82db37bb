"""A story's merged text: its best article, then only the sentences that add something."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import Bools, Floats, Ints, best_in_groups, hash_ranges, range_sums, ranges
from svodka.compose.figures import disputed_figures
from svodka.compose.groups import Groups
from svodka.compose.prose import Prose
from svodka.similarity.vectors import count_matrix, with_values
from svodka.text import Corpus, Form, Token

# A sentence with this share of new words is news; with fewer it retells.
_NEW_SHARE = 0.5
# Details that one source alone gives are added while the text is under this share of the story,
# or, in a story of a few articles, under this many words beyond the best article.
_LENGTH_SHARE = 0.25
_SMALL_STORY, _SMALL_STORY_WORDS = 4, 200
# With thousands of retellings there is always one more name, but nobody would read on.
_MOST_ADDITIONS = 200
# A sentence that needs more than this many before it to be understood is not worth adding.
_LONGEST_CHAIN = 3


@dataclass(frozen=True)
class _Facts:
    """A fact is a term within one story."""

    # Sentences by facts.
    mentions: csr_array
    is_number: Bools
    # No term but a number of things that the story also counts otherwise.
    is_disputed: Bools
    # A number or a name.
    is_hard: Bools
    # Given by two or more different texts.
    is_confirmed: Bools


def merge_texts(corpus: Corpus, groups: Groups, prose: Prose, best: Ints) -> Bools:
    """The sentences of all stories' merged texts."""
    articles = corpus.sentence_articles
    stories = groups.stories[articles]
    usable, told = ~prose.furniture, groups.told[articles]
    facts = _find_facts(corpus, groups, usable | corpus.sentence_in_title)
    unknown = (facts.mentions.T @ told.astype(np.float32)) == 0

    usable &= ~(prose.background & groups.continued[stories])
    chosen = usable & ~told & (articles == best[stories])
    if groups.continued.any():
        new_words, new_hard = (facts.mentions @ np.c_[unknown, unknown & facts.is_hard]).T
        adds = (new_hard > 0) | (new_words >= np.maximum(_NEW_SHARE * facts.mentions.sum(1), 1))
        chosen &= adds | ~groups.continued[stories]
        chosen[with_anchors(np.flatnonzero(chosen), prose)] = True
    unknown &= (facts.mentions.T @ chosen.astype(np.float32)) == 0

    allowance = prose.words * (_LENGTH_SHARE * (usable & ~told) - chosen)
    room = np.bincount(stories, allowance, groups.count).astype(float)
    room[np.bincount(groups.stories, ~groups.told) <= _SMALL_STORY] = _SMALL_STORY_WORDS
    near_anchor = np.arange(len(usable)) - prose.anchors <= _LONGEST_CHAIN
    candidates = np.flatnonzero(usable & ~told & ~chosen & near_anchor)
    _add_greedily(candidates, chosen, unknown, room, stories, facts, prose)
    return chosen


def _add_greedily(
    candidates: Ints,
    chosen: Bools,
    unknown: Bools,
    room: Floats,
    stories: Ints,
    facts: _Facts,
    prose: Prose,
) -> None:
    """In each round, every story takes the sentence that adds the most for its length."""
    is_term, is_confirmed, is_hard = ~facts.is_disputed, facts.is_confirmed, facts.is_hard
    kinds = np.c_[is_term, is_confirmed, is_confirmed & is_hard, is_hard, facts.is_number, ~is_term]
    sizes = facts.mentions @ is_term.astype(np.float32)
    kinds = (kinds & unknown[:, None]).astype(np.float32)
    costs = range_sums(prose.words, prose.anchors, np.arange(len(chosen)) + 1)
    for _ in range(_MOST_ADDITIONS):
        new, confirmed, confirmed_hard, hard, numbers, disputed = (
            facts.mentions[candidates] @ kinds
        ).T
        size, cost, quotable = sizes[candidates], costs[candidates], prose.quotable[candidates]
        # A known statement with another figure: the reader must see that the sources differ.
        known_enough = np.maximum(2, np.where(disputed > 0, 0.3, 0.6) * size)
        rival = quotable & (numbers > 0) & (size - new >= known_enough)
        needed = (confirmed_hard > 0) | rival
        novel = quotable & (new >= 2) & (new >= np.where(hard > 0, 0.8, 1) * _NEW_SHARE * size)
        wanted = needed | (novel & (cost <= room[stories[candidates]]))
        if not wanted.any():
            return
        gain = 4 * confirmed_hard + 0.5 * confirmed + 0.3 * hard + 0.1 * new
        scores = gain * np.where(quotable, 1, 0.3) / cost + 1000 * needed
        offers = candidates[wanted]
        picks = with_anchors(offers[best_in_groups(stories[offers], scores[wanted])], prose)
        picks = picks[~chosen[picks]]
        chosen[picks] = True
        np.subtract.at(room, stories[picks], prose.words[picks])
        kinds[facts.mentions[picks].indices] = 0
        # A sentence with a new number may yet become a rival of one that is picked later.
        candidates = candidates[(wanted | (numbers > 0)) & ~chosen[candidates]]


def with_anchors(sentences: Ints, prose: Prose) -> Ints:
    chains = ranges(prose.anchors[sentences], sentences + 1)
    return chains[~prose.furniture[chains]]


def _find_facts(corpus: Corpus, groups: Groups, sentences: Bools) -> _Facts:
    in_company = (np.bincount(groups.stories) > 1)[groups.stories]
    counted = (sentences & in_company[corpus.sentence_articles])[corpus.token_sentences]
    is_name = corpus.has(Token.NAME)
    tokens = np.flatnonzero(counted & (~corpus.form_has(Form.STOP) | is_name))
    stories = groups.stories[corpus.token_articles[tokens]]
    is_number = corpus.form_has(Form.NUMBER)[tokens]
    # «5 октября» does not tell the reader about «5 человек».
    is_day = is_number & corpus.form_has(Form.CALENDAR).take(tokens + 1, mode="clip")
    keys = stories * len(corpus.vocabulary.term_hashes) + corpus.terms[tokens]
    disputed, figures = disputed_figures(corpus, groups)
    disputed, figures = disputed[counted[disputed]], figures[counted[disputed]]
    keys = np.append(keys * 2 + is_day, -1 - figures)
    tokens = np.append(tokens, disputed)
    distinct, facts = np.unique(keys, return_inverse=True)

    def any_token(marked: Bools) -> Bools:
        return np.bincount(facts[marked], minlength=len(distinct)) > 0

    # A fact is confirmed if some text that gives it differs from an arbitrary other that does.
    starts = corpus.article_sentences
    bodies = starts[:-1] + (corpus.title_lengths > 0)
    texts = hash_ranges(corpus.sentence_hashes, bodies, starts[1:])[corpus.token_articles[tokens]]
    witness = np.zeros(len(distinct), np.uint64)
    witness[facts] = texts
    is_number = corpus.form_has(Form.NUMBER)[tokens]
    mentions = count_matrix(corpus.token_sentences[tokens], facts, (len(sentences), len(distinct)))
    return _Facts(
        with_values(mentions, np.ones(mentions.nnz)),
        is_number=any_token(is_number),
        is_disputed=distinct < 0,
        is_hard=any_token(is_number | is_name[tokens]) & (distinct >= 0),
        is_confirmed=any_token(texts != witness[facts]) & (distinct >= 0),
    )
