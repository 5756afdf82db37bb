"""Choosing the sentence that heads an article: its title, unless only its lead states the fact."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svodka.arrays import (
    Bools,
    Floats,
    Ints,
    among,
    best_in_groups,
    combine,
    mix,
    owners,
    ranges,
    starts_of,
)
from svodka.compose.sentence_model import Kinds
from svodka.compose.years import recall_past_year
from svodka.stages.storylines.profile_words import root_keys
from svodka.text import Corpus, Form, Token
from svodka.text.flags import Mark

# Below this merit a headline is taken for a teaser or a label.
LEAST_MERIT = 0.4
# An opening with the first merit stays. A lead needs the second, and the margin over its opening.
_ENOUGH_MERIT, _LEAD_MERIT, _MARGIN = 0.7, 0.5, 0.15
_MERIT_IF_UNFIT = 0.1
# A lead loses merit for each sentence before it, for each word past a headline's usual length,
# for having no word of the title, and for having none of the names that the opening has.
_LATE, _LONG, _UNRELATED, _NAMELESS = 0.15, 0.008, 0.25, 0.25
_USUAL_WORDS = 20
# In words, with the speaker's office.
_LONGEST_SPEAKER = 6
# A detail may need the title that it would replace, but less so for each word that it has of it.
_DETAIL_WORTH, _MOST_DETAIL_WORTH = 0.25, 0.8


class Headlines(NamedTuple):
    """For each article, the sentence that heads it; -1 if it has no word."""

    # In a list of articles, where a title stays.
    listed: Ints
    # Where a story is printed from the article.
    printed: Ints
    # About the probability that the printed one states a fact.
    merits: Floats


def choose_headlines(
    corpus: Corpus,
    openings: Ints,
    leads: Ints,
    places: Ints,
    unfit: Bools,
    attributed: Bools,
    kinds_of: Callable[[Ints, bool], Kinds],
) -> Headlines:
    """Choose between the `openings` of the articles and the `leads` that may replace them.

    `places` counts the sentences of news before each sentence, `unfit` marks those that are no
    headline whatever they state, and `attributed` those that say whose statement they are.
    """
    articles = corpus.sentence_articles
    own, merits = np.full(len(corpus), -1), np.zeros(len(corpus))
    own[articles[openings]] = openings
    merits[articles[openings]] = np.minimum(
        kinds_of(openings, False).fact, np.where(unfit[openings], _MERIT_IF_UNFIT, 1)
    )

    leads = leads[(merits[articles[leads]] < _ENOUGH_MERIT) & (leads > own[articles[leads]])]
    leads = leads[~recall_past_year(corpus, leads)]
    # What follows «Петров: …» is Petrov's words, and must not pass for the outlet's own.
    leads = leads[attributed[leads] | ~opens_with_speaker(corpus, own[articles[leads]])]
    # After a teaser or a label, a sentence is the lead wherever it stands.
    kinds, is_titled = kinds_of(leads, True), corpus.title_lengths > 0
    shared, loses_names = _shared_words(corpus, leads, own)
    words = corpus.sentence_starts[leads + 1] - corpus.sentence_starts[leads]
    offers = (
        kinds.fact
        + kinds.detail * np.minimum(_DETAIL_WORTH * (1 + shared), _MOST_DETAIL_WORTH)
        - _LATE * (places[leads] - ~is_titled[articles[leads]])
        - _LONG * np.maximum(words - _USUAL_WORDS, 0)
        - _UNRELATED * (is_titled[articles[leads]] & (shared == 0))
        - _NAMELESS * loses_names
    )
    best = best_in_groups(articles[leads], offers)
    best = best[offers[best] >= np.maximum(merits[articles[leads[best]]] + _MARGIN, _LEAD_MERIT)]
    printed = own.copy()
    printed[articles[leads[best]]], merits[articles[leads[best]]] = leads[best], offers[best]
    return Headlines(np.where(is_titled, own, printed), printed, merits)


def opens_with_speaker(corpus: Corpus, sentences: Ints) -> Bools:
    """Whether each sentence opens with a name and a colon: «Глава ЦБ Петрова: …»."""
    begins, ends = corpus.sentence_starts[:-1][sentences], corpus.sentence_starts[1:][sentences]
    tokens = np.minimum(begins[:, None] + np.arange(_LONGEST_SPEAKER), ends[:, None] - 1)
    is_person = corpus.vocabulary.flags[corpus.forms[tokens]] & Form.PERSON != 0
    is_name = is_person | (corpus.flags[tokens] & Token.NAME != 0)
    return np.asarray((is_name & (corpus.marks[tokens] & 0xF == Mark.COLON)).any(axis=1))


def closes_with_speaker(corpus: Corpus, sentences: Ints) -> Bools:
    """Whether each sentence closes with a dash and a person: «…, — глава ЦБ Петрова»."""
    begins, ends = corpus.sentence_starts[:-1][sentences], corpus.sentence_starts[1:][sentences]
    tokens = np.maximum(ends[:, None] - 1 - np.arange(_LONGEST_SPEAKER), begins[:, None] + 1)
    tokens = np.minimum(tokens, ends[:, None] - 1)
    is_person = corpus.vocabulary.flags[corpus.forms[ends - 1]] & Form.PERSON != 0
    return np.asarray(is_person & (corpus.marks[tokens] >> 4 == Mark.DASH).any(axis=1))


def content_roots(corpus: Corpus, sentences: Ints) -> tuple[Ints, Ints, Ints]:
    """The sentences' tokens but for stop words, the position of each one's sentence, and roots."""
    begins, ends = corpus.sentence_starts[sentences], corpus.sentence_starts[sentences + 1]
    tokens, positions = ranges(begins, ends), owners(starts_of(ends - begins))
    is_content = corpus.content[tokens]
    tokens = tokens.compress(is_content)
    roots = root_keys(corpus, tokens) if len(tokens) else tokens
    return tokens, positions.compress(is_content), roots.astype(np.int64)


def _shared_words(corpus: Corpus, leads: Ints, openings: Ints) -> tuple[Ints, Bools]:
    """How many words each lead has of its article's opening, and whether it lacks all its names."""
    sentences = np.append(leads, openings[corpus.sentence_articles[leads]])
    tokens, positions, roots = content_roots(corpus, sentences)
    is_lead = positions < len(leads)
    keys = combine(mix(roots), mix(positions - len(leads) * ~is_lead))
    shared = positions[is_lead][among(keys[is_lead], keys[~is_lead])]
    is_name = ~is_lead & (corpus.flags[tokens] & Token.NAME != 0)
    naming = positions[is_name] - len(leads)
    loses_names = np.zeros(len(leads), bool)
    loses_names[naming] = True
    loses_names[naming[among(keys[is_name], keys[is_lead])]] = False
    return np.bincount(shared, minlength=len(leads)), loses_names
