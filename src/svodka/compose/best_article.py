"""Choosing the article that a story is printed from."""

import re
from itertools import chain

import numpy as np

from svodka.arrays import (
    Bools,
    Floats,
    Ints,
    best_in_groups,
    code_points,
    first_equal,
    ranges,
    run_starts,
    segment_sums,
)
from svodka.compose.agreement import agreed_words, beside_best, overlap
from svodka.compose.discrepancies import Figures
from svodka.compose.grouping import Groups
from svodka.compose.headlines import LEAST_MERIT
from svodka.compose.sentences import SentenceRoles
from svodka.similarity.vectors import presence, term_counts
from svodka.stages.stories.timeline import credible_times
from svodka.text import Corpus, Form, Token

_LEAD_WORDS = 60
_LONGEST_HEADLINE = 13
_ENOUGH_QUOTABLE = 2.5
_LEAST_WEIGHT = 0.01

# What each quality adds to an article's score. Agreement with the others runs from 0 to 1.
_HEADLINE_AGREEMENT, _LEAD_AGREEMENT = 2.5, 1.0
# For having the words that most of the others open with, beside the headline that has most of them.
_COVERAGE, _ONE_WORD = 1.7, 1.5
# For the share of its outlet's headlines that are plain facts. So many average ones are added.
_PLAIN_OUTLET, _PLAIN_MERIT, _PRIOR_HEADLINES = 0.8, 0.8, 15
_QUOTABLE, _TITLED, _IN_LANGUAGE, _OUTLET_WEIGHT = 0.2, 0.3, 2.0, 0.3
_FAULT = 0.3
# For the merit of its headline, from 0 to 1; a lead in place of a title is second best.
_MERIT, _REPLACED = 1.2, 0.3
# Above this, differences of merit are noise.
_FULL_MERIT, _FULL_LEAD = 0.85, 0.5
_LEAD_MERIT, _DETAIL_WORTH = 1.2, 0.7
# For the name that most marks a storyline out, if at least this many of its stories have it.
_KEY_NAME, _FEWEST_NAMING_STORIES = 0.4, 4
# A headline that names its source gains more the more of its siblings do.
_ATTRIBUTED, _ATTRIBUTED_BY_ALL = 0.1, 0.6
# For a headline with a figure that later reports have changed.
_STALE_FIGURE = 1.0
_DENIAL, _LATE_RUMOURS = 2.0, 2
# These only decide near ties.
_LATEST_FIGURE, _REPRINTED, _TIE_BREAK = 0.03, 0.03, 1e-6
# These outweigh all the rest.
_UPDATE, _MAJOR_CORRECTION, _SUPERSEDED = 10, 100, 1000

# Parts of a fault, for each quotation or label in a headline and each word too many.
_INNER_OPENING, _WORD_TOO_MANY, _TYPO = 0.5, 0.17, 1.0
_MOST_WORDS_TOO_MANY = 25
# With less of its story's best agreement, a headline makes another claim, or denies another.
_SAME_CLAIM, _SAME_MATTER = 0.75, 0.4
# From this agreement on, a headline is worded as the others are.
_SAME_WORDING = 0.3
# «Минфин: …», «…, — синоптики».
_SIGNED = re.compile(
    r"^(?:[\w.-]+ ){0,2}[A-ZА-Я][\w.-]*: |(?:, ?[—–-]|[—–](?= [A-ZА-Я])|:)(?: \S+){1,2}$"
)


def best_articles(
    corpus: Corpus,
    groups: Groups,
    roles: SentenceRoles,
    figures: Figures,
    outlets: Ints,
    weights: Floats,
    in_language: Bools,
    is_update: Bools,
) -> Ints:
    """For each story, the article whose headline and lead say what most of the others say."""
    choice, bodies = roles.headline_choice, corpus.body_starts
    is_headline = np.zeros(len(roles.words), bool)
    is_headline[choice.printed[choice.printed >= 0]] = True
    in_headline, in_lead = np.repeat(is_headline, roles.words), np.zeros(len(corpus.forms), bool)
    in_lead[ranges(bodies, np.minimum(bodies + _LEAD_WORDS, corpus.article_starts[1:]))] = True
    quotable = roles.quotable & ~roles.credits
    quotable &= np.arange(len(quotable)) > choice.printed[corpus.sentence_articles]
    copies = np.bincount(groups.originals, minlength=len(corpus))
    is_original = groups.shown_originals == np.arange(len(corpus))
    has_rivals = is_original & (np.bincount(groups.stories, is_original) > 1)[groups.stories]
    # Reprints have no vote: the first report is copied most, and is the soonest out of date.
    voting = corpus.content & is_original[corpus.token_articles]
    voting &= ~roles.cues.tokens("claim", "report")
    in_title = np.repeat(corpus.sentence_in_title, roles.words)
    headlines, openings = (
        presence(term_counts(corpus, voting & has_rivals[corpus.token_articles] & marked))
        for marked in (in_headline, in_title | in_lead)
    )
    agreement = overlap(headlines, groups, is_original)
    closeness = beside_best(agreement, groups, _TIE_BREAK)
    coverage = beside_best(
        agreed_words(headlines, openings, groups, is_original), groups, _ONE_WORD
    )
    faults = _headline_faults(corpus, roles, in_headline)
    merits = np.minimum(choice.merits, _FULL_MERIT)
    is_plain = (choice.merits >= _PLAIN_MERIT) & (choice.printed == choice.listed) & (faults < 1)
    attributed = _is_attributed(corpus, roles, has_rivals)
    # One that is worded otherwise may be a reaction, and does not count for itself.
    support = np.bincount(groups.stories, attributed)[groups.stories] - (agreement < _SAME_WORDING)
    share = support / np.bincount(groups.stories, is_original)[groups.stories]
    recency = _updates_figures(corpus, groups, figures, is_original)
    scores = (
        _HEADLINE_AGREEMENT * agreement
        + _COVERAGE * coverage * merits
        + _PLAIN_OUTLET * _outlet_shares(is_plain, outlets)
        + _MERIT * merits
        - _REPLACED * ((choice.printed != choice.listed) | _of_headlines(roles, roles.places > 0))
        + (attributed & (np.minimum(closeness, coverage) >= _SAME_CLAIM))
        * (_ATTRIBUTED + _ATTRIBUTED_BY_ALL * share)
        + _KEY_NAME * _has_key_name(corpus, groups, voting & in_headline)
        + _DENIAL * (_denies(groups, roles, is_original) & (closeness >= _SAME_MATTER))
        - _FAULT * _TYPO * _has_typo(corpus, groups, in_headline, is_original)
        + _LEAD_AGREEMENT * overlap(openings, groups, is_original)
        + _QUOTABLE * np.minimum(segment_sums(quotable, corpus.article_sentences), _ENOUGH_QUOTABLE)
        + _LATEST_FIGURE * recency
        - _STALE_FIGURE
        * (1 - recency)
        * _has_rival_figure(corpus, figures, in_headline, is_original)
        - _FAULT * (faults + _excess_length(roles))
        + _LEAD_MERIT * np.minimum(_lead_merits(corpus, roles, quotable, has_rivals), _FULL_LEAD)
        + _OUTLET_WEIGHT * np.log(np.maximum(weights, _LEAST_WEIGHT))
        + _REPRINTED * np.log1p(copies)
        + _TITLED * (corpus.title_lengths > 0)
        + _IN_LANGUAGE * in_language
        + _UPDATE * is_update
    )
    # A correction takes the place that any version of its text would have had.
    for found in groups.corrections:
        if not groups.in_edition[found.current].any():
            earlier = list(chain(*found.superseded))
            must_lead = found.is_major or groups.in_edition[earlier].any()
            inherited = scores[found.current + earlier].max()
            scores[found.current[0]] = inherited + (_MAJOR_CORRECTION if must_lead else _TIE_BREAK)
    scores[groups.superseded] -= _SUPERSEDED
    is_candidate = is_original & ~groups.in_edition
    return best_in_groups(groups.stories, np.where(is_candidate, scores, -np.inf))


def with_factual_leads(corpus: Corpus, roles: SentenceRoles, best: Ints) -> Ints:
    """The sentence that heads each article; a best one with a teaser for a title gets its lead."""
    headlines = roles.headlines.copy()
    headlines[best] = roles.headline_choice.printed[best]
    return headlines


def _of_headlines(roles: SentenceRoles, sentences: Bools) -> Bools:
    """For each article, whether its headline is one of the sentences."""
    return np.append(sentences, False)[roles.headline_choice.printed]


def _is_attributed(corpus: Corpus, roles: SentenceRoles, voters: Bools) -> Bools:
    """Whether each voter's headline says whose statement it is."""
    choice = roles.headline_choice
    attributed = _of_headlines(roles, roles.cues.within("claim", "report"))
    for at in np.flatnonzero(voters & ~attributed & (roles.headlines >= 0)).tolist():
        attributed[at] = bool(_SIGNED.search(corpus.sentence_text(roles.headlines[at])))
    return attributed & voters & (choice.merits >= LEAST_MERIT) & (choice.printed == choice.listed)


def _denies(groups: Groups, roles: SentenceRoles, voters: Bools) -> Bools:
    """Whether each headline denies its story's news, and later reports have not overtaken it."""
    denies = _of_headlines(roles, roles.cues.within("denial"))
    confirming = np.flatnonzero(_of_headlines(roles, roles.cues.within("confirmation")) & ~denies)
    last_confirmed = np.full(groups.count, -1)
    np.maximum.at(last_confirmed, groups.stories[confirming], confirming)
    # Where most reports come after the last denial, the thing has happened after all.
    numbers, last_denied = np.arange(len(denies)), np.full(groups.count, -1)
    np.maximum.at(last_denied, groups.stories[denies], numbers[denies])
    later = np.bincount(groups.stories, voters & (numbers > last_denied[groups.stories]))
    stands = (later <= _LATE_RUMOURS) | (2 * later <= np.bincount(groups.stories, voters))
    return denies & stands[groups.stories] & (numbers > last_confirmed[groups.stories])


def _has_key_name(corpus: Corpus, groups: Groups, in_headline: Bools) -> Bools:
    """Whether each headline has the name that best marks its storyline out from the others."""
    tokens = np.flatnonzero(in_headline & corpus.has(Token.NAME))
    articles, terms = corpus.token_articles[tokens], corpus.terms[tokens].astype(np.int64)
    stories = groups.stories[articles].astype(np.int64)
    is_first = first_equal(stories << 32 | terms) == np.arange(len(tokens))
    storylines = groups.storylines[stories].astype(np.int64)
    names = first_equal(storylines << 32 | terms)
    inside = np.bincount(names, is_first)[names]
    scores = inside**2 / np.bincount(terms, is_first)[terms] * (inside >= _FEWEST_NAMING_STORIES)
    keys = names[best_in_groups(storylines, scores)]
    return np.bincount(articles, np.isin(names, keys) & (scores > 0), len(corpus)) > 0


def _has_typo(corpus: Corpus, groups: Groups, in_headline: Bools, voters: Bools) -> Bools:
    """Whether each headline has a word of no dictionary that its story has nowhere else."""
    tokens = np.flatnonzero(corpus.form_has(Form.UNKNOWN))
    tokens = tokens[voters[corpus.token_articles[tokens]]]
    articles = corpus.token_articles[tokens]
    keys = groups.stories[articles] * len(corpus.vocabulary.term_hashes) + corpus.terms[tokens]
    _, words, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.bincount(articles, in_headline[tokens] & (counts[words] == 1), len(corpus)) > 0


def _updates_figures(
    corpus: Corpus, groups: Groups, figures: Figures, is_original: Bools
) -> Floats:
    """1 for a story's latest report of a figure that has changed, falling to 0 for its first."""
    counting = corpus.token_articles[figures.tokens]
    is_rival = is_original & (np.bincount(counting, minlength=len(corpus)) > 0)
    times = np.where(is_rival, credible_times(corpus.times), np.nan)
    first, last = np.full((2, groups.count), np.nan)
    np.fmin.at(first, groups.stories, times)
    np.fmax.at(last, groups.stories, times)
    spans = np.maximum(last - first, 1)
    return np.nan_to_num((times - first[groups.stories]) / spans[groups.stories])


def _has_rival_figure(corpus: Corpus, figures: Figures, in_headline: Bools, voters: Bools) -> Bools:
    """Whether each headline has a figure that half of the voters who give it give otherwise."""
    articles = corpus.token_articles[figures.tokens]
    is_first = first_equal(figures.labels.astype(np.int64) << 32 | articles) == np.arange(
        len(articles)
    )
    votes = is_first & voters[articles]
    same, given = (np.bincount(keys, votes)[keys] for keys in (figures.labels, figures.counted))
    is_rival = in_headline[figures.tokens] & (2 * same <= given)
    return np.bincount(articles[is_rival], minlength=len(corpus)) > 0


def _outlet_shares(marked: Bools, outlets: Ints) -> Floats:
    """For each article, the share of its outlet's articles that are marked."""
    prior = _PRIOR_HEADLINES * marked.sum() / max(len(marked), 1)
    shares = (np.bincount(outlets, marked) + prior) / (np.bincount(outlets) + _PRIOR_HEADLINES)
    return shares[outlets]


def _headline_faults(corpus: Corpus, roles: SentenceRoles, in_headline: Bools) -> Floats:
    """What mars even a headline that states the fact: a shout, a label or a pasted quote."""
    tokens = np.flatnonzero(in_headline)
    articles, flags = corpus.token_articles[tokens], corpus.flags[tokens]

    def count(flag: int) -> Ints:
        return np.bincount(articles[flags & flag != 0], minlength=len(corpus))

    lengths = np.bincount(articles, minlength=len(corpus))
    return (
        _INNER_OPENING * np.clip(count(Token.OPENING) - 1, 0, 2)
        + _of_headlines(roles, np.isin(corpus.sentence_endings, code_points("!…")))
        + _of_headlines(roles, roles.cues.within("reference") | roles.cues.opening("connective"))
        + (count(Token.ALL_CAPS) > lengths / 2)
    )


def _excess_length(roles: SentenceRoles) -> Floats:
    """The fault of each headline that is too long."""
    lengths = np.append(roles.words, 0)[roles.headline_choice.printed]
    return _WORD_TOO_MANY * np.clip(lengths - _LONGEST_HEADLINE, 0, _MOST_WORDS_TOO_MANY)


def _lead_merits(corpus: Corpus, roles: SentenceRoles, quotable: Bools, rivals: Bools) -> Floats:
    """How surely the first quotable sentence of each of the `rivals` says something by itself."""
    sentences = np.flatnonzero(quotable & rivals[corpus.sentence_articles])
    leads = sentences[run_starts(corpus.sentence_articles[sentences])[:-1]]
    kinds, merits = roles.kinds(leads), np.zeros(len(corpus))
    merits[corpus.sentence_articles[leads]] = (
        kinds.fact + _DETAIL_WORTH * kinds.detail
    ) * ~roles.digresses[leads]
    return merits
