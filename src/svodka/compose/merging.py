"""A story's merged text: its best article, then only the sentences that add something."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from svodka.arrays import (
    Bools,
    Floats,
    Ints,
    best_in_groups,
    hash_ranges,
    numbered,
    range_sums,
    ranges,
    run_starts,
)
from svodka.compose.grouping import Groups
from svodka.compose.sentences import SentenceRoles
from svodka.similarity.vectors import count_matrix, presence
from svodka.text import Corpus, Form, Lang, Token

# A sentence with this share of new words is news; with fewer it retells.
_NEW_SHARE = 0.5
# The best article is quoted until this many words have been.
_LEAD_WORDS = 90
# Details that one source alone gives are added while the text is under this many words,
# and what two sources give while it is under that many.
_DETAIL_WORDS, _MOST_WORDS = 200, 600
# A sentence that needs more than this many before it to be understood is not worth adding.
_LONGEST_CHAIN = 3
_FEWEST_WORDS, _SHORTEST_RUN = 7, 5
_RELEVANT_SHARE, _SMALL_STORY = 0.3, 4
# A sentence with a new name or number needs only this part of that share.
_NEW_SHARE_IF_HARD = 0.8
# What a sentence gains for each new fact: a confirmed name or number, any confirmed fact,
# any name or number, and any fact at all.
_CONFIRMED_HARD_GAIN, _CONFIRMED_GAIN, _HARD_GAIN, _NEW_GAIN = 4, 0.5, 0.3, 0.1
# A heading or a list item keeps this part of its gain.
_UNQUOTABLE_SHARE = 0.3
# Above any gain, so that needed sentences go first.
_NEEDED = 1000
# Three or more digits that are neither a round number nor a year.
_EXACT = re.compile(r"(?!(?:19|20)\d\d$)\d{2,}[1-9]")
_LEAD_SENTENCES, _TALLY_STORIES, _TALLY_SHARE = 3, 3, 0.003


@dataclass(frozen=True)
class _Facts:
    """What the sentences state. A fact is a term within one story."""

    # Sentences by facts.
    mentions: csr_array
    # A number or a name.
    is_hard: Bools
    # Given by two or more different texts.
    is_confirmed: Bools


def merge_texts(
    groups: Groups, roles: SentenceRoles, best: Ints, needed: Ints, updates: Bools, asked: Bools
) -> Bools:
    """The sentences of the merged texts of the `asked` articles' stories, with the `needed` ones.

    A story that an edition has carried gets only its `updates`.
    """
    corpus, articles = roles.corpus, roles.corpus.sentence_articles
    stories = groups.stories[articles]
    usable, in_edition = ~roles.non_news, groups.in_edition[articles]
    is_current = (asked & ~groups.superseded)[articles]
    facts = _find_facts(corpus, groups, (usable | corpus.sentence_in_title) & is_current)
    unknown = (facts.mentions.T @ in_edition.astype(np.float32)) == 0
    usable &= is_current & ~in_edition
    is_best = articles == best[stories]

    # A correction is printed whole, though most of it is known.
    is_whole = is_best & np.isin(articles, [found.current[0] for found in groups.corrections])
    usable &= ~groups.continued[stories] | is_whole | updates
    usable &= is_whole | ~_find_tallies(corpus, groups)
    chosen = usable & is_best
    opening = corpus.article_sentences[articles]
    # A list or a quotation is not cut off from the sentence that it leans on.
    before = range_sums(roles.words * chosen, opening, np.maximum(roles.anchors, opening))
    near_anchor = np.arange(len(usable)) - roles.anchors <= _LONGEST_CHAIN
    read = range_sums(roles.words * chosen, opening, np.arange(len(usable)))
    chosen &= is_whole | ((before < _LEAD_WORDS) & (read < _DETAIL_WORDS))
    chosen[with_anchors(np.append(np.flatnonzero(chosen), needed[usable[needed]]), roles)] = True
    unknown &= (facts.mentions.T @ chosen.astype(np.float32)) == 0

    lengths = np.bincount(stories, roles.words * chosen, groups.count).astype(float)
    candidates = np.flatnonzero(usable & ~chosen & near_anchor & _is_sentence(corpus, roles))
    is_small = np.bincount(groups.stories, ~groups.in_edition) <= _SMALL_STORY
    _add_greedily(candidates, chosen, unknown, lengths, is_small, stories, facts, roles)
    return chosen


def _find_tallies(corpus: Corpus, groups: Groups) -> Bools:
    """The running totals that outlets append to any news: figures that many stories give late."""
    vocabulary = corpus.vocabulary
    numbers = np.flatnonzero(vocabulary.has(Form.NUMBER))
    is_exact = np.zeros(len(vocabulary.forms), bool)
    is_exact[numbers] = [bool(_EXACT.fullmatch(vocabulary.forms[at])) for at in numbers.tolist()]
    tokens = np.flatnonzero(is_exact[corpus.forms])
    forms, articles = corpus.forms[tokens].astype(np.int64), corpus.token_articles[tokens]
    sentences = corpus.token_sentences[tokens]
    uses = forms * groups.count + groups.stories[articles]
    in_lead = sentences - corpus.article_sentences[articles] < _LEAD_SENTENCES
    is_late = ~np.isin(uses, uses[in_lead])
    spread = np.bincount(np.unique(uses[is_late]) // groups.count, minlength=len(is_exact))
    enough = max(_TALLY_STORIES, _TALLY_SHARE * groups.count)
    tallies = np.zeros(len(corpus.sentence_spans), bool)
    tallies[sentences[(spread[forms] >= enough) & is_late]] = True
    return tallies


def _is_sentence(corpus: Corpus, roles: SentenceRoles) -> Bools:
    """The sentences that can stand in another text: no byline, heading or scrap of a table."""
    is_russian = (corpus.languages == Lang.RUSSIAN)[corpus.sentence_articles]
    has_verb, is_long = roles.has_verb, roles.words >= _FEWEST_WORDS
    is_statement = np.where(roles.quotable, has_verb | ~is_russian | is_long, has_verb & is_long)
    # Many such lines in a row are a list that has no colon.
    runs = run_starts(~roles.quotable & ~roles.non_news)
    in_run = np.repeat(np.diff(runs) >= _SHORTEST_RUN, np.diff(runs)) & ~roles.quotable
    return is_statement | roles.in_list | in_run


def _add_greedily(
    candidates: Ints,
    chosen: Bools,
    unknown: Bools,
    lengths: Floats,
    is_small: Bools,
    stories: Ints,
    facts: _Facts,
    roles: SentenceRoles,
) -> None:
    """In each round, every story takes the sentence that adds the most for its length."""
    is_confirmed, is_hard = facts.is_confirmed, facts.is_hard
    kinds = np.c_[np.ones_like(is_hard), is_confirmed, is_confirmed & is_hard, is_hard]
    kinds = (kinds & unknown[:, None]).astype(np.float32)
    sizes = np.diff(facts.mentions.indptr)
    costs = range_sums(roles.words, roles.anchors, np.arange(len(chosen)) + 1)
    # A detail of one source must be about the story: other texts, if many, share some of its words.
    is_relevant = facts.mentions @ is_confirmed.astype(np.float32) >= _RELEVANT_SHARE * sizes
    is_detail = roles.quotable & ~roles.background & (is_relevant | is_small[stories])
    while len(candidates):
        new, confirmed, confirmed_hard, hard = (facts.mentions[candidates] @ kinds).T
        size, cost = sizes[candidates], costs[candidates]
        length = lengths[stories[candidates]] + cost
        needed = (confirmed_hard > 0) & (length <= _MOST_WORDS)
        enough = np.maximum(np.where(hard > 0, _NEW_SHARE_IF_HARD, 1) * _NEW_SHARE * size, 2)
        wanted = needed | (is_detail[candidates] & (new >= enough) & (length <= _DETAIL_WORDS))
        gain = (
            _CONFIRMED_HARD_GAIN * confirmed_hard
            + _CONFIRMED_GAIN * confirmed
            + _HARD_GAIN * hard
            + _NEW_GAIN * new
        )
        scores = gain * np.where(roles.quotable[candidates], 1, _UNQUOTABLE_SHARE) / cost
        candidates, scores = candidates[wanted], (scores + _NEEDED * needed)[wanted]
        picks = with_anchors(candidates[best_in_groups(stories[candidates], scores)], roles)
        picks = picks[~chosen[picks]]
        chosen[picks] = True
        np.add.at(lengths, stories[picks], roles.words[picks])
        kinds[facts.mentions[picks].indices] = 0
        candidates = candidates[~chosen[candidates]]


def with_anchors(sentences: Ints, roles: SentenceRoles) -> Ints:
    """The sentences, and those before them without which they cannot be understood."""
    chains = ranges(roles.anchors[sentences], sentences + 1)
    return chains[~roles.non_news[chains]]


def _find_facts(corpus: Corpus, groups: Groups, sentences: Bools) -> _Facts:
    in_company = (np.bincount(groups.stories) > 1)[groups.stories]
    counted = np.flatnonzero(sentences & in_company[corpus.sentence_articles])
    tokens = ranges(corpus.sentence_starts[counted], corpus.sentence_starts[counted + 1])
    flags, is_name = corpus.vocabulary.flags, corpus.has(Token.NAME)
    tokens = tokens.compress((flags[corpus.forms[tokens]] & Form.STOP == 0) | is_name[tokens])
    stories = groups.stories[corpus.token_articles[tokens]]
    is_number = flags[corpus.forms[tokens]] & Form.NUMBER != 0
    # «5 октября» does not inform the reader of «5 человек».
    is_day = is_number & (flags[corpus.forms.take(tokens + 1, mode="clip")] & Form.CALENDAR != 0)
    keys = stories * len(corpus.vocabulary.term_hashes) + corpus.terms[tokens]
    distinct, facts = numbered(keys * 2 + is_day)

    def any_token(marked: Bools) -> Bools:
        return np.bincount(facts[marked], minlength=len(distinct)) > 0

    # A fact is confirmed if some text that gives it differs from an arbitrary other that does.
    starts = corpus.article_sentences
    bodies = starts[:-1] + (corpus.title_lengths > 0)
    texts = hash_ranges(corpus.sentence_hashes, bodies, starts[1:])[corpus.token_articles[tokens]]
    witness = np.zeros(len(distinct), np.uint64)
    witness[facts] = texts
    mentions = count_matrix(corpus.token_sentences[tokens], facts, (len(sentences), len(distinct)))
    return _Facts(
        presence(mentions),
        is_hard=any_token(is_number | is_name[tokens]),
        is_confirmed=any_token(texts != witness[facts]),
    )
